"""A table's chip display: each colour as it stands."""

from dataclasses import dataclass

from django.db.models import Q

from tables.colours import queries
from tables.colours.models import Bank, Marking
from tables.colours.palette import PAINT, name_of
from tables.colours.terms import set_of
from tables.floor.models import Table


@dataclass(frozen=True)
class Slot:
    colour: str
    par: int
    held: int
    marker: Marking | None
    owing: tuple[queries.Owing, ...]

    @property
    def name(self) -> str:
        return name_of(self.colour)

    @property
    def paint(self) -> tuple[str, str]:
        return PAINT[self.colour]

    @property
    def pieces_owed(self) -> int:
        return sum(each.pieces for each in self.owing)


def slots(table: Table) -> dict[str, Slot]:
    colour_set = set_of(table)
    if not colour_set.colours:
        return {}
    rows = Bank.objects.filter(table=table).select_related(
        "marking__record__table", "marking__record__currency", "marking__player"
    )
    known, owing = {bank.colour: bank for bank in rows}, queries.owing(Q(table=table))
    found = {}
    for colour in colour_set.colours:
        bank, owed = known.get(colour) or Bank(), tuple(o for o in owing if o.latest.colour == colour)
        found[colour] = Slot(colour, colour_set.par, colour_set.par - bank.missing, bank.marker, owed)
    return found
