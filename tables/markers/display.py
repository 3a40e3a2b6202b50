"""A table's chip display: each colour as it stands."""

from dataclasses import dataclass

from tables.floor.models import Table
from tables.markers import queries
from tables.markers.models import Bank, Debt, Marking
from tables.markers.palette import PAINT, name_of
from tables.markers.terms import set_of


@dataclass(frozen=True)
class Slot:
    colour: str
    par: int
    held: int
    marker: Marking | None
    debts: tuple[Debt, ...]

    @property
    def name(self) -> str:
        return name_of(self.colour)

    @property
    def paint(self) -> tuple[str, str]:
        return PAINT[self.colour]

    @property
    def pieces_owed(self) -> int:
        return sum(debt.outstanding for debt in self.debts)


def slots(table: Table) -> dict[str, Slot]:
    colour_set = set_of(table)
    if not colour_set.colours:
        return {}
    rows = Bank.objects.filter(table=table).select_related(
        "marking__record__table", "marking__record__currency", "marking__player"
    )
    known, debts = {bank.colour: bank for bank in rows}, list(queries.owed().filter(table=table))
    found = {}
    for colour in colour_set.colours:
        bank, owed = known.get(colour) or Bank(), tuple(debt for debt in debts if debt.colour == colour)
        found[colour] = Slot(colour, colour_set.par, colour_set.par - bank.missing, bank.marker, owed)
    return found
