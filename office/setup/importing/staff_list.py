"""A staff list, read from a file and held against the staff that the house has. Nothing is written here."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from casino.house.models import Staff
from casino.refusals import Invalid, Refused
from casino.tabular import Date, Figure, address, bare, is_date
from office.setup.importing.columns import Layout, find_layout, read_roles
from office.setup.importing.grids import refuse
from office.setup.operations import changes
from office.setup.operations.staff import MAX_IMPORT, Person, already_entered, check_grant, check_number

_SHORT_DATE = re.compile(r"\d\d?/\d\d?/\d\d")
_REWRITTEN = re.compile(r"\d+([.,]\d+)?e\+\d+|\d+[.,]0+", re.I)
_AS_TEXT = "Format the column as Text and type it again."


@dataclass(frozen=True)
class Line:
    row: int
    person: Person
    is_new: bool


@dataclass
class StaffList:
    lines: list[Line] = field(default_factory=list)
    # Each names its cell. Nothing is imported while there is one.
    problems: list[str] = field(default_factory=list)
    # Numbers that may have lost leading zeros. They stand only once the importer says that they are right.
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def new(self) -> list[Person]:
        return [line.person for line in self.lines if line.is_new]

    def people(self, *, numbers_as_shown: bool) -> list[Person]:
        if faults := self.problems + ([] if numbers_as_shown else self.doubts):
            more = f" And {len(faults) - 10} more." if len(faults) > 10 else ""
            raise refuse(f"Nobody was imported. {' '.join(faults[:10])}{more}")
        return [line.person for line in self.lines]

    def as_csv(self) -> str:
        """What was read, for a preview to send back."""
        text = io.StringIO()
        rows = [(line.person.number, line.person.name, line.person.role_names) for line in self.lines]
        csv.writer(text).writerows([("Staff number", "Name", "Roles"), *rows])
        return text.getvalue()


def read(content: bytes, *, by: Staff) -> StaffList:
    return _Reader(find_layout(content), by).read()


class _Reader:
    def __init__(self, layout: Layout, by: Staff) -> None:
        self.layout, self.by = layout, by
        self.found = StaffList()
        self.known = {staff.number.casefold(): staff for staff in Staff.objects.all()}
        self.rows_by_number: dict[str, int] = {}

    def read(self) -> StaffList:
        rows = self._rows()
        if not rows:
            raise refuse("There is nobody below the header.")
        if len(rows) > MAX_IMPORT:
            raise refuse(f"The list has {len(rows):,} rows, and one import takes {MAX_IMPORT:,}. Split it.")
        for row in rows:
            self._read_row(row)
        self._doubt_zeros()
        if unused := self.layout.unused():
            self.found.notes.append(f"These columns are not imported: {', '.join(unused[:20])}.")
        if self.layout.grid.sheet.note:
            self.found.notes.append(self.layout.grid.sheet.note)
        return self.found

    def _rows(self) -> list[int]:
        """Those below the header, without empty rows or the header printed again."""
        layout = self.layout
        heading = bare(layout.cell(layout.header, layout.number))
        return [
            row
            for row in range(layout.header + 1, len(layout.grid.rows))
            if any(cell.strip() for cell in layout.grid.rows[row])
            and bare(layout.cell(row, layout.number)) != heading
        ]

    @contextmanager
    def _at(self, row: int, column: int) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            self.found.problems.append(f"Cell {address(row + 1, column)}: {refusal.message}")

    def _read_row(self, row: int) -> None:
        layout, earlier = self.layout, len(self.found.problems)
        with self._at(row, layout.number):
            number = _number(layout.cell(row, layout.number))
            if (first := self.rows_by_number.setdefault(number.casefold(), row)) != row:
                raise Invalid(f"Staff number {number} is also in row {first + 1}.")
        with self._at(row, layout.name[0]):
            name = _name([layout.cell(row, column) for column in layout.name])
        with self._at(row, layout.roles):
            roles = read_roles(layout.cell(row, layout.roles))
        for column in range(layout.roles + 1, len(layout.grid.rows[row])):
            if layout.cell(row, column) and not layout.cell(layout.header, column):
                with self._at(row, column):
                    raise Invalid(
                        "Its column has no heading. Several roles go in one cell, like Dealer / Chipper."
                    )
                break
        if len(self.found.problems) == earlier:
            self._keep(row, Person(number, name, roles))

    def _keep(self, row: int, person: Person) -> None:
        with self._at(row, self.layout.number):
            is_new = not already_entered(person, self.known)
            with self._at(row, self.layout.roles):
                check_grant(self.by, person.roles if is_new else frozenset())
                self.found.lines.append(Line(row + 1, person, is_new))

    def _doubt_zeros(self) -> None:
        """A spreadsheet turns 0417 into 417. Other numbers, here and in the house, show when it may have."""
        layout = self.layout
        digits = [number for number in (*self.known, *self.rows_by_number) if number.isdigit()]
        longest = max(digits, key=len, default="")
        padded = max((number for number in digits if number[0] == "0"), key=len, default="")
        unsuspected = []
        for line in self.found.lines:
            number, cell = line.person.number, address(line.row, layout.number)
            if not line.is_new or not number.isdigit() or number[0] == "0":
                continue
            is_figure = isinstance(layout.cell(line.row - 1, layout.number), Figure)
            other = longest if is_figure else padded
            doubt = f"Cell {cell}: {number} may have lost leading zeros"
            if is_figure and layout.grid.sheet.draws_zeros:
                self.found.doubts.append(f"{doubt}, which the workbook only draws. {_AS_TEXT}")
            elif len(number) < len(other):
                self.found.doubts.append(f"{doubt}: it is shorter than {other}. {_AS_TEXT}")
            elif is_figure:
                unsuspected.append(cell)
        if unsuspected:
            self.found.notes.append(
                f"Staff numbers from cell {unsuspected[0]} on are figures, which keep no leading zeros."
            )


def _number(text: str) -> str:
    if not text:
        raise Invalid("Give a staff number, or delete the row.")
    if is_date(text) or _SHORT_DATE.fullmatch(text):
        raise Invalid(f"The spreadsheet has turned this staff number into the date {text[:30]}. {_AS_TEXT}")
    if _REWRITTEN.fullmatch(text) or (isinstance(text, Figure) and not text.isdigit()):
        raise Invalid(f"The spreadsheet has turned this staff number into the figure {text[:30]}. {_AS_TEXT}")
    return check_number(str(text))


def _name(cells: list[str]) -> str:
    name = changes.tidy(" ".join(cells), field="name", most=80)
    if (
        any(isinstance(cell, Date | Figure) for cell in cells)
        or name.startswith("#")
        or not any(map(str.isalpha, name))
    ):
        raise Invalid(f"“{name}” is not a name.")
    if re.search("\ufffd|Ã[\xa1-\xbf]|â€", name):
        raise Invalid(f"Some letters of “{name}” were garbled when the file was saved. Type it again.")
    return name
