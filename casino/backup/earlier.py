"""Automatic backups from before the recovery key was kept or replaced, encrypted to it where they lie."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO, cast

from django.conf import settings

from casino.backup import age, folder, format, recovery
from casino.backup.files import UNFINISHED, alone_in, new_file, sync_folder
from casino.house.models import RecoveryKey
from casino.records import journal
from casino.records.models import JournalEntry
from casino.refusals import Invalid, Refused


def encrypt_all() -> int:
    """Gives how many it encrypted. One that fails stays as it was, and the rest are still done."""
    key, where = recovery.in_use(), Path(settings.BACKUP_DIR)
    if key is None or not where.is_dir():
        return 0
    done, failures = 0, []
    try:
        with alone_in(where):
            for path in sorted(filter(folder.is_automatic, where.iterdir())):
                try:
                    with suppress(FileNotFoundError):
                        done += _encrypt(path, key)
                except (OSError, Refused) as error:
                    failures.append(f"{path} is as it was, because it could not be encrypted: {error}")
    except OSError as error:
        failures.append(f"The earlier backups in {where} cannot be encrypted: {error.strerror}.")
    if failures:
        raise Refused(failures[0])
    return done


def _encrypt(path: Path, key: RecoveryKey) -> bool:
    text, is_plain = recovery.text_of(key), not age.is_encrypted(path)
    if not is_plain and (age.opens(path, [text]) or not age.opens(path, recovery.keys())):
        return False
    if is_plain and _is_another_casinos(path):
        return False
    new = path.with_name(UNFINISHED.replace("*", secrets.token_hex(8)))
    try:
        with (
            _content(path, is_plain) as old,
            new_file(new) as stream,
            age.encrypted(stream, key.recipient) as to,
        ):
            start = format.start(recovery.secrets_for(key)) if is_plain else b""
            to.write(start)
            shutil.copyfileobj(old, to)
        with _content(path, is_plain) as old, age.decrypted(new, [text]) as again:
            if again.read(len(start)) != start or _digest(again) != _digest(old):
                raise Refused("The new file does not read back the same.")
        times = path.stat()
        os.utime(new, ns=(times.st_atime_ns, times.st_mtime_ns))
        new.replace(path)
        sync_folder(path.parent)
    except age.Altered:
        # What can still be read of it is better kept than cut short.
        return False
    finally:
        new.unlink(missing_ok=True)
    return True


def _is_another_casinos(path: Path) -> bool:
    """In a folder that two share, this casino's key would lock the other out of its own backups."""
    with suppress(Invalid), closing(format.Reader(path)) as reader:
        for table, rows in reader.tables():
            for row in rows:
                if table.name == JournalEntry._meta.db_table:
                    first = dict(zip(table.columns, row, strict=True))
                    return first.get("hash") != journal.first_hash()
    return False


@contextmanager
def _content(path: Path, is_plain: bool) -> Iterator[BinaryIO]:
    with path.open("rb") if is_plain else age.decrypted(path, recovery.keys()) as stream:
        yield stream


def _digest(stream: BinaryIO) -> bytes:
    return hashlib.file_digest(cast(BufferedReader, stream), "sha256").digest()
