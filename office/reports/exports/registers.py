"""Forms laid out as the books that they belong to: a line for each, with its count under the chip values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil

from casino.house.models import Currency, House
from casino.records.content import Fact, Grid
from casino.records.models import Signature
from casino.records.voids import VoidType
from casino.rules import money
from office.reports.figures import grouped
from office.reports.queries.records import PieceColumn, RecordSnapshot, SignedSlot
from office.reports.sections import LONG_ROW

# In characters: across a page, across its columns of values, and the least that such a column takes.
PAGE_ACROSS, VALUES_ACROSS, NARROWEST = 130, 66, 4
MM_A_CHARACTER = 1.4
# A list of lines that is no longer than this reads better as a sentence.
SHORT_LIST = 70
MOST_TALLY_COLUMNS = 12
# What is the same on this many forms of a kind, and on all of that kind, is said once.
FEWEST_ALIKE = 5
# The characters that fit in the column of what a form says, where there are no values beside it.
SUMMARY_ACROSS = 100


@dataclass(frozen=True)
class CountLine:
    heading: str
    # Under each of its book's values.
    pieces: Sequence[str]
    worth: int


@dataclass(frozen=True)
class LineTable:
    """A form's own lines. A narrow list is folded into several side by side."""

    heading: str
    # Each column's heading, whether it holds figures, and its share of the width in per cent.
    columns: Sequence[tuple[str, bool, int]]
    rows: Sequence[Sequence[tuple[str, bool]]]


@dataclass(frozen=True)
class RegisterRow:
    snapshot: RecordSnapshot
    # The count that its amount is the worth of, and any others.
    count: CountLine | None
    other_counts: Sequence[CountLine]
    tables: Sequence[LineTable]
    # What it says besides its summary. A void strikes this through.
    details: Sequence[str]
    # What became of it, and what it replaced.
    history: Sequence[str]
    signers: Sequence[str]
    # Its details and signers fit beside its summary.
    is_one_line: bool = False

    @property
    def is_long(self) -> bool:
        texts = [self.snapshot.record.summary, *self.details, *self.history, *self.signers]
        return sum(map(len, texts)) + 20 * sum(len(table.rows) for table in self.tables) > LONG_ROW


@dataclass(frozen=True)
class Tally:
    """The same things counted on many forms, such as colours: forms down, and the things across."""

    heading: str
    # What each cell's figures are.
    legend: str
    columns: Sequence[str]
    # A table's forms share a row where they agree.
    rows: Sequence[tuple[Sequence[RecordSnapshot], Sequence[str]]]


@dataclass(frozen=True)
class Register:
    name: str
    # Only where it counts pieces. Then each currency has a table of its own.
    currency: Currency | None
    # Each value's heading and width in millimetres.
    values: Sequence[tuple[str, str]]
    rows: Sequence[RegisterRow]
    tallies: Sequence[Tally]
    # By a kind of form's title: what all of them say, and who signed them all.
    in_common: dict[str, list[str]]

    @property
    def has_amounts(self) -> bool:
        return bool(self.values) or any(row.snapshot.record.visible_amount is not None for row in self.rows)

    @property
    def summary_span(self) -> int:
        return 1 + len(self.values)

    @property
    def whole_span(self) -> int:
        return 3 + len(self.values) + self.has_amounts


def registers(snapshots: Sequence[RecordSnapshot], house: House) -> list[Register]:
    """The money comes first, and the forms that are about other forms last."""
    books = grouped(snapshots, lambda snapshot: snapshot.record_type.register)

    def place(name: str) -> tuple[bool, bool, str]:
        return name == VoidType.register, all(s.record.visible_amount is None for s in books[name]), name

    found = []
    for name in sorted(books, key=place):
        counted = {each.record.currency for each in books[name] if each.pieces}
        first = min(filter(None, counted), key=lambda currency: currency.pk, default=None)
        by_currency: dict[Currency | None, list[RecordSnapshot]] = {first: []}
        for each in books[name]:
            currency = each.record.currency if each.record.currency in counted else first
            by_currency.setdefault(currency, []).append(each)
        found += [_register(name, currency, own, house) for currency, own in by_currency.items()]
    return found


def _register(
    name: str, currency: Currency | None, snapshots: Sequence[RecordSnapshot], house: House
) -> Register:
    widths = _value_widths(snapshots, currency, house) if currency else {}
    tallies = _tallies(snapshots)
    tallied = {tally.heading for tally in tallies}
    rows = [_row(each, list(widths), tallied, house) for each in snapshots]
    in_common = _in_common(rows)
    room = SUMMARY_ACROSS - sum(width for _, width in widths.values())
    room -= 20 * any(each.record.visible_amount is not None for each in snapshots)
    return Register(
        name,
        currency if widths else None,
        [(face, f"{width * MM_A_CHARACTER:.1f}") for face, width in widths.values()],
        [_without(row, in_common.get(row.snapshot.record_type.title, []), room) for row in rows],
        tallies,
        in_common,
    )


def _in_common(rows: Sequence[RegisterRow]) -> dict[str, list[str]]:
    found = {}
    for title, (first, *rest) in grouped(rows, lambda row: row.snapshot.record_type.title).items():
        said = [*first.details, *first.signers] if len(rest) + 1 >= FEWEST_ALIKE else []
        found[title] = [text for text in said if all(text in (*r.details, *r.signers) for r in rest)]
    return {title: texts for title, texts in found.items() if texts}


def _without(row: RegisterRow, in_common: Sequence[str], room: int) -> RegisterRow:
    details, signers = ([t for t in texts if t not in in_common] for texts in (row.details, row.signers))
    line = " · ".join([row.snapshot.record.summary, *row.history, *details, *signers])
    return replace(row, details=details, signers=signers, is_one_line=len(line) <= room)


def _value_widths(
    snapshots: Sequence[RecordSnapshot], currency: Currency, house: House
) -> dict[int, tuple[str, int]]:
    """Largest first, with their faces. Empty if they would not fit: each count is then a table itself."""
    most: dict[int, int] = {}
    for column in (column for snapshot in snapshots for column in snapshot.pieces):
        most |= {value: max(count, most.get(value, 0)) for value, count in column.counts.items()}
    widths = {}
    for value in sorted(most, reverse=True):
        face = money.show(value, currency.decimals, house.number_format, trim=True)
        widths[value] = face, max(len(face), len(f"{most[value]:,}"), NARROWEST) + 2
    return widths if sum(width for _, width in widths.values()) <= VALUES_ACROSS else {}


def _tallies(snapshots: Sequence[RecordSnapshot]) -> list[Tally]:
    found = []
    every = [(snapshot, grid) for snapshot in snapshots for grid in snapshot.lines]
    for heading, own in grouped(every, lambda each: each[1].heading).items():
        labels = own[0][1].columns
        names = list(dict.fromkeys(row[0] for _, grid in own for row in grid.rows))
        if len(names) <= MOST_TALLY_COLUMNS and all(_is_tally(grid, labels) for _, grid in own):
            alike = grouped(own, lambda each: (each[0].record.table, each[0].status, str(each[1].rows)))
            rows = [([form for form, _ in same], _figures(same[0][1], names)) for same in alike.values()]
            found.append(Tally(heading, " / ".join(labels[1:]).lower(), names, rows))
    return found


def _figures(grid: Grid, names: Sequence[str]) -> list[str]:
    by_name = {name: " / ".join(figure or "–" for figure in figures) for name, *figures in grid.rows}
    return [by_name.get(name, "") for name in names]


def _is_tally(grid: Grid, labels: Sequence[str]) -> bool:
    names = [row[0] for row in grid.rows]
    is_named_once = len(set(names)) == len(names)
    return grid.columns == labels and list(grid.numeric) == [False, True, True] and is_named_once


def _row(snapshot: RecordSnapshot, values: Sequence[int], tallied: set[str], house: House) -> RegisterRow:
    record = snapshot.record
    columns, details = _distinct(snapshot.pieces if values else [])
    counts = [_count_line(column, values, house) for column in columns]
    own = None
    if columns and _add_up_to(record.visible_amount, columns):
        whole = {value: count for column in columns for value, count in column.counts.items()}
        own, counts = _count_line(replace(columns[0], counts=whole), values, house), []
        # Only a form's main part goes without saying: a box may hold nothing but plaques.
        main = next(iter(snapshot.record_type.parts))
        details += [f"{each.heading}: {_faces(snapshot, each)}" for each in columns if each.part != main]
    grids = [
        grid
        for grid in snapshot.content.grids
        if (grid.heading not in tallied if grid.values is None else not values)
    ]
    details += [_grid_text(grid) for grid in grids if _is_short(grid)]
    if snapshot.content.concealed:
        details.append("A blind count: its figures are not shown yet.")
    totals = [f"{count.heading}: {record.currency.show(count.worth)}" for count in counts if record.currency]
    facts = [f"{f.label}: {f.text}" for f in snapshot.content.facts if _adds_to(record.summary, f)]
    details += [text for text in facts if text not in totals]
    if record.visible_reason and record.reason not in record.summary:
        details.append(f"Reason: {record.reason}")
    tables = [_line_table(grid) for grid in grids if not _is_short(grid)]
    return RegisterRow(
        snapshot, own, counts, tables, details, list(_history(snapshot)), list(_signers(snapshot))
    )


def _distinct(columns: Sequence[PieceColumn]) -> tuple[list[PieceColumn], list[str]]:
    """One that only repeats the last is put into words."""
    kept: list[PieceColumn] = []
    repeated = []
    for column in columns:
        if kept and column.counts == kept[-1].counts:
            repeated.append(f"{column.heading}: the same")
        else:
            kept.append(column)
    return kept, repeated


def _add_up_to(amount: int | None, columns: Sequence[PieceColumn]) -> bool:
    """They are the amount's parts, such as notes and plaques, and can share a line."""
    values = [value for column in columns for value in column.counts]
    return len(set(values)) == len(values) and sum(money.total(c.counts) for c in columns) == amount


def _faces(snapshot: RecordSnapshot, column: PieceColumn) -> str:
    grid = next(grid for grid in snapshot.content.grids if grid.name == column.part)
    return ", ".join(f"{face}\u00a0×\u00a0{pieces}" for face, pieces, _ in grid.rows)


def _count_line(column: PieceColumn, values: Sequence[int], house: House) -> CountLine:
    counts = column.counts
    pieces = [
        money.show(counts[value], 0, house.number_format) if value in counts else "" for value in values
    ]
    return CountLine(column.heading, pieces, money.total(counts))


def _adds_to(summary: str, fact: Fact) -> bool:
    """A summary names the float, box or period that a form is about, and often repeats a remark."""
    is_link = isinstance(fact.value, dict)
    is_words = len(fact.text) > 20 or (len(fact.text) > 10 and not any(map(str.isdigit, fact.text)))
    return fact.own and not is_link and not (is_words and fact.text.lower() in summary.lower())


def _is_short(grid: Grid) -> bool:
    return grid.values is None and sum(len(text) + 4 for row in grid.rows for text in row) <= SHORT_LIST


def _grid_text(grid: Grid) -> str:
    def line(row: Sequence[str]) -> str:
        rest = [f"{label.lower()}: {text}" for label, text in zip(grid.columns, row, strict=True) if text][1:]
        return f"{row[0]} ({', '.join(rest)})" if rest else row[0]

    return f"{grid.heading}: {'; '.join(map(line, grid.rows))}"


def _line_table(grid: Grid) -> LineTable:
    heading, *rows = grid.aligned
    widths = [min(max(map(len, texts)), 80) + 4 for texts in zip(grid.columns, *grid.rows, strict=True)]
    depth = ceil(len(rows) / max(PAGE_ACROSS // sum(widths), 1))
    folds = ceil(len(rows) / depth)
    across = max(sum(widths) * folds, PAGE_ACROSS)
    columns = [(*each, 100 * width // across) for each, width in zip(heading, widths, strict=True)]
    folded = [[cell for row in rows[line::depth] for cell in row] for line in range(depth)]
    return LineTable(grid.heading, columns * folds, folded)


def _history(snapshot: RecordSnapshot) -> Iterator[str]:
    record = snapshot.record
    if record.replaces:
        yield f"{record.relation} {record.replaces}."
    if record.paper_number:
        yield f"Entered late, from paper no. {record.paper_number}."
    elif record.is_late and not record.is_correction:
        yield "Added after its period was counted."
    if snapshot.voided_by:
        yield f"Void: see {snapshot.voided_by}."


def _signers(snapshot: RecordSnapshot) -> Iterator[str]:
    if any(signed.signature for signed in snapshot.slots):
        yield from map(_signer, snapshot.slots)
    else:
        yield f"Written by {snapshot.record.author_name}{', not signed' if snapshot.slots else ''}"


def _signer(signed: SignedSlot) -> str:
    given = signed.signature
    if given is None:
        return f"{signed.slot.label}: not signed"
    who = [f"{given.staff_name} ({given.staff_number})"] if given.staff_number else []
    how = [] if given.manner == Signature.Manner.SIGNED else [given.get_manner_display().lower()]
    vouched = [f"vouched for by {given.vouched_by}"] if given.vouched_by else []
    return f"{signed.slot.label}: {', '.join(who + how + vouched)}"
