"""The words that pages and commands share for a file's report."""

from collections.abc import Mapping, Sequence
from typing import Any

from casino.tabular.dates import DAY_FIRST, MONTH_FIRST
from casino.tabular.report import Report
from casino.tabular.text import ENCODINGS

DECIMAL_MARKS = {".": "Point", ",": "Comma"}
DATE_ORDERS = {DAY_FIRST: "Day first", MONTH_FIRST: "Month first"}
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "\n": ""}


def label(name: str) -> str:
    return name.replace("_", " ").capitalize()


def how_read(report: Report) -> list[tuple[str, str]]:
    """Each choice that was made or found, under its label."""
    facts = {
        "Sheet": ", ".join(report.sheets_read),
        "Encoding": ENCODINGS.get(report.encoding, report.encoding),
        "Separator": _SEPARATORS.get(report.separator, report.separator),
        "Header row": {None: "", 0: "None"}.get(report.header_row, str(report.header_row)),
        "Decimal mark": DECIMAL_MARKS.get(report.decimal_mark, ""),
        "Date order": DATE_ORDERS.get(report.date_order, ""),
        "Currency": ", ".join(report.currencies),
    }
    return [(name, text) for name, text in facts.items() if text]


def names_in(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """The columns of these rows, less those that are empty throughout. A rota's days always stay."""
    names = dict.fromkeys(name for row in rows for name in row)
    return [name for name in names if name.isdigit() or any(row.get(name, "") != "" for row in rows)]
