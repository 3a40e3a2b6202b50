"""Reading winning numbers: a plain list of them, or a table with a column for them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from itertools import islice
from typing import IO

from casino.rounds.log import BOUNDS, MEGABYTE, identity_of, name_of, text_of
from casino.rules.roulette.layout import WHEELS
from casino.tabular import Broken, Record, Sheet, Unusable, address, bare, is_date, open_sheets, text, tidy

MOST_SPINS = 5_000_000
SPIN_BOUNDS = replace(
    BOUNDS,
    content="a list of spins",
    file_bytes=100 * MEGABYTE,
    lines=MOST_SPINS + 1_000,
    line_length=1_000_000,
)
MAX_ROWS_ABOVE = 50
# The best name first.
_HEADINGS = ("result", "winningnumber", "results", "winningnumbers", "pocket", "outcome", "number", "numbers")
_OTHERS = {
    f"{name}{suffix}": name
    for name in ("round", "table", "bet", "stake")
    for suffix in ("", "id", "no", "number")
}
_NO_RESULT = re.compile(r"no[- ]?spin|cancell?ed", re.I)
_BETWEEN = re.compile(r"""[\s,;|"'=\[\]]+""")
_DECIMAL_COMMA = re.compile(r"""(?:[\s;"]*[0-9]{1,2},00?(?![0-9]))+[\s;"]*""")
_NAME_THE_COLUMN = "If the file has other columns, put “result” above the winning numbers."


def read_spins(file: IO[bytes], pockets: int = 37, *, table: str = "") -> list[str]:
    """Raises `Unusable`, naming the place, for anything that is not clearly a winning number."""
    content = file.read(SPIN_BOUNDS.file_bytes + 1)
    reader = _Reader(pockets)
    with open_sheets(BytesIO(content), SPIN_BOUNDS) as sheets:
        if sheets[0].separator:
            headed = next(filter(None, map(_header, sheets)), None)
        elif len(filled := [s for s in sheets if any(any(cells) for _, _, cells in s.records())]) > 1:
            if len(named := [sheet for sheet in filled if _header(sheet)]) != 1:
                raise Unusable("More than one sheet is filled in. Keep only the one with this wheel's spins.")
            headed = _header(named[0])
        else:
            sheets = filled or sheets
            headed = _header(sheets[0])
        if headed:
            reader.column(*headed, table=name_of(table))
        else:
            reader.plain(_lines(content) if sheets[0].separator else _rows(sheets[0]))
    if not reader.numbers:
        raise Unusable("There are no winning numbers in it. Give them like 17, 0, 32, 5.")
    return reader.numbers


def _header(sheet: Sheet) -> tuple[Sheet, int, dict[str, int]] | None:
    # One long line of numbers is more than a cell can hold.
    with suppress(csv.Error):
        for depth, (_, _, cells) in enumerate(islice(sheet.records(), MAX_ROWS_ABOVE), 1):
            names = [bare(cell) for cell in cells[:200]]
            heading = next((heading for heading in _HEADINGS if heading in names), None)
            # A heading that stands alone is only a title, and lines of many numbers may follow it.
            if heading and len(list(filter(None, names))) > 1:
                if names.count(heading) > 1:
                    raise Unusable(f"Two columns are headed “{tidy(cells[names.index(heading)])}”. Keep one.")
                others = {_OTHERS[name]: at for at, name in enumerate(names) if name in _OTHERS}
                return sheet, depth, {"result": names.index(heading), **others}
    return None


def _lines(content: bytes) -> Iterator[tuple[str, str]]:
    encoding, _ = text.survey(file := BytesIO(content), SPIN_BOUNDS)
    lines = (line for block in text.line_blocks(file, encoding) for line in block)
    return ((f"Line {number:,}", line) for number, line in enumerate(lines, 1))


def _rows(sheet: Sheet) -> Iterator[tuple[str, str]]:
    return ((f"Row {row:,}", "\t".join(cells)) for _, row, cells in sheet.records())


class _Reader:
    def __init__(self, pockets: int) -> None:
        self.numbers: list[str] = []
        wheel = WHEELS[pockets == 38]
        self.known = {**{f"0{n}": str(n) for n in range(1, 10)}, **{pocket: pocket for pocket in wheel}}

    def plain(self, lines: Iterable[tuple[str, str]]) -> None:
        filled = [(place, line) for place, line in lines if _BETWEEN.sub("", line[:200] + line[-200:])]
        titles = 0
        while titles < min(len(filled), MAX_ROWS_ABOVE) and self._is_title(filled[titles][1]):
            titles += 1
            if bare(filled[titles - 1][1]) in _HEADINGS:
                break
        sample = [line for _, line in filled[titles : titles + 30]]
        self._refuse_a_table(filled[titles - 1][1] if titles else "", sample)
        # `17,0` on every line is a spreadsheet's way to write 17, and not a zero at every other spin.
        decimal_commas = sum(line.count(",") for line in sample) > 4 and all(
            map(_DECIMAL_COMMA.fullmatch, sample)
        )
        for place, line in filled[titles:]:
            for word in _words(line.replace(",", ".") if decimal_commas else line):
                self._add(self.known.get(word) or self._pocket(word, place, _NAME_THE_COLUMN))

    def column(self, sheet: Sheet, depth: int, at: dict[str, int], *, table: str) -> None:
        has_bets = bool(at.keys() & {"bet", "stake"})
        if has_bets and "round" not in at:
            raise Unusable(
                "This log has a row for each bet. It needs a round column, to tell the spins apart."
            )
        tables: dict[str, None] = {}
        last = ""
        for record in islice(sheet.records(), depth, None):
            if isinstance(record[2], Broken):
                raise Unusable(f"Line {record[0]:,}: a quotation mark is left open. Close it or take it out.")
            result, played, where = (_cell(record, at.get(name)) for name in ("result", "round", "table"))
            is_total = bare(_cell(record, 0)) in ("total", "totals")
            if not result or is_total or bare(result) in _HEADINGS or _NO_RESULT.fullmatch(result):
                continue
            tables[name_of(where)] = None
            wanted = table or next(filter(None, tables), "")
            if "table" in at and name_of(where) not in (wanted, table):
                continue
            if not (number := identity_of(played)) and has_bets:
                cell = address(record[1], at["round"])
                raise Unusable(f"Cell {cell}: this bet has no round number, to tell its spin from the next.")
            place = f"Cell {address(record[1], at['result'])}"
            pocket = self._pocket(result, place)
            if not number or number != last:
                self._add(pocket)
            elif pocket != self.numbers[-1]:
                raise Unusable(
                    f"{place}: round {played[:40]} already has the result {self.numbers[-1]}. "
                    "Correct the result or the round."
                )
            last = number
        named = ", ".join(name[:20].upper() for name in islice(filter(None, tables), 12))
        if table and "table" in at and table not in tables:
            raise Unusable(
                f"The file has no spins of {table.upper()}. Its tables are: {named or 'not named'}."
            )
        if not table and len(tables.keys() - {""}) > 1:
            raise Unusable(f"The file has spins of more than one table: {named}. Say which is meant.")

    def _is_title(self, line: str) -> bool:
        words = _words(line[:500])
        numbers = sum(word in self.known for word in words)
        lettered = sum(any(map(str.isalpha, word)) for word in words)
        return bool(lettered) and numbers <= lettered and words[0] not in self.known

    def _refuse_a_table(self, title: str, sample: Sequence[str]) -> None:
        rows = [_words(line[:500]) for line in sample]
        if len(rows) < 5 or len({len(row) for row in rows}) > 1 or len(rows[0]) < 2:
            return
        headings = [cell for cell in re.split("[,;\t|]", title) if cell.strip()]
        counted = [row[0] for row in rows] in ([str(n + i) for i in range(len(rows))] for n in (0, 1))
        if counted or len(headings) == len(rows[0]):
            raise Unusable(
                "This looks like a table of several columns. Put “result” above the winning numbers."
            )

    def _pocket(self, cell: str, place: str, advice: str = "") -> str:
        if pocket := self.known.get(text_of(cell)):
            return pocket
        if text_of(cell) == "00":
            raise Unusable(f"{place}: 00 is not on a wheel of 37 pockets. Say so if this one has 38.")
        what = "a date, not a winning number" if is_date(cell) else "not a number of this wheel"
        raise Unusable(f"{place}: “{cell[:40]}” is {what}. {advice}".strip())

    def _add(self, pocket: str) -> None:
        if len(self.numbers) == MOST_SPINS:
            raise Unusable(f"There are over {MOST_SPINS:,} spins. Split the list.")
        self.numbers.append(pocket)


def _words(line: str) -> list[str]:
    return list(filter(None, map(tidy, _BETWEEN.split(_NO_RESULT.sub(" ", line)))))


def _cell(record: Record, at: int | None) -> str:
    return text_of(record[2][at]) if at is not None and at < len(record[2]) else ""
