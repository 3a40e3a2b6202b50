"""A month's rota from a spreadsheet, held against the staff and the letters. Nothing is guessed."""

import re
from collections import defaultdict
from datetime import date
from typing import Any

from casino.house.models import Staff, folded
from casino.house.roles import PIT_STAFF
from casino.rules.settlement import Unreadable
from casino.tabular import Figure, Importer, Layout, LeaveOut, Row, Unusable, bare, text_of
from tables.staffing import rota_days
from tables.staffing.letters import Calendar
from tables.staffing.operations.rota import RotaCell
from tables.staffing.rota import RotaRow, days_in, rota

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
    # They are headings, and no column's cells.
    dates=("days",),
    labels=("number",),
    most_rows=1_000,
)


class RotaFile:
    def __init__(self, importer: Importer, month: date) -> None:
        self.month, self.calendar, report = month, Calendar(), importer.report
        headers = importer.headers(LAYOUT, refine=rota_days.add_days)
        self.table = importer.table(LAYOUT, rota_days.of_month(headers, month, importer.choices.date_order))
        self.days = [day for day in days_in(month) if str(day.day) in self.table.at]
        self._current = {row.staff: row for row in rota(month)}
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

    def _read(self, row: Row) -> dict[str, Any]:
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
                raise Unreadable(self.calendar.unknown(typed), day)
            if letter is not None and at < len(letters):
                letters[at] = letter
        self.rows.append((self._current[staff], letters))
        understood = {str(day.day): letters[day.day - 1] for day in self.days}
        return {"number": staff.number, "name": staff.name, **understood}

    def _staff(self, row: Row) -> Staff:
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
        if self._is_nobodys(row):
            if rota_days.months_named(row, self.month) - {0} and len(set(row) - {""}) < 3:
                self._other_month = row.number
            raise LeaveOut("as about nobody")
        if number:
            advice = alike and f" If a spreadsheet has changed the zeros of {alike[0].number}, add the name."
            raise Unreadable(f"nobody has the staff number “{number[:20]}”.{advice or ''}", "number")
        if not name:
            raise Unreadable("It has letters, but no staff number or name.")
        who = "more than one person" if by_name else "nobody"
        raise Unreadable(f"{who} is called “{name[:80]}”. Give the staff number.", "name")

    def _is_nobodys(self, row: Row) -> bool:
        """Weekdays, a heading such as “Dealers”, or a count of each day's staff."""
        headings = {bare(self.table.header.cells[row.at[name]]) for name in row.at.keys() & LAYOUT.columns}
        who = {bare(row.get(name)) for name in LAYOUT.columns} - {""}
        cells = {row.get(day) for day in row.at if day.isdigit()} - {""}
        if who & headings and rota_days.day_columns(list(cells)):
            raise Unreadable("Other days begin here. Keep one block of days on a sheet.")
        # A heading that is merged across the days may be a shift's name, such as “Early”.
        if not (letters := set(filter(self.calendar.read, cells))) or set(map(bare, cells)) == who:
            return not who - headings or {bare(cell) for cell in cells if re.search(r"[^\W\d]", cell)} <= who
        # Some weekdays' initials are rota letters too.
        return who <= headings and len(cells) > 3 and len(letters) <= len(cells) / 2


def _words(name: str) -> frozenset[str]:
    """`Said, Faraji` is `Faraji Said`."""
    return frozenset(re.findall(r"\w+", folded(name[:200])))
