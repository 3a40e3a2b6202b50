"""Django's SQLite backend, but every write and checkpoint waits for its turn.

Before 3.51.3, a checkpoint that meets another connection's commit can lose that commit:
https://sqlite.org/wal.html#walresetbug. SQLite checkpoints at the end of a commit, after it has let go of its
own write lock, so only a lock that is held around the whole commit keeps the two apart.
"""

import fcntl
import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db import OperationalError, connection, connections
from django.db.backends.sqlite3 import base, introspection

from casino.refusals import Refused

# Whatever is not known to be a read is taken for a write.
_READ = re.compile(r"\s*(SELECT|BEGIN DEFERRED|PRAGMA (?!.*(checkpoint|vacuum|optimize)))", re.IGNORECASE)
LOCK_TIMEOUT_S = 30
POLL_S = 0.002
_threads = threading.Lock()


class Cursor(base.SQLiteCursorWrapper):
    database: "DatabaseWrapper"
    held: ExitStack | None = None

    def execute(self, query: str, params: Any = None) -> Any:
        if self.connection.in_transaction or _READ.match(query):
            return super().execute(query, params)
        with self._in_turn(query):
            return super().execute(query, params)

    def executemany(self, query: str, param_list: Any) -> Any:
        with self._in_turn(query):
            return super().executemany(query, param_list)

    def close(self) -> None:
        with self.held or ExitStack():
            super().close()

    @contextmanager
    def _in_turn(self, query: str) -> Iterator[None]:
        began_outside = not self.connection.in_transaction
        with ExitStack() as stack:
            try:
                stack.enter_context(turn())
            except Busy as busy:
                # Sessions are saved by middleware, where nothing would turn a refusal into a page.
                raise OperationalError("database is locked") from busy
            yield
            if began_outside and self.connection.in_transaction:
                self.database.held.push(stack.pop_all())
            elif " RETURNING " in query:
                # It commits only when its last row has been fetched.
                self.held = self.held or ExitStack()
                self.held.push(stack.pop_all())


class Introspection(introspection.DatabaseIntrospection):
    def get_table_list(self, cursor: Any) -> Any:
        """Without SQLite's own table of statistics."""
        return [table for table in super().get_table_list(cursor) if not table.name.startswith("sqlite_")]


class DatabaseWrapper(base.DatabaseWrapper):
    introspection_class = Introspection

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        # The turn of the open transaction.
        self.held = ExitStack()

    def create_cursor(self, name: str | None = None) -> Cursor:
        cursor: Cursor = self.connection.cursor(factory=Cursor)
        cursor.database = self
        return cursor

    def commit(self) -> None:
        """If it fails, the rollback that follows gives up the turn."""
        super().commit()
        self.held.close()

    def rollback(self) -> None:
        with self.held:
            super().rollback()

    def close(self) -> None:
        with self.held:
            super().close()


class Busy(Refused):
    status = 503
    code = "busy"

    def __init__(self) -> None:
        super().__init__("The database is busy and nothing was saved. Send the form again.")


@contextmanager
def turn() -> Iterator[None]:
    """Queue for the write lock: among this process's threads, and then among processes.

    SQLite's own busy handler sleeps ever longer, and starves a writer for seconds. It may be nested.
    """
    if connection.vendor != "sqlite" or getattr(connection, "has_turn", False):
        yield
        return
    deadline = time.monotonic() + LOCK_TIMEOUT_S
    with ExitStack() as stack:
        if not _threads.acquire(timeout=LOCK_TIMEOUT_S):
            raise Busy
        stack.callback(_threads.release)
        # Locked directly: the filelock package takes longer to do this than a signature takes to commit.
        file = os.open(f"{connection.settings_dict['NAME']}.lock", os.O_CREAT | os.O_RDWR, 0o600)
        stack.callback(os.close, file)
        while not _locked(file):
            if time.monotonic() > deadline:
                raise Busy
            time.sleep(POLL_S)
        # Closing the file is not enough if this process forks meanwhile.
        stack.callback(fcntl.flock, file, fcntl.LOCK_UN)
        database = connections["default"]
        database.has_turn = True  # type: ignore[attr-defined]
        stack.callback(delattr, database, "has_turn")
        yield


def _locked(file: int) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
