"""Months and years to date, read from nothing that `verify` leaves unchecked."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from casino.house.models import Currency, Day
from floats.results.queries.days import COUNTED, ESTIMATED, PENDING, Total, daily_lines, known
from office.results.figures import IMPORTED, Row, total
from office.results.queries import imported_rows
from office.results.spans import Span


@dataclass(frozen=True)
class DayResult:
    """A row, with what a played day keeps apart from its drop."""

    row: Row
    tips: int | None = None
    antes: int | None = None


@dataclass(frozen=True)
class TotalToDate(Total):
    # How many of its daily results were imported.
    imported: int


def played(span: Span, *, as_of: int | None = None) -> list[DayResult]:
    lines = daily_lines(list(Day.objects.filter(date__range=span.ends)), as_of=as_of)
    return [
        DayResult(Row(n.date, "", n.table, n.game, n.currency, n.basis, n.drop, n.win), n.tips, n.antes)
        for n in lines
    ]


def imported(span: Span, *, before: date | None, as_of: int | None = None) -> list[DayResult]:
    found = imported_rows(before=before, as_of=as_of).filter(date__range=span.ends)
    return [DayResult(Row._make(values)) for values in found.values_list(*Row._fields)]


def summed(results: Sequence[DayResult], currency: Currency) -> TotalToDate:
    """Of one or more results in this currency. Its basis is the weakest of theirs."""
    whole = total(each.row for each in results)
    done = [each for each in results if each.row.basis != PENDING]
    return TotalToDate(
        currency=currency,
        drop=whole.drop,
        win=whole.win,
        tips=known(each.tips for each in done),
        antes=known(each.antes for each in done),
        basis=max(whole.bases, key=(COUNTED, IMPORTED, ESTIMATED, PENDING).index),
        pending=whole.pending,
        imported=sum(each.row.basis == IMPORTED for each in results),
    )
