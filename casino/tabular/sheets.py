"""What reading a file gives, and how much of a file may be read."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

MEGABYTE = 2**20

# The line of the file where a row starts, its number in a spreadsheet, and its cells. The two numbers
# differ once a cell has held a line break.
Record = tuple[int, int, list[str]]


class Unusable(ValueError):
    """The whole file is refused. The message says why, and what to do."""


class Broken(list[str]):
    """Stands for a line that cannot be cut into cells, since a quotation mark is left open in it."""


@dataclass(frozen=True, kw_only=True)
class Bounds:
    # What the file should hold, for messages: "a round log".
    content: str
    file_bytes: int
    lines: int
    line_length: int
    unpacked_bytes: int
    workbook_cells: int
    workbook_memory_bytes: int
    workbook_seconds: int


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """A sheet of a workbook, or a CSV file as one separator cuts it."""

    # Each call reads from the top. Only the latest call on a file may be read on.
    records: Callable[[], Iterator[Record]]
    lines: int
    name: str = ""
    separator: str = ""
    # The workbook has a format such as 0000, which draws zeros that are not in the value.
    draws_zeros: bool = False
    note: str = ""
