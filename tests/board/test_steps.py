"""The board's one next step, followed through a table's day."""

import pytest

from office.board.queries import tiles
from tests import worked_day
from tests.board.reading import links, words


@pytest.fixture
def step(pit):
    def of(table):
        (tile,) = tiles.board_for(pit.person("101"), pk=pit.table(table).pk).tiles
        return tile.step and tile.step.label

    return of


def test_a_wheels_day_runs_from_unsealing_to_sealing(pit, step):
    assert step("AR1") == "Record seals"
    pit.record_seals("AR1", "004471", "004472")
    assert step("AR1") is None
    for done, following in [
        (pit.start_day, "Unseal wheel"),
        (lambda: pit.unseal("AR1"), "Issue float"),
        (lambda: pit.issue_float("AR1"), "Open table"),
        (lambda: pit.open("AR1"), None),
        (pit.hand_over, "Shift count"),
        (lambda: pit.shift_count("AR1"), None),
        (lambda: pit.close("AR1", worked_day.CLOSINGS["AR1"]), "Exchange to par"),
        (lambda: pit.exchange("AR1", and_return=False), "Return float"),
        (lambda: pit.return_float("AR1"), "Seal wheel"),
        (lambda: pit.seal("AR1"), "Unseal wheel"),
        (lambda: pit.unseal("AR1"), "Issue float"),
    ]:
        done()
        assert step("AR1") == following


def test_a_card_tables_day_runs_from_the_draw_to_re_sealing(pit, step):
    pit.start_day()
    for done, following in [
        (lambda: pit.issue_pouches("P-118", "P-119"), "Draw pouch"),
        (lambda: pit.draw_pouch("BJ1"), "Check cards"),
        (lambda: pit.check_cards("BJ1"), "Issue float"),
        (lambda: pit.open("BJ1"), None),
        (lambda: pit.close("BJ1", worked_day.CLOSINGS["BJ1"]), "Exchange to par"),
        (lambda: pit.exchange("BJ1"), "Re-seal cards"),
        (lambda: pit.reseal_cards("BJ1"), "Draw pouch"),
        (lambda: pit.draw_pouch("BJ1"), "Check cards"),
        (lambda: pit.check_cards("BJ1"), "Issue float"),
    ]:
        done()
        assert step("BJ1") == following


def test_a_held_wheel_is_cleared_once_its_removal_is_signed(pit, step):
    pit.record_seals("AR2", "004473", "004474")
    pit.start_day()
    pit.unseal("AR2", "004473", "004479")
    removal = pit.unseal("AR2", "004473", "004479", sign=False)
    assert step("AR2") == "Sign seal removal 1"
    pit.finish(removal)
    assert step("AR2") == "Clear hold"


def test_the_oldest_unsigned_form_comes_first_and_one_being_voided_gives_way_to_its_void(pit, step):
    pit.open("AR1")
    first = pit.fill("AR1", {25: 20}, sign=False)
    assert step("AR1") == "Sign fill 1"
    second = pit.fill("AR1", {25: 20}, sign=False)
    assert step("AR1") == "Sign fill 1"
    pit.finish(first)
    pit.void(second, sign=False)
    assert step("AR1") == "Sign void 1"


def test_a_blind_close_asks_for_the_second_sheet_then_a_recount_then_signatures(pit, step):
    chips = worked_day.CLOSINGS["AR1"]
    pit.open("AR1")
    pit.write("AR1", "closing_sheet", chips, "101")
    assert step("AR1") == "Closing count"
    wrong = pit.write("AR1", "chip_summary", chips | {25: 178}, "201")
    assert step("AR1") == "Recount"
    pit.write("AR1", "chip_summary", chips, "201", replaces=wrong)
    assert step("AR1") == "Sign closing sheet 1"


def test_a_cashier_is_offered_a_signature_but_not_a_recount(pit):
    chips = worked_day.CLOSINGS["AR1"]
    pit.open("AR1")
    pit.write("AR1", "closing_sheet", chips, "101")
    wrong = pit.write("AR1", "chip_summary", chips | {25: 178}, "201")
    assert "Recount" in links("201", "/board/")
    assert "Recount" not in links("401", "/board/")
    pit.write("AR1", "chip_summary", chips, "201", replaces=wrong)
    assert "Waiting for the dealer" in links("401", "/board/")


def test_a_count_in_the_count_room_holds_no_table_up(pit, step):
    pit.open("AR1")
    pit.change_box("AR1")
    pit.soft_count("AR1", {100: 1}, sign=False)
    assert step("AR1") is None


def test_a_float_left_overnight_on_a_sealed_table_stays_for_the_opening(house, pit, step):
    house.change(rolling_float=True)
    pit.open("AR1")
    pit.close("AR1")
    pit.seal("AR1")
    assert step("AR1") == "Return float"
    pit.at(15, 12)
    pit.start_day(pit.now.date())
    assert step("AR1") == "Unseal wheel"
    pit.unseal("AR1")
    assert step("AR1") == "Open table"


def test_a_low_float_asks_for_a_fill_until_one_has_come(pit, step):
    pit.open("BJ1")
    pit.click("BJ1", 6000)
    assert step("BJ1") == "Ask for a fill"
    pit.fill("BJ1", {100: 50})
    assert step("BJ1") is None


def test_an_open_table_whose_pouch_is_held_has_no_cards_out_and_draws_another(pit, step):
    pit.open("BJ1")
    pit.issue_pouches("P-2")
    pit.check_cards("BJ1", seal="S-1", missing=["AS"])
    assert step("BJ1") == "Draw pouch"
    for page in ("/board/", f"/board/tables/{pit.table('BJ1').pk}/"):
        assert "No cards out" in words("101", page)
    assert "no cards out" in words("101", "/messages/")
    pit.draw_pouch("BJ1")
    assert step("BJ1") == "Check cards"
    pit.check_cards("BJ1")
    assert (step("BJ1"), "No cards out" in words("101", "/board/")) == (None, False)
