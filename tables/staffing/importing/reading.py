"""A month's rota from a spreadsheet, held against the staff and the letters. Nothing is guessed."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date

from casino.house.models import Staff
from casino.house.models.players import folded
from casino.house.roles import PIT_STAFF
from casino.refusals import Invalid
from casino.tabular import address, bare
from tables.staffing.importing.layout import Layout, find_layout, refuse
from tables.staffing.letters import Calendar
from tables.staffing.operations.rota import RotaCell
from tables.staffing.rota import RotaRow, days_in, rota

MOST_PEOPLE = 1_000


@dataclass
class Imported:
    month: date
    # Each person in the file: their row as it is, and their letters as the file would leave them.
    rows: list[tuple[RotaRow, list[str]]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The days that the file has a column for.
    days: list[date] = field(default_factory=list)

    def as_written(self) -> list[RotaCell]:
        """Every cell of the file, changed or not, so that sending it twice is the same submission."""
        offered = {"", *(each.letter for each in Calendar().offered)}
        cells = (RotaCell(row.staff, day, new[day.day - 1]) for row, new in self.rows for day in self.days)
        return [cell for cell in cells if cell.letter in offered]


def read(content: bytes, month: date) -> Imported:
    layout, found, calendar = find_layout(content, month), Imported(month), Calendar()
    current, people = {row.staff.pk: row for row in rota(month)}, _People()
    seen: dict[Staff, int] = {}
    for index in range(layout.header + 1, len(layout.rows)):
        if layout.rows[index] == layout.rows[layout.header]:
            continue
        try:
            staff = people.find(layout, index, calendar)
        except Invalid as fault:
            found.problems.append(fault.message)
            continue
        if staff is None:
            continue
        if not staff.holds(PIT_STAFF):
            found.notes.append(f"Row {index + 1} was left out: {staff} is not one of the pit's staff.")
        elif seen.setdefault(staff, index) != index:
            found.problems.append(f"Rows {seen[staff] + 1} and {index + 1} are both {staff}. Keep one.")
        else:
            row = current[staff.pk]
            found.rows.append((row, _letters(layout, index, row, calendar, found.problems)))
    if len(found.rows) > MOST_PEOPLE:
        raise refuse(f"The file has over {MOST_PEOPLE:,} people. Split it.")
    if not found.rows and not found.problems:
        raise refuse("There is nobody from the pit under the header.")
    found.days = [day for day in days_in(month) if day.day in layout.days.values()]
    found.notes += _left_out(layout, month)
    return found


def _letters(layout: Layout, index: int, row: RotaRow, calendar: Calendar, problems: list[str]) -> list[str]:
    letters = row.letters[:]
    for column, day in layout.days.items():
        typed, cell = layout.cell(index, column), address(index + 1, column)
        if day is None:
            continue
        letter = calendar.read(typed)
        if day > len(letters):
            problems += [f"{cell}: this month has no day {day}. Check the month."] * (letter != "")
        elif letter is not None:
            letters[day - 1] = letter
        elif typed.upper() != letters[day - 1]:
            problems.append(f"{cell}: {calendar.unknown(typed)}")
    return letters


def _left_out(layout: Layout, month: date) -> list[str]:
    notes, used = [], {layout.number, layout.name, *(column for column, day in layout.days.items() if day)}
    headings = [layout.cell(layout.header, at)[:20] for at in range(len(layout.rows[layout.header]))]
    if others := [text for at, text in enumerate(headings) if text and at not in used]:
        notes.append(f"Columns left out: {', '.join(others[:12])}{'…' * (len(others) > 12)}.")
    if lacking := [str(day.day) for day in days_in(month) if day.day not in layout.days.values()]:
        notes.append(f"These days are not in the file, and stay as they are: {', '.join(lacking)}.")
    return notes


def _words(name: str) -> frozenset[str]:
    """`Said, Faraji` is `Faraji Said`."""
    return frozenset(re.findall(r"\w+", folded(name[:200])))


class _People:
    def __init__(self) -> None:
        self.numbered = {staff.number.casefold(): staff for staff in Staff.objects.all()}
        self.named: dict[frozenset[str], list[Staff]] = defaultdict(list)
        for staff in self.numbered.values():
            if staff.active:
                self.named[_words(staff.name)].append(staff)

    def find(self, layout: Layout, index: int, calendar: Calendar) -> Staff | None:
        """None for a row that is about nobody: weekdays, a heading such as “Dealers”, or totals."""
        number, name = layout.cell(index, layout.number), layout.cell(index, layout.name)
        staff, by_name = self.numbered.get(number.casefold()), self.named.get(_words(name), [])
        if staff and by_name and staff not in by_name:
            raise Invalid(f"Row {index + 1}: {number} is {staff.name}, but the row names {name[:80]}.")
        if staff:
            return staff
        # A spreadsheet drops the zeros from 0417. With the name beside it, there is no doubt who it is.
        by_name = [s for s in by_name if not number or s.number.lstrip("0") == number.lstrip("0")]
        if len(by_name) == 1:
            return by_name[0]
        cells = [text for column in layout.days if (text := layout.cell(index, column))]
        is_weekdays = len({bare(text) for text in cells}) > 3 and not all(map(calendar.read, cells))
        if not any(map(calendar.read, cells)) or (is_weekdays and not number and not name):
            if any(c.isalpha() for text in cells for c in text) and (number or name):
                raise Invalid(self._unknown(layout, index, number, name))
            return None
        raise Invalid(self._unknown(layout, index, number, name))

    def _unknown(self, layout: Layout, index: int, number: str, name: str) -> str:
        if number:
            cell = address(index + 1, layout.number or 0)
            for staff in self.numbered.values():
                if staff.number.lstrip("0") == number.lstrip("0"):
                    return (
                        f"{cell}: nobody has the number {number}. If the spreadsheet has changed the zeros "
                        f"of {staff.number}, format the column as text, or put the name beside it."
                    )
            return f"{cell}: nobody has the staff number “{number[:20]}”."
        if not name:
            return f"Row {index + 1} has letters, but no staff number or name."
        who = "more than one person is" if self.named.get(_words(name)) else "nobody is"
        return f"{address(index + 1, layout.name or 0)}: {who} called “{name[:80]}”. Give the staff number."
