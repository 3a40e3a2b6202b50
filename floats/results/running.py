"""Estimates for the pit while tables are in play. They rest on the clicker, and enter no counted figure."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db import connection

from floats.results.models import ESTIMATE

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
    WHERE r.form IN ('opening', 'shift_count', 'closing_sheet', 'click', 'fill', 'credit', 'hourly_estimate')
    GROUP BY t.id, t.period_id, p.id, f.par_total, r.form
    ORDER BY t.id, p.id
"""
# Two kinds of row. First, the count that starts a period: a day that was rolled has it in the day before.
# Then each table's latest hourly estimate, and what has taken effect since. `timeline` has the same rule.
_COUNTS_AND_READINGS = """
    SELECT c.starts_id, 0, 'carried', r.amount, 0, 0, 0
    FROM gaming_table t
    JOIN period now_in ON now_in.id = t.period_id
    JOIN shift now_shift ON now_shift.id = now_in.shift_id
    JOIN shift sh ON sh.day_id = now_shift.day_id
    JOIN period p ON p.shift_id = sh.id AND p.table_id = t.id
    JOIN float_count c ON c.starts_id = p.id AND c.ends_id IS NOT NULL
    JOIN record r ON r.id = c.record_id
    JOIN standing s ON s.record_id = r.id AND s.effect_entry IS NOT NULL AND s.void_entry IS NULL
    UNION ALL
    SELECT t.period_id, r.id, r.form, r.amount, COALESCE(s.void_entry, 0), COALESCE(was.record_id, 0),
        CASE WHEN e.value_low THEN 1 ELSE 0 END
    FROM gaming_table t
    JOIN hourly_estimate e ON e.record_id = (
        SELECT x.record_id FROM hourly_estimate x JOIN standing xs ON xs.record_id = x.record_id
        WHERE x.period_id = t.period_id AND xs.void_entry IS NULL ORDER BY x.record_id DESC LIMIT 1
    )
    JOIN record h ON h.id = e.record_id
    JOIN record r ON r.period_id = t.period_id
        AND (r.id = h.id OR r.form = 'click' OR r.form = 'fill' OR r.form = 'credit')
    JOIN standing s ON s.record_id = r.id AND s.effect_entry >= h.entry
    LEFT JOIN standing was ON was.record_id = r.replaces_id AND was.effect_entry IS NOT NULL
    WHERE r.paper_number = '' OR r.happened_at > h.happened_at
    ORDER BY 2
"""


class Running(NamedTuple):
    """A table in its latest gaming day."""

    drop: int
    # Up to the table's last count or hourly estimate. Since then nobody knows what the float holds.
    result: int | None
    # Less than half of par seems to be left, or a chip value was read as running out and no fill has come.
    low: bool


@dataclass
class _Reading:
    """A period's latest hourly estimate, and the sums by form that have taken effect since."""

    amount: int = 0
    value_low: bool = False
    since: dict[str, int] = field(default_factory=dict)


def is_low(left: int, par: int) -> bool:
    return 2 * left < par


def running() -> dict[int, Running]:
    """By table, for every table that has ever opened."""
    days: dict[int, dict[int, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
    latest: dict[int, tuple[int, int]] = {}
    with connection.cursor() as cursor:
        cursor.execute(_TODAY)
        for table, current, period, par, form, amount in cursor.fetchall():
            days[table][period][form] = int(amount)
            latest[table] = current, par
        cursor.execute(_COUNTS_AND_READINGS)
        carried, readings = _sorted_out(cursor.fetchall())
    return {table: _running(periods, carried, readings, *latest[table]) for table, periods in days.items()}


def _sorted_out(rows: Iterable[tuple[Any, ...]]) -> tuple[dict[int, int], dict[int, _Reading]]:
    carried: dict[int, int] = {}
    readings: dict[int, _Reading] = defaultdict(_Reading)
    later = set()
    for period, record, form, amount, voided, replaces, value_low in rows:
        if form == "carried":
            carried[period] = amount
        elif form == ESTIMATE:
            readings[period].amount, readings[period].value_low = amount, bool(value_low)
        elif not replaces or replaces in later:
            later.add(record)
            if not voided:
                since = readings[period].since
                since[form] = since.get(form, 0) + amount
    return carried, readings


def _running(
    periods: dict[int, dict[str, int]],
    carried: dict[int, int],
    readings: dict[int, _Reading],
    current: int,
    par: int,
) -> Running:
    drop, result, low = 0, None, False
    for period, sums in periods.items():
        drop += sums.get("click", 0)
        # What the float would hold if the house had neither won nor lost.
        level = sums.get("opening", carried.get(period, 0)) + _moved(sums)
        closing = sums.get("closing_sheet", sums.get("shift_count"))
        if closing is not None:
            result = (result or 0) + closing - level
        elif reading := readings.get(period):
            left = reading.amount + _moved(reading.since)
            result = (result or 0) + left - level
            low = is_low(left, par) or (reading.value_low and "fill" not in reading.since)
        elif period == current:
            low = is_low(level, par)
    if current not in periods:
        low = is_low(carried.get(current, par), par)
    return Running(drop, result, low)


def _moved(sums: dict[str, int]) -> int:
    return sums.get("fill", 0) - sums.get("credit", 0) - sums.get("click", 0)
