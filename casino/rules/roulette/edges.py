"""The exact edge of a roulette bet, and what Ultra returns for a given spread of multipliers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt

from casino.rules.roulette.bets import Bet, wheel
from casino.rules.roulette.game import Roulette
from casino.rules.roulette.notation import Outcome, parse_bet, parse_multipliers, quoted, tidy
from casino.rules.roulette.settlement import odds_on
from casino.rules.settlement import Unreadable

_FIGURE = r"[0-9]{1,9}(?:\.[0-9]{1,9})?"
_SHARE = rf"({_FIGURE})[x×]?(?::({_FIGURE})%?)?"


@dataclass(frozen=True, slots=True)
class Edge:
    """For each unit staked: what the house expects to keep, and the variance of one round's result."""

    edge: Fraction
    variance: Fraction

    @property
    def sd(self) -> float:
        return sqrt(self.variance)


@dataclass(frozen=True, slots=True)
class UltraReturn:
    """The share of a straight's stake that comes back, and whether that is above the game's maximum."""

    rate: Fraction
    above_maximum: bool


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


def edge(game: Roulette, bet: str = "17", spread: Spread | None = None) -> Edge:
    """Without a `spread`, a game with multipliers is taken at its base odds, as if none came up."""
    if spread and not game.most_multiplied:
        raise ValueError(f"{game.title} has no multipliers, so a spread of them does not apply.")
    ends = list(_ends(game, parse_bet(game, bet), spread))
    mean = sum((chance * gain for chance, gain in ends), Fraction(0))
    return Edge(-mean, sum((chance * (gain - mean) ** 2 for chance, gain in ends), Fraction(0)))


def ultra_return(game: Roulette, spread: Spread) -> UltraReturn:
    """What a straight returns if multipliers come up as `spread` says, on every pocket alike."""
    rate = 1 - edge(game, "17", spread).edge
    return UltraReturn(rate, rate > game.maximum_return)


def _ends(game: Roulette, bet: Bet, spread: Spread | None) -> Iterator[tuple[Fraction, Fraction]]:
    """Each possible outcome, as its chance and the gain on a stake of one."""
    pockets = wheel(game)
    chance = Fraction(1, len(pockets))
    straights = {position.text: count for position, count in bet.placings if position.kind == "straight"}
    for pocket in pockets:
        gain = sum(count * odds_on(game, position, Outcome(pocket)) for position, count in bet.placings)
        multiplied = Fraction(0)
        if spread and pocket in straights:
            multiplied = spread.numbers * chance
            for multiplier, share in spread.shares:
                extra = straights[pocket] * (multiplier - 1 - game.straight)
                yield chance * multiplied * share, (gain + extra) / bet.pieces
        yield chance * (1 - multiplied), Fraction(gain, bet.pieces)
