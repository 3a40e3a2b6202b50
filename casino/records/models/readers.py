from django.db import models

from casino.house.kinds import Evidence
from casino.house.models import Staff
from casino.records.models.records import Record

MAX_URL = 300


class ClosedTo(Evidence):
    """Someone who may not read a record, whatever their role, because it is about them."""

    record = models.ForeignKey(Record, models.PROTECT, related_name="+", db_index=False)
    staff = models.ForeignKey(Staff, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        db_table = "closed_to"
        constraints = [models.UniqueConstraint(fields=["staff", "record"], name="closed_once")]


class VisitorRead(Evidence):
    """A page or a file that a visitor asked for."""

    visitor = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    at = models.DateTimeField()
    url = models.CharField(max_length=MAX_URL)
    was_refused = models.BooleanField()

    class Meta:
        db_table = "visitor_read"
