"""A new file that is there whole and on the disk, or not at all, and that only its owner can read."""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from casino.refusals import Refused

UNFINISHED = ".pitbook-*.part"


@contextmanager
def new_file(path: Path) -> Iterator[BinaryIO]:
    prefix, suffix = UNFINISHED.split("*")
    try:
        _require_free(path)
        descriptor, name = tempfile.mkstemp(suffix, prefix, path.parent)
        unfinished = Path(name)
        try:
            with os.fdopen(descriptor, "w+b") as stream:
                yield stream
                stream.flush()
                os.fsync(descriptor)
            _name(unfinished, path)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise Refused(f"{path} cannot be written: {error.strerror or error}.") from error
    sync_folder(path.parent)


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """The lock is on the folder itself, so that it leaves no file there."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _require_free(path: Path) -> None:
    if os.path.lexists(path):
        raise Refused(f"{path} is already there, and was left as it is. Name a new file.")


def _name(unfinished: Path, path: Path) -> None:
    try:
        # Unlike a rename, this fails if the name has been taken in the meantime.
        os.link(unfinished, path)
    except OSError:
        # A memory stick or a network share may have no links.
        _require_free(path)
        unfinished.rename(path)


def sync_folder(folder: Path) -> None:
    # Not every file system can, and a drop folder cannot be opened for reading.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
