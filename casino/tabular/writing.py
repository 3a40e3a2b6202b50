"""Rows as CSV. Text stays text, and a figure stays an exact number."""

import re
from collections.abc import Iterable
from decimal import Decimal

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_WORDS = re.compile(r"[A-Za-z][A-Za-z0-9_ ]*")


def csv_line(cells: Iterable[str | int | Decimal | None]) -> str:
    return ",".join(map(_cell, cells)) + "\r\n"


def _cell(cell: str | int | Decimal | None) -> str:
    if cell is None:
        return ""
    if not isinstance(cell, str):
        return f"{Decimal(cell):f}"
    if _WORDS.fullmatch(cell):
        return cell
    # CSV has no types, and quotes do not stop a formula. An apostrophe does.
    text = f"'{cell}" if _FORMULA.match(cell) else cell
    return '"' + text.replace('"', '""') + '"'
