"""Estimates for the pit while tables are in play. They rest on the clicker, and never enter a report."""

from collections import defaultdict
from typing import NamedTuple

from django.db import connection
from django.db.models import Sum

from casino.records.models import Record
from casino.rules import money
from floats.sheets import queries as sheets
from floats.slips import queries as slips
from tables.floor.models import Period

# The board asks for this every few seconds, and building it through the ORM takes longer than running it.
# Each row is one table, one of its periods today, one form, and the sum in effect.
_TODAY = """
    SELECT t.id, t.period_id, p.id, f.par_total, r.form, SUM(r.amount)
    FROM gaming_table t
    JOIN period now_in ON now_in.id = t.period_id
    JOIN chip_float f ON f.id = now_in.float_id
    JOIN shift now_shift ON now_shift.id = now_in.shift_id
    JOIN shift sh ON sh.day_id = now_shift.day_id
    JOIN period p ON p.shift_id = sh.id AND p.table_id = t.id
    JOIN record r ON r.period_id = p.id
    JOIN standing s ON s.record_id = r.id AND s.effect_entry IS NOT NULL AND s.void_entry IS NULL
    WHERE r.form IN ('opening', 'shift_count', 'closing_sheet', 'click', 'fill', 'credit')
    GROUP BY t.id, t.period_id, p.id, f.par_total, r.form
    ORDER BY t.id, p.id
"""
# A day that was rolled starts from a count that belongs to the day before.
_ROLLED = """
    SELECT c.starts_id, r.amount
    FROM gaming_table t
    JOIN period now_in ON now_in.id = t.period_id
    JOIN shift now_shift ON now_shift.id = now_in.shift_id
    JOIN shift sh ON sh.day_id = now_shift.day_id
    JOIN period p ON p.shift_id = sh.id AND p.table_id = t.id
    JOIN float_count c ON c.starts_id = p.id AND c.ends_id IS NOT NULL
    JOIN record r ON r.id = c.record_id
    JOIN standing s ON s.record_id = r.id AND s.effect_entry IS NOT NULL AND s.void_entry IS NULL
"""


class Running(NamedTuple):
    """A table in its latest gaming day."""

    drop: int
    # Up to the table's last count. Since then nobody knows what the float holds.
    result: int | None
    # The clicker and the slips suggest that less than half of par is left.
    low: bool


def running() -> dict[int, Running]:
    """By table, for every table that has ever opened."""
    days: dict[int, dict[int, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
    latest: dict[int, tuple[int, int]] = {}
    with connection.cursor() as cursor:
        cursor.execute(_TODAY)
        for table, current, period, par, form, amount in cursor.fetchall():
            days[table][period][form] = int(amount)
            latest[table] = current, par
        cursor.execute(_ROLLED)
        carried = dict(cursor.fetchall())
    return {table: _running(periods, carried, *latest[table]) for table, periods in days.items()}


def _running(periods: dict[int, dict[str, int]], carried: dict[int, int], current: int, par: int) -> Running:
    drop, result, low = 0, None, False
    for period, sums in periods.items():
        clicked = sums.get("click", 0)
        on_books = sums.get("opening", carried.get(period, 0)) + sums.get("fill", 0) - sums.get("credit", 0)
        closing = sums.get("closing_sheet", sums.get("shift_count"))
        drop += clicked
        if closing is not None:
            result = (result or 0) + clicked + closing - on_books
        elif period == current:
            low = 2 * (on_books - clicked) < par
    if current not in periods:
        low = 2 * carried.get(current, par) < par
    return Running(drop, result, low)


def fill_to_par(period: Period) -> dict[int, int]:
    """Whole stacks that would restore par, if what was clicked left the float evenly across its values."""
    coming = slips.on_their_way(period).filter(form=slips.FILL).prefetch_related("piece_lines")
    par = period.float.par()
    on_books = money.combined(sheets.on_the_books(period), *(fill.pieces() for fill in coming))
    clicks = Record.objects.in_effect().filter(form="click", period=period)
    sold, worth = int(clicks.aggregate(total=Sum("amount"))["total"] or 0), money.total(par)
    wanted = {}
    for value, pieces in par.items():
        lacking = min(pieces, pieces - on_books.get(value, 0) + pieces * sold // worth)
        wanted[value] = (lacking + money.STACK // 2) // money.STACK * money.STACK
    return {value: pieces for value, pieces in wanted.items() if pieces > 0}
