"""Pieces that are short stay owed until they return."""

import pytest
from django.db.models.signals import post_init

from casino.records import journal
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from office.setup.operations.floor import change_pit, change_table
from tables.colours import queries, views
from tables.colours.models import Debt
from tests.api.caller import Caller
from tests.colours.wheel import Wheel, at_par
from tests.pages.posting import visit


def test_pieces_return_at_the_value_they_left_at_whatever_the_marker_says_now(wheel):
    wheel.leave_short("red", 5, 3)
    wheel.mark("red", 1)
    assert wheel.redeem(2, "table").amount == 10_00
    assert (wheel.owed(), wheel.slot("red").held) == ([("red", 1, 5_00)], 199)
    with pytest.raises(Invalid, match="from 1 to 1"):
        wheel.redeem(2, "table")
    assert wheel.redeem(1, "desk").amount == 5_00
    assert (wheel.owed(), wheel.slot("red").held) == ([], 199)
    with pytest.raises(Refused, match=r"Joyce Massawe \(401\) was first"):
        wheel.redeem(1, "table")


def test_a_top_up_restores_par_and_leaves_the_debt(pit, wheel):
    wheel.leave_short("red", 5, 3)
    pit.void(wheel.top_up("red", pieces=2))
    assert wheel.slot("red").held == 197
    wheel.top_up("red")
    assert (wheel.slot("red").held, wheel.owed()) == (200, [("red", 3, 15_00)])
    pit.void(wheel.redeem(3, "table"))
    assert (wheel.slot("red").held, wheel.owed()) == (200, [("red", 3, 15_00)])
    with pytest.raises(Refused, match="already at its par"):
        wheel.top_up("red")


@pytest.mark.parametrize(
    ("way", "by"), [("table", "401"), ("desk", "101"), ("found", "201"), ("found", "401")]
)
def test_each_way_is_entered_by_those_who_saw_it(wheel, way, by):
    wheel.leave_short("red", 5, 3)
    with pytest.raises(Forbidden):
        wheel.redeem(1, way, by=by, reason="Under the table")


def test_pieces_found_are_paid_nothing_and_a_manager_hears_of_it(pit, wheel):
    wheel.leave_short("red", 5, 3)
    with pytest.raises(Invalid, match="reason"):
        wheel.redeem(3, "found")
    assert wheel.redeem(3, "found", reason="In the chipping machine").amount == 0
    assert (wheel.owed(), wheel.slot("red").held) == ([], 200)
    assert [notice.kind for notice in pit.exceptions()] == ["colour_found"]


def test_only_the_cash_desk_pays_while_the_table_is_closed(wheel):
    wheel.leave_short("red", 5, 3)
    wheel.close(at_par(red=197))
    with pytest.raises(Refused, match="AR1 is closed"):
        wheel.redeem(1, "table")
    assert wheel.redeem(1, "desk").amount == 5_00


def test_a_void_after_a_count_restores_the_debt_and_leaves_the_count(pit, wheel):
    wheel.leave_short("red", 5, 3)
    returned = wheel.redeem(3, "table")
    wheel.close(at_par())
    pit.void(returned)
    assert (wheel.owed(), wheel.slot("red").held) == ([("red", 3, 15_00)], 200)
    assert verify().findings == []


@pytest.mark.both_databases
def test_the_report_is_fixed_at_its_entry_and_sets_apart_what_the_desk_paid(pit, wheel):
    shifts = list(pit.day().shifts.all())
    wheel.leave_short("red", 5, 4)
    wheel.redeem(1, "table")
    at_desk = wheel.redeem(2, "desk")
    mistake = wheel.leave_short("blue", 1, 7)
    then = journal.head().entry
    pit.void(at_desk)
    pit.void(mistake)
    wheel.leave_short("pink", 1, 1)

    report = queries.in_report(shifts, as_of=then)
    assert [(s.colour, s.pieces, s.returned, s.owed) for s in report.short] == [
        ("Red", 4, 3, 5_00),
        ("Blue", 7, 0, 7_00),
    ]
    assert [(r.table_id, r.paid) for r in report.returned if r.at_the_desk] == [(wheel.table.pk, 10_00)]
    report = queries.in_report(shifts, as_of=journal.head().entry)
    assert [(s.colour, s.owed) for s in report.short] == [("Red", 15_00), ("Pink", 1_00)]
    assert [(each.at_the_desk, each.paid) for each in report.returned] == [(False, 5_00)]
    assert queries.in_report(shifts[1:], as_of=None).short == ()


@pytest.mark.both_databases
def test_the_message_book_gathers_shortages_of_one_colour_and_value(wheel):
    for value, short in ((5, 3), (1, 2), (5, 1)):
        wheel.leave_short("red", value, short)
    assert [note.text for note in queries.colours_owed()] == [
        "Red on AR1 is short 4 at 5: USD 20.00 owed.",
        "Red on AR1 is short 2 at 1: USD 2.00 owed.",
    ]


def test_a_shortage_that_was_made_up_is_voided_only_after_what_made_it_up(pit, wheel):
    cash_in = wheel.leave_short("red", 5, 3)
    top_up = wheel.top_up("red")
    with pytest.raises(Refused, match="Void that top-up or return first"):
        pit.void(cash_in)
    pit.void(top_up)
    pit.void(pit.fresh(cash_in))
    assert (wheel.slot("red").held, wheel.owed()) == (200, [])


def test_the_cashier_sees_what_is_owed_and_not_what_a_player_bought(wheel):
    bought = wheel.mark("red", 5, amount=800)
    cash_in = wheel.cash_in("red", 10, short=3)
    returned = wheel.redeem(1, "desk")
    listed = {row["id"] for row in Caller().rows("401", "records")}
    assert listed & {bought.pk, cash_in.pk, returned.pk} == {returned.pk}
    assert "10.00" in visit("401", "/colours/").text
    linked = [cash_in.get_absolute_url() in visit(by, "/colours/").html for by in ("401", "201")]
    assert linked == [False, True]


def test_old_shortages_are_added_up_unread_and_can_still_be_paged_to(wheel, monkeypatch):
    monkeypatch.setattr(views, "MOST_OWED", 2)
    for short in (7, 1, 1, 1, 1):
        wheel.leave_short("red", 5, short)
    loaded = []

    def note(instance, **_):
        loaded.append(instance)

    post_init.connect(note, sender=Debt)
    assert (wheel.slot("red").pieces_owed, len(queries.colours_owed())) == (11, 1)
    post_init.disconnect(note, sender=Debt)
    assert len(loaded) == 2
    first, last = (visit("401", f"/colours/?page={page}").text for page in (1, 3))
    assert ("55.00" in first, "35.00" in first, "55.00" in last, "35.00" in last) == (True, False, True, True)


def test_the_cash_desk_pays_what_is_owed_at_a_pit_that_has_been_switched_off(pit):
    salon = pit.house.add_pit("Salon")
    table = pit.house.add_table("AR9", pit=salon)
    pit.start_day()
    pit.open("AR9", colours=at_par())
    wheel = Wheel(pit, "AR9")
    wheel.leave_short("red", 5, 3)
    wheel.close()
    pit.put_to_bed("AR9")
    change_table(pit.act("701"), table=table, active=False)
    change_pit(pit.act("701"), pit=salon, active=False)
    paid = wheel.redeem(3, "desk")
    assert (paid.amount, paid.shift, wheel.owed()) == (15_00, pit.pit().shift, [])
