from django.utils import timezone

from casino.celery import app
from tables.breaks import operations


@app.task(name="pitbook.follow_break_list")
def follow_break_list() -> None:
    operations.follow_break_list(timezone.now())
