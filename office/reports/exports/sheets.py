"""Plain values as the rows of a spreadsheet: under their keys for programs, and under words for people."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.utils.text import capfirst

from casino.tabular.writer import Cell, xlsx_bytes

Data = dict[str, Any]
Sheet = list[list[Cell]]
# Its rows, and the keys of its columns with spaces between them.
Listing = tuple[Iterable[Data], str]

# The keys that are not already words.
HEADINGS = {
    "anchor": "Journal anchor",
    "annex_anchor": "Annex’s journal anchor",
    "annex_unplaced": "Annex’s errors of no known shift",
    "at": "Time",
    "change": "Change in win",
    "count": "Errors",
    "happened_at": "Time",
    "hold": "Hold %",
    "id": "Record",
    "imported": "Results imported",
    "label": "Form and serial",
    "manner": "How signed",
    "number": "Staff number",
    "over_short": "Over or short",
    "outstanding": "Chips outstanding",
    "own_forms_voided": "Their forms that were voided",
    "place": "Signed as",
    "since": "From",
    "slip": "Likely slip",
    "span": "Period",
    "text": "Details",
    "unknown": "Tables not known",
    "until": "To",
    "voided": "Forms that they voided or corrected",
    "vouched_by": "Vouched for by",
    "with_imports": "Includes imported results",
}
# How the key of a figure that another is compared with begins.
BEFORE = "before_"


def heading(key: str) -> str:
    if key.startswith(BEFORE):
        return f"{heading(key.removeprefix(BEFORE))}, period before"
    return HEADINGS.get(key) or capfirst(key.replace("_", " "))


def workbook(listings: Mapping[str, Listing], about: Data, zone: ZoneInfo) -> bytes:
    """A worksheet for each listing, and a last that says which report this is."""
    return xlsx_bytes(worksheets(listings, about, zone))


def worksheets(listings: Mapping[str, Listing], about: Data, zone: ZoneInfo) -> dict[str, Sheet]:
    facts = [{"report": heading(key), "value": value} for key, value in about.items()]
    sheets = {}
    for name, (rows, columns) in {**listings, "Report": (facts, "report value")}.items():
        sheets[name] = sheet_of(rows, columns, zone)
        sheets[name][0] = [heading(key) for key in columns.split()]
    return sheets


def sheet_of(rows: Iterable[Data], columns: str, zone: ZoneInfo) -> Sheet:
    keys = columns.split()
    return [[*keys], *([_cell(row.get(key), zone) for key in keys] for row in rows)]


def _cell(value: Any, zone: ZoneInfo) -> Cell:
    if isinstance(value, datetime):
        return f"{value.astimezone(zone):%Y-%m-%d %H:%M:%S}"
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, bool):
        return "yes" if value else "no"
    return None if value == "" else value
