from django.utils import timezone

from casino.celery import app
from tables.disputes.operations import deadlines


@app.task(name="pitbook.chase_disputes")
def chase_disputes() -> None:
    deadlines.chase_overdue(timezone.now())
