"""A text file's encoding, and its text a block of whole lines at a time."""

import io
from collections.abc import Iterator
from functools import partial
from typing import IO

from casino.tabular.sheets import Unusable

# Those that spreadsheets save.
ENCODINGS = {
    "ascii": "ASCII", "utf-8": "UTF-8", "utf-8-sig": "UTF-8 with BOM", "utf-16": "UTF-16", "utf-32": "UTF-32",
    "utf-16-le": "UTF-16 LE", "utf-16-be": "UTF-16 BE", "cp1252": "Western European", "cp1257": "Baltic",
    "cp1250": "Central European", "cp1251": "Cyrillic", "cp1253": "Greek", "cp1254": "Turkish",
    "cp1255": "Hebrew", "cp1256": "Arabic", "cp874": "Thai", "cp932": "Japanese", "cp949": "Korean",
    "gb18030": "Simplified Chinese", "big5hkscs": "Traditional Chinese",
}  # fmt: skip
_BLOCK = 2**14


class _Text(io.TextIOWrapper):
    def close(self) -> None:
        """The file is its caller's to close."""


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


def blocks(file: IO[bytes], encoding: str, longest_line: int) -> Iterator[str]:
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
