"""Telling rows of data from totals, notes and repeated headers, by their labels or by their sums."""

import re
from collections.abc import Callable, Iterable
from enum import Enum
from functools import lru_cache

from casino.tabular.currencies import named_in
from casino.tabular.header import Header
from casino.tabular.sheets import RawRow, SheetRow, bare, tidy

_WORD = r"(?:sub-?|zwischen)?(?:totale?s?|totaal|gesamt(?:summe)?|summe|итого?|всего|[合总總小][计計])"
_OF = "grand|running|page|round|table|pit|shift|day|daily|(?:week|month|year)(?:ly)?"
# The first says nothing else, and so marks its row wherever it stands.
LABEL = re.compile(rf"\W*(?:(?:{_OF})(?:['’]s)?\W*)?(?:sub )?{_WORD}\W*", re.I)
# LibreOffice calls its subtotals “AR1 Result” and “Grand Sum”.
_ALONE = "(?:sum|all|all (?:tables|shifts|games)):?|(?!no ).{1,40} (?-i:Result|Sum)"
MENTION = re.compile(rf".{{0,40}}\b{_WORD}\b.{{0,40}}|{_ALONE}", re.I)
# Whatever those two match holds one of these. A pattern is quick only if it starts with one fixed letter.
_STEMS = ("tota", "итог", "всего", "计", "計")
_PATTERNS = (re.compile("s(?:um|ult|amt)"), re.compile(r"all(?<!\wall)\b"))
# Words, and not a whole row that another separator would cut.
_NOTE = re.compile(r"(?!#)(?=.*[^\W\d]{2})[^,;\t|]*(?:,[^,;\t|]*){0,2}", re.S)
_MOST_KEPT, _CELLS_KEPT = 50_000, 1_024
# A row's number, its amounts packed into one figure, and its label: None if it is surely no sum.
Figures = tuple[int, int, str | None]


class Reason(Enum):
    """Why a row is left out. The value is how a report says it."""

    ABOVE_HEADER = "as above the header"
    HEADER_AGAIN = "as the header again"
    TOTALS = "as totals"
    NOTES = "as notes"


class RowKinds:
    """Tells what kind each row of a sheet is, from its own cells and the header."""

    def __init__(self, header: Header) -> None:
        self.header, self.layout, self.at, self.width = header, header.layout, header.at, len(header.cells)
        self.amount_columns = {name: self.at[name] for name in self.layout.amounts if name in self.at}
        self._headings = list(map(bare, header.cells))
        # The cells of a long file repeat, and these are asked of every row.
        self._bare = lru_cache(_CELLS_KEPT)(bare)
        self._is_label = lru_cache(_CELLS_KEPT)(LABEL.fullmatch)
        self._mentions_total = lru_cache(_CELLS_KEPT)(MENTION.fullmatch)

    def row(self, record: RawRow) -> SheetRow:
        _, number, cells = record
        row = SheetRow(map(tidy, cells), **getattr(cells, "__dict__", {}))
        row += [""] * (self.width - len(cells))
        row.number, row.at = number, self.at
        return row

    def why_left_out(self, row: SheetRow) -> Reason | None:
        """Why it is left out, whatever the user chooses."""
        if row.number < self.header.row:
            return Reason.ABOVE_HEADER
        if all(self._bare(row[at]) == self._headings[at] != "" for at in self.at.values()):
            return Reason.HEADER_AGAIN
        ignored = self.header.ignored
        filled = {cell for at, cell in enumerate(row) if cell and at not in ignored}
        real = {cell for name, test in self.layout.real.items() if test(cell := row.get(name))}
        labels = {*map(row.get, self.layout.labels)} - real if real or self.is_whole(row) else filled
        if any(map(self._is_label, filled)) or any(map(self._mentions_total, labels)):
            return Reason.TOTALS
        # Where one cell can be a whole row, as a rota's name can, words alone are no note.
        takes_more = len(self.layout.needs[0]) > 1 or self.amount_columns
        is_note = takes_more and len(filled) == 1 and _NOTE.fullmatch(filled.pop())
        # A name with no number before it is an unfinished row.
        is_unfinished = not row[min(self.at.values())] and any(map(row.get, self.layout.needs[0]))
        return Reason.NOTES if is_note and not (real or is_unfinished) else None

    def is_real(self, row: SheetRow) -> bool:
        return any(test(row.get(name)) for name, test in self.layout.real.items())

    def is_whole(self, row: SheetRow) -> bool:
        return any(all(map(row.get, needed)) for needed in self.layout.needs)

    def as_read(self, row: SheetRow) -> SheetRow:
        """With the columns that are not read left blank."""
        return SheetRow((cell * (at in self.at.values()) for at, cell in enumerate(row)), **vars(row))

    def may_be_a_sum(self, row: SheetRow) -> bool:
        is_in_doubt = not self.is_real(row) or any(map(self._mentions_total, row))
        return is_in_doubt and any(map(row.get, self.amount_columns))

    def is_another_header(self, row: SheetRow) -> bool:
        if not self.layout.amounts or self.is_real(row):
            return False
        own = {name: heading for name, at in self.at.items() if (heading := self._headings[at])}
        is_header = any({*map(own.get, needed)} <= {*map(self._bare, row)} for needed in self.layout.needs)
        return is_header and any(bare(row.get(name)) != heading for name, heading in own.items())

    def has_subheadings(self, row: SheetRow) -> bool:
        """`Cash`, `Chips` and `Total` under `Drop` would pass for a total, and the cash for the drop."""
        words = (cell for cell in map(row.get, self.amount_columns) if bare(cell) and not named_in(cell))
        is_worded = not all(map(LABEL.fullmatch, words)) and not re.search(r"\d", "".join(row))
        return is_worded and self.why_left_out(row) == Reason.TOTALS

    def side_notes(self, cells: list[str]) -> list[str]:
        """A note's words, or the currencies in a total or second header, to be read as titles are."""
        row = self.row((0, self.header.row + 1, cells))
        if self.why_left_out(row) not in (Reason.TOTALS, Reason.HEADER_AGAIN):
            return row if len(set(row) - {""}) < 3 and not self.is_real(row) else []
        labels = (cell for cell in row if cell not in self.header.cells and not re.search(r"\d", cell))
        return [f"({sign})" for sign in self.currency_signs(row, *labels)]

    def currency_signs(self, row: SheetRow, *labels: str) -> list[str]:
        amounts = (f"{cell} {getattr(cell, 'drawn', '')}" for cell in map(row.get, self.amount_columns))
        return [sign for text in (*labels, *amounts) for sign in named_in(text)]


def may_be_named_in(lower: str) -> bool:
    """Whether any of many rows, as one text in lower case, may be labelled as a total. It is quick."""
    return any(stem in lower for stem in _STEMS) or any(each.search(lower) for each in _PATTERNS)


def sums(rows: Callable[[], Iterable[Figures]]) -> set[int]:
    """The rows that equal the sum of two or more rows just above or just below them.

    A grand total may show only once the subtotals are taken out, so `rows` may be called twice.
    """
    found = _sums(rows())
    return found and found | _sums(row for row in rows() if row[0] not in found)


def _sums(rows: Iterable[Figures]) -> set[int]:
    # `starts` has how many rows had been added when each running figure was first reached.
    running, count, starts = 0, 0, {0: 0}
    # By the running figure at which the rows below one will have made up its amount.
    awaited = dict[int, tuple[int, str, int]]()
    # A row that repeats one neighbour is a sum only if another with its label is.
    found, labels = dict[int, str](), set[str]()
    for number, amount, label in rows:
        if label is not None and len(awaited) + len(found) < _MOST_KEPT:
            if (start := starts.get(running - amount)) is not None:
                found[number] = label
                labels.update([label] * (count - start > 1))
                if label in labels:
                    continue
            awaited[running + 2 * amount] = number, label, count + 1
        running, count = running + amount, count + 1
        if len(starts) < _MOST_KEPT:
            starts.setdefault(running, count)
        if running in awaited:
            number, label, start = awaited.pop(running)
            found[number] = label
            labels.update([label] * (count - start > 1))
    return {number for number, label in found.items() if label in labels}
