"""Blackjack's rules as data: the built-in game, and the options that a house may change."""

from dataclasses import dataclass
from fractions import Fraction

BOXES = 7
PLAYERS_A_BOX = 3
MAX_HANDS = 4
MAX_DECKS = 8
INSURANCE_ODDS = Fraction(2)
SURRENDERS = ("none", "late", "early", "early-not-ace")


@dataclass(frozen=True, slots=True, kw_only=True)
class Blackjack:
    """A house's game. Copy the built-in one with `dataclasses.replace`.

    With a `hole_card` the dealer looks for blackjack before anyone plays, so it takes original bets only.
    A `late` surrender loses the whole bet to a dealer's blackjack; an `early` one loses half whatever
    follows, and `early-not-ace` is not offered against an ace.
    """

    name: str = "blackjack"
    title: str = "Blackjack"
    decks: int = 6
    hits_soft_17: bool = False
    hole_card: bool = False
    blackjack_odds: Fraction = Fraction(3, 2)
    surrender: str = "none"

    def __post_init__(self) -> None:
        if type(self.decks) is not int or not 1 <= self.decks <= MAX_DECKS:
            raise ValueError(f"Blackjack is dealt from 1 to {MAX_DECKS} decks.")
        if not isinstance(self.blackjack_odds, Fraction | int) or not 1 <= self.blackjack_odds <= 3:
            raise ValueError("A blackjack pays from 1 to 1 up to 3 to 1, as an exact fraction such as 3/2.")
        if self.surrender not in SURRENDERS:
            raise ValueError(f"Surrender is one of: {', '.join(SURRENDERS)}.")

    def dealer_draws(self, total: int, soft: bool) -> bool:
        return total < 17 or (total == 17 and soft and self.hits_soft_17)

    def may_surrender(self, up: int) -> bool:
        """Against a dealer's first card of this value, an ace being 1."""
        return self.surrender != "none" and not (self.surrender == "early-not-ace" and up == 1)


GAMES = {"blackjack": Blackjack()}
