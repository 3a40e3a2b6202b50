"""The inspector's table report sheet: one table's day, line by line, gathered from its forms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from casino.house.models import Day
from casino.house.roles import FLOOR_READERS
from casino.records.models import Record
from casino.records.record_types import RECORD_TYPES
from floats.results.hourly import Point, points
from floats.results.timeline import CLICK, Event, Timeline, timelines
from floats.slips.queries import CREDIT, FILL
from tables.floor.models import Period, Table

# The registers that say what went on at a table, beside its money.
NOTED = ("Incidents", "Disputes", "Lids and boxes")


@dataclass(frozen=True)
class SheetLine:
    at: datetime
    # A form's code: a count, `click`, `fill`, `credit` or `hourly_estimate`.
    form: str
    title: str
    # None where several clicker entries are on one line.
    record: int | None
    by: str
    amount: int
    # For the day so far. A result is known only where the float was read or counted.
    drop: int
    result: int | None


@dataclass(frozen=True)
class Part:
    """One period."""

    period: Period
    opening: int
    fills: int
    credits: int
    drop: int
    # None while it is in play.
    closing: int | None
    lines: Sequence[SheetLine]


@dataclass(frozen=True)
class TableReport:
    table: Table
    day: Day
    parts: Sequence[Part]
    latest: Point | None
    noted: Sequence[Record]

    @property
    def fills(self) -> int:
        return sum(part.fills for part in self.parts)

    @property
    def credits(self) -> int:
        return sum(part.credits for part in self.parts)

    @property
    def drop(self) -> int:
        return sum(part.drop for part in self.parts)

    @property
    def in_play(self) -> bool:
        return any(part.closing is None for part in self.parts)


def table_report(table: Table, day: Day) -> TableReport:
    lines = timelines(Period.objects.filter(table=table, shift__day=day))
    read = list(points(lines))
    results, parts = {point.record: point.result for point in read}, list[Part]()
    for line in lines:
        parts.append(_part(line, results, drop=sum(part.drop for part in parts)))
    forms = [
        code
        for code, form in RECORD_TYPES.items()
        if form.register in NOTED and form.readers >= FLOOR_READERS
    ]
    # Found from the day: the table's or the form's own index would lead through all their history.
    days = Record.objects.in_effect().filter(shift__in=day.shifts.values("pk"), audience__in=forms)
    noted = [r for r in days.order_by("happened_at", "pk") if r.table_id == table.pk and r.form in forms]
    return TableReport(table, day, parts, read[-1] if read else None, noted)


def _part(line: Timeline, results: dict[int, int], *, drop: int) -> Part:
    fills, credits, clicked = (
        sum(event.amount for event in line.events if event.form == form) for form in (FILL, CREDIT, CLICK)
    )
    lines = [_line([line.first], drop, None)]
    for run in _runs([*line.events, *([line.last] if line.last else [])]):
        drop += sum(event.amount for event in run if event.form == CLICK)
        lines.append(_line(run, drop, results.get(run[-1].record)))
    closing = line.last.amount if line.last else None
    return Part(line.period, line.first.amount, fills, credits, clicked, closing, lines)


def _runs(events: Sequence[Event]) -> Iterator[list[Event]]:
    """Clicker entries with nothing between them make one line."""
    for _, run in groupby(events, lambda event: event.form == CLICK or str(event.record)):
        yield list(run)


def _line(run: Sequence[Event], drop: int, result: int | None) -> SheetLine:
    last, alone = run[-1], len(run) == 1
    return SheetLine(
        at=last.at,
        form=last.form,
        title=last.label if alone else f"{len(run)} clicker entries",
        record=last.record if alone else None,
        by=", ".join(dict.fromkeys(event.author for event in run)),
        amount=sum(event.amount for event in run),
        drop=drop,
        result=result,
    )
