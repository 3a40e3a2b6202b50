"""Leaving nothing of deleted rows in SQLite's files. PostgreSQL frees their space when it vacuums."""

from pathlib import Path

from django.db import connection, transaction

from casino.house.kinds import Working

# Writers wait as long, so a reader that takes longer is not waited for.
WAIT_MS = 1000


def leave_no_trace(model: type[Working]) -> None:
    """Call it in the operation that has deleted some rows of this small table.

    `secure_delete` zeroes a deleted row, but not the copies left where rows once moved between pages. Writing
    the table again frees, and so zeroes, every page.
    """
    if connection.vendor != "sqlite":
        return
    rest = list(model._default_manager.all())
    model._default_manager.all().delete()
    model._default_manager.bulk_create(rest)
    empty_log_afterwards()


def empty_log_afterwards() -> None:
    """By itself, enough for a picture: nearly all of one is on pages of its own, which never move."""
    if connection.vendor == "sqlite":
        _marker_file().touch(mode=0o600)
        transaction.on_commit(empty_log, robust=True)


def is_unfinished() -> bool:
    return connection.vendor == "sqlite" and _marker_file().exists()


def empty_log() -> None:
    """The write-ahead log holds earlier pages, which a reader such as a backup may still need."""
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout={WAIT_MS}")
        try:
            is_busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual}")
    if not is_busy:
        _marker_file().unlink(missing_ok=True)


def _marker_file() -> Path:
    return Path(f"{connection.settings_dict['NAME']}.erasing")
