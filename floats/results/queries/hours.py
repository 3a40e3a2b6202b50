"""A table's running result through the day: the hourly tracker, and the table report sheet."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import accumulate, groupby

from casino.house.models import Currency, Day, House, Shift
from casino.house.roles import FLOOR_READERS
from casino.records.models import Record, in_effect
from casino.records.record_types import RECORD_TYPES
from floats.results.models import ESTIMATE
from floats.results.queries.days import known
from floats.results.queries.float_levels import CLICK, Event, Timeline, moved, timelines
from floats.slips.queries import CREDIT, FILL
from tables.floor.models import Click, Period, Pit, Table

HOUR = timedelta(hours=1)
# A day that was left open for longer than this shows only the hours in which something was read.
MOST_HOURS = 36
# The table report sheet also lists whatever is in the same register as one of these forms.
NOTED_FORMS = ("incident", "dispute", "lid")


@dataclass(frozen=True)
class Point:
    """A table at one reading or count. The drop and the result run from its first period shown."""

    record: int
    at: datetime
    is_count: bool
    float: int
    drop: int
    result: int


@dataclass(frozen=True)
class HourCell:
    hour: datetime
    # The hour's latest. None where the table was not read.
    point: Point | None
    # Since the table's previous figure.
    change: int | None
    in_play: bool


@dataclass(frozen=True)
class TableHours:
    table: Table
    cells: Sequence[HourCell]
    latest: Point | None


@dataclass(frozen=True)
class HourTotal:
    """One currency at one hour. Each table gives its latest figure, and None means that none has any."""

    hour: datetime
    float: int | None
    drop: int | None
    result: int | None
    change: int | None
    # Tables in play that have no figure yet, and so are left out.
    unknown: int
    # Tables in play whose figure is from an earlier hour.
    carried: int


@dataclass(frozen=True)
class CurrencyHours:
    currency: Currency
    sums: Sequence[HourTotal]


@dataclass(frozen=True)
class Tracker:
    hours: Sequence[datetime]
    tables: Sequence[TableHours]
    totals: Sequence[CurrencyHours]


def tracker(
    shifts: Iterable[Shift], *, pit: Pit | None = None, as_of: int | None = None, zone: tzinfo | None = None
) -> Tracker:
    zone = zone or House.get().zone
    periods = Period.objects.filter(shift__in=shifts)
    lines = timelines(periods.filter(pit=pit) if pit else periods, as_of)
    by_table = {table: list(own) for table, own in groupby(lines, lambda line: line.period.table)}
    read = {table: _by_hour(list(_points(own)), zone) for table, own in by_table.items()}
    hours = _hours({hour for found in read.values() for hour in found})
    tables = [_table_hours(table, own, read[table], hours, zone) for table, own in by_table.items()]
    currencies = sorted({table.currency for table in by_table}, key=lambda currency: currency.pk)
    totals = [
        CurrencyHours(c, list(_hour_totals([t for t in tables if t.table.currency == c]))) for c in currencies
    ]
    return Tracker(hours, tables, totals)


def in_report(shifts: Sequence[Shift], *, as_of: int, zone: tzinfo | None = None) -> Tracker:
    """From the start of these shifts, as it stood at that journal entry.

    A currency in which nothing was clicked all day has no totals: its whole drop would show as a loss.
    """
    found = tracker(shifts, as_of=as_of, zone=zone)
    periods = Period.objects.filter(shift__day__in={shift.day_id for shift in shifts}).values("pk")
    clicks = Click.objects.filter(in_effect(as_of, through="record"), record__period__in=periods)
    clicked = set(clicks.order_by().values_list("record__currency", flat=True).distinct())
    return replace(found, totals=[series for series in found.totals if series.currency.pk in clicked])


def hour_of(moment: datetime, zone: tzinfo) -> datetime:
    """The nearest hour on the house's clock. It is in UTC, so an hour that the clock repeats is two."""
    local = (moment.astimezone(UTC) + HOUR / 2).astimezone(zone)
    return local.replace(minute=0, second=0, microsecond=0).astimezone(UTC)


def _points(lines: Sequence[Timeline]) -> Iterator[Point]:
    """result = drop + credits − fills + float − opening, with the results of the table's earlier periods."""
    drop = before = 0
    for line in lines:
        level = line.first.amount
        for event in line.events:
            level += moved([event])
            drop += event.amount if event.form == CLICK else 0
            if event.form == ESTIMATE:
                yield _point(event, drop, before + event.amount - level)
        if line.last:
            before += line.last.amount - level
            yield _point(line.last, drop, before)


def _point(event: Event, drop: int, result: int) -> Point:
    return Point(event.record, event.at, event.form != ESTIMATE, event.amount, drop, result)


def _by_hour(read: Sequence[Point], zone: tzinfo) -> dict[datetime, Point]:
    """A figure is never shown later than the next one, which a clock that was put back would do."""
    times = [*accumulate((point.at for point in reversed(read)), min)][::-1]
    return {hour_of(at, zone): point for at, point in zip(times, read, strict=True)}


def _hours(read: set[datetime]) -> list[datetime]:
    span = (max(read) - min(read)) // HOUR if read else 0
    between = {min(read) + n * HOUR for n in range(span)} if span <= MOST_HOURS else set()
    return sorted(read | between)


def _table_hours(
    table: Table,
    lines: Sequence[Timeline],
    read: Mapping[datetime, Point],
    hours: Sequence[datetime],
    zone: tzinfo,
) -> TableHours:
    spans = [(hour_of(line.first.at, zone), line.last and hour_of(line.last.at, zone)) for line in lines]
    cells, latest = [], None
    for hour in hours:
        point = read.get(hour)
        change = point.result - (latest.result if latest else 0) if point else None
        in_play = any(start < hour and (end is None or hour <= end) for start, end in spans)
        cells.append(HourCell(hour, point, change, in_play))
        latest = point or latest
    return TableHours(table, cells, latest)


def _hour_totals(tables: Sequence[TableHours]) -> Iterator[HourTotal]:
    standing: dict[int, Point] = {}
    for column in zip(*(table.cells for table in tables), strict=True):
        standing |= {n: cell.point for n, cell in enumerate(column) if cell.point}
        unread = [n for n, cell in enumerate(column) if cell.in_play and not cell.point]
        carried = sum(n in standing for n in unread)
        out = [standing[n] for n, cell in enumerate(column) if cell.point or (cell.in_play and n in standing)]
        yield HourTotal(
            hour=column[0].hour,
            float=known(point.float for point in out),
            drop=known(point.drop for point in standing.values()),
            result=known(point.result for point in standing.values()),
            change=known(cell.change for cell in column),
            unknown=len(unread) - carried,
            carried=carried,
        )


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
class SheetPeriod:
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
    parts: Sequence[SheetPeriod]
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
    """The inspector's table report sheet: one table's day, line by line, from its forms."""
    lines = timelines(Period.objects.filter(table=table, shift__day=day))
    read = list(_points(lines))
    results, parts = {point.record: point.result for point in read}, list[SheetPeriod]()
    for line in lines:
        parts.append(_sheet_period(line, results, drop=sum(part.drop for part in parts)))
    registers = {RECORD_TYPES[code].register for code in NOTED_FORMS}
    forms = [
        code
        for code, record_type in RECORD_TYPES.items()
        if record_type.register in registers and record_type.readers >= FLOOR_READERS
    ]
    # Filter on the day. With the index on `table` or `form`, SQLite reads all their history.
    days = Record.objects.in_effect().filter(shift__in=day.shifts.values("pk"), audience__in=forms)
    noted = [r for r in days.order_by("happened_at", "pk") if r.table_id == table.pk and r.form in forms]
    return TableReport(table, day, parts, read[-1] if read else None, noted)


def _sheet_period(line: Timeline, results: dict[int, int], *, drop: int) -> SheetPeriod:
    fills, credits, clicked = (
        sum(event.amount for event in line.events if event.form == form) for form in (FILL, CREDIT, CLICK)
    )
    lines = [_sheet_line([line.first], drop, None)]
    for run in _runs([*line.events, *([line.last] if line.last else [])]):
        drop += sum(event.amount for event in run if event.form == CLICK)
        lines.append(_sheet_line(run, drop, results.get(run[-1].record)))
    closing = line.last.amount if line.last else None
    return SheetPeriod(line.period, line.first.amount, fills, credits, clicked, closing, lines)


def _runs(events: Sequence[Event]) -> Iterator[list[Event]]:
    """Clicker entries with nothing between them make one line."""
    for _, run in groupby(events, lambda event: event.form == CLICK or str(event.record)):
        yield list(run)


def _sheet_line(run: Sequence[Event], drop: int, result: int | None) -> SheetLine:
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
