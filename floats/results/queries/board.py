"""The board's drop and result: as in the day report, but up to the last reading of each float in play."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db import connection

from casino.house import rows
from casino.records.models import JournalEntry, Record, Standing
from floats.results.models import ESTIMATE
from floats.results.queries.float_levels import is_low, timelines
from tables.floor.models import Period

# The board asks for these every few seconds, and the ORM takes longer to build them than they do to run.
# CROSS JOIN makes SQLite join in this order, and `|| ''` stops it using the index on `form`. Left to choose,
# it starts from every record that was ever written.
_TABLES = "gaming_table t CROSS JOIN period now_in CROSS JOIN shift now_shift CROSS JOIN chip_float f"
_PERIODS = f"shift sh CROSS JOIN period p CROSS JOIN {_TABLES}"
_DAYS = """
    SELECT its.day_id FROM gaming_table every_t CROSS JOIN period latest CROSS JOIN shift its
    WHERE latest.id = every_t.period_id AND its.id = latest.shift_id
"""
_AS_IT_STANDS = (
    "{chosen} AND now_in.id = t.period_id AND now_shift.id = now_in.shift_id AND f.id = now_in.float_id"
)
_OF_ITS_TABLE = f"t.id = p.table_id AND now_shift.day_id = sh.day_id AND {_AS_IT_STANDS}"
_BOX_OF_ITS_TABLE = f"t.id = b.table_id AND now_shift.day_id = b.day_id AND {_AS_IT_STANDS}"
_OF_TODAY = f"sh.day_id IN ({_DAYS}) AND p.shift_id = sh.id AND {_OF_ITS_TABLE}"
_CLICKED = """
    SELECT SUM(cr.amount) FROM click k CROSS JOIN standing cs CROSS JOIN record cr
    WHERE k.box_id = b.id AND cs.record_id = k.record_id AND cr.id = k.record_id
        AND cs.effect_entry IS NOT NULL AND cs.void_entry IS NULL
"""
# The period in play, if the box has been on in it. Until that has a reading, the box is in no result.
_LAST_COVERED = """(
    SELECT COALESCE(MAX(CASE WHEN v.period_id = t.period_id THEN v.period_id END), MAX(v.period_id))
    FROM cover v
    WHERE v.box_id = b.id AND NOT EXISTS (SELECT 1 FROM cover newer WHERE newer.replaces_id = v.id)
)"""
# Each row is one table, one of its periods today, one form, and the sum in effect.
# A period that began with a shift count has it as `carried`: it belongs to the period, or the day, before.
# A slip that is parked after its chips moved counts. `unclicked` is what a box held beyond the clicker.
# `uncounted` is a box that has come off and is not counted yet.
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
    UNION ALL
    SELECT t.id, t.period_id, p.id, f.par_total, r.form, r.amount
    FROM standing s CROSS JOIN slip_parking k CROSS JOIN record r CROSS JOIN period p CROSS JOIN shift sh
    CROSS JOIN {_TABLES}
    WHERE s.status = 'pending' AND k.slip_id = s.record_id AND k.chips_moved AND r.id = s.record_id
        AND p.id = r.period_id AND sh.id = p.shift_id AND {_OF_ITS_TABLE}
    UNION ALL
    SELECT t.id, t.period_id, {_LAST_COVERED}, f.par_total, 'unclicked', r.amount - COALESCE(({_CLICKED}), 0)
    FROM box b CROSS JOIN soft_count c CROSS JOIN standing s CROSS JOIN record r
    CROSS JOIN {_TABLES}
    WHERE b.day_id IN ({_DAYS}) AND c.box_id = b.id AND r.id = c.record_id
        AND s.record_id = c.record_id AND s.effect_entry IS NOT NULL AND s.void_entry IS NULL
        AND {_BOX_OF_ITS_TABLE}
    UNION ALL
    SELECT t.id, t.period_id, t.period_id, f.par_total, 'uncounted', 1
    FROM box b CROSS JOIN {_TABLES}
    WHERE b.stage IN ('waiting', 'counting') AND {_BOX_OF_ITS_TABLE}
"""
# Each table's latest hourly estimate, and what has been done since. Where the order of entry may not be the
# order of events, `timelines` says what came after it.
_READINGS = """
    SELECT t.period_id, r.form, r.amount, e.value_low,
        r.paper_number <> '' OR r.replaces_id IS NOT NULL OR r.form = 'slip_parking'
    FROM gaming_table t CROSS JOIN hourly_estimate e CROSS JOIN record h
    CROSS JOIN record r CROSS JOIN standing s
    WHERE {chosen} AND e.record_id = (
            SELECT x.record_id FROM hourly_estimate x CROSS JOIN standing xs
            WHERE x.period_id = t.period_id AND xs.record_id = x.record_id AND xs.void_entry IS NULL
            ORDER BY x.record_id DESC LIMIT 1
        )
        AND h.id = e.record_id AND r.period_id = t.period_id AND s.record_id = r.id AND s.void_entry IS NULL
        AND (
            r.id = h.id OR r.form || '' = 'slip_parking'
            OR r.form || '' IN ('click', 'fill', 'credit') AND s.effect_entry >= h.entry
        )
"""


# Of what those two statements read, these change only with a record's standing.
_WITH_A_STANDING = {"standing", "record", "click", "hourly_estimate"}
# A change to any other table that they read has them run again for every gaming table.
_ALSO_READ = set(re.findall(r"(?:FROM|JOIN) (\w+)", _SUMS + _READINGS)) - _WITH_A_STANDING
MOST_ENTRIES_FOLLOWED = 50


class RunningResult(NamedTuple):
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
    since: Counter[str] = field(default_factory=Counter)


def running_results(tables: Collection[int] | None = None) -> dict[int, RunningResult]:
    """By table, for every table that has ever opened, or for those of them that have these keys."""
    chosen = "1 = 1" if tables is None else f"t.id IN ({', '.join(str(int(pk)) for pk in [0, *tables])})"
    days: dict[int, dict[int, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    latest: dict[int, tuple[int, int]] = {}
    with connection.cursor() as cursor:
        cursor.execute(_SUMS.format(chosen=chosen))
        for table, current, period, par, form, amount in cursor.fetchall():
            days[table][period][form] += int(amount)
            latest[table] = current, par
        cursor.execute(_READINGS.format(chosen=chosen))
        readings = _readings(cursor.fetchall())
    return {table: _running_result(periods, readings, *latest[table]) for table, periods in days.items()}


def tables_changed(since: str, until: str) -> set[int] | None:
    """The only tables whose running results can differ between two anchors. None if any can."""
    first, last = (int(anchor.partition(":")[0]) for anchor in (since, until))
    if not 0 <= last - first <= MOST_ENTRIES_FOLLOWED:
        return None
    entries = rows.where(JournalEntry, entry=range(first, last + 1))
    if not entries or f"{entries[0].entry}:{entries[0].hash}" != since:
        return None
    records = set()
    for table, columns, *key in (
        write for entry in entries[1:] for write in json.loads(entry.text)["writes"]
    ):
        if table == Standing._meta.db_table:
            records.add(key[0] if key else columns["record_id"])
        elif table in _ALSO_READ:
            return None
    return {record.table_id for record in rows.in_bulk(Record, records).values() if record.table_id}


def _readings(found: Iterable[tuple[Any, ...]]) -> dict[int, _Reading]:
    readings: dict[int, _Reading] = defaultdict(_Reading)
    out_of_order = set()
    for period, form, amount, value_low, may_be_earlier in found:
        if form == ESTIMATE:
            readings[period].amount, readings[period].value_low = amount, bool(value_low)
        elif may_be_earlier:
            out_of_order.add(period)
        else:
            readings[period].since[form] += amount
    for line in timelines(Period.objects.filter(pk__in=out_of_order)) if out_of_order else ():
        since = readings[line.period.pk].since = Counter()
        for event in line.since_last_reading()[1]:
            since[event.form] += event.amount
    return readings


def _running_result(
    periods: dict[int, Counter[str]], readings: dict[int, _Reading], current: int, par: int
) -> RunningResult:
    drop, result, low = 0, None, False
    for period, sums in periods.items():
        drop += sums["click"] + sums["unclicked"]
        # What the float would hold if the house had neither won nor lost.
        level = sums.get("opening", sums["carried"]) + _moved(sums)
        closing = sums.get("closing_sheet", sums.get("shift_count"))
        if closing is not None:
            result = (result or 0) + closing - level + sums["unclicked"]
        elif reading := readings.get(period):
            left = reading.amount + _moved(reading.since)
            result = (result or 0) + left - level + sums["unclicked"]
            low = is_low(left, par) or (reading.value_low and "fill" not in reading.since)
        elif period == current:
            low = is_low(level, par)
    # With nothing clicked all day, a closed table's result waits for its boxes, as in the report.
    if "closing_sheet" in periods[current] and periods[current]["uncounted"]:
        result = result if any(sums["click"] for sums in periods.values()) else None
    return RunningResult(drop, result, low)


def _moved(sums: Counter[str]) -> int:
    return sums["fill"] - sums["credit"] - sums["click"]
