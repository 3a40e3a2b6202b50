from django.db import models

from casino.house.kinds import Evidence
from casino.records.models import Body


class MonthClose(Body):
    month = models.DateField("month from", unique=True)

    class Meta:
        db_table = "month_close"


class MonthRevision(Evidence):
    """A closed month's report, in each of its kinds. The journal holds their SHA-256."""

    FILES = ("json", "xlsx", "html", "pdf")

    month = models.DateField()
    number = models.PositiveIntegerField()
    # The journal entry that it was read at.
    read_at = models.BigIntegerField()
    json = models.BinaryField()
    xlsx = models.BinaryField()
    html = models.BinaryField()
    # Null if the server had no Pango. It is then set from `html` whenever it is asked for.
    pdf = models.BinaryField(null=True)

    class Meta:
        db_table = "month_revision"
        constraints = [models.UniqueConstraint(fields=["month", "number"], name="one_month_revision")]
