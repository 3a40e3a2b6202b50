"""What happens at an open table between its counts."""

from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from typing import cast

from casino.house.models import Staff
from casino.house.queries import clock_day, minor
from casino.house.roles import PIT_DESK, PIT_LEADERS
from casino.records import players, signing
from casino.records.issuing import RecordScope, issue, require_reason, versions_of
from casino.records.models import Record, Status
from casino.records.operations import OperationContext, operation
from casino.records.players import Someone
from casino.records.record_types import body_of
from casino.records.slots import DEALER, INSPECTOR
from casino.refusals import Invalid, Refused
from tables.floor import boxes, carrying, periods, postings, queries, seats
from tables.floor.models import Box, BoxChange, Click, Lid, Period, Posting, Table
from tables.floor.record_types import BoxChangeType, ClickType, LidType


@operation(PIT_DESK)
def click(
    ctx: OperationContext,
    *,
    table: Table,
    amount: Decimal,
    kind: str = Click.Kind.CASH,
    period: Period | None = None,
    player: Someone | None = None,
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    """Note cash or plaques going into the box. Into a period that has ended, it takes a manager."""
    was = corrected_click(replaces, table) if replaces else None
    where = periods.period_for(ctx, table, named=period, replaces=replaces)
    period = cast(Period, where.period)
    if was:
        box, at, day = was.box, *_first_written(was)
    else:
        at = ctx.paper.happened_at if ctx.paper else ctx.now
        box, day = queries.box_at(period, ctx.paper.happened_at if ctx.paper else None), None
        if where.late and not ctx.paper:
            at, day = period.started_at, period.shift.day.date
    dropped = minor(amount, table.currency, field="amount")
    if not dropped:
        raise Invalid("Give the amount that was dropped.", field="amount")
    if kind not in Click.Kind.values:
        raise Invalid("What is dropped is cash or plaques.", field="kind")
    body, summary = Click(kind=kind, box=box), f"{Click.Kind(kind).label} dropped at {table}"
    same_person = was and players.is_same(player, was.player)
    if player or kind == Click.Kind.CASH:
        body.cash_day = day or clock_day(at)
    if buyer := players.named(player, at=None if same_person else table):
        body.player = buyer
        body.seat = was.seat if was and same_person else seats.seat_for(buyer, period, at)
        summary += f" by {buyer}. {players.warning(buyer, ctx.now)}"
    return issue(
        ctx,
        ClickType,
        replace(where, late=where.late or box.stage in (Box.Stage.COUNTING, Box.Stage.COUNTED)),
        summary=summary.rstrip(". "),
        body=body,
        currency=table.currency,
        amount=dropped,
        replaces=replaces,
        reason=reason,
    )


def corrected_click(record: Record, table: Table) -> Click:
    if record.form != ClickType.code or record.table_id != table.pk:
        raise Invalid(f"That is not a clicker entry of {table}.", field="replaces")
    if record.status != Status.IN_EFFECT:
        raise Refused(f"{record} is not in effect, so there is nothing to correct.", field="replaces")
    return body_of(record, Click)


def _first_written(was: Click) -> tuple[datetime, date | None]:
    """When the money was dropped, however often it has been corrected, and its day if known."""
    *_, first = versions_of(was.record)
    period = cast(Period, first.period)
    if first.is_late and not first.paper_number and queries.has_ended(period):
        return period.started_at, was.cash_day or period.shift.day.date
    return first.happened_at, was.cash_day


@operation(PIT_DESK)
def turn_lid(ctx: OperationContext, *, table: Table, locked: bool) -> Record:
    """Lock an idle table's lid, or unlock it. Two people do it, with no count."""
    queries.open_period(table, lid_may_be_locked=True)
    state = "locked" if locked else "unlocked"
    if table.lid_locked == locked:
        raise Refused(f"The lid of {table} is already {state}.")
    summary = f"Lid of {table} {state}"
    return issue(
        ctx, LidType, queries.where(table), summary=summary, body=Lid(locked=locked), claim=f"lid-{table.pk}"
    )


@operation(PIT_LEADERS)
def change_box(ctx: OperationContext, *, table: Table, reason: str, box: str = "") -> Record:
    """Change a full or jammed box, with no count."""
    paper = ctx.paper
    period = (
        periods.span_at(ctx, table, paper).period
        if paper
        else queries.open_period(table, lid_may_be_locked=True)
    )
    require_reason(reason)
    box, old = box or queries.free_box(table), queries.box_at(period, paper.happened_at if paper else None)
    if boxes.check_free(box, table=table, day=period.shift.day, on_paper=bool(paper)) == old:
        raise Refused(f"Box {old} was already on {table}. Give the box that went on.", field="box")
    late = bool(paper and carrying.is_late(period, paper.happened_at, ctx.now))
    return issue(
        ctx,
        BoxChangeType,
        RecordScope(period.shift, table, period, late=late),
        summary=f"Box {old} off {table}, box {box} on",
        body=BoxChange(taken_off=old, put_on=box),
        reason=reason,
        claim=f"box-change-{table.pk}",
    )


@operation(PIT_DESK)
def post_staff(
    ctx: OperationContext, *, table: Table, dealer: Staff | None = None, inspector: Staff | None = None
) -> Table:
    """Say who is at a table now. Forms propose these names."""
    signing.name_slots([DEALER, INSPECTOR], {DEALER.code: dealer, INSPECTOR.code: inspector})
    return postings.post(table, Posting.Source.HAND, dealer=dealer, inspector=inspector)
