"""The cash desk's chips: one count in full, and the days around it."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from casino.house.models import Currency, Denomination, House
from casino.house.queries import clock_day, denominations
from casino.records import journal
from casino.records import queries as records
from casino.refusals import Invalid
from casino.rules import money
from casino.tabular.writer import Cell
from casino.web.access import allow, staff_of
from casino.web.downloads import csv_download
from floats.desk import operations, queries, sheet
from floats.desk.figures import Position
from floats.desk.record_types import DESK_READERS, DeskCountType, StockChangeType
from floats.desk.sheet import Row, worth

DAYS_SHOWN = 14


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
        until = _until(request) or (latest.date if latest and _is_old(latest.date, today) else today)
        since = until - timedelta(days=DAYS_SHOWN - 1)
        positions = queries.positions(currency, since=since, until=until)
        wanted = (each for each in positions if str(each.count.pk) == request.GET.get("count"))
        shown = next(wanted, positions[0] if positions else None)
        grids = {"shown": sheet.rows_of(shown)} if shown else {}
        if latest and shown and shown.count.pk == latest.pk:
            grids["since"] = sheet.moves(
                shown.desk, queries.moved_since(latest, currency), start="The last count"
            )
        is_stated = queries.stock_of(currency).now is not None
    forms = [DeskCountType.code, StockChangeType.code]
    context = {
        "currencies": currencies,
        "currency": currency,
        "until": until,
        "earlier": since - timedelta(days=1),
        "later": min(until + timedelta(days=DAYS_SHOWN), today) if until < today else None,
        "shown": shown,
        "outstanding": worth(shown.outstanding) if shown else None,
        "too_many": currency.listed(shown.too_many) if shown and shown.too_many else "",
        "grids": _drawn(grids, currency),
        "days": _days(positions, until),
        "is_stated": is_stated,
        "waiting": records.pending().filter(audience__in=forms, currency=currency),
        "enters": staff_of(request).holds(operations.DESK_STAFF),
    }
    return render(request, "desk/chips.html", context)


@allow(DESK_READERS)
def desk_chips_csv(request: HttpRequest) -> HttpResponse:
    """The longest span that can be read at once, with a row for each count and chip value."""
    currency = _currency(request, list(Currency.objects.all()))
    until = _until(request) or clock_day(timezone.now())
    with journal.snapshot():
        found = queries.positions(currency, since=until - timedelta(days=queries.MOST_DAYS - 1), until=until)
    headings = ["Gaming day", "Count", "Basis", "Currency", "Value", *sheet.MOVES.values()]
    rows: list[list[Cell]] = [[*headings, "From players", "At the desk", "In floats", "Owned", "Outstanding"]]
    for each in reversed(found):
        moves = [getattr(each.moved, name, None) for name in sheet.MOVES]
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


def _until(request: HttpRequest) -> date | None:
    if not (text := request.GET.get("until")):
        return None
    try:
        until = date.fromisoformat(text)
    except ValueError:
        until = date.min
    if not 1970 < until.year < 3000:
        raise Invalid(f"“{text[:20]}” is not a gaming day. Give one like 2026-03-14.")
    return until


def _is_old(day: date, today: date) -> bool:
    return (today - day).days >= DAYS_SHOWN


def _days(positions: Sequence[Position], until: date) -> list[DayRow]:
    """Back to the earliest count among them."""
    rows = []
    for ago in range((until - positions[-1].date).days + 1 if positions else 0):
        day = until - timedelta(days=ago)
        counted = [DayRow(day, each, _sums(each)) for each in positions if each.date == day]
        rows += counted or [DayRow(day)]
    return rows


def _sums(position: Position) -> list[int | None]:
    moved = position.moved.net if position.moved else None
    parts = (moved, position.from_players, position.desk, position.floats, position.outstanding)
    return [worth(part) for part in parts]


def _drawn(grids: dict[str, list[Row]], currency: Currency) -> dict[str, Any]:
    """Each grid's rows with their cells as text, under the same chips."""
    used = {value for rows in grids.values() for row in rows for value in row.chips or ()}
    chips = [chip for chip in denominations(currency, Denomination.Kind.CHIP) if chip.value in used]
    number_format = House.get().number_format

    def cell(row: Row, value: int) -> str:
        if row.chips is None or (row.is_change and not row.chips.get(value)):
            return "–"
        pieces = row.chips.get(value, 0)
        return f"{'+' if row.is_change and pieces > 0 else ''}{money.show(pieces, 0, number_format)}"

    cells = {
        name: [(row, [cell(row, chip.value) for chip in chips]) for row in rows]
        for name, rows in grids.items()
    }
    return {"chips": chips, **cells}
