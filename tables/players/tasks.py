from django.utils import timezone

from casino.celery import app
from tables.players.operations import cash_log


@app.task(name="pitbook.start_thresholds")
def start_thresholds() -> None:
    cash_log.start_thresholds(timezone.now())
