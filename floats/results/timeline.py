"""What moved or measured each period's float, in the order in which it happened."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from casino.records.models import JournalEntry, Record, in_effect
from casino.records.moments import COLUMNS, Moment, in_order, with_originals
from floats.results.models import ESTIMATE
from floats.sheets.models import Count
from floats.sheets.queries import CLOSING_SHEET, COUNTS, SHIFT_COUNT
from floats.slips.models import SlipParking
from floats.slips.queries import CREDIT, FILL
from tables.floor import queries as floor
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
    # When a slip was signed for or parked, and otherwise when it was written or what its paper says.
    moment: Moment

    @property
    def at(self) -> datetime:
        return self.moment.at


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
    """For those of the periods that have begun, by table and then in order, in a few queries."""
    keys = periods.values("pk")
    # By audience, which has no index: the form's own would lead through every one ever written.
    counts = Count.objects.filter(
        in_effect(as_of, through="record"), starts__in=keys, record__audience__in=COUNTS
    )
    columns = ("record", "record__form", "record__label", "record__author_name", "record__amount")
    firsts = {starts: rest for starts, *rest in counts.values_list("starts", *columns)}
    rows = periods.select_related("table__currency", "shift__day", "float").order_by("table")
    found = {
        period.pk: Timeline(
            period, Event._make([*firsts[period.pk], Moment(period.started_at, period.entry)])
        )
        for _, own in groupby(rows, lambda period: period.table_id)
        for period in floor.in_order(own)
        if period.pk in firsts
    }
    for period, event in _events(keys, as_of):
        if period in found and event.form in ENDINGS:
            found[period].last = event
        elif period in found:
            found[period].events.append(event)
    for timeline in found.values():
        timeline.events = in_order(timeline.events, lambda event: event.moment)
    return list(found.values())


def _events(periods: QuerySet[Period, object], as_of: int | None) -> Iterable[tuple[int, Event]]:
    """A correction or a reissue stands where the form that it replaces stood: the chips moved then."""
    parked = SlipParking.objects.filter(slip=OuterRef("pk"), chips_moved=True).values("entry")
    done_at = JournalEntry.objects.filter(entry=OuterRef("done")).values("at")
    rows = Record.objects.annotate(done=Coalesce(Subquery(parked), "standing__effect_entry"))
    rows = rows.annotate(done_at=Subquery(done_at)).values_list(
        *(*COLUMNS, "done_at", "period", "form", "label", "author_name", "amount", "standing__void_entry"),
        named=True,
    )
    forms, latest = [*MOVES, ESTIMATE, *ENDINGS], math.inf if as_of is None else as_of
    for row, first in with_originals(rows, Q(period__in=periods, audience__in=forms)):
        stands = row.done is not None and row.done <= latest
        is_void = row.standing__void_entry is not None and row.standing__void_entry <= latest
        # A void has the audience of what it voids.
        if stands and not is_void and row.form in forms:
            at = first.done_at if row.form in (FILL, CREDIT) and not first.paper_number else first.happened_at
            moment = Moment.of(first, at=at, entry=first.done or row.done)
            yield row.period, Event(row.pk, row.form, row.label, row.author_name, row.amount, moment)
