"""Hold by table and by game, for the shift, the day, and the month and year to date."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from math import inf

from casino.house.models import Currency, Day, Shift
from floats.results.queries.days import Result, Total, results, totals
from office.results import to_date
from office.results.figures import game_name, grouped
from office.results.spans import Span
from tables.floor.models import Game, Table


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
    year = to_date.played(spans["year"], as_of=as_of)
    year += to_date.imported(spans["year"], before=imports_before, as_of=as_of) if imports_before else []
    currencies = Currency.objects.in_bulk()
    places = dict(Table.objects.values_list("name", "pk"))

    # A table can change its game within a day, so a shift may have a line that no whole day has.
    keys = {(row.currency.pk, row.game, row.table.name) for row in own}
    by_key = grouped(year, lambda each: (each.row.currency, each.row.game, each.row.table))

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
                each
                for key in filter(belongs, by_key)
                for each in by_key[key]
                if each.row.date in spans[name]
            ]
            sums[name] = to_date.summed(found, currency) if found else None
        return Hold(currency, game, table, sums)

    lines = []
    in_order = sorted(
        keys | set(by_key), key=lambda k: (k[0], Game.values.index(k[1]), places.get(k[2], inf), k[2])
    )
    for pk, in_currency in grouped(in_order, lambda key: key[0]).items():
        for game, in_game in grouped(in_currency, lambda key: key[1]).items():
            lines += [line(currencies[pk], game, table) for table in [*(key[2] for key in in_game), None]]
        lines.append(line(currencies[pk]))
    return lines
