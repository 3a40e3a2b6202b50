"""The overview: a month and a year, each compared with an earlier one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from django.db.models import QuerySet

from casino.house.models import Currency, ShiftPattern, Staff
from casino.records.models import Notice
from casino.records.notices import open_notices
from casino.records.queries import readable_notices
from floats.results.queries.kept import DailyLine
from office.analysis.queries.results import ResultReader
from office.reports.figures import (
    ONE_DAY,
    DailyResult,
    Span,
    Sum,
    game_name,
    grouped,
    month_end,
    total,
)
from office.reports.queries.days import Calendar
from tables.floor.models import Game

MONTH, YEAR = "month", "year"
PREVIOUS, LAST_YEAR = "previous", "last_year"
NOTHING = Sum.of([])


@dataclass(frozen=True)
class OverviewOptions:
    calendar: Calendar
    month: date
    # What the detail covers.
    span: str = MONTH
    # What the month is compared with. A year is always compared with the year before.
    against: str = PREVIOUS

    @property
    def is_current(self) -> bool:
        return month_end(self.month) >= self.calendar.finished

    @property
    def spans(self) -> dict[str, tuple[Span, Span]]:
        """Each with the span that it is compared with."""
        month = self.calendar.to_date(self.month, self.month)
        year = self.calendar.to_date(self.month.replace(month=1), self.month)
        return {
            MONTH: (month, month.months_back(12 if self.against == LAST_YEAR else 1)),
            YEAR: (year, year.months_back(12)),
        }

    @property
    def converted_spans(self) -> dict[str, Span]:
        today = {"today": Span(self.calendar.today, self.calendar.today)} if self.is_current else {}
        return today | {MONTH: self.spans[MONTH][0]}

    @property
    def whole(self) -> Span:
        until = self.calendar.today if self.is_current else month_end(self.month)
        return Span(date(self.month.year - 1, 1, 1), until)


@dataclass(frozen=True)
class Comparison:
    name: str
    span: Span
    span_before: Span
    now: Sum
    before: Sum
    # The filters that find its results in the list of daily results.
    filters: Mapping[str, str]
    code: str = ""

    @property
    def is_comparable(self) -> bool:
        return all(each.win is not None and not each.pending for each in (self.now, self.before))

    @property
    def change(self) -> int | None:
        """The change in the win."""
        return (self.now.win or 0) - (self.before.win or 0) if self.is_comparable else None


@dataclass(frozen=True)
class Step:
    """A day of the month, or a month of the year."""

    span: Span
    tables: Mapping[str, Sum]
    total: Sum


@dataclass(frozen=True)
class Detail:
    """One currency's month or year, broken down."""

    currency: Currency
    whole: Comparison
    # By `table`, `game` and `shift`.
    groups: Mapping[str, Sequence[Comparison]]
    steps: Sequence[Step]
    steps_before: Sequence[Step]

    @property
    def tables(self) -> list[str]:
        return [line.name for line in self.groups["table"] if line.now]


def headlines_of(reader: ResultReader, options: OverviewOptions) -> dict[Currency, list[Comparison]]:
    """A day is compared with the same weekday a week before."""
    lines: list[tuple[str, str, tuple[Span, Span], dict[int, Sum], dict[int, Sum]]] = []
    if options.is_current:
        today = options.calendar.today
        recent = reader.rows(Span(today - 8 * ONE_DAY, today))
        for code, name, day in (("today", "Today", today), ("yesterday", "Yesterday", today - ONE_DAY)):
            earlier = day - 7 * ONE_DAY
            sums = _of_day(recent, day), _of_day(recent, earlier)
            lines.append((code, name, (Span(day, day), Span(earlier, earlier)), *sums))
    for code, (span, before) in options.spans.items():
        name = (
            "Month" if code == MONTH and span.until == month_end(options.month) else f"{code.title()} to date"
        )
        lines.append((code, name, (span, before), reader.sums(span), reader.sums(before)))
    played = {pk for *_, now, before in lines for pk in (*now, *before)}
    return {
        currency: [
            Comparison(
                name, *spans, now.get(pk, NOTHING), was.get(pk, NOTHING), {"currency": currency.code}, code
            )
            for code, name, spans, now, was in lines
        ]
        for pk, currency in sorted(reader.currencies.items())
        if pk in played
    }


def _of_day(rows: Sequence[DailyResult], day: date) -> dict[int, Sum]:
    own = grouped((row for row in rows if row.date == day), lambda row: row.currency)
    return {currency: total(each, one_day=True) for currency, each in own.items()}


def details_of(
    reader: ResultReader, options: OverviewOptions, currencies: Sequence[Currency]
) -> list[Detail]:
    spans = options.spans[options.span]
    days = [_for_steps(reader, span, options.span) for span in spans]
    shifts = [reader.summed(span, by_shift=True) for span in spans]
    pattern = {
        name: position for position, name in enumerate(ShiftPattern.objects.values_list("name", flat=True))
    }
    found = []
    for currency in currencies:
        own, own_shifts = (
            [[row for row in rows if row.currency == currency.pk] for rows in both] for both in (days, shifts)
        )
        groups = {
            "table": _comparisons(currency, spans, own, "table", reader.table_order),
            "game": _comparisons(currency, spans, own, "game", Game.values.index),
            "shift": _comparisons(
                currency, spans, own_shifts, "shift", lambda s: (pattern.get(s, len(pattern)), s)
            ),
        }
        whole = Comparison(
            f"All {currency}", *spans, total(own[0]), total(own[1]), {"currency": currency.code}
        )
        steps, before = (_steps(span, rows, options.span) for span, rows in zip(spans, own, strict=True))
        found.append(Detail(currency, whole, groups, steps, before))
    return found


def trends_of(reader: ResultReader, options: OverviewOptions, currencies: Sequence[Currency]) -> list[Detail]:
    """The month day by day, with no breakdown: all that its charts need."""
    spans = options.spans[MONTH]
    both = [grouped(reader.rows(span), lambda row: (row.currency, row.date)) for span in spans]
    found = []
    for currency in currencies:
        now, before = (
            [Step(Span(d, d), {}, total(rows.get((currency.pk, d), []), one_day=True)) for d in span.days()]
            for span, rows in zip(spans, both, strict=True)
        )
        sums = [Sum.of(part for step in steps for part in step.total.parts) for steps in (now, before)]
        whole = Comparison(f"All {currency}", *spans, sums[0], sums[1], {"currency": currency.code})
        found.append(Detail(currency, whole, {}, now, before))
    return found


def _for_steps(reader: ResultReader, span: Span, kind: str) -> Sequence[DailyResult | DailyLine]:
    return reader.rows(span) if kind == MONTH else reader.by_month(span)


def _comparisons(
    currency: Currency,
    spans: tuple[Span, Span],
    both: Sequence[Sequence[DailyResult | DailyLine]],
    by: str,
    order: Callable[[str], int | tuple[object, ...]],
) -> list[Comparison]:
    now, before = (grouped(rows, lambda row: str(getattr(row, by))) for rows in both)
    return [
        Comparison(
            game_name(key) if by == "game" else key,
            *spans,
            total(now.get(key, [])),
            total(before.get(key, [])),
            {"currency": currency.code, by: key},
            key,
        )
        for key in sorted({*now, *before}, key=order)
    ]


def _steps(span: Span, rows: Sequence[DailyResult | DailyLine], kind: str) -> list[Step]:
    one_day = kind == MONTH
    by_start = grouped(rows, lambda row: row.date if one_day else row.date.replace(day=1))
    steps = []
    for start in (day for day in span.days() if one_day or day.day == 1):
        own = by_start.get(start, [])
        tables = {
            name: total(each, one_day=one_day) for name, each in grouped(own, lambda r: r.table).items()
        }
        until = start if one_day else min(month_end(start), span.until)
        steps.append(Step(Span(start, until), tables, total(own, one_day=one_day)))
    return steps


def begins_late(reader: ResultReader, options: OverviewOptions) -> date | None:
    """The first day with results, if it cuts short a period that the month or the year is compared with."""
    first = reader.begins()
    cut_short = first and any(before.since < first <= before.until for _, before in options.spans.values())
    return first if cut_short else None


def open_exceptions(staff: Staff) -> QuerySet[Notice]:
    return (open_notices() & readable_notices(staff)).filter(is_exception=True)
