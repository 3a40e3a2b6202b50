"""How often each multiplier comes up, as stated by a supplier or observed in a log."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from casino.rules.roulette.game import Roulette
from casino.rules.roulette.outcome import parse_multipliers
from casino.rules.roulette.reading import quoted, tidy
from casino.rules.settlement import Unreadable

_FIGURE = r"[0-9]{1,9}(?:\.[0-9]{1,9})?"
_SHARE = rf"({_FIGURE})[x×]?(?::({_FIGURE})%?)?"


@dataclass(frozen=True, slots=True)
class Spread:
    """On average `numbers` pockets carry a multiplier in a round, and any pocket is as likely as another.

    `shares` are (multiplier, share of all multipliers). `rounds` is how many were observed: 0 if stated.
    """

    numbers: Fraction
    shares: tuple[tuple[Fraction, Fraction], ...]
    rounds: int = 0

    def __post_init__(self) -> None:
        if not 0 < self.numbers <= 37:
            raise ValueError(
                "The numbers that carry a multiplier must be more than 0 and at most 37 a round."
            )
        if sum(share for _, share in self.shares) != 1 or any(m < 1 or share < 0 for m, share in self.shares):
            raise ValueError("A multiplier is at least 1, and the shares of all of them add up to 1.")

    @property
    def mean(self) -> Fraction:
        return sum((multiplier * share for multiplier, share in self.shares), Fraction(0))

    @classmethod
    def stated(
        cls, numbers: Fraction | int, multipliers: Fraction | int | Mapping[int, Fraction | int]
    ) -> "Spread":
        """From a weight for each multiplier, or from their mean alone, which understates the deviation."""
        weights = multipliers.items() if isinstance(multipliers, Mapping) else [(multipliers, 1)]
        return cls(Fraction(numbers), _shares(weights))

    @classmethod
    def observed(cls, game: Roulette, rounds: Iterable[str]) -> "Spread":
        """From each round's multipliers as a log has them. Blank and unreadable rounds are left out."""
        seen: Counter[int] = Counter()
        counted = 0
        for text in rounds:
            try:
                multipliers = [multiplier for _, multiplier in parse_multipliers(game, text)]
            except Unreadable:
                continue
            if multipliers and all(multipliers):
                seen.update(multipliers)
                counted += 1
        if not counted:
            raise ValueError("No round has multipliers that can be read. Write them like 17x100 5x50.")
        return cls(Fraction(seen.total(), counted), _shares(seen.items()), counted)

    @classmethod
    def parse(cls, text: str) -> "Spread":
        """Read the numbers a round, then each multiplier with its weight, or the mean multiplier alone.

        >>> Spread.parse("3 of 50:60 100:30 500:10").mean, Spread.parse("2.5 of 100").numbers
        (Fraction(110, 1), Fraction(5, 2))
        """
        found = re.fullmatch(rf"({_FIGURE}) of ({_SHARE}(?:,? {_SHARE})*)", tidy(text, "spread"))
        if not found:
            raise Unreadable(
                f"{quoted(text)} is not clear as a spread. Give the numbers a round, then each multiplier "
                "with its weight, like “3 of 50:60 100:30 500:10”, or their mean, like “3 of 110”.",
                "spread",
            )
        weights = [(Fraction(m), Fraction(weight or 1)) for m, weight in re.findall(_SHARE, found[2])]
        return cls(Fraction(found[1]), _shares(weights))


def _shares(
    weights: Iterable[tuple[Fraction | int, Fraction | int]],
) -> tuple[tuple[Fraction, Fraction], ...]:
    ordered = sorted(weights)
    total = sum(weight for _, weight in ordered)
    if total <= 0:
        raise ValueError("Give at least one multiplier a weight above 0.")
    return tuple((Fraction(multiplier), Fraction(weight) / total) for multiplier, weight in ordered)
