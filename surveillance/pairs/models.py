from django.db import models

from casino.house.kinds import Evidence
from casino.house.models import Player, Staff
from casino.records.models import Notice


class PairAlarm(Evidence):
    """Whom an alarm is about. Its notice names nobody, since more people read that."""

    notice = models.OneToOneField(Notice, models.PROTECT, primary_key=True, related_name="+")
    dealer = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    since = models.DateField()
    until = models.DateField()

    class Meta:
        db_table = "pair_alarm"
