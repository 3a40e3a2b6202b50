"""Shorthand for playing rounds, in a currency without decimals unless told otherwise."""

from pathlib import Path

from casino.rules import blackjack
from casino.rules.blackjack import Blackjack
from casino.rules.settlement import Conditions, Limits, Wager

CASES = Path(__file__).parents[2] / "cases"


def bet(cards, dealer, stake=10, **more):
    return Wager(stake=stake, cards=cards, dealer_cards=dealer, **more)


def conditions(limits=None, chip=1):
    return Conditions(limits=limits and Limits(*limits), smallest_chip=chip, decimals=0)


def play(*wagers, limits=None, chip=1, **options):
    return blackjack.settle_round(Blackjack(**options), wagers, conditions(limits, chip))


def settle(cards, dealer, stake=10, *, insurance=0, even_money=False, **table):
    [settlement] = play(bet(cards, dealer, stake, insurance=insurance, even_money=even_money), **table)
    return settlement


def net(*args, **kwargs):
    settlement = settle(*args, **kwargs)
    assert not settlement.irregular
    return settlement.net
