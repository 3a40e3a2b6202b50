"""Putting drop boxes on tables and taking them off. These run inside other operations."""

from collections.abc import Iterator
from datetime import datetime
from typing import cast

from casino.house.models import Day
from casino.records import journal, notices
from casino.records.issuing import CLOCK_SLACK
from casino.records.models import Record
from casino.refusals import Invalid, Refused
from tables.floor import queries
from tables.floor.models import Box, Cover, DropBox, Period, Table

WAITING = Box.Stage.WAITING


def check_free(number: str, *, table: Table, day: Day, on_paper: bool = False) -> Box | None:
    """Refuse a box that holds other money. An uncounted one from this table and day may go back on.

    A paper may name the box that is on now: it went on earlier than was thought.
    """
    if not number.strip():
        raise Invalid("Give the number of the drop box.", field="box")
    if DropBox.objects.filter(number__iexact=number, active=False).exists():
        raise Refused(f"Box {number} has been taken out of use. Put on another.", field="box")
    use = queries.uncounted_boxes().filter(drop_box__number__iexact=number).first()
    if use and ((use.table_id, use.day_id) != (table.pk, day.pk) or not (on_paper or use.stage == WAITING)):
        place = f"is on {use.table}" if use.stage == Box.Stage.ON_TABLE else "has not been counted"
        raise Refused(f"Box {use} {place}. Put on another, such as {queries.free_box(table)}.", field="box")
    return use


def put_on(table: Table, number: str, *, period: Period, since: datetime) -> None:
    """With no `number`, the box that is on the table stays."""
    box = _use(number, table, period.shift.day) if number else cast(Box, table.box)
    cover(box, period, since=since)
    _leave_on(table, box)


def put_on_earlier(
    table: Table, number: str, *, period: Period, since: datetime, thought: Period | None
) -> list[Period]:
    """The same from paper, when boxes may have been changed since. Returns the periods that it changes.

    `thought` is the period that was taken to hold that time. Boxes put on in it later go into `period`.
    """
    day = period.shift.day
    old = queries.box_at(thought, since) if thought else None
    later = changes_after(thought, since, journal.current().now) if thought else []
    if later and str(later[0].box).casefold() == number.casefold():
        # It went on earlier than was thought, and may have been counted since.
        box = later[0].box
    else:
        box = _use(number, table, day, on_paper=True) if number else cast(Box, old)
    cover(box, period, since=since)
    for each in later:
        cover(journal.put(each.box, day=day), period, since=each.since, replaces=each)
    stayed_on = [] if later or box == old else list(_stayed_on(old, after=period))
    for following in stayed_on:
        for place, each in enumerate(queries.covers_of(following)):
            cover(each.box if place else box, following, since=each.since, replaces=each)
    if table.in_play:
        _leave_on(table, queries.box_at(cast(Period, table.period), None))
    return [period, *stayed_on]


def changes_after(period: Period, moment: datetime, now: datetime) -> list[Cover]:
    return [each for each in queries.covers_of(period)[1:] if moment < each.since <= now + CLOCK_SLACK]


def cover(box: Box, period: Period, *, since: datetime, replaces: Cover | None = None) -> None:
    journal.add(Cover(box=box, period=period, since=since, replaces=replaces))


def take_off(table: Table) -> None:
    if table.box:
        journal.put(table.box, stage=WAITING)
        journal.put(table, box=None)


def _use(number: str, table: Table, day: Day, *, on_paper: bool = False) -> Box:
    if box := check_free(number, table=table, day=day, on_paper=on_paper):
        return box
    drop_box = DropBox.objects.filter(number__iexact=number).first() or _register(number, table)
    return journal.add(Box(drop_box=drop_box, table=table, day=day, stage=WAITING))


def _leave_on(table: Table, box: Box) -> None:
    if table.box_id != box.pk:
        if box.stage != WAITING:
            raise Refused(f"Box {box} has gone to the count, so it cannot still be on {table}.")
        take_off(table)
        journal.put(table, box=journal.put(box, stage=Box.Stage.ON_TABLE))


def _stayed_on(box: Box | None, *, after: Period) -> Iterator[Period]:
    """The following periods into which a shift count left it on."""
    periods = queries.in_order(queries.begun().filter(table=after.table_id, shift__day=after.shift.day_id))
    for period in periods[periods.index(after) + 1 :]:
        first, *changed = queries.covers_of(period)
        if first.box != box or Record.objects.filter(period=period, audience="opening").exists():
            return
        yield period
        if changed:
            return


def _register(number: str, table: Table) -> DropBox:
    drop_box = journal.add(DropBox(number=number, table=table))
    notices.log_change(f"Drop box {number}", f"Added on its first use, at {table}")
    return drop_box
