"""A file's bytes as rows of cells, whichever program saved it."""

import codecs
import csv
import io
import json
import re
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from casino.refusals import Invalid
from office.setup.importing import workbook

MAX_BYTES = 1024 * 1024
MAX_UNPACKED = 20 * MAX_BYTES
MAX_LINES = 20_000
TIMEOUT_S = 15
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UNREADABLE = (
    "This file cannot be read as a spreadsheet. It may be damaged, have a password or be far too large. "
    "Copy the list into a new workbook, or save it as CSV."
)
_TOO_LARGE = "This workbook holds far more than a staff list. Copy the list alone into a new one."


class Cell(NamedTuple):
    text: str
    # "text", "number" or "date". A CSV file has only text.
    kind: str = "text"


@dataclass(frozen=True)
class Grid:
    rows: list[list[Cell]]
    sheet: str = ""
    # The workbook has a format such as 0000, which draws zeros that are not in the value.
    draws_zeros: bool = False
    note: str = ""
    # Why a CSV file could not be read to its end.
    broken: str = ""


def refuse(message: str) -> Invalid:
    return Invalid(message, field="file")


def grids(content: bytes) -> Iterator[Grid]:
    """Each sheet of a workbook, or a CSV file as each separator would cut it."""
    if len(content) > MAX_BYTES:
        raise refuse(f"The file is over {MAX_BYTES // 2**20} MB. Copy the list alone into a new one.")
    if not content.strip():
        raise refuse("The file is empty.")
    if content.startswith((_ZIP, _OLD_EXCEL)):
        yield from _sheets(content)
        return
    text, note = _decode(content)
    for separator in ",;\t|":
        yield _cut(text, separator, note)


def _sheets(content: bytes) -> Iterator[Grid]:
    draws_zeros = content.startswith(_ZIP) and bool(
        re.search(rb'formatCode="00|digits="[2-9]', _styles(content))
    )
    command = [sys.executable, "-P", workbook.__file__]
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=TIMEOUT_S, check=False)
    except subprocess.TimeoutExpired:
        raise refuse(_TOO_LARGE) from None
    if done.returncode:
        raise refuse(_TOO_LARGE if done.returncode == workbook.TOO_LARGE else _UNREADABLE)
    for name, rows in json.loads(done.stdout).items():
        yield Grid([[Cell(*cell) for cell in row] for row in rows], name, draws_zeros)


def _styles(content: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                raise refuse(_TOO_LARGE)
            if "xl/styles.xml" not in archive.namelist():
                return b""
            if archive.getinfo("xl/styles.xml").compress_type not in (
                zipfile.ZIP_STORED,
                zipfile.ZIP_DEFLATED,
            ):
                raise refuse(_UNREADABLE)
            with archive.open("xl/styles.xml") as styles:
                return styles.read(MAX_BYTES)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise refuse(_UNREADABLE) from None


def _decode(content: bytes) -> tuple[str, str]:
    encoding = next((name for mark, name in _MARKS if content.startswith(mark)), "utf-8")
    start = content[:200]
    if encoding == "utf-8" and start.count(0) > len(start) // 4:
        encoding = "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    try:
        return content.decode(encoding), ""
    except UnicodeDecodeError:
        if encoding != "utf-8":
            raise refuse(_UNREADABLE) from None
    try:
        return content.decode("cp1252"), "The file was read as Western European text. Check accented names."
    except UnicodeDecodeError:
        raise refuse(
            "The letters in this file cannot be read. Save it as “CSV UTF-8”, or as a workbook."
        ) from None


def _cut(text: str, separator: str, note: str, *, strict: bool = False) -> Grid:
    # Old programs end a file with Ctrl-Z.
    lines = io.StringIO(text.rstrip("\x1a"), newline=None)
    rows: list[list[Cell]] = []
    try:
        for row in islice(
            csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), MAX_LINES + 1
        ):
            rows.append([Cell(cell) for cell in row[:200]])
    except csv.Error:
        return Grid(
            rows, broken=f"Row {len(rows) + 1} never ends. Look there for a quotation mark left open."
        )
    if not strict and any("\n" in cell.text for row in rows for cell in row):
        # A stray quotation mark swallows the rows after it, and looks like a cell of several lines.
        return _cut(text, separator, note, strict=True)
    broken = f"The file has over {MAX_LINES:,} lines. Split it." if len(rows) > MAX_LINES else ""
    return Grid(rows, note=note, broken=broken)
