"""A float's dealings with the cash desk: its issue, its exchange back to par, and its return."""

from typing import cast

from casino.house.models import Float
from casino.house.queries import Pieces, counted
from casino.house.roles import PIT_DESK, Role
from casino.records.issuing import RecordScope, issue
from casino.records.models import Record
from casino.records.operations import OperationContext, operation
from casino.records.slots import DEALER, INSPECTOR
from casino.refusals import Invalid, Refused
from casino.rules import money
from floats.sheets import queries
from floats.sheets.models import Exchange, FloatMove
from floats.sheets.record_types import ExchangeType, FloatIssueType, FloatReturnType
from tables.floor.models import Period, Phase, Table
from tables.floor.queries.periods import closed_scope, current_scope, pending_at

AT_THE_DESK = PIT_DESK | {Role.CASHIER}


@operation(AT_THE_DESK)
def issue_float(ctx: OperationContext, *, table: Table, float: Float | None = None) -> Record:
    """Sign a float out to a table: by default, the table's own."""
    chip_float = float or table.home_float
    if chip_float is None:
        raise Invalid(f"{table} has no float of its own. Say which one goes out.", field="float")
    queries.check_float_may_go_out(chip_float, table)
    moves = FloatMove.objects.filter(float=chip_float).values("record")
    if first := Record.objects.pending().filter(pk__in=moves).first():
        raise Refused(f"{first.author_name} was first, with {first} for {first.table}. Sign that or void it.")
    return issue(
        ctx,
        FloatIssueType,
        current_scope(table),
        summary=f"{chip_float} out to {table}",
        body=FloatMove(float=chip_float),
        claim=queries.float_claim(table),
    )


@operation(AT_THE_DESK)
def return_float(ctx: OperationContext, *, table: Table) -> Record:
    queries.check_closed(table)
    if table.float is None:
        raise Refused(f"{table} has no float to return.")
    return issue(
        ctx,
        FloatReturnType,
        RecordScope(closed_scope(table).shift, table, table.period),
        summary=f"{table.float} back from {table}",
        body=FloatMove(float=table.float),
        claim=queries.float_claim(table),
    )


@operation(AT_THE_DESK)
def exchange(
    ctx: OperationContext,
    *,
    table: Table,
    excess: Pieces | None = None,
    issued: Pieces | None = None,
    and_return: bool = True,
) -> list[Record]:
    """Record what really moved after a close. Being neither fill nor credit, it changes no result."""
    closing = queries.closing_to_exchange(table, ctx.paper, ctx.now)
    chip_float, currency = cast(Period, closing.period).float, table.currency
    out = {v: n for v, n in counted(excess or {}, currency, field="excess").items() if n}
    into = {v: n for v, n in counted(issued or {}, currency, field="issued").items() if n}
    left = queries.after_exchange(closing.pieces(), excess=out, issued=into)
    if lacking := [currency.face(value) for value, pieces in left.items() if pieces < 0]:
        raise Invalid(
            f"That is more {lacking[0]}s than {closing} counted. A manager can correct a wrong count.",
            field="excess",
        )
    is_last = closing.period_id == table.period_id and table.phase == Phase.CLOSED
    signed = {signature.place: signature.staff for signature in closing.signatures.all()}
    state = "off par" if money.difference(left, chip_float.par()) else "at par"
    record = issue(
        ctx,
        ExchangeType,
        RecordScope(closed_scope(table).shift if is_last else closing.shift, table, closing.period),
        summary=f"{chip_float} from {table}, left {state}",
        body=Exchange(
            float=chip_float,
            follows=cast(Period, closing.period),
            excess=money.total(out),
            issued=money.total(into),
            left_at=money.total(left),
            par=chip_float.par_total,
        ),
        pieces={"excess": out, "issued": into},
        currency=currency,
        claim=f"exchange-{table.pk}",
        # The same staff finish the close that they began.
        named={
            p.code: staff for p in (DEALER, INSPECTOR) if (staff := signed.get(p.code)) and p.admits(staff)
        },
    )
    still_out = is_last and table.float == chip_float and not pending_at(table, FloatReturnType.code).exists()
    return [record, return_float(ctx, table=table)] if and_return and still_out else [record]
