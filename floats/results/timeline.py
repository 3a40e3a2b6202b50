"""What moved or measured each period's float, in the order in which it happened."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery

from casino.records.models import JournalEntry, Record, in_effect
from floats.results.models import ESTIMATE
from floats.sheets.models import Count
from floats.sheets.queries import CLOSING_SHEET, COUNTS, SHIFT_COUNT
from floats.slips.queries import CREDIT, FILL
from tables.floor.models import Period

CLICK = "click"
ENDINGS = (SHIFT_COUNT, CLOSING_SHEET)
# Which way each form moves the float. Chips are handed out for whatever is clicked.
MOVES = {FILL: 1, CREDIT: -1, CLICK: -1}


class Event(NamedTuple):
    record: int
    form: str
    label: str
    author: str
    amount: int
    # When a slip was signed for, and otherwise when it was written or what its paper says.
    at: datetime
    # The journal entry in which it took effect. None for one from paper, which only its time can place.
    entry: int | None

    def follows(self, reading: "Event") -> bool:
        if self.entry is None or reading.entry is None:
            return self.at > reading.at
        return self.entry > reading.entry


@dataclass
class Timeline:
    period: Period
    first: Event
    # Clicks, slips and hourly estimates.
    events: list[Event] = field(default_factory=list)
    last: Event | None = None

    def since_last_reading(self) -> tuple[Event, list[Event]]:
        """The latest hourly estimate, or else the first count, and what has moved the float since."""
        readings = [n for n, event in enumerate(self.events) if event.form == ESTIMATE]
        if not readings:
            return self.first, self.events
        return self.events[readings[-1]], self.events[readings[-1] + 1 :]


def moved(events: Iterable[Event]) -> int:
    return sum(MOVES.get(event.form, 0) * event.amount for event in events)


def timelines(periods: QuerySet[Period], as_of: int | None = None) -> list[Timeline]:
    """For those of the periods that have begun, by table and then in order. It takes three queries."""
    keys = periods.values("pk")
    # By audience, which has no index: the form's own would lead through every one ever written.
    counts = Count.objects.filter(
        in_effect(as_of, through="record"), starts__in=keys, record__audience__in=COUNTS
    )
    columns = ("record", "record__form", "record__label", "record__author_name", "record__amount")
    firsts = {starts: rest for starts, *rest in counts.values_list("starts", *columns)}
    found = {
        period.pk: Timeline(period, Event._make([*firsts[period.pk], period.started_at, None]))
        for period in periods.select_related("table__currency", "shift__day", "float").order_by("table", "pk")
        if period.pk in firsts
    }
    for period, event in _events(keys, as_of):
        if period in found and event.form in ENDINGS:
            found[period].last = event
        elif period in found:
            found[period].events.append(event)
    for timeline in found.values():
        timeline.events = _in_order(timeline.events)
    return list(found.values())


def _events(periods: QuerySet[Period, object], as_of: int | None) -> Iterable[tuple[int, Event]]:
    """A correction or a reissue stands where the form that it replaces stood: the chips moved then."""
    signed_at = JournalEntry.objects.filter(entry=OuterRef("standing__effect_entry")).values("at")
    forms = [*MOVES, ESTIMATE, *ENDINGS]
    records = Record.objects.filter(
        period__in=periods, audience__in=forms, standing__effect_entry__isnull=False
    )
    if as_of is not None:
        records = records.filter(standing__effect_entry__lte=as_of)
    rows = records.annotate(signed_at=Subquery(signed_at)).values_list(
        *("pk", "period", "form", "label", "author_name", "amount", "replaces", "paper_number"),
        *("happened_at", "signed_at", "standing__effect_entry", "standing__void_entry"),
        named=True,
    )
    stood: dict[int | None, tuple[datetime, int | None]] = {}
    # A void has the audience of what it voids.
    for row in (row for row in rows.order_by("pk") if row.form in forms):
        is_slip, voided = row.form in (FILL, CREDIT), row.standing__void_entry
        at = (row.signed_at if is_slip and not row.paper_number else None) or row.happened_at
        entry = None if row.paper_number else row.standing__effect_entry
        place = stood[row.pk] = stood.get(row.replaces, (at, entry))
        if voided is None or (as_of is not None and voided > as_of):
            yield row.period, Event(row.pk, row.form, row.label, row.author_name, row.amount, *place)


def _in_order(events: list[Event]) -> list[Event]:
    readings = [event for event in events if event.form == ESTIMATE]

    def place(event: Event) -> tuple[int, bool, datetime]:
        return sum(event.follows(reading) for reading in readings), event.form == ESTIMATE, event.at

    return sorted(events, key=place)
