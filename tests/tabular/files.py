"""One table, saved as .csv, .xlsx, .ods or .xls. A row is a list of cells, and an empty cell is None."""

import csv
import io
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import takewhile

import xlwt
from odf import opendocument, style, table, text
from openpyxl import Workbook

WORKBOOKS = ("xlsx", "ods", "xls")
FORMATS = ("csv", *WORKBOOKS)
# In the place of a cell that is merged with the one above it, or with the one to its left.
ABOVE, LEFT = "<above>", "<left>"
# A formula that the program which wrote the file left for a spreadsheet to calculate.
UNCALCULATED = "=1+1"
ERRORS = {"#N/A": 0x2A, "#DIV/0!": 0x07, "#REF!": 0x17, "#VALUE!": 0x0F}


class Hidden(list):
    """A hidden row."""


@dataclass(frozen=True)
class Formatted:
    """A number, its format, and the text that a spreadsheet shows for the two."""

    value: int | Decimal
    format: str
    shown: str


@dataclass(frozen=True)
class Sheet:
    rows: list
    name: str = "Sheet"
    hidden: bool = False

    def cells(self):
        for row, cells in enumerate(self.rows):
            yield from ((row, at, cell) for at, cell in enumerate(cells) if cell not in (None, ABOVE, LEFT))

    def span(self, row, at):
        """How many cells below it, and to its right, are merged with this one."""
        down = takewhile(lambda cells: list(cells[at : at + 1]) == [ABOVE], self.rows[row + 1 :])
        return len(list(down)), len(list(takewhile(lambda cell: cell == LEFT, self.rows[row][at + 1 :])))

    def hidden_rows(self):
        return [row for row, cells in enumerate(self.rows) if isinstance(cells, Hidden)]


def saved(kind, *sheets, **options):
    """Each sheet is a `Sheet`, or only its rows."""
    sheets = [s if isinstance(s, Sheet) else Sheet(s, f"Sheet{n}") for n, s in enumerate(sheets, 1)]
    {"csv": _csv, "xlsx": _xlsx, "ods": _ods, "xls": _xls}[kind](sheets, file := io.BytesIO(), **options)
    return file.getvalue()


def workbook(*rows, edit=None):
    """An .xlsx file of one sheet. `edit` is given openpyxl's workbook."""
    return saved("xlsx", Sheet(rows), edit=edit)


def _shown(cell):
    return "" if cell in (None, ABOVE, LEFT) else str(getattr(cell, "shown", cell))


def _csv(sheets, file, separator=",", encoding="utf-8", line_end="\r\n", quoting=csv.QUOTE_MINIMAL):
    [sheet], written = sheets, io.StringIO()
    writer = csv.writer(written, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows(map(_shown, cells) for cells in sheet.rows)
    file.write(written.getvalue().encode(encoding))


def _xlsx(sheets, file, edit=None):
    book = Workbook()
    book.remove(book.active)
    for sheet in sheets:
        page = book.create_sheet(sheet.name)
        page.sheet_state = "hidden" if sheet.hidden else "visible"
        for row, at, cell in sheet.cells():
            written = page.cell(row + 1, at + 1, getattr(cell, "value", cell))
            if isinstance(cell, Formatted):
                written.number_format = cell.format
            down, across = sheet.span(row, at)
            if down or across:
                page.merge_cells(None, row + 1, at + 1, row + 1 + down, at + 1 + across)
        for row in sheet.hidden_rows():
            page.row_dimensions[row + 1].hidden = True
    if edit:
        edit(book)
    book.save(file)


def _ods(sheets, file):
    book = opendocument.OpenDocumentSpreadsheet()
    book.automaticstyles.addElement(unseen := style.Style(name="unseen", family="table"))
    unseen.addElement(style.TableProperties(display="false"))
    for sheet in sheets:
        page = table.Table(name=sheet.name, **{"stylename": unseen} if sheet.hidden else {})
        for row, cells in enumerate(sheet.rows):
            line = table.TableRow(visibility="collapse" if isinstance(cells, Hidden) else "visible")
            for at, cell in enumerate(cells or [None]):
                line.addElement(_ods_cell(cell, *sheet.span(row, at)))
            page.addElement(line)
        book.spreadsheet.addElement(page)
    book.write(file)


def _ods_cell(cell, down, across):
    if cell in (None, ABOVE, LEFT):
        return table.TableCell() if cell is None else table.CoveredTableCell()
    if cell == UNCALCULATED:
        return table.TableCell(formula=f"of:{cell}")
    if cell in ERRORS:
        about = {"formula": f"of:={cell}", "valuetype": "string", "stringvalue": ""}
    elif isinstance(cell, str):
        about = {"valuetype": "string"}
    elif isinstance(cell, date):
        about = {"valuetype": "date", "datevalue": cell.isoformat()}
    else:
        about = {"valuetype": "float", "value": getattr(cell, "value", cell)}
    if down or across:
        about |= {"numberrowsspanned": down + 1, "numbercolumnsspanned": across + 1}
    written = table.TableCell(**about)
    written.addElement(text.P(text=_shown(cell)))
    return written


def _xls(sheets, file):
    book = xlwt.Workbook()
    for sheet in sheets:
        page = book.add_sheet(sheet.name, cell_overwrite_ok=True)
        page.visibility = int(sheet.hidden)
        for row, at, cell in sheet.cells():
            down, across = sheet.span(row, at)
            if down or across:
                page.merge(row, row + down, at, at + across)
            if cell in ERRORS:
                page.row(row).set_cell_error(at, ERRORS[cell])
            elif cell == UNCALCULATED:
                page.write(row, at, xlwt.Formula(cell[1:]))
            elif isinstance(cell, Formatted):
                page.write(row, at, cell.value, xlwt.easyxf(num_format_str=cell.format))
            elif isinstance(cell, date):
                page.write(row, at, cell, xlwt.easyxf(num_format_str="yyyy-mm-dd"))
            else:
                page.write(row, at, cell)
        for row in sheet.hidden_rows():
            page.row(row).hidden = True
    book.save(file)
