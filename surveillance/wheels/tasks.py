import logging

from django.db import OperationalError
from django.utils import timezone

from casino.celery import app
from casino.records.sqlite3.base import Busy
from surveillance.wheels import operations, queries
from surveillance.wheels.imports import spins_in
from surveillance.wheels.models import RouletteWheel

logger = logging.getLogger(__name__)


def _spins_wait() -> bool:
    return (
        queries.unread_logs().exists()
        or RouletteWheel.objects.filter(last_check=None).exists()
        or queries.dated_after(timezone.now()).exists()
    )


@app.task(name="pitbook.sweep_spins", has_work=staticmethod(_spins_wait))
def sweep_spins() -> None:
    """Take the spins of newly audited logs, and test each wheel whose spins have changed."""
    operations.redate_wheels(timezone.now())
    for log in list(queries.unread_logs().select_related("table")):
        try:
            operations.save_logged_spins(log, spins_in(log), now=timezone.now())
        except (Busy, OperationalError):
            logger.warning("The database was busy. The spins of round log %s wait for a later sweep.", log.pk)
        except Exception:
            logger.exception("The spins of round log %s were not taken.", log.pk)
            operations.give_up_on_log(log, now=timezone.now())
    for wheel in list(RouletteWheel.objects.filter(last_check=None).values_list("pk", flat=True)):
        operations.check_wheel(wheel, now=timezone.now())


@app.task(name="pitbook.check_wheels")
def check_wheels() -> None:
    sweep_spins()
    for wheel in list(RouletteWheel.objects.values_list("pk", flat=True)):
        operations.check_wheel(wheel, now=timezone.now())
