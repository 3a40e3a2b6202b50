from django.utils import timezone

from casino.celery import app
from tables.disputes import chasing


@app.task(name="pitbook.chase_disputes")
def chase_disputes() -> None:
    chasing.chase(timezone.now())
