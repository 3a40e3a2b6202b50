from django.db import models

from casino.house.kinds import Evidence, State, Working
from casino.house.models import Staff
from casino.house.remarks import RemarkField
from casino.house.roles import OVERSIGHT, PIT_STAFF, RESULT_READERS
from casino.records.models.records import MAX_REASON
from tables.breaks.slots import Span
from tables.floor.models import Table

LIST_READERS = OVERSIGHT | PIT_STAFF
# Those who also see why: who is sick, whose relative plays, and the reasons given.
REASON_READERS = RESULT_READERS


class BreakRules(State):
    """The house's settings. Without a row, the defaults stand."""

    # In slots.
    longest_run = models.PositiveSmallIntegerField(default=3)
    inspectors_run = models.PositiveSmallIntegerField(default=6)
    stay_put = models.BooleanField(default=True)
    # At 0 the list leaves inspectors out.
    tables_per_inspector = models.PositiveSmallIntegerField(default=2)
    rusty_after_days = models.PositiveSmallIntegerField(default=365)

    class Meta:
        db_table = "break_rules"

    def __str__(self) -> str:
        return "the house’s rules"

    @classmethod
    def get(cls) -> "BreakRules":
        return cls.objects.first() or cls()


class BreakList(State):
    """One shift's list, for the whole house. The journal holds who changed it and when, but not the plan."""

    day = models.DateField()
    name = models.CharField(max_length=30)
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField(db_index=True)
    version = models.PositiveIntegerField(default=0)
    # How many of its slots have begun and been posted to the tables.
    followed = models.PositiveSmallIntegerField(default=0)
    ended = models.BooleanField(default=False, db_index=True)

    class Meta:
        db_table = "break_list"
        constraints = [models.UniqueConstraint(fields=["day", "name"], name="one_break_list")]

    def __str__(self) -> str:
        return str(self.span)

    @property
    def span(self) -> Span:
        return Span(self.day, self.name, self.starts_at, self.ends_at)


class Action(models.IntegerChoices):
    QUIET = 0, "Quiet"
    USUAL = 1, "Usual"
    BIG = 2, "Big"


class TablePlan(Working):
    """What one list expects of one table."""

    sheet = models.ForeignKey(BreakList, models.CASCADE, related_name="+")
    table = models.ForeignKey(Table, models.PROTECT, related_name="+")
    # Null if it is to stay closed.
    opens = models.PositiveSmallIntegerField(null=True)
    # Null for when the last of the staff finishes.
    closes = models.PositiveSmallIntegerField(null=True)
    # The name of its inspector's post.
    watch = models.TextField()
    chipper = models.BooleanField(default=False)
    action = models.PositiveSmallIntegerField(choices=Action, default=Action.USUAL)
    set_at = models.DateTimeField()
    version = models.PositiveIntegerField(default=0)

    class Meta:
        db_table = "break_table"
        constraints = [models.UniqueConstraint(fields=["sheet", "table"], name="one_table_plan")]


class Cell(Working):
    """One person in one slot."""

    sheet = models.ForeignKey(BreakList, models.CASCADE, related_name="+", db_index=False)
    staff = models.ForeignKey(Staff, models.PROTECT, related_name="+", db_index=False)
    slot = models.PositiveSmallIntegerField()
    post = models.TextField()
    locked = models.BooleanField(default=False)
    # The codes of the rules that it breaks by the pit boss's choice, and the reason given.
    excused = models.CharField(max_length=100, blank=True)
    reason = models.CharField(max_length=MAX_REASON, blank=True)
    # The list's version when it last changed.
    version = models.PositiveIntegerField()

    class Meta:
        db_table = "break_cell"
        constraints = [models.UniqueConstraint(fields=["sheet", "staff", "slot"], name="one_post_at_a_time")]


class Step(Working):
    """One change to a list, with what it takes to undo it."""

    sheet = models.ForeignKey(BreakList, models.CASCADE, related_name="+", db_index=False)
    version = models.PositiveIntegerField()
    by = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    text = models.TextField()
    # [staff number, slot, before, after] for each cell. Empty if it cannot be undone.
    cells = models.JSONField(default=list)
    # It has been undone, or itself undid another step.
    spent = models.BooleanField(default=False)

    class Meta:
        db_table = "break_step"
        constraints = [models.UniqueConstraint(fields=["sheet", "version"], name="one_step")]

    def __str__(self) -> str:
        return self.text


class Override(Evidence):
    """A pit boss's choice that broke a rule. It stays, whatever becomes of the cell."""

    sheet = models.ForeignKey(BreakList, models.PROTECT, related_name="overrides")
    at = models.DateTimeField()
    by = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    by_name = models.CharField(max_length=110)
    staff = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    staff_name = models.CharField(max_length=110)
    post = models.TextField()
    since = models.DateTimeField()
    until = models.DateTimeField()
    rules = models.CharField(max_length=100)
    warning = models.TextField()
    reason = RemarkField(max_length=MAX_REASON)

    class Meta:
        db_table = "break_override"
        ordering = ["id"]
