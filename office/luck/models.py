from django.db import models

from casino.house.kinds import Evidence, Working
from casino.records.models import Notice
from surveillance.audit.models import RoundLog
from tables.floor.models import Table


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
