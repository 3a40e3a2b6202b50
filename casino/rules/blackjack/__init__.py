"""Blackjack: settle a round, name a likely mistake, write the sign, and compute strategy and edge."""

from casino.rules.blackjack.edges import Advice, Edge, edge
from casino.rules.blackjack.game import GAMES, SURRENDERS, Blackjack
from casino.rules.blackjack.hands import Hand, parse_hands, show_hands
from casino.rules.blackjack.mistakes import likely_slip, possible_slips
from casino.rules.blackjack.settlement import settle_round
from casino.rules.blackjack.sevens import edge as sevens_edge
from casino.rules.blackjack.signs import sign
from casino.rules.blackjack.strategy import dealer_totals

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
