"""Reads a workbook from standard input, and writes each sheet as lines of JSON: a title, then its rows.

This runs as a process of its own. A few kilobytes of workbook can describe billions of cells, and the reader
answers a failed allocation by aborting, which must not take the server with it.
"""

import io
import json
import re
import sys
import zipfile
from contextlib import suppress
from datetime import date, time, timedelta

TOO_LARGE = 3
TEXT, FIGURE, DATE = "t", "n", "d"
_ERROR = re.compile(rb'(<(?:\w+:)?c [^<>]*\bt=)"e"')
_NEVER_CALCULATED = re.compile(rb'(<c r="\w+"(?: s="\d+")?)><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def _with_errors_as_text(content: bytes) -> bytes:
    """The reader takes `#N/A`, and a formula saved without its value, for empty cells."""
    if not content.startswith(b"PK"):
        return content
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            part = source.read(name)
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                part = _ERROR.sub(rb'\1"str"', part) if b't="e"' in part else part
                if b"<f>" in part:
                    part = _NEVER_CALCULATED.sub(rb'\1 t="str"><v>#FORMULA NOT CALCULATED</v></c>', part)
            target.writestr(name, part, zipfile.ZIP_DEFLATED, compresslevel=1)
    return copy.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, str | bool):
        return f"{TEXT}{value}"
    if isinstance(value, date | time | timedelta):
        return f"{DATE}{value}"
    # A spreadsheet shows fifteen digits. Those beyond are the noise of binary fractions.
    return f"{FIGURE}{value:.15g}"


def _limit_memory(most: int) -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (most, most))


def main(memory_bytes: int, cells_left: int, bytes_left: int, longest: int) -> int:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    _limit_memory(memory_bytes)
    book = CalamineWorkbook.from_filelike(io.BytesIO(_with_errors_as_text(sys.stdin.buffer.read())))
    for about in book.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible or about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = book.get_sheet_by_name(about.name)
        if sheet.start is None or sheet.end is None:
            continue
        rows, columns = sheet.end[0] + 1, sheet.end[1] + 1
        if (cells_left := cells_left - rows * columns) < 0:
            return TOO_LARGE
        sys.stdout.write(json.dumps({"name": about.name, "lines": rows}) + "\n")
        for row in sheet.iter_rows():
            # Rows come from the top of the sheet, but columns only from the first that is used.
            cells = [TEXT] * (columns - len(row)) + [_cell(value) for value in row]
            bytes_left -= sys.stdout.write(json.dumps(cells) + "\n")
            if bytes_left < 0 or sum(map(len, cells)) - len(cells) > longest:
                return TOO_LARGE
    return 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
