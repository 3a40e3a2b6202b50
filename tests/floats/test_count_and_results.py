from decimal import Decimal

import pytest

from casino.house.roles import Role
from casino.records import journal
from casino.refusals import Forbidden, Invalid, Refused
from office.reports.figures import Span
from office.reports.queries import results
from tests.pit import DAY


@pytest.fixture(autouse=True)
def _open(pit):
    pit.open("AR1")


def test_tips_of_165000_in_an_otherwise_exact_box_are_no_variance(pit):
    pit.open("AR2")
    pit.click("AR2", 1_000_000)
    pit.close("AR2")
    pit.soft_count("AR2", {10_000: 100}, tips=165_000)
    row = pit.results().tables[1]
    assert (row.drop, row.tips, row.win) == (1_000_000, 165_000, 1_000_000)
    assert pit.exceptions() == []


def test_a_box_is_counted_off_its_table_once_and_with_a_recount_that_agrees(pit):
    (box,) = pit.boxes("AR1")
    with pytest.raises(Refused, match="still on AR1"):
        pit.soft_count(box, {100: 3})
    pit.close("AR1")
    with pytest.raises(Invalid, match="does not agree") as refusal:
        pit.soft_count(box, {100: 3}, recount=Decimal(200))
    assert "300" not in refusal.value.message
    pit.soft_count(box, {100: 3})
    with pytest.raises(Refused, match="already been counted"):
        pit.soft_count(box, {100: 3})


def test_a_box_that_is_waiting_for_the_count_goes_on_no_other_table(pit):
    pit.close("AR1")
    with pytest.raises(Refused, match="Box AR1-1 has not been counted"):
        pit.open("AR2", box="ar1-1")


def test_a_period_with_two_boxes_is_counted_only_when_both_are(pit):
    pit.click("AR1", 500)
    pit.change_box("AR1")
    pit.click("AR1", 200)
    pit.close("AR1")
    pit.soft_count("AR1", {100: 6})
    (row,) = pit.results().periods
    assert (row.drop, row.basis) == (800_00, "estimated")
    pit.soft_count("AR1", {100: 2})
    (row,) = pit.results().periods
    assert (row.drop, row.basis) == (800_00, "counted")
    assert ["over 100.00" in notice.text for notice in pit.exceptions()] == [True]


def test_one_table_has_won_200_and_another_is_not_yet_counted(pit):
    pit.open("BJ1")
    pit.close("AR1", pit.par("AR1") | {100: 102})
    pit.soft_count("AR1", {})
    (total,) = pit.results().totals
    assert (total.win, total.pending, total.basis, total.hold) == (200_00, 1, "pending", None)
    assert pit.results().tables[1].win is None


def test_an_uncounted_box_with_no_clicker_is_unknown_and_not_zero(pit):
    pit.close("AR1")
    (row,) = pit.results().tables
    assert (row.drop, row.win, row.basis) == (None, None, "pending")


def test_hold_is_blank_without_a_drop(pit):
    pit.close("AR1", pit.par("AR1") | {100: 99})
    pit.soft_count("AR1", {})
    (row,) = pit.results().tables
    assert (row.drop, row.win, row.hold) == (0, -100_00, None)


def test_a_struck_click_stays_visible_and_leaves_the_total(pit):
    pit.click("AR1", 300)
    wrong = pit.click("AR1", 3000)
    pit.void(wrong, by="201")
    assert pit.fresh(wrong).amount == 3000_00
    assert pit.results().tables[0].drop == 300_00
    assert pit.exceptions() == []


def test_once_its_box_is_counted_a_click_is_struck_only_by_a_manager(pit):
    click = pit.click("AR1", 300)
    pit.close("AR1")
    pit.soft_count("AR1", {100: 2})
    with pytest.raises(Forbidden):
        pit.void(click, by="201")
    pit.void(click, by="601")
    assert [notice.kind for notice in pit.exceptions()] == ["drop_variance", "void"]


def test_nothing_is_dropped_while_the_lid_is_locked(pit):
    pit.lid("AR1", locked=True)
    with pytest.raises(Refused, match="lid of AR1 is locked"):
        pit.click("AR1", 100)
    pit.lid("AR1", locked=False)
    pit.click("AR1", 100)
    assert len(pit.results().periods) == 1


def test_results_as_of_an_entry_never_move(pit):
    pit.click("AR1", 300)
    fill = pit.fill("AR1", {25: 20})
    pit.close("AR1")
    count = pit.soft_count("AR1", {100: 3})
    then = journal.head().entry
    before = pit.results()
    pit.void(fill)
    pit.soft_count(pit.boxes("AR1")[0], {100: 4}, replaces=count, reason="Two notes stuck together")
    assert pit.results(as_of=then) == before
    assert (before.tables[0].win, pit.results().tables[0].win) == (-200_00, 400_00)


def test_hold_to_date_sums_the_days_that_have_a_result(pit):
    for day, (drop, hundreds) in enumerate([(1000, 92), (3000, 76)], start=14):
        pit.close("AR1", pit.par("AR1") | {100: hundreds})
        pit.exchange("AR1")
        pit.soft_count("AR1", {100: drop // 100})
        pit.at(day + 1, 12)
        pit.start_day(DAY.replace(day=day + 1))
        pit.open("AR1")
    (row,) = results.totals_to_date(Span(DAY, DAY.replace(day=15)))
    assert (row.drop, row.win, row.hold) == (4000_00, 800_00, Decimal("20.0"))
    (row,) = results.totals_to_date(Span(DAY.replace(day=15), DAY.replace(day=16)))
    assert (row.win, row.pending, row.hold) == (600_00, 1, None)


def test_an_independent_count_has_no_pit_staff(pit):
    pit.house.change(signers="independent")
    pit.house.add_person("803", Role.COUNT_TEAM, Role.DEALER)
    pit.close("AR1")
    count = pit.soft_count("AR1", {}, sign=False)
    for place, by in (("outside_counter_1", "803"), ("outside_supervisor", "101")):
        with pytest.raises(Forbidden):
            pit.sign(count, place, by)
    assert pit.finish(count).signatures.count() == 4
