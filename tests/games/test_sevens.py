from dataclasses import replace
from fractions import Fraction
from itertools import permutations

import pytest

from casino.rules import blackjack, games
from tests.games.table import SEVENS, settle, slips


def side_bet(cards, game=SEVENS):
    return settle(game, cards, "T 8", sevens=1).parts[0].amount


@pytest.mark.parametrize(
    ("cards", "wins"),
    [
        *[("9 7", -1), ("7 9", 3), ("7 2 7", 3), ("7h 7s", 50), ("7h 7h 4", 100), ("7h 7s 2 A", 50)],
        *[("7h 7h 7s", 500), ("7h 7s 7", 500), ("7h 7h 7h", 5000), ("7h 7h T", 100)],
        *[("7h 7h | 7h T", 5000), ("7h 7d | 7s T", 500), ("7h T | 7h 7h", 100), ("(7h T) | 7s 9", 50)],
    ],
)
def test_the_first_three_cards_are_paid_for_their_highest_row(cards, wins):
    assert side_bet(cards) == wins


@pytest.mark.parametrize("cards", ["7 7", "7h 7", "7h 7h 7"])
def test_sevens_that_could_be_suited_need_their_suits(cards):
    assert settle(SEVENS, cards, "T 8", sevens=1).column == "cards"


def test_it_is_staked_and_returned_with_the_row():
    due = settle(SEVENS, "7 T", "A K", sevens=2)
    assert (due.stake, due.net, due.paid, due.returned) == (12, -4, 6, 8)


def test_a_second_split_of_sevens_says_what_the_log_cannot_tell():
    assert "three sevens are due" in settle(SEVENS, "7h T | 7s T | 7d T", "T 8", sevens=1).notes[0]


def test_a_game_that_does_not_offer_it_says_so():
    assert "does not list" in settle(games.GAMES["blackjack"], "7 T", "T 8", sevens=1).notes[0]


def test_the_wrong_row_is_named_as_a_slip():
    assert slips(SEVENS, 40, "7h 7h", "T 8", sevens=1) == ["Super Sevens was paid as two sevens."]


def test_six_decks_give_the_house_11_400_per_cent():
    assert f"{float(blackjack.sevens_edge(SEVENS).edge):.3%}" == "11.400%"


@pytest.mark.slow
def test_the_edge_is_the_mean_of_every_deal_as_it_is_settled():
    game = replace(SEVENS, decks=3, two_sevens=40)
    shoe = {"7c": 3, "7d": 3, "7h": 3, "7s": 3, "2": 144}
    mean = Fraction(0)
    for deal in set(permutations([*shoe] * 3, 3)):
        chance = Fraction(1)
        for dealt, card in enumerate(deal):
            chance *= Fraction(shoe[card] - deal[:dealt].count(card), 156 - dealt)
        mean += chance * side_bet(" ".join(deal), game)
    assert blackjack.sevens_edge(game).edge == -mean
