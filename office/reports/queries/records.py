"""Records as they stood at a report's journal entry, and finding a form to print."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, QuerySet, Sum

from casino.house.models import Currency, Shift, Staff
from casino.house.roles import RESULT_READERS
from casino.records import signing
from casino.records.content import Content, Grid, contents_of
from casino.records.models import Record, Signature, Status
from casino.records.models.records import RecordQuerySet, in_effect
from casino.records.record_types import RECORD_TYPES, RecordType, check_readable, record_type_of
from casino.records.slots import SignatureSlot
from office.reports.queries.days import NoSuchReport
from tables.floor.models import Click, Table

# SQLite takes only so many values in one statement.
BATCH = 900
# A shift has hundreds of these, and the report has tables of its own for what they come to.
EVERYDAY = (
    *("click", "hourly_estimate", "incident", "seating", "rating", "cash_out", "desk_buy_in"),
    "currency_exchange",
    *("colour_mark_up", "colour_re_mark", "colour_cash_in", "colour_top_up"),
)


@dataclass(frozen=True)
class SignedSlot:
    """A slot, and its signature if it had one by then."""

    slot: SignatureSlot
    signature: Signature | None


@dataclass(frozen=True)
class PieceColumn:
    """One column of chips, plaques or notes, by value in minor units."""

    part: str
    heading: str
    counts: dict[int, int]


@dataclass(frozen=True)
class RecordSnapshot:
    """A record with the status and the signatures that it had at one journal entry."""

    content: Content
    status: Status
    slots: Sequence[SignedSlot]
    voided_by: Record | None

    @classmethod
    def as_of(cls, content: Content, entry: int) -> "RecordSnapshot":
        record, standing = content.record, content.record.standing
        given = {p.slot.code: p.signature for p in content.slots if p.signature}
        given = {code: signature for code, signature in given.items() if signature.entry <= entry}
        slots = [
            SignedSlot(slot, given.get(slot.code)) for slot in signing.all_slots(record, list(given.values()))
        ]
        if standing.void_entry is not None and standing.void_entry <= entry:
            return cls(content, Status.VOID, slots, standing.voided_by)
        if standing.effect_entry is not None and standing.effect_entry <= entry:
            return cls(content, Status.IN_EFFECT, slots, None)
        return cls(content, Status.PENDING, slots, None)

    @property
    def record(self) -> Record:
        return self.content.record

    @property
    def record_type(self) -> RecordType:
        return record_type_of(self.record)

    @property
    def pieces(self) -> list[PieceColumn]:
        return [
            PieceColumn(
                grid.name, grid.heading, dict(zip(grid.values, grid.data["pieces"].values(), strict=True))
            )
            for grid in self.content.grids
            if grid.values is not None
        ]

    @property
    def lines(self) -> list[Grid]:
        return [grid for grid in self.content.grids if grid.values is None]


@dataclass(frozen=True)
class ClickerTotal:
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


def shared_records() -> RecordQuerySet:
    """One report serves all its readers, so it holds only what every one of them may see."""
    codes = [code for code, each in RECORD_TYPES.items() if each.readers >= RESULT_READERS]
    return Record.objects.filter(audience__in=codes).order_by("pk")


def snapshots(records: QuerySet[Record], *, as_of: int) -> list[RecordSnapshot]:
    found = list(records.only("pk"))
    batches = (found[start : start + BATCH] for start in range(0, len(found), BATCH))
    return [RecordSnapshot.as_of(content, as_of) for batch in batches for content in contents_of(batch)]


def reported_records(shifts: Sequence[Shift], *, as_of: int) -> list[RecordSnapshot]:
    """Everyday records are left out, unless they are void, late or waiting for a signature."""
    everyday = Record.objects.in_effect(as_of).filter(
        shift__in=shifts, form__in=EVERYDAY, place_codes="", paper_number=""
    )
    return snapshots(
        shared_records().filter(shift__in=shifts, entry__lte=as_of).exclude(pk__in=everyday), as_of=as_of
    )


def clicker_totals(shifts: Sequence[Shift], *, as_of: int) -> list[ClickerTotal]:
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
        ClickerTotal(table, shift, **found[table.pk, shift.pk])
        for table in tables
        for shift in shifts
        if (table.pk, shift.pk) in found
    ]


def find_record(pk: int, *, by: Staff) -> Record:
    record = Record.objects.filter(pk=pk).first()
    if record is None:
        raise NoSuchReport("There is no such form. Look for it in the registers.")
    check_readable(by, record)
    return record


def find_blank_form(code: str) -> RecordType:
    forms = {each.code: each for each in blank_forms()}
    if code not in forms:
        raise NoSuchReport(f"No form is called “{code[:40]}”. There are: {', '.join(sorted(forms))}.")
    return forms[code]


def blank_forms() -> list[RecordType]:
    return [each for each in RECORD_TYPES.values() if each.has_blank]
