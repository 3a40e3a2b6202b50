"""The processes that draw PDFs, so that no page shares its interpreter with one.

Each is started when it is first needed, does one job at a time, and ends with the process that started it.
"""

import atexit
import gc
import logging
import os
import pickle
import resource
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, TypeVar

from casino.refusals import Refused

Answer = TypeVar("Answer")

# A process ends, to give its memory back, after this long unused or once it has grown by this much.
IDLE_S = 3600
MOST_GROWTH_MB = 500
# Requests that may wait for a report at once: half of a server's threads, unless it can start more.
MOST_WAITING, MOST_WAITING_WITH_MORE_THREADS = 4, 32

log = logging.getLogger(__name__)


class NotDrawn(Refused):
    status = 503
    code = "not_drawn"


class Waiters:
    """The threads that are waiting for a report. They are never all that a server has."""

    def __init__(self) -> None:
        self.count = 0
        self._lock = threading.Lock()
        # Set by a server that can start a thread in place of each. It is called with their number.
        self.replace: Callable[[int], None] | None = None

    @contextmanager
    def one_more(self) -> Iterator[None]:
        self._add(1)
        try:
            yield
        finally:
            self._add(-1)

    def _add(self, change: int) -> None:
        with self._lock:
            if self.count + change > (MOST_WAITING_WITH_MORE_THREADS if self.replace else MOST_WAITING):
                raise NotDrawn(f"{self.count} reports are waiting to be drawn. Ask again in a minute.")
            self.count += change
            if self.replace:
                self.replace(self.count)


waiters = Waiters()


class Worker:
    """One process, and the queue for it."""

    def __init__(self, *, niceness: int, limit_s: float, is_quick: bool = False) -> None:
        self.niceness, self.limit_s, self.is_quick = niceness, limit_s, is_quick
        self.process: subprocess.Popen[bytes] | None = None
        self._lock, self._holder = threading.Lock(), 0
        atexit.register(self.stop)
        os.register_at_fork(after_in_child=self._disown)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Have the process to oneself. It may be nested."""
        if self._holder == threading.get_ident():
            yield
            return
        with nullcontext() if self.is_quick else waiters.one_more():
            if not self._lock.acquire(timeout=self.limit_s):
                raise NotDrawn("Other PDFs are still being drawn. Ask again in a minute.")
            self._holder = threading.get_ident()
            try:
                yield
            finally:
                self._holder = 0
                self._lock.release()

    def run(self, job: Callable[..., Answer], *arguments: Any) -> Answer:
        """A job changes nothing, so one whose process dies is given to a second."""
        with self.turn():
            for _ in range(2):
                try:
                    answer, error = self._ask(job, arguments)
                except (EOFError, OSError) as failure:
                    trouble = failure
                    continue
                if error:
                    raise error
                return answer  # type: ignore[no-any-return]
        log.error("The process that draws PDFs failed twice: %r", trouble)
        raise NotDrawn("The PDF could not be drawn. The server may be short of memory. Ask again.")

    def _ask(self, job: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        try:
            if self.process is None:
                self._start()
            self._pipe.send((job, arguments))
            if not self._pipe.poll(self.limit_s):
                log.error("A PDF was not drawn within %s s, so its process was stopped.", self.limit_s)
                raise NotDrawn(f"The PDF was not drawn within {self.limit_s} s. Ask again, or for less.")
            return self._pipe.recv()
        except BaseException:
            # Its answer must never reach whoever asks next.
            self.stop()
            raise

    def _start(self) -> None:
        self._pipe, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                # -P keeps the operator's folder off the import path.
                [sys.executable, "-P", "-c", f"import {__name__} as w; w.work({theirs.fileno()})"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                # Ctrl-C is for the server. In a session of its own, Linux would ignore its niceness.
                process_group=0,
            )
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, self.process.pid, max(os.nice(0), self.niceness))

    def stop(self) -> None:
        process, self.process = self.process, None
        if process:
            self._pipe.close()
            with process:
                process.kill()

    def _disown(self) -> None:
        """A forked process starts its own."""
        process, self.process = self.process, None
        self._lock, self._holder = threading.Lock(), 0
        if process and process.stdin:
            self._pipe.close()
            process.stdin.close()
            process.returncode = 0


# A slip waits for no report, and a summary for no full edition.
FORMS = Worker(niceness=2, limit_s=60, is_quick=True)
SUMMARIES = Worker(niceness=6, limit_s=120)
REPORTS = Worker(niceness=10, limit_s=600)


def work(descriptor: int) -> None:
    """All that a worker's process does."""
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    # A layout is millions of objects, which the collector would otherwise walk again and again.
    gc.set_threshold(200_000, 50)
    pipe, at_first = Connection(descriptor), _peak_mb()
    with suppress(EOFError, OSError):
        while _peak_mb() - at_first < MOST_GROWTH_MB and pipe.poll(IDLE_S):
            pipe.send(_outcome(*pipe.recv()))
            gc.collect()
    os._exit(0)


def _outcome(job: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, Exception | None]:
    try:
        return job(*arguments), None
    except Exception as error:
        trace = traceback.format_exc()
        try:
            copy = pickle.loads(pickle.dumps(error))
        except Exception:
            copy = RuntimeError(repr(error))
        copy.add_note(trace)
        return None, copy


def with_django(database: str, pickled: bytes) -> Any:
    """A job that reads the server's database. It comes pickled, because its models need Django first."""
    import django
    from django.apps import apps
    from django.db import close_old_connections, connection

    if not apps.ready:
        django.setup()
    connection.settings_dict["NAME"] = database
    close_old_connections()
    job, arguments = pickle.loads(pickled)
    return job(*arguments)


def _end_with_the_server() -> None:
    """The pipe closes however the server ends, even if it is killed."""
    os.read(0, 1)
    os._exit(0)


def _peak_mb() -> float:
    # Linux counts in KiB, and macOS in bytes.
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
