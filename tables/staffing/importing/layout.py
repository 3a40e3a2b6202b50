"""Finding a rota's header in a spreadsheet: who is in which column, and which column is which day."""

import io
import re
from calendar import month_abbr, month_name
from dataclasses import dataclass
from datetime import date, timedelta

from casino.refusals import Invalid
from casino.tabular import Bounds, Broken, Unusable, address, bare, open_sheets, tidy
from tables.staffing.rota import days_in

MAX_BYTES = 2 * 2**20
BOUNDS = Bounds(
    content="a rota",
    file_bytes=MAX_BYTES,
    lines=5_000,
    line_length=20_000,
    unpacked_bytes=20 * MAX_BYTES,
    workbook_cells=500_000,
    workbook_memory_bytes=256 * MAX_BYTES,
    workbook_seconds=15,
)
_ROWS_ABOVE = 50
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_NUMBER = (
    *(f"{whose}{what}" for whose in ("staff", "security", "employee") for what in ("number", "no", "id")),
    *("badgenumber", "badge", "number", "id", "no"),
)
_NAME = ("name", "fullname", "staffname", "employeename", "staff", "employee", "names")
_MONTHS = {
    word.lower(): number for number in range(1, 13) for word in (month_name[number], month_abbr[number])
} | {"sept": 9}
_WEEKDAY = re.compile(r"(?:m|t|w|f|s|mo|tu|we|th|fr|sa|su|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|st|nd|rd)")


@dataclass(frozen=True)
class Layout:
    sheet: str
    # From the spreadsheet's row 1 on.
    rows: list[list[str]]
    header: int
    number: int | None
    name: int | None
    # By column. None for a date in another month.
    days: dict[int, int | None]

    def cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row]
        return tidy(cells[column]) if column is not None and column < len(cells) else ""

    def months_named(self) -> set[int]:
        """In the sheet's name, and in titles above the header."""
        titles = [self.sheet, *(cell for row in self.rows[: self.header] for cell in row)]
        words = (word for title in titles for word in re.findall("[a-z]+", title[:200].lower()))
        return {_MONTHS[word] for word in words if word in _MONTHS}


def refuse(message: str) -> Invalid:
    return Invalid(message, field="file")


def find_layout(content: bytes, month: date) -> Layout:
    try:
        with open_sheets(io.BytesIO(content), BOUNDS) as sheets:
            grids = [(s.name, [cells for _, row, cells in s.records() if row]) for s in sheets]
    except Unusable as refusal:
        raise refuse(str(refusal)) from None
    found = [layout for name, rows in grids if (layout := _layout(name, rows, month))]
    if not found:
        raise refuse(
            "No header was found. Above the rota, put a row of headings: Staff number, Name, "
            "and then the days, as 1, 2, 3 or as dates."
        )
    fitting = [each for each in found if any(each.days.values()) and _may_be_for(each, month)]
    if not fitting:
        raise refuse(f"By its dates or its title, this is not the rota for {month:%B %Y}. Choose its month.")
    fitting = [each for each in fitting if month.month in each.months_named()] or fitting
    if len(fitting) > 1 and fitting[0].sheet:
        names = " and ".join(f"“{each.sheet}”" for each in fitting[:2])
        raise refuse(f"Sheets {names} each hold a rota. Name each after its month, or keep one.")
    return _checked(fitting[0])


def _may_be_for(layout: Layout, month: date) -> bool:
    named = layout.months_named()
    return not named or month.month in named


def _checked(layout: Layout) -> Layout:
    for row, cells in enumerate(layout.rows, 1):
        if isinstance(cells, Broken):
            raise refuse(f"Row {row} never ends. Look there for a quotation mark left open.")
    seen: dict[int, int] = {}
    for column, day in layout.days.items():
        if day and seen.setdefault(day, column) != column:
            both = " and ".join(address(layout.header + 1, at) for at in (seen[day], column))
            raise refuse(f"{both} are both day {day}. Keep one month's days, each of them once.")
    return layout


def _layout(sheet: str, rows: list[list[str]], month: date) -> Layout | None:
    for index, row in enumerate(rows[:_ROWS_ABOVE]):
        headings = [bare(cell) for cell in row]
        number, name = (
            next((headings.index(heading) for heading in wanted if heading in headings), None)
            for wanted in (_NUMBER, _NAME)
        )
        if number is None and name is None:
            continue
        for column in (number, name):
            if column is not None and headings.count(headings[column]) > 1:
                raise refuse(f"Row {index + 1} has two columns called “{row[column][:40]}”. Keep one.")
        # The dates may be a row above or below the other headings, which then sit beside the weekdays.
        for near in (index, index - 1, index + 1):
            if 0 <= near < len(rows) and len(days := _days(rows[near], month)) > 1:
                return Layout(sheet, rows, max(index, near), number, name, days)
    return None


def _days(row: list[str], month: date) -> dict[int, int | None]:
    """Dates that may be day first or month first are read the way that puts more of them in the month."""
    parts = {column: found for column, cell in enumerate(row) if (found := _parts(tidy(cell)[:60]))}
    readings = [
        {column: _day(*found, month, day_first=day_first) for column, found in parts.items()}
        for day_first in (True, False)
    ]
    return max(readings, key=lambda days: len(set(days.values()) - {None}))


def _parts(cell: str) -> tuple[list[int], int | None] | None:
    """The numbers in a day's heading, and the month if it is there in words."""
    text = re.sub(r"[ t]\d\d?:\d\d.*|(?<=^\d)[.,]0+$|(?<=^\d\d)[.,]0+$", "", cell.lower())
    if re.fullmatch("[3-9][0-9]{4}", text):
        # A date that has lost its format shows as a count of days.
        text = str(_SPREADSHEET_EPOCH + timedelta(days=int(text)))
    numbers, words = [int(n) for n in re.findall("[0-9]+", text)], re.findall(r"[^\W\d_]+", text)
    months = [_MONTHS[word] for word in words if word in _MONTHS]
    if not 0 < len(numbers) <= 3 or not all(
        w in _MONTHS or w == "day" or _WEEKDAY.fullmatch(w) for w in words
    ):
        return None
    return (numbers, months[0] if months else None) if 0 < min(numbers) <= 31 else None


def _day(numbers: list[int], named: int | None, month: date, *, day_first: bool) -> int | None:
    if named is None and len(numbers) == 1:
        return numbers[0]
    if named is not None:
        day, *years = numbers
    elif numbers[0] > 31:
        years, (named, day) = numbers[:1], [*numbers[1:], 0][:2]
    else:
        (day, named), years = numbers[:2] if day_first else numbers[1::-1], numbers[2:]
    in_month = named == month.month and all(year in (month.year, month.year % 100) for year in years)
    return day if in_month and 0 < day <= len(days_in(month)) else None
