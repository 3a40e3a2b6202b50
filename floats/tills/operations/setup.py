"""The desk's tills, its methods of payment and its limits."""

from decimal import Decimal

from casino.house import rows
from casino.house.models import Currency, folded
from casino.house.queries import minor, show_rate
from casino.house.roles import MANAGERS
from casino.records import journal, notices
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from floats.ledger import chart
from floats.tills.models import DeskLimits, Method, Till
from floats.tills.queries.counts import accounts_of
from floats.tills.queries.tills import all_tills, limits_of, places, unsigned_at

MAX_TILLS, MAX_METHODS = 30, 30


def save_first_tills() -> None:
    for till in all_tills():
        if till.pk is None:
            journal.add(till)


def _new_name(name: str) -> str:
    """Forms name a place by it, and its account is named after it."""
    name = " ".join(name.split())
    if not any(map(str.isalnum, name)):
        raise Invalid("Give a name with a letter or a digit in it.", field="name")
    for other in (*(place.name for place in places(all_tills())), "Cash"):
        if folded(chart.word(other)) == folded(chart.word(name)) or folded(other) == folded(name):
            raise Refused(f"The desk already has “{other}”. Choose another name.", field="name")
    return name


@operation(MANAGERS, pin=Pin.RECENT)
def add_till(ctx: OperationContext, *, name: str) -> Till:
    """It starts empty and closed."""
    save_first_tills()
    if len(all_tills()) > MAX_TILLS:
        raise Refused(f"A house has at most {MAX_TILLS} tills.")
    till = journal.add(Till(name=_new_name(name)))
    notices.log_change(f"Till {till}", "Added")
    return till


@operation(MANAGERS, pin=Pin.RECENT)
def change_till(ctx: OperationContext, *, till: Till, active: bool) -> Till:
    if not active:
        if till.is_safe or till == all_tills()[0]:
            raise Refused("The main till and the safe are always in use.", field="active")
        if till.cashier_id or unsigned_at(till) or any(each.balance for each in accounts_of(till).values()):
            raise Refused(f"Transfer all that {till.title} holds, and close it, first.", field="active")
    if active != till.active:
        notices.log_change(f"Till {till}", "Switched on" if active else "Switched off")
        journal.put(till, active=active)
    return till


def _fee(percent: Decimal) -> str:
    if not 0 <= percent < 100:
        raise Invalid("A fee is less than 100%.", field="fee_percent")
    return f"{percent.normalize():f}"


@operation(MANAGERS, pin=Pin.RECENT)
def add_method(
    ctx: OperationContext, *, name: str, kind: str, provider: str = "", fee_percent: Decimal = Decimal(0)
) -> Method:
    """By default it is its own provider."""
    if kind not in Method.Kind.values:
        raise Invalid(f"Choose from: {', '.join(Method.Kind.values)}.", field="kind")
    others, name = rows.where(Method), _new_name(name)
    if len(others) >= MAX_METHODS:
        raise Refused(f"A house has at most {MAX_METHODS} methods of payment.")
    provider = " ".join(provider.split()) or name
    provider = next((each.provider for each in others if folded(each.provider) == folded(provider)), provider)
    method = journal.add(Method(name=name, kind=kind, provider=provider, fee_percent=_fee(fee_percent)))
    notices.log_change(f"Method {method}", f"Added, from {provider}, with a fee of {show_rate(fee_percent)}%")
    return method


@operation(MANAGERS, pin=Pin.RECENT)
def change_method(
    ctx: OperationContext, *, method: Method, fee_percent: Decimal | None = None, active: bool | None = None
) -> Method:
    if fee_percent is not None and (fee := _fee(fee_percent)) != method.fee_percent:
        notices.log_change(f"Method {method}", f"Fee: {show_rate(method.fee_percent)}% → {show_rate(fee)}%")
        journal.put(method, fee_percent=fee)
    if active is not None and active != method.active:
        notices.log_change(f"Method {method}", "Switched on" if active else "Switched off")
        journal.put(method, active=active)
    return method


@operation(MANAGERS, pin=Pin.RECENT)
def set_desk_limits(
    ctx: OperationContext,
    *,
    currency: Currency,
    manager_above: Decimal | None,
    tolerance: Decimal = Decimal(0),
) -> DeskLimits:
    limit = None if manager_above is None else minor(manager_above, currency, field="manager_above")
    limits, wanted = (
        limits_of(currency),
        {"manager_above": limit, "tolerance": minor(tolerance, currency, field="tolerance")},
    )
    before = limits.in_words if limits.pk else "not set"
    limits = (
        journal.put(limits, **wanted) if limits.pk else journal.add(DeskLimits(currency=currency, **wanted))
    )
    notices.log_change(f"Cash desk in {currency}", f"{limits.in_words} Before: {before}")
    return limits
