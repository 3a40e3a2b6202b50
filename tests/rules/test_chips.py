"""What chips can make, held against adding them up one by one."""

import random

import pytest

from casino.rules import games, roulette
from casino.rules.blackjack import Blackjack
from casino.rules.payout import make_up
from casino.rules.settlement import Conditions, Wager

WITH_HALVES = Conditions(chips=(100, 250, 500))


@pytest.mark.parametrize("seed", range(20))
def test_an_amount_rounds_down_to_the_most_that_any_mix_of_the_chips_makes(seed):
    chance = random.Random(seed)
    chips = chance.sample(range(2, 60), chance.randint(1, 4))
    conditions, made = Conditions(chips=tuple(chips)), [0]
    for amount in range(1, 500):
        if any(amount - chip in made for chip in chips):
            assert conditions.rounded_up(made[-1]) == amount
            made.append(amount)
        assert conditions.payout(amount, 1) == make_up(amount, chips).total == made[-1]


@pytest.mark.parametrize(("stake", "piece"), [(5000, 500), (2250, 250), (4950, 550), (2500, 250), (800, 0)])
def test_pieces_are_the_largest_that_leave_a_rest_which_can_be_handed_back(stake, piece):
    settled = roulette.settle(
        games.GAMES["roulette"], Wager(bet="voisins", stake=stake, result="4"), WITH_HALVES
    )
    assert (settled.paid, settled.handed_back) == (17 * piece, stake - 9 * piece)


@pytest.mark.parametrize(("cards", "net", "up"), [("A K", 1850, 1900), ("T 6 surrender", -650, -600)])
def test_paying_the_next_amount_that_the_chips_make_is_named_as_rounding_up(cards, net, up):
    game, wager = Blackjack(surrender="late"), Wager(stake=1250, cards=cards, dealer_cards="7")
    [settled] = games.settle_round(game, [wager], WITH_HALVES)
    assert settled.net == net
    assert games.likely_slip(game, wager, settled, up, "net", WITH_HALVES) == "The payout was rounded up."


@pytest.mark.parametrize("game", games.GAMES.values(), ids=games.GAMES)
def test_every_sign_says_how_payouts_round(game):
    assert "Payouts round down to the most that chips of 1, 2.50 and 5 can make." in games.sign(
        game, WITH_HALVES
    )
    assert "Payouts round down to the nearest 5." in games.sign(game, Conditions(chips=(2500, 500)))


def test_huge_chips_a_minor_unit_apart_are_paid_in_the_lower():
    assert Conditions(chips=(10**12, 10**12 + 1)).payout(3 * 10**12 + 2, 1) == 3 * 10**12
