"""The house's own money. Two people sign each of these."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from casino.house import rows
from casino.house.models import Currency, Denomination, Float, Staff
from casino.house.queries import Pieces, active_staff, counted, positive
from casino.house.roles import DESK_STAFF, MANAGERS
from casino.records.issuing import issue
from casino.records.models import Record
from casino.records.operations import OperationContext, operation
from casino.records.record_types import body_of
from casino.records.slots import DESK_OR_MANAGER, MANAGER, WITNESS, SignatureSlot
from casino.refusals import Invalid, Refused
from casino.rules import money
from floats.ledger import chart
from floats.ledger.chart import Heading
from floats.ledger.operations import account_for
from floats.ledger.queries import balance_of, open_books
from floats.sheets.queries import as_last_left
from floats.tills.models import Counterfeit, FloatMakeUp, Payment, Till, Voucher
from floats.tills.operations.base import DeskScope, desk_scope, payment_at
from floats.tills.queries.holders import holder_at, till_used
from floats.tills.queries.tills import Place, all_tills, find_place, places, tills_in_use
from floats.tills.record_types import vouchers as types
from floats.tills.record_types.vouchers import GIVER, TAKER
from tables.floor.models import Table


class Purpose(NamedTuple):
    label: str
    account: Heading


# By the code that a voucher stores.
EXPENSES = {
    code: Purpose(label, chart.expense(code, label))
    for code, label in {
        "transport": "Transport",
        "hospitality": "Food, drink and hospitality",
        "promotions": "Prizes and promotions",
        "supplies": "Supplies",
        "repairs": "Repairs",
        "wages": "Wages",
        "bank_charges": "Bank charges",
        "other": "Other expenses",
    }.items()
}
MONEY_IN = {
    "revenue": Purpose("Other revenue, such as slots", chart.REVENUE),
    "found": Purpose("Found money", chart.FOUND),
    "tips": Purpose("Tips from outside the drop boxes", chart.TIPS),
    "owners": Purpose("Owners’ money put in", chart.OWNERS),
}
MONEY_OUT = {
    "tips": Purpose("Tips that have been shared", chart.TIPS_SHARED),
    "tax": Purpose("Gaming tax", chart.TAX_DUE),
    "found": Purpose("Found money given back", chart.FOUND),
    "owners": Purpose("Owners’ money taken out", chart.OWNERS),
}


@operation(DESK_STAFF)
def transfer_money(
    ctx: OperationContext,
    *,
    currency: Currency,
    amount: Decimal,
    paid_from: str,
    paid_into: str,
    in_chips: bool = False,
    details: str = "",
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    """Between tills, the safe, the bank and the methods' accounts."""
    at = desk_scope(ctx, replaces, form=types.TransferType.code)
    source, target = _place(paid_from, at, field="paid_from"), _place(paid_into, at, field="paid_into")
    if source.name == target.name:
        raise Invalid("Choose two different places.", field="paid_into")
    body = Voucher(paid_from=source.name, paid_into=target.name, in_chips=in_chips, details=details.strip())
    body.debit, body.credit = (
        account_for(end.account(in_chips=in_chips), currency) for end in (target, source)
    )
    # Each till's cashier signs for it. A manager signs for anywhere else.
    giver, taker = _holder(source, at), _holder(target, at)
    slots = [GIVER if giver or not taker else MANAGER, TAKER if taker else MANAGER]
    slots += [] if at.is_live or MANAGER in slots else [MANAGER]
    slots, named = _with_holders(slots, {GIVER.code: giver, TAKER.code: taker})
    return issue(
        ctx,
        types.TransferType,
        at.scope,
        summary=f"{'Chips' if in_chips else 'Money'} from {source.name} to {target.name}",
        body=body,
        lines=_lines(at, [source, target]),
        currency=currency,
        amount=positive(amount, currency),
        slots=slots,
        named=named,
        replaces=replaces,
        reason=reason,
    )


def _place(name: str, at: DeskScope, *, field: str) -> Place:
    """A till may have been taken out of use since money that is not moving now went through it."""
    return find_place(name, field=field, among=places(tills_in_use() if at.is_live else all_tills()))


def _holder(place: Place, at: DeskScope) -> Staff | None:
    key = holder_at(place.till, at.moment, at.require_books()) if place.till else None
    holder = rows.by_key(Staff, key) if key else None
    return holder if holder and GIVER.admits(holder) else None


def _with_holders(
    slots: Sequence[SignatureSlot], holders: Mapping[str, Staff | None]
) -> tuple[list[SignatureSlot], dict[str, Staff | None]]:
    """If the house's only manager holds the till, they sign as the manager, and a witness signs too."""
    managers = [each for each in active_staff() if each.holds(MANAGERS)] if MANAGER in slots else []
    theirs = {code for code, holder in holders.items() if [holder] == managers}
    named = {code: holder for code, holder in holders.items() if code not in theirs}
    return [WITNESS if slot.code in theirs else slot for slot in slots], named


def _lines(at: DeskScope, ends: Sequence[Place]) -> list[Payment]:
    at.require_books()
    return [Payment(till=place.till, day=at.day) for place in ends if place.till] or [Payment(day=at.day)]


@operation(DESK_STAFF)
def pay_expense(
    ctx: OperationContext,
    *,
    currency: Currency,
    amount: Decimal,
    kind: str,
    details: str,
    paid_from: str = "",
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    """By default from the author's till. Its receipt is attached to the form."""
    body = Voucher(kind=kind, paid_from=paid_from, in_chips=False, details=details.strip())
    return _in_or_out(ctx, types.ExpenseType, body, currency, amount, replaces=replaces, reason=reason)


@operation(DESK_STAFF)
def take_money_in(
    ctx: OperationContext,
    *,
    currency: Currency,
    amount: Decimal,
    kind: str,
    details: str,
    paid_into: str = "",
    in_chips: bool = False,
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    body = Voucher(kind=kind, paid_into=paid_into, in_chips=in_chips, details=details.strip())
    return _in_or_out(ctx, types.MoneyInType, body, currency, amount, replaces=replaces, reason=reason)


@operation(DESK_STAFF)
def pay_money_out(
    ctx: OperationContext,
    *,
    currency: Currency,
    amount: Decimal,
    kind: str,
    details: str,
    paid_from: str = "",
    in_chips: bool = False,
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    if kind == "tips" and replaces is None:
        due = -balance_of(chart.TIPS_SHARED, currency)
        if positive(amount, currency) > due:
            raise Refused(
                f"Only {currency} {currency.show(due)} in tips has been shared and not paid.", field="amount"
            )
    body = Voucher(kind=kind, paid_from=paid_from, in_chips=in_chips, details=details.strip())
    return _in_or_out(ctx, types.MoneyOutType, body, currency, amount, replaces=replaces, reason=reason)


PURPOSES = {types.ExpenseType: EXPENSES, types.MoneyInType: MONEY_IN, types.MoneyOutType: MONEY_OUT}


def _in_or_out(
    ctx: OperationContext,
    record_type: type[types.VoucherType],
    body: Voucher,
    currency: Currency,
    amount: Decimal,
    *,
    replaces: Record | None,
    reason: str,
) -> Record:
    at, is_in = desk_scope(ctx, replaces, form=record_type.code), record_type is types.MoneyInType
    if (purpose := PURPOSES[record_type].get(body.kind)) is None:
        raise Invalid(f"Say what it is for: {', '.join(PURPOSES[record_type])}.", field="kind")
    if not body.details:
        raise Invalid("Say who paid or was paid, and for what.", field="details")
    end = "paid_into" if is_in else "paid_from"
    own = till_used(ctx.by.pk, at.moment, at.require_books())
    name = getattr(body, end) or (getattr(body_of(at.was, Voucher), end) if at.was else own.name)
    place = _place(name, at, field=end)
    setattr(body, end, place.name)
    held, other = (
        account_for(place.account(in_chips=body.in_chips), currency),
        account_for(purpose.account, currency),
    )
    body.debit, body.credit = (held, other) if is_in else (other, held)
    slots, named = _with_holders(record_type.slots, {DESK_OR_MANAGER.code: _holder(place, at)})
    return issue(
        ctx,
        record_type,
        at.scope,
        summary=f"{purpose.label}: {body.details}",
        body=body,
        lines=_lines(at, [place]),
        currency=currency,
        amount=positive(amount, currency),
        slots=slots,
        named=named,
        replaces=replaces,
        reason=reason,
    )


@operation(DESK_STAFF)
def record_counterfeit(
    ctx: OperationContext,
    *,
    currency: Currency,
    was_accepted: bool,
    notes: Pieces | None = None,
    chips: Pieces | None = None,
    details: str = "",
    till: Till | None = None,
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    """One that was kept back at the window cost nothing. One that the till had paid for is written off."""
    at = desk_scope(ctx, replaces, form=types.CounterfeitType.code)
    found = {
        "notes": counted(notes or {}, currency, field="notes", kind=Denomination.Kind.NOTE),
        "chips": counted(chips or {}, currency, field="chips"),
    }
    pieces = {part: own for part, each in found.items() if (own := {v: n for v, n in each.items() if n})}
    if not pieces:
        raise Invalid("Enter the notes or the chips.", field="notes")
    if was_accepted:
        at.require_books()
    listed = " and ".join(f"{currency} {part}, {currency.listed(own)}" for part, own in pieces.items())
    return issue(
        ctx,
        types.CounterfeitType,
        at.scope,
        summary=f"False {listed}, {'found in the till' if was_accepted else 'kept back at the window'}",
        body=Counterfeit(was_accepted=was_accepted, details=details.strip()),
        lines=[payment_at(ctx, at, till) if was_accepted else Payment(day=at.day)],
        pieces=pieces,
        currency=currency,
        amount=sum(map(money.total, pieces.values())),
        replaces=replaces,
        reason=reason,
    )


@operation(DESK_STAFF)
def make_up_float(ctx: OperationContext, *, float: Float, till: Till | None = None) -> Record:
    """An empty float takes its chips from a till. Any other is broken up, and gives them all back."""
    at, (is_broken_up, amount) = desk_scope(ctx), making_up(float)
    return issue(
        ctx,
        types.MakeUpType,
        at.scope,
        summary=f"{float} {'broken up' if is_broken_up else 'made up'}",
        body=FloatMakeUp(float=float, is_broken_up=is_broken_up),
        lines=[payment_at(ctx, at, till)],
        currency=float.currency,
        amount=amount,
        claim=f"make-up-{float.pk}",
    )


def making_up(chip_float: Float) -> tuple[bool, int]:
    """Whether it is to be broken up, and the worth of the chips."""
    open_books()
    if table := Table.objects.filter(float=chip_float).first():
        raise Refused(f"{chip_float} is out, at {table}. Return it to the cash desk first.", field="float")
    held = balance_of(chart.tray(chip_float), chip_float.currency)
    return bool(held), held or money.total(as_last_left(chip_float))
