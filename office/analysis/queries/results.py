"""Results over any span, as they stand now, and the list of daily results."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from typing import Any

from casino.house.models import Currency, folded
from casino.house.queries import first_day
from casino.records import journal
from casino.records.models import Record
from casino.rules import money
from floats.results.queries.kept import DailyLine
from office.reports.figures import (
    DailyResult,
    Span,
    Sum,
    game_name,
    grouped,
    total,
)
from office.reports.queries.results import PlayedAndImported, import_records
from tables.floor.models import Table


class ResultReader(PlayedAndImported):
    def __init__(self, whole: Span) -> None:
        super().__init__(whole, imports_before=first_day())
        self.currencies = Currency.objects.in_bulk()
        self.tables = {table.name: table for table in Table.objects.all()}
        self._by_month: dict[tuple[date, date], list[DailyLine]] = {}

    def by_month(self, span: Span) -> list[DailyLine]:
        """Added up for each month. A report asks for the same spans several times."""
        if span.ends not in self._by_month:
            self._by_month[span.ends] = self.summed(span, cuts=[d for d in span.days()[1:] if d.day == 1])
        return self._by_month[span.ends]

    def sums(self, span: Span) -> dict[int, Sum]:
        """By the currency's id."""
        return {key: total(own) for key, own in grouped(self.by_month(span), lambda n: n.currency).items()}

    def begins(self) -> date | None:
        """The first day that there can be a result for."""
        return self._imported.order_by("date").values_list("date", flat=True).first() or first_day()

    def table_order(self, name: str) -> tuple[bool, int, str]:
        """As they were set up, and then those known only from imports."""
        table = self.tables.get(name)
        return table is None, table.pk if table else 0, name


@contextmanager
def read_results(whole: Span) -> Iterator[ResultReader]:
    """Everything read inside this block is of one moment."""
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
