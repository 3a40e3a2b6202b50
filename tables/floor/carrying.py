"""A count or a box change from paper may be entered after later forms, which are then carried over."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from casino.records import journal
from casino.records.issuing import CLOCK_SLACK, RecordScope, original_of, time_of
from casino.records.models import Record, Status
from casino.records.moves import Move, check_movable, move
from casino.records.record_types import RECORD_TYPES, RecordType, record_type_of
from casino.records.revisions import revise
from casino.records.slots import MANAGER
from casino.refusals import Refused
from tables.floor import boxes, queries
from tables.floor.models import Box, Period, Table
from tables.floor.periods import ENDINGS

AT_THE_END = (*ENDINGS, "chip_summary", "exchange", "float_return")


class TimedType(RecordType):
    """A form whose time says which period, and which drop box, it belongs to."""

    moves = True

    def box_of(self, record: Record) -> Box | None:
        return None


def timed_after(periods: Iterable[Period], moment: datetime, now: datetime) -> list[Record]:
    """What a wrong clock dated in the future, and what was added with no time, stays where it is."""
    timed = [code for code, form in RECORD_TYPES.items() if isinstance(form, TimedType)]
    # By audience, which has no index: the form's own would lead through every one ever written.
    found = Record.objects.standing_or_pending().filter(period__in=periods, audience__in=timed)
    return [
        record
        for record in found.select_related("standing").order_by("pk")
        if record.form in timed and not (record.is_correction and record.status == Status.PENDING)
        if (at := time_of(record)) and moment < at <= now + CLOCK_SLACK
    ]


def overtakes(period: Period, moment: datetime, now: datetime) -> bool:
    """Whether a count or a box change at that time comes before forms or boxes that the period has."""
    later = timed_after([period], moment, now)
    check_movable(later)
    return bool(later or boxes.changes_after(period, moment, now))


def is_late(period: Period, moment: datetime, now: datetime) -> bool:
    """Whether a count or a box change at that time changes what is written, and so takes a manager."""
    return overtakes(period, moment, now) or queries.has_ended(period)


def check_manager_signs(cause: Record) -> None:
    """Its places were settled when it was written, and the table has moved on since."""
    if MANAGER.code not in cause.place_codes.split():
        raise Refused(
            f"More has been entered for {cause.table} since {cause} was written, so it now takes a manager. "
            "Void it, and enter its paper again."
        )


def put_on(cause: Record, table: Table, number: str, *, period: Period, thought: Period | None) -> None:
    """Put a box on at the time on a paper, and carry over whatever was timed later.

    `thought` is the period that was taken to hold that time, and `period` the one that does.
    """
    since, now = cause.happened_at, journal.current().now
    if thought and overtakes(thought, since, now):
        check_manager_signs(cause)
    changed = boxes.put_on_earlier(table, number, period=period, since=since, thought=thought)
    records = timed_after({*changed, *filter(None, [thought])}, since, now)
    moves = [_move(record, period if record.period == thought else record.period) for record in records]
    if thought and thought != period and cause.form in ENDINGS:
        moves += [_move(record, period) for record in ending_of(thought) if record != cause]
    move([move for move in moves if move.instead], cause=cause)
    revise([each.shift for each in changed], cause=cause)


def ending_of(period: Period) -> list[Record]:
    """The count that ended it, and what was done with its float afterwards."""
    found = Record.objects.standing_or_pending().filter(period=period, audience__in=AT_THE_END)
    return [record for record in found.order_by("pk") if record.form in AT_THE_END]


def _move(record: Record, period: Any) -> Move:
    form = record_type_of(record)
    pairs: list[tuple[Any, Any]] = [(record.period, period)]
    if isinstance(form, TimedType) and (box := form.box_of(record)):
        pairs.append((box, queries.box_at(period, original_of(record).happened_at)))
    instead = {was: now for was, now in pairs if was != now}
    return Move(record, RecordScope(period.shift, record.table, period), instead)
