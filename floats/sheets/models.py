from django.db import models
from django.db.models import Q

from casino.house.kinds import MoneyField
from casino.house.models import Float
from casino.records.models import Body
from tables.floor.models import Period


class FloatMove(Body):
    float = models.ForeignKey(Float, models.PROTECT, related_name="+")

    class Meta:
        db_table = "float_move"


class Count(Body):
    """A count of a float. An opening starts a period, a closing ends one, and a shift count does both."""

    float = models.ForeignKey(Float, models.PROTECT, related_name="+")
    par = MoneyField()
    ends = models.ForeignKey(
        Period, models.PROTECT, null=True, related_name="+", verbose_name="ends the period"
    )
    starts = models.ForeignKey(
        Period, models.PROTECT, null=True, related_name="+", verbose_name="starts the period"
    )
    box = models.CharField("drop box put on", max_length=30, blank=True)

    class Meta:
        db_table = "float_count"
        indexes = [
            models.Index(fields=["box"], name="float_count_box"),
            models.Index(fields=["float", "record"], name="counts_of_a_float"),
            models.Index(fields=["float", "ends"], name="last_counts_of_a_float"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(ends__isnull=False) | Q(starts__isnull=False), name="count_has_a_period"
            )
        ]


class Exchange(Body):
    float = models.ForeignKey(Float, models.PROTECT, related_name="+")
    follows = models.ForeignKey(Period, models.PROTECT, related_name="+", verbose_name="after the close of")
    excess = MoneyField("excess to the cash desk")
    issued = MoneyField("issued to the float")
    left_at = MoneyField("float left at")
    par = MoneyField()

    class Meta:
        db_table = "exchange"
