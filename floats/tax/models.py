from decimal import Decimal
from typing import NamedTuple

from django.db import models

from casino.house.kinds import Evidence, MoneyField
from casino.house.models import Currency
from casino.records.models import Body, Record


class Band(NamedTuple):
    # In minor units. None for all the rest.
    up_to: int | None
    percent: Decimal


class TaxRule(Evidence):
    """What the house has entered for a tax from a day on. A later row of the same name takes its place."""

    class Period(models.TextChoices):
        WEEK = "week", "Week"
        MONTH = "month", "Month"
        QUARTER = "quarter", "Quarter"
        HALF_YEAR = "half_year", "Half-year"

    name = models.CharField(max_length=40)
    currency = models.ForeignKey(Currency, models.PROTECT, related_name="+")
    # The first day of its first period.
    since = models.DateField()
    until = models.DateField(null=True)
    period = models.CharField(max_length=10, choices=Period)
    # `100000000:15 :20` is 15% up to that many minor units, and 20% of the rest.
    band_codes = models.CharField(max_length=400)
    # Otherwise only the tables in its own currency.
    all_currencies = models.BooleanField()
    deducts_adjustments = models.BooleanField()
    carries_losses = models.BooleanField()
    days_to_pay = models.PositiveSmallIntegerField()

    class Meta:
        db_table = "tax_rule"

    def __str__(self) -> str:
        return self.name

    @property
    def terms(self) -> tuple[object, ...]:
        """All that it says, besides its first day."""
        switches = self.all_currencies, self.deducts_adjustments, self.carries_losses
        return self.until, self.period, self.band_codes, self.days_to_pay, *switches

    @property
    def bands(self) -> list[Band]:
        pairs = (pair.split(":") for pair in self.band_codes.split())
        return [Band(int(up_to) if up_to else None, Decimal(percent)) for up_to, percent in pairs]


class TaxReturn(Body):
    """Its record's amount is what is to be paid on it: for an amendment, only the difference."""

    rule = models.ForeignKey(TaxRule, models.PROTECT, related_name="+", verbose_name="tax")
    since = models.DateField("first day")
    until = models.DateField("last day")
    days = models.PositiveSmallIntegerField("gaming days signed off")
    win = MoneyField()
    rates = models.CharField("converted", max_length=200, blank=True)
    adjustments = MoneyField("adjustments deducted")
    loss_brought = MoneyField("loss brought forward")
    taxable = MoneyField()
    loss_carried = MoneyField("loss carried forward")
    tax = MoneyField("tax for the period")
    amends = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+")
    due_on = models.DateField()
    day = models.DateField("booked on")

    class Meta:
        db_table = "tax_return"
        indexes = [models.Index(fields=["since"], name="tax_return_since")]
