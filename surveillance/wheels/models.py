from django.db import models
from django.urls import reverse

from casino.house.kinds import Evidence, State, Working
from casino.records.models import Body, Notice, Record
from surveillance.audit.models import RoundLog
from tables.floor.models import Table


class RouletteWheel(State):
    """One physical wheel. Its spins stay with it from table to table."""

    name = models.CharField(max_length=40, unique=True)
    pockets = models.PositiveSmallIntegerField()
    table = models.OneToOneField(Table, models.PROTECT, null=True, related_name="+")
    # Only spins since then are tested.
    serviced_at = models.DateTimeField(null=True)
    # The journal entry of that service. Null for one recorded by release 0.3.0 or earlier.
    serviced_entry = models.BigIntegerField(null=True)
    # Raised once, until a service, a void or the removal of a log gives the wheel a new start.
    alarm = models.ForeignKey(Notice, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        db_table = "roulette_wheel"
        ordering = ["id"]
        verbose_name = "wheel"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("wheel", args=[self.pk])


class Stay(Evidence):
    """From this moment the wheel was at that table, or at none."""

    wheel = models.ForeignKey(RouletteWheel, models.PROTECT, related_name="+")
    table = models.ForeignKey(Table, models.PROTECT, null=True, related_name="+")
    since = models.DateTimeField()

    class Meta:
        db_table = "wheel_stay"


class SpinList(Body):
    wheel = models.ForeignKey(RouletteWheel, models.PROTECT, related_name="+")
    source = models.CharField(max_length=100)
    spins = models.IntegerField()
    digest = models.CharField("SHA-256 of the numbers", max_length=64)
    # True for a count of each pocket. Null for a list in the order spun.
    is_tally = models.BooleanField("tally, in no order", null=True)
    # The earlier reading of a running tally, whose spins this one holds too.
    continues = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        db_table = "spin_list"
        indexes = [models.Index(fields=["wheel", "record"], name="lists_of_a_wheel")]


class ListedSpins(Evidence):
    """A list's numbers, with spaces between. They are kept apart from the form, which is printed whole."""

    record = models.OneToOneField(Record, models.PROTECT, primary_key=True, related_name="+")
    numbers = models.TextField()

    class Meta:
        db_table = "listed_spins"


class Gleaning(Working):
    """Marks an audited log whose spins have been taken. They are deleted with it."""

    log = models.OneToOneField(RoundLog, models.CASCADE, primary_key=True, related_name="gleaning")

    class Meta:
        db_table = "log_gleaning"


class LoggedSpins(Working):
    """One log's spins of one table and gaming day."""

    gleaning = models.ForeignKey(Gleaning, models.CASCADE, related_name="+")
    table = models.ForeignKey(Table, models.PROTECT, related_name="+")
    day = models.DateField()
    # Each is [round, winning number, Unix time].
    spins = models.JSONField()

    class Meta:
        db_table = "logged_spins"


class LastCheck(Working):
    """A wheel's latest result, so that no page need read every spin."""

    wheel = models.OneToOneField(RouletteWheel, models.CASCADE, primary_key=True, related_name="last_check")
    at = models.DateTimeField()
    spins = models.IntegerField()
    biased = models.BooleanField()
    doubts = models.IntegerField()
    # All of it, as `CheckedWheel.as_kept` gives it. Null in one from before 0.9.
    result = models.JSONField(null=True)

    class Meta:
        db_table = "wheel_last_check"
