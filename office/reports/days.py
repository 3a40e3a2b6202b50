"""Recent days, as the manager's home lists them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.db.models import Max

from casino.house.models import Currency, Day
from casino.house.queries import first_day
from casino.records import journal
from casino.records.models import Revision
from floats.results.queries.days import Total, results_by_day
from office.reports import queries
from office.results import to_date
from office.results.figures import grouped
from office.results.spans import Calendar, Span, month_end
from office.results.to_date import TotalToDate
from tables.floor.models import Pit

PAGE = 14


@dataclass(frozen=True)
class DayLine:
    day: Day
    # A pit is still on one of its shifts.
    is_current: bool
    revision: int | None
    totals: Sequence[Total]
    open_exceptions: int


@dataclass(frozen=True)
class Recent:
    lines: Sequence[DayLine]
    # The overview's month to date or, on an earlier page, the month up to where that page begins.
    month: Sequence[TotalToDate]
    month_span: Span
    # Where the next page begins, if there is one.
    earlier: date | None

    @property
    def month_title(self) -> str:
        is_whole = self.month_span.until == month_end(self.month_span.until)
        return f"{'Month' if is_whole else 'Month to date'}, {self.month_span}"


def recent(until: date | None = None) -> Recent:
    """Newest first, in the same number of queries however long the history."""
    with journal.snapshot():
        found = list(Day.objects.filter(date__lte=until or date.max).order_by("-date")[: PAGE + 1])
        days = found[:PAGE]
        results, exceptions = results_by_day(days), queries.open_exceptions_by_day(days)
        made = Revision.objects.filter(day__in=days, shift=None).values_list("day").annotate(Max("number"))
        revisions, current = dict(made), set(Pit.objects.values_list("shift__day", flat=True))
        lines = [
            DayLine(d, d.pk in current, revisions.get(d.pk), results[d.pk].totals, exceptions.get(d.pk, 0))
            for d in days
        ]
        last = min(until or date.max, Calendar.read().finished)
        span = Span(last.replace(day=1), last)
        return Recent(lines, _month(span), span, found[PAGE].date if len(found) > PAGE else None)


def _month(span: Span) -> list[TotalToDate]:
    found = to_date.played(span) + to_date.imported(span, before=first_day())
    by_currency = grouped(found, lambda each: each.row.currency)
    return [
        to_date.summed(by_currency[pk], c)
        for pk, c in sorted(Currency.objects.in_bulk().items())
        if pk in by_currency
    ]
