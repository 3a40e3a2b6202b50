"""Marking up, re-marking and cashing in."""

from decimal import Decimal

import pytest

from casino.records.models import Notice, SetupChange
from casino.records.players import NewPlayer
from casino.records.record_types import body_of
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from tables.colours import queries
from tables.colours.models import Marking
from tables.colours.operations import settings
from tables.floor.operations import post_staff
from tests.colours.wheel import Wheel


def alerts():
    return [(n.text, set(n.addressees)) for n in Notice.objects.filter(is_exception=False).order_by("pk")]


def test_red_marked_at_5_on_a_1_table_and_cashed_in_3_short_leaves_15_owed(wheel):
    marking = body_of(wheel.mark("red", 5, amount=200), Marking)
    assert (marking.pieces, marking.second_marker, marking.dealer) == (40, True, "Faraji Said (301)")
    assert [note.text for note in queries.high_colours(wheel.pit.pit())] == [
        "Red is marked at USD 5 on AR1, above the minimum."
    ]
    assert wheel.cash_in("red", 140, short=3).amount == 700_00
    assert wheel.owed() == [("red", 3, 15_00)]
    assert [note.text for note in queries.colours_owed(wheel.pit.pit())] == [
        "Red on AR1 is short 3 at 5: USD 15.00 owed."
    ]
    assert (wheel.slot("red").marker, wheel.slot("red").held, queries.high_colours()) == (None, 197, [])
    assert queries.colours_owed(wheel.pit.house.add_pit("Salon")) == []
    assert verify().findings == []


def test_the_pit_boss_is_told_when_a_high_colour_goes_up_or_comes_down_and_of_no_other(wheel):
    wheel.mark("blue", 1)
    wheel.cash_in("blue", 20)
    assert alerts() == []
    wheel.mark("red", 5)
    wheel.cash_in("red", 1)
    assert alerts() == [
        ("Red marked at 5 on AR1, with a second marker.", {"pit_boss"}),
        ("Red cashed in on AR1: 1 piece at 5.", {"pit_boss"}),
    ]


@pytest.mark.parametrize(
    ("amount", "pieces", "change"), [(200, 40, None), (203, 40, 3_00), (1500, 200, 500_00)]
)
def test_what_the_colour_cannot_make_up_goes_in_cash_chips(wheel, amount, pieces, change):
    marking = body_of(wheel.mark("red", 5, amount=amount), Marking)
    assert (marking.pieces, marking.change) == (pieces, change)


def test_a_stack_is_proved_from_25_up(wheel):
    wheel.mark("blue", "24.99")
    with pytest.raises(Invalid, match="From 25 up"):
        wheel.mark("red", 25)
    with pytest.raises(Invalid, match="From 25 up"):
        wheel.re_mark("blue", 25)
    wheel.mark("red", 25, proved=True)
    with pytest.raises(Invalid, match="prove twenty"):
        wheel.cash_in("red", 20)
    with pytest.raises(Invalid, match="prove twenty"):
        wheel.re_mark("red", 5, pieces=20)
    assert wheel.cash_in("red", 19).amount == 475_00


def test_the_value_from_which_a_stack_is_proved_is_set_for_each_currency(pit, wheel):
    pit.open("AR2")
    shillings = Wheel(pit, "AR2")
    shillings.mark("red", 5000)
    with pytest.raises(Invalid, match="From 25,000 up"):
        shillings.mark("blue", 25_000)
    settings.set_colour_limits(pit.house.act, currency=pit.house.currencies["USD"], prove_from=Decimal(5))
    assert SetupChange.objects.latest("pk").text == "A stack is proved from: 25 → 5"
    with pytest.raises(Invalid, match="From 5 up"):
        wheel.mark("red", 5)
    shillings.mark("green", 5000)


@pytest.mark.parametrize("value", ["0", "0.50", "25.01"])
def test_a_value_lies_within_the_tables_limits(wheel, value):
    with pytest.raises(Invalid, match="marked at 1 to 25"):
        wheel.mark("red", value, proved=True)


def test_a_colour_has_one_value_and_the_second_tablet_is_told_who_was_first(wheel):
    seen = wheel.mark("red", 5)
    with pytest.raises(Refused, match="marked at 5 on AR1, by Clara Nyerere"):
        wheel.mark("red", 1, by="202")
    wheel.re_mark("red", 1)
    with pytest.raises(Refused, match="The marker has changed"):
        wheel.cash_in("red", 40, marking=seen)
    wheel.cash_in("red", 40)
    with pytest.raises(Refused, match=r"Clara Nyerere \(201\) was first, with Colour cash-in 1"):
        wheel.cash_in("red", 40, by="202")


def test_a_re_mark_changes_pieces_and_owes_for_those_short_at_the_old_value(wheel):
    wheel.mark("red", 1, player=NewPlayer(name="Ana Ruiz"))
    marking = body_of(wheel.re_mark("red", 5, pieces=103, short=2), Marking)
    assert (marking.pieces, marking.change, str(marking.player)) == (20, 3_00, "Ana Ruiz")
    assert wheel.owed() == [("red", 2, 2_00)]
    with pytest.raises(Invalid, match="how it is marked now"):
        wheel.re_mark("red", 5)
    wheel.re_mark("red", 5, player=NewPlayer(name="Ben Ode"))
    assert str(wheel.slot("red").marker.player) == "Ben Ode"
    assert wheel.cash_in("red", 20).amount == 100_00


def test_pieces_that_left_at_a_low_value_are_not_paid_at_a_high_one(wheel):
    wheel.leave_short("red", 1, 3)
    wheel.mark("red", 25, proved=True)
    with pytest.raises(Invalid, match="has only 197 red"):
        wheel.cash_in("red", 200, proved=True)


def test_a_marker_needs_an_open_table_its_own_colour_and_a_dealer(pit, wheel):
    pit.open("BJ1")
    with pytest.raises(Refused, match="BJ1 has no colours"):
        Wheel(pit, "BJ1").mark("red", 5)
    with pytest.raises(Refused, match="AR2 is closed"):
        Wheel(pit, "AR2").mark("red", 1000)
    with pytest.raises(Invalid, match="AR1 has no lime"):
        wheel.mark("lime", 1)
    with pytest.raises(Invalid, match="Only a dealer"):
        wheel.mark("red", 1, dealer=pit.person("351"))
    with pytest.raises(Forbidden):
        wheel.mark("red", 1, by="301")
    post_staff(pit.act(), table=wheel.table)
    with pytest.raises(Invalid, match="Name the dealer"):
        wheel.mark("red", 1)


def test_voids_undo_a_colour_last_step_first(pit, wheel):
    first = wheel.mark("red", 1)
    second = wheel.re_mark("red", 5, pieces=50, short=1)
    paid = wheel.cash_in("red", 10, short=3)
    with pytest.raises(Refused, match="Void its later entries first"):
        pit.void(second)
    pit.void(paid, by="201")
    assert (wheel.slot("red").marker.value, wheel.slot("red").held, wheel.owed()) == (
        5_00,
        199,
        [("red", 1, 1_00)],
    )
    pit.void(second)
    assert (wheel.slot("red").marker.value, wheel.slot("red").held, wheel.owed()) == (1_00, 200, [])
    pit.void(first)
    assert queries.in_play() == {}
    assert verify().findings == []


def test_a_cash_in_stands_once_its_pieces_have_returned_or_the_table_has_closed(pit, wheel):
    red, blue = wheel.leave_short("red", 5, 3), wheel.leave_short("blue", 5, 3)
    wheel.redeem(1, "table")
    with pytest.raises(Refused, match="Void their return first"):
        pit.void(blue)
    wheel.close()
    pit.open("AR1")
    with pytest.raises(Refused, match="returned as found"):
        pit.void(red)


def test_the_board_reads_every_tables_colours_in_one_query(wheel, django_assert_num_queries):
    wheel.mark("blue", 1)
    wheel.mark("red", 5)
    with django_assert_num_queries(1):
        (markers,) = queries.in_play().values()
    assert [(m.name, m.value, m.high) for m in markers] == [("Red", 5_00, True), ("Blue", 1_00, False)]


def test_a_card_roulette_colour_marked_at_5_and_taken_from_the_table_redeems_at_1(cards):
    cards.mark("red", 5, amount=100)
    assert cards.cash_in("red", 16, short=4).amount == 80_00
    assert cards.owed() == [("red", 4, 4_00)]
    assert cards.redeem(1, "desk").amount == 1_00
    assert cards.redeem(3, "table").amount == 3_00


def test_card_roulette_wants_a_value_of_1_and_a_first_purchase_of_20(cards):
    with pytest.raises(Invalid, match="marked at 1 to 25"):
        cards.mark("red", "0.50", amount=20)
    for purchase in ({}, {"amount": 15}):
        with pytest.raises(Invalid, match="first purchase is worth 20, or is 20 pieces"):
            cards.mark("red", 5, **purchase)
    assert body_of(cards.mark("red", 5, amount=20), Marking).pieces == 4


def test_twenty_pieces_are_a_first_purchase_whatever_they_are_worth(pit, cards):
    usd = pit.house.currencies["USD"]
    settings.set_colour_limits(pit.house.act, currency=usd, card_first_purchase=Decimal(50))
    with pytest.raises(Invalid, match="at least 20"):
        cards.mark("red", 1, amount=19)
    assert body_of(cards.mark("red", 1, amount=20), Marking).pieces == 20
