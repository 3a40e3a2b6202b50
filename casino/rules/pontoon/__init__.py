"""Pontoon: settle a round, name a likely slip, and simulate the house's edge."""

from casino.rules.pontoon.edges import simulate
from casino.rules.pontoon.game import GAMES, Pontoon
from casino.rules.pontoon.settling import settle_round
from casino.rules.pontoon.slips import possible_slips

__all__ = ["GAMES", "Pontoon", "possible_slips", "settle_round", "simulate"]
