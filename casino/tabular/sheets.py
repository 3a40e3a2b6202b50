"""What opening a file gives: sheets, rows and cells, and the bounds on how much is read.

A cell is its text. One that a workbook holds as a number or a date is a `Figure` or a `Date`.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain

from casino.rules.settlement import Unreadable

MEGABYTE = 2**20

# The line of the file where a row starts, its number in a spreadsheet, and its cells. The two numbers
# differ once a cell has held a line break.
RawRow = tuple[int, int, list[str]]
# Some rows and, if each of them is one plain line, their text.
Block = tuple[list[RawRow], str]
_MONTH = (
    "(?:jan|feb|f[eé]v|m[aä]r|mrz|apr|a[vb]r|ma[yigj]|mei|ju[nli]|giu|lug|aug|ago|ao[uû]"
    r"|se[pt]|o[ckut]t|nov|d[eéi][cz]|ene|gen)[^\W\d]{0,6}\.?"
)
_DATE = re.compile(
    rf"\d\d?(?:[-/ ]|\. ?){_MONTH}(?:[-/ ]\d+)?|{_MONTH}[-/ ]\d\d?(?:,? \d{{4}})?"
    r"|(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?\.\d\d?\.\d\d)(?:[ T].*)?"
    r"|\d\d?月\d\d?日",
    re.I,
)
AS_TEXT = "Format the column as Text and type it again."
_WHOLE_NUMBER = re.compile(r"([0-9]+)[.,]0{1,2}")
# A spreadsheet's errors, also in German, French and Spanish, and a column too narrow for its figure.
ERROR = re.compile(r"#(?:N/[AD]|NV|DIV/0!?|[¡¿]?[A-ZÑ_]+[!?]|NOT CALCULATED|#{2,})|Err:[0-9]{3}", re.I)
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))


class Unusable(ValueError):
    """The whole file is refused. `choice` is the one that would let it be read, if any would."""

    def __init__(self, message: str, choice: str = "") -> None:
        super().__init__(message)
        self.choice = choice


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

    def records(self) -> Iterator[RawRow]:
        return chain.from_iterable(records for records, _ in self.blocks())


class SheetRow(list[str]):
    """A row's cells, with what else is known of it."""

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


class Figure(str):
    """A workbook's number, written with a point and no thousands separator."""

    # What its format draws beside the digits: a currency's sign, or zeros like `0000`.
    drawn = ""

    @property
    def padded(self) -> str:
        return self.zfill(self.drawn.count("0"))


class Date(str):
    """A workbook's date or time, written year first."""


def tidy(cell: str) -> str:
    """Without what cannot be seen, or the `="…"` and `'` that keep a spreadsheet from changing text."""
    if type(cell) is not str:
        return cell
    text = (cell if cell.isascii() else cell.translate(_INVISIBLE)).strip()
    if text.startswith('="') and text.endswith('"'):
        return text[2:-1].strip()
    return text.removeprefix("'")


def text_of(cell: str) -> str:
    """A spreadsheet may write the number 17 as `17.00`."""
    text = tidy(cell)
    return whole[1] if text.endswith("0") and (whole := _WHOLE_NUMBER.fullmatch(text)) else text


def bare(heading: str) -> str:
    """
    >>> bare(" Dealer_Cards "), bare("Staff #")
    ('dealercards', 'staffno')
    """
    plain = unicodedata.normalize("NFKC", heading[:300]).casefold().replace("#", "no")
    return "".join(filter(str.isalnum, plain))


def is_date(cell: str) -> bool:
    """Whether this is a date, or how a spreadsheet writes one. `1/2/23` is left out: it may be a list."""
    return isinstance(cell, Date) or bool(_DATE.fullmatch(cell))


def address(row: int | str, column: int) -> str:
    """Rows count from 1, as in a record, and columns from 0.

    >>> address(7, 2), address(1, 26)
    ('C7', 'AA1')
    """
    letters, rest = "", column + 1
    while rest:
        rest, letter = divmod(rest - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row}"
