import logging

from django.db import OperationalError
from django.utils import timezone

from casino.celery import app
from casino.records.sqlite3.base import Busy
from surveillance.wheels import checking, gleaning, operations
from surveillance.wheels.models import RouletteWheel

logger = logging.getLogger(__name__)


@app.task(name="pitbook.sweep_spins")
def sweep_spins() -> None:
    """Take the spins of newly audited logs, and test each wheel whose spins have changed."""
    operations.redate(timezone.now())
    for log in list(gleaning.due().select_related("table")):
        try:
            gleaning.glean(log, now=timezone.now())
        except (Busy, OperationalError):
            logger.warning("The database was busy. The spins of round log %s wait for a later sweep.", log.pk)
        except Exception:
            logger.exception("The spins of round log %s were not taken.", log.pk)
            gleaning.give_up(log, now=timezone.now())
    for wheel in list(RouletteWheel.objects.filter(last_check=None).values_list("pk", flat=True)):
        checking.check_wheel(wheel, now=timezone.now())


@app.task(name="pitbook.check_wheels")
def check_wheels() -> None:
    sweep_spins()
    for wheel in list(RouletteWheel.objects.values_list("pk", flat=True)):
        checking.check_wheel(wheel, now=timezone.now())
