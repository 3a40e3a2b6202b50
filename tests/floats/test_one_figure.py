"""The board agrees with the report, and a count's correction says only what was counted."""

from datetime import timedelta

import pytest

from floats.results.queries.board import running_results
from office.board.queries.tiles import board_for
from tests.floats.test_paper_order import PAR, hundreds, on
from tests.logbook.desk import hours, read
from tests.pages.posting import by, visit


def tile(pit):
    return next(each for each in board_for(pit.person("601")).tiles if each.name == "AR1")


@pytest.mark.both_databases
def test_a_fill_parked_after_its_chips_moved_counts_on_the_board_and_in_the_report(pit):
    pit.open("AR1")
    pit.click("AR1", 10_000)
    fill = pit.fill("AR1", {500: 1000}, sign=False)
    pit.park(fill, chips_moved=True)
    pit.shift_count("AR1", PAR | {500: 1020})
    early = pit.results().periods[0]
    assert (tile(pit).result, early.win, early.basis) == (10_000_00, 10_000_00, "estimated")
    assert hours(pit).tables[0].latest.result == 10_000_00
    pit.finish(fill)
    assert (tile(pit).result, pit.results().periods[0].win) == (10_000_00, 10_000_00)


@pytest.mark.both_databases
def test_a_parked_fill_is_in_the_reading_that_follows_its_parking_however_late_it_is_signed(pit):
    pit.open("AR1")
    fill = pit.fill("AR1", {100: 50}, sign=False)
    pit.park(fill, chips_moved=True)
    read(pit, "AR1", 31_000)
    assert tile(pit).result == -700_00
    pit.finish(fill)
    assert (tile(pit).result, hours(pit).tables[0].latest.result) == (-700_00, -700_00)


@pytest.mark.both_databases
def test_once_a_box_is_counted_the_board_shows_its_drop_and_not_the_clickers(pit):
    pit.open("AR1")
    pit.click("AR1", 1000)
    pit.close("AR1", hundreds(95))
    pit.soft_count("AR1", {100: 14})
    day = pit.results().tables[0]
    assert (tile(pit).drop, tile(pit).result) == (day.drop, day.win) == (1400_00, 900_00)


def test_a_closed_table_with_nothing_clicked_has_no_result_on_the_board_until_its_box_is_counted(pit):
    pit.open("AR1")
    pit.close("AR1", hundreds(95))
    assert (tile(pit).result, pit.results().tables[0].win) == (None, None)
    pit.soft_count("AR1", {100: 14})
    assert tile(pit).result == pit.results().tables[0].win == 900_00


def test_the_latest_reading_stands_on_the_tracker_too_when_the_clock_steps_back(pit):
    pit.open("AR1")
    pit.at(14, 16)
    read(pit, "AR1", 26_000)
    pit.at(14, 15)
    read(pit, "AR1", 25_000)
    assert hours(pit).tables[0].latest.result == running_results()[pit.table("AR1").pk].result == -1700_00


def test_a_paper_follows_a_reading_that_a_wrong_clock_dated_in_the_future(pit):
    pit.open("AR1")
    pit.now += timedelta(days=300)
    read(pit, "AR1", 26_000)
    pit.at(14, 16)
    pit.fill("AR1", {100: 50}, act=on(pit, "1", 14, 15))
    assert (tile(pit).result, hours(pit).tables[0].latest.result) == (-700_00, -700_00)


@pytest.mark.parametrize("corrected", [False, True], ids=["as they were", "corrected since"])
def test_correcting_only_the_tips_raises_nothing_about_a_slip_that_nobody_looked_for(pit, corrected):
    pit.open("AR1")
    pit.click("AR1", 1000)
    found, lost = pit.fill("AR1", {100: 5}), pit.fill("AR1", {100: 1})
    pit.at(14, 20)
    pit.close("AR1")
    count = pit.soft_count("AR1", {100: 10}, found=[found], other_slips="Fill 90")
    pit.fill("AR1", {100: 2}, act=on(pit, "6", 14, 15), period=pit.table("AR1").period)
    for slip in (found, lost) if corrected else ():
        pit.fill("AR1", {100: 3}, replaces=slip, reason="It was three")
    before = len(pit.exceptions())
    page = visit("601", f"/do/soft-count/?box={pit.boxes('AR1')[0].pk}&replaces={count.pk}")
    page.send(tips="20", tips_recount="20", recount="1000", reason="The tips were left out", **by("601"))
    pit.finish(count.replacements.get())
    assert [notice.kind for notice in pit.exceptions()[before:]] == ["correction"]
    assert pit.results().tables[0].tips == 20_00
