"""What `restore` reads: the file that it is given, or the newest good copy at a folder or a URL."""

import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import click

from casino.backup import age, format
from casino.backup.copies import names, targets
from casino.backup.copies.names import Copy
from casino.backup.copies.store import Store
from casino.backup.copies.targets import Kind, Target
from casino.backup.copies.visits import host_key_of, visit
from casino.refusals import Invalid, Refused
from office.cli.common import printable, progress

PATIENCE_S = 60
# Enough of an age file to tell whether a key opens it.
START_BYTES = 4096
MOST_KEY_BYTES = 16_000


@contextmanager
def backup_at(source: str, keys: Sequence[str], *, copy: str | None, host_key: str | None) -> Iterator[Path]:
    """A file on this machine. One that was fetched is still encrypted, and goes at the end."""
    if "://" not in source and not os.path.isdir(source):  # noqa: PTH112
        if copy or host_key:
            raise Invalid("--copy and --host-key are for a second copy's folder or URL, not for a file.")
        if not os.path.exists(source):  # noqa: PTH110
            raise Invalid(f"{source} does not exist.")
        if not Path(source).is_file():
            raise Invalid(
                f"{source} is not an ordinary file. Save the backup first, because it is read twice."
            )
        yield Path(source)
        return
    target = (
        targets.from_url(source) if "://" in source else targets.folder(folder=str(Path(source).absolute()))
    )
    if not keys:
        raise Invalid("A second copy is encrypted. Name the file that holds the recovery key with --key.")
    with tempfile.TemporaryDirectory(prefix="pitbook-") as folder:
        yield _newest_good(_with_credentials(target, host_key), keys, copy, Path(folder))


def _with_credentials(target: Target, host_key: str | None) -> Target:
    if target.kind is Kind.FOLDER:
        return target
    if target.kind is Kind.S3:
        return replace(target, secrets={name: _secret(name) for name in ("access_key", "secret_key")})
    if not host_key:
        host_key = host_key_of(target, patience_s=PATIENCE_S)
        progress(f"The server's host key is {host_key}.")
        if sys.stdin.isatty() and not click.confirm("Is that the right one?", err=True):
            raise Refused("No password was sent.")
    if key_file := os.environ.get("PITBOOK_COPY_PRIVATE_KEY_FILE"):
        secrets = {"private_key": _read(key_file), "password": os.environ.get("PITBOOK_COPY_PASSWORD", "")}
    else:
        secrets = {"password": _secret("password")}
    return replace(target, host_key=host_key, secrets=secrets)


def _secret(name: str) -> str:
    variable, label = f"PITBOOK_COPY_{name.upper()}", name.replace("_", " ")
    if given := os.environ.get(variable):
        return given
    if not sys.stdin.isatty():
        raise Invalid(f"Put the {label} in {variable}, or run this at a terminal to be asked for it.")
    return str(click.prompt(label.capitalize(), hide_input=True, err=True))


def _read(path: str) -> str:
    try:
        with Path(path).open(errors="replace") as file:
            return file.read(MOST_KEY_BYTES)
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}.") from error


def _newest_good(target: Target, keys: Sequence[str], wanted: str | None, folder: Path) -> Path:
    there, opened = visit(target, partial(_find_candidates, keys, wanted, folder), patience_s=PATIENCE_S)
    damage = None
    for copy in opened:
        progress(f"Fetching {copy.name}.")
        path = folder / copy.name
        try:
            visit(target, partial(_fetch, copy, path, None), patience_s=PATIENCE_S)
        except Refused as refusal:
            # It may well be whole, so an older one is not used without asking.
            older = opened[opened.index(copy) + 1 :]
            advice = f" To do without it, add --copy {older[0].name}." if older else ""
            raise Refused(f"{copy.name} cannot be fetched. {refusal.message}{advice}") from None
        try:
            header = format.check(path, keys)
        except Invalid as refusal:
            damage = damage or refusal
            why = refusal.finding if isinstance(refusal, format.Damaged) else refusal.message
            progress(printable(f"It is passed over. {why}"))
            path.unlink()
        else:
            _describe(copy, header, [each for each in there if each.casino == copy.casino], opened)
            return path
    raise Invalid(f"No copy that was tried at {target} is whole. {damage and damage.message}")


def _find_candidates(
    keys: Sequence[str], wanted: str | None, folder: Path, store: Store
) -> tuple[list[Copy], list[Copy]]:
    """Every copy there, and those that may be restored. Only the start of each is fetched."""
    there = names.copies_among(store.names())
    if not there:
        raise Invalid(f"There is no second copy at {store.target}. To restore another backup, name its file.")
    if not (chosen := [copy for copy in there if wanted in (None, copy.name)]):
        raise Invalid(f"There is no copy {wanted}. There are: {', '.join(copy.name for copy in there)}.")
    opened, unread = list[Copy](), dict[Copy, Refused]()
    for copy in chosen:
        try:
            if _may_open(store, copy, keys, folder / "start"):
                opened.append(copy)
        except Refused:
            raise
        except Exception as error:
            # A bad sector, an archived object or another user's file must not keep the rest from use.
            unread[copy] = store.refusal(error)
    if unread and not opened:
        copy, cause = next(iter(unread.items()))
        others = ", and that key opens no other copy" if len(unread) < len(chosen) else ""
        raise Refused(f"{copy.name} cannot be read{others}. {cause.message}")
    if not opened:
        raise Invalid(
            f"That key opens no copy at {store.target}, of {len(chosen)} tried. It is another casino's or "
            "has been replaced, or else the start of the file is damaged. Try another recovery key."
        )
    if len({copy.casino for copy in opened}) > 1:
        raise Invalid("Those keys open the copies of more than one casino. Give one, or choose with --copy.")
    ours = {*opened, *(copy for copy in unread if copy.casino == opened[0].casino)}
    return there, [copy for copy in chosen if copy in ours]


def _may_open(store: Store, copy: Copy, keys: Sequence[str], path: Path) -> bool:
    """Whether a key opens its start. A file that is not encrypted is no second copy, whatever its name."""
    _fetch(copy, path, START_BYTES, store)
    try:
        # With the right key, a file that is cut off after its start raises `Altered`.
        with suppress(age.Altered), age.decrypted(path, keys) as plain:
            plain.read(1)
    except age.NoKeyFits:
        return False
    return age.is_encrypted(path)


def _fetch(copy: Copy, path: Path, most: int | None, store: Store) -> None:
    with path.open("wb", buffering=0) as file:
        for chunk in store.read(copy.name, most):
            try:
                # A disk that fills takes part of a write, and refuses only the next.
                while chunk:
                    chunk = chunk[file.write(chunk) :]
            except OSError as error:
                advice = "Name a folder with room for the copy in TMPDIR."
                raise Refused(f"{path} cannot be written: {error.strerror}. {advice}") from error


def _describe(copy: Copy, header: format.Header, there: Sequence[Copy], opened: Sequence[Copy]) -> None:
    progress(f"Using {copy.name}, {_age(header.taken_at)}.")
    if newer := [each for each in there if each.number > copy.number]:
        locked = " This key may have been replaced." if len(opened) > 1 and newer[0] not in opened else ""
        progress(f"It is NOT the newest. Copies that came later: {len(newer)}.{locked}")
    elif (furthest := max(there, key=lambda each: each.entry)).entry > copy.entry:
        progress(f"{furthest.name} came earlier, and has more of the journal. To use it, add --copy.")
    if copy.is_unverified and (sound := next((each for each in there if not each.is_unverified), None)):
        progress(f"The records were failing verification. The last copy from before that is {sound.name}.")


def _age(taken_at: str) -> str:
    try:
        minutes = int((datetime.now(UTC) - datetime.fromisoformat(taken_at)).total_seconds() // 60)
    except (ValueError, TypeError):
        return "which is not dated"
    if minutes < 0:
        return "which is dated after this machine's clock"
    days, hours = minutes // 1440, minutes // 60 % 24
    return "taken " + (f"{days} d " if days else "") + f"{hours} h {minutes % 60} min ago"
