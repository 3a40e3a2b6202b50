from django.db import models

from casino.house.kinds import Working


class Safeguard(Working):
    """How the nightly verification, or the nightly backup, last went."""

    class Task(models.TextChoices):
        VERIFICATION = "verification"
        BACKUP = "backup"

    task = models.CharField(max_length=20, choices=Task, primary_key=True)
    # No worker begins it before this moment, nor twice for one gaming day once it has had its answer.
    not_before = models.DateTimeField()
    answered_for = models.DateField(null=True)
    finished_at = models.DateTimeField(null=True)
    # Blank if the last run went well.
    failure = models.TextField(blank=True)
    succeeded_at = models.DateTimeField(null=True)
    # Where the journal ended at the last run that went well.
    anchor = models.CharField(max_length=90, blank=True)

    class Meta:
        db_table = "safeguard"
