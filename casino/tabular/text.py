"""A text file's encoding and size, found in one quick pass, and then its lines a block at a time."""

import codecs
import io
from collections.abc import Iterator
from typing import IO

from casino.tabular.sheets import Bounds, Unusable

WESTERN = "cp1252"
_BLOCK_BYTES = 32 * 1024
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAVE_AGAIN = "Save it as “CSV UTF-8”, or as a workbook."


def survey(file: IO[bytes], bounds: Bounds) -> tuple[str, int]:
    """The encoding and the number of lines. A file past its bounds is refused before any row is used."""
    for encoding in _likely_encodings(file):
        try:
            return encoding, _count_lines(file, encoding, bounds)
        except UnicodeError:
            continue
    raise Unusable(f"The letters in this file cannot be read. {_SAVE_AGAIN}")


def line_blocks(file: IO[bytes], encoding: str) -> Iterator[list[str]]:
    """Lines without their ends, which may be those of any system."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    file.seek(0)
    rest = ""
    while block := file.read(_BLOCK_BYTES):
        *lines, rest = (rest + decoder.decode(block)).split("\n")
        if len(rest) > 32 * _BLOCK_BYTES:
            # Far past any bound on a line: handed on unfinished, to be refused.
            lines, rest = [*lines, rest], ""
        if lines:
            yield lines
    # Old programs end a file with Ctrl-Z.
    if rest := (rest + decoder.decode(b"", final=True)).rstrip("\x1a\n"):
        yield [rest]


def _likely_encodings(file: IO[bytes]) -> tuple[str, ...]:
    file.seek(0)
    start = file.read(512)
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return (encoding,)
    if start.count(0) > len(start) // 4:
        return ("utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be",)
    if start.startswith((b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b", b"SQLite format")):
        raise Unusable("This file is neither CSV nor a workbook. If it is compressed, unpack it first.")
    return "utf-8", WESTERN


def _count_lines(file: IO[bytes], encoding: str, bounds: Bounds) -> int:
    count = 0
    for lines in line_blocks(file, encoding):
        if max(map(len, lines)) > bounds.line_length:
            at = next(n for n, line in enumerate(lines, count + 1) if len(line) > bounds.line_length)
            raise Unusable(
                f"Line {at:,} is over {bounds.line_length:,} characters long. "
                "Check that the file is a table, with a line for each row."
            )
        count += len(lines)
        if count > bounds.lines:
            raise Unusable(f"The file has over {bounds.lines:,} lines. Split it.")
    return count
