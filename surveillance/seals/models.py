from django.db import models
from django.db.models import Q

from casino.house.kinds import State
from casino.records.models import Body, Line, Record
from surveillance.seals.numbers import MAX_LENGTH
from tables.floor.models import Table

MAX_SEALS = 8


class Condition(models.TextChoices):
    INTACT = "intact", "All intact"
    BROKEN = "broken", "A seal is broken"
    MISSING = "missing", "A seal is missing"


class Wheel(State):
    """A table's wheel in the seal register. The table's first seal form creates it."""

    table = models.OneToOneField(Table, models.PROTECT, primary_key=True, related_name="wheel")
    sealed = models.BooleanField()
    # The form that last sealed or unsealed it.
    since = models.ForeignKey(Record, models.PROTECT, related_name="+", db_index=False)
    # Its last removal. Numbers on any later form of this table may be on the wheel, and are masked.
    removal = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+", db_index=False)
    # A first reading of the present seals that did not match. Only their removal clears it.
    misread = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+", db_index=False)
    # The form whose irregularity keeps the table from opening.
    held_by = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+", db_index=False)
    held_for = models.TextField(blank=True)

    class Meta:
        db_table = "wheel"
        constraints = [
            models.CheckConstraint(
                condition=Q(sealed=True) | Q(misread__isnull=True), name="only_seals_are_misread"
            )
        ]


class Seal(State):
    """A seal that is on a wheel, or once was."""

    wheel = models.ForeignKey(Wheel, models.PROTECT, related_name="seals", db_index=False)
    number = models.CharField(max_length=MAX_LENGTH, db_index=True)
    in_place = models.BooleanField(default=True)

    class Meta:
        db_table = "seal"
        constraints = [
            models.UniqueConstraint(
                fields=["wheel", "number"], condition=Q(in_place=True), name="one_seal_of_a_number"
            )
        ]


class SealLine(Line):
    number = models.CharField("seal number", max_length=MAX_LENGTH)

    class Meta:
        db_table = "seal_line"
        indexes = [models.Index(fields=["number"], name="seal_line_number")]
        verbose_name = "seal"


class ReadingLine(Line):
    class Source(models.TextChoices):
        REGISTER = "register", "In the register"
        READING = "reading", "Read"
        REREADING = "rereading", "Read again"

    source = models.CharField(max_length=10, choices=Source)
    number = models.CharField("seal number", max_length=MAX_LENGTH)

    class Meta:
        db_table = "seal_reading_line"
        indexes = [models.Index(fields=["number"], name="seal_reading_number")]
        verbose_name = "reading"


class SealRemoval(Body):
    condition = models.CharField(max_length=10, choices=Condition)
    agrees = models.BooleanField("agrees with the register")

    class Meta:
        db_table = "seal_removal"


class SealClearance(Body):
    cause = models.ForeignKey(Record, models.PROTECT, related_name="+", verbose_name="held by")
    held_for = models.TextField()

    class Meta:
        db_table = "seal_clearance"
