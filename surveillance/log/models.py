from django.db import models

from casino.house.models import Player, Staff
from casino.house.remarks import RemarkField
from casino.records.models import Body, Record
from tables.logbook.models import MAX_ACCOUNT


class WatchEntry(Body):
    class Kind(models.TextChoices):
        OBSERVATION = "observation", "Observation"
        BREACH = "breach", "Breach of procedure"
        CHEATING = "cheating", "Suspected cheating"
        REVIEW = "review", "Video review"
        EQUIPMENT = "equipment", "Equipment fault"

    kind = models.CharField(max_length=20, choices=Kind)
    follows = models.ForeignKey(
        Record, models.PROTECT, null=True, related_name="+", verbose_name="follows up"
    )
    seen_at = models.DateTimeField("time on the recording", null=True)
    camera = RemarkField("camera or clip", max_length=100, blank=True)
    staff = models.ForeignKey(
        Staff, models.PROTECT, null=True, related_name="+", verbose_name="member of staff"
    )
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    # Someone who is not in the players' book, and must not appear there because of this.
    person = RemarkField("person described", max_length=240, blank=True)
    account = RemarkField("what was seen", max_length=MAX_ACCOUNT)

    class Meta:
        db_table = "watch_entry"
        indexes = [models.Index(fields=["staff", "record"], name="notes_about_a_person")]
