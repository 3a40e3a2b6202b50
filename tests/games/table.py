"""Shorthand for playing one bet of a card game, in a currency without decimals."""

from casino.rules import games
from casino.rules.settlement import Conditions, Limits, Wager

STUD, RUSSIAN, PONTOON, SEVENS = (
    games.GAMES[name] for name in ("caribbean-stud", "russian-poker", "pontoon", "super-sevens")
)
# A dealer's poker hands: the least that qualifies, and one that does not.
ACE_KING, NO_HAND = "Ac Kc 4d 3d 2c", "Ac Qc 6d 4d 2c"


def bet(cards, dealer, stake=10, **more):
    return Wager(stake=stake, cards=cards, dealer_cards=dealer, **{"action": "raise", **more})


def play(game, *wagers, limits=None, chip=1):
    conditions = Conditions(limits=limits and Limits(*limits), smallest_chip=chip, decimals=0)
    return games.settle_round(game, wagers, conditions)


def settle(game, cards, dealer, stake=10, **more):
    return play(game, bet(cards, dealer, stake, **more))[0]


def net(game, cards, dealer, stake=10, **more):
    settlement = settle(game, cards, dealer, stake, **more)
    assert not settlement.irregular
    return settlement.net


def slips(game, recorded, cards, dealer, terms="net", **more):
    wager = bet(cards, dealer, **more)
    return games.possible_slips(game, wager, play(game, wager)[0], recorded, terms, Conditions(decimals=0))
