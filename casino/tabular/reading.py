"""Telling a workbook from text by its first bytes, whatever the file is called."""

import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile
from typing import IO

from casino.tabular import delimited, workbooks
from casino.tabular.sheets import MEGABYTE, Bounds, Sheet, Unusable


@contextmanager
def open_sheets(file: IO[bytes], bounds: Bounds) -> Iterator[list[Sheet]]:
    """Each visible sheet of a workbook, or a CSV file as each separator would cut it.

    The caller knows the right one by its header. The file stays open.
    """
    with ExitStack() as stack:
        if not file.seekable():
            file = _copy(file, stack.enter_context(TemporaryFile()), bounds.file_bytes)
        size = file.seek(0, io.SEEK_END)
        if size > bounds.file_bytes:
            raise Unusable(f"The file is over {bounds.file_bytes // MEGABYTE:,} MB. Split it.")
        file.seek(0)
        start = file.read(1024)
        if size == len(start) and not start.strip():
            raise Unusable("The file is empty.")
        if start.startswith((workbooks.ZIP, workbooks.OLD_EXCEL)):
            yield stack.enter_context(workbooks.open_sheets(file, bounds))
        else:
            yield delimited.sheets(file, bounds)


def _copy(source: IO[bytes], target: IO[bytes], most: int) -> IO[bytes]:
    while target.tell() <= most and (block := source.read(MEGABYTE)):
        target.write(block)
    return target
