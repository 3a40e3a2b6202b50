"""Importing a staff list."""

import base64
import re
from collections.abc import Iterator, Mapping
from typing import Any

from django.urls import reverse
from django.utils.translation import ngettext
from rest_framework import serializers

from casino.house.models import Staff
from casino.house.roles import STAFF_ROLES, Role
from casino.refusals import Invalid, Refused
from casino.rules.settlement import Unreadable
from casino.tabular import Date, Figure, Header, Importer, Layout, SheetRow, Unusable, bare, is_date
from casino.tabular.sheets import AS_TEXT
from casino.web.api.house import StaffSerializer
from casino.web.imports import Import, Preview, Upload
from office.setup.operations import changes
from office.setup.operations.staff import (
    MAX_IMPORT,
    Person,
    already_entered,
    check_grant,
    check_number,
    import_staff,
)
from tables.staffing.imports import STAFF_NUMBER

_ROLES = {
    **{bare(role.value): role.value for role in STAFF_ROLES},
    "croupier": Role.DEALER.value,
    **dict.fromkeys(("compliance", "mlro"), Role.COMPLIANCE.value),
    **dict.fromkeys(("surveillanceofficer", "surveillanceoperator"), Role.SURVEILLANCE.value),
}
_ROLE = re.compile(f"(?:and)?({'|'.join(sorted(_ROLES, key=len, reverse=True))})")
LAYOUT = Layout(
    content="a staff list",
    columns={
        "number": STAFF_NUMBER,
        "name": ("fullname", "staffname", "employeename", "name", "names"),
        "first_name": ("firstname", "givenname", "forename", "firstnames"),
        "surname": ("lastname", "surname", "familyname"),
        "roles": ("roles", "role", "position", "jobtitle", "job"),
    },
    needs=[("number", "name", "roles"), ("number", "first_name", "surname", "roles")],
    labels=("number",),
    real={"roles": lambda text: _ROLE.fullmatch(bare(text))},
    most_rows=MAX_IMPORT,
)
_REWRITTEN = re.compile(r"\d+([.,]\d+)?e\+\d+|\d+[.,]0+", re.I)


class StaffList:
    """The people in a file, held against the staff that the house has."""

    def __init__(self, importer: Importer, *, by: Staff, numbers_as_shown: bool = False) -> None:
        self.table, self.by, report = importer.table(LAYOUT), by, importer.report
        self.known = {staff.number.casefold(): staff for staff in Staff.objects.all()}
        self.people, self.new, self._rows = list[Person](), list[Person](), dict[str, SheetRow]()
        self.table.read(self._read, shown=MAX_IMPORT)
        if report.is_empty:
            raise Unusable("There is nobody below the header.")
        report.totals.append({"new": len(self.new), "already_here": len(self.people) - len(self.new)})
        if (doubts := " ".join(list(self._lost_zeros())[:10])) and not numbers_as_shown:
            report.questions["numbers_as_shown"] = f"{doubts} {AS_TEXT} Or say that the numbers are right."

    def _read(self, row: SheetRow) -> dict[str, Any]:
        try:
            number = _number(row.get("number"))
            if (first := self._rows.setdefault(number.casefold(), row)) is not row:
                raise Invalid(f"Staff number {number} is also in row {first.number}.")
            person = Person(number, _name(row, self.table.header), _roles(row, self.table.header))
            if is_new := not already_entered(person, self.known):
                check_grant(self.by, person.roles)
                self.new.append(person)
        except Refused as refusal:
            raise Unreadable(refusal.message, refusal.field or "number") from None
        self.people.append(person)
        return vars(person) | {"roles": person.role_names, "status": "New" if is_new else "Already here"}

    def _lost_zeros(self) -> Iterator[str]:
        """A spreadsheet turns 0417 into 417. Other numbers, here and in the house, show when it may have."""
        digits = sorted(filter(str.isdigit, (*self.known, *self._rows)), key=len, reverse=True)
        padded = next((number for number in digits if number[0] == "0"), "")
        for number in (each.number for each in self.new if re.fullmatch("[1-9][0-9]*", each.number)):
            row = self._rows[number]
            is_figure, place = isinstance(row.get("number"), Figure), self.table.place(row.number, "number")
            if len(number) < len(other := digits[0] if is_figure else padded):
                yield f"{place}: {number} may have lost leading zeros: it is shorter than {other}."
            elif is_figure:
                self.table.report.note("Some staff numbers are figures, which keep no leading zeros.")


def _number(text: str) -> str:
    if not text:
        raise Invalid("Give a staff number, or delete the row.")
    if is_date(text) or re.fullmatch(r"\d\d?/\d\d?/\d\d", text):
        raise Invalid(f"The spreadsheet has turned this staff number into the date {text[:30]}. {AS_TEXT}")
    if _REWRITTEN.fullmatch(text) or (isinstance(text, Figure) and not text.isdigit()):
        raise Invalid(f"The spreadsheet has turned this staff number into the figure {text[:30]}. {AS_TEXT}")
    return check_number(text.padded if isinstance(text, Figure) else str(text))


def _name(row: SheetRow, header: Header) -> str:
    """Beside a surname alone, a column called Name holds first names."""
    is_whole = "name" in row.at and ("first_name" in row.at or bare(header.cells[row.at["name"]]) != "name")
    cells = [row.get(part) for part in (["name"] if is_whole else ["name", "first_name", "surname"])]
    name = changes.clean_text(" ".join(cells), field="name", most=80)
    if any(isinstance(cell, Date | Figure) for cell in cells) or not re.match(r"(?!#).*[^\W\d]", name):
        raise Invalid(f"“{name}” is not a name.", field="name")
    if re.search("\ufffd|Ã[\xa1-\xbf]|â€", name):
        raise Invalid(f"Some letters of “{name}” were garbled when the file was saved.", field="name")
    return name


def _roles(row: SheetRow, header: Header) -> frozenset[str]:
    """`Dealer, Inspector`, `pit_boss` and `Dealer and chipper` all do."""
    unheaded = (row[at] for at in range(row.at["roles"] + 1, len(row)) if not any(header.cells[at : at + 1]))
    if any(_ROLE.match(bare(cell)) for cell in unheaded):
        raise Invalid(
            "There is a role in a column with no heading. Several go in one cell: Dealer / Chipper.",
            field="roles",
        )
    if not bare(text := row.get("roles")):
        raise Invalid("Give at least one role.", field="roles")
    if len(text) >= 300 or _ROLE.sub("", bare(text)):
        roles = ", ".join(role.label.lower() for role in STAFF_ROLES)
        raise Invalid(
            f"“{text[:60]}” is not a role or a list of roles. The roles are: {roles}.", field="roles"
        )
    return frozenset(_ROLES[word] for word in _ROLE.findall(bare(text)))


class StaffImport(Upload):
    file = serializers.CharField(allow_blank=True, help_text="A CSV file or a workbook, in base64.")
    preview = serializers.BooleanField(default=False, help_text="Say who would be added, and add nobody.")
    numbers_as_shown = serializers.BooleanField(
        default=False, help_text="Accept staff numbers that look as if they have lost leading zeros."
    )


class ImportStaff(Import):
    """Add everyone on a staff list who is new, or nobody. A refusal names the cells that are wrong."""

    path, preview_path, schema_name = "setup/staff-imports", "setup/staff-import-previews", "import-staff"
    title, operation, Input = "Import staff", import_staff, StaffImport
    layout, template = LAYOUT, "setup/import_preview.html"
    questions = Import.questions | {
        "numbers_as_shown": ("Staff numbers, which can never be changed", {"true": "They are right as shown"})
    }

    class Output(serializers.Serializer):
        preview = serializers.BooleanField()
        added = StaffSerializer(many=True)
        already_there = serializers.IntegerField()
        notes = serializers.ListField(child=serializers.CharField())

    def file(self, data: Mapping[str, Any]) -> tuple[str, bytes]:
        try:
            return "", base64.b64decode("".join(data["file"].split()), validate=True)
        except ValueError:
            raise Invalid("Send the file's bytes in base64.", field="file") from None

    def read(self, importer: Importer, preview: Preview) -> StaffList:
        return StaffList(
            importer, by=preview.ctx.by, numbers_as_shown=preview.data.get("numbers_as_shown", False)
        )

    def save(self, preview: Preview) -> dict[str, Any]:
        people, is_preview = preview.found.people, preview.data.get("preview", False)
        new = [Staff(number=p.number, name=p.name, role_codes=" ".join(p.roles)) for p in preview.found.new]
        added = new if is_preview else import_staff(preview.ctx, people=people)
        return {
            "preview": is_preview,
            "added": added,
            "already_there": len(people) - len(added),
            "notes": preview.report.remarks,
        }

    def done(self, answer: Any, preview: Preview) -> tuple[str, str]:
        count = len(answer["added"])
        people = ngettext("%d person", "%d people", count) % count
        return f"Added {people}. Each now chooses a PIN.", reverse("setup-staff")
