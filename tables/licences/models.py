from django.db import models

from casino.house.models import Staff
from casino.records.models import Body


class Licence(Body):
    """A person's licence to work in gaming. Their latest one stands, and is copied to `Staff`."""

    staff = models.ForeignKey(Staff, models.PROTECT, related_name="+", verbose_name="member of staff")
    number = models.CharField("licence number", max_length=40)
    issued = models.DateField(null=True)
    expires = models.DateField("last day")

    class Meta:
        db_table = "staff_licence"
