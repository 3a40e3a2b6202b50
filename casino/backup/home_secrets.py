"""The files of the home that a restore needs, and that only an encrypted backup holds."""

import os
import re
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from casino.backup.files import new_file
from casino.home import PEPPER_FILE, TLS_FOLDER
from casino.refusals import Refused

MAX_TLS_BYTES = 512 * 1024

Secrets = Mapping[str, bytes]


def is_ours(name: str) -> bool:
    """Whether a restore may write a file of this name."""
    return name == PEPPER_FILE or bool(re.fullmatch(rf"{TLS_FOLDER}(/[^./\\\0][^/\\\0]*)+", name))


def gather(home: Path, pepper: str | None) -> Secrets:
    found = {PEPPER_FILE: pepper.encode(errors="surrogateescape")} if pepper else {}
    room = MAX_TLS_BYTES
    for path in sorted((home / TLS_FOLDER).rglob("*")):
        name = path.relative_to(home).as_posix()
        # A certificate may be renewed meanwhile, and no stray file is worth losing a backup for.
        with suppress(OSError):
            if is_ours(name) and path.is_file() and 0 < path.stat().st_size <= room:
                found[name] = path.read_bytes()
                room -= len(found[name])
    return found


def pepper_in(found: Secrets) -> str | None:
    return found[PEPPER_FILE].decode(errors="surrogateescape") if PEPPER_FILE in found else None


@contextmanager
def placed(home: Path, found: Secrets, tell: Callable[[str], None]) -> Iterator[None]:
    """Puts them in the home, and sets aside any others of their names. An error puts all back as it was."""
    with ExitStack() as undo:
        try:
            tops = sorted({name.partition("/")[0] for name in found if not _holds(home / name, found[name])})
            aside = [_set_aside(home / top, undo) for top in tops if os.path.lexists(home / top)]
            for name in (name for name in found if name.partition("/")[0] in tops):
                _write(home / name, found[name], undo)
        except OSError as error:
            raise Refused(f"The secrets cannot be put in {home}: {error.strerror}.") from error
        yield
        undo.pop_all()
    for path in aside:
        tell(f"What this home had in its place is set aside, as {path}")


def _set_aside(path: Path, undo: ExitStack) -> Path:
    aside = path.rename(path.with_name(f"{path.name}.replaced-{secrets.token_hex(4)}"))
    undo.callback(aside.rename, path)
    return aside


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes().strip() == content.strip()


def _write(path: Path, content: bytes, undo: ExitStack) -> None:
    for folder in reversed([folder for folder in path.parents if not folder.exists()]):
        folder.mkdir(mode=0o700)
        undo.callback(folder.rmdir)
    with new_file(path) as stream:
        stream.write(content)
    undo.callback(path.unlink)
