"""Opening a file, whatever it is called, and finding the table that a reader has declared in it."""

import io
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import product
from tempfile import TemporaryFile
from typing import IO, Any

from casino.tabular import delimited, workbooks
from casino.tabular.amounts import Amounts, mark_shown
from casino.tabular.dates import Dates
from casino.tabular.header import Header, Refine, find_header, no_header
from casino.tabular.layouts import MARKS, Choices, Layout
from casino.tabular.report import Report
from casino.tabular.sheets import MEGABYTE, Bounds, Sheet, Unusable
from casino.tabular.table import Table


class Importer(ExitStack):
    """One reading of one file, which stays open. Its `report` is true as far as the reading got.

    `usual_mark` decides `1,250` only where neither the user nor the file's other amounts do.
    """

    def __init__(self, file: IO[bytes], choices: Choices | None = None, usual_mark: str | None = None):
        super().__init__()
        self.file, self.choices, self.usual_mark = file, choices or Choices(), usual_mark
        self.report = Report()

    @staticmethod
    def of(file: "IO[bytes] | Importer", usual_mark: str | None = None, **choices: Any) -> "Importer":
        """For a library call, which takes either. A choice of None is not made."""
        if isinstance(file, Importer):
            return file
        made = {name: value for name, value in choices.items() if value is not None}
        return Importer(file, Choices(**made), usual_mark)

    def sheets(self, bounds: Bounds) -> list[Sheet]:
        """A workbook's visible sheets, or the chosen one. A text file as each separator would cut it."""
        if not (file := self.file).seekable():
            file = self.enter_context(TemporaryFile())  # noqa: SIM115
            while file.tell() <= bounds.file_bytes and (block := self.file.read(MEGABYTE)):
                file.write(block)
        if (size := file.seek(0, io.SEEK_END)) > bounds.file_bytes:
            raise Unusable(f"The file is over {bounds.file_bytes // MEGABYTE:,} MB. Split it.")
        file.seek(0)
        if size == len(start := file.read(1024)) and not start.strip():
            raise Unusable("The file is empty.")
        if not start.startswith(workbooks.SIGNATURES):
            return delimited.sheets(file, bounds, self.choices.encoding, self.report)
        sheets = workbooks.sheets(file, self.enter_context(TemporaryFile()), bounds, self.report)  # noqa: SIM115
        if not sheets:
            raise Unusable("The workbook is empty, or its sheets are hidden.")
        name, names = self.choices.sheet.strip(), ", ".join(self.report.sheets[:20])
        if chosen := [each for each in sheets if name.casefold() in ("", each.name.strip().casefold())]:
            return chosen
        raise Unusable(f"No sheet is called “{name[:40]}”. There are: {names}.", "sheet")

    def headers(self, layout: Layout, sheets: Sequence[Sheet] = (), refine: Refine = bool) -> list[Header]:
        """Of each sheet that has the needed columns, or else the one row that is likeliest to be meant."""
        cut = (each for each in sheets or self.sheets(layout.bounds) if each.separator != delimited.LINES)
        found = list(filter(None, (find_header(sheet, layout, self.choices, refine) for sheet in cut)))
        complete = [header for header in found if header.is_complete and header.sheet.name]
        for header, whole in product(found, complete[:1]):
            is_alike = len(header.cells) == len(whole.cells) and len(header.at) >= max(3, len(whole.at) - 1)
            if is_alike and not header.is_complete:
                cause = f"Sheet “{header.sheet.name}” lacks a heading that “{whole.sheet.name}” has."
                raise Unusable(f"{cause} Give them the same headings, or choose one sheet.", "sheet")
        return complete or sorted(found, key=lambda header: header.likelihood, reverse=True)[:1]

    def table(self, layout: Layout, headers: Sequence[Header] | None = None) -> Table:
        """For a reader that takes one sheet."""
        headers = self.headers(layout) if headers is None else headers
        if len(headers) > 1:
            both = " and ".join(f"“{header.sheet.name}”" for header in headers[:2])
            raise Unusable(f"Sheets {both} each hold {layout.content}. Say which is meant.", "sheet")
        return self.tables(layout, headers)[0]

    def tables(self, layout: Layout, headers: Sequence[Header]) -> list[Table]:
        if not headers:
            raise no_header(layout, set())
        report, choices, first = self.report, self.choices, headers[0]
        report.sheets_read = [header.sheet.name for header in headers if header.sheet.name]
        report.separator, report.header_row = first.sheet.separator, first.row
        try:
            tables = [Table(header, choices, report) for header in headers]
        finally:
            report.columns = list(first.describe())
        shown = mark_shown(cell for table in tables for cell in table.sampled(*layout.amounts))
        amounts = Amounts(stated=MARKS.get(choices.decimal_mark), shown=shown, usual=self.usual_mark)
        days = [cell for table in tables for cell in table.sampled(*layout.dates)]
        dates = Dates(days, choices.date_order, report.need)
        for table in tables:
            table.amounts, table.dates = amounts, dates
        report.decimal_mark, report.date_order = amounts.stated or shown or "", dates.order
        for name in (name for name in report.sheets if name not in report.sheets_read):
            report.note(f"Sheet “{name}” is left out.")
        return tables
