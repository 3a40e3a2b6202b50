"""Background work without a broker: a child process with a Celery worker and its schedule, in memory."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import django
from celery.beat import Service
from celery.exceptions import WorkerShutdown

from casino.celery import app

RESTART_AFTER_S = 5
STOP_WITHIN_S = 5

log = logging.getLogger(__name__)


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
        child = subprocess.Popen(
            # -P keeps the operator's folder off the import path.
            [sys.executable, "-P", "-m", __name__],
            env={**os.environ, "CELERY_BROKER_URL": "memory://localhost/", "CELERY_SKIP_CHECKS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            # Ctrl-C is for the server, which then stops the child.
            start_new_session=True,
        )
        while child.poll() is None and not stop.wait(0.2):
            pass
        _end(child)
        if not stop.is_set():
            log.error("Background work stopped with status %s. It starts again shortly.", child.returncode)
            stop.wait(RESTART_AFTER_S)


def _end(child: subprocess.Popen[bytes]) -> None:
    try:
        child.communicate(timeout=STOP_WITHIN_S)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()


def _stop_with_the_server() -> None:
    """The pipe closes however the server ends, even if it is killed."""
    os.read(sys.stdin.fileno(), 1)
    signal.raise_signal(signal.SIGTERM)


def _shut_down(*_: object) -> None:
    """Abandon the running task. It writes in one transaction, so the next sweep finds it undone."""
    raise WorkerShutdown(0)


def _work() -> None:
    signal.signal(signal.SIGTERM, _shut_down)
    threading.Thread(target=_stop_with_the_server, daemon=True).start()
    if hasattr(os, "nice"):
        # A tablet's page comes before a PDF.
        os.nice(5)
    django.setup()
    app.conf.broker_transport_options = {"polling_interval": 0.5}
    worker = app.WorkController(pool_cls="solo", concurrency=1, without_mingle=True, without_gossip=True)
    app.send_task("pitbook.sweep")
    # Beat is a thread, because a second process would have a memory queue of its own.
    beat = Service(app, scheduler_cls=app.conf.beat_scheduler)
    threading.Thread(target=beat.start, daemon=True).start()
    worker.start()


if __name__ == "__main__":
    _work()
