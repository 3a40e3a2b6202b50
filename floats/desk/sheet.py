"""A position as a grid: chip values across, and the sum from one count to the next down."""

from dataclasses import fields
from typing import NamedTuple

from casino.rules import money
from floats.desk.figures import Movements, Position
from floats.desk.trays import Chips, summed

MOVES = {
    "fills": "Fills",
    "credits": "Credits",
    "exchanges": "Closing exchanges",
    "floats": "Floats made up or broken up",
    "bought": "Bought new",
    "destroyed": "Destroyed",
}
# These show even when nothing has moved.
_USUAL = ("fills", "credits", "exchanges")


class Row(NamedTuple):
    label: str
    chips: Chips | None
    # A movement, which is written with its sign. Otherwise a balance.
    is_change: bool = False
    is_total: bool = False

    @property
    def worth(self) -> int | None:
        return worth(self.chips)


def worth(chips: Chips | None) -> int | None:
    return None if chips is None else money.total(chips)


def moves(before: Chips, moved: Movements, *, start: str = "The count before") -> list[Row]:
    parts = {part.name: getattr(moved, part.name) for part in fields(moved)}
    return [
        Row(start, before),
        *(
            Row(MOVES[name], chips, is_change=True)
            for name, chips in parts.items()
            if chips or name in _USUAL
        ),
        Row("By the books", summed([before, moved.net]), is_total=True),
    ]


def rows_of(position: Position) -> list[Row]:
    rows = []
    if position.before is not None and position.moved:
        rows = moves(position.before, position.moved)
        rows.append(Row("From players, less sold to them", position.from_players, is_change=True))
    return [
        *rows,
        Row("Counted at the desk", position.desk, is_total=True),
        Row("In floats", position.floats),
        Row("The house owns", position.owned),
        Row("Outstanding", position.outstanding, is_total=True),
    ]
