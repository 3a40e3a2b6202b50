"""Results over months and years, played and imported, and the holds that a report shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from math import inf
from typing import Any

from django.db.models import BigIntegerField, QuerySet, Value
from django.db.models.functions import Cast
from django.utils import timezone

from casino.house.models import Currency, Day, House, Shift, long_date
from casino.house.queries import first_day
from casino.records.models import Record, in_effect
from casino.tabular import bare
from floats.results.queries.days import (
    COUNTED,
    ESTIMATED,
    PENDING,
    Result,
    Total,
    known,
    results,
    totals,
)
from floats.results.queries.kept import DailyLine, PlayedDays, summed
from office.reports.figures import IMPORTED, DailyResult, Span, game_name, grouped, total
from office.reports.models import ImportedResult, ResultImport
from office.reports.record_types import ResultImportType
from tables.floor.models import Game, Table


def result_imports() -> QuerySet[ResultImport]:
    """Newest first, withdrawn ones too."""
    return ResultImport.objects.select_related("record__standing").order_by("-record")


def _imports_in_effect(as_of: int | None = None) -> QuerySet[ResultImport]:
    # Naming the form lets SQLite find these few without reading every record's standing.
    return result_imports().filter(in_effect(as_of, through="record"), record__form=ResultImportType.code)


def imported_results(*, before: date | None, as_of: int | None = None) -> QuerySet[Any]:
    """With the columns of a `DailyResult`. `before` is the first gaming day: from then on, play counts."""
    in_force = list(_imports_in_effect(as_of).values_list("record", flat=True))
    found = ImportedResult.objects.filter(record__in=in_force, date__lt=before or date.max)
    return found.annotate(shift=Value(""), basis=Value(IMPORTED))


def import_records(span: Span) -> dict[tuple[date, str], Record]:
    """The import that each result came from, by date and table."""
    found = imported_results(before=first_day()).filter(date__range=span.ends)
    records = {each.record.pk: each.record for each in _imports_in_effect()}
    return {(day, table): records[key] for day, table, key in found.values_list("date", "table", "record")}


def cut_off(now: datetime | None = None) -> date:
    """Only days before this one can be imported."""
    return first_day() or timezone.localdate(now, House.get().zone)


@dataclass(frozen=True)
class Batch:
    """The results in one file, with its name and SHA-256."""

    name: str
    digest: str
    rows: list[DailyResult]

    @property
    def span(self) -> Span:
        return Span(min(row.date for row in self.rows), max(row.date for row in self.rows))


def clashes(batch: Batch) -> list[str]:
    """A message for each import that already holds some of the batch. A table's day is imported once."""
    known = {(day, bare(table)): record for (day, table), record in import_records(batch.span).items()}
    repeated = [row for row in batch.rows if (row.date, bare(row.table)) in known]
    return [
        f"{record} already holds {len(own):,} of these results, from {own[0].table} on "
        f"{long_date(own[0].date)}. Withdraw it, or take them out of the file."
        for record, own in grouped(repeated, lambda row: known[row.date, bare(row.table)]).items()
    ]


class PlayedAndImported:
    """The results within one span. Every span that it is asked for must lie inside that one."""

    def __init__(self, whole: Span, *, imports_before: date | None, as_of: int | None = None) -> None:
        self._played = PlayedDays(*whole.ends, as_of=as_of)
        self._imported = imported_results(before=imports_before, as_of=as_of)

    def rows(self, span: Span, *, by_shift: bool = False, besides: int = 0) -> list[DailyResult]:
        """In order of date. Imported days have no shifts. `besides` is a currency to leave out."""
        played = self._played.lines(*span.ends, by_shift=by_shift, besides=besides)
        found = [DailyResult._make(line[:8]) for line in played]
        if not by_shift:
            imported = self._imported.filter(date__range=span.ends).exclude(currency=besides)
            found += map(DailyResult._make, imported.values_list(*DailyResult._fields))
        return sorted(found, key=lambda row: row.date)

    def summed(self, span: Span, *, cuts: Sequence[date] = (), by_shift: bool = False) -> list[DailyLine]:
        """Added up by the database, so that a year costs little more than a month. No sum spans a cut."""
        starts = [span.since, *cuts]
        found = self._played.sums(starts, span.until, by_shift=by_shift)
        if not by_shift:
            unknown = Cast(Value(None), BigIntegerField())
            imported = self._imported.filter(date__range=span.ends).annotate(tips=unknown, antes=unknown)
            found += summed(imported, starts)
        return found


@dataclass(frozen=True)
class TotalToDate(Total):
    # How many of its daily results were imported.
    imported: int


def totals_to_date(span: Span) -> list[TotalToDate]:
    """One for each currency that has results."""
    found = PlayedAndImported(span, imports_before=first_day()).summed(span)
    by_currency = grouped(found, lambda each: each.currency)
    return [
        total_to_date(by_currency[pk], c)
        for pk, c in sorted(Currency.objects.in_bulk().items())
        if pk in by_currency
    ]


def total_to_date(results: Sequence[DailyLine], currency: Currency) -> TotalToDate:
    """Of one or more results in this currency. Its basis is the weakest of theirs."""
    whole = total(results)
    done = [each for each in results if each.basis != PENDING]
    return TotalToDate(
        currency=currency,
        drop=whole.drop,
        win=whole.win,
        tips=known(each.tips for each in done),
        antes=known(each.antes for each in done),
        basis=max(whole.bases, key=(COUNTED, IMPORTED, ESTIMATED, PENDING).index),
        pending=whole.pending,
        imported=sum(each.results for each in results if each.basis == IMPORTED),
    )


@dataclass(frozen=True)
class Hold:
    """A table's line; without a table, a game's; without either, the whole currency's."""

    currency: Currency
    game: str | None
    # A name, because an imported table may be long gone.
    table: str | None
    # None for a span in which nothing of this line was in play.
    spans: Mapping[str, Total | None]

    @property
    def name(self) -> str:
        return self.table or (game_name(self.game) if self.game else f"All {self.currency}")


def spans_of(day: date) -> dict[str, Span]:
    firsts = {"shift": day, "day": day, "month": day.replace(day=1), "year": day.replace(month=1, day=1)}
    return {name: Span(first, day) for name, first in firsts.items()}


def holds(
    day: Day, shift: Shift | None, own: Sequence[Result], *, as_of: int, imports_before: date | None
) -> list[Hold]:
    """`own` is the report's row for each table. Each game follows its tables, and each currency its games."""
    today = {"shift": own, "day": results(day, as_of=as_of).tables} if shift else {"day": own}
    spans = spans_of(day.date)
    reader = PlayedAndImported(spans["year"], imports_before=imports_before or date.min, as_of=as_of)
    year = reader.summed(spans["year"], cuts=[spans["month"].since])
    currencies = Currency.objects.in_bulk()
    table_order = dict(Table.objects.values_list("name", "pk"))

    # A table can change its game within a day, so a shift may have a line that no whole day has.
    keys = {(row.currency.pk, row.game, row.table.name) for row in own}
    by_key = grouped(year, lambda each: (each.currency, each.game, each.table))

    def line(currency: Currency, game: str | None = None, table: str | None = None) -> Hold:
        def belongs(key: tuple[int, str, str]) -> bool:
            return key[0] == currency.pk and game in (None, key[1]) and table in (None, key[2])

        sums: dict[str, Total | None] = {}
        for name, rows in today.items():
            sums[name] = next(
                iter(totals(r for r in rows if belongs((r.currency.pk, r.game, r.table.name)))), None
            )
        for name in ("month", "year"):
            found = [
                each for key in filter(belongs, by_key) for each in by_key[key] if each.date in spans[name]
            ]
            sums[name] = total_to_date(found, currency) if found else None
        return Hold(currency, game, table, sums)

    lines = []
    in_order = sorted(
        keys | set(by_key), key=lambda k: (k[0], Game.values.index(k[1]), table_order.get(k[2], inf), k[2])
    )
    for pk, in_currency in grouped(in_order, lambda key: key[0]).items():
        for game, in_game in grouped(in_currency, lambda key: key[1]).items():
            lines += [line(currencies[pk], game, table) for table in [*(key[2] for key in in_game), None]]
        lines.append(line(currencies[pk]))
    return lines
