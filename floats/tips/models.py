from typing import ClassVar

from django.db import models

from casino.house.kinds import Evidence, MoneyField
from casino.house.models import Staff
from casino.house.roles import Role
from casino.records.models import Body, Line


class Dated(Evidence):
    """A change that holds from a gaming day on."""

    day_column: ClassVar[str]

    # The row as it was first written, if that had a wrong date.
    replaces = models.ForeignKey("self", models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        abstract = True


class TipPoints(Dated):
    """The points of a role, or of one person, from a gaming day on. They are exact decimals, kept as text."""

    day_column = "since"

    role = models.CharField(max_length=20, choices=Role, blank=True)
    staff = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    since = models.DateField()
    # Blank puts a person back on their role's points.
    points = models.CharField(max_length=25, blank=True)

    class Meta:
        db_table = "tip_points"

    def __str__(self) -> str:
        return str(self.staff or self.get_role_display())


class FormerRoles(Dated):
    """What someone's roles were before a change, so that a promotion does not reach back into their tips."""

    day_column = "changed_on"

    staff = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    # The first gaming day with the new ones.
    changed_on = models.DateField()
    role_codes = models.CharField(max_length=200)

    class Meta:
        db_table = "former_roles"


class ShareOut(Body):
    """Its record's amount is the sum of the shares."""

    since = models.DateField("first day")
    until = models.DateField("last day")
    pool = MoneyField()
    unit = MoneyField("rounded down to")
    carried = MoneyField("carried forward")
    day = models.DateField("booked on")

    class Meta:
        db_table = "tip_share_out"


class Share(Line):
    staff = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    minutes = models.PositiveIntegerField("minutes worked")
    # Several, if they changed within the period.
    points = models.CharField(max_length=100)
    amount = MoneyField("share")

    class Meta:
        db_table = "tip_share"
        indexes = [models.Index(fields=["staff", "record"], name="shares_of_a_person")]
