"""Background work without a broker: a child process with a Celery worker and its schedule, in memory."""

import logging
import os
import selectors
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, Any, cast

import django
from celery import signals
from celery.beat import Service
from celery.exceptions import WorkerShutdown
from django.conf import settings
from kombu.transport import memory

from casino.celery import app, wakers
from casino.scheduling import Scheduler

START_WITHIN_S = 300
RESTART_AFTER_S = 5
STOP_WITHIN_S = 5

log = logging.getLogger(__name__)
# Once the pipe is closed, its number may become another file's.
_pipe_in_use = threading.Lock()
# In the child: it is ready for tasks, and one has been sent.
_ready, _sent = threading.Event(), threading.Event()


@contextmanager
def running() -> Iterator[None]:
    """Keep the child alive for as long as this block lasts."""
    stop = threading.Event()
    keeper = threading.Thread(target=_keep_alive, args=[stop], name="background")
    keeper.start()
    try:
        yield
    finally:
        stop.set()
        keeper.join()


def _keep_alive(stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            ending = f"stopped with status {_run(stop)}"
        except OSError as error:
            ending = f"could not be started: {error.strerror}"
        if not stop.is_set():
            log.error("Background work %s. It starts again shortly.", ending)
            stop.wait(RESTART_AFTER_S)


def _run(stop: threading.Event) -> int:
    child = subprocess.Popen(
        # -P keeps the operator's folder off the import path.
        [sys.executable, "-P", "-m", __name__],
        env={**os.environ, "CELERY_BROKER_URL": "memory://localhost/", "CELERY_SKIP_CHECKS": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # Ctrl-C is for the server, which stops the child. Linux would ignore `nice` in a new session.
        process_group=0,
    )
    assert child.stdin
    os.set_blocking(child.stdin.fileno(), False)
    wakers.append(partial(_wake, child.stdin))
    try:
        _watch(child, stop)
    finally:
        wakers.clear()
        with _pipe_in_use:
            child.stdin.close()
        _end(child)
    return child.returncode


def _wake(pipe: IO[bytes]) -> None:
    """A child that is gone, or has not read the last, sweeps anyway."""
    with _pipe_in_use, suppress(OSError, ValueError):
        os.write(pipe.fileno(), b".")


def _watch(child: subprocess.Popen[bytes], stop: threading.Event) -> None:
    """Until the child ends, its beat stops ticking or the server stops. A long task does not hold up beat."""
    assert child.stdout
    deadline = time.monotonic() + START_WITHIN_S
    with selectors.DefaultSelector() as ticks:
        ticks.register(child.stdout, selectors.EVENT_READ)
        while child.poll() is None and not stop.wait(1):
            if ticks.select(0) and os.read(child.stdout.fileno(), 65536):
                # Soon enough that it is running again before a manager has to be told.
                deadline = time.monotonic() + settings.SILENCE_SECONDS / 2
            elif time.monotonic() > deadline:
                log.error("The schedule of background work is stuck.")
                return


def _end(child: subprocess.Popen[bytes]) -> None:
    try:
        child.wait(STOP_WITHIN_S)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()
    assert child.stdout
    child.stdout.close()


def _start_thread(name: str, work: Callable[[], None]) -> None:
    """When its work ends, so does this process. The server, if it is still there, starts another."""

    def run() -> None:
        try:
            work()
        except Exception:
            # Left to Python, it would be printed after the signal below, and perhaps never.
            log.exception("The %s of background work failed.", name)
        finally:
            # Sent to any other thread, the signal would not wake the worker.
            signal.pthread_kill(cast(int, threading.main_thread().ident), signal.SIGTERM)

    threading.Thread(target=run, name=name, daemon=True).start()


def _listen_to_the_server() -> None:
    """It writes when there is work. The pipe closes however it ends, even if it is killed."""
    while os.read(sys.stdin.fileno(), 4096):
        if _ready.is_set():
            _sweep()


def _sweep() -> None:
    # Logs first, because someone is watching for theirs.
    app.send_task("pitbook.sweep_logs")
    app.send_task("pitbook.sweep")


class _WokenTransport(memory.Transport):
    """Kombu's would look at its queue over and over. This sleeps until a task is sent."""

    def drain_events(self, connection: Any, timeout: float | None = None, **_: Any) -> None:
        _sent.clear()
        try:
            super().drain_events(connection, timeout=0)
        except TimeoutError:
            _sent.wait(timeout)
            raise


def _shut_down(*_: object) -> None:
    """Abandon the running task. It writes in one transaction, so the next sweep finds it undone."""
    raise WorkerShutdown(0)


class _WatchedScheduler(Scheduler):
    def tick(self, *args: Any, **kwargs: Any) -> Any:
        with suppress(BrokenPipeError):
            os.write(1, b".")
        return super().tick(*args, **kwargs)


def _beat() -> None:
    Service(app, scheduler_cls=_WatchedScheduler).start()


def _work() -> None:
    signal.signal(signal.SIGTERM, _shut_down)
    _start_thread("listener", _listen_to_the_server)
    if hasattr(os, "nice"):
        # A tablet's page comes before a PDF.
        os.nice(5)
    django.setup()
    app.conf.update(broker_transport=_WokenTransport, broker_transport_options={})
    signals.after_task_publish.connect(lambda **_: _sent.set(), weak=False)
    worker = app.WorkController(pool_cls="solo", concurrency=1, without_mingle=True, without_gossip=True)
    _ready.set()
    _sweep()
    # Beat is a thread, because a second process would have a memory queue of its own.
    _start_thread("schedule", _beat)
    worker.start()


if __name__ == "__main__":
    _work()
