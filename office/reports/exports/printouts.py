"""Reports and single forms laid out for printing. The page lays out its results the same way."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from math import ceil
from typing import Any

from django.utils import timezone
from django.utils.http import urlencode

from casino.house.models import House, Staff
from casino.records import journal, levels
from casino.records.attachments.queries import printed_files
from casino.records.content import blank, content_of
from casino.records.models import Record
from casino.records.record_types import RecordType
from casino.web.pdf import Printout
from floats.count.record_types import SoftCountType
from floats.results.queries.days import Result, Results, Total
from floats.sheets.record_types import OpeningType
from floats.slips.queries import CREDIT, FILL
from office.reports.exports.registers import registers
from office.reports.figures import Item, grouped
from office.reports.queries import days
from office.reports.queries.days import ReportedException
from office.reports.queries.records import RecordSnapshot
from office.reports.queries.reports import Annex, Report, ReportChoice, Summary
from office.reports.queries.results import Hold, spans_of
from tables.floor.record_types import ClickType

# As many places as leave most of the first page to the figures.
MOST_PLACES = 24
PLACES_ACROSS, LINES_A_PLACE = 5, 4
# The lines of table that a summary's two pages hold, on Letter paper and in the widest font.
SUMMARY_LINES = 88
# A summary gives each table's floats for so many, and then only drop and win, in two columns.
MOST_IN_FULL, MOST_IN_BRIEF = 32, 90
# Results of no more lines than this leave room for exceptions below them on the first page.
RESULTS_FIRST = 24
MOST_ADJUSTMENTS = 6
# Of an exception's text: the characters on a line, and the most that a summary prints.
EXCEPTION_ACROSS, LONGEST_EXCEPTION = 70, 210
# How many digits of drop and win fit across a page.
DIGITS_ACROSS = 62
# Blank rows in each grid, and on a sheet that takes one entry to a line.
BLANK_ROWS = 9
LOG_ROWS = 24

# A span's name and its dates.
SpanHeading = tuple[str, str]


def chosen_printout(choice: ReportChoice) -> Printout:
    if choice.is_summary:
        return summary_printout(choice)
    return report_printout(choice.report(), choice.annex)


def report_printout(report: Report, annex: Annex | None = None) -> Printout:
    blocks = result_blocks(report.results, whole="Shift" if report.shift else "Day")
    context = {
        **front_page(report),
        "annex": annex,
        "blocks": blocks,
        "results_first": sum(len(block.lines) for block in blocks) <= RESULTS_FIRST,
        "exceptions": report.exceptions,
        "exception_count": len(report.exceptions),
        "hold_tables": _hold_tables(report.holds, _headings(report)),
        "clicker": _side_by_side(report.clicker),
        "registers": registers(sorted(report.records, key=_float_sheets_by_table), report.house),
    }
    return Printout("reports/paper/report.html", report.house, _title(report, annex), report.anchor, context)


def summary_printout(choice: ReportChoice) -> Printout:
    """At most two pages. It says how much it has left to the full edition."""
    with journal.snapshot():
        report = choice.summary()
        raised = levels.gravest_first(days.exceptions(choice.day, choice.shift, as_of=report.entry))
        exceptions = days.acknowledged(raised, as_of=report.entry)
    front, tables = front_page(report), report.results.tables
    blocks = result_blocks(report.results, whole="", by_period=False)
    in_full = blocks if len(tables) <= MOST_IN_FULL else []
    in_brief = [
        (b.total, _side_by_side(b.lines)) for b in blocks if MOST_IN_FULL < len(tables) <= MOST_IN_BRIEF
    ]
    adjustments, adjusted = report.pit.adjustments, {}
    if len(adjustments.rows) > MOST_ADJUSTMENTS:
        by_currency = grouped(adjustments.rows, lambda row: row["currency"])
        adjusted = {currency: sum(row["amount"] for row in own) for currency, own in by_currency.items()}
        adjustments = replace(adjustments, rows=[])
    lines = len(tables) if in_full else sum(len(pairs) for _, pairs in in_brief)
    room = (
        SUMMARY_LINES - lines - 4 * len(blocks) - LINES_A_PLACE * ceil(len(front["places"]) / PLACES_ACROSS)
    )
    room -= 2 * len(adjustments.rows) + 4 * bool(adjustments.rows) + 4 * bool(choice.annex)
    room -= 2 * bool(adjusted) + (2 + 2 * len(report.proof.currencies) if report.proof else 0)
    listed = _as_many_as_fit(exceptions, room)
    context = {
        **front,
        "annex": choice.annex,
        "is_summary": True,
        "blocks": in_full,
        "in_brief": in_brief,
        "results_first": len(tables) <= RESULTS_FIRST,
        "adjustments": adjustments,
        "adjusted": adjusted,
        "exceptions": listed,
        "exception_count": len(exceptions),
        "longest": LONGEST_EXCEPTION,
        "unlisted": len(exceptions) - len(listed),
        "unlisted_open": sum(each.acknowledgement is None for each in exceptions[len(listed) :]),
        "events": [each for each in (report.pit.adjustments, *report.pit.events) if each.rows],
    }
    title = f"{_title(report, choice.annex)}, summary"
    return Printout("reports/paper/summary.html", report.house, title, report.anchor, context)


def front_page(report: Summary) -> dict[str, Any]:
    """Where the signatures are too many for the first page, the earliest handovers give way."""
    places = [(snapshot.record.label, signed) for snapshot in report.signed for signed in snapshot.slots]
    return {"report": report, "places": places[-MOST_PLACES:], "unplaced": len(places[:-MOST_PLACES])}


def _title(report: Summary, annex: Annex | None) -> str:
    edition = f"revision {report.revision.number}" if report.revision else "provisional"
    title = f"{report.title}, {report.day}, {edition}"
    return f"{title}, managers' edition, annex {annex.number}" if annex else title


def _as_many_as_fit(exceptions: Sequence[ReportedException], lines: int) -> Sequence[ReportedException]:
    heights = (
        max(ceil(min(len(each.notice.text), LONGEST_EXCEPTION) / EXCEPTION_ACROSS), 2) for each in exceptions
    )
    return exceptions[: sum(used <= lines for used in accumulate(heights))]


def _side_by_side(rows: Sequence[Item]) -> list[tuple[Item, Item | None]]:
    """The first half down the left, and the rest down the right."""
    half = ceil(len(rows) / 2)
    return [(row, rows[half + n] if half + n < len(rows) else None) for n, row in enumerate(rows[:half])]


def _float_sheets_by_table(snapshot: RecordSnapshot) -> int:
    return (snapshot.record.table_id or 0) if snapshot.record_type.register == OpeningType.register else 0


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


def record_printout(record: Record, *, copy: int | None, by: Staff) -> Printout:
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
