"""Decoding a text file and cutting it into cells. One stray quotation mark costs one row and no more."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, count
from typing import IO

from casino.rules.settlement import Unreadable
from casino.tabular import layouts
from casino.tabular.layouts import ENCODINGS
from casino.tabular.report import Report
from casino.tabular.sheets import Block, Bounds, RawRow, Sheet, SheetRow, Unusable

# As a separator, `LINES` leaves each line whole.
SEPARATORS, LINES = ",;\t|", "\n"
MAX_LINES_IN_A_ROW = 100
_WEB_PAGE = re.compile(r"\s*(?:<(?:!|\?xml|html|head|body|meta|style|table|div)|MIME-Version)", re.I)
_ACCENTED = re.compile(r"\w{0,20}[^\x00-\x7f]\w{0,20}")
_OPEN_QUOTE = "This line opens a quotation mark and does not close it. Close it or take it out."
_BLOCK = 2**14


def sheets(file: IO[bytes], bounds: Bounds, stated: str, report: Report) -> list[Sheet]:
    """The file as each separator would cut it. One past its bounds is refused before any row is used."""
    report.encoding = encoding = stated or encoding_of(file)
    blocks, longest = partial(text_blocks, file, encoding, bounds.line_length), bounds.line_length
    if _WEB_PAGE.match(start := next(blocks(), "")):
        raise Unusable("This file is a web page. Open it in a spreadsheet, and save it as a workbook.")
    lines, words = 0, list[str]()
    for block in blocks():
        for at, line in enumerate(block.split("\n") if len(block) > longest else (), lines + 1):
            if len(line) > longest:
                raise Unusable(f"Line {at:,} is over {longest:,} characters long. Is the file a table?")
        if (lines := lines + block.count("\n") + 1) > bounds.lines:
            raise Unusable(f"The file has over {bounds.lines:,} lines. Split it.")
        words = words or ([] if block.isascii() else _ACCENTED.findall(block))
    if words and not (stated or encoding.startswith("utf")):
        # Many encodings agree on “Müller”. A letter that is not Western European shows a wrong guess best.
        word = max(words, key=lambda word: max(word) > "\xff")
        report.note(f"It is read as {layouts.ENCODINGS[encoding]}. If “{word}” is wrong, state its encoding.")
    # A spreadsheet obeys a `sep=` line and does not show it.
    said = re.match(r'"?sep=([^\w"\n])"?[,;\t ]*(?:\n|$)', start, re.I)
    cut = partial(_cut, blocks, longest=longest, skip=bool(said))
    separators = dict.fromkeys((said[1] if said else "") + SEPARATORS + LINES)
    return [Sheet(blocks=partial(cut, each), lines=lines, separator=each) for each in separators]


def encoding_of(file: IO[bytes]) -> str:
    """From where the file stops being plain ASCII, since a log's first accent may come late."""
    # Imported here because most commands read no text file, and each would otherwise pay for it.
    import chardet

    file.seek(0)
    starts = (n for n, block in enumerate(iter(partial(file.read, _BLOCK), b"")) if not block.isascii())
    file.seek(next(starts, 0) * _BLOCK)
    sample = file.read(chardet.DEFAULT_MAX_BYTES).rstrip(b"\x1a")
    if found := chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)["encoding"]:
        return found
    raise Unusable("This file is neither CSV nor a workbook. If it is compressed, unpack it first.")


class _Text(io.TextIOWrapper):
    def close(self) -> None:
        """The file is its caller's to close."""


def text_blocks(file: IO[bytes], encoding: str, longest_line: int) -> Iterator[str]:
    """Without the last line's end. Lines may end as on any system, and the file with an old Ctrl-Z."""
    file.seek(at := 0)
    text = _Text(file, encoding)
    try:
        while block := text.read(_BLOCK) + text.readline(longest_line + 1):
            at, block = file.tell(), block if at else block.removeprefix("\ufeff")
            yield block.rstrip("\x1a").removesuffix("\n")
            file.seek(at)
    except UnicodeError:
        raise Unusable(f"Some letters in this file are not {encoding}. Say what it is.", "encoding") from None


def _cut(blocks: Callable[[], Iterator[str]], separator: str, *, longest: int, skip: int) -> Iterator[Block]:
    line, row, width, waiting = 1 + skip, 1, 0, list[str]()
    for block in chain(blocks(), [None]):
        source = "" if waiting else block or ""
        waiting, skip = waiting + ([] if block is None else block.split("\n")[skip:]), 0
        if rows := _one_row_a_line(waiting, separator, source):
            yield list(zip(count(line), count(row), rows)), source
            line, row = line + len(rows), row + len(rows)
            width, waiting = max(len(rows[0]), len(rows[-1])), []
        records: list[RawRow] = []
        # The last lines may be the start of a row that ends in the next block.
        while len(waiting) > (0 if block is None else MAX_LINES_IN_A_ROW):
            cells, used = _first_row(waiting[:MAX_LINES_IN_A_ROW], separator, width, longest)
            records.append((line, row, cells))
            line, row, width = line + used, row + 1, len(cells) or width
            del waiting[:used]
        yield records, ""


def _one_row_a_line(lines: list[str], separator: str, source: str) -> list[list[str]]:
    # Without quotation marks, splitting gives the same cells in half the time.
    if separator == LINES or (source and '"' not in source):
        return [line.split(separator) for line in lines]
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return []
    return rows if len(rows) == len(lines) else []


def _first_row(lines: list[str], separator: str, width: int, longest: int) -> tuple[list[str], int]:
    """Its cells, and how many lines it takes."""
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    reader, broken = (
        read((line + "\n" for line in lines), strict=True),
        SheetRow(fault=Unreadable(_OPEN_QUOTE)),
    )
    try:
        if not (cells := next(read([lines[0] + "\n"]))) or not cells[-1].endswith("\n"):
            return cells, 1
        cells, spanned = next(reader), lines[: reader.line_num]
    except csv.Error:
        return broken, 1
    # Two stray quotation marks make one cell of all the rows between them.
    are_rows = width > 2 and all(line.count(separator) >= width - 1 for line in spanned if line)
    return (broken, 1) if are_rows or sum(map(len, spanned)) > longest else (cells, len(spanned))
