"""What opening a file gives, and how much of a file may be read."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain

from casino.rules.settlement import Unreadable

MEGABYTE = 2**20

# The line of the file where a row starts, its number in a spreadsheet, and its cells. The two numbers
# differ once a cell has held a line break.
Record = tuple[int, int, list[str]]
# Some rows and, if each of them is one plain line, their text.
Block = tuple[list[Record], str]


class Unusable(ValueError):
    """The whole file is refused. `choice` is the one that would let it be read, if any would."""

    def __init__(self, message: str, choice: str = "") -> None:
        super().__init__(message)
        self.choice = choice


class Row(list[str]):
    """Cells of which more is known than their text."""

    number, hidden = 0, False
    fault: Unreadable | None = None
    # The columns by name.
    at: Mapping[str, int] = {}
    # By the column of each merged cell: its top row, left column, bottom row and right column, from 0.
    merged: Mapping[int, list[int]] = {}

    def __init__(self, cells: Iterable[str] = (), **known: object) -> None:
        super().__init__(cells)
        vars(self).update(known)

    def get(self, name: str) -> str:
        return self[self.at[name]] if name in self.at else ""


@dataclass(frozen=True, kw_only=True)
class Bounds:
    file_bytes: int = 3 * MEGABYTE
    lines: int = 100_000
    line_length: int = 20_000
    unpacked_bytes: int = 60 * MEGABYTE
    workbook_cells: int = 1_500_000
    workbook_memory_bytes: int = 768 * MEGABYTE
    workbook_seconds: int = 30


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """A sheet of a workbook, or a text file as one separator cuts it."""

    # Each call reads from the top.
    blocks: Callable[[], Iterator[Block]]
    lines: int
    name: str = ""
    separator: str = ""

    def records(self) -> Iterator[Record]:
        return chain.from_iterable(records for records, _ in self.blocks())
