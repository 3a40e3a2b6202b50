from django.db import models

from casino.house.kinds import Evidence, MoneyField, Working
from casino.house.models import Currency, Day
from casino.records.models import Body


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
