from django.utils import timezone

from casino.celery import app
from tables.breaks import following


@app.task(name="pitbook.follow_break_list")
def follow_break_list() -> None:
    following.follow(timezone.now())
