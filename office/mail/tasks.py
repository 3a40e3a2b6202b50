from django.utils import timezone

from casino.celery import app
from casino.house.models import House
from office.mail import operations, queries


def _mail_waits() -> bool:
    return not queries.is_practice() and (queries.has_uncollected() or queries.unsent().exists())


@app.task(name="pitbook.send_mail", has_work=staticmethod(_mail_waits))
def send_mail() -> None:
    if queries.is_practice():
        return
    with timezone.override(House.get().zone):
        operations.collect_mail(timezone.now())
        operations.deliver(timezone.now())
