from datetime import date

from django.db import models

from casino.house.kinds import Evidence, State


def long_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


class ShiftPattern(State):
    """The shifts that each new day is given. The first one's start is the day's cut-over."""

    position = models.PositiveSmallIntegerField(unique=True)
    name = models.CharField(max_length=30)
    starts = models.TimeField()
    active = models.BooleanField(default=True)

    class Meta:
        db_table = "shift_pattern"
        ordering = ["position"]

    def __str__(self) -> str:
        return self.name


class DayManager(models.Manager["Day"]):
    def get_queryset(self) -> models.QuerySet["Day"]:
        return super().get_queryset().filter(withdrawn=None)


class Day(State):
    date = models.DateField(db_index=True)
    # The journal entry of the manager's sign-off.
    signed_off = models.BigIntegerField(null=True, db_index=True)
    # The journal entry in which it was merged into the true day. It has that day's date, and no results.
    withdrawn = models.BigIntegerField(null=True)

    # The default manager, which backups and links between rows go through.
    with_withdrawn = models.Manager()
    objects = DayManager()

    class Meta:
        db_table = "gaming_day"
        ordering = ["date"]
        constraints = [
            models.UniqueConstraint(
                fields=["date"], condition=models.Q(withdrawn=None), name="one_day_a_date"
            )
        ]

    def __str__(self) -> str:
        return long_date(self.date)

    @property
    def reported_in(self) -> "Day":
        """Itself or, once withdrawn, the true day."""
        return self if self.withdrawn is None else Day.objects.get(date=self.date)


class Shift(Evidence):
    """One shift of one day, copied from the pattern when the day begins."""

    day = models.ForeignKey(Day, models.PROTECT, related_name="shifts")
    position = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=30)
    starts = models.TimeField()

    class Meta:
        db_table = "shift"
        constraints = [models.UniqueConstraint(fields=["day", "position"], name="one_shift")]

    def __str__(self) -> str:
        return f"{self.name}, {self.day}"

    @property
    def order(self) -> tuple[date, int]:
        return self.day.date, self.position
