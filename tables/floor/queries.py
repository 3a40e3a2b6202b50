"""Where a table stands: its shift, its period and its box."""

from collections.abc import Iterable
from datetime import datetime
from itertools import count

from django.db.models import Exists, OuterRef, Q, QuerySet

from casino.house import rows
from casino.house.models import Shift
from casino.records.issuing import RecordScope
from casino.records.models import Record
from casino.refusals import Refused
from tables.floor.models import Box, Cover, DropBox, Period, Phase, Pit, Table

_BUSY = {
    Phase.CLOSED: "is closed. Open it first.",
    Phase.OPENING: "is not open yet. Finish signing its opening sheet.",
    Phase.COUNTING: "is being counted. Sign the shift count, or void it.",
    Phase.CLOSING: "is closing. Sign the closing sheets, or void them.",
}


def pit_shift(pit: Pit) -> Shift:
    if pit.shift is None:
        raise Refused(f"No gaming day has been started in {pit}. Start one from the board.")
    return pit.shift


def furthest_shift(*, signed_off_too: bool = False) -> Shift | None:
    """That of the pit which is furthest on, for what belongs to no pit."""
    pits = Pit.objects.filter(active=True).select_related("shift__day")
    shifts = [pit.shift for pit in pits if pit.shift and (signed_off_too or pit.shift.day.signed_off is None)]
    return max(shifts, key=lambda shift: shift.order, default=None)


def current_shift(table: Table) -> Shift:
    """An open table's period decides. A closed one follows its pit, but never goes back in time."""
    if table.period and table.in_play:
        return table.period.shift
    shifts = [pit_shift(table.pit), *([table.period.shift] if table.period else [])]
    return max(shifts, key=lambda shift: shift.order)


def where(table: Table) -> RecordScope:
    """What a record made at this table now belongs to."""
    return RecordScope(current_shift(table), table, table.period if table.in_play else None)


def where_it_closed(table: Table) -> RecordScope:
    """For tidying up after a close, which stays in the table's own shift until that day is signed off."""
    if table.period and not table.in_play and table.period.shift.day.signed_off is None:
        return RecordScope(table.period.shift, table, table.period)
    return where(table)


def open_period(table: Table, *, lid_may_be_locked: bool = False) -> Period:
    rows.follow(table, "period", "shift", "day")
    rows.follow(table, "currency")
    if table.phase != Phase.OPEN or table.period is None:
        raise Refused(f"{table} {_BUSY[Phase(table.phase)]}")
    if table.lid_locked and not lid_may_be_locked:
        raise Refused(f"The lid of {table} is locked. Unlock it first.")
    return table.period


def has_ended(period: Period) -> bool:
    table = Table.objects.get(pk=period.table_id)
    return table.period_id != period.pk or not table.in_play


def begun() -> QuerySet[Period]:
    """Periods whose first count is in effect."""
    return Period.objects.filter(Exists(Cover.objects.standing().filter(period=OuterRef("pk"))))


def periods_of(table: Table, *, most: int = 12) -> QuerySet[Period]:
    return begun().filter(table=table).select_related("table", "shift__day").order_by("-pk")[:most]


def in_order(periods: Iterable[Period]) -> list[Period]:
    """One table's, as they followed each other."""
    ordered: list[Period] = []
    for period in sorted(periods, key=lambda each: each.pk):
        keys = [each.pk for each in ordered]
        ordered.insert(
            keys.index(period.followed_by_id) if period.followed_by_id in keys else len(keys), period
        )
    return sorted(ordered, key=lambda period: period.shift.order)


def covers_of(period: Period) -> list[Cover]:
    """In the order in which the boxes went on."""
    covers = rows.where(Cover, period_id=period.pk)
    return covers if len(covers) == 1 else list(Cover.objects.standing().filter(period=period))


def box_at(period: Period, moment: datetime | None) -> Box:
    """The box that was on at a paper's time. With none, the period's last, whatever the clock says."""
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


def pending_at(table: Table, *forms: str) -> QuerySet[Record]:
    return Record.objects.pending().filter(Q(form__in=forms) if forms else Q(), table=table).order_by("pk")
