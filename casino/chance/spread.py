"""What chance does to a sum of many results: its mean, its width and its lean."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

# SciPy loads a submodule when it is first used, so a command that needs none starts sooner.
import scipy


@dataclass(frozen=True, slots=True)
class Spread:
    """The first three cumulants, which add over independent play.

    `freedom` is Student's degrees of freedom where the variance is itself an estimate.

    >>> [round(edge) for edge in Spread(100, 50**2).band(0.95)]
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
        """The result that is undercut with this chance."""
        z, lean = -float(scipy.special.stdtrit(self.freedom, chance)), self._lean()
        return self.mean - self.sd * (2 / lean * ((1 + lean * z / 6 - lean**2 / 36) ** 3 - 1))

    def below(self, result: float) -> float:
        """The chance of a result this low, or lower."""
        if not self.variance:
            return float(result >= self.mean)
        z, lean = (self.mean - result) / self.sd, self._lean()
        return float(
            scipy.special.stdtr(self.freedom, -(6 / lean * (math.cbrt(1 + lean * z / 2) - 1) + lean / 6))
        )

    def above(self, result: float) -> float:
        return self._mirrored().below(-result)

    def _mirrored(self) -> "Spread":
        return Spread(-self.mean, self.variance, -self.third, self.freedom)

    def _lean(self) -> float:
        """For Wilson and Hilferty's transform. It lengthens the long tail, and never shortens the other."""
        return min(max(-self.skew, 1e-6), 2)
