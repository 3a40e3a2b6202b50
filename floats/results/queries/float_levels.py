"""What moved or measured each period's float, in order, and so what it probably holds now."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.dispatch import receiver

from casino.house import rows
from casino.house.models import ParLine
from casino.records.models import JournalEntry, PieceLine, Record, in_effect
from casino.records.models.records import pending_records
from casino.records.moments import COLUMNS, Moment, in_order, with_originals
from casino.rules import money
from floats.results.models import ESTIMATE
from floats.sheets.models import Count
from floats.sheets.queries import CLOSING_SHEET, COUNTS, SHIFT_COUNT
from floats.slips.models import SlipParking
from floats.slips.queries import CREDIT, FILL, SLIPS, chips_in_words, fill_suggestion_requested
from tables.floor.models import Period, Phase, Pit, Table
from tables.floor.queries.periods import periods_in_order

CLICK = "click"
ENDINGS = (SHIFT_COUNT, CLOSING_SHEET)
# Which way each form moves the float. Chips are handed out for whatever is clicked.
MOVES = {FILL: 1, CREDIT: -1, CLICK: -1}
# Pieces by minor value.
Chips = dict[int, int]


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


@dataclass(frozen=True)
class FloatNow:
    table: Table
    par: int
    # The last count or reading, with the slips and the clicker since.
    left: int
    low: bool
    # The chip values that were read as running out, with no fill since.
    values_low: Sequence[int]
    # What is in fills that have been asked for and not yet signed for.
    coming: int
    # Whole stacks, beyond what is coming.
    fill: Chips

    @property
    def fill_total(self) -> int:
        return money.total(self.fill)

    @property
    def fill_in_words(self) -> str:
        return chips_in_words(self.table.currency, self.fill)


def moved(events: Iterable[Event]) -> int:
    return sum(MOVES.get(event.form, 0) * event.amount for event in events)


def timelines(periods: QuerySet[Period], as_of: int | None = None) -> list[Timeline]:
    """For those of the periods that have begun, by table and then in order, in a few queries."""
    keys = periods.values("pk")
    # Filter on `audience`, which has no index. With the index on `form`, SQLite reads every count there is.
    counts = Count.objects.filter(
        in_effect(as_of, through="record"), starts__in=keys, record__audience__in=COUNTS
    )
    columns = ("record", "record__form", "record__label", "record__author_name", "record__amount")
    firsts = {starts: rest for starts, *rest in counts.values_list("starts", *columns)}
    listed = periods.select_related("table__currency", "shift__day", "float").order_by("table")
    found = {
        period.pk: Timeline(
            period, Event._make([*firsts[period.pk], Moment(period.started_at, period.entry)])
        )
        for _, own in groupby(listed, lambda period: period.table_id)
        for period in periods_in_order(own)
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
    found = Record.objects.annotate(done=Coalesce(Subquery(parked), "standing__effect_entry"))
    named = found.annotate(done_at=Subquery(done_at)).values_list(
        *(*COLUMNS, "done_at", "period", "form", "label", "author_name", "amount", "standing__void_entry"),
        named=True,
    )
    forms, latest = [*MOVES, ESTIMATE, *ENDINGS], math.inf if as_of is None else as_of
    for row, first in with_originals(named, Q(period__in=periods, audience__in=forms)):
        stands = row.done is not None and row.done <= latest
        is_void = row.standing__void_entry is not None and row.standing__void_entry <= latest
        # A void has the audience of what it voids.
        if stands and not is_void and row.form in forms:
            at = first.done_at if row.form in (FILL, CREDIT) and not first.paper_number else first.happened_at
            moment = Moment.of(first, at=at, entry=first.done or row.done)
            yield row.period, Event(row.pk, row.form, row.label, row.author_name, row.amount, moment)


def is_low(left: int, par: int) -> bool:
    """Whether less than half of par is left."""
    return 2 * left < par


def running_out(chips: Mapping[int, int], par: Mapping[int, int]) -> list[int]:
    """The values of which less than a quarter of par is left."""
    return [value for value, pieces in par.items() if 4 * chips.get(value, 0) < pieces]


def open_periods(pit: Pit | None) -> QuerySet[Period]:
    """Those of the open tables in a pit, or in every pit."""
    tables = pit.tables.all() if pit else Table.objects.all()
    return Period.objects.filter(pk__in=tables.filter(phase=Phase.OPEN).values("period"))


def fill_to_par(period: Period) -> Chips:
    return next((each.fill for each in floats_now(Period.objects.filter(pk=period.pk))), {})


@receiver(fill_suggestion_requested)
def _suggest_fill(*, period: Period, **_: object) -> Chips:
    return fill_to_par(period)


def floats_now(periods: QuerySet[Period]) -> list[FloatNow]:
    """For periods in progress, in a fixed number of queries."""
    lines = timelines(periods)
    pars: dict[int, Chips] = defaultdict(dict)
    par_lines = rows.where(ParLine, float_id={line.period.float_id for line in lines})
    for line in sorted((each for each in par_lines if each.pieces), key=lambda each: -each.value):
        pars[line.float_id][line.value] = line.pieces
    asked = {pk: r for pk, r in pending_records().items() if r.form == FILL and not r.is_correction}
    parked = {each.slip_id for each in rows.where(SlipParking, slip_id=list(asked))}
    coming = {pk: record.period_id for pk, record in asked.items() if pk not in parked}
    with_chips = [event for line in lines for event in (line.first, *line.events) if event.form != CLICK]
    wanted = [*coming, *(event.record for event in with_chips)]
    pieces: dict[int, Chips] = defaultdict(dict)
    for each in rows.where(PieceLine, record_id=wanted, part="chips"):
        pieces[each.record_id][each.value] = each.pieces
    return [
        _float_now(
            line,
            pars[line.period.float_id],
            pieces,
            money.combined(*(pieces[fill] for fill, period in coming.items() if period == line.period.pk)),
        )
        for line in lines
    ]


def _float_now(line: Timeline, par: Chips, pieces: Mapping[int, Chips], coming: Chips) -> FloatNow:
    reading, since = line.since_last_reading()
    left, worth = reading.amount + moved(since), money.total(par)
    was_filled = any(event.form == FILL for event in since)
    by_value = reading.form == ESTIMATE and reading.record in pieces
    values_low = running_out(pieces[reading.record], par) if by_value and not was_filled else []
    # Whatever has gone since the chips were last seen by value is taken to have gone evenly across them.
    books = _on_the_books(line, pieces)
    gone = max(money.total(books) - left, 0)
    fill = {}
    for value, full in par.items():
        lacking = min(full, full - books.get(value, 0) + full * gone // worth) - coming.get(value, 0)
        fill[value] = (lacking + money.STACK // 2) // money.STACK * money.STACK
    return FloatNow(
        table=line.period.table,
        par=worth,
        left=max(left, 0),
        low=is_low(left, worth) or bool(values_low),
        values_low=values_low,
        coming=money.total(coming),
        fill={value: count for value, count in fill.items() if count > 0},
    )


def _on_the_books(line: Timeline, pieces: Mapping[int, Chips]) -> Chips:
    """The chips as last seen by value, with the slips since."""
    chips = pieces.get(line.first.record, {})
    for event in line.events:
        if event.form == ESTIMATE:
            chips = pieces.get(event.record, chips)
        elif event.form in SLIPS:
            slip = pieces[event.record]
            chips = money.combined(chips, {value: MOVES[event.form] * n for value, n in slip.items()})
    return chips
