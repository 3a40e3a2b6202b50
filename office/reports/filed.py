"""The forms behind a report, as they stood at its journal entry."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, QuerySet, Sum

from casino.house.models import Currency, Shift
from casino.house.roles import RESULT_READERS
from casino.records import signing
from casino.records.content import Content, Grid, contents_of
from casino.records.models import Record, Signature, Status
from casino.records.models.records import RecordQuerySet, in_effect
from casino.records.record_types import RECORD_TYPES, RecordType, record_type_of
from casino.records.slots import SignatureSlot
from tables.floor.models import Click, Table

# SQLite takes only so many values in one statement.
BATCH = 900
# A shift has hundreds of these, and the report has tables of its own for what they come to.
EVERYDAY = (
    *("click", "hourly_estimate", "incident", "seating", "rating", "cash_out", "desk_buy_in"),
    *("colour_mark_up", "colour_re_mark", "colour_cash_in", "colour_top_up"),
)


@dataclass(frozen=True)
class Signed:
    place: SignatureSlot
    signature: Signature | None


@dataclass(frozen=True)
class Pieces:
    """One column of chips, plaques or notes, by value in minor units."""

    part: str
    heading: str
    counts: dict[int, int]


@dataclass(frozen=True)
class Filed:
    content: Content
    status: Status
    places: Sequence[Signed]
    voided_by: Record | None

    @classmethod
    def as_of(cls, content: Content, entry: int) -> "Filed":
        record, standing = content.record, content.record.standing
        given = {p.place.code: p.signature for p in content.places if p.signature}
        given = {place: signature for place, signature in given.items() if signature.entry <= entry}
        places = [Signed(p, given.get(p.code)) for p in signing.all_slots(record, list(given.values()))]
        if standing.void_entry is not None and standing.void_entry <= entry:
            return cls(content, Status.VOID, places, standing.voided_by)
        if standing.effect_entry is not None and standing.effect_entry <= entry:
            return cls(content, Status.IN_EFFECT, places, None)
        return cls(content, Status.PENDING, places, None)

    @property
    def record(self) -> Record:
        return self.content.record

    @property
    def form(self) -> RecordType:
        return record_type_of(self.record)

    @property
    def pieces(self) -> list[Pieces]:
        return [
            Pieces(grid.name, grid.heading, dict(zip(grid.values, grid.data["pieces"].values(), strict=True)))
            for grid in self.content.grids
            if grid.values is not None
        ]

    @property
    def lines(self) -> list[Grid]:
        return [grid for grid in self.content.grids if grid.values is None]


@dataclass(frozen=True)
class Clicked:
    """What one table's clicker stood at for one shift."""

    table: Table
    shift: Shift
    entries: int
    cash: int
    plaques: int

    @property
    def currency(self) -> Currency:
        return self.table.currency

    @property
    def total(self) -> int:
        return self.cash + self.plaques


def shared() -> RecordQuerySet:
    """One report serves all its readers, so it holds only what every one of them may see."""
    codes = [code for code, form in RECORD_TYPES.items() if form.readers >= RESULT_READERS]
    return Record.objects.filter(audience__in=codes).order_by("pk")


def filed(records: QuerySet[Record], *, as_of: int) -> list[Filed]:
    found = list(records.only("pk"))
    batches = (found[start : start + BATCH] for start in range(0, len(found), BATCH))
    return [Filed.as_of(content, as_of) for batch in batches for content in contents_of(batch)]


def forms(shifts: Sequence[Shift], *, as_of: int) -> list[Filed]:
    """All but the everyday entries. One that is struck out, late or unsigned is listed."""
    everyday = Record.objects.in_effect(as_of).filter(
        shift__in=shifts, form__in=EVERYDAY, place_codes="", paper_number=""
    )
    return filed(shared().filter(shift__in=shifts, entry__lte=as_of).exclude(pk__in=everyday), as_of=as_of)


def clicker(shifts: Sequence[Shift], *, as_of: int) -> list[Clicked]:
    clicks = Click.objects.filter(in_effect(as_of, through="record"), record__shift__in=shifts)
    sums = clicks.values_list("record__table", "record__shift", "kind").annotate(
        Count("pk"), Sum("record__amount")
    )
    found: dict[tuple[int, int], dict[str, int]] = {}
    for table, shift, kind, entries, amount in sums:
        tally = found.setdefault((table, shift), {"entries": 0, "cash": 0, "plaques": 0})
        tally["entries"] += entries
        tally[kind] += amount
    tables = Table.objects.select_related("currency").filter(pk__in={table for table, _ in found})
    return [
        Clicked(table, shift, **found[table.pk, shift.pk])
        for table in tables
        for shift in shifts
        if (table.pk, shift.pk) in found
    ]
