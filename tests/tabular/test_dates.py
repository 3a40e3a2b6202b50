from datetime import UTC, date, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from casino.rules.settlement import Unreadable
from casino.tabular.dates import DAY_FIRST, MONTH_FIRST, Dates

DAY = date(2026, 3, 14)


@given(
    st.dates(date(1990, 1, 1), date(2060, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%B %d, %Y", "%a %d %B %Y"]),
)
def test_a_spelling_that_shows_its_order_needs_no_choice(day, spelling):
    assert Dates().read(day.strftime(spelling)) == (day, None)


@given(st.dates(date(2000, 1, 1), date(2060, 12, 31)), st.sampled_from(["%Y", "%y"]))
def test_a_stated_order_is_obeyed(day, year):
    assert Dates(stated=DAY_FIRST).read(day.strftime(f"%d/%m/{year}"))[0] == day
    assert Dates(stated=MONTH_FIRST).read(day.strftime(f"%m/%d/{year}"))[0] == day


@pytest.mark.parametrize(
    ("others", "text", "day"),
    [
        (["14/03/2026"], "03/04/2026", date(2026, 4, 3)),
        (["03/14/2026"], "03/04/2026", date(2026, 3, 4)),
        (["14/03/2026"], "2026-03-04", date(2026, 3, 4)),
        (["03/14/2026"], "4 March 2026", date(2026, 3, 4)),
        ([], "03/03/2026", date(2026, 3, 3)),
        ([], "Fri 03/04/2026", date(2026, 4, 3)),
        ([], "46095", DAY),
    ],
)
def test_the_files_other_dates_or_a_weekday_show_the_order(others, text, day):
    assert Dates(others).read(text)[0] == day


@pytest.mark.parametrize(
    "others", [[], ["14/03/2026", "03/14/2026"], ["2026-03-14", "14 March 2026"]], ids=str
)
def test_a_date_that_could_be_two_is_refused(others):
    with pytest.raises(Unreadable, match="day or the month first"):
        Dates(others).read("03/04/2026")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "is not a date") for text in ("14 March", "March 2026", "14", "31/02/2026", "2026-14-03")),
        *((text, "is not a date") for text in ("Saturday", "soon", "1250.50", "14/03/2026 25:00")),
        ("Mon 14 March 2026", "wrong weekday"),
        ("03/14/2026", "does not have the day first"),
    ],
)
def test_no_part_of_a_date_is_guessed(text, cause):
    with pytest.raises(Unreadable, match=cause):
        Dates(stated=DAY_FIRST).read(text)


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2026-03-14 21:05", (DAY, time(21, 5))),
        ("2026-03-14T21:05:30Z", (DAY, time(21, 5, 30, tzinfo=UTC))),
        ("March 14, 2026 at 9:05 PM", (DAY, time(21, 5))),
        ("14/03/2026 12:05 am", (DAY, time(0, 5))),
        ("14/03/2026 12:05 pm", (DAY, time(12, 5))),
        ("46095.875", (DAY, time(21))),
        ("21:05", (None, time(21, 5))),
        ("", (None, None)),
    ],
)
def test_a_time_of_day_is_read_with_or_without_its_date(text, moment):
    assert Dates().read(text) == moment
