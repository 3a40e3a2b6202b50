from collections.abc import Sequence
from typing import cast

from casino.house.roles import FLOAT_READERS, FLOOR_READERS
from casino.records import journal
from casino.records.models import Record
from casino.records.places import KEY_HOLDER, PIT_BOSS, VOIDER, WITNESS, Place
from casino.records.registry import Form, body_of
from tables.floor import boxes, queries
from tables.floor.models import Box, BoxChange, Click, Lid, Period, Table


def table_of(record: Record) -> Table:
    return Table.objects.get(pk=cast(int, record.table_id))


class ClickForm(Form):
    code = "click"
    title = "Clicker entry"
    register = "Clicker"
    readers = FLOOR_READERS
    body = Click
    void_is_exception = False
    instead_of_void = None

    def void_places(self, record: Record) -> Sequence[Place]:
        return (VOIDER,)

    def is_settled(self, record: Record) -> bool:
        # Otherwise a strike could make a box that came up short look exact.
        off_the_table = body_of(record, Click).box.stage != Box.Stage.ON_TABLE
        counted = off_the_table or queries.has_ended(cast(Period, record.period))
        return counted and record.standing.effect_entry is not None


class LidForm(Form):
    code = "lid"
    title = "Lid"
    register = "Lids and boxes"
    readers = FLOAT_READERS
    body = Lid
    places = (KEY_HOLDER, WITNESS)
    void_is_exception = False

    def on_effect(self, record: Record) -> None:
        table = table_of(record)
        queries.open_period(table, lid_may_be_locked=True)
        journal.put(table, lid_locked=body_of(record, Lid).locked)


class BoxChangeForm(Form):
    code = "box_change"
    title = "Box change"
    register = "Lids and boxes"
    readers = FLOAT_READERS
    body = BoxChange
    places = (PIT_BOSS, WITNESS)

    def on_effect(self, record: Record) -> None:
        table = table_of(record)
        period = queries.open_period(table, lid_may_be_locked=True)
        since = record.happened_at if record.paper_number else journal.current().now
        boxes.put_on(table, body_of(record, BoxChange).put_on, period=period, since=since)
