"""What is open in a pit. The message book shows it as it stands, and a handover keeps a copy."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from django.db import models
from django.db.models import Q
from django.urls import reverse

from casino.house.models import Shift
from casino.house.roles import FLOOR_READERS
from casino.records import queries as records
from casino.records.models import Record
from casino.records.record_types import RECORD_TYPES
from floats.results.queries.float_levels import floats_now, open_periods
from office.days.queries import last_handover
from surveillance.cards import queries as cards
from surveillance.seals import queries as seals
from tables.colours import queries as colours
from tables.disputes.models import Level, Stage
from tables.disputes.queries import deadlines
from tables.disputes.queries import reports as disputes
from tables.floor.models import Phase, Pit
from tables.logbook import queries as incidents
from tables.logbook.kinds import Kind
from tables.players.queries import activity as players

FLAGGED = "Flagged player"
Found = TypeVar("Found")


class Group(models.TextChoices):
    MESSAGES = "messages", "Messages"
    DISPUTES = "disputes", "Disputes"
    COLOURS_OWED = "colours_owed", "Colours owed"
    HIGH_COLOURS = "high_colours", "High colours"
    PLAYERS = "players", "Large and flagged players"
    INCIDENTS = "incidents", "Incidents this shift"
    LOW_FLOATS = "low_floats", "Floats running low"
    FORMS = "forms", "Slips and forms to sign"
    TABLES = "tables", "Tables"


@dataclass(frozen=True)
class Item:
    group: Group
    subject: str
    text: str
    # The page that it is dealt with on.
    url: str
    record: int | None = None


@dataclass(frozen=True)
class Watch:
    """One pit boss's time in charge. Tables are counted one by one, so it reaches into other shifts."""

    pit: Pit
    shift: Shift
    # Later shifts that tables have already been counted into.
    ahead: Sequence[Shift]
    # Earlier shifts that have been written in since the last handover gathered its copy, at entry `told`.
    behind: Sequence[Shift]
    told: int | None

    @classmethod
    def of(cls, pit: Pit, shift: Shift) -> "Watch":
        near = (
            Shift.objects.filter(day__withdrawn=None).select_related("day").order_by("day__date", "position")
        )
        at_tables = near.filter(pk__in=pit.tables.values("period__shift"))
        ahead = [each for each in at_tables if each.order > shift.order]
        if (handover := last_handover(pit)) is None:
            return cls(pit, shift, ahead, [], None)
        since = Record.objects.filter(Q(table__pit=pit) | Q(table=None), pk__gt=handover.pk)
        behind = [each for each in near.filter(pk__in=since.values("shift")) if each.order < shift.order]
        return cls(pit, shift, ahead, behind, handover.record.entry)

    def news(self, read: Callable[[Sequence[Shift], int | None], Iterable[Found]]) -> list[Found]:
        """All that `read` finds in these shifts, but for what the outgoing pit boss handed over."""
        late = list(read(self.behind, None)) if self.behind else []
        known = list(read(self.behind, self.told)) if late else []
        return [*(each for each in late if each not in known), *read([self.shift, *self.ahead], None)]


def gather(pit: Pit) -> list[Item]:
    """In the order of the groups. It holds nothing that an inspector may not read."""
    return [*_messages(pit), *beside_the_messages(pit)]


def beside_the_messages(pit: Pit) -> list[Item]:
    if pit.shift is None:
        return []
    watch = Watch.of(pit, pit.shift)
    sources = (_disputes, _colours, _barred, _players, _incidents, _low_floats, _forms, _tables)
    return [item for source in sources for item in source(watch)]


def _about(group: Group, record: Record, text: str, *, subject: object = None, url: str = "") -> Item:
    return Item(group, str(subject or record), text, url or record.get_absolute_url(), record.pk)


def _messages(pit: Pit) -> Iterator[Item]:
    for thread in incidents.open_threads(pit):
        record, text = thread.message.record, thread.message.text
        unread = thread.alert and not hasattr(thread.alert, "acknowledgement")
        waits = f" Not yet acknowledged: {thread.message.addressee}." if unread else ""
        yield _about(Group.MESSAGES, record, f"“{text}” From {record.author_name}.{waits}")


def _disputes(watch: Watch) -> Iterator[Item]:
    """Those that are open, from any day, and then those that were closed in this shift."""
    found = watch.news(lambda shifts, as_of: disputes.in_report(shifts, as_of=as_of).disputes)
    cases = {case.record.pk: case for case in found}
    for each in deadlines.open_disputes(watch.pit):
        case = cases.pop(each.record.pk, None)
        has_moved = each.stage == Stage.SETTLED or each.level == Level.REGULATOR
        text = f"{each.text} {case.standing}" if case and has_moved else each.text
        yield _about(Group.DISPUTES, each.record, text, url=each.url)
    for case in cases.values():
        if case.table.pit_id == watch.pit.pk:
            text, url = f"{case.record.summary}. {case.standing}", reverse("dispute", args=[case.record.pk])
            yield _about(Group.DISPUTES, case.record, text, url=url)


def _colours(watch: Watch) -> Iterator[Item]:
    for note in colours.colours_owed(watch.pit):
        yield _about(
            Group.COLOURS_OWED, note.record, note.text, subject=note.table, url=reverse("colours-owed")
        )
    for note in colours.high_colours(watch.pit):
        url = reverse("colours", args=[note.table.pk])
        yield _about(Group.HIGH_COLOURS, note.record, note.text, subject=note.table, url=url)


def _barred(watch: Watch) -> Iterator[Item]:
    for each in incidents.barred_at_tables():
        if each.table.pit_id == watch.pit.pk:
            yield Item(Group.PLAYERS, f"{each.bar} player", each.text, each.player.get_absolute_url())


def _players(watch: Watch) -> Iterator[Item]:
    """Their figures are a whole gaming day's, so another day's are listed apart and dated."""

    def read(shifts: Sequence[Shift], as_of: int | None) -> Iterator[Item]:
        for day in dict.fromkeys(shift.day for shift in shifts):
            dated = "" if day == watch.shift.day else f"{day}: "
            for each in players.for_handover(watch.pit, day=day, as_of=as_of):
                subject = FLAGGED if each.flagged else "Large player"
                yield Item(Group.PLAYERS, subject, dated + each.line, each.person.get_absolute_url())

    other_days = replace(watch, behind=[shift for shift in watch.behind if shift.day != watch.shift.day])
    yield from sorted(other_days.news(read), key=lambda item: item.subject != FLAGGED)


def _incidents(watch: Watch) -> Iterator[Item]:
    routine = (Kind.NO_SPIN, Kind.DEALER_ERROR)
    here = (Q(pit=watch.pit) | Q(pit=None)) & ~Q(kind__in=routine)
    for incident in watch.news(lambda shifts, as_of: incidents.in_shifts(shifts, as_of).filter(here)):
        yield _about(Group.INCIDENTS, incident.record, incident.record.summary)


def _low_floats(watch: Watch) -> Iterator[Item]:
    for each in floats_now(open_periods(watch.pit)):
        if each.low and each.fill:
            url = reverse("table", args=[each.table.pk])
            yield Item(Group.LOW_FLOATS, each.table.name, f"Running low; ask for {each.fill_in_words}", url)


def _forms(watch: Watch) -> Iterator[Item]:
    audiences = [code for code, form in RECORD_TYPES.items() if form.readers >= FLOOR_READERS]
    for record in (
        records.pending().filter(table__pit=watch.pit, audience__in=audiences).select_related("table")
    ):
        yield _about(Group.FORMS, record, f"Waiting for signatures at {record.table}")


def _tables(watch: Watch) -> Iterator[Item]:
    wheels, pouches = seals.states(), cards.states()
    for table in watch.pit.tables.select_related("period__shift__day", "float"):
        texts = []
        if table.phase == Phase.CLOSING:
            texts.append("Closing; its two sheets are not both signed")
        elif table.in_play and table.period:
            counted = table.period.shift.order > watch.shift.order
            state = "Open, lid locked" if table.lid_locked else "Open"
            texts.append(f"{state}; {'counted into the next shift' if counted else 'still to count'}")
            if table.packs and table.pk not in pouches:
                texts[-1] += "; no cards out"
        elif table.float:
            texts.append(f"Not open; {str(table.float).lower()} is at the table")
        if wheels.get(table.pk) == "held":
            texts.append("Held over its seals until a manager clears it")
        yield from (Item(Group.TABLES, table.name, text, reverse("table", args=[table.pk])) for text in texts)
