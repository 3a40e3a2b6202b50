from django.db import models

from casino.house.kinds import Evidence, MoneyField, Working
from casino.house.models import Currency, Day
from casino.records.models import Notice
from surveillance.audit.models import RoundLog
from tables.floor.models import Table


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


class WeighedLog(Working):
    """An audited round log whose bets have been summed."""

    log = models.OneToOneField(RoundLog, models.CASCADE, primary_key=True, related_name="weighed")
    # The audit's run, so that a log is weighed again when it is audited again.
    run = models.CharField(max_length=32)

    class Meta:
        db_table = "weighed_log"


class LoggedPlay(Working):
    """What one log holds of one table's day. Amounts are the house's, in minor units."""

    log = models.ForeignKey(WeighedLog, models.CASCADE, related_name="+")
    table = models.ForeignKey(Table, models.CASCADE, related_name="+")
    date = models.DateField(db_index=True)
    first_at = models.DateTimeField(null=True)
    last_at = models.DateTimeField(null=True)
    rounds = models.IntegerField(default=0)
    result = models.FloatField(default=0)
    mean = models.FloatField(default=0)
    variance = models.FloatField(default=0)
    third = models.FloatField(default=0)
    # Rounds by the id of the dealer, where the log names one of the staff.
    dealers = models.JSONField(default=dict)

    class Meta:
        db_table = "logged_play"


class LuckAlarm(Evidence):
    """Keeps one table, game or dealer from raising a second alarm in the same month or quarter."""

    # Like `month 2026-03-01 table USD AR1`.
    subject = models.CharField(max_length=120, unique=True)
    notice = models.ForeignKey(Notice, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        db_table = "luck_alarm"
