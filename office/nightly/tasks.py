"""What is done once a gaming day, soon after the cut-over. A server that was off then catches up."""

import logging

from django.utils import timezone

from casino.celery import app
from casino.house.models import House
from casino.house.queries import clock_day
from office.luck.tasks import check_luck
from office.nightly.models import NightlyRun
from office.safeguards import running as safeguards
from surveillance.wheels.tasks import check_wheels
from tables.players.tasks import start_thresholds

NIGHTLY = (start_thresholds, check_wheels, check_luck)

logger = logging.getLogger(__name__)


@app.task(name="pitbook.nightly")
def nightly() -> None:
    if House.find() is None:
        return
    today = clock_day(timezone.now())
    safeguards.run(today)
    for task in NIGHTLY:
        if NightlyRun.objects.filter(task=task.name, day=today).exists():
            continue
        try:
            task()
        except Exception:
            logger.exception("%s failed, and will be tried again.", task.name)
        else:
            NightlyRun.objects.update_or_create(task=task.name, defaults={"day": today})
