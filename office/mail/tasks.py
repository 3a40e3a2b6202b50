from django.utils import timezone

from casino.celery import app
from casino.house.models import House
from office.mail import operations, queries


@app.task(name="pitbook.send_mail")
def send_mail() -> None:
    if queries.is_practice():
        return
    with timezone.override(House.get().zone):
        operations.collect_mail(timezone.now())
        operations.deliver(timezone.now())
