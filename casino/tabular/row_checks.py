"""Faults in a row of data: cells that are missing, cut in two, merged or a spreadsheet's errors."""

import re
from statistics import mode

from casino.rules.settlement import Unreadable
from casino.tabular.currencies import named_in
from casino.tabular.delimited import LINES
from casino.tabular.row_kinds import RowKinds
from casino.tabular.sheets import ERROR, Figure, SheetRow, address

_CUT_AMOUNT = re.compile(r"\D*\d+,(?:\d{3}(?:\.\d+)?|\d\d?)\D*")


class RowChecker:
    """`sample` are the first rows below the header, which show how wide a row should be."""

    def __init__(self, kinds: RowKinds, sample: list[list[str]]) -> None:
        self.kinds, self.header, self.sample = kinds, kinds.header, sample
        self.at, self.width, self.separator = kinds.at, kinds.width, kinds.header.sheet.separator
        self.usual_width = mode(map(len, sample or [self.header.cells]))
        # As far as the last column that has a heading or is read.
        headed = (at for at, cell in enumerate(self.header.cells) if cell)
        self.headed_width = 1 + max(*self.at.values(), *headed, 0)

    def checked(self, row: SheetRow, line: int, length: int) -> SheetRow:
        """With a `fault` if it has one. `length` is how many cells it had in the file."""
        if self.separator and line == self.header.sheet.lines and self._is_cut_short(row, length):
            row.fault = row.fault or Unreadable("The file ends in the middle of this row. Export it again.")
        if self.separator not in ("", LINES) and self._is_ragged(row[:length]):
            cause = f"This row has {length} cells, and the header {self.headed_width}."
            cause = cause if length > self.headed_width else "An amount in this row seems to be cut in two."
            advice = f"Put quotation marks round any cell that holds a “{self.separator}”."
            return SheetRow([""] * self.width, fault=Unreadable(f"{cause} {advice}"))
        for name, at in self.kinds.amount_columns.items():
            top, left, bottom, right = row.merged.get(at, [0, at, 0, at])
            is_shared = top < bottom or sum(left <= other <= right for other in self.at.values()) > 1
            if is_shared and re.search(r"\d", row[at]):
                cells = f"{address(top + 1, left)}:{address(bottom + 1, right)}"
                row.fault = Unreadable(f"One amount is merged across {cells}. Give each its own.", name)
            elif "%" in (drawn := getattr(row[at], "drawn", "")):
                row[at] = f"{float(row[at]):.2%}"
            elif drawn and (signs := named_in(f"({drawn})")):
                row[at] = Figure(f"{row[at]} {signs[0]}")
        for name in (name for name in reversed(self.at) if ERROR.fullmatch(row.get(name))):
            kind = "an amount" if name in self.kinds.amount_columns else "a value"
            row.fault = Unreadable(f"“{row.get(name)}” is a spreadsheet's error, not {kind}.", name)
        return row

    def _is_cut_short(self, row: SheetRow, length: int) -> bool:
        """It would be read, but lacks cells that each of five or more other rows has."""
        others = self.sample[:-1]
        is_short = 1 < length < self.headed_width and all(any(cells[length:]) for cells in others)
        return is_short and len(others) >= 5 and self.kinds.is_whole(row)

    def _is_ragged(self, cells: list[str]) -> bool:
        """`11,250` without quotes pushes a row past its header, or its last figure into an empty column."""
        last = cells[-1] if len(cells) > self.usual_width else "".join(cells[self.headed_width :][:1])
        spills = len(cells) > max(self.width, self.usual_width) or re.fullmatch(r"[-(]?[\d.]+\)?", last)
        pairs = (self.separator.join(cells[at : at + 2]) for at in self.kinds.amount_columns.values())
        return any(cells[self.width :]) or bool(spills and any(map(_CUT_AMOUNT.fullmatch, pairs)))
