"""`pitbook backup` and `restore`, and the commands for the recovery key and the PIN pepper."""

import os
import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import click

from casino.backup import home_secrets
from casino.backup.files import new_file
from casino.home import DATABASE_FILE, PEPPER_FILE, PEPPER_VARIABLE, find_home
from casino.refusals import Refused
from office.cli.common import (
    Stop,
    home_option,
    is_served,
    migrate,
    migrating_alone,
    no_casino,
    open_casino,
    open_for_reading,
    printable,
    progress,
    require_database_file,
    start_without_making_secrets,
)
from office.cli.records import anchor_option, describe_verdict

_EXISTING = click.Path(exists=True, dir_okay=False, path_type=Path)
key_option = click.option("--key", type=_EXISTING, metavar="FILE", help="The file with the recovery key.")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@home_option
def backup(file: Path) -> None:
    """Write the casino to a new FILE, even while serving. Once the recovery key is kept, it is encrypted."""
    open_for_reading()
    from casino.backup import snapshot

    if not snapshot.holds_casino():
        raise no_casino()
    taken = snapshot.take(file)
    click.echo(f"Backed up {taken.rows:,} rows to {file} ({taken.size:,} bytes).")
    click.echo(f"Anchor: {taken.anchor}")
    if not taken.is_encrypted:
        progress(
            "It is NOT encrypted and lacks the PIN pepper, because no recovery key has been kept. "
            "Leave it on this machine, and run: pitbook recovery-key --out FILE"
        )
    elif not taken.has_pepper:
        progress(
            "It is encrypted, but lacks the PIN pepper, because this machine does not have the casino's. "
            "Keep the earlier backups, which hold it."
        )


@click.command()
@click.argument("source", metavar="FILE|FOLDER|URL")
@key_option
@click.option("--copy", metavar="NAME", help="Which of the second copies. Default: the newest good one.")
@click.option("--host-key", metavar="SHA256:…", help="The fingerprint that the SFTP server's key must have.")
@anchor_option
@click.option("--accept-findings", is_flag=True, help="Restore it even if its records do not verify.")
@click.option(
    "--move",
    is_flag=True,
    help="The server was stopped before this backup, so nothing is lost and tokens stay.",
)
@home_option
def restore(
    source: str,
    key: Path | None,
    copy: str | None,
    host_key: str | None,
    anchor: str | None,
    accept_findings: bool,
    move: bool,
) -> None:
    """Restore a backup into an empty home or database, and verify it there.

    For a second copy, name its folder, sftp://USER@HOST/FOLDER or https://ENDPOINT/BUCKET/FOLDER.
    """
    from casino.backup import age, format
    from office.cli import second_copy

    with _nothing_changed_if_refused():
        keys = age.read_keys(key) if key else []
        fetched = second_copy.backup_at(source, keys, copy=copy, host_key=host_key)
        file = click.get_current_context().with_resource(fetched)
        with closing(format.Reader(file, keys)) as reader:
            reader.skip_to_end()
        pepper = home_secrets.pepper_in(reader.secrets)
        _require_room_for(pepper)
        with _home_as_it_was_on_failure():
            start_without_making_secrets(pepper=pepper)
            from casino.backup import restoration

            try:
                verdict = restoration.restore(
                    file,
                    keys=keys,
                    anchor=anchor,
                    accept_findings=accept_findings,
                    is_move=move,
                    progress=progress,
                )
            except restoration.Unverified as refusal:
                progress(describe_verdict(refusal.verdict, anchor))
                advice = "Use another backup or, to have these records as they are, add --accept-findings."
                raise Refused(f"{refusal.message} {advice}") from None
    click.echo(printable(f"Restored the backup of {reader.header.taken_at[:19].replace('T', ' ')} UTC."))
    if not move:
        click.echo(
            "Tokens, sign-ins and one-time links have ended. Before the pit writes a form, "
            "a manager signs in and says which serials were used after the backup."
        )
    _warn_if_no_pepper()
    click.echo(describe_verdict(verdict, anchor))
    if not verdict.ok:
        raise SystemExit(1)


@contextmanager
def _nothing_changed_if_refused() -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        raise Stop(f"{printable(refusal.message)} Nothing was changed.") from None


def _require_room_for(pepper: str | None) -> None:
    """The home's own pepper is set aside for the backup's, unless something would go on using it."""
    home, given = find_home(), os.environ.get(PEPPER_VARIABLE)
    if given and pepper not in (None, given):
        raise Refused(
            f"{PEPPER_VARIABLE} is not the backup's pepper, so no PIN would work. Unset it, "
            "or set it to what this writes: pitbook restore-pepper BACKUP --key KEY --out FILE."
        )
    with suppress(OSError):
        if given or pepper is None or (home / PEPPER_FILE).read_text(errors="replace").strip() == pepper:
            return
        if is_served(home):
            raise Refused(f"{home} is being served. Stop that server first, or name another with --home.")
        if os.environ.get("DATABASE_URL") and (home / DATABASE_FILE).exists():
            raise Refused(f"{home} has a SQLite database with another pepper. Name another with --home.")


@contextmanager
def _home_as_it_was_on_failure() -> Iterator[None]:
    """The transaction undoes all but the making of SQLite's file and its folder."""
    from django.db import connection

    from casino import startup

    if os.environ.get("DATABASE_URL"):
        yield
        return
    home = find_home()
    try:
        new_folders = [folder for folder in (home, *home.parents) if not folder.exists()]
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise startup.unusable_home(error) from error
    with migrating_alone():
        is_new = not (home / DATABASE_FILE).exists()
        try:
            yield
        except BaseException:
            if is_new:
                connection.close()
                with suppress(OSError):
                    for ending in ("-wal", "-shm", ".lock", ""):
                        (home / f"{DATABASE_FILE}{ending}").unlink(missing_ok=True)
                    for folder in new_folders:
                        folder.rmdir()
            raise


def _warn_if_no_pepper() -> None:
    from casino.backup import pepper

    if not pepper.fits():
        click.echo(
            "No PIN works here yet, and the server will not start: this backup holds no PIN pepper. "
            f"It is the old home's {PEPPER_FILE}, which goes in {find_home()}, or {PEPPER_VARIABLE}.\n"
            f"{pepper.WAYS_BACK}"
        )


@click.command("recovery-key")
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    metavar="FILE",
    help="A new file, best on a memory stick.",
)
@click.option("--new", is_flag=True, help="Replace the key, because it is lost or someone else has seen it.")
@home_option
def recovery_key(out: Path, new: bool) -> None:
    """Write the key that opens this casino's backups, and count it as kept."""
    from django.utils import timezone

    open_casino()
    from casino.backup import earlier, pepper
    from office.recovery.operations import write_recovery_key

    pepper.require()
    key = write_recovery_key(out, anew=new, now=timezone.now())
    click.echo(f"Recovery key {key.name} is in {out}. Backups are encrypted, and open only with it.")
    click.echo("Keep it away from this machine and from the backups: in the safe, and at head office.")
    try:
        if count := earlier.encrypt_all():
            click.echo(f"Earlier automatic backups that are now encrypted to it: {count}.")
    except Refused as refusal:
        progress(f"{refusal.message} The server will try again.")


@click.command("restore-pepper")
@click.argument("file", type=_EXISTING)
@key_option
@click.option(
    "--out",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    metavar="FILE",
    help=f"Only write it to this new file, to set {PEPPER_VARIABLE} from.",
)
@home_option
def restore_pepper(file: Path, key: Path | None, out: Path | None) -> None:
    """Put the PIN pepper back from an encrypted backup. No record changes."""
    from django.conf import settings

    from casino.backup import age, format

    with _nothing_changed_if_refused():
        with closing(format.Reader(file, age.read_keys(key) if key else [])) as reader:
            found = home_secrets.pepper_in(reader.secrets)
        if found is None:
            raise Refused(f"{file} holds no PIN pepper. Use a backup taken since the recovery key was kept.")
        content = reader.secrets[PEPPER_FILE]
        if out:
            with new_file(out) as stream:
                stream.write(content)
        else:
            _require_pepper_of_this_casino(found)
            with home_secrets.placed(settings.HOME, {PEPPER_FILE: content}, progress):
                pass
    click.echo(f"The PIN pepper is in {out or settings.HOME / PEPPER_FILE}.")


def _require_pepper_of_this_casino(found: str) -> None:
    if os.environ.get(PEPPER_VARIABLE):
        raise Refused(f"The pepper comes from {PEPPER_VARIABLE} here. Add --out FILE, and set it from that.")
    require_database_file()
    start_without_making_secrets(pepper=found)
    from casino.backup import pepper, snapshot

    if not snapshot.holds_casino():
        raise no_casino()
    if not pepper.fits():
        raise Refused("The backup's pepper is another casino's, or has been replaced. Use another backup.")


@click.command("new-pepper")
@home_option
def new_pepper() -> None:
    """Start again with a new PIN pepper, when the old one is gone for good. Every PIN ends."""
    from django.conf import settings
    from django.db import connection
    from django.utils import timezone

    from casino import startup

    require_database_file()
    start_without_making_secrets()
    from casino.backup import pepper, snapshot

    if not snapshot.holds_casino():
        raise no_casino()
    if pepper.fits():
        raise Stop("The PIN pepper is not lost: this machine has the casino's. Nothing was changed.")
    if is_served(settings.HOME):
        raise Stop(
            f"{settings.HOME} is being served, by a server that still has the old pepper. If the recovery "
            "key is kept, its backups hold it: see `pitbook restore-pepper`. Or else stop it first. "
            "Nothing was changed."
        )
    if connection.vendor == "sqlite":
        migrate()
    startup.require_migrated()
    is_given = bool(os.environ.get(PEPPER_VARIABLE))
    made = {} if is_given else {PEPPER_FILE: secrets.token_urlsafe(48).encode()}
    with home_secrets.placed(settings.HOME, made, progress):
        pepper.forget_old(now=timezone.now())
    where = f"{PEPPER_VARIABLE}. Give every machine the same" if is_given else settings.HOME / PEPPER_FILE
    click.echo(
        f"The new PIN pepper is in {where}.\n"
        "Staff sign in with their passwords and choose new PINs under My account. "
        "A manager lets those with no password choose one, under Set-up.\n"
        "A casino manager then keeps a new recovery key, and gives the second copy its password again. "
        "Keep the old key too, for the earlier backups."
    )
