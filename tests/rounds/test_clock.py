from datetime import date, datetime, time

import pytest

from tests.rounds.logs import rows, rules
from tests.tabular.files import workbook

at = datetime.fromisoformat
GIVEN_DAY = date(2026, 1, 1)
HOOKS = {
    "dated": lambda clock: datetime.combine(GIVEN_DAY, clock),
    "timed": lambda day: datetime.combine(day, time.max),
}


def placed(content):
    """Each row's moment, or the cell that kept it from having one."""
    return [row.time or row.cell for row in rows(content, lambda *_: rules(), **HOOKS)]


@pytest.mark.parametrize(
    ("headings", "cells", "moment"),
    [
        ("Date,Time", "2026-03-14,21:05", at("2026-03-14 21:05")),
        ("Date,Time", "14-Mar-26,9:05 PM", at("2026-03-14 21:05")),
        ("Date,Time", "14 March 2026,", datetime.combine(date(2026, 3, 14), time.max)),
        ("Date,Time", "2026-03-14,2026-03-15 01:00", at("2026-03-15 01:00")),
        ("Date,Time", ",21:05", at("2026-01-01 21:05")),
        ("Date,Time", "03/04/2026,21:05", "A2"),
        ("Date,Time", "2026-03-14,25:05", "B2"),
        ("Date,Time (UTC)", "2026-03-14,21:05", at("2026-03-14 21:05Z")),
        ("Time (UTC)", "2026-03-14 21:05", at("2026-03-14 21:05Z")),
        ("Time (UTC)", "21:05", "A2"),
    ],
)
def test_a_round_is_placed_by_its_own_date_and_the_zone_in_its_heading(headings, cells, moment):
    assert placed(f"{headings},bet,stake,result\n{cells},17,1,5") == [moment]


def test_a_workbooks_midnight_is_a_moment_among_times_and_a_day_among_dates():
    header = ["time", "bet", "stake", "result"]
    late, midnight = at("2026-03-14 23:00"), at("2026-03-15 00:00")
    assert placed(workbook(header, [late, 17, 1, 5], [midnight, 17, 1, 5])) == [late, midnight]
    assert placed(workbook(header, [midnight, 17, 1, 5])) == [datetime.combine(midnight, time.max)]
