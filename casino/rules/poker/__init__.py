"""Caribbean Stud and Russian Poker: rank a hand, settle a round and name the dealer's likely mistake."""

from casino.rules.poker.boxes import Purchase, parse_bought
from casino.rules.poker.edges import PUBLISHED_EDGE, simulate
from casino.rules.poker.game import GAMES, CaribbeanStud, Poker, RussianPoker
from casino.rules.poker.hands import Rank, Strength, second_combinations, strength
from casino.rules.poker.mistakes import possible_slips
from casino.rules.poker.settlement import settle_round

__all__ = [
    "GAMES", "PUBLISHED_EDGE", "CaribbeanStud", "Poker", "Purchase", "Rank", "RussianPoker", "Strength",
    "parse_bought", "possible_slips", "second_combinations", "settle_round", "simulate", "strength",
]  # fmt: skip
