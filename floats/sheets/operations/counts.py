"""Counts of a float that start a period, and the correction of any count."""

from datetime import datetime, timedelta
from typing import cast

from casino.house.models import Currency, Float, Shift, Staff
from casino.house.queries import Pieces, clock_day, counted
from casino.house.roles import PIT_DESK, PIT_LEADERS
from casino.records import journal, moves
from casino.records.issuing import RecordScope, check_day_is_open, check_not_in_future, check_unclaimed, issue
from casino.records.models import Record
from casino.records.operations import OperationContext, Paper, operation
from casino.records.record_types import body_of, record_type_of
from casino.records.slots import DEALER, INSPECTOR
from casino.refusals import Invalid, Refused
from casino.rules import money
from floats.sheets import queries
from floats.sheets.models import Count
from floats.sheets.record_types import OpeningType, ShiftCountType
from surveillance.cards import queries as cards
from surveillance.seals import queries as seals
from tables.colours.operations import colour_counts
from tables.floor.models import Period, Phase, Table
from tables.floor.operations import next_shift, shift_due_at
from tables.floor.queries.boxes import free_box
from tables.floor.queries.people import check_licensed
from tables.floor.queries.periods import (
    check_live,
    current_shift,
    describe_moment,
    describe_period,
    has_ended,
    pit_shift,
    shifts_due_by,
    span_at,
    spans_around,
)
from tables.floor.record_types import check_box_free, ending_records, is_late_count, overtakes

# How far a count may be made from the time at which its shift is due to start or end.
SLACK = timedelta(hours=2)


@operation(PIT_DESK)
def open_table(
    ctx: OperationContext,
    *,
    table: Table,
    chips: Pieces,
    box: str = "",
    dealer: Staff | None = None,
    inspector: Staff | None = None,
    reason: str = "",
    shift: str = "",
    colours: colour_counts.Counted | None = None,
) -> Record:
    """Count the float in. A difference from how it was last left is kept, explained and reported."""
    claim = queries.count_claim(table)
    check_unclaimed(claim)
    if table.phase != Phase.CLOSED:
        raise queries.already_done(table, queries.OPENING, "is already open")
    if not ctx.paper:
        check_licensed(ctx.now, dealer=dealer, inspector=inspector)
    before, after = _closed_between(ctx, table, ctx.paper) if ctx.paper else (None, None)
    into = _opens_in(ctx, table, shift, before=before, after=after)
    check_day_is_open(into)
    chip_float = queries.check_may_begin_opening(table, into.day)
    expected = queries.as_last_left(chip_float, before=after)
    found = counted(chips, table.currency, field="chips", required={*expected, *chip_float.par()})
    if (gaps := money.difference(found, expected)) and not reason.strip():
        each = ", ".join(f"{table.currency.face(v)}s: {money.variance(n, 0)}" for v, n in gaps.items())
        raise Invalid(
            f"The float is not as it was left ({each}). Recount, or give the reason.", field="reason"
        )
    colour_lines = colour_counts.opening_lines(table, colours, reason=reason)
    box = box or free_box(table)
    check_box_free(box, table=table, day=into.day)
    _report_what_was_left_out(table, into)
    period = _new_period(ctx, table, into, chip_float, followed_by=after)
    overtaken = before and overtakes(before, period.started_at, ctx.now)
    journal.put(table, phase=Phase.OPENING)
    return issue(
        ctx,
        OpeningType,
        RecordScope(into, table, period, late=bool(overtaken or after) or into != current_shift(table)),
        summary=f"{table} opens with {str(chip_float).lower()}, {'not ' if gaps else ''}as it was left",
        body=Count(float=chip_float, par=chip_float.par_total, starts=period, box=box),
        lines=colour_lines,
        pieces={"chips": found, "expected": expected},
        currency=table.currency,
        amount=money.total(found),
        reason=reason,
        claim=claim,
        named={DEALER.code: dealer, INSPECTOR.code: inspector},
    )


def _closed_between(ctx: OperationContext, table: Table, paper: Paper) -> tuple[Period | None, Period | None]:
    """The periods before and after an opening from paper."""
    check_not_in_future(paper, ctx.now)
    before, after = spans_around(table, paper.happened_at, ctx.now)
    if before and before.end and paper.happened_at < before.end.replace(second=0, microsecond=0):
        raise Invalid(
            f"{table} was already open at {describe_moment(paper.happened_at)}, in "
            f"{describe_period(before.period)}. Check the time on the paper.",
            field="happened_at",
        )
    return before.period if before else None, after.period if after else None


def _opens_in(
    ctx: OperationContext, table: Table, name: str, *, before: Period | None, after: Period | None
) -> Shift:
    """The present shift or, from paper, the one that its time falls in, unless it names another."""
    offered = [current_shift(table)]
    if ctx.paper:
        at = ctx.paper.happened_at
        days = {clock_day(at - SLACK), clock_day(at + SLACK)}
        offered = [
            shift
            for shift in [*_shift_then(table, at), *queries.shifts_to_open_in(table)]
            if shift.day.date in days
            and not (before and shift.order < before.shift.order)
            and not (after and shift.order > after.shift.order)
        ]
        if not offered:
            raise Invalid(
                f"{describe_moment(at)} is not in a shift that {table} can still open in. "
                "Check the time on the paper.",
                field="happened_at",
            )
    for shift in offered:
        if not name or shift.name.casefold() == name.casefold():
            return shift
    raise Invalid(f"{table} can open in: {'; '.join(map(str, dict.fromkeys(offered)))}.", field="shift")


def _shift_then(table: Table, at: datetime) -> list[Shift]:
    """The pit's shift, if it had begun by then. Its handover may be on paper too, and not entered yet."""
    pit, handed_over_at = pit_shift(table.pit), table.pit.handed_over_at
    if handed_over_at <= at if handed_over_at else clock_day(at + SLACK) >= pit.day.date:
        return [max(pit, shift_due_at(at), key=lambda shift: shift.order)]
    return [shift for shift in shifts_due_by(at) if shift.order < pit.order][-1:]


def _report_what_was_left_out(table: Table, shift: Shift) -> None:
    """Opening would otherwise hide that the wheel or the cards had been out since an earlier day."""
    if table.period and table.period.shift.day_id != shift.day_id:
        day = table.period.shift.day
        for loose in [*seals.loose_ends(day), *cards.loose_ends(day)]:
            if loose.table == table.pk:
                loose.report()


@operation(PIT_DESK)
def count_shift(
    ctx: OperationContext, *, table: Table, chips: Pieces, change_box: bool | None = None, box: str = ""
) -> Record:
    """End one period and start the next. Unless told, the box is changed only for a new day."""
    claim = queries.count_claim(table)
    check_unclaimed(claim)
    ending, shift, followed_by = (
        _counted_on_paper(ctx, table, ctx.paper) if ctx.paper else _counted_now(table)
    )
    late = bool(ctx.paper and is_late_count(ending, ctx.paper.happened_at, ctx.now))
    found = counted(chips, table.currency, field="chips", required=queries.values_to_count(ending))
    if not has_ended(ending):
        check_day_is_open(shift)
        journal.put(table, phase=Phase.COUNTING)
    new_day = shift.day_id != ending.shift.day_id
    if new_day and change_box is False:
        raise Refused(
            "A box belongs to one gaming day, so this count needs a change of box.", field="change_box"
        )
    if new_day or change_box or (box and change_box is None):
        box = box or free_box(table)
        check_box_free(box, table=table, day=shift.day, on_paper=bool(ctx.paper))
    else:
        box = ""
    boxed = f"box {box} on" if box else "the box stays on"
    starting = _new_period(ctx, table, shift, ending.float, followed_by=followed_by)
    return issue(
        ctx,
        ShiftCountType,
        RecordScope(ending.shift, table, ending, late=late),
        summary=f"{table} from {ending.shift.name} into {shift}; {boxed}",
        body=Count(float=ending.float, par=ending.float.par_total, ends=ending, starts=starting, box=box),
        pieces={"chips": found},
        currency=table.currency,
        amount=money.total(found),
        claim=claim,
    )


def _counted_now(table: Table) -> tuple[Period, Shift, None]:
    ending = queries.check_may_count(table, to="be counted")
    check_live(ending)
    if queries.is_ahead_of_its_pit(table, ending):
        raise queries.already_done(table, queries.SHIFT_COUNT, f"has been counted into {ending.shift}")
    return ending, queries.counted_into(table) or next_shift(ending.shift), None


def _counted_on_paper(
    ctx: OperationContext, table: Table, paper: Paper
) -> tuple[Period, Shift, Period | None]:
    """The period that it ends, the shift that it starts, and any period that has begun since."""
    at, span = paper.happened_at, span_at(ctx, table, paper)
    ending, (_, after) = span.period, spans_around(table, at, ctx.now)
    if any(end and abs(end - at) < timedelta(minutes=1) for end in (span.start, span.end)):
        raise Invalid(
            f"{table} already has a count at {describe_moment(at)}. Check the time on the paper.",
            field="happened_at",
        )
    if not has_ended(ending):
        queries.check_may_count(table, to="be counted")
    moves.check_movable(ending_records(ending))
    # The handovers may be on paper too, and not entered yet.
    shift = max(next_shift(ending.shift), shift_due_at(at + SLACK), key=lambda each: each.order)
    if after and shift.order > after.period.shift.order:
        shift = after.period.shift
    return ending, shift, after.period if after else None


def _new_period(
    ctx: OperationContext, table: Table, shift: Shift, chip_float: Float, *, followed_by: Period | None
) -> Period:
    return journal.add(
        Period(
            table=table,
            shift=shift,
            pit=table.pit,
            float=chip_float,
            game=table.game,
            minimum=table.minimum,
            maximum=table.maximum,
            started_at=ctx.paper.happened_at if ctx.paper else ctx.now,
            followed_by=followed_by,
        )
    )


@operation(PIT_LEADERS)
def correct_count(ctx: OperationContext, *, record: Record, chips: Pieces, reason: str) -> list[Record]:
    """Replace a count, over a manager's and a witness's signatures. Both closing sheets go together."""
    queries.check_correctable(record)
    found = counted(chips, cast(Currency, record.currency), field="chips", required=record.pieces())
    if not money.difference(found, record.pieces()):
        raise Invalid(f"Those are the figures that {record} already has.", field="chips")
    wrong = sorted(filter(None, [record, record.standing.partner]), key=lambda sheet: sheet.pk)
    corrections = [_replace(ctx, sheet, found, reason) for sheet in wrong]
    if len(corrections) == 2:
        for one, other in (corrections, corrections[::-1]):
            journal.put(one.standing, partner=other)
    return corrections


def _replace(ctx: OperationContext, wrong: Record, found: dict[int, int], reason: str) -> Record:
    was = body_of(wrong, Count)
    return issue(
        ctx,
        type(record_type_of(wrong)),
        RecordScope.of(wrong),
        summary=f"Corrects {wrong}, in {wrong.period}",
        body=Count(float=was.float, par=was.par, ends=was.ends, starts=was.starts, box=was.box),
        lines=colour_counts.copied_from(wrong),
        pieces={"chips": found, "expected": wrong.pieces("expected")},
        currency=wrong.currency,
        amount=money.total(found),
        reason=reason,
        replaces=wrong,
    )
