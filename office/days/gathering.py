"""What is open in a pit. The message book shows it as it stands, and a handover keeps a copy."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db import models
from django.urls import reverse

from casino.house.models import Shift
from casino.house.roles import FLOOR_READERS
from casino.records import queries as records
from casino.records.models import Record
from casino.records.registry import FORMS
from floats.results.low_floats import floats_now
from surveillance.seals import queries as seals
from tables.disputes import queries as disputes
from tables.disputes.models import Level, Stage
from tables.floor.models import Period, Phase, Pit
from tables.logbook import messages
from tables.logbook import queries as incidents
from tables.logbook.kinds import Kind
from tables.markers import queries as colours
from tables.ratings import queries as players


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


def gather(pit: Pit) -> list[Item]:
    """In the order of the groups. It holds nothing that an inspector may not read."""
    return [*_messages(pit), *beside_the_messages(pit)]


def beside_the_messages(pit: Pit) -> list[Item]:
    if pit.shift is None:
        return []
    sources = (_disputes, _colours, _players, _incidents, _low_floats, _forms, _tables)
    return [item for source in sources for item in source(pit, pit.shift)]


def _about(group: Group, record: Record, text: str, *, subject: object = None, url: str = "") -> Item:
    return Item(group, str(subject or record), text, url or record.get_absolute_url(), record.pk)


def _messages(pit: Pit) -> Iterator[Item]:
    for thread in messages.open_in(pit):
        record, text = thread.message.record, thread.message.text
        unread = thread.alert and not hasattr(thread.alert, "acknowledgement")
        waits = f" Not yet acknowledged: {thread.message.addressee}." if unread else ""
        yield _about(Group.MESSAGES, record, f"“{text}” From {record.author_name}.{waits}")


def _disputes(pit: Pit, shift: Shift) -> Iterator[Item]:
    """Those that are open, from any day, and then those that were closed in this shift."""
    cases = {case.record.pk: case for case in disputes.in_report([shift], as_of=None).disputes}
    for each in disputes.open_disputes(pit):
        case = cases.pop(each.record.pk, None)
        has_moved = each.stage == Stage.SETTLED or each.level == Level.REGULATOR
        text = f"{each.text} {case.standing}" if case and has_moved else each.text
        yield _about(Group.DISPUTES, each.record, text, url=each.url)
    for case in cases.values():
        if case.table.pit_id == pit.pk:
            text, url = f"{case.record.summary}. {case.standing}", reverse("dispute", args=[case.record.pk])
            yield _about(Group.DISPUTES, case.record, text, url=url)


def _colours(pit: Pit, shift: Shift) -> Iterator[Item]:
    for note in colours.colours_owed(pit):
        yield _about(
            Group.COLOURS_OWED, note.record, note.text, subject=note.table, url=reverse("colours-owed")
        )
    for note in colours.high_colours(pit):
        url = reverse("colours", args=[note.table.pk])
        yield _about(Group.HIGH_COLOURS, note.record, note.text, subject=note.table, url=url)


def _players(pit: Pit, shift: Shift) -> Iterator[Item]:
    for each in sorted(players.for_handover(pit), key=lambda notable: not notable.flagged):
        subject = "Flagged player" if each.flagged else "Large player"
        yield Item(Group.PLAYERS, subject, each.line, each.person.get_absolute_url())


def _incidents(pit: Pit, shift: Shift) -> Iterator[Item]:
    routine = (Kind.NO_SPIN, Kind.DEALER_ERROR)
    here = models.Q(pit=pit) | models.Q(pit=None)
    for incident in incidents.in_shifts([shift]).filter(here).exclude(kind__in=routine):
        yield _about(Group.INCIDENTS, incident.record, incident.record.summary)


def _low_floats(pit: Pit, shift: Shift) -> Iterator[Item]:
    in_play = Period.objects.filter(pk__in=pit.tables.filter(phase=Phase.OPEN).values("period"))
    for each in floats_now(in_play):
        if each.low and each.fill:
            url = reverse("table", args=[each.table.pk])
            yield Item(Group.LOW_FLOATS, each.table.name, f"Running low; ask for {each.fill_in_words}", url)


def _forms(pit: Pit, shift: Shift) -> Iterator[Item]:
    audiences = [code for code, form in FORMS.items() if form.readers >= FLOOR_READERS]
    for record in records.pending().filter(table__pit=pit, audience__in=audiences).select_related("table"):
        yield _about(Group.FORMS, record, f"Waiting for signatures at {record.table}")


def _tables(pit: Pit, shift: Shift) -> Iterator[Item]:
    wheels = seals.states()
    for table in pit.tables.select_related("period__shift__day", "float"):
        texts = []
        if table.phase == Phase.CLOSING:
            texts.append("Closing; its two sheets are not both signed")
        elif table.in_play and table.period:
            counted = table.period.shift.order > shift.order
            state = "Open, lid locked" if table.lid_locked else "Open"
            texts.append(f"{state}; {'counted into the next shift' if counted else 'still to count'}")
        elif table.float:
            texts.append(f"Not open; {str(table.float).lower()} is at the table")
        if wheels.get(table.pk) == "held":
            texts.append("Held over its seals until a manager clears it")
        yield from (Item(Group.TABLES, table.name, text, reverse("table", args=[table.pk])) for text in texts)
