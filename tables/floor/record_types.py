from collections.abc import Callable, Sequence
from typing import ClassVar, cast

from casino.house import rows
from casino.house.models import Shift
from casino.house.roles import FLOAT_READERS, FLOOR_READERS
from casino.records import journal
from casino.records.issuing import other_version
from casino.records.models import Record, Status
from casino.records.record_types import RecordType, SubmissionLink, body_of
from casino.records.slots import KEY_HOLDER, PIT_BOSS, VOIDER, WITNESS, SignatureSlot
from casino.refusals import Refused
from tables.floor import boxes, carrying, periods, queries, seats
from tables.floor.models import Box, BoxChange, Click, Lid, Period, Table


def table_of(record: Record) -> Table:
    return Table.objects.get(pk=cast(int, record.table_id))


class ClickType(carrying.TimedType):
    code = "click"
    title = "Clicker entry"
    register = "Clicker"
    readers = FLOOR_READERS
    body = Click
    blank_asks = ("Amount", "Cash or plaques", "Player")
    void_is_exception = False
    instead_of_void = None
    # Each is called when cash, or a player's buy-in, comes into effect or goes out. The cash log adds itself.
    watchers: ClassVar[list[Callable[[Click], None]]] = []
    # Each gives the other shifts whose reports count a stay's buy-ins. The ratings add themselves.
    counted_in: ClassVar[list[Callable[[int], Sequence[Shift]]]] = []

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        return (VOIDER,)

    def box_of(self, record: Record) -> Box:
        return body_of(record, Click).box

    def is_settled(self, record: Record) -> bool:
        # Otherwise a strike could make a box that came up short look exact.
        off_the_table = body_of(record, Click).box.stage != Box.Stage.ON_TABLE
        counted = off_the_table or queries.has_ended(cast(Period, record.period))
        return counted and record.standing.effect_entry is not None

    def touches(self, record: Record) -> Sequence[Shift]:
        versions = [record, *([record.replaces] if record.replaces else [])]
        stays = {rows.by_key(Click, each.pk).seat_id for each in versions}
        others = [shift for seat in stays if seat for find in self.counted_in for shift in find(seat)]
        return [*super().touches(record), *others]

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        if record.status != Status.IN_EFFECT or record.standing.awaiting_id or other_version(record):
            return []
        return [SubmissionLink(self.code, "Correct", {"table": str(record.table), "replaces": record.pk})]

    def on_effect(self, record: Record) -> None:
        self._tell(record)

    def on_correction(self, record: Record, replaced: Record) -> None:
        self.on_void(replaced)
        self._tell(record)

    def on_void(self, record: Record) -> None:
        self.on_abandon(record)
        self._tell(record)

    def on_abandon(self, record: Record) -> None:
        if seat := body_of(record, Click).seat:
            seats.give_up_if_empty(seat)

    def on_correction_abandoned(self, record: Record) -> None:
        self.on_abandon(record)

    def _tell(self, record: Record) -> None:
        click = rows.by_key(Click, record.pk)
        for watcher in self.watchers if click.cash_day else []:
            watcher(click)


class LidType(RecordType):
    code = "lid"
    title = "Lid"
    register = "Lids and boxes"
    readers = FLOAT_READERS
    body = Lid
    slots = (KEY_HOLDER, WITNESS)
    void_is_exception = False

    def on_effect(self, record: Record) -> None:
        table = table_of(record)
        queries.open_period(table, lid_may_be_locked=True)
        journal.put(table, lid_locked=body_of(record, Lid).locked)


class BoxChangeType(RecordType):
    code = "box_change"
    title = "Box change"
    register = "Lids and boxes"
    readers = FLOAT_READERS
    body = BoxChange
    slots = (PIT_BOSS, WITNESS)

    def on_effect(self, record: Record) -> None:
        table, number = table_of(record), body_of(record, BoxChange).put_on
        if record.paper_number:
            period = cast(Period, record.period)
            holding = periods.spans_holding(record.happened_at, journal.current().now, table=table)
            if period not in [span.period for span in holding]:
                raise Refused(
                    f"{table} has been counted since {record} was written, and {period.shift} no longer "
                    "holds its time. Void it, and enter its paper again."
                )
            if queries.has_ended(period):
                carrying.check_manager_signs(record)
            carrying.put_on(record, table, number, period=period, thought=period)
        else:
            period = queries.open_period(table, lid_may_be_locked=True)
            boxes.put_on(table, number, period=period, since=journal.current().now)
