from django.db import models

from casino.house.kinds import Evidence, State
from casino.house.models import Staff
from casino.house.remarks import LongRemarkField

FIRST_HASH = "0" * 64


class Head(State):
    """The journal's last entry, and the one write lock."""

    entry = models.BigIntegerField(default=0)
    hash = models.CharField(max_length=64, default=FIRST_HASH)

    class Meta:
        db_table = "journal_head"
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_head")]


class JournalEntry(Evidence):
    """All that one operation wrote. `text` holds blind counts and seals, so no page or route shows it."""

    entry = models.BigIntegerField(primary_key=True)
    at = models.DateTimeField()
    action = models.CharField(max_length=60)
    by = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+", db_index=False)
    key = models.CharField(max_length=100, null=True)
    text = models.TextField()
    hash = models.CharField(max_length=64)

    class Meta:
        db_table = "journal"
        constraints = [models.UniqueConstraint(fields=["by", "key"], name="one_use_of_a_key")]


class SetupChange(Evidence):
    """A change to the house, its staff or their credentials, in words."""

    at = models.DateTimeField()
    by = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    by_name = models.CharField(max_length=110)
    subject = models.CharField(max_length=120)
    # `staff-12` for a change to a person, and otherwise blank. Null in a row from before 0.7.
    about = models.CharField(max_length=120, null=True)
    text = LongRemarkField()

    class Meta:
        db_table = "setup_change"
        indexes = [models.Index(fields=["entry"], name="setup_change_entry")]
