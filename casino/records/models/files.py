from django.db import models
from django.db.models import Q

from casino.house.kinds import Evidence, Working
from casino.house.models import Day, Shift, Staff
from casino.records.models.records import Record


class Revision(Evidence):
    """A finished report of a day, or of one of its shifts, fixed at this row's journal entry."""

    day = models.ForeignKey(Day, models.PROTECT, related_name="revisions")
    shift = models.ForeignKey(Shift, models.PROTECT, null=True, related_name="+")
    number = models.PositiveIntegerField()
    # Null where only an exception has been added.
    cause = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+")
    # Its sums to date take in the results imported for days before this one, which was then the first.
    # Null in one made before 0.4, whose sums take in none.
    imports_before = models.DateField(null=True)

    class Meta:
        db_table = "revision"
        constraints = [
            models.UniqueConstraint(fields=["shift", "number"], name="one_shift_revision"),
            models.UniqueConstraint(
                fields=["day", "number"], condition=Q(shift=None), name="one_day_revision"
            ),
        ]


class Archive(Evidence):
    """A revision's PDF. The journal holds the file's SHA-256."""

    revision = models.OneToOneField(Revision, models.PROTECT, primary_key=True, related_name="archive")
    pdf = models.BinaryField()
    at = models.DateTimeField()

    class Meta:
        db_table = "archive"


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
