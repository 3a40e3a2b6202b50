"""Made-up play at one table: what is dropped, and the chips that cross the float because of it."""

from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from random import Random

from casino.rules.money import STACK

Chips = dict[Decimal, int]

# Buy-ins as multiples of a table's usual one.
_SIZES, _SIZE_WEIGHTS = (1, 2, 3, 5, 10), (30, 30, 20, 14, 6)
_HOLD, _HOLD_SPREAD = 0.16, 0.35
_NOTES = (100, 50, 20, 10)


def worth(chips: Chips) -> Decimal:
    return sum((face * pieces for face, pieces in chips.items()), Decimal(0))


@dataclass
class Tray:
    """The chips that are really on the table, which every count then finds."""

    par: Chips
    usual_buy_in: int
    luck: Random

    def __post_init__(self) -> None:
        self.chips = dict(self.par)

    def buy_in(self) -> int:
        return self.usual_buy_in * self.luck.choices(_SIZES, _SIZE_WEIGHTS)[0]

    def play(self, bought: int) -> None:
        """The players leave with what the house did not hold. Some lose chips that they brought."""
        left = Decimal(round(bought * (1 - self.luck.gauss(_HOLD, _HOLD_SPREAD))))
        faces = sorted(self.chips)
        for face in faces[:-1]:
            left -= face * self._pay(face, self.luck.randint(-6, 8))
        for face in reversed(faces):
            left -= face * self._pay(face, int(left / face))

    def _pay(self, face: Decimal, pieces: int) -> int:
        pieces = min(pieces, self.chips[face])
        self.chips[face] -= pieces
        return pieces

    def wanted(self) -> Chips:
        """Whole stacks of each value that is down to half its par."""
        low = {face: par - self.chips[face] for face, par in self.par.items() if self.chips[face] <= par / 2}
        return {face: max(short // STACK, 1) * STACK for face, short in low.items()}

    def move(self, chips: Chips, sign: int) -> None:
        for face, pieces in chips.items():
            self.chips[face] += sign * pieces

    def over_par(self) -> Chips:
        return {face: self.chips[face] - par for face, par in self.par.items() if self.chips[face] > par}

    def under_par(self) -> Chips:
        return {face: par - self.chips[face] for face, par in self.par.items() if self.chips[face] < par}


def notes_for(amount: int, luck: Random) -> Counter[Decimal]:
    """A multiple of ten as a player might hand it over: mostly in hundreds."""
    notes: Counter[Decimal] = Counter()
    for face in _NOTES:
        most = amount // face
        pieces = most if face == _NOTES[-1] else luck.randint(most * 2 // 3, most)
        notes[Decimal(face)] = pieces
        amount -= face * pieces
    return notes
