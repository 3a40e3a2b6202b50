"""Hold by table and by game, for the shift, the day, and the month and year to date."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from casino.house.models import Currency, Day, Shift
from floats.results.queries import Result, Total, results, totals
from floats.results.to_date import to_date
from tables.floor.models import Game, Table

SPANS = {"shift": "Shift", "day": "Day", "month": "Month to date", "year": "Year to date"}


@dataclass(frozen=True)
class Hold:
    """A table's line; without a table, a game's; without either, the whole currency's."""

    currency: Currency
    game: str | None
    table: Table | None
    # None for a span in which nothing of this line was in play.
    spans: Mapping[str, Total | None]

    @property
    def name(self) -> str:
        if self.table:
            return self.table.name
        return Game(self.game).label if self.game else f"All {self.currency}"


def holds(day: Day, shift: Shift | None, own: Sequence[Result], *, as_of: int) -> list[Hold]:
    """`own` is the report's row for each table. Each game follows its tables, and each currency its games."""
    spans = {"shift": own, "day": results(day, as_of=as_of).tables} if shift else {"day": own}
    spans["month"] = to_date(day, since=day.date.replace(day=1), as_of=as_of)
    spans["year"] = to_date(day, since=day.date.replace(month=1, day=1), as_of=as_of)
    lines = []
    for currency in sorted({row.currency for row in spans["year"]}, key=lambda currency: currency.pk):
        played = [row for rows in spans.values() for row in rows if row.currency == currency]
        for game in sorted({row.game for row in played}, key=Game.values.index):
            tables = sorted({row.table for row in played if row.game == game}, key=lambda table: table.pk)
            lines += [_line(spans, currency, game, table) for table in [*tables, None]]
        lines.append(_line(spans, currency, None, None))
    return lines


def _line(
    spans: Mapping[str, Sequence[Result]], currency: Currency, game: str | None, table: Table | None
) -> Hold:
    def belongs(row: Result) -> bool:
        return row.currency == currency and game in (None, row.game) and table in (None, row.table)

    sums = {span: totals([row for row in rows if belongs(row)]) for span, rows in spans.items()}
    return Hold(currency, game, table, {span: found[0] if found else None for span, found in sums.items()})
