from django.utils import timezone

from casino.celery import app
from casino.house.models import House
from office.analysis import keeping
from office.analysis.luck import alarms, weighing


@app.task(name="pitbook.check_luck")
def check_luck() -> None:
    """It can run any number of times. It also readies the figures that the overview reads."""
    with House.remembered():
        if House.find():
            keeping.keep()
            weighing.weigh_logs()
            alarms.check(timezone.now())
