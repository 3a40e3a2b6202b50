from django.db import models

from casino.house.kinds import Working
from casino.house.models import Staff


class Draft(Working):
    """A half-entered blind count, kept here because it may not be kept in a shared browser."""

    author = models.ForeignKey(Staff, models.CASCADE, related_name="+")
    subject = models.CharField(max_length=100)
    typed = models.JSONField()

    class Meta:
        db_table = "draft"
        constraints = [models.UniqueConstraint(fields=["author", "subject"], name="one_draft")]


class HeldFile(Working):
    """A file that is being previewed, so that another choice or the import takes no second upload."""

    by = models.ForeignKey(Staff, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64)
    name = models.CharField(max_length=100)
    content = models.BinaryField()
    at = models.DateTimeField()

    class Meta:
        db_table = "held_file"
        constraints = [models.UniqueConstraint(fields=["by", "digest"], name="one_held_file")]
