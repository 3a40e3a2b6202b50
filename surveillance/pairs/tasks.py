from django.utils import timezone

from casino.celery import app
from casino.house.models import House
from surveillance.pairs import operations


@app.task(name="pitbook.check_pairs")
def check_pairs() -> None:
    with House.remembered():
        operations.check_pairs(timezone.now())
