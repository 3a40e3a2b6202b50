"""Results arranged for the eye, the same on the page and on paper."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.http import urlencode

from floats.count.record_types import SoftCountType
from floats.results.queries.days import Result, Results, Total
from floats.sheets.record_types import OpeningType
from floats.slips.queries import CREDIT, FILL
from tables.floor.record_types import ClickType


@dataclass(frozen=True)
class Line:
    result: Result
    # The shift, or what a table's own row covers.
    label: str
    # The first of its table's lines.
    leads: bool
    # It adds up the periods above it.
    sums: bool = False
    # The table had several periods in this shift, so the time tells them apart.
    timed: bool = False

    @property
    def behind(self) -> dict[str, str]:
        """For each figure, the filters that find its forms in that day's registers."""
        row = self.result
        table = {"table": row.table.name}
        own = table | ({"shift": row.shift.name} if row.shift else {})
        own |= {"period": str(row.period.pk)} if row.period and self.timed else {}
        filters = {
            # A shift count, like a box's count, is filed under only one of the periods that it bears on.
            "counts": table | {"register": OpeningType.register},
            "fills": own | {"form": FILL},
            "credits": own | {"form": CREDIT},
            # Tips are known exactly when every box has been counted.
            "drop": own | {"form": ClickType.code}
            if row.tips is None
            else table | {"form": SoftCountType.code},
            "win": own,
        }
        return {figure: urlencode(found) for figure, found in filters.items()}


@dataclass(frozen=True)
class Block:
    """One currency."""

    total: Total
    lines: Sequence[Line]


def blocks(results: Results, *, whole: str, by_period: bool = True) -> list[Block]:
    """`whole` labels a table's own row. A table with one period needs no second line to repeat it."""
    found = []
    for total in results.totals:
        lines = []
        for row in (row for row in results.tables if row.currency == total.currency):
            periods = [period for period in results.periods if period.table == row.table]
            lines += _table_lines(row, periods, whole) if by_period else [Line(row, whole, leads=True)]
        found.append(Block(total, lines))
    return found


def _table_lines(row: Result, periods: Sequence[Result], whole: str) -> list[Line]:
    names = [period.shift.name if period.shift else whole for period in periods]
    repeats = Counter(names)
    lines = [
        Line(period, name, leads=not position, timed=repeats[name] > 1)
        for position, (period, name) in enumerate(zip(periods, names, strict=True))
    ]
    if [(period.drop, period.win, period.basis) for period in periods] != [(row.drop, row.win, row.basis)]:
        lines.append(Line(row, whole, leads=not lines, sums=True))
    return lines
