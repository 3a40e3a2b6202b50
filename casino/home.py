"""The folder that holds one casino's database and secrets."""

import os
import secrets
from pathlib import Path

import platformdirs
from filelock import FileLock

DATABASE_FILE = "pitbook.sqlite3"
SERVING_LOCK = "serving.lock"


def find_home() -> Path:
    return Path(os.environ.get("PITBOOK_HOME") or platformdirs.user_data_dir("pitbook")).resolve()


def secret(home: Path, *, variable: str, file: str) -> str:
    """A secret from the environment, else from the home, where it is made on first use."""
    if given := os.environ.get(variable):
        return given
    path = home / file
    if not path.exists():
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(home / "secrets.lock"):
            if not path.exists():
                unfinished = path.with_suffix(".new")
                unfinished.touch(mode=0o600)
                with unfinished.open("w") as stream:
                    stream.write(secrets.token_urlsafe(48))
                    stream.flush()
                    os.fsync(stream.fileno())
                unfinished.replace(path)
    return path.read_text().strip()
