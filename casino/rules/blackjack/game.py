"""Blackjack's rules as data: the built-in game, and the options that a house may change."""

from dataclasses import dataclass
from fractions import Fraction

BOXES = 7
PLAYERS_A_BOX = 3
MAX_HANDS = 4
MAX_DECKS = 8
INSURANCE_ODDS = Fraction(2)
MAX_SEVENS_ODDS = 100_000
SURRENDERS = ("none", "late", "early", "early-not-ace")


@dataclass(frozen=True, slots=True, kw_only=True)
class Blackjack:
    """A house's game. Copy the built-in one with `dataclasses.replace`.

    With a `hole_card` the dealer looks for blackjack before anyone plays, so it takes original bets only.
    A `late` surrender loses the whole bet to a dealer's blackjack; an `early` one loses half whatever
    follows, and `early-not-ace` is not offered against an ace.

    `super_sevens` says that a table offers the side bet. The five numbers after it are its odds, to 1.
    """

    name: str = "blackjack"
    title: str = "Blackjack"
    decks: int = 6
    hits_soft_17: bool = False
    hole_card: bool = False
    blackjack_odds: Fraction = Fraction(3, 2)
    surrender: str = "none"
    super_sevens: bool = False
    one_seven: int = 3
    two_sevens: int = 50
    two_suited_sevens: int = 100
    three_sevens: int = 500
    three_suited_sevens: int = 5000

    def __post_init__(self) -> None:
        if type(self.decks) is not int or not 1 <= self.decks <= MAX_DECKS:
            raise ValueError(f"Blackjack is dealt from 1 to {MAX_DECKS} decks.")
        if not isinstance(self.blackjack_odds, Fraction | int) or not 1 <= self.blackjack_odds <= 3:
            raise ValueError("A blackjack pays from 1 to 1 up to 3 to 1, as an exact fraction such as 3/2.")
        if self.surrender not in SURRENDERS:
            raise ValueError(f"Surrender is one of: {', '.join(SURRENDERS)}.")
        rows = [self.one_seven, self.two_sevens, self.two_suited_sevens, self.three_sevens]
        rows.append(self.three_suited_sevens)
        if any(type(odds) is not int or not 1 <= odds <= MAX_SEVENS_ODDS for odds in rows):
            raise ValueError(f"Super Sevens pays whole numbers from 1 to {MAX_SEVENS_ODDS:,}, to 1.")
        if rows != sorted(rows):
            raise ValueError("No row of Super Sevens pays less than the one below it.")

    @property
    def main_game(self) -> "Blackjack":
        """Its options without its names or its side bet, which is all that strategy depends on."""
        return Blackjack(
            decks=self.decks,
            hits_soft_17=self.hits_soft_17,
            hole_card=self.hole_card,
            blackjack_odds=self.blackjack_odds,
            surrender=self.surrender,
        )

    def dealer_draws(self, total: int, soft: bool) -> bool:
        return total < 17 or (total == 17 and soft and self.hits_soft_17)

    def may_surrender(self, up: int) -> bool:
        """Against a dealer's first card of this value, an ace being 1."""
        return self.surrender != "none" and not (self.surrender == "early-not-ace" and up == 1)


GAMES = {
    "blackjack": Blackjack(),
    "super-sevens": Blackjack(name="super-sevens", title="Blackjack with Super Sevens", super_sevens=True),
}
