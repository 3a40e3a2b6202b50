from django.db import models

from casino.house.kinds import Evidence, State
from casino.house.models import Player, Staff
from casino.house.remarks import RemarkField
from casino.house.roles import FLOOR_READERS, PIT_STAFF, RESULT_READERS, Role, only
from casino.records.models.records import MAX_REASON
from tables.floor.models import Game, Table

TOP_GRADE = 5
# Those whom the break list places.
TABLE_STAFF = only(Role.DEALER, Role.INSPECTOR, Role.CHIPPER)
GRADED_STAFF = only(Role.DEALER, Role.INSPECTOR)
# Grades, sickness and lateness are not for colleagues to read. The rota is.
STAFFING_READERS = RESULT_READERS
ROTA_READERS = FLOOR_READERS | PIT_STAFF


class Skill(State):
    """One person and one game."""

    staff = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    game = models.CharField(max_length=30, choices=Game)
    # 0 may not deal it. Null has never been graded.
    grade = models.PositiveSmallIntegerField(null=True)
    last_dealt = models.DateField(null=True)

    class Meta:
        db_table = "skill"
        constraints = [models.UniqueConstraint(fields=["staff", "game"], name="one_skill")]


class Trainee(State):
    staff = models.OneToOneField(Staff, models.PROTECT, related_name="+")
    active = models.BooleanField(default=True)

    class Meta:
        db_table = "trainee"


class TableGrade(State):
    """The least grade that a table needs. Without a row, it is 1."""

    table = models.OneToOneField(Table, models.PROTECT, related_name="+")
    grade = models.PositiveSmallIntegerField()

    class Meta:
        db_table = "table_grade"


class Connection(State):
    """A player whom a member of staff has declared. It holds no name, so erasing the player is enough."""

    class Kind(models.TextChoices):
        RELATIVE = "relative", "Relative"
        FRIEND = "friend", "Close friend"

    staff = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    declared_at = models.DateTimeField()
    active = models.BooleanField(default=True)

    class Meta:
        db_table = "connection"
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["staff", "player"], name="one_connection")]

    def __str__(self) -> str:
        return f"{self.staff} and {self.player}"


class RotaLetter(State):
    """What a letter in the rota means. With no times, it is a day away."""

    letter = models.CharField(max_length=2, unique=True)
    name = models.CharField(max_length=30)
    starts = models.TimeField(null=True)
    ends = models.TimeField(null=True)
    active = models.BooleanField(default=True)

    class Meta:
        db_table = "rota_letter"
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.letter}, {self.name}"


class FormerHours(Evidence):
    """What a letter meant until it was changed. Spells that were over by then keep these hours."""

    letter = models.CharField(max_length=2)
    starts = models.TimeField(null=True)
    ends = models.TimeField(null=True)
    until = models.DateTimeField()

    class Meta:
        db_table = "rota_former_hours"
        ordering = ["id"]


class RotaMonth(State):
    """One person's month: a letter for each gaming day, with commas between."""

    staff = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    month = models.DateField()
    letters = models.CharField(max_length=100)

    class Meta:
        db_table = "rota_month"
        constraints = [models.UniqueConstraint(fields=["month", "staff"], name="one_rota_month")]


class Duty(State):
    """One spell of work, or of not coming to it. It takes the place of that day's rota."""

    class Status(models.TextChoices):
        EXPECTED = "expected", "Running late"
        PRESENT = "present", "On duty"
        LEFT = "left", "Gone home"
        SICK = "sick", "Sick"
        ABSENT = "absent", "Absent"
        VOID = "void", "Entered in error"

    staff = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    day = models.DateField(db_index=True)
    status = models.CharField(max_length=10, choices=Status)
    # As the rota had it when the spell was first noted. Null for someone who was not on it.
    rostered_from = models.DateTimeField(null=True)
    rostered_until = models.DateTimeField(null=True)
    # The hours that the break list may use.
    due_from = models.DateTimeField()
    due_until = models.DateTimeField()
    arrived_at = models.DateTimeField(null=True)
    left_at = models.DateTimeField(null=True)
    # False where the arrival was never noted, and was taken from the rota or the shift when they left.
    reported = models.BooleanField(default=False)

    class Meta:
        db_table = "duty"
        ordering = ["id"]
        indexes = [models.Index(fields=["staff", "day"], name="duties_of_a_person")]
        constraints = [
            models.UniqueConstraint(
                fields=["staff"], condition=models.Q(status="present"), name="on_duty_once"
            )
        ]

    def __str__(self) -> str:
        return str(self.staff)


class DutyNote(Evidence):
    """Who noted what about a spell, and why."""

    duty = models.ForeignKey(Duty, models.PROTECT, related_name="notes")
    at = models.DateTimeField()
    by = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    text = models.CharField(max_length=300)
    reason = RemarkField(max_length=MAX_REASON, blank=True)

    class Meta:
        db_table = "duty_note"
        ordering = ["id"]
