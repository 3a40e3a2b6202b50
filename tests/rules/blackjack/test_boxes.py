import pytest

from casino.rules.settlement import Unreadable
from tests.rules.blackjack.table import bet, play, settle

LIMITS = (10, 100)


def nets(*wagers):
    return [settlement.net for settlement in play(*wagers, limits=LIMITS)]


def test_a_player_behind_may_decline_a_double_or_a_split():
    plays = ("8 3 T* | 8 K", "8 3 T | 8 K", "(8 3 T*) | 8 K")
    assert nets(*(bet(cards, "T 7", box="4") for cards in plays)) == [30, 20, 10]


@pytest.mark.parametrize(("dealer", "sign"), [("T 7", 1), ("T K", -1)])
def test_the_maximum_is_per_box_and_later_bets_are_cut_first(dealer, sign):
    settlements = play(*(bet("T 9", dealer, 70, box="1") for _ in range(3)), limits=LIMITS)
    assert [each.net * sign for each in settlements] == [70, 30, 0]
    assert [each.handed_back for each in settlements] == [0, 40, 70]
    assert "40 is handed back" in settlements[1].notes[0]


def test_other_boxes_and_rows_that_name_no_box_have_their_own_maximum():
    assert nets(*(bet("T 9", "T 7", 100, box=box, player="Ann") for box in ("1", "2", "", ""))) == [100] * 4


def test_doubles_splits_and_insurance_follow_the_bet_as_cut():
    settlement = settle("8 3 T* | 8 K", "A 6", 150, insurance=75, limits=LIMITS)
    assert (settlement.net, settlement.handed_back) == (300 - 50, 50 + 25)


def test_a_players_first_bet_under_the_minimum_is_settled_and_later_ones_handed_back():
    players = ("Ann", "Bob", "ann", "", "")
    settlements = play(*(bet("T 9", "T 7", 5, player=player) for player in players), limits=LIMITS)
    assert [each.net for each in settlements] == [5, 5, 0, 5, 5]
    assert settlements[2].handed_back == 5
    assert all("under the minimum" in each.notes[0] for each in settlements)


def test_a_player_warned_in_an_earlier_round_may_still_play_the_minimum():
    assert nets(*(bet("T 9", "T 7", stake, player="Ann", warned=True) for stake in (9, 10))) == [0, 10]


def test_a_bet_handed_back_leaves_room_on_the_box():
    assert nets(bet("T 9", "T 7", 5, box="1", warned=True), bet("T 9", "T 7", 100, box="1")) == [0, 100]


def test_a_fourth_player_on_a_box_is_irregular():
    settlements = play(*(bet("T 9", "T 7", box="1", player=player) for player in "ABCAD"))
    assert [bool(each.irregular) for each in settlements] == [False, False, False, False, True]


def test_an_eighth_box_is_irregular_whether_named_or_shown_by_its_cards():
    named = play(*(bet("T 9", "T 7", box=str(box)) for box in range(1, 9)))
    shown = play(*(bet(f"T {rank}", "T 7") for rank in "23456789"))
    for settlements in (named, shown):
        assert ["7 boxes" in each.irregular for each in settlements] == [False] * 7 + [True]


def test_a_row_may_stop_at_the_dealers_cards_that_it_needed():
    assert nets(bet("A K", "7"), bet("T 9", "7h Kd"), bet("T 6 T", "")) == [15, 10, -10]


@pytest.mark.parametrize(
    ("wager", "column"),
    [
        (bet("T 9", "T 8"), "dealer_cards"),
        (bet("T 8", "T 7", box="01"), "cards"),
        (bet("T 9", "T X"), "dealer_cards"),
        (bet("", "T 7"), "cards"),
        (bet("T 9", "T 7", 0), "stake"),
        (bet("T 9", "T 7", insurance=-1), "insurance"),
    ],
)
def test_a_bad_or_contradicting_row_names_its_column_and_the_rest_are_settled(wager, column):
    first, bad, last = play(bet("T 9", "T 7", box="1"), wager, bet("T 6", "T 7"))
    assert isinstance(bad, Unreadable)
    assert (first.net, bad.column, last.net) == (10, column, -10)


def test_a_live_hand_without_the_dealers_cards_is_unreadable():
    assert settle("T 9", "").column == "dealer_cards"
