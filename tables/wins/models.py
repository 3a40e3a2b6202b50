from django.db import models

from casino.house.models import Player
from casino.house.remarks import RemarkField
from casino.records.models import Body, Record
from casino.records.models.records import MAX_REASON
from tables.floor.models import Table


class WinCheck(Body):
    """The cash desk asks whether a player won the chips that they bring. The record's amount is the chips."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    claimed_at = models.ForeignKey(
        Table, models.PROTECT, null=True, related_name="+", verbose_name="said to be from"
    )

    class Meta:
        db_table = "win_check"


class WinAnswer(Body):
    class Outcome(models.TextChoices):
        CONFIRMED = "confirmed", "The pit confirms it"
        PARTLY = "partly", "Only part of it"
        UNKNOWN = "unknown", "The pit cannot confirm it"

    question = models.OneToOneField(Record, models.PROTECT, related_name="+", verbose_name="answers")
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    outcome = models.CharField("answer", max_length=10, choices=Outcome)
    remarks = RemarkField(max_length=MAX_REASON, blank=True)

    class Meta:
        db_table = "win_answer"
