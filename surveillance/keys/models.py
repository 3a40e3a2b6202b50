from django.db import models

from casino.house.kinds import State
from casino.house.models import Staff
from casino.house.roles import Roles, in_words
from casino.records.models import Body, Line, Record


class Key(State):
    """Its name never changes. Where it is follows from its latest form."""

    class Opens(models.TextChoices):
        FLOATS = "floats", "Float lids"
        BOX_RELEASE = "box_release", "Releases drop boxes"
        BOX_CONTENTS = "box_contents", "Opens drop boxes"
        CARDS = "cards", "The card store"
        OTHER = "other", "Something else"

    name = models.CharField(max_length=40, unique=True)
    opens = models.CharField(max_length=15, choices=Opens)
    role_codes = models.CharField(max_length=200)
    active = models.BooleanField(default=True)
    holder = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+", db_index=False)
    last_form = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        db_table = "house_key"
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def roles(self) -> Roles:
        return frozenset(self.role_codes.split())

    @property
    def holders(self) -> str:
        return in_words(self.roles)


class KeyMovement(Body):
    staff = models.ForeignKey(Staff, models.PROTECT, related_name="+", verbose_name="member of staff")

    class Meta:
        db_table = "key_movement"


class KeyLine(Line):
    key = models.ForeignKey(Key, models.PROTECT, related_name="+")

    class Meta:
        db_table = "key_line"
        verbose_name_plural = "keys"
