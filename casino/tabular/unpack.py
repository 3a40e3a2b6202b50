"""Reads a workbook from standard input, and writes each sheet as lines of JSON: a title, then its rows.

This runs as a process of its own. A few kilobytes of workbook can describe billions of cells, and the reader
answers a failed allocation by aborting, which must not take the server with it.
"""

import io
import json
import posixpath
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain, product, repeat
from typing import Any, TextIO
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

TOO_LARGE, _UNCALCULATED = 3, "#NOT CALCULATED"
TEXT, FIGURE, DATE = "t", "n", "d"
# In a number format: colours, conditions, locales, padding, and the places of the digits.
_NOT_DRAWN = re.compile(r"\[(?!\$)[^\]]*\]|-[^\]\[;]*\]|\[\$|[_*].|General|[\]\"\\#?\d.,()\s@+−-]")
_OF_A_DATE = re.compile("[dhmsy:/]*(?:AM/PM)?", re.I)
_TABLE, _OFFICE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office"))
_TEXTS, _FIGURES = (str, bool), (float, int)
Place = tuple[int, int]


class Marks:
    """What calamine does not tell of a sheet. It takes `#N/A` for an empty cell. Places count from 0."""

    def __init__(self) -> None:
        self.hidden, self.merges = set[int](), list[tuple[Place, Place]]()
        self.errors, self.formats = dict[Place, str](), dict[Place, str]()


def _xlsx(book: ZipFile) -> Iterator[tuple[str, Marks]]:
    def each(part: str, path: str) -> list[Element]:
        return fromstring(book.read(part)).findall(path) if part in book.namelist() else []

    parts = {rel.get("Id"): rel.attrib["Target"] for rel in each("xl/_rels/workbook.xml.rels", "*")}
    codes = {code.get("numFmtId"): code.get("formatCode") for code in each("xl/styles.xml", "{*}numFmts/*")}
    # Percentages are built in, and so are not listed.
    codes |= {"9": "0%", "10": "0.00%"}
    styles = enumerate(
        codes.get(style.get("numFmtId")) or "" for style in each("xl/styles.xml", "{*}cellXfs/*")
    )
    formats = {str(n): code for n, code in styles if _drawn(code)}
    telling = [b"hidden=", b'ht="0"', b't="e"', b"<f", b":f", b"='", *(f's="{n}"'.encode() for n in formats)]
    for sheet in each("xl/workbook.xml", "{*}sheets/*"):
        part = next(parts[key] for name, key in sheet.attrib.items() if name.endswith("}id"))
        marks, row, content = Marks(), -1, book.read(posixpath.join("/xl", part)[1:])
        # Parsing is slow, and most large sheets have nothing to tell.
        elements = (
            iterparse(io.BytesIO(content))
            if "0" in formats or any(map(content.__contains__, telling))
            else ()
        )
        for element in (element for _, element in elements if element.tag.endswith("}row")):
            row, column, space = int(element.get("r", row + 2)) - 1, -1, element.tag.removesuffix("row")
            if element.get("hidden") in ("1", "true") or element.get("ht") == "0":
                marks.hidden.add(row)
            for cell in element:
                letters = cell.get("r", "").rstrip("0123456789")
                column = _column(letters) if letters else column + 1
                kind, value = cell.get("t"), cell.findtext(f"{space}v")
                if kind == "e" or (not value and kind != "str" and cell.findall(f"{space}f")):
                    marks.errors[row, column] = value or _UNCALCULATED
                elif value and (code := formats.get(cell.get("s", "0"))):
                    marks.formats[row, column] = code
            element.clear()
        yield sheet.attrib["name"], marks


@cache
def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**n for n, letter in enumerate(reversed(letters))) - 1


def _ods(book: ZipFile) -> Iterator[tuple[str, Marks]]:
    def count(element: Element, name: str) -> int:
        return int(element.get(f"{_TABLE}number-{name}", 1))

    marks, row = Marks(), 0
    for _, element in iterparse(book.open("content.xml")):
        if element.tag == f"{_TABLE}table":
            yield element.attrib[f"{_TABLE}name"], marks
            marks, row = Marks(), 0
        elif element.tag == f"{_TABLE}table-row":
            rows, column = range(row, row := row + count(element, "rows-repeated")), 0
            marks.hidden.update(rows if element.get(f"{_TABLE}visibility", "visible") != "visible" else ())
            for cell in element:
                columns = range(column, column := column + count(cell, "columns-repeated"))
                down, across = count(cell, "rows-spanned") - 1, count(cell, "columns-spanned") - 1
                shown = "".join(text for line in cell.iterfind("{*}p") for text in line.itertext())
                if down or across:
                    marks.merges += [((r, c), (r + down, c + across)) for r, c in product(rows, columns)]
                is_blank = not len(cell) and f"{_OFFICE}value-type" not in cell.attrib
                if f"{_TABLE}formula" in cell.attrib and (is_blank or re.match("#|Err:", shown)):
                    marks.errors |= dict.fromkeys(product(rows, columns), shown or _UNCALCULATED)
                elif f"{_OFFICE}value" in cell.attrib:
                    marks.formats |= dict.fromkeys(product(rows, columns), shown)
            element.clear()


def _xls(content: bytes) -> Iterator[tuple[str, Marks]]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, ragged_rows=True, logfile=sys.stderr
    )
    formats = [book.format_map[style.format_key].format_str for style in book.xf_list]
    for sheet, marks in ((sheet, Marks()) for sheet in book):
        marks.hidden = {row for row, about in sheet.rowinfo_map.items() if about.hidden}
        for place in ((row, at) for row in range(sheet.nrows) for at in range(sheet.row_len(row))):
            if (cell := sheet.cell(*place)).ctype == xlrd.XL_CELL_ERROR:
                marks.errors[place] = xlrd.error_text_from_code[cell.value]
            elif cell.ctype == xlrd.XL_CELL_NUMBER:
                marks.formats[place] = formats[cell.xf_index] or ""
        yield sheet.name, marks


@cache
def _drawn(shown: str) -> str:
    """What a format, or a number as it is shown, adds to the digits: leading zeros or a currency."""
    drawn = _NOT_DRAWN.sub("", shown).split(";")[0]
    return (
        "0" * len(shown) if re.fullmatch("0[0-9]+", shown) else "" if _OF_A_DATE.fullmatch(drawn) else drawn
    )


def _cell(value: object, shown: str | None) -> str:
    if isinstance(value, _TEXTS):
        return f"{TEXT}{value}"
    if isinstance(value, _FIGURES):
        # A spreadsheet shows fifteen digits. Those beyond are the noise of binary fractions.
        return f"{FIGURE}{value:.15g} {_drawn(shown) if shown else ''}"
    return f"{DATE}{value}"


def _rows(values: Iterable[list[Any]], marks: Marks, height: int, width: int) -> Iterator[list[Any]]:
    """Each row's cells, whether it is hidden, and its merges. A merged cell holds its value throughout."""
    waiting, merged = sorted(marks.merges, reverse=True), dict[int, tuple[list[int], str]]()
    for row, own in zip(range(height), chain(values, repeat([])), strict=False):
        places, own = list(zip(repeat(row), range(width))), own + [""] * (width - len(own))
        cells = list(map(_cell, map(marks.errors.get, places, own), map(marks.formats.get, places)))
        above = {at: merge for at, merge in merged.items() if merge[0][2] >= row}
        merged = dict(above)
        while waiting and waiting[-1][0][0] <= row:
            (top, left), (bottom, right) = waiting.pop()
            merged |= {at: ([top, left, bottom, right], cells[left]) for at in range(width)[left : right + 1]}
        if merged:
            # A row with nothing of its own only makes the row above it taller.
            is_own = any(cell != TEXT and at not in above for at, cell in enumerate(cells))
            cells = [merged[at][1] if at in merged else cell for at, cell in enumerate(cells) if is_own]
        yield [cells, row in marks.hidden, [(at, area) for at, (area, _) in merged.items()]]


@cache
def _marks(content: bytes) -> dict[str, Marks]:
    """By sheet. Some formats, such as .xlsb, tell none. The file's report then says so."""
    with suppress(Exception):
        if not content.startswith(b"PK"):
            return dict(_xls(content))
        book = ZipFile(io.BytesIO(content))
        return dict(_ods(book) if "content.xml" in book.namelist() else _xlsx(book))
    return {}


def write_sheets(
    content: bytes,
    out: TextIO,
    *,
    workbook_cells: int,
    unpacked_bytes: int,
    line_length: int,
    lines: int,
    **_: int,
) -> int:
    """Returns the exit status."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    parts = ZipFile(io.BytesIO(content)).infolist() if content.startswith(b"PK") else []
    if sum(part.file_size for part in parts) > unpacked_bytes:
        return TOO_LARGE
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for about in (about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet):
        is_hidden = about.visible != SheetVisibleEnum.Visible
        if is_hidden or not (sheet := book.get_sheet_by_name(about.name)).end:
            print(json.dumps([about.name, 0, is_hidden, False]), file=out)
            continue
        # Marks are slow to read, so a sheet that is too large without them gets none.
        known = _marks(content) if (sheet.end[0] + 1) * (sheet.end[1] + 1) <= workbook_cells else {}
        marks = known.get(about.name, Marks())
        height, width = (max(places) + 1 for places in zip(sheet.end, *marks.errors, strict=True))
        if (workbook_cells := workbook_cells - height * width) < 0:
            return TOO_LARGE
        print(json.dumps([about.name, height, False, about.name not in known]), file=out)
        if height > lines:
            # The caller refuses it by that title.
            break
        marks.merges += sheet.merged_cell_ranges or []
        # Rows come from the top of the sheet, but columns only from the first that is used.
        values = ([""] * (sheet.end[1] + 1 - len(row)) + row for row in sheet.iter_rows())
        for row in _rows(values, marks, height, width):
            unpacked_bytes -= out.write(json.dumps(row) + "\n")
            if unpacked_bytes < 0 or sum(map(len, set(row[0]))) > line_length + width:
                return TOO_LARGE
    return 0


def main(workbook_memory_bytes: int, **bounds: int) -> int:
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (workbook_memory_bytes, workbook_memory_bytes))
    return write_sheets(sys.stdin.buffer.read(), sys.stdout, **bounds)


if __name__ == "__main__":
    sys.exit(main(**json.loads(sys.argv[1])))
