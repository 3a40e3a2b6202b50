"""Which drop box was on a table, and which are free."""

from datetime import datetime
from itertools import count

from django.db.models import QuerySet

from casino.house import rows
from tables.floor.models import Box, Cover, DropBox, Period, Table


def covers_of(period: Period) -> list[Cover]:
    """In the order in which the boxes went on."""
    covers = rows.where(Cover, period_id=period.pk)
    return covers if len(covers) == 1 else list(Cover.objects.standing().filter(period=period))


def box_at(period: Period, moment: datetime | None) -> Box:
    """The box that was on at `moment`. With no moment, the period's last, whatever the clock says."""
    covers = covers_of(period)
    on_then = next((each for each in reversed(covers) if moment is None or each.since <= moment), covers[0])
    return rows.by_key(Box, on_then.box_id)


def uncounted_boxes() -> QuerySet[Box]:
    return Box.objects.filter(stage__in=[Box.Stage.ON_TABLE, Box.Stage.WAITING, Box.Stage.COUNTING])


def free_box(table: Table) -> str:
    """The number to propose: one of the table's own that is empty, else a new one after its name."""
    own = DropBox.objects.filter(table=table, active=True)
    if box := own.exclude(pk__in=uncounted_boxes().values("drop_box")).first():
        return box.number
    known = {number.upper() for number in DropBox.objects.values_list("number", flat=True)}
    return next(number for n in count(1) if (number := f"{table}-{n}").upper() not in known)
