"""Putting drop boxes on tables and taking them off. These run inside other operations."""

from datetime import datetime

from casino.house.models import Day
from casino.records import journal, notices
from casino.refusals import Invalid, Refused
from tables.floor import queries
from tables.floor.models import Box, Cover, DropBox, Period, Table


def check_free(number: str, *, table: Table, day: Day) -> Box | None:
    """Refuse a box that holds other money. An uncounted one from this table and day may go back on."""
    if not number.strip():
        raise Invalid("Give the number of the drop box.", field="box")
    if DropBox.objects.filter(number__iexact=number, active=False).exists():
        raise Refused(f"Box {number} has been taken out of use. Put on another.", field="box")
    use = queries.uncounted_boxes().filter(drop_box__number__iexact=number).first()
    if use and (use.table_id, use.day_id, use.stage) != (table.pk, day.pk, Box.Stage.WAITING):
        place = f"is on {use.table}" if use.stage == Box.Stage.ON_TABLE else "has not been counted"
        raise Refused(f"Box {use} {place}. Put on another, such as {queries.free_box(table)}.", field="box")
    return use


def put_on(table: Table, number: str, *, period: Period, since: datetime) -> None:
    box = check_free(number, table=table, day=period.shift.day)
    take_off(table)
    if box:
        journal.put(box, stage=Box.Stage.ON_TABLE)
    else:
        drop_box = DropBox.objects.filter(number__iexact=number).first() or _register(number, table)
        box = journal.add(Box(drop_box=drop_box, table=table, day=period.shift.day, stage=Box.Stage.ON_TABLE))
    journal.put(table, box=box)
    cover(box, period, since=since)


def cover(box: Box, period: Period, *, since: datetime) -> None:
    journal.add(Cover(box=box, period=period, since=since))


def take_off(table: Table) -> None:
    if table.box:
        journal.put(table.box, stage=Box.Stage.WAITING)
        journal.put(table, box=None)


def _register(number: str, table: Table) -> DropBox:
    drop_box = journal.add(DropBox(number=number, table=table))
    notices.log_change(f"Drop box {number}", f"Added on its first use, at {table}")
    return drop_box
