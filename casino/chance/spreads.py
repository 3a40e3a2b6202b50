"""The distribution of the house's result, on one round or on many: its mean, variance and skew."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

# SciPy loads a submodule when it is first used, so a command that needs none starts sooner.
import scipy

from casino.rules.edges import house_edge
from casino.rules.games import Game
from casino.rules.roulette import Roulette, wheel
from casino.rules.roulette.layout import ZEROS
from casino.rules.roulette.settlement import RoulettePart
from casino.rules.settlement import Settlement

# Boxes face the same dealer's hand, so their results move together. This is about blackjack's correlation.
BOX_CORRELATION = 0.4


@dataclass(frozen=True, slots=True)
class Spread:
    """The first three cumulants, which add over independent play.

    Bands use a t distribution with `freedom` degrees of freedom, adjusted for skew.

    >>> [round(end) for end in Spread(100, 50**2).band(0.95)]
    [2, 198]
    """

    mean: float = 0
    variance: float = 0
    third: float = 0
    freedom: float = math.inf

    @classmethod
    def total(cls, parts: Iterable["Spread"]) -> Self:
        """Of independent parts. The degrees of freedom are Welch's."""
        each = list(parts)
        variance = sum(part.variance for part in each)
        unsure = sum(part.variance**2 / part.freedom for part in each)
        freedom = variance**2 / unsure if unsure else math.inf
        return cls(sum(part.mean for part in each), variance, sum(part.third for part in each), freedom)

    @property
    def sd(self) -> float:
        return math.sqrt(self.variance)

    @property
    def skew(self) -> float:
        return self.third / self.sd**3 if self.variance else 0

    def band(self, share: float) -> tuple[float, float]:
        tail = (1 - share) / 2
        return self.floor(tail), -self._mirrored().floor(tail)

    def floor(self, chance: float) -> float:
        """The quantile: a lower result has this chance."""
        z, skew = -float(scipy.special.stdtrit(self.freedom, chance)), self._capped_skew()
        return self.mean - self.sd * (2 / skew * ((1 + skew * z / 6 - skew**2 / 36) ** 3 - 1))

    def below(self, result: float) -> float:
        """The chance of a result this low, or lower."""
        if not self.variance:
            return float(result >= self.mean)
        z, skew = (self.mean - result) / self.sd, self._capped_skew()
        return float(
            scipy.special.stdtr(self.freedom, -(6 / skew * (math.cbrt(1 + skew * z / 2) - 1) + skew / 6))
        )

    def above(self, result: float) -> float:
        return self._mirrored().below(-result)

    def _mirrored(self) -> "Spread":
        return Spread(-self.mean, self.variance, -self.third, self.freedom)

    def _capped_skew(self) -> float:
        """For Wilson and Hilferty's transform. It lengthens the long tail, and never shortens the other."""
        return min(max(-self.skew, 1e-6), 2)


def of_spin(game: Roulette, settlements: Iterable[Settlement]) -> Spread | None:
    """The house's result on one spin, exactly: each pocket is priced. None if multipliers would matter."""
    staked, returned = 0, dict.fromkeys(wheel(game), 0.0)
    for part in (part for each in settlements for part in each.parts if isinstance(part, RoulettePart)):
        kind = part.position.kind
        if game.most_multiplied and kind == "straight":
            return None
        staked += part.stake
        for pocket in part.position.numbers:
            returned[pocket] += part.stake * (game.odds(kind) + 1)
        if game.zero_takes_half and kind == "even chance":
            for pocket in returned.keys() & ZEROS:
                returned[pocket] += part.stake / 2
    usual = sum(returned.values()) / len(returned)
    second, third = (sum((usual - back) ** n for back in returned.values()) / len(returned) for n in (2, 3))
    return Spread(staked - usual, second, third)


def of_deal(game: Game, stakes: Sequence[int], due: int) -> Spread | None:
    """The house's result on one deal, from each box's first bet. `due` is the players' net on it.

    Side bets and jackpots are not in the game's own figures. A round that went beyond what those allow
    is given the spread that it showed, so that a jackpot never passes for a leak.
    """
    figures = house_edge(game)
    if figures is None:
        return None
    staked, squares = sum(stakes), sum(stake * stake for stake in stakes)
    variance = figures.sd**2 * (squares + BOX_CORRELATION * (staked * staked - squares))
    if due * due > 25 * variance:
        return Spread(figures.edge * staked, due * due, -(due**3))
    return Spread(figures.edge * staked, variance)
