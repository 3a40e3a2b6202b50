"""Pieces that are short stay owed until they return."""

import pytest

from casino.records import journal
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from tables.markers import queries
from tests.colours.wheel import at_par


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
    assert report.paid_at_the_desk == {wheel.table.pk: 10_00}
    report = queries.in_report(shifts, as_of=journal.head().entry)
    assert [(s.colour, s.owed) for s in report.short] == [("Red", 15_00), ("Pink", 1_00)]
    assert (report.paid_at_the_desk, [each.paid for each in report.returned]) == ({}, [5_00])
    assert queries.in_report(shifts[1:], as_of=None).short == ()


def test_the_message_book_gathers_shortages_of_one_colour_and_value(wheel):
    for value, short in ((5, 3), (1, 2), (5, 1)):
        wheel.leave_short("red", value, short)
    assert [note.text for note in queries.colours_owed()] == [
        "Red on AR1 is short 4 at 5: USD 20.00 owed.",
        "Red on AR1 is short 2 at 1: USD 2.00 owed.",
    ]
