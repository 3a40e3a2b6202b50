"""The figures of a seeded simulation, with their confidence interval."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt

__all__ = ["MAX_ROUNDS", "MIN_ROUNDS", "Simulated"]

MIN_ROUNDS, MAX_ROUNDS = 1_000, 100_000_000
_Z_95 = 1.959964


@dataclass(frozen=True, slots=True)
class Simulated:
    """For each unit of the original bet."""

    edge: float
    sd: float
    rounds: int
    seed: int

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% confidence interval of the edge."""
        margin = _Z_95 * self.sd / sqrt(self.rounds)
        return self.edge - margin, self.edge + margin

    @classmethod
    def of(cls, gains: Iterable[float], seed: int) -> "Simulated":
        """From the player's gain in each round."""
        seen = Counter(gains)
        rounds = seen.total()
        mean = sum(gain * times for gain, times in seen.items()) / rounds
        spread = sum((gain - mean) ** 2 * times for gain, times in seen.items()) / (rounds - 1)
        return cls(-mean, sqrt(spread), rounds, seed)


def check_rounds(rounds: int) -> None:
    if not MIN_ROUNDS <= rounds <= MAX_ROUNDS:
        raise ValueError(f"A simulation takes from {MIN_ROUNDS:,} to {MAX_ROUNDS:,} rounds.")
