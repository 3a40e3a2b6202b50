from django.db import models

from casino.house.kinds import Evidence, MoneyField
from casino.house.models import Float
from casino.records.models import Body, Record
from tables.floor.models import Period


class DeskCount(Body):
    """The cash desk's loose chips in one currency. Floats are not part of it, wherever they stand."""

    date = models.DateField("for the gaming day", db_index=True)
    at = models.DateTimeField("counted at")

    class Meta:
        db_table = "desk_count"


class Tray(Evidence):
    """Where a float stood when the desk was counted. Its chips are read from that period's own sheets."""

    count = models.ForeignKey(Record, models.PROTECT, related_name="+")
    float = models.ForeignKey(Float, models.PROTECT, related_name="+", db_index=False)
    # Null for a float that had never been out.
    period = models.ForeignKey(Period, models.PROTECT, null=True, related_name="+", db_index=False)
    in_use = models.BooleanField()

    class Meta:
        db_table = "desk_tray"


class TrayPar(Evidence):
    """The par of a float that had never been out, which is all that is known of its chips."""

    tray = models.ForeignKey(Tray, models.PROTECT, related_name="par_lines")
    value = MoneyField()
    pieces = models.PositiveIntegerField()

    class Meta:
        db_table = "desk_tray_par"


class StockChange(Body):
    class Kind(models.TextChoices):
        OWNED = "owned", "All that the house owns"
        BOUGHT = "bought", "Bought new"
        DESTROYED = "destroyed", "Destroyed"

    kind = models.CharField("chips", max_length=10, choices=Kind)
    at = models.DateTimeField("as at")

    class Meta:
        db_table = "chip_stock_change"
