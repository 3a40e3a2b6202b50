"""The cash desk's chips: one count in full, and the days around it."""

from collections.abc import Sequence
from dataclasses import fields
from datetime import date, timedelta
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from casino.house.models import Currency, Denomination, House
from casino.house.queries import clock_day, denominations
from casino.house.roles import DESK_READERS, DESK_STAFF
from casino.records import journal
from casino.records import queries as records
from casino.refusals import Invalid
from casino.rules import money
from casino.tabular.writer import Cell
from casino.web.access import allow, staff_of
from casino.web.downloads import csv_download
from casino.web.params import date_param
from floats.desk import queries
from floats.desk.queries import Chips, Movements, Position, summed
from floats.desk.record_types import DeskCountType, StockChangeType
from floats.ledger.models import Books

DAYS_SHOWN = 14
MOVEMENTS = {
    "fills": "Fills",
    "credits": "Credits",
    "exchanges": "Closing exchanges",
    "floats": "Floats made up or broken up",
    "bought": "Bought new",
    "destroyed": "Destroyed",
}
# These show even when nothing has moved.
USUAL_MOVEMENTS = ("fills", "credits", "exchanges")


class GridRow(NamedTuple):
    """A line of the sum from one count to the next, with a column for each chip value."""

    label: str
    chips: Chips | None
    # A movement, which is written with its sign. Otherwise a balance.
    is_change: bool = False
    is_total: bool = False

    @property
    def worth(self) -> int | None:
        return _worth(self.chips)


class DayRow(NamedTuple):
    """A count, or a day without one."""

    date: date
    position: Position | None = None
    # Tables and stock, players, the desk, the floats and outstanding.
    sums: Sequence[int | None] = ()


@allow(DESK_READERS)
def desk_chips(request: HttpRequest) -> HttpResponse:
    currencies, today = list(Currency.objects.all()), clock_day(timezone.now())
    if not currencies:
        return render(request, "desk/chips.html")
    currency = _currency(request, currencies)
    with journal.snapshot():
        latest = queries.counts_in(currency).first()
        until = date_param(request.GET, "until") or (
            latest.date if latest and _is_old(latest.date, today) else today
        )
        since = until - timedelta(days=DAYS_SHOWN - 1)
        positions = queries.positions(currency, since=since, until=until)
        wanted = (each for each in positions if str(each.count.pk) == request.GET.get("count"))
        shown = next(wanted, positions[0] if positions else None)
        # With the books open, the tills' counts say what is short.
        derives = Books.find() is None
        grids = {"shown": _position_rows(shown, derives=derives)} if shown else {}
        if derives and latest and shown and shown.count.pk == latest.pk:
            grids["since"] = _movement_rows(
                shown.desk, queries.moved_since(latest, currency), start="The last count"
            )
        is_stated = queries.is_stock_stated(currency)
    forms = [DeskCountType.code, StockChangeType.code]
    context = {
        "currencies": currencies,
        "currency": currency,
        "until": until,
        "earlier": since - timedelta(days=1),
        "later": min(until + timedelta(days=DAYS_SHOWN), today) if until < today else None,
        "shown": shown,
        "outstanding": _worth(shown.outstanding) if shown else None,
        "too_many": currency.listed(shown.too_many) if shown and shown.too_many else "",
        "grids": _grids_as_text(grids, currency),
        "days": _days(positions, until, derives=derives),
        "is_stated": is_stated,
        "derives": derives,
        "waiting": records.pending().filter(audience__in=forms, currency=currency),
        "enters": staff_of(request).holds(DESK_STAFF),
    }
    return render(request, "desk/chips.html", context)


@allow(DESK_READERS)
def desk_chips_csv(request: HttpRequest) -> HttpResponse:
    """The longest span that can be read at once, with a row for each count and chip value."""
    currency = _currency(request, list(Currency.objects.all()))
    until = date_param(request.GET, "until") or clock_day(timezone.now())
    with journal.snapshot():
        found = queries.positions(currency, since=until - timedelta(days=queries.MOST_DAYS - 1), until=until)
    headings = ["Gaming day", "Count", "Basis", "Currency", "Value", *MOVEMENTS.values()]
    rows: list[list[Cell]] = [[*headings, "From players", "At the desk", "In floats", "Owned", "Outstanding"]]
    for each in reversed(found):
        moves = [getattr(each.moved, name, None) for name in MOVEMENTS]
        parts = [*moves, each.from_players, each.desk, each.floats, each.owned, each.outstanding]
        for value in sorted({value for part in parts for value in part or ()}, reverse=True):
            about = [each.date.isoformat(), each.count.label, each.basis, currency.code]
            pieces = [None if part is None else part.get(value, 0) for part in parts]
            rows.append([*about, money.to_major(value, currency.decimals), *pieces])
    return csv_download(f"desk-chips-{currency}-{until}.csv", rows)


def _currency(request: HttpRequest, currencies: Sequence[Currency]) -> Currency:
    code = request.GET.get("currency", "")
    for currency in currencies:
        if code.upper() in ("", currency.code):
            return currency
    raise Invalid(f"There is no currency “{code[:10]}”. Choose from: {', '.join(map(str, currencies))}.")


def _is_old(day: date, today: date) -> bool:
    return (today - day).days >= DAYS_SHOWN


def _days(positions: Sequence[Position], until: date, *, derives: bool) -> list[DayRow]:
    """Back to the earliest count among them."""
    rows = []
    for ago in range((until - positions[-1].date).days + 1 if positions else 0):
        day = until - timedelta(days=ago)
        counted = [
            DayRow(day, each, _sums(each)[0 if derives else 2 :]) for each in positions if each.date == day
        ]
        rows += counted or [DayRow(day)]
    return rows


def _sums(position: Position) -> list[int | None]:
    moved = position.moved.net if position.moved else None
    parts = (moved, position.from_players, position.desk, position.floats, position.outstanding)
    return [_worth(part) for part in parts]


def _position_rows(position: Position, *, derives: bool) -> list[GridRow]:
    rows = []
    if derives and position.before is not None and position.moved:
        rows = _movement_rows(position.before, position.moved)
        rows.append(GridRow("From players, less sold to them", position.from_players, is_change=True))
    return [
        *rows,
        GridRow("Counted at the desk", position.desk, is_total=True),
        GridRow("In floats", position.floats),
        GridRow("The house owns", position.owned),
        GridRow("Outstanding", position.outstanding, is_total=True),
    ]


def _movement_rows(before: Chips, moved: Movements, *, start: str = "The count before") -> list[GridRow]:
    parts = {part.name: getattr(moved, part.name) for part in fields(moved)}
    return [
        GridRow(start, before),
        *(
            GridRow(MOVEMENTS[name], chips, is_change=True)
            for name, chips in parts.items()
            if chips or name in USUAL_MOVEMENTS
        ),
        GridRow("By the books", summed([before, moved.net]), is_total=True),
    ]


def _grids_as_text(grids: dict[str, list[GridRow]], currency: Currency) -> dict[str, Any]:
    """Each grid's rows with their cells as text, under the same chips."""
    used = {value for rows in grids.values() for row in rows for value in row.chips or ()}
    chips = [chip for chip in denominations(currency, Denomination.Kind.CHIP) if chip.value in used]
    number_format = House.get().number_format

    def cell(row: GridRow, value: int) -> str:
        if row.chips is None or (row.is_change and not row.chips.get(value)):
            return "–"
        pieces = row.chips.get(value, 0)
        return f"{'+' if row.is_change and pieces > 0 else ''}{money.show(pieces, 0, number_format)}"

    cells = {
        name: [(row, [cell(row, chip.value) for chip in chips]) for row in rows]
        for name, rows in grids.items()
    }
    return {"chips": chips, **cells}


def _worth(chips: Chips | None) -> int | None:
    return None if chips is None else money.total(chips)
