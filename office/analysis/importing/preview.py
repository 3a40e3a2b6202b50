"""A file of daily results, read whole: what it would import, or all that is wrong with it."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime

from django.utils import timezone

from casino.house.models import Currency, House
from casino.house.models.days import long_date
from casino.house.queries import first_day
from casino.rules.settlement import Unreadable
from casino.tabular import address, bare
from office.analysis.importing.cells import RowReader
from office.analysis.importing.layout import MOST_RESULTS, Layout, layouts, refuse
from office.results.figures import Row, Sum, game_name, grouped, total
from office.results.queries import import_behind
from office.results.spans import Span

MOST_PROBLEMS = 30
_TOTAL = re.compile("(?:grand|sub|daily|monthly)?totals?|alltables|all|sum")


@dataclass(frozen=True)
class Batch:
    """What the import writes."""

    name: str
    digest: str
    rows: list[Row]

    @property
    def span(self) -> Span:
        return Span(min(row.date for row in self.rows), max(row.date for row in self.rows))


@dataclass(frozen=True)
class TableYear:
    year: int
    table: str
    game: str
    currency: Currency
    total: Sum
    # No table has this name now.
    is_former: bool

    @property
    def game_name(self) -> str:
        return game_name(self.game)


@dataclass
class Preview:
    batch: Batch
    years: list[TableYear] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Rows that cannot be read, and results that another import holds.
    faults: list[str] = field(default_factory=list)
    clashes: list[str] = field(default_factory=list)

    @property
    def problems(self) -> list[str]:
        found = [*self.clashes, *self.faults]
        more = [f"And {len(found) - MOST_PROBLEMS:,} more."] if len(found) > MOST_PROBLEMS else []
        return found[:MOST_PROBLEMS] + more


def cut_off(now: datetime | None = None) -> date:
    """Only days before this one can be imported."""
    return first_day() or timezone.localdate(now, House.get().zone)


def read(content: bytes, *, name: str, currency: Currency | None = None, date_order: str = "") -> Preview:
    sheets, others = layouts(content)
    filled = sum(any(cells) for sheet in sheets for _, cells in sheet.rows)
    if filled > MOST_RESULTS:
        raise refuse(f"The file has more than {MOST_RESULTS:,} rows. Split it, by year for instance.")
    reader = RowReader(sheets, currency=currency, date_order=date_order, before=cut_off())
    found: dict[tuple[date, str], dict[str, tuple[str, Row]]] = {}
    problems: list[str] = []
    skipped: Counter[str] = Counter()
    for sheet in sheets:
        for number, cells in sheet.rows:
            if why := _not_a_result(sheet, cells):
                skipped[why] += any(cell.strip() for cell in cells)
                continue
            try:
                row = reader.read(sheet, cells)
                shifts = found.setdefault((row.date, row.table), {})
                _check_new(row, shifts)
                shifts[row.shift] = _place(sheet, number, "date"), row
            except Unreadable as fault:
                problems.append(f"{_place(sheet, number, fault.column)}: {fault}")
    rows = [_whole_day([row for _, row in shifts.values()]) for _, shifts in sorted(found.items())]
    if not rows and not problems:
        raise refuse("There are no results below the header.")
    preview = Preview(Batch(name, hashlib.sha256(content).hexdigest(), rows))
    preview.faults, preview.clashes = problems, clashes(preview.batch) if rows else []
    preview.notes = [f"Left out, {why}: {n:,} row{'s' * (n > 1)}." for why, n in skipped.items() if n]
    preview.notes += [f"Sheet “{other}” has no such header, and is left out." for other in others]
    if reader.amounts.leant_on_shown:
        preview.notes.append(f"Amounts are read with “{reader.amounts.shown}” as the decimal mark.")
    currencies = {each.pk: each for each in reader.currencies.values()}
    years = grouped(rows, lambda row: (row.date.year, row.currency, row.table, row.game))
    preview.years = [
        TableYear(year, table, game, currencies[pk], total(own), table not in reader.tables)
        for (year, pk, table, game), own in sorted(years.items())
    ]
    return preview


def clashes(batch: Batch) -> list[str]:
    """A table's day is imported once."""
    known = {(day, bare(table)): record for (day, table), record in import_behind(batch.span).items()}
    repeated = [row for row in batch.rows if (row.date, bare(row.table)) in known]
    return [
        f"{record} already holds {len(own):,} of these results, from {own[0].table} on "
        f"{long_date(own[0].date)}. Withdraw it, or take them out of the file."
        for record, own in grouped(repeated, lambda row: known[row.date, bare(row.table)]).items()
    ]


def _not_a_result(sheet: Layout, cells: list[str]) -> str:
    if not sheet.cell(cells, "drop") and not sheet.cell(cells, "win"):
        return "with neither a drop nor a win"
    names = (bare(sheet.cell(cells, column)) for column in ("date", "table", "shift"))
    return "as totals" if any(map(_TOTAL.fullmatch, names)) else ""


def _check_new(row: Row, shifts: dict[str, tuple[str, Row]]) -> None:
    """A table's day is one row, or one row for each shift."""
    for place, other in shifts.values():
        if row.shift == other.shift or not (row.shift and other.shift) or row.currency != other.currency:
            raise Unreadable(
                f"{row.table} on {long_date(row.date)} is also given at {place}. Keep one.", "date"
            )


def _whole_day(shifts: list[Row]) -> Row:
    whole = total(shifts)
    return shifts[-1]._replace(shift="", drop=whole.drop, win=whole.win)


def _place(sheet: Layout, number: int, column: str) -> str:
    cell = address(number, sheet.columns.get(column, sheet.columns["drop"]))
    return f"“{sheet.sheet}” {cell}" if sheet.sheet else f"Cell {cell}"
