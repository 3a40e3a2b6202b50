"""Roulette: its games and bets, what a round pays, and the house's edge.

>>> from casino.rules.settlement import Wager
>>> settle(GAMES["roulette"], Wager(bet="voisins", stake=900, result="26")).returned
1800
"""

from casino.rules.roulette.bets import Bet, every_bet, limits_of, range_of, wheel
from casino.rules.roulette.edges import Edge, Spread, UltraReturn, edge, ultra_return
from casino.rules.roulette.game import GAMES, Roulette
from casino.rules.roulette.layout import Position, colour
from casino.rules.roulette.mistakes import likely_slip, possible_slips
from casino.rules.roulette.notation import Outcome, parse_bet, parse_multipliers, parse_outcome
from casino.rules.roulette.settlement import (
    PlainRate,
    in_colour,
    in_whole_units,
    order_of_paying,
    plain_rate,
    settle,
    settle_round,
)
from casino.rules.roulette.signs import sign

__all__ = [
    "GAMES",
    "Bet",
    "Edge",
    "Outcome",
    "PlainRate",
    "Position",
    "Roulette",
    "Spread",
    "UltraReturn",
    "colour",
    "edge",
    "every_bet",
    "in_colour",
    "in_whole_units",
    "likely_slip",
    "limits_of",
    "order_of_paying",
    "parse_bet",
    "parse_multipliers",
    "parse_outcome",
    "plain_rate",
    "possible_slips",
    "range_of",
    "settle",
    "settle_round",
    "sign",
    "ultra_return",
    "wheel",
]
