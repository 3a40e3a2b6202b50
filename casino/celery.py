"""Background work."""

from celery import Celery
from django.conf import settings

app = Celery("pitbook")


def queue(task: str, *arguments: int) -> None:
    """Ask for a task by name. Without a broker this does nothing: the sweep finds whatever is due."""
    if settings.CELERY_BROKER_URL:
        app.send_task(task, arguments)
