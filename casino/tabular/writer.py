"""Rows as CSV or as an Excel workbook. Text stays text, and a figure stays an exact number."""

import io
import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import IO, Any

Cell = str | int | Decimal | None
Rows = Iterable[Sequence[Cell]]

# A spreadsheet keeps this many digits of a number, and zeroes the rest.
EXACT_DIGITS = 15
WIDEST_COLUMN = 70
# Excel holds no more in a cell, and openpyxl drops the rest without a word.
LONGEST_CELL = 32_767

_NOT_XML = "\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
# What XML cannot hold, and what Excel would take for the escape of such a character.
_NEEDS_ESCAPE = re.compile(f"[{_NOT_XML}]|_(?=x[0-9A-Fa-f]{{4}}[_{_NOT_XML}])")
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_WORDS = re.compile(r"[A-Za-z][A-Za-z0-9_ ]*")


class CsvWriter:
    """Writes rows as they come to a UTF-8 text file that was opened with `newline=""`."""

    def __init__(self, file: IO[str]) -> None:
        self.file = file
        # Without the byte order mark, Excel garbles names.
        file.write("\ufeff")

    def add(self, row: Iterable[Cell]) -> None:
        self.file.write(",".join(map(_csv_cell, row)) + "\r\n")


def csv_bytes(rows: Rows) -> bytes:
    file = io.StringIO(newline="")
    writer = CsvWriter(file)
    for row in rows:
        writer.add(row)
    return file.getvalue().encode()


def _csv_cell(cell: Cell) -> str:
    if cell is None:
        return ""
    if not isinstance(cell, str):
        return f"{Decimal(cell):f}"
    if _WORDS.fullmatch(cell):
        return cell
    # CSV has no types, and quotes do not stop a formula. An apostrophe does.
    text = f"'{cell}" if _FORMULA.match(cell) else cell
    return '"' + text.replace('"', '""') + '"'


def xlsx_bytes(sheets: Mapping[str, Rows]) -> bytes:
    """One worksheet for each name. The first row of each is its heading."""
    # Imported here because it takes a third of a second, which every command would otherwise pay.
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    book.properties.creator = "Pitbook"
    for name, rows in sheets.items():
        _fill(book.create_sheet(re.sub(r"[\\/*?:\[\]]", " ", name)[:31]), _continued(list(rows)))
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _continued(rows: Sequence[Sequence[Cell]]) -> Sequence[Sequence[Cell]]:
    """Text that one cell cannot hold goes on in columns after the last, so no row or column moves."""
    split = {
        (number, column): parts
        for number, row in enumerate(rows)
        for column, cell in enumerate(row)
        if isinstance(cell, str) and len(parts := _parts(cell)) > 1
    }
    if not split:
        return rows
    width = max(map(len, rows))
    added = sorted({(column, n) for (_, column), parts in split.items() for n in range(1, len(parts))})
    wide = [[*row, *[None] * (width + len(added) - len(row))] for row in rows]
    for at, (column, n) in enumerate(added, width):
        wide[0][at] = f"{wide[0][column]} (continued{f' {n}' if n > 1 else ''})"
    for (number, column), (first, *rest) in split.items():
        wide[number][column] = first
        for n, part in enumerate(rest, 1):
            wide[number][width + added.index((column, n))] = part
    return wide


def _parts(text: str) -> list[str]:
    """Each fits a cell and, where the text has spaces, ends after one."""
    if _size(text) <= LONGEST_CELL:
        return [text]
    end = bisect_right(range(1, LONGEST_CELL + 1), LONGEST_CELL, key=lambda n: _size(text[:n]))
    end = text.rfind(" ", end // 2, end) + 1 or end
    return [text[:end], *_parts(text[end:])]


def _size(text: str) -> int:
    """As it is written, and as Excel counts: an emoji is two characters."""
    return len(_escaped(text).encode("utf-16-le")) // 2


def _escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _fill(sheet: Any, rows: Sequence[Sequence[Cell]]) -> None:
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    widths: dict[int, int] = {}
    for row in rows:
        for column, cell in enumerate(row, 1):
            shown = cell if isinstance(cell, str) else f"{cell or 0:,}"
            widths[column] = max(widths.get(column, 0), len(shown))
    for column, width in widths.items():
        sheet.column_dimensions[get_column_letter(column)].width = min(width + 3, WIDEST_COLUMN)
    sheet.freeze_panes = "A2"
    for number, row in enumerate(rows):
        cells = [_xlsx_cell(sheet, cell) for cell in row]
        for heading in filter(None, cells if number == 0 else ()):
            heading.font = Font(name="Calibri", size=11, bold=True)
        sheet.append(cells)


def _xlsx_cell(sheet: Any, value: Cell) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if value is None:
        return None
    cell: Any = WriteOnlyCell(sheet)
    if not isinstance(value, str):
        whole, _, decimals = f"{Decimal(value):f}".partition(".")
        if len((whole + decimals).strip("-0")) <= EXACT_DIGITS:
            cell.value = value
            cell.number_format = "0" if isinstance(value, int) else f"#,##0.{'0' * len(decimals)}".rstrip(".")
            return cell
        value = f"{Decimal(value):f}"
    cell.value = _escaped(value)
    # Both the type and the format, so that it is still text after someone has edited the cell.
    cell.data_type, cell.number_format = "s", "@"
    return cell
