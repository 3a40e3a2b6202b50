"""Forms kept on paper go into the period that holds their time, whenever they are entered."""

from datetime import date

import pytest

from casino.records.models import Record, Status
from casino.refusals import Invalid
from tests.pages.posting import chips, visit
from tests.pit import DAY, paper

NEXT = date(2026, 3, 15)


@pytest.fixture
def two_days(pit):
    """AR1 played on the 14th from 12:00 to 04:00, and has been open since 13:00 on the 15th."""
    pit.open("AR1")
    pit.click("AR1", 1000)
    pit.at(15, 4)
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.at(15, 13)
    pit.start_day(NEXT)
    pit.open("AR1")
    pit.at(15, 14)


def fills(pit):
    return [pit.results(on).tables[0].fills for on in (DAY, NEXT)]


def test_a_reissue_keeps_its_period_its_paper_number_and_its_time(pit, two_days):
    slip = pit.fill("AR1", {100: 50}, act=pit.act(paper=paper("77", 14, 23)), sign=False)
    pit.void(pit.sign(slip, "pit_boss", "101"))
    again = pit.fill("AR1", {100: 5}, replaces=slip)
    assert (again.period, again.paper_number, again.happened_at) == (slip.period, "77", slip.happened_at)
    assert again.place_codes.endswith("manager")
    assert fills(pit) == [500_00, 0]


def test_the_page_of_a_reissue_shows_the_paper_that_it_keeps(pit, two_days):
    slip = pit.fill("AR1", {100: 50}, act=pit.act(paper=paper("77", 14, 23)), sign=False)
    pit.void(slip)
    page = visit("101", f"/do/fill/?table=AR1&replaces={slip.pk}")
    assert (page["paper_number"], page["happened_at"]) == ("77", "2026-03-14T23:00")
    page.send(chips({100: 5}))
    assert Record.objects.get(replaces=slip).shift.day.date == DAY


def test_a_reissue_of_a_late_slip_with_no_paper_stays_in_its_period(pit, two_days):
    yesterday = pit.results().periods[0].period
    slip = pit.fill("AR1", {100: 50}, period=yesterday, reason="Found behind the table", sign=False)
    pit.void(slip)
    pit.fill("AR1", {100: 5}, replaces=slip, reason="It was five")
    assert fills(pit) == [500_00, 0]


def test_a_reissue_with_the_time_put_right_goes_where_that_time_says(pit, two_days):
    slip = pit.fill("AR1", {100: 5}, act=pit.act(paper=paper("77", 14, 13, 30)))
    pit.void(slip)
    pit.fill("AR1", {100: 5}, replaces=slip, act=pit.act(paper=paper("77", 15, 13, 30)))
    assert fills(pit) == [0, 500_00]


@pytest.mark.parametrize("form", ["fill", "credit", "click"])
def test_paper_put_into_another_period_is_refused_naming_the_one_that_holds_its_time(pit, two_days, form):
    act, today = pit.act(paper=paper("77", 14, 23)), pit.table("AR1").period
    with pytest.raises(
        Invalid, match="At 23:00 on 14 March 2026, AR1 was in Early, 14 March 2026, from 12:00"
    ):
        getattr(pit, form)("AR1", 500 if form == "click" else {100: 5}, act=act, period=today)


@pytest.mark.parametrize("timed", [(3, 23), (15, 8)], ids=["before it ever opened", "while it was closed"])
def test_paper_timed_when_the_table_was_not_open_goes_into_no_period(pit, two_days, timed):
    for period in (None, pit.results().periods[0].period, pit.table("AR1").period):
        with pytest.raises(Invalid, match="AR1 was not open at"):
            pit.fill("AR1", {100: 5}, act=pit.act(paper=paper("77", *timed)), period=period)


def test_a_page_opened_for_paper_is_not_entered_as_happening_now(pit, two_days):
    page = visit("101", "/do/fill/?table=AR1&paper=1").send(chips({100: 5}))
    assert "Paper number: This is needed." in page.text
    assert not Record.objects.filter(form="fill").exists()
    page.send(paper_number="77", happened_at="2026-03-14T23:00")
    slip = Record.objects.get(form="fill")
    assert (slip.shift.day.date, slip.status) == (DAY, Status.PENDING)
