"""Players' front money, and what they owe after a payment has failed."""

from collections.abc import Mapping
from decimal import Decimal
from typing import cast

from casino.house import rows
from casino.house.models import Currency, Player
from casino.house.queries import positive
from casino.house.roles import DESK_STAFF, MANAGERS
from casino.records import players
from casino.records.issuing import issue, require_reason
from casino.records.models import Line, Record, Status
from casino.records.operations import OperationContext, Pin, Signer, operation
from casino.records.players import Someone
from casino.records.record_types import body_of, record_type_of
from casino.refusals import Invalid, Refused
from floats.ledger import chart
from floats.ledger.chart import Heading
from floats.ledger.models import Transfer
from floats.tills.models import Allocation, Method, Payment, PaymentFailure, PlayerMoney, Till
from floats.tills.operations.base import DeskScope, Tender, approvals, desk_scope, log_line
from floats.tills.operations.names import (
    identity_check,
    named_at_desk,
    refuse_if_excluded,
    report_sale,
    with_warning,
)
from floats.tills.queries.players import check_may_draw, covered_debt, failure_of, held_by
from floats.tills.record_types import players as types
from floats.tills.transfers.desk import payment_of
from tables.players.models import DeskMovement

_SUMMARIES = {
    types.DepositType: "Deposited by {person}, {way}",
    types.WithdrawalType: "Withdrawn by {person}, {way}",
    types.RepaymentType: "Repaid by {person}, {way}",
}


@operation(DESK_STAFF, pin=Pin.EACH_TIME)
def deposit_front_money(
    ctx: OperationContext,
    *,
    player: Someone,
    currency: Currency,
    amount: Decimal,
    in_chips: bool = False,
    method: Method | None = None,
    reference: str = "",
    fee: Decimal | None = None,
    till: Till | None = None,
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    """The house holds a player's money for them."""
    paid = Tender(currency, positive(amount, currency), method, reference, fee, till)
    return _player_money(
        ctx, types.DepositType, player, paid, in_chips=in_chips, replaces=replaces, reason=reason
    )


@operation(DESK_STAFF, pin=Pin.EACH_TIME)
def withdraw_front_money(
    ctx: OperationContext,
    *,
    player: Player,
    currency: Currency,
    amount: Decimal,
    in_chips: bool = False,
    method: Method | None = None,
    reference: str = "",
    fee: Decimal | None = None,
    till: Till | None = None,
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    """Never more than they have, less anything that they owe."""
    paid = Tender(currency, positive(amount, currency), method, reference, fee, till)
    return _player_money(
        ctx, types.WithdrawalType, player, paid, in_chips=in_chips, replaces=replaces, reason=reason
    )


@operation(DESK_STAFF, pin=Pin.EACH_TIME)
def repay_debt(
    ctx: OperationContext,
    *,
    player: Player,
    currency: Currency,
    amount: Decimal,
    in_chips: bool = False,
    method: Method | None = None,
    reference: str = "",
    fee: Decimal | None = None,
    till: Till | None = None,
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    """A player makes good a payment that failed."""
    paid = Tender(currency, positive(amount, currency), method, reference, fee, till)
    return _player_money(
        ctx, types.RepaymentType, player, paid, in_chips=in_chips, replaces=replaces, reason=reason
    )


def _player_money(
    ctx: OperationContext,
    record_type: type[types.PlayerMoneyType],
    player: Someone,
    paid: Tender,
    *,
    in_chips: bool,
    replaces: Record | None,
    reason: str,
) -> Record:
    at, is_out = desk_scope(ctx, replaces, form=record_type.code), record_type is types.WithdrawalType
    at.require_books()
    if in_chips and paid.method:
        raise Invalid("Choose chips or a method of payment, not both.", field="in_chips")
    before = body_of(at.was, PlayerMoney).player if at.was else None
    person = cast(Player, named_at_desk(player, before))
    payment = paid.line(ctx, at, repays=record_type is types.RepaymentType)
    is_sale = in_chips if is_out else record_type is types.DepositType and not in_chips
    excluded = refuse_if_excluded(ctx, at, person) if is_sale and not players.is_same(player, before) else ""
    moved = log_line(at, person, paid.currency, -paid.amount if is_out else paid.amount, payment)
    logged = [] if in_chips else [moved]
    lines: list[Line] = [payment, *logged]
    if record_type is not types.DepositType:
        lines += _allocate(
            chart.FRONT_MONEY if is_out else chart.OWED, person, paid.currency, paid.amount, at
        )
    way = (
        f"by {paid.method}, reference {payment.reference}"
        if paid.method
        else "in chips"
        if in_chips
        else "in cash"
    )
    record = issue(
        ctx,
        record_type,
        at.scope,
        summary=with_warning(ctx, _SUMMARIES[record_type].format(person=person, way=way), person),
        body=PlayerMoney(player=person, in_chips=in_chips),
        lines=lines,
        currency=paid.currency,
        amount=paid.amount,
        slots=[
            *identity_check(ctx, at, record_type.code, person, logged),
            *approvals((paid.currency, paid.amount), is_past=not at.is_live),
        ],
        replaces=replaces,
        reason=reason,
    )
    return report_sale(record, excluded)


def _allocate(
    heading: Heading, person: Player, currency: Currency, amount: int, at: DeskScope
) -> list[Allocation]:
    """Take it from the entry that is named, and then from any that has been merged with it."""
    held = held_by(heading, person, currency)
    if at.was and at.was.status == Status.IN_EFFECT and at.was.currency == currency:
        for part in rows.where(Allocation, record_id=at.was.pk):
            if part.player.main_id == person.main_id:
                held[part.player] = held.get(part.player, 0) + part.amount
    if heading == chart.FRONT_MONEY and at.is_live:
        check_may_draw(person, currency, amount)
    if amount > (total := sum(held.values())):
        has = f"{'owes' if heading == chart.OWED else 'has front money of'} {currency} {currency.show(total)}"
        raise Refused(f"{person} {has}, so {currency.show(amount)} is too much.", field="amount")
    return _take_from(held, amount, first=person)


def _take_from(held: Mapping[Player, int], amount: int, *, first: Player) -> list[Allocation]:
    parts = []
    for entry in sorted(held, key=lambda each: (each != first, each.pk)):
        if taken := min(amount, held[entry]):
            parts.append(Allocation(player=entry, amount=taken))
            amount -= taken
    return parts


@operation(DESK_STAFF)
def bring_front_money_forward(
    ctx: OperationContext,
    *,
    player: Someone,
    currency: Currency,
    amount: Decimal,
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    """What the house already held for a player at its opening balance. No money moves."""
    at = desk_scope(ctx, replaces, form=types.BroughtForwardType.code)
    person, first_day = players.named(player), at.require_books().first_day
    return issue(
        ctx,
        types.BroughtForwardType,
        at.scope,
        summary=f"Held for {person} when the books were opened",
        body=PlayerMoney(player=person, in_chips=False),
        lines=[Payment(day=first_day)],
        currency=currency,
        amount=positive(amount, currency),
        replaces=replaces,
        reason=reason,
    )


@operation(MANAGERS)
def fail_payment(ctx: OperationContext, *, payment: Record, reason: str, signer: Signer) -> Record:
    """A cheque bounces, or a provider takes a payment back. The player owes it, and no chips move."""
    paid, at = check_may_fail(payment), desk_scope(ctx)
    require_reason(reason)
    person = rows.where(DeskMovement, record_id=payment.pk)[0].player
    return issue(
        ctx,
        types.PaymentFailureType,
        at.scope,
        summary=f"{payment}, {paid.method} {paid.reference}, has failed, so {person} owes it",
        body=PaymentFailure(payment=payment, player=person, method=paid.method),
        lines=[Payment(day=at.day)],
        currency=payment.currency,
        amount=payment.amount,
        reason=reason,
        signer=signer,
    )


def check_may_fail(record: Record) -> Payment:
    paid = payment_of(record) if getattr(record_type_of(record), "can_fail", False) else None
    is_posted = bool(rows.where(Transfer, record_id=record.pk))
    if not (paid and paid.method_id and is_posted and record.status == Status.IN_EFFECT):
        raise Refused("That is not a player's payment by a method that is in the books.", field="payment")
    if failure := failure_of(record):
        raise Refused(f"{failure.author_name} was first: {failure} says that {record} has failed.")
    if record.standing.awaiting:
        raise Refused(f"{record.standing.awaiting} is waiting on {record}. Sign that or void it first.")
    return paid


@operation(DESK_STAFF)
def set_off_debt(ctx: OperationContext, *, player: Player, currency: Currency, amount: Decimal) -> Record:
    """A debt is paid out of the player's front money. No money moves."""
    at, paid = desk_scope(ctx), positive(amount, currency)
    at.require_books()
    covered = covered_debt(player, currency)
    if paid > (most := sum(covered.values())):
        text = f"The front money of {player} covers {currency} {currency.show(most)} of their debt"
        raise Refused(f"{text}, so {currency.show(paid)} is too much.", field="amount")
    return issue(
        ctx,
        types.SetOffType,
        at.scope,
        summary=f"A debt of {player} is paid out of their front money",
        body=PlayerMoney(player=player, in_chips=False),
        lines=[Payment(day=at.day), *_take_from(covered, paid, first=player)],
        currency=currency,
        amount=paid,
    )


@operation(MANAGERS)
def write_off_debt(
    ctx: OperationContext, *, player: Player, currency: Currency, amount: Decimal, reason: str
) -> Record:
    at, lost = desk_scope(ctx), positive(amount, currency)
    at.require_books()
    require_reason(reason)
    return issue(
        ctx,
        types.WriteOffType,
        at.scope,
        summary=f"A debt of {player} is written off",
        body=PlayerMoney(player=player, in_chips=False),
        lines=[Payment(day=at.day), *_allocate(chart.OWED, player, currency, lost, at)],
        currency=currency,
        amount=lost,
        reason=reason,
    )
