from django.db import models
from django.db.models import Q

from casino.house.kinds import Evidence, MoneyField
from casino.house.models import Currency
from casino.records.models import Body, Record


class ResultImport(Body):
    file_name = models.CharField("file", max_length=100)
    file_digest = models.CharField("SHA-256 of the file", max_length=64)
    since = models.DateField("first day")
    until = models.DateField("last day")
    results = models.PositiveIntegerField("daily results")

    class Meta:
        db_table = "result_import"


class ImportedResult(Evidence):
    """One table's day from before Pitbook. It counts while its import is in effect."""

    # Not indexed, or SQLite would read a whole import to find a few days of it.
    record = models.ForeignKey(Record, models.PROTECT, related_name="+", db_index=False)
    date = models.DateField(db_index=True)
    # A name, because the table may be long gone.
    table = models.CharField(max_length=20)
    game = models.CharField(max_length=30)
    currency = models.ForeignKey(Currency, models.PROTECT, related_name="+", db_index=False)
    drop = MoneyField()
    win = MoneyField()

    class Meta:
        db_table = "imported_result"
        constraints = [models.CheckConstraint(condition=Q(drop__gte=0), name="imported_drop_is_real")]
