"""Results over any span, and the overview and the monthly report that are made of them.

Results come from kept figures, from the records of days that have none, and from imports.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any

from django.db import models
from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.formats import date_format

from casino.house.models import Currency, Day, House, ShiftPattern, Staff, folded
from casino.house.queries import cut_over, first_day
from casino.house.roles import Role
from casino.records import journal
from casino.records.models import Acknowledgement, JournalEntry, Notice, Record, Revision, SetupChange
from casino.records.notices import open_notices
from casino.records.queries import readable, readable_notices
from casino.rules import money
from floats.results.queries.days import results_by_day
from office.analysis.models import KeptFigure
from office.reports.figures import (
    ONE_DAY,
    DailyResult,
    Span,
    Subtotal,
    Sum,
    add_months,
    game_name,
    grouped,
    month_end,
    total,
)
from office.reports.queries.days import Calendar, ReportedException
from office.reports.queries.results import import_records, imported_results
from tables.floor.models import Game, Table

MONTH, YEAR = "month", "year"
PREVIOUS, LAST_YEAR = "previous", "last_year"
NOTHING = Sum.of([])


def unkept_days(span: Span | None = None) -> QuerySet[Any]:
    """Days whose figures are not kept, or are stale. `revised` is the id of the newest revision, or 0."""
    newest = Revision.objects.filter(day=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    days = Day.objects.filter(date__range=span.ends) if span is not None else Day.objects.all()
    stamped = days.annotate(revised=Coalesce(Subquery(newest), 0), stamp=Coalesce("kept__revision", -1))
    return stamped.exclude(revised=F("stamp"))


def results_from_records(days: Sequence[Day]) -> list[DailyResult]:
    found = results_by_day(days, by_shift=True) if days else {}
    return [
        DailyResult(day.date, shift, row.table.name, row.game, row.currency.pk, row.basis, row.drop, row.win)
        for day in days
        for row in (*found[day.pk].tables, *found[day.pk].shifts)
        for shift in [row.shift.name if row.shift else ""]
    ]


class ResultReader:
    """Reads the results within one span. Every span that it is asked for must lie inside that one."""

    def __init__(self, whole: Span) -> None:
        days = list(unkept_days(whole))
        self._from_records = results_from_records(days)
        self._kept = KeptFigure.objects.filter(day__day__withdrawn=None).exclude(
            day__in=[day.pk for day in days]
        )
        self._imported = imported_results(before=first_day())
        self.currencies = Currency.objects.in_bulk()
        self.tables = {table.name: table for table in Table.objects.all()}

    def rows(self, span: Span, *, by_shift: bool = False) -> list[DailyResult]:
        """In order of date. Imported days have no shifts."""
        kept = self._kept.exclude(shift="") if by_shift else self._kept.filter(shift="")
        sources: list[QuerySet[Any]] = [kept] if by_shift else [kept, self._imported]
        found = [row for row in self._from_records if row.date in span and bool(row.shift) == by_shift]
        for source in sources:
            found += map(
                DailyResult._make, source.filter(date__range=span.ends).values_list(*DailyResult._fields)
            )
        return sorted(found, key=lambda row: row.date)

    def sums(self, span: Span) -> dict[int, Sum]:
        """By the currency's id. The database adds them up, so a year costs little more than a month."""
        parts: dict[int, list[Subtotal]] = defaultdict(list)
        for row in self._from_records:
            if row.date in span and not row.shift:
                parts[row.currency].append(Subtotal(row.basis, 1, row.drop, row.win))
        sources: list[QuerySet[Any]] = [self._kept.filter(shift=""), self._imported]
        for source in sources:
            groups = source.filter(date__range=span.ends).values_list("currency", "basis")
            for currency, basis, results, *amounts in groups.annotate(
                Count("pk"), models.Sum("drop"), models.Sum("win")
            ):
                drop, win = (None if amount is None else int(amount) for amount in amounts)
                parts[currency].append(Subtotal(basis, results, drop, win))
        return {currency: Sum.of(own) for currency, own in parts.items()}

    def begins(self) -> date | None:
        """The first day that there can be a result for."""
        return self._imported.order_by("date").values_list("date", flat=True).first() or first_day()

    def table_order(self, name: str) -> tuple[bool, int, str]:
        """As they were set up, and then those known only from imports."""
        table = self.tables.get(name)
        return table is None, table.pk if table else 0, name


@contextmanager
def read_results(whole: Span) -> Iterator[ResultReader]:
    """Everything read inside this block is of one moment. Call `keep_figures` first, or it may be slow."""
    with journal.snapshot():
        yield ResultReader(whole)


@dataclass(frozen=True)
class ListedResult:
    row: DailyResult
    currency: Currency
    # The import that it came from.
    record: Record | None

    @property
    def hold(self) -> Any:
        return money.hold(self.row.win, self.row.drop)

    @property
    def game_name(self) -> str:
        return game_name(self.row.game)


@dataclass(frozen=True)
class ResultList:
    span: Span
    results: list[ListedResult]

    @property
    def totals(self) -> list[tuple[Currency, Sum]]:
        one_day, by_currency = self.span.since == self.span.until, grouped(self.results, lambda r: r.currency)
        return [(key, total((r.row for r in own), one_day=one_day)) for key, own in by_currency.items()]


def daily_results(span: Span, filters: Mapping[str, Any]) -> ResultList:
    wanted = {name: folded(filters[name]) for name in ("table", "game", "shift", "basis") if name in filters}
    with read_results(span) as reader:
        rows = reader.rows(span, by_shift="shift" in filters)
        records = import_records(span)
    rows = [row for row in rows if all(folded(getattr(row, name)) == text for name, text in wanted.items())]
    rows = [row for row in rows if "currency" not in filters or row.currency == filters["currency"].pk]
    rows.sort(key=lambda row: (row.date, reader.table_order(row.table)))
    found = [ListedResult(r, reader.currencies[r.currency], records.get((r.date, r.table))) for r in rows]
    return ResultList(span, found)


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
    days, shifts = ([reader.rows(span, by_shift=split) for span in spans] for split in (False, True))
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


def _comparisons(
    currency: Currency,
    spans: tuple[Span, Span],
    both: Sequence[Sequence[DailyResult]],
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


def _steps(span: Span, rows: Sequence[DailyResult], kind: str) -> list[Step]:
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


@dataclass(frozen=True)
class Voided:
    record: Record
    # The void, or the correction that took its place.
    by: Record


@dataclass(frozen=True)
class Voider:
    """A person who voided a form, or wrote one that was voided."""

    name: str
    # Forms that this person voided or corrected, and forms of theirs that anyone did.
    made: int
    own: int


@dataclass(frozen=True)
class Controls:
    """What a month's review covers besides results."""

    exceptions: Sequence[ReportedException]
    voids: Sequence[Voided]
    changes: Sequence[SetupChange]
    # As they were at the end of the month, or are now if it is not over.
    staff: Sequence[Staff]

    @property
    def roles(self) -> list[tuple[str, list[Staff]]]:
        return [(role.label, [person for person in self.staff if role in person.roles]) for role in Role]

    @property
    def voiders(self) -> list[Voider]:
        """Most voids first."""
        made = grouped(self.voids, lambda void: void.by.author_id)
        own = grouped(self.voids, lambda void: void.record.author_id)
        names = {r.author_id: r.author_name for void in self.voids for r in (void.record, void.by)}
        found = [Voider(name, len(made.get(pk, [])), len(own.get(pk, []))) for pk, name in names.items()]
        return sorted(found, key=lambda voider: (-voider.made, -voider.own, voider.name))


@dataclass(frozen=True)
class MonthlyReport:
    """It is never archived, and shows things as they are when it is made."""

    house: House
    options: OverviewOptions
    anchor: str
    at: datetime
    headlines: dict[Currency, list[Comparison]]
    details: Sequence[Detail]
    year: Sequence[Detail]
    days: Sequence[DailyResult]
    currencies: dict[int, Currency]
    controls: Controls
    begins: date | None

    @property
    def span(self) -> Span:
        return self.options.spans[MONTH][0]

    @property
    def is_whole(self) -> bool:
        return self.span.until == month_end(self.options.month)

    @property
    def title(self) -> str:
        return f"Monthly report, {date_format(self.options.month, 'F Y')}"


def monthly_report(options: OverviewOptions, staff: Staff) -> MonthlyReport:
    with read_results(options.whole) as reader:
        headlines = {
            currency: [line for line in lines if line.code in (MONTH, YEAR)]
            for currency, lines in headlines_of(reader, options).items()
        }
        return MonthlyReport(
            house=House.get(),
            options=options,
            anchor=journal.anchor(),
            at=timezone.now(),
            headlines=headlines,
            details=details_of(reader, replace(options, span=MONTH), list(headlines)),
            year=details_of(reader, replace(options, span=YEAR), list(headlines)),
            days=reader.rows(options.spans[MONTH][0]),
            currencies=reader.currencies,
            controls=_controls(options.month, staff),
            begins=begins_late(reader, options),
        )


def _controls(month: date, staff: Staff) -> Controls:
    """An exception belongs to its gaming day. All else belongs to the month in which it was done."""
    zone, clock = House.get().zone, cut_over()
    start, end = (datetime.combine(first, clock, zone) for first in (month, add_months(month, 1)))
    in_month = Q(day__date__range=(month, month_end(month))) | Q(day=None, at__gte=start, at__lt=end)
    notices = readable_notices(staff).filter(in_month, is_exception=True)
    ended = Acknowledgement.objects.filter(notice__in=notices).in_bulk()
    raised: Sequence[Notice] = list(notices.select_related("day").order_by("pk"))
    voided = readable(staff).filter(
        standing__voided_by__recorded_at__gte=start, standing__voided_by__recorded_at__lt=end
    )
    return Controls(
        exceptions=[ReportedException(notice, ended.get(notice.pk)) for notice in raised],
        voids=[
            Voided(record, record.standing.voided_by)
            for record in voided.select_related("standing__voided_by__standing").order_by(
                "standing__void_entry", "pk"
            )
            if record.standing.voided_by
        ],
        changes=list(SetupChange.objects.filter(at__gte=start, at__lt=end).order_by("pk")),
        staff=_staff_before(end),
    )


def _staff_before(moment: datetime) -> list[Staff]:
    """Unsaved copies of those who worked here then, replayed from the journal."""
    table = Staff._meta.db_table
    changes = JournalEntry.objects.filter(
        entry__in=SetupChange.objects.filter(at__lt=moment).values("entry"), text__contains=f'["{table}",'
    )
    people: dict[int, dict[str, Any]] = {}
    for text in changes.order_by("entry").values_list("text", flat=True):
        for written, columns, *key in json.loads(text)["writes"]:
            if written == table:
                people.setdefault(key[0] if key else columns["id"], {}).update(columns)
    return sorted((Staff(**each) for each in people.values() if each["active"]), key=lambda one: one.number)
