"""When each of a table's dated rules comes into force.

Most hold from when they were written. Those for a later gaming day wait until the table gets to that day:
with the count or the opening that takes it there or, while it stands closed, at the cut-over.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import cast

from django.utils import timezone

from casino.records.issuing import CLOCK_SLACK
from tables.floor.models import Posting
from tables.floor.queries import begun_periods
from tables.payouts.models import TableRules


def start_of(row: TableRules) -> datetime:
    """For a row that still waits, the earliest that it is now expected."""
    if row.from_day is None:
        return row.since
    periods = begun_periods().filter(table=row.table_id).order_by("pk")
    starts = periods.values_list("started_at", flat=True)
    reached = starts.filter(shift__day__date__gte=row.from_day).first()
    start = cast(datetime, row.cut_over)
    if earlier := starts.filter(shift__day__date__lt=row.from_day).last():
        closings = Posting.objects.filter(
            table=row.table_id, source=Posting.Source.CLOSING, since__gte=earlier
        )
        closed = closings.order_by("since").values_list("since", flat=True).first()
        start = max(start, closed or reached or timezone.now() + CLOCK_SLACK)
    return max(row.since, min(start, reached or start))


def is_upcoming(row: TableRules, start: datetime) -> bool:
    # A row that holds from when it was written is in force even if the clock has since been put back.
    return row.from_day is not None and start > timezone.now()


def timeline(rows: Iterable[TableRules]) -> list[tuple[datetime, TableRules]]:
    """One table's rows with their starts, oldest first, without any that were overtaken as they waited."""
    line: list[tuple[datetime, TableRules]] = []
    for row in rows:
        start = start_of(row)
        line = [(at, older) for at, older in line if at < start or older.from_day is None]
        line.append((start, row))
    return line
