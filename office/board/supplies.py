"""What there is to give a table: pouches in its pit, and floats at the cash desk."""

from collections.abc import Collection
from functools import cached_property

from casino.house.models import Float
from casino.records import queries as records
from casino.records.models import Record
from casino.records.record_types import RECORD_TYPES
from floats.sheets.models import Exchange, FloatMove
from surveillance.cards import queries as cards
from surveillance.cards.models import Movement, Place, Pouch, PouchLine, Spares


class Supplies:
    def __init__(self, unsigned: Collection[str]) -> None:
        """`unsigned` holds the codes of the forms that are waiting for signatures."""
        is_moving = any(PouchLine in RECORD_TYPES[code].lines for code in unsigned)
        moving = cards.pending_lines().select_related("record") if is_moving else []
        lines = {line.number: line.record for line in moving}
        # Pits and packs of the pouches that can be drawn, and the pits that have something to send back.
        self.to_draw: set[tuple[int, int]] = set()
        self.to_return = set(Spares.objects.filter(packs__gt=0).values_list("pit", flat=True))
        # Tables whose pouch has not been opened, and those whose pouch is on an unsigned page of the book.
        self.sealed: set[int] = set()
        self.moving: dict[int, Record] = {}
        out = Pouch.objects.filter(place__in=(Place.PIT, Place.TABLE))
        for number, seal, packs, pit, table, its_pit in out.values_list(
            "number", "seal", "packs", "pit", "table", "table__pit"
        ):
            if number in lines:
                self.moving[table] = lines[number]
            elif table is None:
                self.to_draw.add((pit, packs))
                self.to_return.add(pit)
            elif seal:
                self.sealed.add(table)
                self.to_return.add(its_pit)

    @cached_property
    def coming(self) -> dict[int | None, Record]:
        """By pit, an unsigned issue of pouches. It is read only if a table has none to draw."""
        pending = records.pending().values("pk")
        issues = Movement.objects.filter(record__in=pending, kind=Movement.Kind.ISSUE)
        return {issue.pit_id: issue.record for issue in issues.select_related("record")}


def float_currencies(unsigned: Collection[str] | None = None) -> set[int]:
    """Those in which the cash desk has a float to give out. Knowing the `unsigned` forms saves asking."""
    floats = Float.objects.filter(active=True, table__isnull=True)
    if unsigned is None or any(RECORD_TYPES[code].body in (FloatMove, Exchange) for code in unsigned):
        pending = records.pending().values("pk")
        floats = floats.exclude(pk__in=FloatMove.objects.filter(record__in=pending).values("float"))
        floats = floats.exclude(pk__in=Exchange.objects.filter(record__in=pending).values("float"))
    return set(floats.values_list("currency", flat=True))
