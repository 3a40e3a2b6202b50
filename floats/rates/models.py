from django.db import models

from casino.house.models import Currency
from casino.records.models import Body


class Rates(Body):
    """What one unit of its record's currency is worth. The rates are exact decimals, kept as text."""

    into = models.ForeignKey(Currency, models.PROTECT, related_name="+", verbose_name="in", db_index=False)
    day = models.DateField("from the gaming day", db_index=True)
    buy = models.CharField("bought at", max_length=25)
    sell = models.CharField("sold at", max_length=25)
    book = models.CharField("booked at", max_length=25)

    class Meta:
        db_table = "exchange_rates"
