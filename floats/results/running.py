"""Estimates for the pit while tables are in play. They rest on the clicker, and enter no counted figure."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db import connection

from floats.results.models import ESTIMATE

# The board asks for these every few seconds, and the ORM takes longer to build them than they do to run.
# CROSS JOIN keeps SQLite to this order, and `|| ''` off the index of forms. Left to choose, it starts from
# every record that was ever written.
_PERIODS = """
    shift sh CROSS JOIN period p CROSS JOIN gaming_table t
    CROSS JOIN period now_in CROSS JOIN shift now_shift CROSS JOIN chip_float f
"""
_OF_TODAY = """
    sh.day_id IN (
        SELECT its.day_id FROM gaming_table every_t CROSS JOIN period latest CROSS JOIN shift its
        WHERE latest.id = every_t.period_id AND its.id = latest.shift_id
    )
    AND p.shift_id = sh.id AND t.id = p.table_id AND now_in.id = t.period_id
    AND now_shift.id = now_in.shift_id AND now_shift.day_id = sh.day_id AND f.id = now_in.float_id
"""
# Each row is one table, one of its periods today, one form, and the sum in effect.
# A period that began with a shift count has it as `carried`: it belongs to the period, or the day, before.
_SUMS = f"""
    SELECT t.id, t.period_id, p.id, f.par_total, r.form, SUM(r.amount)
    FROM {_PERIODS} CROSS JOIN record r CROSS JOIN standing s
    WHERE {_OF_TODAY} AND r.period_id = p.id
        AND s.record_id = r.id AND s.effect_entry IS NOT NULL AND s.void_entry IS NULL
        AND r.form || '' IN ('opening', 'shift_count', 'closing_sheet', 'click', 'fill', 'credit')
    GROUP BY t.id, t.period_id, p.id, f.par_total, r.form
    UNION ALL
    SELECT t.id, t.period_id, p.id, f.par_total, 'carried', r.amount
    FROM {_PERIODS} CROSS JOIN float_count c CROSS JOIN standing s CROSS JOIN record r
    WHERE {_OF_TODAY} AND c.starts_id = p.id AND c.ends_id IS NOT NULL AND r.id = c.record_id
        AND s.record_id = c.record_id AND s.effect_entry IS NOT NULL AND s.void_entry IS NULL
"""
# Each table's latest hourly estimate, and what has taken effect since. `timeline` has the same rule.
_READINGS = """
    SELECT r.id, t.period_id, r.form, r.amount, s.void_entry, was.record_id, e.value_low
    FROM gaming_table t CROSS JOIN hourly_estimate e CROSS JOIN record h
    CROSS JOIN record r CROSS JOIN standing s
    LEFT JOIN standing was ON was.record_id = r.replaces_id AND was.effect_entry IS NOT NULL
    WHERE e.record_id = (
            SELECT x.record_id FROM hourly_estimate x CROSS JOIN standing xs
            WHERE x.period_id = t.period_id AND xs.record_id = x.record_id AND xs.void_entry IS NULL
            ORDER BY x.record_id DESC LIMIT 1
        )
        AND h.id = e.record_id AND r.period_id = t.period_id
        AND (r.id = h.id OR r.form || '' IN ('click', 'fill', 'credit'))
        AND s.record_id = r.id AND s.effect_entry >= h.entry
        AND (r.paper_number = '' OR r.happened_at > h.happened_at)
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
        cursor.execute(_SUMS)
        for table, current, period, par, form, amount in cursor.fetchall():
            days[table][period][form] = int(amount)
            latest[table] = current, par
        cursor.execute(_READINGS)
        readings = _readings(sorted(cursor.fetchall()))
    return {table: _running(periods, readings, *latest[table]) for table, periods in days.items()}


def _readings(rows: Iterable[tuple[Any, ...]]) -> dict[int, _Reading]:
    readings: dict[int, _Reading] = defaultdict(_Reading)
    later = set()
    for record, period, form, amount, voided, replaces, value_low in rows:
        if form == ESTIMATE:
            readings[period].amount, readings[period].value_low = amount, bool(value_low)
        elif replaces is None or replaces in later:
            later.add(record)
            if voided is None:
                since = readings[period].since
                since[form] = since.get(form, 0) + amount
    return readings


def _running(
    periods: dict[int, dict[str, int]], readings: dict[int, _Reading], current: int, par: int
) -> Running:
    drop, result, low = 0, None, False
    for period, sums in periods.items():
        drop += sums.get("click", 0)
        # What the float would hold if the house had neither won nor lost.
        level = sums.get("opening", sums.get("carried", 0)) + _moved(sums)
        closing = sums.get("closing_sheet", sums.get("shift_count"))
        if closing is not None:
            result = (result or 0) + closing - level
        elif reading := readings.get(period):
            left = reading.amount + _moved(reading.since)
            result = (result or 0) + left - level
            low = is_low(left, par) or (reading.value_low and "fill" not in reading.since)
        elif period == current:
            low = is_low(level, par)
    return Running(drop, result, low)


def _moved(sums: dict[str, int]) -> int:
    return sums.get("fill", 0) - sums.get("credit", 0) - sums.get("click", 0)
