from django.utils import timezone

from casino.celery import app
from surveillance.wheels import checking, gleaning
from surveillance.wheels.models import RouletteWheel


@app.task(name="pitbook.sweep_spins")
def sweep_spins() -> None:
    """Take the spins of newly audited logs, and test each wheel whose spins have changed."""
    for log in list(gleaning.due().select_related("table")):
        gleaning.glean(log, now=timezone.now())
    for wheel in list(RouletteWheel.objects.filter(last_check=None).values_list("pk", flat=True)):
        checking.check_wheel(wheel, now=timezone.now())


@app.task(name="pitbook.check_wheels")
def check_wheels() -> None:
    sweep_spins()
    for wheel in list(RouletteWheel.objects.values_list("pk", flat=True)):
        checking.check_wheel(wheel, now=timezone.now())
