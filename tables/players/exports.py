"""A day's cash log as CSV: a row for each sum of cash, beside its player's totals. It holds no identity."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal

from django.http import HttpResponse
from django.utils import timezone

from casino.rules import money
from casino.tabular.writer import Cell
from casino.web.downloads import csv_download
from tables.players.queries.cash import CashDay

HEADINGS = (
    "day player_id player time place form written_by currency cash_in cash_out day_in day_out flagged "
    "method other_in other_out"
)


def cash_log_file(day: date, log: Sequence[CashDay]) -> HttpResponse:
    rows = (line for row in log for line in _lines(row))
    return csv_download(f"cash-log-{day}.csv", [HEADINGS.split(), *rows])


def _lines(row: CashDay) -> Iterator[list[Cell]]:
    def major(minor: int) -> Decimal:
        return money.to_major(minor, row.currency.decimals)

    totals = (major(row.cash_in), major(row.cash_out), "yes" if row.flagged else "no")
    for each in row.movements:
        who = (row.day.isoformat(), row.person.id or None, row.person.name)
        what = (f"{timezone.localtime(each.at):%Y-%m-%d %H:%M}", each.place, each.label, each.written_by)
        ways = (None, major(each.amount)) if each.is_out else (major(each.amount), None)
        cash, other = ((None, None), ways) if each.method else (ways, (None, None))
        yield [*who, *what, row.currency.code, *cash, *totals, each.method or None, *other]
