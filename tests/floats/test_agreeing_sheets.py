"""Where two blind counts agree, the PINs that handed them in stand as their authors' signatures on both."""

import pytest

from casino.house.models import House
from casino.records.models import Status
from casino.records.verification import verify
from casino.records.voids import override
from casino.refusals import Refused
from tables.colours.queries import colour_set_of
from tables.floor.models import Phase
from tests.house import PARS
from tests.pages.posting import visit

PAR = PARS["roulette", "USD"]
AUTHORS = {"pit_boss": "101", "inspector": "201"}


def signers(record):
    return {signature.place: signature.staff_number for signature in record.signatures.all()}


@pytest.fixture
def sheet(pit):
    pit.open("AR1")
    return pit.write("AR1", "closing_sheet", PAR, "101")


@pytest.mark.both_databases
def test_in_a_new_house_only_the_dealer_is_left_to_sign(pit, sheet):
    assert signers(sheet) == {}
    summary = pit.write("AR1", "chip_summary", PAR, "201")
    assert signers(sheet) == signers(summary) == AUTHORS
    assert pit.table("AR1").phase == Phase.CLOSING
    assert pit.sign(sheet, "dealer", "301").status == Status.IN_EFFECT
    assert pit.table("AR1").phase == Phase.CLOSED
    assert verify().ok


def test_sheets_that_disagree_are_signed_by_nobody_until_a_recount_agrees(pit, sheet):
    wrong = pit.write("AR1", "chip_summary", PAR | {5: 299}, "201")
    assert signers(sheet) == signers(wrong) == {}
    right = pit.write("AR1", "chip_summary", PAR, "201", replaces=wrong)
    assert (signers(sheet), signers(right), signers(wrong)) == (AUTHORS, AUTHORS, {})


def test_an_author_who_signs_again_changes_nothing_and_nobody_else_takes_their_place(pit, sheet):
    pit.write("AR1", "chip_summary", PAR, "201")
    with pytest.raises(Refused):
        pit.sign(sheet, "inspector", "202")
    for place, number in [("dealer", "301"), *AUTHORS.items()]:
        pit.sign(sheet, place, number)
    assert signers(sheet) == AUTHORS | {"dealer": "301"}
    with pytest.raises(Refused, match="already fully signed"):
        pit.sign(sheet, "dealer", "301")


def test_nobody_s_pin_stands_for_colours_that_they_did_not_count(pit, sheet):
    colours = dict.fromkeys(colour_set_of(pit.table("AR1")).colours, 200)
    assert colours
    assert signers(pit.write("AR1", "chip_summary", PAR, "201", colours=colours)) == {}


def test_an_author_whose_place_has_gone_to_someone_else_is_passed_over(pit, sheet):
    instead = {"place": "pit_boss", "staff": pit.person("102"), "signer": pit.signer("601")}
    override(pit.act("601"), record=sheet, reason="Taken ill", **instead)
    assert signers(pit.write("AR1", "chip_summary", PAR, "201")) == {"inspector": "201"}


def test_in_a_small_house_the_second_count_closes_the_table(house, pit):
    house.change(signers=House.Signers.SMALL)
    pit.open("AR1")
    pit.write("AR1", "closing_sheet", PAR, "101")
    assert pit.write("AR1", "chip_summary", PAR, "301").status == Status.IN_EFFECT
    assert pit.table("AR1").phase == Phase.CLOSED


def test_a_house_can_have_them_signed_afterwards(house, pit, sheet):
    house.change(sheets_stand_signed=False)
    assert signers(pit.write("AR1", "chip_summary", PAR, "201")) == {}


def test_nobody_s_pin_stands_for_colours_carried_over_from_someone_else_s_sheet(pit):
    pit.open("AR1")
    colours = dict.fromkeys(colour_set_of(pit.table("AR1")).colours, 200)
    sheet = pit.write("AR1", "closing_sheet", PAR | {5: 299}, "101", colours=colours)
    pit.write("AR1", "chip_summary", PAR, "201", colours=colours)
    instead = {"place": "pit_boss", "staff": pit.person("102"), "signer": pit.signer("601")}
    override(pit.act("601"), record=sheet, reason="Taken ill", **instead)
    assert signers(pit.write("AR1", "closing_sheet", PAR, "102", replaces=sheet)) == {}


def test_a_pin_given_before_the_house_chose_this_is_no_signature(house, pit):
    house.change(sheets_stand_signed=False)
    pit.open("AR1")
    assert "signs both" not in visit("101", "/do/closing/?table=AR1").text
    pit.write("AR1", "closing_sheet", PAR, "101")
    house.change(sheets_stand_signed=True)
    assert "If the two counts agree, this PIN signs both" in visit("201", "/do/closing/?table=AR1").text
    assert signers(pit.write("AR1", "chip_summary", PAR, "201")) == {}


def test_the_pit_boss_reads_why_a_dealer_made_the_second_count(pit, sheet):
    assert signers(pit.write("AR1", "chip_summary", PAR, "301", reason="The inspector was sent home")) == {}
