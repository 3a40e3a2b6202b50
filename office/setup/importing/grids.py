"""A staff list is small, so each way of reading its file is held whole."""

import io
from dataclasses import dataclass

from casino.refusals import Invalid
from casino.tabular import Bounds, Sheet, Unusable, open_sheets

MAX_BYTES = 1024 * 1024
BOUNDS = Bounds(
    content="a staff list",
    file_bytes=MAX_BYTES,
    lines=20_000,
    line_length=20_000,
    unpacked_bytes=20 * MAX_BYTES,
    workbook_cells=500_000,
    workbook_memory_bytes=512 * MAX_BYTES,
    workbook_seconds=15,
)


@dataclass(frozen=True)
class Grid:
    sheet: Sheet
    # From the spreadsheet's row 1 on.
    rows: list[list[str]]


def refuse(message: str) -> Invalid:
    return Invalid(message, field="file")


def grids(content: bytes) -> list[Grid]:
    try:
        with open_sheets(io.BytesIO(content), BOUNDS) as sheets:
            return [Grid(sheet, [cells for _, row, cells in sheet.records() if row]) for sheet in sheets]
    except Unusable as refusal:
        raise refuse(str(refusal)) from None
