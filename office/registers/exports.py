"""A register as a spreadsheet or on paper: a row for each record. Only figures are numbers."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from django.db.models import QuerySet
from django.utils import timezone

from casino.house.models import House, Shift, Staff
from casino.house.queries import clock_day, cut_over
from casino.records import journal, restores
from casino.records.content import Content, SlotState, contents_of
from casino.records.mentions import day_column
from casino.records.models import LostSerials, Record, Signature, Status
from casino.records.record_types import RECORD_TYPES, record_type_of
from casino.refusals import Invalid
from casino.rules import money
from casino.tabular.writer import Cell, csv_bytes, xlsx_bytes
from casino.web.pdf import Printout
from office.reports.exports.registers import registers
from office.reports.queries.records import RecordSnapshot

MAX_ROWS = 10_000
# A row takes some milliseconds to lay out, and other long PDFs wait meanwhile.
MAX_PRINTED = 500
HEADINGS: list[Cell] = [
    "Form", "Serial", "Status", "Gaming day", "Shift", "Table", "Time", "Summary", "Currency", "Amount",
    "Amount in effect", "Details", "Written by", "Signatures", "Reason", "Paper number", "Replaces",
    "Voided by", "Outcome",
]  # fmt: skip
PIECE_HEADINGS: list[Cell] = ["Record", "Status", "Column", "Currency", "Value", "Pieces", "Worth"]


def export(records: QuerySet[Record], kind: str) -> bytes:
    """Oldest first, as a book is read. A workbook has a second sheet, with a row for each value counted."""
    found = sheets_of(_contents(records, "An export", MAX_ROWS))
    return csv_bytes(found["Records"]) if kind == "csv" else xlsx_bytes(found)


def sheets_of(contents: Sequence[Content]) -> dict[str, list[list[Cell]]]:
    with House.remembered():
        rows = [HEADINGS, *map(_row, contents, _whereabouts(contents))]
    rows += map(_lost_row, restores.lost_beside(content.record for content in contents))
    return {
        "Records": rows,
        "Pieces": [PIECE_HEADINGS, *(row for each in contents for row in _piece_rows(each))],
    }


def printout(records: QuerySet[Record], title: str, asked: Sequence[str], *, by: Staff) -> Printout:
    with journal.snapshot(), House.remembered():
        entry, anchor, house = journal.head().entry, journal.anchor(), House.get()
        contents = _contents(records, "A PDF", MAX_PRINTED)
        snapshots = [RecordSnapshot.as_of(content, entry) for content in contents]
        lost = restores.lost_beside(content.record for content in contents)
    context = {
        "registers": registers(snapshots, house),
        "asked": asked,
        "lost": list(map(restores.in_words, lost)),
        "count": len(snapshots),
        "printed_by": str(by),
        "printed_at": timezone.now(),
    }
    return Printout("registers/paper.html", house, title, anchor, context)


def _contents(records: QuerySet[Record], file: str, most: int) -> list[Content]:
    found = list(records.select_related(None).only("pk").order_by("pk")[: most + 1])
    if len(found) > most:
        raise Invalid(f"{file} holds at most {most:,} records. Choose a register, fewer days or a table.")
    return contents_of(found)


def _whereabouts(contents: Sequence[Content]) -> Iterator[list[Cell]]:
    """Each one's gaming day, shift and table, as the filters find it: by its header, or else by its body."""
    bodies = [{fact.name: fact for fact in content.facts if fact.own} for content in contents]
    shifts = Shift.objects.in_bulk({own["shift"].value["id"] for own in bodies if "shift" in own})
    starts = cut_over()
    for content, own in zip(contents, bodies, strict=True):
        record = content.record
        shift = record.shift or (shifts[own["shift"].value["id"]] if "shift" in own else None)
        if record.shift:
            day = record.shift.day.date.isoformat()
        elif dated := own.get(day_column(record_type_of(record)) or ""):
            day = dated.value
        else:
            day = clock_day(record.happened_at, starts).isoformat()
        table = _named(record.table) or (own["table"].text if "table" in own else None)
        yield [day, shift.name if shift else None, table]


def _row(content: Content, whereabouts: Sequence[Cell]) -> list[Cell]:
    record = content.record
    minor = record.visible_amount
    amount = (
        money.to_major(minor, record.currency.decimals) if record.currency and minor is not None else None
    )
    outcome = next((fact for fact in content.facts if fact.name == "outcome"), None)
    uncounted = outcome is not None and outcome.value in record_type_of(record).uncounted_outcomes
    return [
        record_type_of(record).title,
        record.serial,
        Status(record.status).label,
        *whereabouts,
        timezone.localtime(record.happened_at).isoformat(" ", "seconds"),
        record.summary,
        _named(record.currency),
        amount,
        # The column to add up: a void slip and its reissue must not both count.
        amount if record.status == Status.IN_EFFECT and not uncounted else None,
        "; ".join(_details(content)) or None,
        record.author_name,
        "; ".join(_signed(each, each.signature) for each in content.slots if each.signature) or None,
        record.visible_reason or None,
        record.paper_number or None,
        _named(record.replaces),
        _named(record.standing.voided_by),
        outcome.text if outcome else None,
    ]


def _lost_row(lost: LostSerials) -> list[Cell]:
    cells = {
        "Form": RECORD_TYPES[lost.form].title,
        "Status": "Lost in a restore",
        "Summary": restores.in_words(lost),
    }
    return [cells.get(str(heading)) for heading in HEADINGS]


def _named(row: object) -> str | None:
    return None if row is None else str(row)


def _details(content: Content) -> Iterator[str]:
    if content.concealed:
        yield "A blind count: its figures are concealed"
    yield from (f"{fact.label}: {fact.text}" for fact in content.facts if fact.own)
    for grid in content.grids:
        if grid.values is None:
            rows = [" / ".join(filter(None, row)) for row in grid.rows]
        else:
            rows = [f"{value} × {pieces}" for value, pieces, _ in grid.rows]
        yield f"{grid.heading}: {', '.join(rows)}"


def _signed(state: SlotState, signature: Signature) -> str:
    who = f"{signature.staff_name} ({signature.staff_number})" if signature.staff_number else ""
    manner = "" if signature.manner == Signature.Manner.SIGNED else signature.get_manner_display().lower()
    return f"{state.slot.label}: {', '.join(filter(None, [who, manner]))}"


def _piece_rows(content: Content) -> Iterator[list[Cell]]:
    record = content.record
    for grid in content.grids:
        if grid.values is not None:
            about = [record.label, Status(record.status).label, grid.heading, _named(record.currency)]
            for face, pieces in grid.data["pieces"].items():
                yield [*about, Decimal(face), pieces, Decimal(face) * pieces]
