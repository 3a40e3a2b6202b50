"""Importing a month's rota from a spreadsheet. A doubtful person, letter or day is refused, never guessed."""

import re
from calendar import monthrange
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import accumulate, chain, pairwise, zip_longest
from typing import Any

from dateutil.parser import parserinfo
from django.urls import reverse

from casino.house.models import Staff, folded
from casino.house.roles import PIT_STAFF
from casino.rules.settlement import Unreadable
from casino.tabular import (
    Figure,
    Header,
    Importer,
    Layout,
    LeaveOut,
    SheetRow,
    Unusable,
    address,
    bare,
    dates,
    text_of,
)
from casino.tabular.dates import DAY_FIRST, MONTH_FIRST, SWAPPED, Parts, readings, swapped, weekday_in
from casino.web.imports import Import, Preview, Upload
from tables.staffing.models import RotaMonth
from tables.staffing.operations.rota import RotaCell, write_rota
from tables.staffing.queries.rota import Calendar, RotaRow, days_in, rota_rows
from tables.staffing.serializers import ChangedSerializer, MonthField

# Likeliest first: a list may have a "No." that only counts its rows, beside its "Staff number".
STAFF_NUMBER = (
    *(f"{whose}{what}" for whose in ("staff", "security", "employee") for what in ("number", "no", "id")),
    *("badgenumber", "badge", "number", "id", "no"),
)
_NAME = ("name", "fullname", "staffname", "employeename", "staff", "employee", "names")
LAYOUT = Layout(
    content="a rota",
    columns={"number": STAFF_NUMBER, "name": _NAME},
    needs=[("number",), ("name",)],
    also=" or a name column, and then the days, as 1, 2, 3 or as dates",
    # The dates are in the header row, not in a column.
    dates=("days",),
    labels=("number",),
    most_rows=1_000,
)

# `March 2027`, `03/2027` and `2027-03`. A workbook holds the last as the month's first day.
_MONTH = re.compile(r"([A-Za-z]{3,9})\W{0,3}(20\d\d)?|(?<![\d/.-])(\d\d?)[/.-](20\d\d)")
_YEAR_FIRST = re.compile(r"(20\d\d)[/.-](\d\d)(?:-01)?(?![\d/.-])")
_IN_FIGURES = r"\d+[/.-]\d+[/.-]\d+"
_PERIOD = re.compile(rf"\b(?:week|w/[ce]|from|period)\b\D{{0,20}}{_IN_FIGURES}", re.I)
# Who made it and when, which says nothing of its month: `by May`, `printed 25 Feb`, `staff may swap`.
_ASIDE = re.compile(
    r"(?:\bby|(?:manager|boss):)\W+[a-z]+\b(?!\W*20\d\d)|(?-i:(?<=\w )may(?= [a-z]))"
    r"|\b(?:print|issu|updat|revis|creat|prepar|export)ed\W+(?:[a-z]+\W+){0,2}?"
    rf"(?:{_IN_FIGURES}|\d\d?[a-z]{{0,2}}[ -][a-z]+|[a-z]+ \d\d?(?!\d))",
    re.I,
)

# For each column: how many months it is after the chosen one, and its day of the month.
Days = list[tuple[int, int]]


class RotaFile:
    """A file's rows, matched to the staff and the letters."""

    def __init__(self, importer: Importer, month: date) -> None:
        self.month, self.calendar, report = month, Calendar(), importer.report
        headers = importer.headers(LAYOUT, refine=add_days)
        self.table = importer.table(LAYOUT, headers_for_month(headers, month, importer.choices.date_order))
        self.days = [day for day in days_in(month) if str(day.day) in self.table.at]
        self._current = {row.staff: row for row in rota_rows(month)}
        self._numbered = {staff.number.casefold(): staff for staff in Staff.objects.all()}
        self._named: dict[frozenset[str], list[Staff]] = defaultdict(list)
        for staff in self._numbered.values():
            self._named[_words(staff.name)] += [staff] * staff.active
        # Each person in the file: their row as it is, and their letters as the file would leave them.
        self.rows, self._seen = list[tuple[RotaRow, list[str]]](), dict[Staff, int]()
        self._other_month = 0
        self.table.read(self._read)
        if report.is_empty:
            raise Unusable("There is nobody from the pit under the header.")
        self.changes = sum(sum(map(str.__ne__, row.letters, letters)) for row, letters in self.rows)
        report.totals.append({"people": len(self.rows), "cells_changed": self.changes})
        if lacking := [str(day.day) for day in days_in(month) if day not in self.days]:
            report.note(f"These days are not in the file, and stay as they are: {', '.join(lacking)}.")

    def cells(self) -> list[RotaCell]:
        """Every cell of the file, changed or not, so that sending it twice is the same submission."""
        offered = {"", *(each.letter for each in self.calendar.offered)}
        cells = (RotaCell(row.staff, day, new[day.day - 1]) for row, new in self.rows for day in self.days)
        return [cell for cell in cells if cell.letter in offered]

    def _read(self, row: SheetRow) -> dict[str, Any]:
        if not (staff := self._staff(row)).holds(PIT_STAFF):
            raise LeaveOut("as not of the pit's staff")
        if self._other_month:
            raise Unreadable(f"Row {self._other_month} names another month. Keep one month on a sheet.")
        if (first := self._seen.setdefault(staff, row.number)) != row.number:
            raise Unreadable(f"Rows {first} and {row.number} are both {staff}. Keep one.")
        letters = self._current[staff].letters[:]
        for day in filter(str.isdigit, row.at):
            letter, at = self.calendar.read(typed := row.get(day)), int(day) - 1
            if at >= len(letters) and letter != "":
                raise Unreadable(f"this month has no day {day}. Check the month.", day)
            if letter is None and typed.upper() != letters[at]:
                raise Unreadable(self.calendar.unknown_message(typed), day)
            if letter is not None and at < len(letters):
                letters[at] = letter
        self.rows.append((self._current[staff], letters))
        understood = {str(day.day): letters[day.day - 1] for day in self.days}
        return {"number": staff.number, "name": staff.name, **understood}

    def _staff(self, row: SheetRow) -> Staff:
        cell, name = row.get("number"), row.get("name")
        number = cell.padded if isinstance(cell, Figure) else text_of(cell)
        staff, by_name = self._numbered.get(number.casefold()), self._named.get(_words(name), [])
        if staff and by_name and staff not in by_name:
            raise Unreadable(f"{number} is {staff.name}, but the row names {name[:80]}.")
        if staff:
            return staff
        # A spreadsheet drops the zeros from 0417. With the name beside it, there is no doubt who it is.
        alike = [each for each in self._numbered.values() if each.number.lstrip("0") == number.lstrip("0")]
        if len(by_name := [each for each in by_name if not number or each in alike]) == 1:
            return by_name[0]
        if self._is_about_nobody(row):
            if months_named(row, self.month) - {0} and len(set(row) - {""}) < 3:
                self._other_month = row.number
            raise LeaveOut("as about nobody")
        if number:
            advice = alike and f" If a spreadsheet has changed the zeros of {alike[0].number}, add the name."
            raise Unreadable(f"nobody has the staff number “{number[:20]}”.{advice or ''}", "number")
        if not name:
            raise Unreadable("This row has rota letters, but no staff number or name.")
        who = "more than one person" if by_name else "nobody"
        raise Unreadable(f"{who} is called “{name[:80]}”. Give the staff number.", "name")

    def _is_about_nobody(self, row: SheetRow) -> bool:
        """Weekdays, a heading such as “Dealers”, or a count of each day's staff."""
        headings = {bare(self.table.header.cells[row.at[name]]) for name in row.at.keys() & LAYOUT.columns}
        who = {bare(row.get(name)) for name in LAYOUT.columns} - {""}
        cells = {row.get(day) for day in row.at if day.isdigit()} - {""}
        if who & headings and day_columns(list(cells)):
            raise Unreadable("Other days begin here. Keep one block of days on a sheet.")
        # A heading that is merged across the days may be a shift's name, such as “Early”.
        if not (letters := set(filter(self.calendar.read, cells))) or set(map(bare, cells)) == who:
            return not who - headings or {bare(cell) for cell in cells if re.search(r"[^\W\d]", cell)} <= who
        # Some weekdays' initials are rota letters too.
        return who <= headings and len(cells) > 3 and len(letters) <= len(cells) / 2


def _words(name: str) -> frozenset[str]:
    """`Said, Faraji` is `Faraji Said`."""
    return frozenset(re.findall(r"\w+", folded(name[:200])))


class RotaUpload(Upload):
    month = MonthField()


class ImportRota(Import):
    """Import a month's rota, sent as `multipart/form-data`. One bad cell refuses the whole file."""

    path, preview_path, schema_name = "rota-imports", "rota-import-previews", "rota-import"
    title, operation, Input, Output = "Import a rota", write_rota, RotaUpload, ChangedSerializer
    layout, template = LAYOUT, "staffing/import_preview.html"

    def read(self, importer: Importer, preview: Preview) -> RotaFile:
        return RotaFile(importer, preview.data["month"])

    def state(self, found: RotaFile | None) -> object:
        return found and [row.letters for row, _ in found.rows]

    def save(self, preview: Preview) -> list[RotaMonth]:
        return write_rota(preview.ctx, cells=preview.found.cells())

    def done(self, answer: Any, preview: Preview) -> tuple[str, str]:
        return "The rota is saved.", reverse("rota", query={"month": f"{preview.data['month']:%Y-%m}"})


def day_columns(cells: Sequence[str]) -> list[int]:
    return [at for at, cell in enumerate(cells[:400]) if readings(_unmarked(cell))]


def _unmarked(heading: str) -> str:
    """Without the punctuation in `Mon: 1`, or in `3*` for a public holiday."""
    return text_of(re.sub(r"[*#|]|(?<!\d):", " ", heading))


def add_days(header: Header) -> bool:
    """Join the row of days to the header, which may be one row above or below it. False without one."""
    near = (header.row, header.row - 1, header.row + 1)[: 3 if header.at else 1]
    rows = {row: header.top[row - 1] if 0 < row <= len(header.top) else [] for row in near}
    days = {row: {*day_columns(rows[row])} - {*header.at.values(), *header.ignored} for row in near}
    row = max(near, key=lambda row: len({rows[row][at] for at in days[row]}))
    both = enumerate(zip_longest(header.cells, rows[row], fillvalue=""))
    header.row, header.cells = max(row, header.row), [pair[at in days[row]] for at, pair in both]
    return len(days[row]) > 1


def months_named(titles: Iterable[str], month: date) -> set[int]:
    """As offsets from `month`. If any title is only a month, or has a year, the others are ignored."""
    text = _ASIDE.sub("", "|".join(title[:200] for title in titles))
    if _PERIOD.search(text):
        text = re.sub(
            _IN_FIGURES, lambda day: " ".join(f"{m}/{y}" for _, m, y in readings(day[0]).values()), text
        )
    cells = _YEAR_FIRST.sub(r"\2/\1", text).split("|")
    sure = [cell for cell in cells if re.search(r"20\d\d", cell) or _MONTH.fullmatch(cell)]
    return _months(sure, month) or _months(cells, month)


def _months(cells: Sequence[str], month: date) -> set[int]:
    found = _MONTH.findall(" | ".join(cells))
    months = ((parserinfo().month(word) or int(n or 0), int(y1 or y2 or 0)) for word, y1, n, y2 in found)
    return {_months_after(month, number, year) for number, year in months if 0 < number <= 12}


def headers_for_month(headers: Sequence[Header], month: date, date_order: str) -> list[Header]:
    """The headers whose titles, weekdays and order of days fit the month, with their day columns named.

    If any has the month in its title, the others are left out.
    """
    fitting, refusals = [], []
    for header in headers:
        try:
            _name_days(header, month, date_order)
            fitting.append(header)
        except Unusable as refusal:
            refusals.append(refusal)
    if refusals and not fitting:
        raise refusals[0]
    return [header for header in fitting if 0 in months_named(header.titles, month)] or fitting


def _name_days(header: Header, month: date, date_order: str) -> None:
    columns = [at for at in day_columns(header.cells) if at not in {*header.at.values(), *header.ignored}]
    for cell in chain(*map(swapped, header.top[max(header.row - 2, 0) : header.row])):
        raise Unusable(f"“{cell}” {SWAPPED}. Head the days 1, 2, 3.")
    on_tab, named = months_named(header.titles[:1], month), months_named(header.titles[1:], month)
    placements = _placements([_unmarked(header.cells[at]) for at in columns], month, date_order)
    weekdays = _weekdays(header, columns)
    is_mistitled = any(each and 0 not in each for each in (on_tab, named))
    fitting = [days for days in placements if _fits(days, weekdays, month)]
    if is_mistitled or not fitting:
        by = "title" if is_mistitled else "weekdays or the order of its days" if placements else "dates"
        raise Unusable(f"By its {by}, this is not the rota for {month:%B %Y}. Choose its month.", "month")
    fitting = [days for days in fitting if named | on_tab <= {after for after, _ in days}] or fitting
    last = monthrange(month.year, month.month)[1]
    days, *others = [days for days in fitting if {(0, 1), (0, last)} <= set(days)] or fitting
    if others:
        raise Unusable("The days run from one month into another. Head them with their dates or weekdays.")
    for at, (after, day) in zip(columns, days, strict=True):
        if after == 0 and (first := header.at.setdefault(str(day), at)) != at:
            both = f"{address(header.row, first)} and {address(header.row, at)}"
            raise Unusable(f"{both} are both day {day}. Keep one month's days, each of them once.")


def _placements(headings: Sequence[str], month: date, stated: str) -> list[Days]:
    """Every reading of the headings that puts some of the days in `month`.

    Unless the order of day and month is stated, it is the one that keeps the dates closest together.
    """

    def spread(parts: list[Parts]) -> int:
        return dates.spread([(d, _months_after(month, m or month.month, y), None) for d, m, y in parts])

    found = list(map(readings, headings))
    orders = {stated} - {""} or {DAY_FIRST, MONTH_FIRST}
    if not (orders := orders.intersection(*found)):
        raise Unusable("The dates in the header do not all have one order of day and month.", "date_order")
    parts = min(([each[order] for each in found] for order in sorted(orders)), key=spread)
    days = [day for day, _, _ in parts]
    given = [number and _months_after(month, number, year) for _, number, year in parts]
    # Where a heading gives no month, a fall from the 20s to a small number is the start of the next.
    rollovers = [0, *accumulate(one > 20 and other < 8 for one, other in pairwise(days))]
    offsets = [[count - own for count in rollovers] for own in range(rollovers[-1] + 1)]
    offsets = [each for each in offsets if all(g in (None, n) for g, n in zip(given, each, strict=True))]
    offsets = offsets if None in given else [[after or 0 for after in given]]
    return [list(zip(each, days, strict=True)) for each in offsets if 0 in each]


def _fits(days: Days, weekdays: Sequence[str], month: date) -> bool:
    """Whether the weekdays and month ends are right. A template's 31 columns may overrun a short month."""
    real = [_date(month, after, day) for after, day in days]
    if not all(dates.falls_on(day, weekday) for day, weekday in zip(real, weekdays, strict=True) if day):
        return False
    is_daily = not any(weekdays) and all(other[1] in (1, one[1] + 1) for one, other in pairwise(days))
    rollovers = [real[at : at + 2] for at in range(len(days) - 1) if days[at][0] != days[at + 1][0]]
    return all(one and other and (not is_daily or (other - one).days == 1) for one, other in rollovers)


def _weekdays(header: Header, columns: Sequence[int]) -> list[str]:
    """Each column's weekday, from a row next to the days that names nobody, or else from its heading."""
    for row in header.top[max(header.row - 2, 0) : header.row + 1]:
        cells = [*row, *[""] * len(header.cells)]
        names_nobody = all(
            bare(cells[at]) in ("", "day", bare(header.cells[at])) for at in header.at.values()
        )
        texts = {cells[at] for at in columns} - {""}
        if names_nobody and len(texts) > 1 and all(map(weekday_in, texts)):
            return [weekday_in(cells[at]) for at in columns]
    return [weekday_in(header.cells[at]) for at in columns]


def _months_after(month: date, number: int, year: int | None) -> int:
    return 12 * (year - month.year) + number - month.month if year else (number - month.month + 6) % 12 - 6


def _date(month: date, after: int, day: int) -> date | None:
    year, number = divmod(12 * month.year + month.month - 1 + after, 12)
    return date(year, number + 1, day) if year and day <= monthrange(year, number + 1)[1] else None
