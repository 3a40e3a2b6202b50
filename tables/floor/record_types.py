"""The clicker, the lid and the box change, and what every record that changes a drop box does on effect.

A count or a box change from paper may be entered after later records. Those are then moved to the period
and the box that their times give.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, cast

from django.dispatch import Signal

from casino.house import rows
from casino.house.models import Day, Shift
from casino.house.roles import FLOAT_READERS, FLOOR_READERS
from casino.records import journal, notices
from casino.records.issuing import CLOCK_SLACK, RecordScope, original_of, other_version, time_of
from casino.records.models import Record, Status
from casino.records.moves import Move, check_movable, move
from casino.records.record_types import RECORD_TYPES, RecordType, SubmissionLink, body_of, record_type_of
from casino.records.revisions import revise
from casino.records.slots import KEY_HOLDER, MANAGER, PIT_BOSS, VOIDER, WITNESS, SignatureSlot
from casino.refusals import Invalid, Refused
from tables.floor.models import Box, BoxChange, Click, Cover, DropBox, Lid, Period, Seat, Table
from tables.floor.queries.boxes import box_at, covers_of, free_box, uncounted_boxes
from tables.floor.queries.periods import (
    ENDINGS,
    begun_periods,
    has_ended,
    open_period,
    periods_in_order,
    spans_holding,
)

# The counts that end a period, and what is then done with its float.
AT_THE_END = (*ENDINGS, "chip_summary", "exchange", "float_return")
# Sent with `click` when cash, or a player's buy-in, comes into effect or goes out of it.
click_changed = Signal()
# Sent with `seat_id`. Each receiver returns the other shifts whose reports count that stay's buy-ins.
seat_shifts_requested = Signal()


def table_of(record: Record) -> Table:
    return rows.by_key(Table, cast(int, record.table_id))


class TimedType(RecordType):
    """A record type whose time says which period, and which drop box, it belongs to."""

    moves = True

    def box_of(self, record: Record) -> Box | None:
        return None


class ClickType(TimedType):
    code = "click"
    title = "Clicker entry"
    register = "Clicker"
    readers = FLOOR_READERS
    body = Click
    blank_asks = ("Amount", "Cash or plaques", "Player")
    void_is_exception = False
    instead_of_void = None

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        return (VOIDER,)

    def box_of(self, record: Record) -> Box:
        return body_of(record, Click).box

    def is_settled(self, record: Record) -> bool:
        # Otherwise voiding a click could make a box that came up short look exact.
        off_the_table = body_of(record, Click).box.stage != Box.Stage.ON_TABLE
        counted = off_the_table or has_ended(cast(Period, record.period))
        return counted and record.standing.effect_entry is not None

    def touches(self, record: Record) -> Sequence[Shift]:
        versions = [record, *([record.replaces] if record.replaces else [])]
        stays = {rows.by_key(Click, each.pk).seat_id for each in versions}
        answers: list[tuple[Any, Any]] = [
            answer for seat in stays if seat for answer in seat_shifts_requested.send(None, seat_id=seat)
        ]
        return [*super().touches(record), *(shift for _, shifts in answers for shift in shifts)]

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        if record.status != Status.IN_EFFECT or record.standing.awaiting_id or other_version(record):
            return []
        return [SubmissionLink(self.code, "Correct", {"table": str(record.table), "replaces": record.pk})]

    def on_effect(self, record: Record) -> None:
        self._send_changed(record)

    def on_correction(self, record: Record, replaced: Record) -> None:
        self.on_void(replaced)
        self._send_changed(record)

    def on_void(self, record: Record) -> None:
        self.on_abandon(record)
        self._send_changed(record)

    def on_abandon(self, record: Record) -> None:
        if seat := body_of(record, Click).seat:
            free_seat_if_empty(seat)

    def on_correction_abandoned(self, record: Record) -> None:
        self.on_abandon(record)

    def _send_changed(self, record: Record) -> None:
        click = rows.by_key(Click, record.pk)
        if click.cash_day:
            click_changed.send(None, click=click)


def free_seat_if_empty(seat: Seat) -> None:
    """A buy-in put down to the wrong player must not leave them sitting there."""
    bought = Click.objects.filter(seat=seat).exclude(record__standing__status=Status.VOID)
    if seat.stage != Seat.Stage.RATED and seat.chips_in is None and not bought.exists():
        journal.put(seat, stage=Seat.Stage.EMPTY)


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
        open_period(table, lid_may_be_locked=True)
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
            holding = spans_holding(record.happened_at, journal.current().now, table=table)
            if period not in [span.period for span in holding]:
                raise Refused(
                    f"{table} has been counted since {record} was written, and {period.shift} no longer "
                    "holds its time. Void it, and enter its paper again."
                )
            if has_ended(period):
                _check_manager_signs(record)
            put_box_on_from_paper(record, table, number, period=period, assumed=period)
        else:
            period = open_period(table, lid_may_be_locked=True)
            put_box_on(table, number, period=period, since=journal.current().now)


# Putting drop boxes on and taking them off


def check_box_free(number: str, *, table: Table, day: Day, on_paper: bool = False) -> Box | None:
    """Refuse a box that holds other money. An uncounted one from this table and day may go back on.

    A paper may name the box that is on now: it went on earlier than was thought.
    """
    if not number.strip():
        raise Invalid("Give the number of the drop box.", field="box")
    if DropBox.objects.filter(number__iexact=number, active=False).exists():
        raise Refused(f"Box {number} has been taken out of use. Put on another.", field="box")
    use = uncounted_boxes().filter(drop_box__number__iexact=number).first()
    if use and (
        (use.table_id, use.day_id) != (table.pk, day.pk) or not (on_paper or use.stage == Box.Stage.WAITING)
    ):
        place = f"is on {use.table}" if use.stage == Box.Stage.ON_TABLE else "has not been counted"
        raise Refused(f"Box {use} {place}. Put on another, such as {free_box(table)}.", field="box")
    return use


def put_box_on(table: Table, number: str, *, period: Period, since: datetime) -> None:
    """With no `number`, the box that is on the table stays."""
    box = _box_for(number, table, period.shift.day) if number else cast(Box, table.box)
    add_cover(box, period, since=since)
    _leave_on(table, box)


def take_box_off(table: Table) -> None:
    if table.box:
        journal.put(table.box, stage=Box.Stage.WAITING)
        journal.put(table, box=None)


def add_cover(box: Box, period: Period, *, since: datetime, replaces: Cover | None = None) -> None:
    journal.add(Cover(box=box, period=period, since=since, replaces=replaces))


def _box_for(number: str, table: Table, day: Day, *, on_paper: bool = False) -> Box:
    if box := check_box_free(number, table=table, day=day, on_paper=on_paper):
        return box
    drop_box = DropBox.objects.filter(number__iexact=number).first()
    if drop_box is None:
        drop_box = journal.add(DropBox(number=number, table=table))
        notices.log_change(f"Drop box {number}", f"Added on its first use, at {table}")
    return journal.add(Box(drop_box=drop_box, table=table, day=day, stage=Box.Stage.WAITING))


def _leave_on(table: Table, box: Box) -> None:
    if table.box_id != box.pk:
        if box.stage != Box.Stage.WAITING:
            raise Refused(f"Box {box} has gone to the count, so it cannot still be on {table}.")
        take_box_off(table)
        journal.put(table, box=journal.put(box, stage=Box.Stage.ON_TABLE))


# The same from paper, when later records have already been entered


def put_box_on_from_paper(
    cause: Record, table: Table, number: str, *, period: Period, assumed: Period | None
) -> None:
    """Put a box on at the time on a paper, and move whatever was timed later.

    `assumed` is the period that was taken to hold that time, and `period` the one that does.
    """
    since, now = cause.happened_at, journal.current().now
    if assumed and overtakes(assumed, since, now):
        _check_manager_signs(cause)
    changed = _rewrite_covers(table, number, period=period, since=since, assumed=assumed)
    records = records_timed_after({*changed, *filter(None, [assumed])}, since, now)
    moves = [_move(record, period if record.period == assumed else record.period) for record in records]
    if assumed and assumed != period and cause.form in ENDINGS:
        moves += [_move(record, period) for record in ending_records(assumed) if record != cause]
    move([move for move in moves if move.instead], cause=cause)
    revise([each.shift for each in changed], cause=cause)


def _rewrite_covers(
    table: Table, number: str, *, period: Period, since: datetime, assumed: Period | None
) -> list[Period]:
    """Returns the periods whose covers change. Boxes put on later in `assumed` go into `period`."""
    day = period.shift.day
    old = box_at(assumed, since) if assumed else None
    later = _box_changes_after(assumed, since, journal.current().now) if assumed else []
    if later and str(later[0].box).casefold() == number.casefold():
        # It went on earlier than was thought, and may have been counted since.
        box = later[0].box
    else:
        box = _box_for(number, table, day, on_paper=True) if number else cast(Box, old)
    add_cover(box, period, since=since)
    for each in later:
        add_cover(journal.put(each.box, day=day), period, since=each.since, replaces=each)
    stayed_on = [] if later or box == old else list(_stayed_on(old, after=period))
    for following in stayed_on:
        for index, each in enumerate(covers_of(following)):
            add_cover(each.box if index else box, following, since=each.since, replaces=each)
    if table.in_play:
        _leave_on(table, box_at(cast(Period, table.period), None))
    return [period, *stayed_on]


def _stayed_on(box: Box | None, *, after: Period) -> Iterator[Period]:
    """The following periods for which the box stayed on through a shift count."""
    periods = periods_in_order(begun_periods().filter(table=after.table_id, shift__day=after.shift.day_id))
    for period in periods[periods.index(after) + 1 :]:
        first, *changed = covers_of(period)
        if first.box != box or Record.objects.filter(period=period, audience="opening").exists():
            return
        yield period
        if changed:
            return


def _move(record: Record, period: Any) -> Move:
    record_type = record_type_of(record)
    pairs: list[tuple[Any, Any]] = [(record.period, period)]
    if isinstance(record_type, TimedType) and (box := record_type.box_of(record)):
        pairs.append((box, box_at(period, original_of(record).happened_at)))
    instead = {was: now for was, now in pairs if was != now}
    return Move(record, RecordScope(period.shift, record.table, period), instead)


def records_timed_after(periods: Iterable[Period], moment: datetime, now: datetime) -> list[Record]:
    """Leaves out records that a wrong clock dated in the future, and those that were added with no time."""
    timed = [code for code, each in RECORD_TYPES.items() if isinstance(each, TimedType)]
    # `audience` has no index. Filtering on `form` would use its index, and read every one ever written.
    found = Record.objects.standing_or_pending().filter(period__in=periods, audience__in=timed)
    return [
        record
        for record in found.select_related("standing").order_by("pk")
        if record.form in timed and not (record.is_correction and record.status == Status.PENDING)
        if (at := time_of(record)) and moment < at <= now + CLOCK_SLACK
    ]


def _box_changes_after(period: Period, moment: datetime, now: datetime) -> list[Cover]:
    return [each for each in covers_of(period)[1:] if moment < each.since <= now + CLOCK_SLACK]


def ending_records(period: Period) -> list[Record]:
    """The count that ended the period, and what was done with its float afterwards."""
    found = Record.objects.standing_or_pending().filter(period=period, audience__in=AT_THE_END)
    return [record for record in found.order_by("pk") if record.form in AT_THE_END]


def overtakes(period: Period, moment: datetime, now: datetime) -> bool:
    """Whether a count or a box change at that time comes before records or boxes that the period has."""
    later = records_timed_after([period], moment, now)
    check_movable(later)
    return bool(later or _box_changes_after(period, moment, now))


def is_late_count(period: Period, moment: datetime, now: datetime) -> bool:
    """Whether a count or a box change at that time changes what is written, and so takes a manager."""
    return overtakes(period, moment, now) or has_ended(period)


def _check_manager_signs(cause: Record) -> None:
    """A record's signature slots are fixed when it is written, and it may have become late since."""
    if MANAGER.code not in cause.place_codes.split():
        raise Refused(
            f"More has been entered for {cause.table} since {cause} was written, so it now needs a manager. "
            "Void it, and enter its paper again."
        )
