"""What the house decides about disputes."""

from decimal import Decimal

from casino.house.models import Currency
from casino.house.queries import minor
from casino.house.roles import MANAGERS
from casino.records import journal, notices
from casino.records.operations import OperationContext, Pin, operation
from tables.disputes import deadlines, queries
from tables.disputes.models import DisputeTimes, InspectorLimit


@operation(MANAGERS, pin=Pin.RECENT)
def set_inspector_limit(
    ctx: OperationContext, *, currency: Currency, amount: Decimal | None = None
) -> InspectorLimit:
    """Without an amount, it goes back to each table's maximum bet."""
    most = None if amount is None else minor(amount, currency, field="amount")
    known = InspectorLimit.objects.filter(currency=currency).first()
    limit = (
        journal.put(known, amount=most)
        if known
        else journal.add(InspectorLimit(currency=currency, amount=most))
    )
    text = "the table's maximum bet" if most is None else f"{currency} {currency.show(most)}"
    notices.log_change(f"Disputes in {currency}", f"An inspector decides up to {text}.")
    return limit


@operation(MANAGERS, pin=Pin.RECENT)
def set_times(ctx: OperationContext, /, **allowed: int) -> DisputeTimes:
    """The disputes that are open take the new times."""
    times = DisputeTimes.objects.first() or journal.add(DisputeTimes(pk=1))
    if changed := {name: value for name, value in allowed.items() if getattr(times, name) != value}:
        said = [
            f"{name.replace('_', ' ')} from {getattr(times, name)} to {changed[name]}" for name in changed
        ]
        journal.put(times, **changed)
        notices.log_change("Disputes", f"Time allowed: {', '.join(said)}.")
        for standing in queries.unclosed():
            deadlines.bring_up_to_date(standing.dispute)
    return times
