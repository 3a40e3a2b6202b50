import unicodedata

from django.db import models

from casino.house.kinds import State
from casino.house.models import Player, Staff
from casino.house.remarks import RemarkField
from casino.house.roles import Role
from casino.records.models import Body, Record
from casino.records.models.records import MAX_REASON
from tables.floor.models import Pit, Table
from tables.logbook.kinds import Cause, Error, Kind

MAX_ACCOUNT = 10_000


class OwnKind(State):
    """A kind of incident or of procedure error that the house has added. Its name never changes."""

    class List(models.TextChoices):
        INCIDENTS = "incidents", "Incidents"
        ERRORS = "errors", "Procedure errors"

    name = models.CharField(max_length=60)
    list = models.CharField(max_length=10, choices=List)
    tells_manager = models.BooleanField(default=False)
    active = models.BooleanField(default=True)

    class Meta:
        db_table = "own_kind"
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def code(self) -> str:
        """What is sent as the `kind` of an incident, or the `error`."""
        return f"{Kind.OWN}-{self.pk}"


class Incident(Body):
    kind = models.CharField(max_length=20, choices=Kind)
    cause = models.CharField("cause of the no-spin", max_length=20, choices=Cause, blank=True)
    error = models.CharField("procedure error", max_length=20, choices=Error, blank=True)
    own_kind = models.ForeignKey(
        OwnKind, models.PROTECT, null=True, related_name="+", verbose_name="which", db_index=False
    )
    pit = models.ForeignKey(Pit, models.PROTECT, null=True, related_name="+")
    staff = models.ForeignKey(
        Staff, models.PROTECT, null=True, related_name="+", verbose_name="member of staff"
    )
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    # In confidence: someone who is not in the players' book, and must not appear there because of this.
    person = RemarkField("person described", max_length=240, blank=True)
    video = RemarkField("video reference", max_length=100, blank=True)
    account = RemarkField("what happened", max_length=MAX_ACCOUNT, blank=True)

    class Meta:
        db_table = "incident"
        indexes = [
            models.Index(fields=["kind", "record"], name="incidents_of_a_kind"),
            models.Index(fields=["pit", "record"], name="incidents_of_a_pit"),
            models.Index(fields=["staff", "record"], name="incidents_about_a_person"),
        ]

    @property
    def detail(self) -> str:
        """The cause or the error, if it has one."""
        return (
            str(self.own_kind)
            if self.error == Error.OWN
            else self.get_cause_display() or self.get_error_display()
        )

    @property
    def kind_name(self) -> str:
        return str(self.own_kind) if self.kind == Kind.OWN else Kind(self.kind).label

    @property
    def quote(self) -> str:
        """What its summary quotes after the heading, on one line."""
        return unicodedata.normalize("NFC", " ".join((self.detail or self.account).split()))

    def heading(self, table: Table | None) -> str:
        """`No-spin at AR1`. The names of tables and pits never change."""
        at = f" at {table}" if table else f" in {self.pit}" if self.pit else ""
        return f"{self.kind_name}{at}"


class Message(Body):
    pit = models.ForeignKey(Pit, models.PROTECT, related_name="+")
    to_role = models.CharField("alert to", max_length=20, choices=Role, blank=True)
    to_staff = models.ForeignKey(
        Staff, models.PROTECT, null=True, related_name="+", verbose_name="alert to, by name"
    )
    text = RemarkField("message", max_length=MAX_REASON)

    class Meta:
        db_table = "pit_message"
        indexes = [models.Index(fields=["pit", "record"], name="messages_of_a_pit")]

    @property
    def addressee(self) -> str:
        return str(self.to_staff) if self.to_staff else self.get_to_role_display().lower()


class MessageStanding(State):
    """Lets the open messages be found without reading all that were ever written."""

    message = models.OneToOneField(Record, models.PROTECT, primary_key=True, related_name="+")
    is_open = models.BooleanField()

    class Meta:
        db_table = "pit_message_standing"
        indexes = [models.Index(fields=["message"], condition=models.Q(is_open=True), name="open_messages")]


class MessageDone(Body):
    message = models.ForeignKey(Record, models.PROTECT, related_name="+")
    note = RemarkField("what was done", max_length=MAX_REASON, blank=True)

    class Meta:
        db_table = "pit_message_done"
