"""The background work of `serve`, but beat meets a fault in its first run, and hangs in its second.

With `never`, beat sends nothing, and SIGUSR1 asks for a task as a form would. With `deaf` too, the first
run meets a fault when it is asked.
"""

import signal
import subprocess
import sys
import threading
from pathlib import Path

import django

from casino import background, scheduling
from casino.celery import queue

RUNS = Path("runs")


def child():
    with RUNS.open("a") as runs:
        runs.write("x")
    if trouble := {"x": lambda _: 1 / 0, "xx": lambda _: threading.Event().wait()}.get(RUNS.read_text()):
        scheduling.Scheduler.tick = trouble
    if "never" in sys.argv:
        scheduling.Scheduler.tick = lambda _: 1
    if "deaf" in sys.argv and RUNS.read_text() == "x":
        background._sweep = lambda: threading.current_thread() is threading.main_thread() or 1 / 0
    # The process may end before Python has printed what a thread raised. Here it always does.
    threading.excepthook = lambda _: None
    background._work()


def server():
    django.setup()
    start = subprocess.Popen
    subprocess.Popen = lambda _, **more: start(
        [sys.executable, "-m", __spec__.name, "child", *sys.argv[1:]], **more
    )
    signal.signal(signal.SIGUSR1, lambda *_: queue("pitbook.sweep"))
    background.RESTART_AFTER_S = 0
    with background.running():
        threading.Event().wait()


if __name__ == "__main__":
    child() if "child" in sys.argv else server()
