from django.db import models
from django.db.models import Q

from casino.house.kinds import Evidence, Working
from casino.house.models import Day, Shift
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
        indexes = [models.Index(fields=["entry"], name="revision_entry")]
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


class Print(Working):
    """How often a form has been printed, so that every copy after the first says what it is."""

    record = models.OneToOneField(Record, models.CASCADE, primary_key=True, related_name="+")
    copies = models.PositiveIntegerField(default=0)

    class Meta:
        db_table = "print"
