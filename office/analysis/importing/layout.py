"""Finding the sheets and columns of a file of daily results."""

import io
import re
from dataclasses import dataclass

from casino.refusals import Invalid
from casino.tabular import Bounds, Broken, Sheet, Unusable, bare, open_sheets, tidy

MEGABYTE = 2**20
MOST_BYTES, MOST_RESULTS, MOST_ROWS_ABOVE = 3 * MEGABYTE, 25_000, 50
BOUNDS = Bounds(
    content="a list of daily results",
    file_bytes=MOST_BYTES,
    lines=4 * MOST_RESULTS,
    line_length=20_000,
    unpacked_bytes=60 * MEGABYTE,
    workbook_cells=1_500_000,
    workbook_memory_bytes=512 * MEGABYTE,
    workbook_seconds=20,
)
# Likeliest first: a "Day" may only be the weekday, beside a "Date".
_HEADINGS = {
    "date": ("gamingday", "gamingdate", "businessdate", "date", "day"),
    "table": ("table", "tablename", "tableno", "tablenumber", "tableid"),
    "drop": ("totaldrop", "drop"),
    "win": ("win", "winloss", "netwin", "result"),
    "currency": ("currency", "ccy"),
    "game": ("game", "gametype"),
    "shift": ("shift",),
}
_NEEDED = ("date", "table", "drop", "win")
_UNIT = re.compile(r"(.*?)\s*[(\[]([^()\[\]]*)[)\]]")


@dataclass(frozen=True)
class Layout:
    sheet: str
    columns: dict[str, int]
    # What the headings of the amounts have in brackets, like the USD of `Drop (USD)`.
    units: set[str]
    # Below the header, each with its number in a spreadsheet.
    rows: list[tuple[int, list[str]]]

    def cell(self, cells: list[str], name: str) -> str:
        column = self.columns.get(name, len(cells))
        return tidy(cells[column]) if column < len(cells) else ""


def refuse(message: str) -> Invalid:
    return Invalid(message, field="file")


def layouts(content: bytes) -> tuple[list[Layout], list[str]]:
    """Each sheet that has the header, such as one for each year, and the names of the other sheets."""
    try:
        with open_sheets(io.BytesIO(content), BOUNDS) as sheets:
            found, others = [], []
            for sheet in sheets:
                if layout := _layout(sheet):
                    found.append(layout)
                    if not sheet.name:
                        break
                elif sheet.name:
                    others.append(sheet.name)
    except Unusable as refusal:
        raise refuse(str(refusal)) from None
    if not found:
        raise refuse(
            "No header was found. Give a row for each table and day, under the headings Date, Table, "
            "Drop and Win."
        )
    return found, others


def _layout(sheet: Sheet) -> Layout | None:
    records = (record for record in sheet.records() if record[1])
    for _, number, cells in records:
        if number > MOST_ROWS_ABOVE:
            break
        split = [(m[1], m[2]) if (m := _UNIT.fullmatch(tidy(c)[:100])) else (c, "") for c in cells]
        headings = [bare(heading) for heading, _ in split]
        columns = {
            name: headings.index(best)
            for name, wanted in _HEADINGS.items()
            if (best := next((heading for heading in wanted if heading in headings), None))
        }
        if all(name in columns for name in _NEEDED):
            for column in columns.values():
                if headings.count(headings[column]) > 1:
                    raise refuse(f"Row {number} has two columns called “{split[column][0][:40]}”. Keep one.")
            rows = [(row, each) for _, row, each in records if each != cells]
            for row, each in rows:
                if isinstance(each, Broken):
                    raise refuse(f"Row {row} never ends. Look there for a quotation mark left open.")
            units = {split[columns[name]][1].strip() for name in ("drop", "win")}
            # `Win (Loss)` names no unit.
            return Layout(sheet.name, columns, {u for u in units if u and bare(u) != "loss"}, rows)
    return None
