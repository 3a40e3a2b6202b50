"""Which amounts a table's chips can make. Chips of 1 and 2.50 make 3.50, but not 1.50."""

from collections.abc import Iterable
from functools import lru_cache
from heapq import heappop, heappush
from math import gcd

# A value is left out if it would divide the smallest chip into more steps than this, as 1,000.01 does 1,000.
MOST_STEPS = 10_000
# How many smaller pieces are tried for an announced bet, so that what is left over can be handed back.
_MOST_TRIES = 100


class Chips:
    """Any number of each value, in minor units.

    >>> chips = Chips([100, 250, 500])
    >>> chips.round_down(1875), chips.round_down(150), chips.cut_up(800)
    (1850, 100, ((500, 1), (100, 3)))
    """

    def __init__(self, values: Iterable[int]) -> None:
        ordered = sorted(set(values))
        self.smallest = self.step = ordered[0]
        kept = []
        for value in ordered:
            if self.smallest // gcd(self.step, value) <= MOST_STEPS:
                kept.append(value)
                self.step = gcd(self.step, value)
        self.values = tuple(kept)
        self._least = _least_by_remainder(self.values)
        # From here up, every multiple of the step can be made.
        self._gapless = max(self._least.values())

    def can_make(self, amount: int) -> bool:
        return amount >= self._least.get(amount % self.smallest, amount + 1)

    def round_down(self, amount: int) -> int:
        if amount >= self._gapless:
            return amount - amount % self.step
        made = (
            amount - (amount - least) % self.smallest for least in self._least.values() if least <= amount
        )
        return max(made, default=0)

    def piece(self, stake: int, pieces: int) -> int:
        """The most that each of so many equal pieces can be, with the rest of the stake handed back in chips.

        >>> Chips([100, 250]).piece(2250, 9), Chips([100, 250]).piece(5000, 9)
        (250, 500)
        """
        if self.step == self.smallest:
            return stake // (pieces * self.step) * self.step
        stake = self.round_down(stake)
        piece = largest = self.round_down(stake // pieces)
        for _ in range(_MOST_TRIES):
            if not piece:
                break
            if self.can_make(stake - piece * pieces):
                return piece
            piece = self.round_down(piece - 1)
        return largest

    def cut_up(self, amount: int) -> tuple[tuple[int, int], ...]:
        """As much of it as can be made, as (value, count): highest first, while the lower can finish it."""
        left, counts = self.round_down(amount), []
        for place, value in reversed(list(enumerate(self.values))):
            count = left // value
            while place and not chips_of(self.values[:place]).can_make(left - count * value):
                count -= 1
            counts.append((value, count))
            left -= count * value
        return tuple((value, count) for value, count in counts if count)


@lru_cache(maxsize=256)
def chips_of(values: tuple[int, ...], smallest: int = 1) -> Chips:
    """A `smallest` chip above one minor unit is added to the values, and takes the place of any below it."""
    if smallest > 1 or not values:
        return Chips([smallest, *(value for value in values if value > smallest)])
    return Chips(values)


def _least_by_remainder(values: tuple[int, ...]) -> dict[int, int]:
    """By remainder modulo the smallest chip, the least amount that the chips make."""
    least: dict[int, int] = {}
    amounts = [0]
    while amounts:
        amount = heappop(amounts)
        if amount % values[0] not in least:
            least[amount % values[0]] = amount
            for value in values[1:]:
                heappush(amounts, amount + value)
    return least
