"""Fills and credits: chips that travel between the cash desk and an open table."""

from typing import cast

from casino.house.models import Currency
from casino.house.queries import Pieces, counted
from casino.house.roles import PIT_DESK, PIT_LEADERS, Role
from casino.records import journal, notices
from casino.records.issuing import RecordScope, issue, paper_of, require_reason
from casino.records.models import Record, Status
from casino.records.operations import OperationContext, Signer, operation
from casino.records.voids import begin_void
from casino.refusals import Invalid, Refused
from casino.rules import money
from floats.slips import queries
from floats.slips.models import SlipParking, SlipRefusal
from floats.slips.record_types import CreditType, FillType, SlipParkingType, SlipRefusalType, SlipType
from tables.floor.models import Period, Table
from tables.floor.queries.periods import original_period, period_for

AT_THE_SLIP = PIT_DESK | {Role.DEALER, Role.CASHIER}


@operation(PIT_LEADERS)
def request_fill(
    ctx: OperationContext,
    *,
    table: Table,
    chips: Pieces,
    replaces: Record | None = None,
    period: Period | None = None,
    reason: str = "",
) -> Record:
    """Ask the cash desk for chips. The float changes once the table has signed for them."""
    return _issue_slip(ctx, FillType, table, chips, replaces=replaces, named=period, reason=reason)


@operation(PIT_LEADERS)
def request_credit(
    ctx: OperationContext,
    *,
    table: Table,
    chips: Pieces,
    replaces: Record | None = None,
    period: Period | None = None,
    reason: str = "",
) -> Record:
    """Send chips back to the cash desk. The float changes once the cashier has signed for them."""
    return _issue_slip(ctx, CreditType, table, chips, replaces=replaces, named=period, reason=reason)


@operation(AT_THE_SLIP)
def refuse_slip(
    ctx: OperationContext, *, record: Record, reason: str, signer: Signer, found: Pieces | None = None
) -> Record:
    """The receiver will not sign. This begins the slip's void, which is returned for signing."""
    _check_on_its_way(record)
    require_reason(reason)
    currency = cast(Currency, record.currency)
    pieces = counted(found or {}, currency, field="found")
    refusal = issue(
        ctx,
        SlipRefusalType,
        RecordScope.of(record),
        summary=f"{record} refused by {signer.staff}",
        body=SlipRefusal(slip=record),
        pieces={"found": pieces},
        currency=currency,
        amount=money.total(pieces) if pieces else None,
        reason=reason,
        signer=signer,
    )
    what = f" Found: {currency.listed(pieces)}." if pieces else ""
    text = f"{signer.staff} refused {record} ({record.table}).{what} {reason}"
    notices.raise_exception("refusal", text, record=refusal)
    return begin_void(ctx, record, reason=f"{refusal} by {signer.staff}.{what} {reason}"[:2000], signer=None)


@operation(AT_THE_SLIP)
def park_slip(
    ctx: OperationContext, *, record: Record, chips_moved: bool, reason: str, signer: Signer
) -> Record:
    """A manager lets a table be counted with a slip unfinished.

    If its chips had moved, the count includes them, so the slip can still be signed into its period. If they
    had not, signing it later would falsify that period, so it can only be voided.
    """
    _check_on_its_way(record, may_be_voiding=True)
    require_reason(reason)
    if record.is_late:
        raise Refused(f"{record} is for a period that has been counted, so there is no need to park it.")
    if queries.is_parked(record):
        raise Refused(f"{record} is already parked.")
    text = f"{record} ({record.table}) parked {'after' if chips_moved else 'before'} its chips moved"
    parking = issue(
        ctx,
        SlipParkingType,
        RecordScope.of(record),
        summary=text,
        body=SlipParking(slip=record, chips_moved=chips_moved),
        reason=reason,
        signer=signer,
    )
    if not chips_moved:
        journal.put(record.standing, blocked="It was parked before its chips moved. Void it, and ask again.")
    notices.raise_exception("parked", f"{text}: {reason}", record=parking)
    return parking


def _issue_slip(
    ctx: OperationContext,
    record_type: type[SlipType],
    table: Table,
    chips: Pieces,
    *,
    replaces: Record | None,
    named: Period | None,
    reason: str,
) -> Record:
    if replaces is not None and replaces.form != record_type.code:
        raise Invalid(
            f"A {record_type.title.lower()} can replace only a slip of its own kind.", field="replaces"
        )
    if replaces is not None and replaces.table_id != table.pk:
        raise Invalid(
            f"{replaces} was not for {table}. A slip never goes from table to table.", field="replaces"
        )
    if replaces is not None and replaces.status == Status.PENDING:
        raise Refused(
            f"{replaces} is still on its way. Void it first, and then reissue it.", field="replaces"
        )
    if replaces is not None and named is None and not ctx.paper and queries.parked_after_moving(replaces):
        named = original_period(replaces, ctx.now)
    scope = period_for(ctx, table, named=named, replaces=replaces)
    if scope.late and not paper_of(ctx, replaces):
        require_reason(reason)
    pieces = {value: count for value, count in counted(chips, table.currency, field="chips").items() if count}
    if not pieces:
        raise Invalid("Enter the chips.", field="chips")
    return issue(
        ctx,
        record_type,
        scope,
        summary=f"{'To' if record_type is FillType else 'From'} {table}: {table.currency.listed(pieces)}",
        pieces={"chips": pieces},
        currency=table.currency,
        amount=money.total(pieces),
        replaces=replaces,
        reason=reason,
    )


def _check_on_its_way(record: Record, *, may_be_voiding: bool = False) -> None:
    if record.form not in queries.SLIPS or record.status != Status.PENDING or record.is_correction:
        raise Refused("That is not a fill or credit that is on its way.", field="record")
    if record.standing.awaiting and not may_be_voiding:
        raise Refused(f"{record} is already being voided, by {record.standing.awaiting}.")
