"""Roulette: its games and bets, what a round pays, and the house's edge.

>>> from casino.rules.settlement import Wager
>>> settle(GAMES["roulette"], Wager(bet="voisins", stake=900, result="26")).returned
1800
"""

from casino.rules.roulette.bets import Bet, every_bet, limits_of, range_of, wheel
from casino.rules.roulette.colours import in_colour
from casino.rules.roulette.edges import Edge, UltraReturn, edge, ultra_return
from casino.rules.roulette.game import GAMES, Roulette
from casino.rules.roulette.layout import Position, colour
from casino.rules.roulette.outcome import Outcome, parse_multipliers, parse_outcome
from casino.rules.roulette.pricing import PlainRate, plain_rate
from casino.rules.roulette.reading import parse_bet
from casino.rules.roulette.settling import order_of_paying, settle, settle_round
from casino.rules.roulette.signs import sign
from casino.rules.roulette.slips import likely_slip, possible_slips
from casino.rules.roulette.spread import Spread
from casino.rules.roulette.whole_units import in_whole_units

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
