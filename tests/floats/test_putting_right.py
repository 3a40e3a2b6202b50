"""Voids, reissues, corrections and forms from paper never move money into the wrong place."""

import pytest

from casino.records.models import Record, Status
from casino.records.operations import Paper
from casino.records.record_types import record_type_of
from casino.refusals import Forbidden, Invalid, Refused
from floats.sheets.operations.counts import open_table
from floats.slips.operations import refuse_slip
from office.setup.operations.staff import change_staff


@pytest.fixture
def ar1(pit):
    pit.open("AR1")
    return pit.par("AR1")


def fills(pit):
    return [row.fills for row in pit.results().periods]


def kinds(pit):
    return [notice.kind for notice in pit.exceptions()]


def test_a_slip_whose_chips_moved_is_reissued_into_its_own_period(pit, ar1):
    wrong = pit.fill("AR1", {100: 50})
    pit.shift_count("AR1", ar1 | {100: 105})
    pit.void(wrong)
    again = pit.fill("AR1", {100: 5}, replaces=wrong, reason="It was 500")
    assert fills(pit) == [500_00, 0]
    assert again.signatures.filter(place="manager").exists()


def test_a_slip_that_never_left_the_desk_is_reissued_into_the_present_period(pit, ar1):
    unsent = pit.fill("AR1", {100: 5}, sign=False)
    pit.void(unsent)
    pit.shift_count("AR1")
    pit.fill("AR1", {100: 5}, replaces=unsent)
    assert fills(pit) == [0, 500_00]


def test_only_one_version_of_a_slip_ever_stands(pit, ar1):
    first = pit.fill("AR1", {100: 50})
    withdrawn = pit.fill("AR1", {100: 4}, replaces=first, reason="Misread", sign=False)
    pit.void(withdrawn)
    second = pit.fill("AR1", {100: 5}, replaces=first, reason="Misread")
    pit.fill("AR1", {100: 6}, replaces=second, reason="Misread again")
    for stale in map(pit.fresh, (first, withdrawn, second)):
        assert record_type_of(stale).links(stale) == []
        with pytest.raises(Refused, match="Fill 4 stands in its place"):
            pit.fill("AR1", {100: 6}, replaces=stale, reason="Again")
    assert fills(pit) == [600_00]


def test_a_slip_replaces_no_other_kind_of_form(pit, ar1):
    with pytest.raises(Invalid, match="A fill can replace only"):
        pit.fill("AR1", {100: 5}, replaces=Record.objects.get(form="float_issue"), reason="Wrong")


def test_a_parked_slip_whose_chips_are_in_the_count_is_voided_only_by_a_manager(pit, ar1):
    fill = pit.fill("AR1", {100: 50}, sign=False)
    pit.park(fill, chips_moved=True)
    pit.close("AR1", ar1 | {100: 150})
    assert pit.void(fill, by="401", sign=False).place_codes == "manager witness"


def test_a_slip_signed_after_its_box_was_counted_is_an_exception(pit, ar1):
    fill = pit.fill("AR1", {100: 50}, sign=False)
    pit.park(fill, chips_moved=True)
    pit.close("AR1", ar1 | {100: 150})
    pit.soft_count("AR1", {})
    pit.finish(fill)
    assert kinds(pit) == ["parked", "slip_missing"]


def test_a_refusal_is_an_exception_even_if_the_slip_is_signed_after_all(pit, ar1):
    fill = pit.fill("AR1", {100: 50}, sign=False)
    pit.void(refuse_slip(pit.act(), record=fill, reason="Ten short", signer=pit.signer("301")), by="401")
    assert pit.finish(fill, dealer="302").status == Status.IN_EFFECT
    assert kinds(pit) == ["refusal"]


def test_once_the_box_is_off_only_a_manager_strikes_a_click(pit, ar1):
    click = pit.click("AR1", 500)
    pit.change_box("AR1")
    with pytest.raises(Forbidden):
        pit.void(click, by="201")


def test_paper_from_before_the_last_count_goes_into_the_period_that_holds_its_time(pit, ar1):
    pit.at(14, 15)
    paper = Paper("77", pit.now)
    pit.at(14, 22)
    pit.shift_count("AR1")
    fill = pit.fill("AR1", {100: 50}, act=pit.act(paper=paper))
    assert (fill.shift.name, fill.place_codes.split()[-1]) == ("Early", "manager")


def test_an_opening_from_paper_goes_into_the_shift_of_its_time_or_the_one_that_it_names(pit):
    pit.prepare("AR1")
    pit.at(14, 13)
    paper = Paper("1", pit.now)
    pit.at(14, 23)
    pit.hand_over()
    count = {"table": pit.table("AR1"), "chips": pit.par("AR1")}
    pit.void(proposed := open_table(pit.act(paper=paper), **count))
    assert proposed.shift.name == "Early"
    with pytest.raises(Invalid, match="can open in: Late"):
        open_table(pit.act(), shift="Early", **count)
    opening = pit.finish(open_table(pit.act(paper=paper), shift="Early", **count))
    assert (opening.shift.name, opening.place_codes.split()[-1]) == ("Early", "manager")


def test_a_float_does_not_go_out_again_until_its_exchange_is_signed(pit, ar1):
    pit.close("AR1", ar1 | {100: 50})
    wrong = pit.exchange("AR1", issued={100: 5}, sign=False)
    pit.finish(Record.objects.get(form="float_return"))
    with pytest.raises(Refused, match="Closing exchange 1 is unsigned"):
        pit.issue_float("BJ1", float=pit.house.floats["1"])
    pit.void(wrong)
    pit.exchange("AR1", issued={100: 50})
    assert pit.open("AR1", ar1).pieces("expected")[100_00] == 100


def test_a_change_of_signers_between_the_two_sheets_does_not_split_them(pit, ar1):
    sheet = pit.write("AR1", "closing_sheet", ar1, "101")
    pit.house.change(signers="small")
    assert pit.write("AR1", "chip_summary", ar1, "301").place_codes == sheet.place_codes
    pit.finish(sheet)
    assert pit.table("AR1").phase == "closed"


def test_an_exchange_is_not_kept_for_a_dealer_who_no_longer_is_one(pit, ar1):
    pit.close("AR1")
    change_staff(pit.act("701"), staff=pit.person("301"), roles=["inspector"])
    assert pit.exchange("AR1").signatures.get(place="dealer").staff_number == "302"
