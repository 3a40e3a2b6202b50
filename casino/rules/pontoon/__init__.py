"""Pontoon: settle a round, name the dealer's likely mistake, and simulate the house's edge."""

from casino.rules.pontoon.edges import simulate
from casino.rules.pontoon.game import GAMES, Pontoon
from casino.rules.pontoon.mistakes import possible_slips
from casino.rules.pontoon.settlement import settle_round

__all__ = ["GAMES", "Pontoon", "possible_slips", "settle_round", "simulate"]
