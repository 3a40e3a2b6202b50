"""What a person or a program is told when the database is lost or a disk is full."""

import errno
import logging
import os
import sqlite3
from pathlib import Path

from django.db import Error, InterfaceError, OperationalError, connection

# More than a form needs. Below this, a small test write could still succeed while a form's failed.
LEAST_ROOM_BYTES = 256 * 1024
FULL = "The server's disk is full"
FAILING = "The server's disk is full or failing"
LOST = "The database is not answering"

_SYSTEM = dict.fromkeys([errno.ENOSPC, errno.EDQUOT, errno.EFBIG], FULL) | {
    errno.EROFS: FAILING,
    errno.EIO: FAILING,
}
_SQLITE = {
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: FAILING,
    sqlite3.SQLITE_READONLY: FAILING,
    sqlite3.SQLITE_CANTOPEN: LOST,
    sqlite3.SQLITE_BUSY: LOST,
}
# By how the SQLSTATE begins. 25006 is a standby, met during a fail-over, and 55P03 a lock timeout.
_POSTGRESQL = {"53100": FULL, "58": FAILING} | dict.fromkeys(["08", "25006", "53", "55P03", "57"], LOST)

log = logging.getLogger(__name__)


def outage(error: BaseException | None) -> str | None:
    """What is wrong with the disk or the database, in words. None for a bug in Pitbook."""
    if isinstance(error, OSError):
        return _SYSTEM.get(error.errno or 0)
    if not isinstance(error, Error):
        return None
    cause = error.__cause__
    if isinstance(cause, OSError):
        return outage(cause)
    if isinstance(cause, sqlite3.Error):
        # The low byte is the primary code.
        return _SQLITE.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF)
    if state := getattr(cause, "sqlstate", None):
        return next((what for start, what in _POSTGRESQL.items() if state.startswith(start)), None)
    return LOST if isinstance(error, OperationalError | InterfaceError) else None


def require_room() -> None:
    """Fail as a write would if SQLite's disk is as good as full. PostgreSQL's is known only by writing."""
    if connection.vendor != "sqlite":
        return
    disk = os.statvfs(Path(connection.settings_dict["NAME"]).parent)
    free = disk.f_bavail if os.geteuid() else disk.f_bfree
    # Some file systems give no size at all.
    if disk.f_blocks and free * disk.f_frsize < LEAST_ROOM_BYTES:
        raise OperationalError("no room for a form") from OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
