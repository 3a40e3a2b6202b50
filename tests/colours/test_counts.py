"""Colours against par, at opening and at close."""

import pytest

from casino.records.models import Notice, Record
from casino.records.verification import verify
from casino.refusals import Invalid, Refused
from tables.colours.operations import colour_counts, settings
from tests.api.caller import Caller
from tests.colours.wheel import EIGHT, Wheel, at_par
from tests.pages.posting import visit


def test_a_table_cannot_close_with_a_colour_still_marked(pit, wheel):
    wheel.mark("red", 5)
    pit.shift_count("AR1")
    with pytest.raises(Refused, match="cannot close with a colour still marked: red at 5"):
        wheel.close()
    refusal = visit("101", "/do/closing/?table=AR1")
    assert (refusal.status, "Cash in red" in refusal.text) == (409, True)
    wheel.cash_in("red", 0)
    pit.write("AR1", "closing_sheet", pit.par("AR1"), "101")
    with pytest.raises(Refused, match="is closing"):
        wheel.mark("red", 5)


def test_the_closing_page_offers_what_its_refusal_asks_for_and_then_asks_for_the_colours(pit, wheel):
    def shown(*words):
        text = visit("101", "/do/closing/?table=AR1").text
        return [each for each in words if each in text]

    assert shown("count them too") == []
    wheel.mark("red", 5)
    pit.lid("AR1", True)
    assert shown("Unlock it first", "Cash in red") == ["Unlock it first"]
    pit.lid("AR1", False)
    fill = pit.fill("AR1", {25: 20}, sign=False)
    assert shown("still marked", "Cash in red", "on its way") == ["still marked", "Cash in red"]
    wheel.cash_in("red", 0)
    pit.finish(fill)
    assert shown("count them too") == ["count them too"]


@pytest.mark.parametrize(
    ("colours", "message"),
    [
        (at_par(red=197), "take off the odd 17"),
        (at_par(red=220), "over its par of 200"),
        (at_par(red=180), "red is short 20. Top up, or give the reason"),
        (dict.fromkeys(EIGHT[1:], 200), "Give a figure for the red"),
        (at_par(lime=200), "AR1 has no lime"),
    ],
)
def test_a_table_opens_at_par(pit, colours, message):
    with pytest.raises(Invalid, match=message):
        pit.open("AR1", colours=colours)


def test_fewer_full_stacks_take_a_reason_and_count_once_the_sheet_is_signed(pit):
    opening = pit.open("AR1", colours=at_par(red=180), reason="No spares", sign=False)
    wheel = Wheel(pit)
    assert wheel.slot("red").held == 200
    pit.finish(opening)
    assert (wheel.slot("red").held, [n.kind for n in pit.exceptions()]) == (180, ["colours_below_par"])
    wheel.close(at_par(red=180))
    assert wheel.owed() == []


def test_pieces_newly_short_at_close_are_owed_once_at_their_last_marked_value(pit, wheel):
    wheel.leave_short("red", 1, 3)
    wheel.mark("red", 5)
    wheel.cash_in("red", 10)
    counted = at_par(red=195, blue=199)
    closing = wheel.close(counted, counted)
    owed = [("red", 3, 3_00), ("red", 2, 10_00), ("blue", 1, 1_00)]
    assert wheel.owed() == owed
    correction = pit.correct(closing, pit.par("AR1") | {25: 199})
    assert (colour_counts.counted_on(correction), wheel.owed()) == (counted, owed)
    pit.open("AR1", colours=at_par())
    assert (wheel.slot("red").held, wheel.owed()) == (200, owed)
    assert verify().findings == []


def test_pieces_over_at_close_settle_nothing_by_themselves(wheel):
    wheel.leave_short("red", 5, 3)
    wheel.close(summary=at_par())
    assert "200 counted (over 3)" in Notice.objects.get(kind="colour_over").text
    assert wheel.owed() == [("red", 3, 15_00)]


def test_closing_with_no_count_is_an_exception_only_if_colours_were_in_play(pit, wheel):
    wheel.close()
    assert pit.exceptions() == []
    pit.open("AR1")
    wheel.leave_short("red", 1, 0)
    wheel.close()
    assert [notice.kind for notice in pit.exceptions()] == ["colours_uncounted"]


def test_a_closing_count_of_colours_is_blind_and_a_recount_decides(pit, wheel):
    chips = pit.par("AR1")
    sheet = pit.write("AR1", "closing_sheet", chips, "101", colours=at_par(red=173))
    screen, caller = visit("201", "/do/closing/?table=AR1"), Caller()
    assert [screen[f"colours:{colour}"] for colour in EIGHT] == [""] * 8
    for page in (sheet, f"/colours/{wheel.table.pk}/?colour=red", "/colours/"):
        assert " 173" not in visit("601", page).text
    assert "colour_count" not in str(caller.get("601", f"records/{sheet.pk}"))
    assert caller.get("601", "chip-displays/AR1")["colours"][0]["held"] == 200

    pit.write("AR1", "chip_summary", chips, "201", colours=at_par(red=193))
    assert "disagree on the red" in pit.fresh(sheet).standing.blocked
    assert "colour_count" not in str(caller.get("601", f"records/{sheet.pk}"))
    recount = pit.write(
        "AR1", "closing_sheet", chips, "101", colours=at_par(red=193), replaces=pit.fresh(sheet)
    )
    assert recount.reason == "On a recount the red are 193, not 173."
    assert "colour_count" in str(caller.get("601", f"records/{sheet.pk}"))
    pit.finish(recount)
    assert wheel.owed() == [("red", 7, 7_00)]


def test_a_recount_of_the_float_keeps_the_count_of_the_colours(pit, wheel):
    chips = pit.par("AR1")
    wrong = pit.write("AR1", "closing_sheet", chips | {25: 1}, "101", colours=at_par(red=199))
    pit.write("AR1", "chip_summary", chips, "201")
    pit.finish(pit.write("AR1", "closing_sheet", chips, "101", replaces=pit.fresh(wrong)))
    assert wheel.owed() == [("red", 1, 1_00)]


def test_the_opening_page_proposes_par_but_asks_for_a_colour_that_was_left_short(pit, wheel):
    wheel.leave_short("red", 5, 3)
    wheel.close(at_par(red=197))
    pit.prepare("AR1")
    screen = visit("101", "/do/opening/?table=AR1")
    assert (screen["colours:red"], screen["colours:blue"]) == ("", "200")
    assert "Red was left at 197" in screen.text
    refused = screen.send({"colours:red": "2oo"}, _proposal=screen.proposals[0])
    assert ("is not a count of the red" in refused.text, refused["colours:red"]) == (True, "2oo")
    refused.send({"colours:red": "200"})
    assert colour_counts.counted_on(Record.objects.filter(form="opening").latest("pk")) == at_par()


def test_a_manager_chooses_a_closed_tables_colours_and_par(pit):
    def choose(colours, par=300):
        return settings.set_colours(pit.house.act, table=pit.table("AR1"), colours=colours, par=par)

    with pytest.raises(Invalid, match="at most 8"):
        choose([*EIGHT, "lime"])
    with pytest.raises(Invalid, match="200 or 300"):
        choose(EIGHT, 250)
    choose(["lime", "red"])
    pit.open("AR1", colours={"red": 300, "lime": 300})
    Wheel(pit).mark("lime", 1)
    assert Wheel(pit).cash_in("lime", 300).amount == 300_00
    with pytest.raises(Refused, match="while it is closed"):
        choose(EIGHT)
    assert verify().findings == []
