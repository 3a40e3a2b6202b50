from django.db import models

from casino.house.kinds import Evidence
from casino.records.models import Body, Record
from tables.floor.models import Box


class SlipCopy(Evidence):
    """The box that a slip's copy went into when the table signed for it."""

    slip = models.OneToOneField(Record, models.PROTECT, primary_key=True, related_name="+")
    box = models.ForeignKey(Box, models.PROTECT, related_name="+")

    class Meta:
        db_table = "slip_copy"


class SlipRefusal(Body):
    slip = models.ForeignKey(Record, models.PROTECT, related_name="+", verbose_name="refuses")

    class Meta:
        db_table = "slip_refusal"


class SlipParking(Body):
    slip = models.OneToOneField(Record, models.PROTECT, related_name="+", verbose_name="parks")
    chips_moved = models.BooleanField("the chips had already moved")

    class Meta:
        db_table = "slip_parking"
