"""Results by period, table and currency. Each reads a fixed number of queries, however many days it spans."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from django.db.models import QuerySet

from casino.house.models import Day, Shift
from floats.results import figures, ledger
from floats.results.figures import Result, Total, totals
from tables.floor.models import Period, Pit, Table
from tables.floor.queries import in_order

__all__ = ["Result", "Results", "Total", "results", "results_by_day", "totals"]


@dataclass(frozen=True)
class Results:
    periods: list[Result] = field(default_factory=list)
    # One row for each table, over the whole day or shift.
    tables: list[Result] = field(default_factory=list)
    # One row for each table and shift, where they were asked for.
    shifts: list[Result] = field(default_factory=list)

    @property
    def totals(self) -> list[Total]:
        return totals(self.tables)


def results(day: Day, *, shift: Shift | None = None, as_of: int | None = None) -> Results:
    return _by_day(Day.objects.filter(pk=day.pk), shift, as_of).get(day.pk, Results())


def results_by_day(
    days: Iterable[Day], *, by_shift: bool = False, as_of: int | None = None
) -> dict[int, Results]:
    ids = [day.pk for day in days]
    found = _by_day(Day.objects.filter(pk__in=ids), None, as_of, by_shift=by_shift)
    return {pk: found.get(pk, Results()) for pk in ids}


def _by_day(
    days: QuerySet[Day], shift: Shift | None, as_of: int | None, *, by_shift: bool = False
) -> dict[int, Results]:
    book = ledger.read(days, as_of)
    tables = Table.objects.select_related("currency").in_bulk()
    shifts = Shift.objects.filter(day__in=days).select_related("day").in_bulk()
    pits = Pit.objects.in_bulk()
    runs: dict[tuple[int, int], list[Period]] = {}
    for period in Period.objects.filter(shift__day__in=days).order_by("table", "pk"):
        if period.pk in book.first:
            period.table, period.shift = tables[period.table_id], shifts[period.shift_id]
            period.pit = pits[period.pit_id]
            runs.setdefault((period.shift.day_id, period.table_id), []).append(period)

    clicked = {period for period, _ in book.clicks}
    found: dict[int, Results] = {}
    for (day, _), run in runs.items():
        periods = in_order(run)
        # Where nothing was clicked all day, an empty clicker says nothing about the drop.
        in_use = any(period.pk in clicked for period in periods)
        wanted = [period for period in periods if shift is None or period.shift_id == shift.pk]
        if wanted:
            rows = found.setdefault(day, Results())
            rows.tables.append(figures.result(wanted, book, clicker_in_use=in_use, shift=shift))
            for own in dict.fromkeys(period.shift for period in wanted) if by_shift else ():
                part = [period for period in wanted if period.shift == own]
                rows.shifts.append(figures.result(part, book, clicker_in_use=in_use, shift=own))
            for period in wanted:
                row = figures.result([period], book, clicker_in_use=in_use, shift=period.shift)
                rows.periods.append(replace(row, period=period))
    return found
