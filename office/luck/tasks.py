from django.utils import timezone

from casino.celery import app
from casino.house.models import House
from office.luck import operations


@app.task(name="pitbook.check_luck")
def check_luck() -> None:
    """It can run any number of times."""
    with House.remembered():
        if House.find():
            operations.weigh_logs()
            operations.raise_alarms(timezone.now())
