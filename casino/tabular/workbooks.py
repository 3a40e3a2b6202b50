"""A workbook's sheets, unpacked by another process into a temporary file and read back row by row."""

import json
import re
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from tempfile import TemporaryFile
from typing import IO

from casino.tabular import unpack
from casino.tabular.cells import Date, Figure
from casino.tabular.sheets import MEGABYTE, Bounds, Record, Sheet, Unusable

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_KINDS: dict[str, type[str]] = {unpack.TEXT: str, unpack.FIGURE: Figure, unpack.DATE: Date}
_STYLES = "xl/styles.xml"
_UNREADABLE = (
    "This file cannot be read as a spreadsheet. It may be damaged, have a password or be far too large. "
    "Copy the rows into a new workbook, or save it as CSV."
)


@contextmanager
def open_sheets(file: IO[bytes], bounds: Bounds) -> Iterator[list[Sheet]]:
    file.seek(0)
    styles = _styles(file, bounds) if file.read(len(ZIP)) == ZIP else b""
    draws_zeros = bool(re.search(rb'formatCode="00|digits="[2-9]', styles))
    with TemporaryFile() as unpacked:
        _unpack(file, unpacked, bounds)
        unpacked.seek(0)
        sheets = []
        for line in unpacked:
            if line.startswith(b"{"):
                title = json.loads(line)
                if title["lines"] > bounds.lines:
                    raise Unusable(f"Sheet “{title['name']}” has over {bounds.lines:,} rows. Split it.")
                records = partial(_records, unpacked, unpacked.tell(), title["lines"])
                sheets.append(Sheet(records=records, draws_zeros=draws_zeros, **title))
        yield sheets


def _records(unpacked: IO[bytes], start: int, lines: int) -> Iterator[Record]:
    unpacked.seek(start)
    for row, line in enumerate(islice(unpacked, lines), 1):
        yield row, row, [_KINDS[cell[0]](cell[1:]) for cell in json.loads(line)]


def _too_large(bounds: Bounds) -> Unusable:
    return Unusable(
        f"This workbook holds far more than {bounds.content} may. "
        f"The most is {bounds.workbook_cells:,} cells, "
        f"{bounds.line_length:,} characters in a row and {bounds.unpacked_bytes // MEGABYTE:,} MB unpacked. "
        "Copy the rows alone into a new one, or save it as CSV."
    )


def _unpack(file: IO[bytes], target: IO[bytes], bounds: Bounds) -> None:
    limits = (bounds.workbook_memory_bytes, bounds.workbook_cells, bounds.unpacked_bytes, bounds.line_length)
    file.seek(0)
    try:
        done = subprocess.run(
            [sys.executable, "-P", unpack.__file__, *map(str, limits)],
            input=file.read(),
            stdout=target,
            stderr=subprocess.DEVNULL,
            timeout=bounds.workbook_seconds,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise _too_large(bounds) from None
    if done.returncode:
        raise _too_large(bounds) if done.returncode == unpack.TOO_LARGE else Unusable(_UNREADABLE)


def _styles(file: IO[bytes], bounds: Bounds) -> bytes:
    try:
        with zipfile.ZipFile(file) as archive:
            parts = {part.filename: part for part in archive.infolist()}
            if sum(part.file_size for part in archive.infolist()) <= bounds.unpacked_bytes:
                if _STYLES not in parts or parts[_STYLES].compress_type > zipfile.ZIP_DEFLATED:
                    return b""
                with archive.open(_STYLES) as styles:
                    return styles.read(MEGABYTE)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise Unusable(_UNREADABLE) from None
    raise _too_large(bounds)
