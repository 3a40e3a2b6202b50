"""Making a payout up in chips, and cutting the chips down so that an inspector can see the count."""

from collections.abc import Iterable
from dataclasses import dataclass

from casino.rules.chips import chips_of
from casino.rules.money import STACK
from casino.rules.settlement import Conditions

__all__ = ["MakeUp", "cut", "make_up"]

# How many pieces of colour may be kept back so that value chips can finish a payout, before all of them are.
_MOST_KEPT_BACK = 5 * STACK


@dataclass(frozen=True, slots=True)
class MakeUp:
    """`pieces` are value chips as (value, count), highest first. No chip can pay the `remainder`."""

    pieces: tuple[tuple[int, int], ...]
    remainder: int = 0
    colour_value: int = 0
    colour_pieces: int = 0

    @property
    def total(self) -> int:
        return self.colour_value * self.colour_pieces + sum(value * count for value, count in self.pieces)

    def lines(self, conditions: Conditions) -> list[str]:
        """What to hand over: the colour, then the value chips that go on top of it."""
        show = conditions.show
        lines = []
        if self.colour_pieces:
            lines.append(f"Colour at {show(self.colour_value)} × {_counted(self.colour_pieces, 5)}")
        for value, count in self.pieces:
            lines.append(f"{show(value)} × {_counted(count, _group(value, conditions.decimals))}")
        if self.remainder:
            lines.append(f"{show(self.remainder)} cannot be made up in these chips")
        return lines


def make_up(
    amount: int, chips: Iterable[int], *, colour_value: int = 0, colour_available: int | None = None
) -> MakeUp:
    """Make `amount` up from the values in `chips`, highest first, breaking a chip where only that is exact.

    A player with a colour is paid in it. Where only `colour_available` pieces are at hand, or wanted, it is
    a part payout and value chips make up the rest.

    >>> make_up(800, [500, 250, 100]).pieces
    ((500, 1), (100, 3))
    >>> part = make_up(325, [100, 25, 5, 1], colour_value=1, colour_available=100)
    >>> part.colour_pieces, part.pieces
    (100, ((100, 2), (25, 1)))
    """
    values = tuple(sorted(set(chips)))
    if min(amount, colour_value, colour_available or 0) < 0 or (values and values[0] < 1):
        raise ValueError("A payout cannot be negative, and every chip must be worth something.")
    most = amount // colour_value if colour_value else 0
    if colour_available is not None:
        most = min(most, colour_available)

    def left_over(colour: int) -> int:
        rest = amount - colour * colour_value
        return rest - chips_of(values).round_down(rest) if values else rest

    colour = min([*range(most, max(most - _MOST_KEPT_BACK, 0), -1), 0], key=left_over)
    pieces = chips_of(values).cut_up(amount - colour * colour_value) if values else ()
    return MakeUp(pieces, left_over(colour), colour_value, colour)


def cut(count: int, group: int = 5) -> str:
    """How a number of chips is laid out to prove it: full stacks, then equal piles, then the odd ones.

    >>> cut(7), cut(53), cut(9, group=4)
    ('2 piles of 3, 1 behind', '2 stacks, 2 piles of 5, 3 behind', '2 piles of 4, 1 behind')
    """
    stacks, loose = divmod(count, STACK)
    said = [f"{stacks:,} stack{'s' * (stacks > 1)}"] if stacks else []
    if loose > 5:
        size = min(group, loose // 2)
        said.append(f"{loose // size} piles of {size}")
        if loose % size:
            said.append(f"{loose % size} behind")
    elif loose:
        said.append(f"{loose} spread")
    return ", ".join(said)


def _counted(count: int, group: int) -> str:
    return f"{count:,} ({cut(count, group)})" if count > 5 else str(count)


def _group(value: int, decimals: int) -> int:
    """Chips of 25, 2.50 and 0.25 are cut in fours, which makes each pile a round sum."""
    return 4 if value * 100 in (hundredths * 10**decimals for hundredths in (2500, 250, 25)) else 5
