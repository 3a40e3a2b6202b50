"""Background work: `celery -A casino.celery worker` and `beat` with a broker, else `casino.background`."""

import logging
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from celery import Celery, signals
from django.conf import settings

from casino import logs, scheduling

# After this long a task that a form asked for is left to the sweep.
ASKED_FOR_S = 60
SWEEP_EVERY_S = 5
EVERY_S = {
    "pitbook.sweep": SWEEP_EVERY_S,
    # An upload wakes the worker. This finds a log whose worker has died.
    "pitbook.sweep_logs": 10,
    "pitbook.follow_break_list": 10,
    "pitbook.second_copy": 10,
    "pitbook.sweep_spins": 15,
    "pitbook.send_mail": 15,
    "pitbook.chase_disputes": 60,
    "pitbook.encrypt_earlier_backups": 300,
    "pitbook.finish_erasure": 60,
    "pitbook.forget_held_files": 300,
    # It does its work once a gaming day.
    "pitbook.nightly": 300,
}

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")
log = logging.getLogger(__name__)
# A form that has been saved must not wait on a broker that is down or silent.
_sender = ThreadPoolExecutor(1, thread_name_prefix="broker")

# Without a broker, `casino.background` puts here the way to wake its worker.
wakers: list[Callable[[], None]] = []


def _from_settings() -> dict[str, Any]:
    # The worker has a task between one of its heartbeats and the next, however idle it is.
    often_s = 0.8 * settings.SILENCE_SECONDS / scheduling.HEARTBEATS
    schedule = {
        task: {"task": task, "schedule": seconds, "options": {"expires": _expires_s(task, seconds)}}
        for task, seconds in (EVERY_S | {"pitbook.heartbeat": often_s}).items()
    }
    return {"broker_url": settings.CELERY_BROKER_URL or "memory://localhost/", "beat_schedule": schedule}


def _expires_s(task: str, every_s: float) -> float:
    """It lasts until the next is sure to have been sent."""
    return 60 if task in scheduling.AFTER_A_CHANGE else max(every_s, SWEEP_EVERY_S)


app: Celery = Celery("pitbook", task_cls="casino.scheduling:Task")
app.add_defaults(_from_settings)
app.conf.update(
    task_default_queue="pitbook",
    task_ignore_result=True,
    task_publish_retry=False,
    # A worker waits this long at Redis before it asks again. A task that comes meanwhile ends the wait.
    broker_transport_options={
        "polling_interval": 4,
        "max_retries": 0,
        "socket_connect_timeout": 2,
        "socket_timeout": 5,
    },
    broker_connection_max_retries=None,
    # Enough for a backup, a report and an audit to leave one free for the break list.
    worker_concurrency=4,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_cancel_long_running_tasks_on_connection_loss=True,
    beat_scheduler="casino.scheduling:Scheduler",
    # Opening the database costs more than most tasks. `scheduling.Task` closes a connection that is old.
    CELERY_DB_REUSE_MAX=10**9,
)


app.autodiscover_tasks()


@app.task(name="pitbook.heartbeat")
def heartbeat() -> None:
    """Taking any task shows that the worker is alive."""


# Early too, because a worker can warn before it sets up its log.
@signals.celeryd_init.connect
@signals.setup_logging.connect
def _log_as_the_site_does(loglevel: int | None = None, **_: object) -> None:
    logs.write_json()
    logging.getLogger("celery").setLevel(loglevel or logging.WARNING)


@signals.beat_init.connect
def _start_beat_pulse(**_: object) -> None:
    scheduling.beat_pulse.alive()
    scheduling.beat_pulse.start()


def queue(task: str, *arguments: int) -> None:
    """Ask for a task by name. If the broker or the worker is down, the sweep finds whatever is due."""
    if settings.CELERY_BROKER_URL:
        _sender.submit(_send, task, arguments)
    for wake in wakers:
        wake()


def _send(task: str, arguments: tuple[int, ...]) -> None:
    try:
        with app.connection_for_write() as broker:
            if scheduling.has_room(app, broker):
                app.send_task(task, arguments, connection=broker, expires=ASKED_FOR_S)
    except Exception as error:
        log.warning("The broker did not take %s, so it waits for the sweep: %s", task, error)
