"""The folder that holds one casino's database and secrets."""

import os
import secrets
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs
from filelock import FileLock

DATABASE_FILE = "pitbook.sqlite3"
PEPPER_FILE, PEPPER_VARIABLE = "pin-pepper", "PITBOOK_PIN_PEPPER"
SERVING_LOCK = "serving.lock"
SECRETS_LOCK = "secrets.lock"
TLS_FOLDER = "tls"
ORIGIN_FILE, NAMES_FILE = "served-at", "served-as"
# A umask: nothing for the group or for others.
OWNER_ONLY = 0o077
# What an earlier version, or a copy by hand, may have left open. The home itself may be anybody's folder.
OUR_FILES = ("secret-key", PEPPER_FILE, SECRETS_LOCK, SERVING_LOCK, ORIGIN_FILE, f"{TLS_FOLDER}/authority.*")


def find_home() -> Path:
    return Path(os.environ.get("PITBOOK_HOME") or platformdirs.user_data_dir("pitbook")).resolve()


def secret(home: Path, *, variable: str, file: str) -> str:
    """A secret from the environment, else from the home, where it is made on first use."""
    if given := os.environ.get(variable):
        return given
    path = home / file
    if not path.exists():
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(home / SECRETS_LOCK):
            if not path.exists():
                write_private(path, secrets.token_urlsafe(48).encode())
    return path.read_text(errors="replace").strip()


def write_private(path: Path, content: bytes) -> None:
    """Whole or not at all, and never for a moment readable by anybody but its owner."""
    descriptor, unfinished = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(descriptor)
        Path(unfinished).replace(path)
    finally:
        Path(unfinished).unlink(missing_ok=True)


def keep_private(home: Path, *, database: Path | None, backups: Path) -> list[Path]:
    """Make this process's new files, and our existing ones, private. Returns those that stay readable."""
    os.umask(OWNER_ONLY)
    files = [file for pattern in OUR_FILES for file in _matching(home, pattern)]
    files += _matching(backups, "*.pitbook")
    if database:
        # SQLite keeps its log beside the real file, and the write lock is beside the name that was given.
        files += [
            Path(f"{os.path.realpath(database)}{ending}") for ending in ("", "-wal", "-shm", "-journal")
        ]
        files.append(Path(f"{database}.lock"))
    for file in filter(_is_open, files):
        with suppress(OSError):
            file.chmod(stat.S_IMODE(file.stat().st_mode) & ~OWNER_ONLY)
    return list(filter(_is_open, files))


def _matching(folder: Path, pattern: str) -> list[Path]:
    try:
        return list(folder.glob(pattern))
    except OSError:
        return []


def _is_open(file: Path) -> bool:
    """Whether other users have any access. A symlink's target is somebody else's to look after."""
    try:
        mode = file.lstat().st_mode
    except OSError:
        return False
    return stat.S_ISREG(mode) and bool(mode & OWNER_ONLY)
