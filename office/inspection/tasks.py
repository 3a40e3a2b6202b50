from django.utils import timezone

from casino.celery import app
from office.inspection import operations


@app.task(name="pitbook.end_visits")
def end_visits() -> None:
    operations.end_lapsed_visits(timezone.now())
