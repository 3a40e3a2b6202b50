"""Which shift answers for a wheel or a pouch that has been opened and has to be sealed again."""

from casino.house.models import Shift
from casino.records.issuing import RecordScope
from casino.records.models import Record
from tables.floor import queries
from tables.floor.models import Table


def last_used(table: Table, opened_by: Record) -> Shift | None:
    """The shift in which the table last played, or in which the seal was broken if it has not since."""
    shifts = filter(None, [opened_by.shift, table.period.shift if table.period else None])
    return max(shifts, key=lambda shift: shift.order, default=None)


def where_to_reseal(table: Table, opened_by: Record | None) -> RecordScope:
    """Where the table closed, unless the seal was broken after that, for an opening that never came."""
    if table.pit.shift is None and table.period is None:
        return RecordScope(None, table)
    closed = queries.where_it_closed(table)
    if opened_by and opened_by.shift and closed.shift and opened_by.shift.order > closed.shift.order:
        return queries.where(table)
    return closed
