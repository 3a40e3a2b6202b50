"""A report laid out for printing."""

from casino.records.pdf import Printout
from office.reports import layout, register_rows
from office.reports.holds import SPANS
from office.reports.report import Report

# With more lines of results than this, the periods move back to leave room for exceptions and signatures.
FIRST_PAGE_LINES = 24


def printout(report: Report) -> Printout:
    whole = "Shift" if report.shift else "Day"
    in_full = layout.blocks(report.results, whole=whole)
    by_table = layout.blocks(report.results, whole=whole, by_period=False)
    lines, tables = (sum(len(block.lines) for block in blocks) for blocks in (in_full, by_table))
    context = {
        "report": report,
        "first": in_full if lines <= FIRST_PAGE_LINES else by_table if tables <= FIRST_PAGE_LINES else [],
        "later": in_full if lines > FIRST_PAGE_LINES else [],
        "spans": [label for span, label in SPANS.items() if report.shift or span != "shift"],
        "registers": register_rows.by_register(report.forms, report.house).items(),
    }
    standing = f"revision {report.revision.number}" if report.revision else "provisional"
    title = f"{report.title}, {report.day}, {standing}"
    return Printout("paper/report.html", report.house, title, report.anchor, context)
