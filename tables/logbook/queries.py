"""Reading the incident book and the message book, and the barred players that the pit is warned of."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, cast

from django.db.models import BigIntegerField, Count, Exists, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from casino.house.models import Player, Shift, Staff
from casino.records import players
from casino.records.models import Notice, Record, Status, in_effect
from casino.records.record_types import readable_by
from tables.colours.models import Bank, Marking
from tables.colours.palette import name_of
from tables.floor.models import Phase, Pit, Table
from tables.floor.queries.people import taken_seats
from tables.logbook.kinds import Cause, Error, Kind
from tables.logbook.models import Incident, Message, MessageDone, MessageStanding, OwnKind

# The code of the record type for incidents that are not in confidence.
INCIDENT = "incident"
MESSAGE_ALERT = "message"


def incidents(staff: Staff) -> QuerySet[Incident]:
    """The incidents that this person may read, including void ones."""
    found = Incident.objects.filter(record__audience__in=readable_by(staff))
    record = ("record__standing", "record__table", "record__shift__day")
    return found.select_related(*record, "pit", "staff", "player", "own_kind")


def own_kinds(of: str) -> dict[str, OwnKind]:
    """Those in use on one of the two lists, by their codes."""
    return {each.code: each for each in OwnKind.objects.filter(list=of, active=True)}


def in_shifts(shifts: Sequence[Shift], as_of: int | None = None) -> QuerySet[Incident]:
    """The incidents in effect, without those reported in confidence."""
    found = Incident.objects.filter(
        in_effect(as_of, through="record"), record__audience=INCIDENT, record__shift__in=shifts
    )
    return found.select_related("record__table", "staff", "pit", "own_kind").order_by(
        "record__happened_at", "pk"
    )


@dataclass(frozen=True)
class ReportedIncident:
    """An incident in a report. All its text was fixed when it was written."""

    record: int
    label: str
    at: datetime
    table: str
    kind: str
    # The number of the member of staff that it is about. A name may change.
    staff: str
    # The summary, with the whole of the account.
    text: str
    author: str


def in_report(shifts: Sequence[Shift], *, as_of: int) -> list[ReportedIncident]:
    return [
        ReportedIncident(
            record=each.pk,
            label=each.record.label,
            at=each.record.happened_at,
            table=each.record.table.name if each.record.table else "",
            kind=each.kind,
            staff=each.staff.number if each.staff else "",
            text=_in_full(each),
            author=each.record.author_name,
        )
        for each in in_shifts(shifts, as_of)
    ]


def _in_full(incident: Incident) -> str:
    """Signed-off reports hold this text, so what it gives for an incident must never change."""
    record, account = incident.record, incident.account
    heading = incident.heading(record.table)
    if not account or (incident.detail and account in f"{heading}: {incident.detail}"):
        return record.summary
    # A summary quotes only the start of a long account, so the whole account takes the place of that.
    if incident.quote.startswith(account[:40]):
        return f"{heading}: {account}"
    return f"{record.summary} {account}"


@dataclass(frozen=True)
class Tally:
    name: str
    count: int
    # Its causes or errors, the commonest first.
    parts: Sequence[tuple[str, int]]


def errors_by_dealer(found: QuerySet[Incident]) -> list[Tally]:
    rows = _counted(found, Kind.DEALER_ERROR, "staff__name", "staff__number", "error", "own_kind__name")
    return _tallies(
        [(f"{name} ({number})", own or Error(error).label, n) for name, number, error, own, n in rows]
    )


def no_spins_by_table(found: QuerySet[Incident]) -> list[Tally]:
    rows = _counted(found, Kind.NO_SPIN, "record__table__name", "cause")
    return _tallies([(table, Cause(cause).label, n) for table, cause, n in rows])


def _counted(found: QuerySet[Incident], kind: str, *by: str) -> list[tuple[Any, ...]]:
    standing = found.filter(in_effect(through="record"), kind=kind)
    return list(standing.order_by(*by).values_list(*by).annotate(Count("pk")))


def _tallies(rows: Sequence[tuple[str, str, int]]) -> list[Tally]:
    parts: dict[str, Counter[str]] = {}
    for name, part, count in rows:
        parts.setdefault(name, Counter())[part] = count
    found = [Tally(name, own.total(), own.most_common()) for name, own in parts.items()]
    return sorted(found, key=lambda tally: -tally.count)


@dataclass(frozen=True)
class Thread:
    """A message, and what has become of it."""

    message: Message
    alert: Notice | None
    done: MessageDone | None

    @property
    def is_open(self) -> bool:
        return self.done is None and self.message.record.status == Status.IN_EFFECT


def all_messages() -> QuerySet[Message]:
    return Message.objects.select_related("record__standing", "pit", "to_staff")


def still_open(found: QuerySet[Message]) -> QuerySet[Message]:
    """However old."""
    known = MessageStanding.objects.filter(is_open=True).values("message")
    return found.filter(pk__in=known.union(unanswered(without_standing()).values("pk"), all=True))


def unanswered(found: QuerySet[Message]) -> QuerySet[Message]:
    """As `still_open`, but from the records themselves."""
    return found.filter(in_effect(through="record"), ~Exists(_answers().filter(message=OuterRef("pk"))))


def without_standing() -> QuerySet[Message]:
    """Those from before 0.9, until they are given one. That is done from the newest back."""
    first = MessageStanding.objects.order_by("pk").values("pk")[:1]
    return Message.objects.filter(
        pk__gt=0, pk__lt=Coalesce(Subquery(first), Value(2**62), output_field=BigIntegerField())
    )


def finished(found: QuerySet[Message]) -> QuerySet[Message]:
    """Dealt with, or void."""
    # Given EXISTS after an OR, PostgreSQL would first read every answer.
    answer = Subquery(_answers().filter(message=OuterRef("pk")).values("pk")[:1])
    return found.alias(answer=answer).filter(~in_effect(through="record") | Q(answer__isnull=False))


def threads(messages: Iterable[Message]) -> list[Thread]:
    messages = list(messages)
    keys = [message.pk for message in messages]
    raised = Notice.objects.filter(kind=MESSAGE_ALERT, record__in=keys).select_related("acknowledgement")
    alerts = {alert.record_id: alert for alert in raised}
    done = {each.message_id: each for each in _answers().filter(message__in=keys).select_related("record")}
    return [Thread(message, alerts.get(message.pk), done.get(message.pk)) for message in messages]


def open_threads(pit: Pit) -> list[Thread]:
    """Oldest first."""
    return threads(still_open(all_messages().filter(pit=pit)).order_by("pk"))


def dealt_with(message: Record) -> MessageDone | None:
    return _answers().filter(message=message).select_related("record").first()


def _answers() -> QuerySet[MessageDone]:
    return MessageDone.objects.filter(in_effect(through="record"))


@dataclass
class BarredAtTable:
    """A barred or self-excluded player who is at a table now."""

    table: Table
    player: Player
    colours: list[str] = field(default_factory=list)

    @property
    def bar(self) -> str:
        return players.bar_on(self.player)

    @property
    def text(self) -> str:
        colours = f", on {' and '.join(sorted(self.colours))}" if self.colours else ""
        return f"{players.warning(self.player)} Playing at {self.table}{colours}."


def barred_at_tables() -> list[BarredAtTable]:
    """Each person once for each table, whether they have a seat, a colour or both."""
    found: dict[tuple[int, int], BarredAtTable] = {}

    def entry_for(table: Table, player: Player) -> BarredAtTable:
        return found.setdefault((table.pk, player.main_id), BarredAtTable(table, player))

    # The board calls this after every change, and `exists()` is far quicker than fetching the rows.
    seated = taken_seats().exclude(player__bar="")
    for seat in seated if seated.exists() else ():
        entry_for(seat.table, seat.player)
    marked = Bank.objects.filter(in_play=True, marking__player__bar__gt="").exclude(table__phase=Phase.CLOSED)
    whole = marked.select_related("table", "marking__player__merged_into").order_by("pk")
    for bank in whole if marked.exists() else ():
        holder = cast(Player, cast(Marking, bank.marking).player)
        entry_for(bank.table, holder).colours.append(name_of(bank.colour).lower())
    return [each for each in found.values() if each.bar]
