from django.utils import timezone

from casino.celery import app
from casino.records import journal
from tables.players import flags
from tables.players.settings import Limits


@app.task(name="pitbook.start_thresholds")
def start_thresholds() -> None:
    if Limits().unset():
        with journal.writing("start_thresholds", by=None, now=timezone.now()):
            flags.start_thresholds()
