"""Reports, registers and single forms laid out for printing. The page lays out its results the same way."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from django.utils import timezone
from django.utils.http import urlencode

from casino.house.models import Currency, House, Staff
from casino.records import journal
from casino.records.attachments.queries import printed_files
from casino.records.content import Fact, Grid, blank, content_of
from casino.records.models import Record, Signature
from casino.records.record_types import RecordType
from casino.records.voids import VoidType
from casino.rules import money
from casino.web.pdf import Printout
from floats.count.record_types import SoftCountType
from floats.results.queries.days import Result, Results, Total
from floats.sheets.record_types import OpeningType
from floats.slips.queries import CREDIT, FILL
from office.reports.queries.records import RecordSnapshot, SignedSlot
from office.reports.queries.reports import Annex, Report, ReportChoice
from office.reports.queries.results import Hold, spans_of
from office.reports.sections import LONG_ROW, Section
from tables.floor.record_types import ClickType

# Lines of results that leave room for the signatures on the first page. An exception takes two of them.
FIRST_PAGE_LINES, ALWAYS_FIRST = 28, 12
# How many digits of drop and win fit across a page.
DIGITS_ACROSS = 62
# Blank rows in each grid, and on a sheet that takes one entry to a line.
BLANK_ROWS = 9
LOG_ROWS = 24

# A span's name and its dates.
SpanHeading = tuple[str, str]


def chosen_printout(choice: ReportChoice) -> Printout:
    return report_printout(choice.report(), choice.annex)


def report_printout(report: Report, annex: Annex | None = None) -> Printout:
    whole = "Shift" if report.shift else "Day"
    in_full = result_blocks(report.results, whole=whole)
    by_table = result_blocks(report.results, whole=whole, by_period=False)
    lines, tables = (sum(len(block.lines) for block in blocks) for blocks in (in_full, by_table))
    room = max(
        ALWAYS_FIRST, FIRST_PAGE_LINES - 2 * len(report.exceptions) - _height_in_lines(report.pit.adjustments)
    )
    context = {
        "report": report,
        "annex": annex,
        "first": in_full if lines <= room else by_table if tables <= room else [],
        "later": in_full if lines > room else [],
        "hold_tables": _hold_tables(report.holds, _headings(report)),
        "registers": registers(report.records, report.house),
    }
    edition = f"revision {report.revision.number}" if report.revision else "provisional"
    title = f"{report.title}, {report.day}, {edition}"
    title += f", managers' edition, annex {annex.number}" if annex else ""
    return Printout("reports/paper/report.html", report.house, title, report.anchor, context)


def _height_in_lines(section: Section) -> int:
    return len(section.rows) + 4 if section.rows else 0


def _headings(report: Report) -> dict[str, SpanHeading]:
    """A sum is called "to date" only where it is the one that other pages give that name."""
    name = (
        "{} with today"
        if not report.is_finished
        else "{} to date"
        if report.with_imports
        else "{}, as played"
    )
    spans = spans_of(report.day.date)
    long = {span: (name.format(span.title()), str(spans[span])) for span in ("month", "year")}
    return {"shift": ("Shift", ""), "day": ("Day", ""), **long}


def _hold_tables(
    holds: Sequence[Hold], headings: dict[str, SpanHeading]
) -> list[tuple[list[SpanHeading], list[Hold]]]:
    """The spans side by side or, where the figures are too long for that, two at a time."""
    if not holds:
        return []
    spans = list(holds[0].spans)
    known = [total for line in holds for total in line.spans.values() if total]
    longest = max(len(str(amount)) for total in known for amount in (total.drop or 0, total.win or 0))
    groups = [spans] if 2 * longest * len(spans) <= DIGITS_ACROSS else [spans[:-2], spans[-2:]]
    return [
        (
            [headings[s] for s in group],
            [replace(line, spans={s: line.spans[s] for s in group}) for line in holds],
        )
        for group in groups
    ]


@dataclass(frozen=True)
class ResultLine:
    result: Result
    # The shift, or what a table's own row covers.
    label: str
    # Of its table's lines.
    is_first: bool
    # It adds up the periods above it.
    is_total: bool = False
    # The table had several periods in this shift, so the time tells them apart.
    shows_time: bool = False

    @property
    def filters(self) -> dict[str, str]:
        """For each figure, the query string of the filters that find its forms in that day's registers."""
        row = self.result
        table = {"table": row.table.name}
        own = table | ({"shift": row.shift.name} if row.shift else {})
        own |= {"period": str(row.period.pk)} if row.period and self.shows_time else {}
        filters = {
            # A shift count, like a box's count, is filed under only one of the periods that it bears on.
            "counts": table | {"register": OpeningType.register},
            "fills": own | {"form": FILL},
            "credits": own | {"form": CREDIT},
            # Tips are known exactly when every box has been counted.
            "drop": own | {"form": ClickType.code}
            if row.tips is None
            else table | {"form": SoftCountType.code},
            "win": own,
        }
        return {figure: urlencode(found) for figure, found in filters.items()}


@dataclass(frozen=True)
class ResultBlock:
    """One currency."""

    total: Total
    lines: Sequence[ResultLine]


def result_blocks(results: Results, *, whole: str, by_period: bool = True) -> list[ResultBlock]:
    """`whole` labels a table's own row. A table with one period needs no second line to repeat it."""
    found = []
    for total in results.totals:
        lines = []
        for row in (row for row in results.tables if row.currency == total.currency):
            periods = [period for period in results.periods if period.table == row.table]
            lines += (
                _table_lines(row, periods, whole) if by_period else [ResultLine(row, whole, is_first=True)]
            )
        found.append(ResultBlock(total, lines))
    return found


def _table_lines(row: Result, periods: Sequence[Result], whole: str) -> list[ResultLine]:
    names = [period.shift.name if period.shift else whole for period in periods]
    repeats = Counter(names)
    lines = [
        ResultLine(period, name, is_first=not position, shows_time=repeats[name] > 1)
        for position, (period, name) in enumerate(zip(periods, names, strict=True))
    ]
    if [(period.drop, period.win, period.basis) for period in periods] != [(row.drop, row.win, row.basis)]:
        lines.append(ResultLine(row, whole, is_first=not lines, is_total=True))
    return lines


@dataclass(frozen=True)
class RegisterRow:
    snapshot: RecordSnapshot
    # What it says besides its summary. A void strikes this through.
    details: Sequence[str]
    # What became of it, and what it replaced.
    history: Sequence[str]
    signers: Sequence[str]

    @property
    def is_long(self) -> bool:
        texts = [self.snapshot.record.summary, *self.details, *self.history, *self.signers]
        return sum(map(len, texts)) > LONG_ROW


@dataclass(frozen=True)
class Register:
    name: str
    rows: list[RegisterRow] = field(default_factory=list)

    @property
    def has_amounts(self) -> bool:
        return any(row.snapshot.record.visible_amount is not None for row in self.rows)


def registers(snapshots: Sequence[RecordSnapshot], house: House) -> list[Register]:
    """The money comes first, and the forms that are about other forms last."""
    found: dict[str, Register] = {}
    for snapshot in snapshots:
        row = RegisterRow(
            snapshot, list(_details(snapshot, house)), list(_history(snapshot)), list(_signers(snapshot))
        )
        name = snapshot.record_type.register
        found.setdefault(name, Register(name)).rows.append(row)
    return sorted(found.values(), key=lambda r: (r.name == VoidType.register, not r.has_amounts, r.name))


def _details(snapshot: RecordSnapshot, house: House) -> Iterator[str]:
    record = snapshot.record
    if snapshot.content.concealed:
        yield "A blind count: its figures are not shown yet."
    if record.currency:
        yield from _pieces(snapshot, record.currency, house.number_format)
    yield from map(_grid_text, snapshot.lines)
    if facts := [fact for fact in snapshot.content.facts if _adds_to(record.summary, fact)]:
        yield " · ".join(f"{fact.label}: {fact.text}" for fact in facts)
    if record.visible_reason and record.reason not in record.summary:
        yield f"Reason: {record.reason}"


def _pieces(snapshot: RecordSnapshot, currency: Currency, number_format: str) -> Iterator[str]:
    previous = None
    for column in snapshot.pieces:
        listed = ", ".join(
            f"{money.show(value, currency.decimals, number_format, trim=True)} × {count}"
            for value, count in column.counts.items()
            if count
        )
        if not snapshot.record.summary.endswith(f": {listed}"):
            text = "the same" if listed and listed == previous else listed or "none"
            yield f"{column.heading}: {text}".replace(" × ", "\u00a0×\u00a0")
        previous = listed


def _adds_to(summary: str, fact: Fact) -> bool:
    """A summary names the float, box or period that a form is about, and often repeats a remark."""
    is_link = isinstance(fact.value, dict)
    return fact.own and not is_link and not (len(fact.text) > 20 and fact.text in summary)


def _grid_text(grid: Grid) -> str:
    def line(row: Sequence[str]) -> str:
        rest = [f"{label.lower()}: {text}" for label, text in zip(grid.columns, row, strict=True) if text][1:]
        return f"{row[0]} ({', '.join(rest)})" if rest else row[0]

    return f"{grid.heading}: {'; '.join(map(line, grid.rows))}"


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


def record_printout(record: Record, *, copy: int, by: Staff) -> Printout:
    with journal.snapshot():
        anchor, snapshot = journal.anchor(), RecordSnapshot.as_of(content_of(record), journal.head().entry)
        files = printed_files(record)
    context = {
        "snapshot": snapshot,
        "files": files,
        "copy": copy,
        "printed_by": str(by),
        "printed_at": timezone.now(),
    }
    return Printout("reports/paper/record.html", House.get(), record.label, anchor, context, files.enclosed)


def print_blank(record_type: RecordType) -> Printout:
    empty = blank(record_type)
    is_log = not (empty.slots or empty.grids)
    context = {"blank": empty, "is_log": is_log, "rows": range(LOG_ROWS if is_log else BLANK_ROWS)}
    return Printout(
        "reports/paper/blank.html", House.get(), f"{record_type.title}, blank", journal.anchor(), context
    )
