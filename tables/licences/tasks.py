from django.utils import timezone

from casino.celery import app
from tables.licences import operations


@app.task(name="pitbook.check_licences")
def check_licences() -> None:
    operations.warn_of_licences(timezone.now())
