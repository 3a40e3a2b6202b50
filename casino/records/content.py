"""What a record says. Every page, route, export and PDF reads it here, so blindness holds in each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.text import capfirst

from casino.house import rows
from casino.house.models import Currency, House, Staff
from casino.records import cells, signing
from casino.records.cells import Cell
from casino.records.models import Body, Line, PieceLine, Record, Signature
from casino.records.models.records import make_whole
from casino.records.record_types import RecordType, record_type_of
from casino.records.slots import SignatureSlot
from casino.rules import money

_LINKED = ("replaces", "standing__voided_by__standing", "standing__awaiting", "standing__partner")

PIECE_COLUMNS = ("Value", "Pieces", "Worth")


@dataclass(frozen=True)
class Fact:
    name: str
    label: str
    text: str
    value: Any
    # A column of this form's own body, rather than of the header that all forms share.
    own: bool = False


@dataclass(frozen=True)
class Grid:
    name: str
    heading: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    foot: Sequence[str] | None
    numeric: Sequence[bool]
    data: Any
    # For a column of pieces, each row's value in minor units. None for a kind of line.
    values: Sequence[int] | None = None

    @property
    def aligned(self) -> list[list[tuple[str, bool]]]:
        """The headings and then each row, with whether each cell is a figure."""
        return [list(zip(row, self.numeric, strict=True)) for row in (self.columns, *self.rows)]


@dataclass(frozen=True)
class SlotState:
    slot: SignatureSlot
    signature: Signature | None
    due: bool
    named: Staff | None


@dataclass(frozen=True)
class Content:
    record: Record
    title: str
    facts: Sequence[Fact]
    grids: Sequence[Grid]
    slots: Sequence[SlotState]
    concealed: bool


@dataclass(frozen=True)
class Blank:
    """An empty form: the labels of its facts, its grids with no rows, and its slots."""

    title: str
    facts: Sequence[str]
    grids: Sequence[Grid]
    slots: Sequence[SignatureSlot]


def content_of(record: Record) -> Content:
    return contents_of([record])[0]


def contents_of(records: Iterable[Record]) -> list[Content]:
    """In the order given, as they stand now, in a fixed number of queries for each form among them."""
    with House.remembered():
        keys = [record.pk for record in records]
        fresh = rows.in_bulk(Record, keys)
        make_whole(fresh.values(), *_LINKED)
        parts = _rows_of(list(fresh.values()))
        staff = rows.in_bulk(Staff, {pk for r in fresh.values() for pk in r.standing.named.values()})
        return [_content(fresh[key], parts[key], staff) for key in keys]


def blank(record_type: RecordType) -> Blank:
    own = [cells.label(column) for column in cells.columns(record_type.body)] if record_type.body else []
    grids = [
        *(
            Grid(part, text, PIECE_COLUMNS, [], ("Total", "", ""), [True] * 3, {}, [])
            for part, text in (record_type.blank_parts or record_type.parts).items()
        ),
        *(_line_grid(model, [], None) for model in record_type.lines if record_type.blank_has_lines),
        *(
            Grid("", text, ("In their own words",), [], (), [False], {}, [])
            for text in record_type.blank_passages
        ),
    ]
    asked = record_type.blank_asks or [*own, record_type.amount_label, "Reason"]
    facts = ["Paper number", "Gaming day", "Shift", "Table", "Time", *asked]
    return Blank(record_type.title, facts, grids, record_type.slots_in(House.get()))


def _rows_of(records: Sequence[Record]) -> dict[int, list[Any]]:
    wanted: dict[Any, list[int]] = defaultdict(list)
    for record in records:
        record_type = record_type_of(record)
        figures = (
            []
            if record.standing.concealed
            else [*record_type.lines, *([PieceLine] if record_type.parts else [])]
        )
        for model in filter(None, [record_type.body, *figures]):
            wanted[model].append(record.pk)
    parts: dict[int, list[Any]] = defaultdict(list)
    for model, keys in wanted.items():
        for row in cells.read_rows(model, keys):
            parts[row.record_id].append(row)
    for record_type in {record_type_of(record) for record in records}:
        mine = [
            row for record in records if record_type_of(record) is record_type for row in parts[record.pk]
        ]
        if lines := [row for row in mine if isinstance(row, record_type.lines)]:
            record_type.mask(lines)
    for signature in rows.where(Signature, record_id=[record.pk for record in records]):
        parts[signature.record_id].append(signature)
    return parts


def _content(record: Record, parts: Sequence[Any], staff: dict[int, Staff]) -> Content:
    record_type = record_type_of(record)
    lines = [row for row in parts if isinstance(row, record_type.lines)]
    grids = [
        *_piece_grids(record, [row for row in parts if isinstance(row, PieceLine)]),
        *(
            _line_grid(model, found, record.currency)
            for model in record_type.lines
            if (found := [line for line in lines if type(line) is model])
        ),
    ]
    body = next((row for row in parts if isinstance(row, Body)), None)
    facts = [*_facts(_where_and_when(record)), *_own_facts(record, body), *_facts(_what_and_why(record))]
    slots = _slot_states(record, [row for row in parts if isinstance(row, Signature)], staff)
    return Content(record, record.label, facts, grids, slots, record.standing.concealed)


def _facts(found: Iterable[tuple[str, str, Cell]]) -> list[Fact]:
    return [Fact(name, label, *cell) for name, label, cell in found]


def _where_and_when(record: Record) -> Iterator[tuple[str, str, Cell]]:
    if record.table:
        yield "table", "Table", Cell(record.table.name, record.table.name)
    if record.shift:
        yield "day", "Gaming day", Cell(str(record.shift.day), record.shift.day.date.isoformat())
        yield "shift", "Shift", Cell(record.shift.name, record.shift.name)
    yield "happened_at", "Time", cells.moment(record.happened_at)
    if record.paper_number:
        yield "paper_number", "From paper no.", Cell(record.paper_number, record.paper_number)
        yield "recorded_at", "Entered late at", cells.moment(record.recorded_at)
    yield "author", "Written by", Cell(record.author_name, record.author_name)


def _what_and_why(record: Record) -> Iterator[tuple[str, str, Cell]]:
    if record.currency and record.visible_amount is not None:
        text, value = cells.amount(record.visible_amount, record.currency)
        yield "amount", record_type_of(record).amount_label, Cell(f"{record.currency} {text}", value)
    if record.replaces:
        yield "replaces", record.relation, cells.row_named(record.replaces)
    if record.visible_reason:
        yield "reason", "Reason", Cell(record.reason, record.reason)


def _own_facts(record: Record, body: Body | None) -> Iterator[Fact]:
    if body is None:
        return
    for column in cells.columns(type(body)):
        hidden = record.standing.concealed and cells.is_numeric(column)
        if not hidden and (cell := cells.cell(body, column, record.currency)):
            yield Fact(column.name, cells.label(column), *cell, own=True)


def _piece_grids(record: Record, lines: Sequence[PieceLine]) -> Iterator[Grid]:
    for part, heading in record_type_of(record).parts.items():
        pieces = dict(sorted(((p.value, p.pieces) for p in lines if p.part == part), reverse=True))
        if pieces and record.currency:
            yield _piece_grid(part, heading, pieces, record.currency)


def _piece_grid(part: str, heading: str, pieces: dict[int, int], currency: Currency) -> Grid:
    total, number_format = money.total(pieces), House.get().number_format
    shown = [
        (currency.face(v), money.show(n, 0, number_format), currency.show(v * n)) for v, n in pieces.items()
    ]
    data = {"pieces": {currency.plain(v): n for v, n in pieces.items()}, "total": currency.plain(total)}
    foot = ("Total", "", currency.show(total))
    return Grid(part, heading, PIECE_COLUMNS, shown, foot, [True] * 3, data, list(pieces))


def _line_grid(model: type[Line], lines: Sequence[Line], currency: Currency | None) -> Grid:
    every = cells.columns(model)
    found = [{column.name: cells.cell(line, column, currency) for column in every} for line in lines]
    shown = [column for column in every if not found or any(row[column.name] for row in found)]
    return Grid(
        name=model._meta.db_table,
        heading=capfirst(str(model._meta.verbose_name_plural)),
        columns=[cells.label(column) for column in shown],
        rows=[[cell.text if (cell := row[column.name]) else "" for column in shown] for row in found],
        foot=None,
        numeric=[cells.is_numeric(column) for column in shown],
        data=[{name: cell.value if cell else None for name, cell in row.items()} for row in found],
    )


def _slot_states(record: Record, signatures: Sequence[Signature], staff: dict[int, Staff]) -> list[SlotState]:
    filled = {signature.place: signature for signature in signatures}
    due, named = signing.slots_due(record, signatures), record.standing.named
    return [
        SlotState(slot, filled.get(slot.code), slot in due, staff.get(named.get(slot.code, 0)))
        for slot in signing.all_slots(record, signatures)
    ]
