"""Results over any span: from kept figures, from the records of days that have none, and from imports."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db import models
from django.db.models import Count, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from casino.house.models import Currency, Day, folded
from casino.house.queries import first_day
from casino.records import journal
from casino.records.models import Record, Revision
from casino.rules import money
from floats.results.queries.days import results_by_day
from office.analysis.models import KeptFigure
from office.reports.figures import (
    DailyResult,
    Span,
    Subtotal,
    Sum,
    game_name,
    grouped,
    total,
)
from office.reports.queries.results import import_records, imported_results
from tables.floor.models import Table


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
