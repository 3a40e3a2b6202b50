"""The rows below a header. Each is used, or left out for a stated reason, or refused by its cell."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain, islice
from operator import itemgetter
from statistics import mode
from typing import Any

from casino.rules.money import BadAmount
from casino.rules.settlement import Unreadable
from casino.tabular import totals
from casino.tabular.amounts import Ambiguous, Amounts
from casino.tabular.cells import ERROR, Figure, address, bare, tidy
from casino.tabular.currencies import NAMED, Currencies, agree, named_in
from casino.tabular.dates import Dates
from casino.tabular.delimited import LINES
from casino.tabular.header import Header
from casino.tabular.layouts import COUNT, Choices
from casino.tabular.report import FIRST_ROWS, Report
from casino.tabular.sheets import Record, Row, Unusable

SAMPLE_ROWS = 1_000
_ASKED = {"hidden_rows": "hidden", "sum_rows": "equal to the sum of their neighbours"}
_TOTALS, _AGAIN = "as totals", "as the header again"
_UNREAD_TOTAL = "Some rows say “Total” only in a column that is not read. If they count, ignore that column."
_CUT_AMOUNT = re.compile(r"\D*\d+,(?:\d{3}(?:\.\d+)?|\d\d?)\D*")
# Words, and not a whole row that another separator would cut.
_NOTE = re.compile(r"(?!#)(?=.*[^\W\d]{2})[^,;\t|]*(?:,[^,;\t|]*){0,2}", re.S)


class LeaveOut(Exception):
    """A reader raises it, with the reason, for a row that holds nothing to import."""


class Table:
    # All the sheets of a file share these two.
    amounts: Amounts
    dates: Dates
    # Called now and then during a pass that gives no rows.
    alive: Callable[[], object] = staticmethod(lambda: None)

    def __init__(self, header: Header, choices: Choices, report: Report) -> None:
        header.check()
        self.header, self.layout, self.choices, self.report = header, header.layout, choices, report
        self.at, self.width, self.separator = header.at, len(header.cells), header.sheet.separator
        rows = (cells for _, _, cells in islice(header.sheet.records(), header.row, None) if any(cells))
        self.sample = list(islice(rows, self.layout.most_rows or SAMPLE_ROWS))
        self._usual_width = mode(map(len, self.sample or [header.cells]))
        self._headed = 1 + max(*self.at.values(), *(at for at, cell in enumerate(header.cells) if cell), 0)
        self._amounts = {name: self.at[name] for name in self.layout.amounts if name in self.at}
        # A column that holds nothing but currencies is theirs, whatever its heading.
        for at in sorted({*range(self.width)} - {*self.at.values(), *header.ignored}):
            if "currency" in self.layout.columns and all(map(NAMED.fullmatch, self._column(at) or {""})):
                self.at.setdefault("currency", at)
        if self.sample and self._has_subheadings(self._row((0, header.row + 1, self.sample[0]))):
            advice = "Make it the header row, and say which column is which."
            raise Unusable(f"Row {header.row + 1} has more headings. {advice}", "header_row")
        notes = [text for cells in self.sample if self._amounts for text in self._said_aside(cells)]
        headings = {name: header.cells[at] for name, at in self._amounts.items()}
        self.currencies = Currencies(headings, [*header.titles, *notes], self.at, report.currencies)

    def sampled(self, *names: str) -> set[str]:
        return {cell for name in names if name in self.at for cell in self._column(self.at[name])}

    def place(self, number: int, column: str = "") -> str:
        """`Cell C4`, `Row 4` or, where several sheets are read, `“2025” C4`."""
        sheet = f"“{self.header.sheet.name}”" if len(self.report.sheets_read) > 1 else ""
        if column in self.at and self.separator != LINES:
            return f"{sheet or 'Cell'} {address(number, self.at[column])}"
        return f"{sheet} {'Line' if self.separator == LINES else 'Row'} {number}".strip()

    def amount(self, cell: str, column: str, decimals: int, code: str = "") -> tuple[int, str]:
        """In minor units, with the currency that it or its heading names. That must agree with `code`."""
        try:
            minor, sign = self.amounts.read(cell, decimals)
        except BadAmount as fault:
            if isinstance(fault, Ambiguous):
                self.report.need("decimal_mark")
            raise Unreadable(str(fault), column) from None
        if sign and "currency" not in self.layout.columns:
            raise Unreadable(f"“{cell[:40]}” is money, which {self.layout.content} does not have.", column)
        self.report.note(self.amounts.note)
        return minor, self.currencies.of_amount(sign, column, code)

    def read(self, use: Callable[[Row], dict[str, Any]], shown: int = FIRST_ROWS) -> None:
        """`use` answers with what it understood of a row, or raises `LeaveOut` or `Unreadable`."""
        report, most = self.report, self.layout.most_rows
        for row in map(self._row, chain.from_iterable(self.blocks())):
            try:
                if row.fault:
                    raise row.fault
                report.use(row.number, use(row), shown)
            except LeaveOut as reason:
                report.leave_out(str(reason), self.place(row.number), row)
            except Unreadable as fault:
                report.refuse(f"{self.place(row.number, fault.column)}: {fault}")
            if most and report.used + report.refused > most:
                raise Unusable(f"The file has more than {most:,} rows. Split it.")

    def blocks(self) -> Iterator[list[Record]]:
        """The rows that are not left out, none narrower than the header. A refused one has a `fault`."""
        for records, text in self.header.sheet.blocks():
            is_plain = text and self._is_plain(records, text)
            yield records if is_plain else list(filter(None, map(self._sift, records)))

    def _has_subheadings(self, row: Row) -> bool:
        """`Cash`, `Chips` and `Total` under `Drop` would pass for a total, and the cash for the drop."""
        words = (cell for cell in map(row.get, self._amounts) if bare(cell) and not named_in(cell))
        is_worded = not all(map(totals.LABEL.fullmatch, words)) and not re.search(r"\d", "".join(row))
        return is_worded and self._reason(row) == _TOTALS

    def _said_aside(self, cells: list[str]) -> list[str]:
        """A note's words, or the currencies in a total or a second header. They count as a title's do."""
        row = self._row((0, self.header.row + 1, cells))
        if self._reason(row) not in (_TOTALS, _AGAIN):
            return row if len(set(row) - {""}) < 3 and not self._is_real(row) else []
        labels = (cell for cell in row if cell not in self.header.cells and not re.search(r"\d", cell))
        return [f"({sign})" for sign in self._signs(row, *labels)]

    def _signs(self, row: Row, *labels: str) -> list[str]:
        amounts = (f"{cell} {getattr(cell, 'drawn', '')}" for cell in map(row.get, self._amounts))
        return [sign for text in (*labels, *amounts) for sign in named_in(text)]

    def _is_plain(self, records: list[Record], text: str) -> bool:
        """The short way through a long file: whether `_sift` would pass all these rows as they are."""
        rows, lower = list(map(itemgetter(2), records)), text.lower()
        tests = [(self.at[name], test) for name, test in self.layout.real.items() if name in self.at]
        return (
            records[0][1] > self.header.row
            and {*map(len, rows), self._usual_width, self._headed} == {self.width}
            and any(all(map(test, set(map(itemgetter(at), rows)))) for at, test in tests)
            and not totals.may_be_named_in(lower)
            and not (("#" in text or "err:" in lower) and ERROR.search(text))
        )

    def _sift(self, record: Record) -> Record | None:
        row, choice = self._row(record), ""
        if row.number == self.header.row or not (any(row) or (row.fault and row.number > self.header.row)):
            return None
        if not (reason := self._reason(row)):
            if row.hidden and self.choices.hidden_rows != COUNT:
                choice = "hidden_rows"
            elif self.choices.sum_rows != COUNT and self._may_be_a_sum(row) and row.number in self._sums:
                choice = "sum_rows"
            elif self._is_another_header(row):
                raise Unusable(f"Row {row.number} heads the columns differently. Split the file there.")
            else:
                return record[0], row.number, self._checked(row, record[0], len(record[2]))
        if reason == _TOTALS and self._is_real(row) and not self._reason(self._as_read(row)):
            self.report.note(_UNREAD_TOTAL)
        if reason == _AGAIN and any(not agree(s, self.currencies.headed or s) for s in self._signs(row)):
            raise Unusable(f"Row {row.number} heads the amounts with another currency. Split the file there.")
        rows = self.report.leave_out(reason or f"as {_ASKED[choice]}", self.place(row.number), row)
        if choice and not getattr(self.choices, choice):
            self.report.questions[choice] = f"Some rows are {_ASKED[choice]}: {rows}. Say whether they count."
        return None

    def _reason(self, row: Row) -> str:
        """Why it is left out, whatever the user chooses."""
        if row.number < self.header.row:
            return "as above the header"
        if all(bare(row[at]) == bare(self.header.cells[at]) != "" for at in self.at.values()):
            return _AGAIN
        filled = {cell for at, cell in enumerate(row) if cell and at not in self.header.ignored}
        real = {row.get(name) for name, test in self.layout.real.items() if test(row.get(name))}
        labels = {*map(row.get, self.layout.labels)} - real if real or self._is_whole(row) else filled
        if any(map(totals.LABEL.fullmatch, filled)) or any(map(totals.MENTION.fullmatch, labels)):
            return _TOTALS
        # Where one cell can be a whole row, as a rota's name can, words alone are no note.
        takes_more = len(self.layout.needs[0]) > 1 or self._amounts
        is_note = takes_more and len(filled) == 1 and _NOTE.fullmatch(filled.pop())
        # A name with no number before it is an unfinished row.
        is_unfinished = not row[min(self.at.values())] and any(map(row.get, self.layout.needs[0]))
        return "as notes" if is_note and not (real or is_unfinished) else ""

    def _as_read(self, row: Row) -> Row:
        return Row((cell * (at in self.at.values()) for at, cell in enumerate(row)), **vars(row))

    def _is_another_header(self, row: Row) -> bool:
        if not self.layout.amounts or self._is_real(row):
            return False
        own = {name: heading for name, at in self.at.items() if (heading := bare(self.header.cells[at]))}
        is_header = any({*map(own.get, needed)} <= {*map(bare, row)} for needed in self.layout.needs)
        return is_header and any(bare(row.get(name)) != heading for name, heading in own.items())

    def _checked(self, row: Row, line: int, length: int) -> Row:
        if self.separator and line == self.header.sheet.lines and self._is_cut_short(row, length):
            row.fault = row.fault or Unreadable("The file ends in the middle of this row. Export it again.")
        if self.separator not in ("", LINES) and self._is_ragged(row[:length]):
            cause = f"This row has {length} cells, and the header {self._headed}."
            cause = cause if length > self._headed else "An amount in this row seems to be cut in two."
            advice = f"Put quotation marks round any cell that holds a “{self.separator}”."
            return Row([""] * self.width, fault=Unreadable(f"{cause} {advice}"))
        for name, at in self._amounts.items():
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
            kind = "an amount" if name in self._amounts else "a value"
            row.fault = Unreadable(f"“{row.get(name)}” is a spreadsheet's error, not {kind}.", name)
        return row

    def _is_cut_short(self, row: Row, length: int) -> bool:
        """It would be read, but lacks cells that each of five or more other rows has."""
        others = self.sample[:-1]
        is_short = 1 < length < self._headed and all(any(cells[length:]) for cells in others)
        return is_short and len(others) >= 5 and self._is_whole(row)

    def _is_whole(self, row: Row) -> bool:
        return any(all(map(row.get, needed)) for needed in self.layout.needs)

    def _is_ragged(self, cells: list[str]) -> bool:
        """`11,250` without quotes pushes a row past its header, or its last figure into an empty column."""
        last = cells[-1] if len(cells) > self._usual_width else "".join(cells[self._headed :][:1])
        spills = len(cells) > max(self.width, self._usual_width) or re.fullmatch(r"[-(]?[\d.]+\)?", last)
        pairs = (self.separator.join(cells[at : at + 2]) for at in self._amounts.values())
        return any(cells[self.width :]) or bool(spills and any(map(_CUT_AMOUNT.fullmatch, pairs)))

    def _is_real(self, row: Row) -> bool:
        return any(test(row.get(name)) for name, test in self.layout.real.items())

    def _may_be_a_sum(self, row: Row) -> bool:
        is_in_doubt = not self._is_real(row) or any(map(totals.MENTION.fullmatch, row))
        return is_in_doubt and any(map(row.get, self._amounts))

    @cached_property
    def _sums(self) -> set[int]:
        """It takes a pass of its own, so it waits for the first row that may be one."""
        found = totals.sums(partial(self._figures, with_hidden=True))
        if self.separator or not any(vars(row)["hidden"] for *_, row in self.header.sheet.records()):
            return found
        # A workbook's sum may be of only the rows that it shows.
        return found | totals.sums(partial(self._figures, with_hidden=False))

    def _figures(self, *, with_hidden: bool) -> Iterator[totals.Figures]:
        for row in map(self._row, islice(self.header.sheet.records(), self.header.row, None)):
            if row.number % 5_000 == 0:
                self.alive()
            packed = 0
            for n, name in enumerate(self._amounts):
                with suppress(BadAmount):
                    packed += self.amounts.read(row.get(name), 3)[0] << 100 * n
            if packed and (with_hidden or not row.hidden) and not self._reason(row):
                label = bare("".join(map(row.get, self.layout.real)))
                yield row.number, packed, label if self._may_be_a_sum(row) else None

    def _row(self, record: Record) -> Row:
        _, number, cells = record
        known = getattr(cells, "__dict__", {}) | {"number": number, "at": self.at}
        return Row([*map(tidy, cells), *[""] * (self.width - len(cells))], **known)

    def _column(self, at: int) -> set[str]:
        return {tidy(cells[at]) for cells in self.sample if at < len(cells)} - {""}
