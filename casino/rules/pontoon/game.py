"""Pontoon's rules as data, and how its hands rank."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import cache

from casino.rules.blackjack.game import MAX_DECKS, Blackjack
from casino.rules.blackjack.hands import count

MOST_CARDS = 5
MAX_ODDS = 20


class Bonus(IntEnum):
    """The hands that rank above every total, so their numbers follow on from 21."""

    TRICK = 22
    PONTOON = 23
    ROYAL = 24

    @property
    def label(self) -> str:
        return {Bonus.TRICK: "Five Card Trick", Bonus.PONTOON: "Pontoon", Bonus.ROYAL: "Royal Pontoon"}[self]


TOO_MANY = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Pontoon:
    """A house's game. Copy the built-in one with `dataclasses.replace`."""

    name: str = "pontoon"
    title: str = "Pontoon"
    decks: int = 6
    hits_soft_17: bool = False
    royal_odds: Fraction = Fraction(3)
    pontoon_odds: Fraction = Fraction(2)
    trick_odds: Fraction = Fraction(3, 2)

    def __post_init__(self) -> None:
        if type(self.decks) is not int or not 1 <= self.decks <= MAX_DECKS:
            raise ValueError(f"Pontoon is dealt from 1 to {MAX_DECKS} decks.")
        for bonus in Bonus:
            if not isinstance(odds := self.odds(bonus), Fraction | int) or not 1 <= odds <= MAX_ODDS:
                raise ValueError(
                    f"A {bonus.label} pays from 1 to 1 up to {MAX_ODDS} to 1, as an exact fraction like 3/2."
                )

    @property
    def dealt_as(self) -> Blackjack:
        """The game whose boxes, doubles, splits and drawing rule it shares."""
        return _dealt_as(self.decks, self.hits_soft_17)

    def odds(self, rank: int) -> Fraction:
        """What a winning hand of this rank pays."""
        if rank < Bonus.TRICK:
            return Fraction(1)
        return (self.trick_odds, self.pontoon_odds, self.royal_odds)[rank - Bonus.TRICK]

    def dealer_draws(self, values: Sequence[int]) -> bool:
        return len(values) < MOST_CARDS and self.dealt_as.dealer_draws(*count(values))


@cache
def _dealt_as(decks: int, hits_soft_17: bool) -> Blackjack:
    return Blackjack(decks=decks, hits_soft_17=hits_soft_17)


def rank_of(values: Sequence[int], *, split: bool = False) -> int:
    """A Bonus, a total, or TOO_MANY: the higher wins. `values` count an ace as 1.

    >>> rank_of([1, 10]), rank_of([1, 10], split=True)
    (<Bonus.PONTOON: 23>, 21)
    """
    total = count(values)[0]
    if total > 21:
        return TOO_MANY
    if len(values) >= MOST_CARDS:
        return Bonus.TRICK
    if total == 21 and len(values) == 2 and not split:
        return Bonus.PONTOON
    return Bonus.ROYAL if total == 21 and set(values) == {7} else total


GAMES = {"pontoon": Pontoon()}
