from django.utils import timezone

from casino.celery import app
from tables.players.operations import cash_log
from tables.players.operations.bars import hold_earlier_exclusions


@app.task(name="pitbook.start_thresholds")
def start_thresholds() -> None:
    cash_log.start_thresholds(timezone.now())


@app.task(name="pitbook.hold_exclusions")
def hold_exclusions() -> None:
    """Not part of `finish_upgrade`, which an earlier release may have run on the day of the upgrade."""
    hold_earlier_exclusions(timezone.now())
