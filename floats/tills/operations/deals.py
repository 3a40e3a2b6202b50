"""Chips bought and cashed at the desk, and one currency changed for another."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Any

from casino.house.models import Currency, Denomination, House
from casino.house.queries import denominations, positive, show_rate
from casino.house.roles import DESK_STAFF
from casino.records import players
from casino.records.issuing import issue
from casino.records.models import Line, Record
from casino.records.operations import OperationContext, Pin, operation
from casino.records.players import Someone
from casino.records.record_types import body_of
from casino.refusals import Invalid, Refused
from floats.rates.queries import at_rate, rates_on
from floats.tills.models import (
    CurrencyExchange,
    Method,
    Till,
)
from floats.tills.operations.base import Tender, approvals, desk_scope, log_line
from floats.tills.operations.names import (
    check_named,
    identity_check,
    logging_figure,
    named_at_desk,
    refuse_if_excluded,
    report_sale,
    with_warning,
)
from floats.tills.record_types import players as types
from tables.players.models import DeskDeal
from tables.players.roles import AT_THE_CASH_DESK

CASH = DeskDeal.Means.CASH
# What may be said of a sum for which no method is named.
MEANS = (CASH, DeskDeal.Means.OTHER)


def _needs_pin(given: Mapping[str, Any]) -> bool:
    """Only a small exchange of cash for chips does without, since it leaves the till's total alone."""
    amount, currency = given.get("amount"), given.get("currency")
    if any(given.get(name) for name in ("player", "method", "replaces")) or given.get("means", CASH) != CASH:
        return True
    if not (isinstance(amount, Decimal) and isinstance(currency, Currency)):
        return True
    return amount.scaleb(currency.decimals) >= logging_figure(currency)


@operation(AT_THE_CASH_DESK, pin=Pin.EACH_TIME, only_if=_needs_pin)
def cash_out(
    ctx: OperationContext,
    *,
    currency: Currency,
    amount: Decimal,
    player: Someone | None = None,
    means: str = CASH,
    method: Method | None = None,
    reference: str = "",
    fee: Decimal | None = None,
    till: Till | None = None,
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    """The cash desk pays a player for chips or plaques."""
    paid = Tender(currency, positive(amount, currency), method, reference, fee, till)
    return _deal(ctx, types.CashOutType, player, paid, means=means, replaces=replaces, reason=reason)


@operation(AT_THE_CASH_DESK, pin=Pin.EACH_TIME, only_if=_needs_pin)
def desk_buy_in(
    ctx: OperationContext,
    *,
    currency: Currency,
    amount: Decimal,
    player: Someone | None = None,
    means: str = CASH,
    method: Method | None = None,
    reference: str = "",
    fee: Decimal | None = None,
    till: Till | None = None,
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    """The cash desk sells a player chips or plaques."""
    paid = Tender(currency, positive(amount, currency), method, reference, fee, till)
    return _deal(ctx, types.DeskBuyInType, player, paid, means=means, replaces=replaces, reason=reason)


def _deal(
    ctx: OperationContext,
    record_type: type[types.DealType],
    player: Someone | None,
    paid: Tender,
    *,
    means: str,
    replaces: Record | None,
    reason: str,
) -> Record:
    if means not in MEANS:
        raise Invalid("Say how it is paid: in cash, or by another method.", field="means")
    at, is_out = desk_scope(ctx, replaces, form=record_type.code), record_type is types.CashOutType
    means = DeskDeal.Means.METHOD if paid.method else means
    if player is None and means != CASH:
        raise Invalid("Name the player. Only cash may be paid with no name.", field="player")
    if not at.moment.entered_at:
        check_named(player, paid.currency, paid.amount, at.cash_day)
    before = body_of(at.was, DeskDeal).player if at.was else None
    person, payment = named_at_desk(player, before), paid.line(ctx, at)
    excluded = "" if is_out or players.is_same(player, before) else refuse_if_excluded(ctx, at, person)
    lines: list[Line] = [payment] if payment.till or payment.method else []
    moved = log_line(at, person, paid.currency, -paid.amount if is_out else paid.amount, payment)
    if paid.method:
        lines.append(moved)
    elif means != CASH:
        moved.method = DeskDeal.Means(means).label
    is_past = bool(at.books) and means != CASH and not at.is_live
    way = "paid to" if is_out else "taken from"
    what = f"{paid.method or DeskDeal.Means(means).label} {way} {person or 'a player'}"
    what += f", reference {payment.reference}" if paid.method else ""
    record = issue(
        ctx,
        record_type,
        at.scope,
        summary=with_warning(ctx, what, person),
        body=DeskDeal(player=person, means=means, cash_day=at.cash_day),
        lines=lines,
        currency=paid.currency,
        amount=paid.amount,
        slots=[
            *identity_check(ctx, at, record_type.code, person, [moved]),
            *approvals((paid.currency, paid.amount), is_past=is_past),
        ],
        replaces=replaces,
        reason=reason,
    )
    return report_sale(record, excluded)


@operation(DESK_STAFF, pin=Pin.EACH_TIME)
def exchange_currency(
    ctx: OperationContext,
    *,
    currency: Currency,
    amount: Decimal,
    paid_in: Currency | None = None,
    paid: Decimal | None = None,
    player: Someone | None = None,
    till: Till | None = None,
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    """`amount` is received. The desk pays at the signed rates, by default in the reporting currency."""
    at, received = desk_scope(ctx, replaces, form=types.CurrencyExchangeType.code), positive(amount, currency)
    at.require_books()
    was = body_of(at.was, CurrencyExchange) if at.was else None
    into = paid_in or House.get().reporting_currency
    if into is None or into == currency:
        raise Invalid(f"Choose the currency that the {currency} is changed into.", field="paid_in")
    is_same_way = was is not None and (was.record.currency, was.currency) == (currency, into)
    bought_at, sold_at = (
        (was.bought_at, was.sold_at) if was and is_same_way else exchange_rates(currency, into, at.day)
    )
    due = due_for(received, currency, into, bought_at, sold_at)
    # A correction's page starts from what was paid, which another sum received makes out of date.
    is_stale = was is not None and was.record.amount != received and paid == Decimal(into.plain(was.paid))
    given = _handed_over(paid, due, into, is_past=not (at.is_live or is_stale))
    if not at.moment.entered_at:
        check_named(player, currency, received, at.cash_day)
        check_named(player, into, given, at.cash_day)
    person = named_at_desk(player, was.player if was else None)
    payment = Tender(currency, received, till=till).line(ctx, at)
    sums = [(currency, received), (into, -given)]
    logged = [
        log_line(at, person, c, n, payment)
        for c, n in sums
        if person or abs(n) >= logging_figure(c, at.cash_day)
    ]
    rates = " and ".join(show_rate(rate) for rate in (bought_at, sold_at) if rate)
    return issue(
        ctx,
        types.CurrencyExchangeType,
        at.scope,
        summary=with_warning(
            ctx, f"{into} {into.show(given)} paid to {person or 'a player'}, at {rates}", person
        ),
        body=CurrencyExchange(player=person, currency=into, paid=given, bought_at=bought_at, sold_at=sold_at),
        lines=[payment, *logged],
        currency=currency,
        amount=received,
        slots=[
            *identity_check(ctx, at, types.CurrencyExchangeType.code, person, logged),
            *approvals((currency, received), (into, given), is_past=not at.is_live),
        ],
        replaces=replaces,
        reason=reason,
    )


def due_for(received: int, currency: Currency, into: Currency, bought_at: str, sold_at: str) -> int:
    return int(at_rate(received, currency, Fraction(bought_at or 1) / Fraction(sold_at or 1), into))


def exchange_rates(received: Currency, paid: Currency, day: date) -> tuple[str, str]:
    """What the one is bought at and the other sold at. Blank for the reporting currency."""
    found = []
    for currency, side in ((received, "buy"), (paid, "sell")):
        rates = None if currency == House.get().reporting_currency else rates_on(day, currency)
        if rates is None and currency != House.get().reporting_currency:
            raise Refused(f"No rates have been signed for {currency}. A manager signs them first.")
        found.append(getattr(rates, side, ""))
    return found[0], found[1]


def _handed_over(paid: Decimal | None, due: int, currency: Currency, *, is_past: bool) -> int:
    """A till with no coins may round down, by less than its smallest note. A paper says what was paid."""
    if paid is None:
        if not due:
            raise Invalid(f"That is too little to change into {currency}.", field="amount")
        return due
    given = positive(paid, currency, field="paid")
    smallest = min(
        (note.value for note in denominations(currency, Denomination.Kind.NOTE) if note.active), default=1
    )
    if not (is_past or 0 <= due - given < smallest):
        text = f"At the signed rates that is {currency} {currency.show(due)}."
        raise Invalid(
            f"{text} Round it down by less than {currency.face(smallest)}, or leave this blank.", field="paid"
        )
    return given
