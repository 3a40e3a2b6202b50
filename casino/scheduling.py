"""Beat, and what wraps each task. No task matters in itself, because a sweep finds whatever is due."""

import faulthandler
import fcntl
import logging
import math
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import celery
from celery import beat
from django.conf import settings
from django.db import Error, close_old_connections, connection
from kombu import Connection

from casino.faults import outage

MOST_WAITING = 100
# A worker that has been at one task for longer is taken to be stuck.
LONGEST_TASK_S = 3600
# How many are written in each SILENCE_SECONDS.
HEARTBEATS = 6
# These have work only once the journal has grown or a new minute has begun, and are not sent otherwise.
AFTER_A_CHANGE = ("pitbook.sweep", "pitbook.follow_break_list")

log = logging.getLogger(__name__)


class Pulse:
    """Writes a process's heartbeat from its own thread, so that a long task does not look like silence."""

    def __init__(self, part: str) -> None:
        self.part = part
        self.alive_until = -math.inf
        self.thread: threading.Thread | None = None

    def alive(self, *, for_s: float = 0) -> None:
        """Heartbeats stop unless this is called, so a process that is stuck or has no work falls silent."""
        self.alive_until = time.monotonic() + for_s

    def start(self) -> None:
        if not (self.thread and self.thread.is_alive()):
            self.thread = threading.Thread(target=self._run, name=f"{self.part} pulse", daemon=True)
            self.thread.start()

    def _run(self) -> None:
        # Celery imports this module before Django is ready.
        from casino.house import heartbeats

        every_s, is_failing = settings.SILENCE_SECONDS / HEARTBEATS, False
        while True:
            if time.monotonic() < self.alive_until + every_s:
                try:
                    close_old_connections()
                    heartbeats.write(self.part)
                    is_failing = False
                except (Error, OSError) as error:
                    if not is_failing:
                        log.warning("The heartbeat of the %s was not saved: %s", self.part, error)
                    is_failing = True
            time.sleep(every_s)


beat_pulse, worker_pulse = Pulse("beat"), Pulse("worker")


def has_room(app: celery.Celery, broker: Connection) -> bool:
    """An expired task is thrown away only when a worker takes it, so with none at work they would pile up."""
    channel: Any = broker.default_channel
    queue = channel.queue_declare(app.conf.task_default_queue, durable=True, auto_delete=False)
    return bool(queue.message_count < MOST_WAITING)


def _minute_and_head() -> tuple[int, str] | None:
    """None if the database cannot say. The worker then reports that."""
    try:
        close_old_connections()
        with connection.cursor() as cursor:
            cursor.execute("SELECT hash FROM journal_head")
            return int(time.time() // 60), cursor.fetchone()[0]
    except (Error, OSError):
        return None


def _may_have_work(task: Any) -> bool:
    """Looking costs less than sending. If looking fails, the task is sent, and the worker reports why."""
    try:
        close_old_connections()
        return task is None or bool(task.has_work())
    except Exception:
        return True


class Scheduler(beat.Scheduler):
    """It keeps no file, as the schedule has nothing worth remembering. It reports each trouble once."""

    trouble = ""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # For each task: the minute and the journal's head when it was last sent.
        self.sent_at: dict[str, object] = {}
        super().__init__(*args, **kwargs)

    def tick(self, *args: Any, **kwargs: Any) -> Any:
        """Celery would wait for a clock that has been put back to reach each task's last run again."""
        beat_pulse.alive()
        now = self.app.now()
        for entry in self.schedule.values():
            if entry.last_run_at and entry.last_run_at > now:
                entry.last_run_at, self._heap = now, None
        return super().tick(*args, **kwargs)

    def adjust(self, n: Any, drift: float = 0) -> Any:
        """Celery would wake 10 ms before each task, and spin until it is due."""
        return n

    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        moment = _minute_and_head() if entry.task in AFTER_A_CHANGE else None
        if moment and moment == self.sent_at.get(entry.task):
            return
        if not _may_have_work(self.app.tasks.get(entry.task)):
            return
        try:
            if has_room(self.app, self.connection):
                self.apply_async(entry, producer=producer, advance=False)
                self.sent_at[entry.task] = moment
                self._report("")
            else:
                self._report(f"{MOST_WAITING} tasks are waiting, so no more are sent. Is a worker running?")
        except Exception:
            self._report("The broker is not answering. Background work waits for it.")

    def _report(self, trouble: str) -> None:
        if trouble != self.trouble:
            log.warning(trouble or "Background work is being sent again.")
        self.trouble = trouble


class SupervisedScheduler(Scheduler):
    """For a beat that systemd or Compose starts again. If it hangs, it says where and ends its process."""

    def tick(self, *args: Any, **kwargs: Any) -> Any:
        # Each call cancels the last. Standard error is given by its number, as Celery may replace the object.
        faulthandler.dump_traceback_later(settings.SILENCE_SECONDS / 2, file=2, exit=True)
        return super().tick(*args, **kwargs)


class Task(celery.Task):
    """A scheduled task runs in one place at a time, or a long sweep's repeats would fill every worker."""

    @staticmethod
    def has_work() -> bool:
        """Beat asks before it sends the task. A task may be declared with its own, which only reads."""
        return True

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self.request.called_directly:
            return self.run(*args, **kwargs)
        worker_pulse.alive(for_s=LONGEST_TASK_S)
        if not self.request.is_eager:
            worker_pulse.start()
            close_old_connections()
        try:
            return self._run_alone(*args, **kwargs)
        finally:
            worker_pulse.alive()

    def _run_alone(self, *args: Any, **kwargs: Any) -> Any:
        if self.name not in self.app.conf.beat_schedule:
            return self.run(*args, **kwargs)
        try:
            with alone(self.name) as mine:
                return self.run(*args, **kwargs) if mine else None
        except Exception as error:
            if not (what := outage(error)):
                raise
            log.error("%s, so %s waits: %s", what, self.name, error)
            return None


@contextmanager
def alone(name: str) -> Iterator[bool]:
    """Yields whether this process got the lock of that name, which is released even if it is killed."""
    key = zlib.crc32(name.encode())
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_try_advisory_lock(%s)", [key])
            (mine,) = cursor.fetchone()
        try:
            yield mine
        finally:
            if mine:
                _unlock(key)
        return
    with Path(f"{connection.settings_dict['NAME']}.tasks.lock").open("a") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, key)
        except (BlockingIOError, PermissionError):
            mine = False
        else:
            mine = True
        yield mine


def _unlock(key: int) -> None:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [key])
    except Error:
        connection.close()
