"""The two poker games as data: their pay tables, and the options that a house may change."""

from dataclasses import dataclass
from typing import ClassVar

from casino.rules.poker.hands import Rank

BOXES = 7
RAISE = 2
MAX_ODDS = 10_000
MAX_CAP = 10**12
PAID_RANKS: tuple[Rank, ...] = tuple(rank for rank in Rank if rank is not Rank.NOTHING)


@dataclass(frozen=True, slots=True, kw_only=True)
class Poker:
    """What a winning raise pays, to 1, for each class of hand.

    `payout_cap` is the most that one raise wins, in whole units of the currency. 0 is no cap.
    """

    decks: ClassVar[int] = 1

    name: str
    title: str
    ace_king: int = 1
    pair: int = 1
    two_pair: int = 2
    three_of_a_kind: int = 3
    straight: int = 4
    flush: int = 5
    full_house: int = 7
    four_of_a_kind: int = 20
    straight_flush: int = 50
    royal_flush: int = 100
    payout_cap: int = 0

    def __post_init__(self) -> None:
        least = 1
        for rank in PAID_RANKS:
            if type(odds := self.odds(rank)) is not int or not least <= odds <= MAX_ODDS:
                raise ValueError(
                    f"{rank.label.capitalize()} pays a whole number from {least:,} to {MAX_ODDS:,}, to 1. "
                    "No hand pays less than the one below it."
                )
            least = odds
        if type(self.payout_cap) is not int or not 0 <= self.payout_cap <= MAX_CAP:
            raise ValueError(f"A cap on the payout is a whole amount up to {MAX_CAP:,}, or 0 for none.")

    def odds(self, rank: Rank) -> int:
        odds: int = getattr(self, max(rank, Rank.ACE_KING).name.lower())
        return odds


@dataclass(frozen=True, slots=True, kw_only=True)
class CaribbeanStud(Poker):
    """The player folds or raises on five cards, and can buy nothing."""

    name: str = "caribbean-stud"
    title: str = "Caribbean Stud"


@dataclass(frozen=True, slots=True, kw_only=True)
class RussianPoker(Poker):
    """With `exchange_and_sixth` a player may buy both, for an ante each."""

    name: str = "russian-poker"
    title: str = "Russian Poker"
    exchange_and_sixth: bool = False


GAMES: dict[str, CaribbeanStud | RussianPoker] = {
    "caribbean-stud": CaribbeanStud(),
    "russian-poker": RussianPoker(),
}
