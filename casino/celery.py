"""Background work: `celery -A casino.celery worker --beat` with a broker, else `casino.background`."""

import logging
import os
from importlib import import_module

from celery import Celery
from django.conf import settings
from kombu.exceptions import OperationalError

SWEEP_EVERY_S = 5
EVERY_S = {
    "pitbook.sweep": SWEEP_EVERY_S,
    # Without a broker this is how long an uploaded log can wait, with someone watching.
    "pitbook.sweep_logs": 1,
    "pitbook.follow_break_list": 10,
    "pitbook.sweep_spins": 15,
    "pitbook.chase_disputes": 60,
    # It does its work once a gaming day.
    "pitbook.nightly": 300,
}

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")
log = logging.getLogger(__name__)

app = Celery("pitbook")
app.add_defaults(lambda: {"broker_url": settings.CELERY_BROKER_URL or "memory://localhost/"})
app.conf.update(
    task_default_queue="pitbook",
    task_ignore_result=True,
    # A form that has been saved must not wait on a broker that is down.
    task_publish_retry=False,
    broker_transport_options={"max_retries": 0, "socket_connect_timeout": 2},
    broker_connection_max_retries=None,
    # The schedule has nothing worth remembering, so beat keeps no file.
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        task: {"task": task, "schedule": seconds, "options": {"expires": max(seconds, SWEEP_EVERY_S)}}
        for task, seconds in EVERY_S.items()
    },
)


def _folders_with_tasks() -> list[str]:
    # By name, because the records import this module. Celery asks only once Django is ready.
    return [module.__package__ for module in import_module("casino.records.discovery").load("tasks")]


app.autodiscover_tasks(_folders_with_tasks)


def queue(task: str, *arguments: int) -> None:
    """Ask for a task by name. With no broker, or one that is down, the sweep finds whatever is due."""
    if not settings.CELERY_BROKER_URL:
        return
    try:
        app.send_task(task, arguments)
    except OperationalError as error:
        log.warning("The broker did not take %s, so it waits for the sweep: %s", task, error)
