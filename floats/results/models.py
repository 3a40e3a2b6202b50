from django.db import models

from casino.house.kinds import Evidence, MoneyField
from casino.house.models import Currency
from casino.records.models import Body, Revision
from tables.floor.models import Period

ESTIMATE = "hourly_estimate"


class HourlyEstimate(Body):
    period = models.ForeignKey(Period, models.PROTECT, related_name="+", db_index=False)
    # Null where only the total was read.
    value_low = models.BooleanField("a chip value is running out", null=True)

    class Meta:
        db_table = "hourly_estimate"
        indexes = [models.Index(fields=["period", "record"], name="estimates_in_order")]


class KeptRevision(Evidence):
    """A revision of a day's report whose results are kept, so that a long span is quick to read."""

    revision = models.OneToOneField(Revision, models.PROTECT, primary_key=True, related_name="+")

    class Meta:
        db_table = "kept_revision"


class KeptResult(Evidence):
    """A table's line in that revision or, with a `shift`, in that shift's report."""

    revision = models.ForeignKey(KeptRevision, models.PROTECT, related_name="+", db_index=False)
    shift = models.CharField(max_length=30, blank=True)
    table = models.CharField(max_length=20)
    game = models.CharField(max_length=30)
    currency = models.ForeignKey(Currency, models.PROTECT, related_name="+", db_index=False)
    basis = models.CharField(max_length=10)
    drop = MoneyField(null=True)
    win = MoneyField(null=True)
    tips = MoneyField(null=True)
    antes = MoneyField(null=True)

    class Meta:
        db_table = "kept_result"
        indexes = [models.Index(fields=["revision", "shift"], name="kept_results_by_revision")]
