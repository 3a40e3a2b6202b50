"""The wheel, and every position on the layout where a chip can stand. A pocket is its text: "17", "00"."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

Kind = Literal[
    "column", "even chance", "dozen", "six line", "top line", "street", "corner", "split", "straight"
]
# In the order of paying.
KINDS: tuple[Kind, ...] = (
    "column", "even chance", "dozen", "six line", "top line", "street", "corner", "split", "straight",
)  # fmt: skip
OUTSIDE = KINDS[:3]
ZEROS = ("0", "00")

_SINGLE_ZERO = (
    "0 32 15 19 4 21 2 25 17 34 6 27 13 36 11 30 8 23 10 5 24 16 33 1 20 14 31 9 22 18 29 7 28 12 35 3 26"
)
_DOUBLE_ZERO = (
    "0 28 9 26 30 11 7 20 32 17 5 22 34 15 3 24 36 13 1 00 27 10 25 29 12 8 19 31 18 6 21 33 16 4 23 35 14 2"
)
WHEELS = {False: tuple(_SINGLE_ZERO.split()), True: tuple(_DOUBLE_ZERO.split())}
_ZERO_BETS = {
    False: "0 0/1 0/2 0/3 0/1/2 0/2/3 0/1/2/3",
    True: "0 00 0/00 0/1 0/2 00/2 00/3 0/1/2 0/00/2 00/2/3 0/00/1/2/3",
}
_RED = (1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36)
_BY_SIZE: dict[int, Kind] = {
    1: "straight",
    2: "split",
    3: "street",
    4: "corner",
    5: "top line",
    6: "six line",
}


@dataclass(frozen=True, slots=True)
class Position:
    """A place for chips. Positions with a lower `rank` are paid first."""

    text: str
    kind: Kind
    numbers: tuple[str, ...]
    rank: tuple[int, int, int]

    @property
    def inside(self) -> bool:
        return self.kind not in OUTSIDE

    @property
    def label(self) -> str:
        return f"{self.kind.capitalize()} {self.text}" if self.inside else self.text.capitalize()


def colour(pocket: str) -> Literal["red", "black", "green"]:
    """Pockets are texts, so "00" is not "0"."""
    if pocket in ZEROS:
        return "green"
    return "red" if int(pocket) in _RED else "black"


def around(pocket: str, reach: int, *, double_zero: bool = False) -> tuple[str, ...]:
    """A pocket with `reach` more on each side, clockwise.

    >>> around("0", 2)
    ('3', '26', '0', '32', '15')
    """
    wheel = WHEELS[double_zero]
    at = wheel.index(pocket)
    return tuple(wheel[(at + step) % len(wheel)] for step in range(-reach, reach + 1))


@cache
def positions(double_zero: bool) -> dict[str, Position]:
    """Every position by its text, in the order of paying."""
    zeros = (_inside(text.split("/")) for text in _ZERO_BETS[double_zero].split())
    found = [*zeros, *(_inside(map(str, block)) for block in _blocks()), *_outside()]
    return {position.text: position for position in sorted(found, key=lambda position: position.rank)}


def _blocks() -> Iterator[list[int]]:
    """Each inside bet away from zero is a rectangle, one or two streets deep."""
    for depth in (1, 2):
        for width in (1, 2, 3):
            for street in range(13 - depth):
                for column in range(1, 5 - width):
                    first = 3 * street + column
                    yield [first + 3 * down + across for down in range(depth) for across in range(width)]


def _inside(pockets: Iterable[str]) -> Position:
    numbers = tuple(pockets)
    kind = _BY_SIZE[len(numbers)]
    # Within a kind, the furthest from the wheel is paid first, and then the nearest to the dozens.
    from_wheel = sum((int(number) + 2) // 3 for number in numbers)
    from_dozens = sum((int(number) - 1) % 3 for number in numbers if number not in ZEROS)
    text = f"{numbers[0]}-{numbers[-1]}" if kind == "six line" else "/".join(numbers)
    return Position(text, kind, numbers, (KINDS.index(kind), -from_wheel, from_dozens))


def _outside() -> Iterator[Position]:
    # From the far end of the table, which is how the even chances are paid.
    chances = {
        "19-36": range(19, 37),
        "odd": range(1, 37, 2),
        "black": [number for number in range(1, 37) if number not in _RED],
        "red": _RED,
        "even": range(2, 37, 2),
        "1-18": range(1, 19),
    }
    groups: dict[Kind, dict[str, Iterable[int]]] = {
        "column": {f"column {n}": range(n, 37, 3) for n in (1, 2, 3)},
        "even chance": dict(chances),
        "dozen": {f"dozen {n}": range(12 * n - 11, 12 * n + 1) for n in (1, 2, 3)},
    }
    for kind, group in groups.items():
        for place, (text, numbers) in enumerate(group.items()):
            yield Position(text, kind, tuple(map(str, numbers)), (KINDS.index(kind), place, 0))
