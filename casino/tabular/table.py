"""Reading the rows below a header. Each is used, left out for a stated reason, or refused by its cell."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain, islice
from operator import itemgetter
from typing import Any

from casino.rules.money import BadAmount
from casino.rules.settlement import Unreadable
from casino.tabular import row_kinds
from casino.tabular.amounts import Ambiguous, Amounts
from casino.tabular.currencies import NAMED, Currencies, agree
from casino.tabular.dates import Dates
from casino.tabular.delimited import LINES
from casino.tabular.header import Header
from casino.tabular.layouts import COUNT, Choices
from casino.tabular.report import FIRST_ROWS, Report
from casino.tabular.row_checks import RowChecker
from casino.tabular.row_kinds import Reason, RowKinds
from casino.tabular.sheets import ERROR, RawRow, SheetRow, Unusable, address, bare, tidy

SAMPLE_ROWS = 1_000
_ASKED = {"hidden_rows": "hidden", "sum_rows": "equal to the sum of their neighbours"}
_UNREAD_TOTAL = "Some rows say “Total” only in a column that is not read. If they count, ignore that column."


class LeaveOut(Exception):
    """A reader raises it, with the reason, for a row that holds nothing to import."""


class Table:
    """The rows below one header."""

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
        self._kinds = kinds = RowKinds(header)
        self._checker = RowChecker(kinds, self.sample)
        # A column that holds nothing but currencies is theirs, whatever its heading.
        for at in sorted({*range(self.width)} - {*self.at.values(), *header.ignored}):
            if "currency" in self.layout.columns and all(map(NAMED.fullmatch, self._column(at) or {""})):
                self.at.setdefault("currency", at)
        if self.sample and kinds.has_subheadings(kinds.row((0, header.row + 1, self.sample[0]))):
            advice = "Make it the header row, and say which column is which."
            raise Unusable(f"Row {header.row + 1} has more headings. {advice}", "header_row")
        notes = [text for cells in self.sample if kinds.amount_columns for text in kinds.side_notes(cells)]
        headings = {name: header.cells[at] for name, at in kinds.amount_columns.items()}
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

    def read(self, use: Callable[[SheetRow], dict[str, Any]], shown: int = FIRST_ROWS) -> None:
        """`use` answers with what it understood of a row, or raises `LeaveOut` or `Unreadable`."""
        report, most = self.report, self.layout.most_rows
        for row in map(self._kinds.row, chain.from_iterable(self.blocks())):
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

    def blocks(self) -> Iterator[list[RawRow]]:
        """The rows that are not left out, none narrower than the header. A refused one has a `fault`."""
        for records, text in self.header.sheet.blocks():
            is_plain = text and self._is_plain(records, text)
            yield records if is_plain else list(filter(None, map(self._sift, records)))

    def _is_plain(self, records: list[RawRow], text: str) -> bool:
        """The short way through a long file: whether `_sift` would pass all these rows as they are."""
        rows, lower = list(map(itemgetter(2), records)), text.lower()
        tests = [(self.at[name], test) for name, test in self.layout.real.items() if name in self.at]
        return (
            records[0][1] > self.header.row
            and {*map(len, rows), self._checker.usual_width, self._checker.headed_width} == {self.width}
            and any(all(map(test, set(map(itemgetter(at), rows)))) for at, test in tests)
            and not row_kinds.may_be_named_in(lower)
            and not (("#" in text or "err:" in lower) and ERROR.search(text))
        )

    def _sift(self, record: RawRow) -> RawRow | None:
        """The row once checked, or None if it is blank or is left out."""
        kinds = self._kinds
        row, choice = kinds.row(record), ""
        if row.number == self.header.row or not (any(row) or (row.fault and row.number > self.header.row)):
            return None
        if not (reason := kinds.why_left_out(row)):
            if row.hidden and self.choices.hidden_rows != COUNT:
                choice = "hidden_rows"
            elif self.choices.sum_rows != COUNT and kinds.may_be_a_sum(row) and row.number in self._sums:
                choice = "sum_rows"
            elif kinds.is_another_header(row):
                raise Unusable(f"Row {row.number} has different headings. Split the file there.")
            else:
                return record[0], row.number, self._checker.checked(row, record[0], len(record[2]))
        if reason == Reason.TOTALS and kinds.is_real(row) and not kinds.why_left_out(kinds.as_read(row)):
            self.report.note(_UNREAD_TOTAL)
        if reason == Reason.HEADER_AGAIN and any(
            not agree(s, self.currencies.headed or s) for s in kinds.currency_signs(row)
        ):
            raise Unusable(f"Row {row.number} has headings in another currency. Split the file there.")
        why = reason.value if reason else f"as {_ASKED[choice]}"
        rows = self.report.leave_out(why, self.place(row.number), row)
        if choice and not getattr(self.choices, choice):
            self.report.questions[choice] = f"Some rows are {_ASKED[choice]}: {rows}. Say whether they count."
        return None

    @cached_property
    def _sums(self) -> set[int]:
        """It takes a pass of its own, so it waits for the first row that may be one."""
        found = row_kinds.sums(partial(self._figures, with_hidden=True))
        if self.separator or not any(vars(row)["hidden"] for *_, row in self.header.sheet.records()):
            return found
        # A workbook's sum may be of only the rows that it shows.
        return found | row_kinds.sums(partial(self._figures, with_hidden=False))

    def _figures(self, *, with_hidden: bool) -> Iterator[row_kinds.Figures]:
        """A row's amounts are packed into one integer, 100 bits each, so that all add at once."""
        for row in map(self._kinds.row, islice(self.header.sheet.records(), self.header.row, None)):
            if row.number % 5_000 == 0:
                self.alive()
            packed = 0
            for n, name in enumerate(self._kinds.amount_columns):
                with suppress(BadAmount):
                    packed += self.amounts.read(row.get(name), 3)[0] << 100 * n
            if packed and (with_hidden or not row.hidden) and not self._kinds.why_left_out(row):
                label = bare("".join(map(row.get, self.layout.real)))
                yield row.number, packed, label if self._kinds.may_be_a_sum(row) else None

    def _column(self, at: int) -> set[str]:
        return {tidy(cells[at]) for cells in self.sample if at < len(cells)} - {""}
