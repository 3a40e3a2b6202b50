from django.db import models

from casino.house.kinds import MoneyField, State
from casino.house.models import Player, Staff
from casino.house.remarks import RemarkField
from casino.records.models import Body, Line, Notice, Record
from tables.logbook.models import MAX_ACCOUNT


class Stage(models.TextChoices):
    OPEN = "open", "Open"
    WAITING = "waiting", "Waiting on others"
    REFERRED = "referred", "With the police or the regulator"
    CLOSED = "closed", "Closed"


class Case(Body):
    title = RemarkField(max_length=120)
    account = RemarkField("what is suspected", max_length=MAX_ACCOUNT)
    owner = models.ForeignKey(Staff, models.PROTECT, related_name="+", db_index=False)
    alarm = models.OneToOneField(Notice, models.PROTECT, null=True, related_name="+")

    class Meta:
        db_table = "case_opening"


class CaseEntry(Body):
    """What is left blank stays as it was. A loss or a recovery is all of it, in its record's currency."""

    case = models.ForeignKey(Record, models.PROTECT, related_name="+")
    note = RemarkField(max_length=MAX_ACCOUNT, blank=True)
    stage = models.CharField("new status", max_length=10, choices=Stage, blank=True)
    owner = models.ForeignKey(
        Staff, models.PROTECT, null=True, related_name="+", verbose_name="new owner", db_index=False
    )
    loss = MoneyField("loss, in all", null=True)
    recovered = MoneyField("recovered, in all", null=True)
    alarm = models.OneToOneField(Notice, models.PROTECT, null=True, related_name="+")

    class Meta:
        db_table = "case_entry"


class Conclusion(Body):
    class Outcome(models.TextChoices):
        PROVED = "proved", "Proved"
        UNPROVED = "unproved", "Not proved"
        CLEARED = "cleared", "No case to answer"

    case = models.ForeignKey(Record, models.PROTECT, related_name="+")
    outcome = models.CharField(max_length=10, choices=Outcome)
    conclusion = RemarkField(max_length=MAX_ACCOUNT)

    class Meta:
        db_table = "case_conclusion"


class CaseStanding(State):
    case = models.OneToOneField(Case, models.PROTECT, primary_key=True, related_name="standing")
    stage = models.CharField(max_length=10, choices=Stage)
    owner = models.ForeignKey(Staff, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        db_table = "case_standing"
        indexes = [models.Index(fields=["case"], condition=~models.Q(stage="closed"), name="open_cases")]


class AlarmReason(Body):
    """Why an alarm needs no case. Its record's reason says."""

    alarm = models.OneToOneField(Notice, models.PROTECT, related_name="+")

    class Meta:
        db_table = "alarm_reason"


class Subject(Line):
    """Someone that a case or a report of suspicious activity is about."""

    staff = models.ForeignKey(
        Staff, models.PROTECT, null=True, related_name="+", verbose_name="member of staff"
    )
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    # Someone who is not in the players' book, and must not appear there because of this.
    person = RemarkField("person described", max_length=240, blank=True)

    class Meta:
        db_table = "subject_line"
        verbose_name_plural = "subjects"

    def __str__(self) -> str:
        return str(self.staff or self.player or self.person)


class LinkedForm(Line):
    form = models.ForeignKey(Record, models.PROTECT, related_name="+")

    class Meta:
        db_table = "linked_form"
        verbose_name_plural = "linked forms"
