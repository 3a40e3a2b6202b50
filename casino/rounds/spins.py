"""Reading winning numbers: a plain list of them, a table with a column for them, or a tally of each."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, pairwise, takewhile
from typing import Any

from casino import tabular
from casino.rounds import log
from casino.rounds.log import identity_of, name_of
from casino.rules.roulette.layout import WHEELS
from casino.rules.settlement import Unreadable
from casino.tabular import MEGABYTE, Header, Importer, Layout, LeaveOut, SheetRow, Unusable, bare, text_of

MOST_SPINS = 5_000_000
_HEADINGS = ("result", "winningnumber", "results", "winningnumbers", "pocket", "outcome", "number", "numbers")
_COUNTS = ("count", "frequency", "hits", "times", "tally")
LAYOUT = Layout(
    content="a list of spins",
    columns={"result": _HEADINGS, "count": (*_COUNTS, "spins")}
    | {name: log.LAYOUT.columns[name] for name in ("round", "table", "bet", "stake")},
    needs=[("result",)],
    amounts=("count",),
    labels=("result", "round"),
    real={"result": re.compile("[0-9]").match},
    bounds=replace(log.BOUNDS, file_bytes=100 * MEGABYTE, lines=MOST_SPINS, line_length=20 * MEGABYTE),
)
_NO_RESULT = re.compile(r"no[- ]?spin|cancell?ed", re.I)
_BETWEEN = re.compile(r"""[\s,;|"'=\[\]]+""")
_DECIMAL_COMMA = re.compile(r"""(?:[\s;"]*[0-9]{1,2},00?(?![0-9]))+[\s;"]*""")
_NAME_THE_COLUMN = "Put “result” above the winning numbers, or say which column they are in."


class Spins:
    """Whatever is not clearly a winning number is refused at its place, in the importer's report.

    `for_00` says what to do about a double zero that the wheel lacks.
    """

    def __init__(
        self,
        importer: Importer,
        pockets: int = 37,
        *,
        table: str = "",
        layout: Layout = LAYOUT,
        for_00: str = "",
    ):
        self._for_00 = for_00
        # A tally's numbers are not in order.
        self.numbers, self.in_order = list[str](), True
        self._known = {f"0{n}": str(n) for n in range(1, 10)} | {each: each for each in WHEELS[pockets == 38]}
        self._wanted, self._tables, self._last_round = name_of(table), dict[str, None](), ""
        report, sheets = importer.report, importer.sheets(layout.bounds)
        # A heading that stands alone is only a title, and lines of many numbers may follow it.
        chosen = importer.choices.columns
        headers = importer.headers(layout, sheets, lambda head: chosen or len(set(head.cells) - {""}) > 1)
        if chosen or any(header.is_complete for header in headers):
            self._read_table(importer.table(layout, headers))
        else:
            whole = sheets[-1:] if sheets[0].separator else sheets
            titles = [self._title(sheet, layout) for sheet in whole]
            try:
                self._read_list(importer.table(layout, [t for t in titles if t.top[t.row :]] or titles[:1]))
            finally:
                is_read = self.numbers and not report.refused
                report.columns = [] if is_read or not headers else list(headers[0].describe())
        if not (self.numbers or report.problems or report.questions):
            choice = "columns" if len(report.columns) > 1 else ""
            raise Unusable("There are no winning numbers in it. Give them like 17, 0, 32, 5.", choice)
        report.totals.append({"spins": len(self.numbers)})

    def _title(self, sheet: tabular.Sheet, layout: Layout) -> Header:
        """A plain list's last line of words stands for its header."""
        top = [cells for _, _, cells in islice(sheet.records(), 50)]
        titles = list(takewhile(self._is_title, (" ".join(cells)[:500] for cells in top)))
        row = next((n for n, title in enumerate(titles, 1) if bare(title) in _HEADINGS), len(titles))
        header = Header(sheet, top, 0, layout, ["result=A"])
        header.row = row
        return header

    def _is_title(self, line: str) -> bool:
        words = _words(line)
        lettered = sum(any(map(str.isalpha, word)) for word in words if word[0] != "#")
        return not words or (
            words[0] not in self._known and 0 < lettered >= sum(map(self._known.__contains__, words))
        )

    def _read_list(self, table: tabular.Table) -> None:
        title, *lines = (
            "\t".join(cells)[:500]
            for cells in [[[], *table.header.top][table.header.row], *table.sample[:30]]
        )
        headings = len(re.findall(r"[^,;\t|]*[^,;|\s]", title))
        if bare(title) in _COUNTS:
            raise Unusable("These are a tally's counts. Put their numbers beside them, under “number”.")
        if _is_table([words for words in map(_words, lines) if words and words[0][0].isdigit()], headings):
            raise Unusable(f"This looks like a table of several columns. {_NAME_THE_COLUMN}", "columns")
        if bare(title) not in ("", *_HEADINGS):
            table.report.leave_out("as a title", table.place(table.header.row), [title])
        # `17,0` on every line is a spreadsheet's way to write 17, and not a zero at every other spin.
        comma = "." if "".join(lines).count(",") > 4 and all(map(_DECIMAL_COMMA.fullmatch, lines)) else ","

        def read(row: SheetRow) -> dict[str, Any]:
            if any(row[at] in self._known for at in row.merged):
                raise Unreadable("A number is merged across cells. Give each spin its own.")
            words = _words("\t".join(row).replace(",", comma))
            self._add(found := [self._pocket(word, _NAME_THE_COLUMN * (headings > 1)) for word in words])
            return {"result": " ".join(found[:40]) + "…" * (len(found) > 40)}

        table.read(read)

    def _read_table(self, table: tabular.Table) -> None:
        if table.at.keys() & {"bet", "stake"} and "round" not in table.at:
            raise Unusable(
                "With a row for each bet, it needs a round column to tell the spins apart.", "columns"
            )
        at, self._table, self._counted = table.at.get("count", 0), table, set[str]()
        if table.sampled("count") and "round" not in table.at:
            self.in_order = _numbers_rows(cell for cells in table.sample for cell in cells[at : at + 1])
        table.read(self._read_row)
        named = ", ".join(name[:20].upper() for name in self._tables if name)[:200] or "not named"
        if self._wanted and "table" in table.at and self._wanted not in self._tables:
            raise Unusable(
                f"The file has no spins of {self._wanted.upper()}. Its tables are: {named}.", "table"
            )
        if not self._wanted and len(self._tables.keys() - {""}) > 1:
            raise Unusable(
                f"The file has spins of more than one table: {named}. Say which is meant.", "table"
            )
        if self.in_order and _each_once(self.numbers):
            raise Unusable("No number comes twice, as in a tally. Say which column is which.", "columns")
        if self.in_order and len(self.numbers) > 3 and _numbers_rows(self.numbers[:50]):
            raise Unusable(f"These numbers only count the rows. {_NAME_THE_COLUMN}", "columns")

    def _read_row(self, row: SheetRow) -> dict[str, Any]:
        result, where, number = row.get("result"), name_of(row.get("table")), identity_of(row.get("round"))
        if self.in_order and (not result or _NO_RESULT.fullmatch(result)):
            raise LeaveOut("with no result")
        self._tables[where] = None
        if "table" in row.at and where != (self._wanted or where):
            raise LeaveOut("as another table's")
        if not number and row.at.keys() & {"bet", "stake"}:
            raise Unreadable("this bet has no round number, to tell its spin from the next.", "round")
        pocket, count = self._pocket(result, column="result"), int(not number or number != self._last_round)
        if not self.in_order:
            count = self._table.amount(row.get("count") or "0", "count", 0)[0]
            if pocket in self._counted or not 0 <= count <= MOST_SPINS:
                raise Unreadable(
                    "A tally lists each number once. If this is not a tally, ignore the column.", "count"
                )
            self._counted.add(pocket)
        elif not count and pocket != self.numbers[-1]:
            cause = f"round {row.get('round')[:40]} already has the result {self.numbers[-1]}."
            raise Unreadable(f"{cause} Correct the result or the round.", "result")
        self._add([pocket] * count)
        self._last_round = number
        return {"table": row.get("table"), "round": row.get("round"), "result": pocket, "spins": count}

    def _pocket(self, cell: str, advice: str = "", column: str = "") -> str:
        if pocket := self._known.get(cell) or self._known.get(text_of(cell)):
            return pocket
        if text_of(cell) == "00":
            raise Unreadable(f"00 is not on a wheel of 37 pockets. {self._for_00}".strip(), column)
        if "00" in self._known and text_of(cell) in ("-1", "37"):
            advice = "If it stands for the double zero, write 00."
        what = "a date, not a winning number" if tabular.is_date(cell) else "not a number of this wheel"
        raise Unreadable(f"“{cell[:40]}” is {what}. {advice}".strip(), column)

    def _add(self, pockets: list[str]) -> None:
        self.numbers += pockets
        if len(self.numbers) > MOST_SPINS:
            raise Unusable(f"There are over {MOST_SPINS:,} spins. Split the list.")


def _is_table(rows: list[list[str]], headings: int) -> bool:
    """Whether lines of numbers are too regular for a list: numbered, a tally, or one for each heading."""
    firsts, widths = [row[0] for row in rows], set(map(len, rows))
    if len(rows) == 2:
        return _each_once(rows[0]) and len(rows[0]) > 36
    is_regular = _numbers_rows(firsts) or _each_once(firsts) or (len(rows) > 4 and widths == {headings})
    return is_regular and len(rows) > 2 and widths != {1}


def _numbers_rows(cells: Iterable[str]) -> bool:
    """They go up by one, but for a few gaps. Or they go down, for longer than a tally's counts would."""
    numbers = [int(text) for text in map(text_of, cells) if text.isdecimal() and len(text) < 20]
    steps = [other - one for one, other in pairwise(numbers)]
    return max(steps.count(1), steps.count(-1) * (len(steps) > 4)) >= 0.75 * max(len(steps), 1)


def _each_once(numbers: list[str]) -> bool:
    """Under one list in 20,000 has this many spins with no repeat."""
    return len(set(numbers)) == len(numbers) >= 25


def _words(line: str) -> list[str]:
    return list(filter(None, map(tabular.tidy, _BETWEEN.split(_NO_RESULT.sub(" ", line)))))
