"""A table's minimum and maximum."""

import re
from dataclasses import dataclass

from casino.rules import money

__all__ = ["PRESETS", "Limits"]

PRESETS = ("1-25", "5-50")


@dataclass(frozen=True, slots=True)
class Limits:
    """In minor units. In roulette `minimum` and `maximum` are those of a straight; in card games, of a box.

    The outside ranges are roulette's. Left out, they keep the ratios of the presets.
    """

    minimum: int
    maximum: int
    dozens: tuple[int, int] | None = None
    even_chances: tuple[int, int] | None = None

    def __post_init__(self) -> None:
        for low, high in ((self.minimum, self.maximum), self.dozen_range, self.even_chance_range):
            if low < 0 or high < 1:
                raise ValueError("A minimum cannot be negative, and a maximum must be more than nothing.")
            if low > high:
                raise ValueError("A minimum cannot be above its maximum. Give the minimum first.")

    @property
    def dozen_range(self) -> tuple[int, int]:
        """The least and the most on a dozen or a column."""
        return self.dozens or (5 * self.minimum, 10 * self.maximum)

    @property
    def even_chance_range(self) -> tuple[int, int]:
        return self.even_chances or (5 * self.minimum, 20 * self.maximum)

    @classmethod
    def parse(cls, text: str, decimals: int = 2, number_format: str = "1,234.56") -> "Limits":
        """Read `MIN-MAX` in major units, or raise a ValueError that says what is wrong.

        >>> Limits.parse("1-25").dozen_range
        (500, 25000)
        """
        ends = re.split("[-–—]", text, maxsplit=2)
        if len(ends) != 2 or not all(end.strip() for end in ends):
            raise ValueError(
                f"“{text[:40]}” is not clear as limits. Write the minimum and maximum like 1-25."
            )
        low, high = (money.read(end, number_format, decimals=decimals) for end in ends)
        return cls(money.to_minor(low, decimals), money.to_minor(high, decimals))

    def text(self, decimals: int = 2, number_format: str = "1,234.56") -> str:
        """The minimum and maximum as `parse` reads them."""
        ends = (self.minimum, self.maximum)
        return "-".join(money.show(end, decimals, number_format, trim=True) for end in ends)
