from datetime import timedelta

import pytest

from casino.records.models import Record, Status
from casino.records.operations import Paper
from casino.records.signing import AlreadySigned
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from floats.results.queries.board import running_results
from floats.results.queries.float_levels import fill_to_par
from floats.slips.operations import refuse_slip
from floats.slips.queries import slips_in
from tests.pit import faces


@pytest.fixture(autouse=True)
def _open(pit):
    pit.open("AR1")


def fills(pit):
    return [row.fills for row in pit.results().periods]


def test_a_fill_counts_only_once_all_have_signed(pit):
    fill = pit.fill("AR1", {25: 80, 100: 20}, sign=False)
    for place, by in (("pit_boss", "101"), ("cashier", "401"), ("dealer", "301")):
        pit.sign(fill, place, by)
    assert fills(pit) == [0]
    pit.sign(fill, "inspector", "201")
    assert fills(pit) == [4000_00]


def test_the_cash_desk_hands_over_nothing_that_the_pit_boss_has_not_signed(pit):
    with pytest.raises(Refused, match="pit boss signs Fill 1 first"):
        pit.sign(pit.fill("AR1", {25: 80}, sign=False), "cashier", "401")


def test_the_pit_boss_who_asked_cannot_sign_as_inspector(pit):
    fill = pit.sign(pit.fill("AR1", {100: 10}, sign=False), "pit_boss", "101")
    with pytest.raises(AlreadySigned):
        pit.sign(fill, "inspector", "101")


@pytest.mark.parametrize(
    ("table", "chips", "message"),
    [
        ("AR2", {1000: 20}, "AR2 is closed"),
        ("AR1", {25: 0}, "Enter the chips"),
        ("AR1", {1000: 1}, "no chip of"),
    ],
)
def test_a_slip_needs_an_open_table_and_real_chips(pit, table, chips, message):
    with pytest.raises(Refused, match=message):
        pit.fill(table, chips)


def test_a_slip_on_its_way_keeps_its_table_from_being_counted_or_closed(pit):
    pit.fill("AR1", {25: 80}, sign=False)
    with pytest.raises(Refused, match="AR1 cannot close: fill 1 is still on its way"):
        pit.close("AR1")
    with pytest.raises(Refused, match="still on its way"):
        pit.shift_count("AR1")


def test_a_slip_parked_after_its_chips_moved_is_signed_into_its_own_period(pit):
    fill = pit.fill("AR1", {25: 80}, sign=False)
    pit.click("AR1", 100)
    pit.park(fill, chips_moved=True)
    pit.shift_count("AR1", pit.par("AR1") | {25: 280})
    assert (pit.results().periods[0].win, pit.results().periods[0].basis) == (100_00, "estimated")
    pit.finish(fill)
    assert fills(pit) == [2000_00, 0]
    assert pit.results().periods[0].win == 100_00


def test_a_slip_parked_before_its_chips_moved_can_only_be_voided(pit):
    fill = pit.fill("AR1", {25: 80}, sign=False)
    pit.park(fill, chips_moved=False)
    pit.close("AR1")
    with pytest.raises(Refused, match="Void it"):
        pit.finish(fill)
    pit.void(fill)
    assert [notice.kind for notice in pit.exceptions()] == ["parked", "void"]


def test_a_void_takes_the_cashier_or_a_manager_and_one_other(pit):
    fill = pit.fill("AR1", {25: 80})
    voiding = pit.void(fill, by="101", sign=False)
    assert pit.fresh(fill).status == Status.IN_EFFECT
    with pytest.raises(Forbidden):
        pit.sign(voiding, "desk_or_manager", "102")
    pit.sign(voiding, "desk_or_manager", "401")
    assert pit.fresh(fill).status == Status.VOID


def test_a_fill_of_5000_voided_and_reissued_at_500_is_500(pit):
    wrong = pit.fill("AR1", {100: 50})
    pit.void(wrong)
    right = pit.fill("AR1", {100: 5}, replaces=wrong)
    assert fills(pit) == [500_00]
    assert list(slips_in(pit.table("AR1").box)) == [right]
    with pytest.raises(Refused, match="already been replaced"):
        pit.fill("AR1", {100: 5}, replaces=wrong)


def test_a_void_begun_before_the_count_needs_a_manager_after_it(pit):
    fill = pit.fill("AR1", {25: 80})
    voiding = pit.void(fill, by="401", sign=False)
    pit.shift_count("AR1")
    with pytest.raises(Refused, match="a manager must sign"):
        pit.finish(voiding)
    pit.void(voiding)
    assert pit.void(fill, by="401", sign=False).place_codes == "manager witness"


def test_the_receiver_refuses_a_slip_saying_what_was_found(pit):
    fill = pit.fill("AR1", {25: 80}, sign=False)
    voiding = refuse_slip(
        pit.act(), record=fill, found=faces({25: 79}), reason="One short", signer=pit.signer("301")
    )
    with pytest.raises(Refused, match="being voided"):
        pit.finish(fill)
    pit.finish(voiding)
    assert Record.objects.get(form="slip_refusal").amount == 1975_00
    assert "Found: 25 × 79. One short" in pit.exceptions()[0].text


def test_a_slip_from_paper_goes_into_its_true_period_and_box_and_is_marked(pit):
    early, written_at = pit.table("AR1").period, pit.now + timedelta(minutes=30)
    pit.at(14, 22)
    pit.shift_count("AR1", change_box=True)
    paper = Paper("A-0417", written_at)
    fill = pit.fill("AR1", {25: 80}, period=early, act=pit.act(paper=paper))
    assert (fill.paper_number, fill.happened_at) == ("A-0417", written_at)
    assert fill.signatures.filter(place="manager").exists()
    assert fills(pit) == [2000_00, 0]
    assert [list(slips_in(box)) for box in pit.boxes("AR1")] == [[fill], []]
    assert "entered late, from paper no. A-0417" in pit.exceptions()[0].text
    with pytest.raises(Refused, match="already entered"):
        pit.fill("AR1", {25: 80}, period=early, act=pit.act(paper=paper))
    assert verify().findings == []


def test_a_slip_added_to_a_counted_period_without_paper_needs_a_reason_and_is_an_exception(pit):
    early = pit.table("AR1").period
    pit.shift_count("AR1")
    with pytest.raises(Invalid, match="reason"):
        pit.credit("AR1", {500: 1}, period=early)
    pit.credit("AR1", {500: 1}, period=early, reason="Never written")
    assert [notice.kind for notice in pit.exceptions()] == ["late_entry"]


def test_a_paperless_house_puts_no_copy_in_the_box(pit):
    pit.house.change(slips_in_box=False)
    pit.fill("AR1", {25: 80})
    pit.close("AR1")
    pit.soft_count("AR1", {}, found=[])
    assert pit.exceptions() == []


def test_the_proposed_fill_restores_par_in_whole_stacks(pit):
    pit.shift_count("AR1", {1: 200, 5: 291, 25: 135, 100: 100, 500: 26})
    assert fill_to_par(pit.table("AR1").period) == {25_00: 60}
    # A fifth of par has been bought since, so a fifth of each value is taken to have gone.
    pit.click("AR1", 5340)
    assert fill_to_par(pit.table("AR1").period) == {100_00: 20, 25_00: 100, 5_00: 60, 1_00: 40}
    pit.fill("AR1", {100: 20, 25: 80}, sign=False)
    assert fill_to_par(pit.table("AR1").period) == {25_00: 20, 5_00: 60, 1_00: 40}


def test_the_running_figures_follow_the_clicker_and_the_last_count(pit):
    table = pit.table("AR1").pk
    pit.click("AR1", 3500)
    assert running_results()[table] == (3500_00, None, False)
    pit.fill("AR1", {100: 50})
    pit.shift_count("AR1", {1: 180, 5: 240, 25: 212, 100: 118, 500: 20})
    struck = pit.click("AR1", 16_000)
    assert running_results()[table] == (19_500_00, 280_00, True)
    pit.void(struck, by="201")
    assert running_results()[table] == (3500_00, 280_00, False)
