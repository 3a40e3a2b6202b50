from dataclasses import replace
from fractions import Fraction

import pytest

from tests.games.table import PONTOON, bet, net, play, settle, slips

TRICK = "2 3 2 4 5"
RISING = [("T 9", 10), ("T 5 6", 10), ("2 3 4 6 4", 15), ("A K", 20), ("7 7 7", 30)]


@pytest.mark.parametrize("player", range(len(RISING)))
@pytest.mark.parametrize("dealer", range(len(RISING)))
def test_hands_rank_alike_for_both_and_the_dealer_wins_ties(player, dealer):
    cards, wins = RISING[player]
    assert net(PONTOON, cards, RISING[dealer][0]) == (wins if player > dealer else -10)


@pytest.mark.parametrize(
    ("cards", "dealer", "expected"),
    [
        ("2 3 4 6 6", "2 2 2 2 3", -10),
        ("T 2 2 2 T", "", -10),
        ("T 2", "2 3 4 5 T", 10),
        ("7 7 7*", "T", 60),
        ("5 6 T*", "T 9", 20),
        ("A K | A T", "T 9", 20),
        ("A K | A T", "T 5 6", -20),
        ("7 7 7 | (7 T)", "T", 30),
        ("8 3 T* | 8 K", "A K", -30),
    ],
)
def test_five_cards_doubles_and_splits(cards, dealer, expected):
    assert net(PONTOON, cards, dealer) == expected


@pytest.mark.parametrize(
    ("cards", "enough", "too_few"),
    [
        ("7 7 7", "7 8", "7 7"),
        ("7 7 7", "A", "7"),
        ("A K", "9", "T"),
        ("A K", "7 7 2", "7 7"),
        (TRICK, "T 6", "T 2"),
    ],
)
def test_a_hand_waits_while_the_dealers_could_still_equal_it(cards, enough, too_few):
    assert net(PONTOON, cards, enough) > 0
    assert "The dealer" in settle(PONTOON, cards, too_few).irregular


@pytest.mark.parametrize(
    ("cards", "dealer", "more", "fault"),
    [
        ("2 2 2 3 3 4", "T 7", {}, "player has 6 cards"),
        ("T 9", "2 2 2 3 3 7", {}, "dealer has 6 cards"),
        ("T 9", "T 6", {}, "stood on 16"),
        ("T 9", "T 7 2", {}, "drew on 17"),
        ("A 2 3 5 2", "T 7", {}, "drew on 21"),
        ("T 9", "A 7", {"insurance": 5}, "no insurance"),
        ("T 6 surrender", "T 7", {}, "no surrender"),
    ],
)
def test_play_that_broke_a_rule_is_irregular(cards, dealer, more, fault):
    assert fault in settle(PONTOON, cards, dealer, **more).irregular


def test_a_fault_after_the_hand_was_decided_is_a_note():
    due = settle(PONTOON, "A K", "9 8 2")
    assert due.net == 20
    assert "drew on 17" in due.notes[0]


def test_a_hand_is_paid_as_soon_as_it_is_decided():
    due = settle(PONTOON, "7 T | 7 7 7 | 7 8 T", "9 9")
    assert [(part.label[:6], part.amount) for part in due.parts] == [
        ("Hand 3", -10),
        ("Hand 2", 30),
        ("Hand 1", -10),
    ]


def test_house_odds_limits_and_rounding():
    assert net(replace(PONTOON, pontoon_odds=Fraction(3, 2)), "A K", "9") == 15
    [due] = play(PONTOON, bet(TRICK, "T 7", 40), limits=(5, 25), chip=5)
    assert (due.net, due.handed_back) == (35, 15)


@pytest.mark.parametrize(
    ("cards", "dealer", "recorded", "slip"),
    [
        ("T 9", "T 9", 0, "A tie was left to stand off, as in blackjack. The dealer wins ties."),
        ("A K", "9", 15, "A Pontoon was paid at 3 to 2."),
        (TRICK, "T 7", 10, "A Five Card Trick was paid even money."),
        ("A K | (A 5)", "T 7", 20, "21 after a split was paid as a Pontoon."),
    ],
)
def test_a_usual_slip_is_named(cards, dealer, recorded, slip):
    assert slip in slips(PONTOON, recorded, cards, dealer)
