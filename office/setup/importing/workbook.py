"""Reads a workbook from standard input and writes its cells as JSON.

This runs as a process of its own. A few kilobytes of workbook can describe billions of cells, and the reader
answers a failed allocation by aborting, which must not take the server with it.
"""

import io
import json
import sys
from contextlib import suppress
from datetime import date, time, timedelta

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

MAX_MEMORY = 512 * 1024 * 1024
MAX_CELLS = 500_000
MAX_TEXT = 300
TOO_LARGE = 3


def _cell(value: object) -> tuple[str, str]:
    if isinstance(value, date | time | timedelta):
        return str(value), "date"
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{value:.15g}", "number"
    return str(value)[:MAX_TEXT], "text"


def main() -> int:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets, cells = {}, 0
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name)
            last_row, last_column = sheet.end or (0, 0)
            cells += (last_row + 1) * (last_column + 1)
            if cells > MAX_CELLS:
                return TOO_LARGE
            sheets[about.name] = [[_cell(v) for v in row] for row in sheet.to_python(skip_empty_area=False)]
    json.dump(sheets, sys.stdout)
    return 0


if __name__ == "__main__":
    sys.exit(main())
