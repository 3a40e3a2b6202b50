"""Finding a staff list's header, and reading roles as people write them."""

import re
from dataclasses import dataclass

from casino.house.roles import Role
from casino.refusals import Invalid
from casino.tabular import Broken, bare, tidy
from office.setup.importing.grids import Grid, grids, refuse

MAX_ROWS_ABOVE = 50
# Likeliest first: a list may have a "No." that only counts its rows, beside its "Staff number".
_HEADINGS = {
    "number": (
        *(f"{whose}{what}" for whose in ("staff", "security", "employee") for what in ("number", "no", "id")),
        *("badgenumber", "badge", "number", "id", "no"),
    ),
    "name": ("name", "fullname", "staffname", "employeename", "names"),
    "given": ("firstname", "givenname", "forename", "firstnames"),
    "family": ("lastname", "surname", "familyname"),
    "roles": ("roles", "role", "position", "jobtitle", "job"),
}
_ROLES = {
    **{role.value.replace("_", ""): role.value for role in Role},
    "croupier": Role.DEALER.value,
    "surveillanceofficer": Role.SURVEILLANCE.value,
    "surveillanceoperator": Role.SURVEILLANCE.value,
}
_ROLE = re.compile(f"(?:and)?({'|'.join(sorted(_ROLES, key=len, reverse=True))})")


@dataclass(frozen=True)
class Layout:
    grid: Grid
    header: int
    number: int
    # One column, or given and family names.
    name: tuple[int, ...]
    roles: int

    def cell(self, row: int, column: int) -> str:
        cells = self.grid.rows[row]
        return tidy(cells[column]) if column < len(cells) else ""

    def unused(self) -> list[str]:
        used = {self.number, *self.name, self.roles}
        headings = enumerate(self.grid.rows[self.header])
        return [cell.strip()[:40] for column, cell in headings if column not in used and cell.strip()]


def find_layout(content: bytes) -> Layout:
    found = [layout for grid in grids(content) if (layout := _layout(grid))]
    if not found:
        raise refuse(
            "No header was found. Above the list, put a row of headings: Staff number, Name and Roles."
        )
    if len(found) > 1 and found[0].grid.sheet.name:
        names = " and ".join(f"“{layout.grid.sheet.name}”" for layout in found[:2])
        raise refuse(f"Sheets {names} each hold a staff list. Keep one, or put them together.")
    for row, cells in enumerate(found[0].grid.rows, 1):
        if isinstance(cells, Broken):
            raise refuse(f"Row {row} never ends. Look there for a quotation mark left open.")
    return found[0]


def _layout(grid: Grid) -> Layout | None:
    for index, row in enumerate(grid.rows[:MAX_ROWS_ABOVE]):
        headings = [bare(cell) for cell in row]
        at = {
            part: headings.index(best)
            for part, wanted in _HEADINGS.items()
            if (best := next((heading for heading in wanted if heading in headings), None))
        }
        # Beside a surname, a column called Name holds given names.
        given = at.get("given", at.get("name") if "name" in headings else None)
        name: tuple[int, ...] = (at["name"],) if "name" in at else ()
        if "family" in at and given is not None and not {"given", "name"} <= at.keys():
            name = (given, at["family"])
        if name and "number" in at and "roles" in at:
            for column in (at["number"], *name, at["roles"]):
                if headings.count(headings[column]) > 1:
                    raise refuse(f"Row {index + 1} has two columns called “{row[column][:40]}”. Keep one.")
            return Layout(grid, index, at["number"], name, at["roles"])
    return None


def read_roles(text: str) -> frozenset[str]:
    """`Dealer, Inspector`, `pit_boss` and `Dealer and chipper` all do."""
    if not bare(text):
        raise Invalid("Give at least one role.")
    if len(text) >= 300 or _ROLE.sub("", bare(text)):
        roles = ", ".join(role.label.lower() for role in Role)
        raise Invalid(f"“{text[:60]}” is not a role, or not only roles. The roles are: {roles}.")
    return frozenset(_ROLES[word] for word in _ROLE.findall(bare(text)))
