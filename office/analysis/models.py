from django.db import models

from casino.house.kinds import MoneyField, Working
from casino.house.models import Currency, Day


class KeptDay(Working):
    """A signed-off day whose figures have been worked out. They hold until its report is revised."""

    day = models.OneToOneField(Day, models.CASCADE, primary_key=True, related_name="kept")
    # The id of the day's newest revision at the time.
    revision = models.BigIntegerField()

    class Meta:
        db_table = "kept_day"


class KeptFigure(Working):
    """A table's line in a kept day's report or, with a `shift`, in that shift's."""

    day = models.ForeignKey(KeptDay, models.CASCADE, related_name="+")
    date = models.DateField(db_index=True)
    shift = models.CharField(max_length=30, blank=True)
    table = models.CharField(max_length=20)
    game = models.CharField(max_length=30)
    currency = models.ForeignKey(Currency, models.CASCADE, related_name="+", db_index=False)
    basis = models.CharField(max_length=10)
    drop = MoneyField(null=True)
    win = MoneyField(null=True)

    class Meta:
        db_table = "kept_figure"
        indexes = [models.Index(fields=["shift", "date"], name="kept_figures_by_date")]
