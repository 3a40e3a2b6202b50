import csv
import os
from collections import Counter
from itertools import combinations, combinations_with_replacement, pairwise
from math import comb, prod
from pathlib import Path

import pytest

from casino.rules.cards import RANKS, SUITS, Card, parse_cards
from casino.rules.poker import Rank, strength


@pytest.mark.slow
def test_every_hand_of_the_pack_falls_into_its_class_as_often_as_counting_says():
    """Hands that differ only in suit, and are no flush, rank alike: so one stands for all of them."""
    found, different = Counter(), set()
    for ranks in combinations_with_replacement(RANKS, 5):
        ways = prod(comb(4, size) for size in Counter(ranks).values())
        flushes = 4 * (len(set(ranks)) == 5)
        for suits, hands in (("cdhsc", ways - flushes), ("hhhhh", flushes)):
            if hands:
                ranked = strength([Card(*card) for card in zip(ranks, suits, strict=True)])
                found[ranked.rank] += hands
                different.add(ranked)
    assert [found[rank] for rank in Rank] == [
        *(1_135_260, 167_280, 1_098_240, 123_552, 54_912, 10_200, 5_108, 3_744, 624, 36, 4)
    ]
    assert (found.total(), len(different)) == (2_598_960, 7_462)


def test_only_five_of_one_suit_make_a_flush():
    for suits in combinations_with_replacement(SUITS, 5):
        for turn in range(5):
            hand = [Card(*card) for card in zip("K9742", suits[turn:] + suits[:turn], strict=True)]
            assert (strength(hand).rank is Rank.FLUSH) == (len(set(suits)) == 1)


def test_every_hand_of_the_uci_poker_set_gets_its_class():
    """25,010 hands, classed by Cattral and Oppacher, from the UCI Machine Learning Repository."""
    path = Path(os.environ.get("PUBLIC_TEST_DATA", "")) / "uci-poker-hands.csv"
    if not path.is_file():
        pytest.skip("Set PUBLIC_TEST_DATA to a folder that holds uci-poker-hands.csv.")
    with path.open(newline="") as file:
        rows = [[int(cell) for cell in row] for row in list(csv.reader(file))[1:]]
    hands = [[Card(RANKS[row[n + 1] - 1], SUITS[row[n] - 1]) for n in range(0, 10, 2)] for row in rows]
    # The set counts ace-king as nothing.
    assert [max(strength(hand).rank - 1, 0) for hand in hands] == [row[10] for row in rows]
    assert len(rows) == 25_010


def test_ties_within_a_class_are_broken_card_by_card():
    rising = (
        "Ah Qd Jc Ts 9h, Ah Kd 4c 3s 2h, Ah Kd Qc Js 9h, 2h 2d 5c 4s 3h, 2h 2d 6c 4s 3h, 2h 2d Ac Ks Qh, "
        "3h 3d 5c 4s 2h, 3h 3d 2c 2s Ah, Kh Kd Qc Qs Ah, Ah Ad 2c 2s 3h, Ah Ad 2c 2s 4h, 2h 2d 2c As Kh, "
        "3h 3d 3c 4s 2h, Ah 2d 3c 4s 5h, 2h 3d 4c 5s 6h, Ah Kd Qc Js Th, 7h 5h 4h 3h 2h, Ah Kh 9h 4h 2h, "
        "Ah Kh 9h 4h 3h, 2h 2d 2c As Ah, 3h 3d 3c 2s 2h, 2h 2d 2c 2s Ah, 3h 3d 3c 3s 2h, Ah 2h 3h 4h 5h, "
        "9h Th Jh Qh Kh, Th Jh Qh Kh Ah"
    )
    assert all(a < b for a, b in pairwise(strength(parse_cards(hand)) for hand in rising.split(",")))


def test_a_straight_does_not_turn_the_corner():
    assert strength(parse_cards("Qh Kd Ac 2s 3h")).rank is Rank.ACE_KING


def test_six_cards_play_as_their_best_five():
    six = parse_cards("9h 9d 8h 7h 6s 5h")
    assert str(strength(six)) == "a straight to the nine"
    assert all(strength(five) <= strength(six) for five in combinations(six, 5))


@pytest.mark.parametrize("cards", ["A K", "A A A A A", "2 3 4 5 6 7 8"])
def test_what_one_pack_cannot_deal_as_a_hand_is_refused(cards):
    with pytest.raises(ValueError, match=r"five cards|only four"):
        strength(parse_cards(cards))
