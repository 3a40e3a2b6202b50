"""Blackjack: settle a round, name a likely slip, write the table's sign, and compute strategy and edge."""

from casino.rules.blackjack.dealer import dealer_totals
from casino.rules.blackjack.edges import Advice, Edge, edge
from casino.rules.blackjack.game import GAMES, SURRENDERS, Blackjack
from casino.rules.blackjack.hands import Hand, parse_hands, show_hands
from casino.rules.blackjack.settling import settle_round
from casino.rules.blackjack.sevens import edge as sevens_edge
from casino.rules.blackjack.signs import sign
from casino.rules.blackjack.slips import likely_slip, possible_slips

__all__ = [
    "GAMES",
    "SURRENDERS",
    "Advice",
    "Blackjack",
    "Edge",
    "Hand",
    "dealer_totals",
    "edge",
    "likely_slip",
    "parse_hands",
    "possible_slips",
    "settle_round",
    "sevens_edge",
    "show_hands",
    "sign",
]
