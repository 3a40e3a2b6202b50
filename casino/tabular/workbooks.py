"""A workbook's sheets, unpacked by another process into a temporary file and read back row by row."""

import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from itertools import chain
from typing import IO

from casino.tabular import unpack
from casino.tabular.report import Report
from casino.tabular.sheets import MEGABYTE, Block, Bounds, Date, Figure, Sheet, SheetRow, Unusable

# A ZIP archive, and old Excel.
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UNREADABLE = (
    "This file cannot be read as a spreadsheet. It may be damaged, have a password or be far too large."
)
_NO_MARKS = (
    "This workbook's format does not tell which rows are hidden or merged, what currency a cell shows, or an "
    "error like #N/A from an empty cell. Save it as .xlsx to have those checked."
)


def sheets(file: IO[bytes], unpacked: IO[bytes], bounds: Bounds, report: Report) -> list[Sheet]:
    _unpack(file, unpacked, bounds)
    unpacked.seek(0)
    found = []
    for name, lines, is_hidden, lacks_marks in (json.loads(line) for line in unpacked if line[1:2] == b'"'):
        if lines > bounds.lines:
            raise Unusable(f"Sheet “{name}” has over {bounds.lines:,} rows. Split it.")
        if is_hidden or lacks_marks:
            report.note(f"Sheet “{name}” is hidden, and is left out." if is_hidden else _NO_MARKS)
        blocks = partial(_blocks, unpacked, unpacked.tell(), lines)
        found += [Sheet(blocks=blocks, lines=lines, name=name)] if lines else []
    report.sheets = [sheet.name for sheet in found]
    return found


def _blocks(unpacked: IO[bytes], at: int, lines: int) -> Iterator[Block]:
    for first in range(1, lines + 1, 500):
        unpacked.seek(at)
        rows = [json.loads(unpacked.readline()) for _ in range(min(500, lines + 1 - first))]
        at = unpacked.tell()
        block = [SheetRow(map(_cell, c), hidden=h, merged=dict(m)) for c, h, m in rows]
        cells = list(chain.from_iterable(block))
        # Its text, which lets it take the short way, is given only where that tells all.
        is_marked = any(row.hidden or row.merged for row in block) or any(
            getattr(c, "drawn", "") for c in cells
        )
        yield [(n, n, row) for n, row in enumerate(block, first)], "" if is_marked else "\t".join(cells)


def _cell(text: str) -> str:
    if text[0] != unpack.FIGURE:
        return Date(text[1:]) if text[0] == unpack.DATE else text[1:]
    number, _, drawn = text[1:].partition(" ")
    figure = Figure(number)
    figure.drawn = drawn
    return figure


def _unpack(file: IO[bytes], target: IO[bytes], bounds: Bounds) -> None:
    file.seek(0)
    command = [sys.executable, "-P", unpack.__file__, json.dumps(asdict(bounds))]
    run = partial(subprocess.run, stdout=target, stderr=subprocess.DEVNULL, timeout=bounds.workbook_seconds)
    try:
        status = run(command, input=file.read()).returncode
    except subprocess.TimeoutExpired:
        status = unpack.TOO_LARGE
    too_large = (
        f"This workbook holds far more than it may. The most is {bounds.workbook_cells:,} cells, "
        f"{bounds.line_length:,} characters in a row and {bounds.unpacked_bytes // MEGABYTE:,} MB unpacked."
    )
    if status:
        # Below 0, it was aborted for want of memory.
        cause = too_large if status == unpack.TOO_LARGE or status < 0 else _UNREADABLE
        raise Unusable(f"{cause} Copy the rows alone into a new workbook, or save it as CSV.")
