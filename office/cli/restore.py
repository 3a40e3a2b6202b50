import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import click
from django.db import connection

from casino import startup
from casino.backup import age, format, home_secrets
from casino.home import DATABASE_FILE, PEPPER_FILE, PEPPER_VARIABLE, find_home
from casino.refusals import Refused
from office.cli import basics, second_copy, shared
from office.cli.basics import Stop, printable
from office.cli.serve import migrating_alone
from office.cli.verify import anchor_option, describe

_EXISTING = click.Path(exists=True, dir_okay=False, path_type=Path)
backup_argument = click.argument("file", type=_EXISTING)
key_option = click.option("--key", type=_EXISTING, metavar="FILE", help="The file with the recovery key.")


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
@basics.home_option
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
    with nothing_changed_if_refused():
        keys = age.read_keys(key) if key else []
        fetched = second_copy.backup_at(source, keys, copy=copy, host_key=host_key)
        file = click.get_current_context().with_resource(fetched)
        with closing(format.Reader(file, keys)) as reader:
            reader.skip_to_end()
        pepper = home_secrets.pepper_in(reader.secrets)
        _require_room_for(pepper)
        with _home_as_it_was_on_failure():
            shared.start_without_making_secrets(pepper=pepper)
            from casino.backup import restoration

            try:
                verdict = restoration.restore(
                    file,
                    keys=keys,
                    anchor=anchor,
                    accept_findings=accept_findings,
                    is_move=move,
                    progress=basics.progress,
                )
            except restoration.Unverified as refusal:
                basics.progress(describe(refusal.verdict, anchor))
                advice = "Use another backup or, to have these records as they are, add --accept-findings."
                raise Refused(f"{refusal.message} {advice}") from None
    click.echo(printable(f"Restored the backup of {reader.header.taken_at[:19].replace('T', ' ')} UTC."))
    if not move:
        click.echo(
            "Tokens, sign-ins and one-time links have ended. Before the pit writes a form, "
            "a manager signs in and says which serials were used after the backup."
        )
    _tell_of_pins()
    click.echo(describe(verdict, anchor))
    if not verdict.ok:
        raise SystemExit(1)


@contextmanager
def nothing_changed_if_refused() -> Iterator[None]:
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
        if shared.is_served(home):
            raise Refused(f"{home} is being served. Stop that server first, or name another with --home.")
        if os.environ.get("DATABASE_URL") and (home / DATABASE_FILE).exists():
            raise Refused(f"{home} has a SQLite database with another pepper. Name another with --home.")


@contextmanager
def _home_as_it_was_on_failure() -> Iterator[None]:
    """The transaction undoes all but the making of SQLite's file and its folder."""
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


def _tell_of_pins() -> None:
    from casino.backup import pepper

    if not pepper.fits():
        click.echo(
            "No PIN works here yet, and the server will not start: this backup holds no PIN pepper. "
            f"It is the old home's {PEPPER_FILE}, which goes in {find_home()}, or {PEPPER_VARIABLE}.\n"
            f"{pepper.WAYS_BACK}"
        )
