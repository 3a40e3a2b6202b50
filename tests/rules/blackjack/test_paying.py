import csv
from decimal import Decimal
from fractions import Fraction

import pytest

from casino.rules import blackjack, games
from casino.rules.blackjack import Blackjack
from tests.rules.blackjack.table import CASES, bet, conditions, net, play, settle

ROWS = list(csv.DictReader((CASES / "blackjack.csv").read_text().splitlines()))


def cents(text):
    return int(Decimal(text or 0) * 100)


def settle_row(row):
    even_money = row["insurance"] == "even money"
    insurance = 0 if even_money else cents(row["insurance"])
    more = {"insurance": insurance, "even_money": even_money, "sevens": cents(row["sevens"])}
    return play(bet(row["cards"], row["dealer_cards"], cents(row["stake"]), **more))[0]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["round"])
def test_every_worked_case_is_settled_as_recorded(row):
    settlement = settle_row(row)
    assert (settlement.net, settlement.irregular) == (cents(row["net"]), "")


def test_every_standing_total_meets_every_total_of_the_dealer():
    hands = {16: "T 6", 17: "T 7", 18: "T 8", 19: "T 9", 20: "T K", 21: "T 6 5", 22: "T 6 6"}
    expected = {16: "----- +", 17: "=---- +", 18: "+=--- +", 19: "++=-- +", 20: "+++=- +", 21: "++++= +"}
    expected[22] = "----- -"
    for total, row in expected.items():
        nets = [net(hands[total], hands[dealer]) for dealer in range(17, 23)]
        assert nets == [{"+": 10, "=": 0, "-": -10}[mark] for mark in row.replace(" ", "")]


def test_three_to_two_on_five_without_decimals_rounds_down_in_every_term():
    settlement = settle("A K", "9", 5)
    assert (settlement.net, settlement.paid, settlement.returned) == (7, 7, 12)


def test_a_payout_rounds_down_to_the_smallest_chip_and_a_loss_does_not():
    assert net("A K", "9", 25, chip=5) == 35
    assert net("T 6", "T 7", 27, chip=5) == -27


def test_blackjack_pays_the_odds_of_the_house():
    assert net("A K", "9", blackjack_odds=Fraction(6, 5)) == 12


def test_ace_and_ten_after_splitting_tens_is_only_21():
    assert net("K A | T 9", "T 6 5") == -10


def test_the_stake_counts_doubles_splits_and_insurance():
    settlement = settle("8 3 T* | 8 9", "A 7", insurance=5)
    assert (settlement.stake, settlement.net, settlement.returned, settlement.paid) == (35, 5, 40, 20)


def test_insurance_over_half_the_bet_is_handed_back_win_or_lose():
    won, lost = settle("T 9", "A K", insurance=8), settle("T 9", "A 8", insurance=8)
    assert (won.net, won.handed_back, lost.net, lost.handed_back) == (0, 3, -5, 3)
    assert "3 is handed back" in won.notes[0]


def test_insurance_under_half_the_minimum_is_settled_with_a_note():
    small = settle("T 9", "A K", insurance=4, limits=(10, 100))
    assert small.net == -2
    assert "under half the minimum" in small.notes[0]
    assert not settle("T 9", "A K", insurance=5, limits=(10, 100)).notes


def test_insurance_is_paid_though_the_hand_was_too_many():
    assert net("T 6 T", "A K", insurance=5) == 0


@pytest.mark.parametrize("dealer", ["A", "A K", "A 7"])
def test_even_money_pays_whatever_the_dealer_draws(dealer):
    assert net("A K", dealer, even_money=True) == 10


def test_a_hole_cards_blackjack_takes_the_original_bet_only():
    settlement = settle("8 3 T* | 8 2 9*", "T A", hole_card=True)
    assert (settlement.net, settlement.handed_back) == (-10, 30)
    assert net("8 3 T* | 8 2 9*", "T 6 5", hole_card=True) == -20


@pytest.mark.parametrize(
    ("surrender", "dealer", "due"),
    [
        ("late", "9", -5),
        ("late", "T 5", -5),
        ("late", "T A", -10),
        ("early", "A K", -5),
        ("early-not-ace", "T A", -5),
    ],
)
def test_a_surrender_loses_half_unless_it_is_late_and_meets_blackjack(surrender, dealer, due):
    assert net("T 6 surrender", dealer, surrender=surrender) == due


def test_the_half_that_comes_back_from_a_surrender_rounds_down():
    assert settle("T 6 surrender", "9", 5, surrender="late").returned == 2


def test_too_many_is_taken_first_then_insurance_then_the_hands_from_the_last():
    parts = settle("8 3 T* | 8 6 T | 8 T", "A 7", insurance=5).parts
    assert [(part.label, part.stake, part.amount) for part in parts] == [
        ("Hand 2: 24 is too many", 10, -10),
        ("Insurance loses", 5, -5),
        ("Hand 3: 18 stands off with 18", 10, 0),
        ("Hand 1: 21 beats 18, doubled", 20, 20),
    ]


def test_winning_insurance_is_paid_after_the_box_is_taken():
    assert [part.amount for part in settle("T 9", "A K", insurance=5).parts] == [-10, 10]


@pytest.mark.parametrize(
    "option",
    [{"decks": 0}, {"decks": 9}, {"blackjack_odds": 1.5}, {"blackjack_odds": 0}, {"surrender": "yes"}],
)
def test_options_outside_the_game_are_refused(option):
    with pytest.raises(ValueError, match=r"decks|pays|Surrender"):
        Blackjack(**option)


def test_a_houses_copy_is_stored_and_read_back():
    game = Blackjack(name="high", decks=8, hole_card=True, blackjack_odds=Fraction(6, 5), surrender="late")
    assert games.from_dict(games.to_dict(game)) == game


def test_the_sign_states_the_limits_and_the_options_of_the_house():
    built_in = " ".join(blackjack.sign(Blackjack(), conditions((5, 1000))))
    for words in (
        "Minimum 5",
        "Maximum 1,000",
        "pays 3 to 2",
        "every 17",
        "No hole card",
        "No surrender",
        "6 decks",
    ):
        assert words in built_in
    game = Blackjack(
        decks=1, hits_soft_17=True, hole_card=True, blackjack_odds=Fraction(6, 5), surrender="late"
    )
    changed = " ".join(blackjack.sign(game))
    for words in ("pays 6 to 5", "soft 17", "original bets only", "may be surrendered", "1 deck,"):
        assert words in changed
