"""Recent days, as the manager's home lists them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.db.models import Max

from casino.house.models import Day
from casino.records import journal
from casino.records.models import Revision
from floats.results.queries import Total, results_by_day, totals
from floats.results.to_date import to_date
from office.reports import queries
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
    # The month so far: up to the newest day listed that has been signed off, if one has.
    month: Sequence[Total]
    month_ends: date | None
    # Where the next page begins, if there is one.
    earlier: date | None


def recent(until: date | None = None) -> Recent:
    """Newest first, in the same number of queries however long the history."""
    with journal.snapshot():
        found = list(Day.objects.filter(date__lte=until or date.max).order_by("-date")[: PAGE + 1])
        days = found[:PAGE]
        if not days:
            return Recent([], [], None, None)
        results, exceptions = results_by_day(days), queries.open_exceptions_by_day(days)
        made = Revision.objects.filter(day__in=days, shift=None).values_list("day").annotate(Max("number"))
        revisions, current = dict(made), set(Pit.objects.values_list("shift__day", flat=True))
        lines = [
            DayLine(d, d.pk in current, revisions.get(d.pk), results[d.pk].totals, exceptions.get(d.pk, 0))
            for d in days
        ]
        last = next((day for day in days if day.signed_off is not None), days[0])
        month = totals(to_date(last, since=last.date.replace(day=1)))
        return Recent(lines, month, last.date, found[PAGE].date if len(found) > PAGE else None)
