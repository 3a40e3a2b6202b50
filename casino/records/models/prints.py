from django.db import models

from casino.house.kinds import Working
from casino.records.models.records import Record


class Print(Working):
    """How often a form has been printed, so that every copy after the first says what it is."""

    record = models.OneToOneField(Record, models.CASCADE, primary_key=True, related_name="+")
    copies = models.PositiveIntegerField(default=0)

    class Meta:
        db_table = "print"
