from django.db import models

from casino.records.models import Body
from tables.floor.models import Period

ESTIMATE = "hourly_estimate"


class HourlyEstimate(Body):
    period = models.ForeignKey(Period, models.PROTECT, related_name="+", db_index=False)
    # Null where only the total was read.
    value_low = models.BooleanField("a chip value is running out", null=True)

    class Meta:
        db_table = "hourly_estimate"
        indexes = [models.Index(fields=["period", "record"], name="estimates_in_order")]
