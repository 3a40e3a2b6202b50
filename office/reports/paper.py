"""A report laid out for printing."""

from collections.abc import Sequence
from dataclasses import replace

from casino.web.pdf import Printout
from office.reports import layout, register_rows
from office.reports.annex import Annex
from office.reports.holds import Hold, spans_of
from office.reports.report import Report
from office.reports.sections import Section

# Lines of results that leave room for the signatures on the first page. An exception takes two of them.
FIRST_PAGE_LINES, ALWAYS_FIRST = 28, 12
# How many digits of drop and win fit across a page.
DIGITS_ACROSS = 62
# A span's name and its dates.
Heading = tuple[str, str]


def printout(report: Report, annex: Annex | None = None) -> Printout:
    whole = "Shift" if report.shift else "Day"
    in_full = layout.blocks(report.results, whole=whole)
    by_table = layout.blocks(report.results, whole=whole, by_period=False)
    lines, tables = (sum(len(block.lines) for block in blocks) for blocks in (in_full, by_table))
    room = max(
        ALWAYS_FIRST, FIRST_PAGE_LINES - 2 * len(report.exceptions) - _lines_of(report.pit.adjustments)
    )
    context = {
        "report": report,
        "annex": annex,
        "first": in_full if lines <= room else by_table if tables <= room else [],
        "later": in_full if lines > room else [],
        "hold_tables": _hold_tables(report.holds, _headings(report)),
        "registers": register_rows.registers(report.forms, report.house),
    }
    standing = f"revision {report.revision.number}" if report.revision else "provisional"
    title = f"{report.title}, {report.day}, {standing}"
    title += f", managers' edition, annex {annex.number}" if annex else ""
    return Printout("paper/report.html", report.house, title, report.anchor, context)


def _lines_of(section: Section) -> int:
    return len(section.rows) + 4 if section.rows else 0


def _headings(report: Report) -> dict[str, Heading]:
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
    holds: Sequence[Hold], headings: dict[str, Heading]
) -> list[tuple[list[Heading], list[Hold]]]:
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
