from django.db import models

from casino.house.kinds import Working


class NightlyRun(Working):
    """The last gaming day on which a nightly task ran to its end."""

    task = models.CharField(max_length=60, primary_key=True)
    day = models.DateField()

    class Meta:
        db_table = "nightly_run"
