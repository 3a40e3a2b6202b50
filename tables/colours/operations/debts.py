"""Redeeming pieces that were short, and topping a colour up with spares."""

from casino.house.models import Player
from casino.house.roles import MANAGERS, PIT_DESK, PIT_LEADERS, Role, Roles, in_words
from casino.records import journal, notices, players
from casino.records.issuing import RecordScope, issue, require_reason
from casino.records.models import Record, Status
from casino.records.operations import OperationContext, Pin, operation
from casino.records.players import Someone
from casino.records.record_types import record_type_of
from casino.records.revisions import revise
from casino.refusals import Forbidden, Invalid, Refused
from tables.colours import queries
from tables.colours.models import Bank, Debt, Redemption, TopUp
from tables.colours.operations import banks
from tables.colours.palette import name_of
from tables.colours.record_types import RedemptionType, TopUpType
from tables.floor.models import Phase, Table
from tables.floor.queries.periods import current_scope, furthest_shift, note_scope
from tables.players.models import DeskPayment
from tables.players.operations import cash_log
from tables.players.operations.book import add_to_history
from tables.players.queries.sums import latest_payment
from tables.players.roles import AT_THE_CASH_DESK

Way = Redemption.Way
WHO_ENTERS: dict[str, Roles] = {
    Way.TABLE: PIT_DESK,
    Way.DESK: MANAGERS | {Role.CASHIER},
    Way.FOUND: PIT_LEADERS,
}


@operation(PIT_DESK | {Role.CASHIER}, pin=Pin.EACH_TIME, only_if=lambda given: given.get("way") == Way.DESK)
def redeem_colour(
    ctx: OperationContext,
    *,
    debt: Debt,
    pieces: int,
    way: str,
    reason: str = "",
    player: Someone | None = None,
) -> Record:
    """Pay for pieces that were short, from the float or at the cash desk, or say that they were found.

    What the cash desk pays is the `player`'s cash out: by default, that of whoever had the colour.
    """
    table, currency = debt.table, debt.table.currency
    _check_way(ctx, way, reason)
    scope = _scope(ctx, table, way)
    check_still_owed(debt)
    if not 0 < pieces <= debt.outstanding:
        raise Invalid(f"Give from 1 to {debt.outstanding} pieces: no more are owed here.", field="pieces")
    bank = banks.bank_of(table, debt.colour)
    # Pieces at the cash desk, or found after the close, reach the table with the next top-up or opening.
    at_table = way != Way.DESK and table.phase in (Phase.OPEN, Phase.COUNTING)
    put_back = min(pieces, bank.missing) if at_table and not queries.close_since(ctx, table) else 0
    summary = f"{pieces} {debt.colour} from {table} at {currency.face(debt.redeems_at)}"
    record = issue(
        ctx,
        RedemptionType,
        scope,
        summary=f"{summary}: {Way(way).label.lower()}",
        body=Redemption(debt=debt, way=way, pieces=pieces, value=debt.redeems_at, put_back=put_back),
        currency=currency,
        amount=0 if way == Way.FOUND else pieces * debt.redeems_at,
        reason=reason,
    )
    if way == Way.DESK:
        payee = players.named(player or debt.player, at="the cash desk")
        cash_log.put_down_to(payee, record, at=record.happened_at, by_name=record.author_name)
    journal.put(debt, outstanding=debt.outstanding - pieces)
    banks.add_missing(bank, -put_back)
    if way == Way.FOUND:
        notices.raise_exception(
            "colour_found", f"{summary} found, and no longer owed: {reason}", record=record
        )
    return record


def _scope(ctx: OperationContext, table: Table, way: str) -> RecordScope:
    if way == Way.TABLE:
        return queries.scope_and_close(ctx, table)[0]
    if ctx.paper:
        return note_scope(ctx, table)
    # A debt outlives its table, and its pit.
    return current_scope(table) if table.pit.active else RecordScope(furthest_shift(), table)


@operation(AT_THE_CASH_DESK, pin=Pin.EACH_TIME)
def name_payee(ctx: OperationContext, *, record: Record, player: Someone) -> Player:
    """Say who the cash desk paid for colours, in place of anyone named before."""
    paid = payment_on(record)
    payee = players.named(player)
    if payee != paid.player:
        add_to_history(payee, f"Named as the player who was paid on {record}.")
        if paid.player:
            add_to_history(paid.player, f"It was {payee} who was paid on {record}.")
        cash_log.put_down_to(payee, record, at=paid.at, by_name=paid.by_name)
        revise(record_type_of(record).touches(record), cause=None)
    return payee


def payment_on(record: Record) -> DeskPayment:
    paid = latest_payment(record) if record.form == RedemptionType.code else None
    if paid is None or record.status != Status.IN_EFFECT:
        raise Refused(f"{record} is not a colour return in effect that was paid at the cash desk.")
    return paid


def check_still_owed(debt: Debt) -> None:
    if not debt.outstanding:
        last = Redemption.objects.filter(debt=debt).order_by("pk").last()
        first = f" {last.record.author_name} was first, with {last.record}." if last else ""
        raise Refused(f"Nothing is owed any more for the {debt.colour} short on {debt.record}.{first}")


def _check_way(ctx: OperationContext, way: str, reason: str) -> None:
    if way not in WHO_ENTERS:
        raise Invalid(
            "Say whether they were paid at the table, paid at the cash desk, or found.", field="way"
        )
    if not ctx.by.holds(WHO_ENTERS[way]):
        raise Forbidden(f"“{Way(way).label}” is entered by the {in_words(WHO_ENTERS[way])}.", field="way")
    if way == Way.FOUND:
        require_reason(reason)


@operation(PIT_LEADERS)
def top_up_colour(ctx: OperationContext, *, table: Table, colour: str, pieces: int | None = None) -> Record:
    """Add spares to a colour at an open table: by default, up to par. What is owed stays owed."""
    par = queries.check_colour(table, colour).par
    scope, close = queries.scope_and_close(ctx, table, lid_may_be_locked=True)
    if close and not 0 < (pieces or 0) <= par:
        raise Invalid(f"Give the pieces that were added, from 1 to {par}.", field="pieces")
    bank = Bank(table=table, missing=pieces or 0) if close else banks.bank_of(table, colour)
    if not bank.missing:
        raise Refused(f"{name_of(colour)} on {table} is already at its par of {par}.")
    added = bank.missing if pieces is None else pieces
    if not 0 < added <= bank.missing:
        raise Invalid(f"Give from 1 to {bank.missing} pieces, which brings it to par.", field="pieces")
    held = par - bank.missing + added
    banks.add_missing(bank, -added)
    return issue(
        ctx,
        TopUpType,
        scope,
        summary=f"{name_of(colour)} on {table} topped up by {added}, to {held}",
        body=TopUp(colour=colour, pieces=added, held=held),
    )
