from django.utils import timezone

from casino.house.models import Day, House, Staff
from casino.house.roles import RESULT_READERS
from casino.records import journal
from casino.web.pdf import Printout
from floats.results.queries.hours import table_report
from tables.floor.models import Table

# While the table is in play, so that the sheet can be carried on by hand.
BLANK_ROWS = 6


def print_sheet(table: Table, day: Day, *, by: Staff) -> Printout:
    with journal.snapshot():
        anchor, sheet = journal.anchor(), table_report(table, day)
    context = {
        "sheet": sheet,
        "shows_results": by.holds(RESULT_READERS),
        "blank_rows": range(BLANK_ROWS),
        "printed_by": str(by),
        "printed_at": timezone.now(),
    }
    return Printout("hourly/paper.html", House.get(), f"Table report, {table}, {day}", anchor, context)
