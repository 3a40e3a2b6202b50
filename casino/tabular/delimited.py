"""Cutting lines into cells, so that one stray quotation mark costs one row and no more."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, count
from typing import IO

from casino.tabular import text
from casino.tabular.sheets import Bounds, Broken, Record, Sheet

SEPARATORS = ",;\t|"
MAX_LINES_IN_A_ROW = 100


def sheets(file: IO[bytes], bounds: Bounds) -> list[Sheet]:
    encoding, lines = text.survey(file, bounds)
    first = next(text.line_blocks(file, encoding), [""])[0]
    stated = re.fullmatch(r'"?sep=([^\w"])"?[,;\t ]*', first, re.I)
    note = "The file was read as Western European text. Check accented names."
    return [
        Sheet(
            records=partial(_records, file, encoding, separator, bounds, hidden=1 if stated else 0),
            lines=lines,
            separator=separator,
            note=note if encoding == text.WESTERN else "",
        )
        for separator in dict.fromkeys((stated[1] if stated else "") + SEPARATORS)
    ]


def _records(
    file: IO[bytes], encoding: str, separator: str, bounds: Bounds, *, hidden: int
) -> Iterator[Record]:
    cutter = _Cutter(separator, bounds.line_length, hidden)
    return chain.from_iterable(cutter.cut(text.line_blocks(file, encoding)))


class _Cutter:
    def __init__(self, separator: str, longest: int, hidden: int) -> None:
        self.separator, self.longest = separator, longest
        self.reader = partial(csv.reader, delimiter=separator, skipinitialspace=True)
        # A spreadsheet obeys a `sep=` line and does not show it.
        self.line, self.row = 1, 1 - hidden
        self.width = 0

    def cut(self, blocks: Iterable[list[str]]) -> Iterator[Iterable[Record]]:
        waiting: list[str] = []
        for block in blocks:
            waiting += block
            if rows := self._one_row_a_line(waiting):
                yield zip(count(self.line), count(self.row), rows)
                self.line, self.row = self.line + len(rows), self.row + len(rows)
                self.width = len(rows[-1]) or self.width
                waiting = []
            else:
                yield self._line_by_line(waiting, keep=MAX_LINES_IN_A_ROW)
        yield self._line_by_line(waiting, keep=0)

    def _one_row_a_line(self, lines: list[str]) -> list[list[str]] | None:
        try:
            rows = list(self.reader(lines, strict=True))
        except csv.Error:
            return None
        return rows if len(rows) == len(lines) else None

    def _line_by_line(self, lines: list[str], *, keep: int) -> list[Record]:
        """Takes rows off the front of `lines`, but for the last `keep`: they may run into the next block."""
        records, at = [], 0
        while at < len(lines) - keep:
            cells, used = self._row(lines, at)
            records.append((self.line, self.row, cells))
            self.line, self.row, at = self.line + used, self.row + 1, at + used
            self.width = len(cells) or self.width
        del lines[:at]
        return records

    def _row(self, lines: list[str], at: int) -> tuple[list[str], int]:
        cells = next(self.reader([lines[at] + "\n"]))
        if not cells or not cells[-1].endswith("\n"):
            return cells, 1
        reader = self.reader((line + "\n" for line in lines[at : at + MAX_LINES_IN_A_ROW]), strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            return Broken(), 1
        spanned = lines[at : at + reader.line_num]
        if sum(map(len, spanned)) > self.longest or self._are_rows(spanned):
            return Broken(), 1
        return cells, len(spanned)

    def _are_rows(self, lines: list[str]) -> bool:
        """Two stray quotation marks make one cell of all the rows between them."""
        full = [line.count(self.separator) >= self.width - 1 for line in lines if line]
        return self.width > 2 and all(full)
