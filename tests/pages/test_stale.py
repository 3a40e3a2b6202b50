"""A page says which state it was drawn from, and is refused if that has moved."""

from datetime import date
from decimal import Decimal

import pytest
from django.urls import reverse

from casino.records.models import JournalEntry, Record
from casino.web.submissions import SUBMISSIONS
from office.setup.operations import floor as setup
from tests.copies import undone
from tests.pages.posting import chips, visit

AR1_PAR = {1: 200, 5: 300, 25: 200, 100: 100, 500: 20}


def written(form):
    return Record.objects.filter(form=form)


def refused(page, **typed):
    """Send it, and see that nothing is written."""
    before = JournalEntry.objects.count()
    answer = page.send(typed)
    assert (answer.status, JournalEntry.objects.count()) == (409, before)
    return answer


@pytest.mark.parametrize("code", sorted(SUBMISSIONS))
def test_every_page_says_what_it_acts_on(code):
    entry = SUBMISSIONS[code]
    assert hasattr(entry, "acts_on") or entry.edits, "Declare `acts_on` or `edits`: see Submission."


def test_a_handover_from_a_second_tablet_does_not_take_the_pit_into_tomorrow(house, pit):
    pit.open("AR1")
    page = visit("102", f"/do/handover/?pit={house.pit}")
    pit.hand_over()
    night = pit.pit().shift

    answer = refused(page, message="Watch table one")

    assert "Amina Juma (101) was first, with Handover 1 at 12:00" in answer.text
    assert f"is now in {night}" in answer.text
    assert f"From{night}" in answer.text
    assert answer["message"] == "Watch table one"
    assert pit.pit().shift == night

    answer.send()
    assert written("handover").count() == 2


def test_a_double_tap_gets_its_first_answer_though_it_moved_the_state_itself(house, pit):
    pit.start_day()
    page = visit("101", f"/do/handover/?pit={house.pit}")
    page.send()
    pit.finish(written("handover").get())

    again = page.send()

    assert again.status == 200
    assert "was first" not in again.text
    assert written("handover").count() == 1


def test_the_state_is_no_part_of_what_a_key_stands_for(house, pit):
    pit.start_day()
    page = visit("101", f"/do/handover/?pit={house.pit}")
    page.send()
    assert page.send(_state="").status == 200
    assert written("handover").count() == 1


def test_another_refusal_does_not_bring_a_stale_page_up_to_date(pit):
    pit.open("AR1")
    page = visit("101", "/do/click/?table=AR1")
    pit.shift_count("AR1")
    mistyped = page.send(amount="1oo")
    assert mistyped.status == 400
    assert "was first" in refused(mistyped, amount="100").text


@pytest.mark.parametrize("stamp", ["x", "1 2", "9" * 40, "1 \x00"])
def test_a_stamp_that_cannot_be_read_is_stale(pit, stamp):
    pit.open("AR1")
    answer = refused(visit("101", "/do/click/?table=AR1"), amount="100", _state=stamp)
    answer.send()
    assert written("click").get().amount == 100_00


MONEY = {
    "click": {"amount": "100"},
    "fill": chips({25: 20}),
    "credit": chips({25: 20}),
    "hourly-estimate": {"amount": "26,000"},
    "dispute": {"kind": "other"},
    "shift-count": chips(AR1_PAR),
    "box-change": {"reason": "Full", "box": "B9"},
    "lid": {},
    "mark-up": {},
}


@pytest.mark.parametrize("code", MONEY)
@pytest.mark.slow
def test_a_page_drawn_for_a_period_that_has_ended_is_refused_and_keeps_its_figures(pit, code):
    pit.open("AR1")
    page = visit("101", f"/do/{code}/?table=AR1&colour=red")
    pit.shift_count("AR1")

    answer = refused(page, **MONEY[code])

    assert "Amina Juma (101) was first, with Shift count 1" in answer.text
    assert {name: answer[name] for name in MONEY[code]} == MONEY[code]


@pytest.mark.slow
def test_ordinary_play_makes_no_page_stale(pit):
    pit.open("AR1")
    pages = {code: visit("101", f"/do/{code}/?table=AR1&colour=red") for code in MONEY}
    pit.click("AR1", 100)
    pit.fill("AR1", {25: 20})
    pit.credit("AR1", {25: 20})
    pit.void(pit.shift_count("AR1", sign=False))
    visit("201", "/do/mark-up/?table=AR1&colour=blue").send()
    pit.open("AR2")
    pit.shift_count("AR2")
    before = Record.objects.count()

    for code, page in pages.items():
        with undone(pit):
            assert (page.send(MONEY[code]).status, Record.objects.count()) == (200, before + 1), code


def test_a_one_tap_click_that_is_stale_is_kept_and_goes_in_with_one_more_tap(pit):
    pit.open("AR1")
    page = visit("201", reverse("table", args=[pit.table("AR1").pk]))
    page.action = "/do/click/?table=AR1"
    pit.shift_count("AR1")

    refused(page, _proposal='{"amount": ["500"], "kind": ["cash"]}').send()

    click = written("click").get()
    assert (click.amount, click.period) == (500_00, pit.table("AR1").period)


def test_a_form_that_names_its_own_period_does_not_rest_on_the_present_one(pit):
    first = pit.open("AR1").period
    page = visit("101", "/do/fill/?table=AR1")
    pit.shift_count("AR1")
    page.send(chips({25: 20}), period=first.pk, reason="Found late")
    assert written("fill").get().period == first


def test_a_box_is_not_changed_twice_for_one_jam(pit):
    pit.open("AR1")
    page = visit("102", "/do/box-change/?table=AR1")
    pit.change_box("AR1", box="B2")
    assert "The box on AR1 is now B2" in refused(page, reason="Jammed", box="B3").text


def test_a_pit_is_not_moved_back_from_a_shift_that_the_manager_never_saw(house, pit):
    pit.start_day()
    pit.hand_over()
    page = visit("601", f"/do/move-back/?pit={house.pit}")
    pit.hand_over()
    assert "with Handover 2" in refused(page, date="2026-03-14", reason="Too soon").text


def test_a_day_started_elsewhere_names_who_started_it(pit):
    page = visit("102", "/do/start-day/")
    pit.start_day(date(2026, 3, 14))
    assert "Amina Juma (101) was first" in refused(page, date="2026-03-15").text


def test_a_closing_count_is_not_stale_for_its_partner_but_is_for_a_new_period(pit):
    pit.open("AR1")
    old = visit("201", "/do/closing/?table=AR1")
    pit.shift_count("AR1")
    page = visit("201", "/do/closing/?table=AR1")
    count = chips(AR1_PAR) | {"signer": "201", "signer:pin": "4826"}
    assert "with Shift count 1" in refused(old, **count).text

    pit.write("AR1", "closing_sheet", AR1_PAR, "101")
    assert page.send(count).status == 200
    assert written("chip_summary").count() == 1


def test_a_first_reading_of_the_seals_is_not_taken_for_the_one_re_read(pit):
    pit.start_day()
    pit.record_seals("AR1", "111", "222")
    page = visit("102", "/do/seal-removal/?table=AR1")
    pit.unseal("AR1", "111", "999", sign=False)

    answer = refused(page, numbers=["111", "888"])

    assert "have been read once" in answer.text
    assert "222" not in answer.text


def test_a_card_check_is_not_made_on_a_pouch_that_the_page_never_showed(pit):
    pit.open("BJ1")
    page = visit("201", "/do/card-check/?table=BJ1")
    pit.check_cards("BJ1", occasion="change", seal="S-1")
    pit.prepare("BJ1")
    assert "BJ1 now has pouch" in refused(page, occasion="close", seal="S-2").text


def test_a_colour_is_not_paid_at_a_value_that_the_page_never_showed(pit):
    pit.open("AR1")
    visit("201", "/do/mark-up/?table=AR1&colour=red").send(value="1")
    page = visit("202", "/do/cash-in/?table=AR1&colour=red")
    visit("201", "/do/re-mark/?table=AR1&colour=red").send(value="5")

    answer = refused(page, pieces="10")

    assert "Clara Nyerere (201) was first" in answer.text
    assert "Red is now marked at 5" in answer.text


def test_a_dispute_is_not_decided_on_a_claim_that_has_changed(pit):
    pit.open("AR1")
    visit("201", "/do/dispute/?table=AR1").send(kind="other", claimed="20")
    dispute = written("dispute").get().pk
    page = visit("101", f"/do/dispute-decision/?dispute={dispute}")
    visit("202", f"/do/dispute-note/?dispute={dispute}").send(claimed="200")

    answer = refused(page, outcome="rejected", **{"signer": "101", "signer:pin": "4826"})

    assert "Daudi Kimaro (202) was first" in answer.text
    assert "200.00 claimed" in answer.text


def test_a_form_is_not_voided_from_a_page_that_showed_it_unsigned(pit):
    pit.open("AR1")
    fill = pit.fill("AR1", {25: 20}, sign=False)
    page = visit("601", f"{fill.get_absolute_url()}do/void/")
    pit.finish(fill)
    answer = refused(page, reason="Never came", **{"signer": "601", "signer:pin": "4826"})
    assert "Fill 1 is now in effect" in answer.text


def test_a_set_up_page_does_not_undo_what_someone_else_changed(house, pit):
    page = visit("701", "/do/change-table/?table=AR1")
    setup.change_table(pit.act("701"), table=pit.table("AR1"), minimum=Decimal(5))

    answer = refused(page, maximum="100")

    assert "was first, with a change to Table AR1" in answer.text
    assert (answer["minimum"], answer["maximum"]) == ("5", "100")
    answer.send()
    assert (pit.table("AR1").minimum, pit.table("AR1").maximum) == (5_00, 100_00)


def test_opening_a_table_does_not_make_its_set_up_page_stale(pit):
    page = visit("701", "/do/change-table/?table=AR1")
    pit.open("AR1")
    pit.close("AR1")
    page.send(maximum="100")
    assert pit.table("AR1").maximum == 100_00


def test_the_hourly_tracker_is_stale_only_for_a_table_that_was_read(pit):
    pit.open("AR1")
    pit.open("BJ1")
    page = visit("201", "/hourly/")
    pit.shift_count("AR1")

    answer = refused(page, **{"readings.AR1": "26,000", "readings.BJ1": "11,000"})
    assert "Amina Juma (101) was first, with Shift count 1" in answer.text
    assert (answer["readings.AR1"], answer["readings.BJ1"]) == ("26,000", "11,000")

    page.send({"readings.BJ1": "11,000"})
    answer.send(_key="another-key")
    assert written("hourly_estimate").count() == 3


# What the first screen changes, and how the second is told.
SETTINGS = {
    "change-house/?": ({"name": "Pwani Casino"}, "is now Pwani Casino"),
    "change-staff/?staff=301": ({"name": "Faraji Saidi"}, "is now Faraji Saidi"),
    "change-float/?float=1": ({"par:2500:stacks": "11"}, "220 × 25"),
    "table-colours/?table=AR1": ({"colours": ["red", "blue"]}, "is now Blue, Red"),
    "colour-limits/?currency=USD": ({"prove_from": "7"}, "is now 7"),
    "dispute-limit/?currency=USD": ({"amount": "75"}, "is now 75"),
    "dispute-times/?": ({"inspector_minutes": "7"}, "is now 7"),
    "game-pace/?game=roulette": ({"rounds_an_hour": "41"}, "is now 41"),
    "break-rules/?": ({"rusty_after_days": "41"}, "is now 41"),
    "trainee/?staff=301": ({"trainee": "on"}, "is now on"),
}


@pytest.mark.parametrize("address", SETTINGS)
@pytest.mark.slow
def test_a_setting_that_is_open_on_two_screens_is_not_put_back_by_the_second(pit, address):
    change, told = SETTINGS[address]
    second = visit("701", f"/do/{address}")
    visit("701", f"/do/{address}").send(change)

    answer = refused(second)

    assert "Neema Mwakyusa (701) was first" in answer.text
    assert told in answer.text
    fresh = visit("701", f"/do/{address}")
    assert {name: answer.inputs[name] for name in change} == {name: fresh.inputs[name] for name in change}
