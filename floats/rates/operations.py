from datetime import date
from decimal import Decimal

from casino.house.models import Currency, Day, House, long_date
from casino.house.queries import clock_day, show_rate
from casino.house.roles import MANAGERS
from casino.records import journal, moves
from casino.records.issuing import RecordScope, issue
from casino.records.models import Record, in_effect
from casino.records.operations import OperationContext, Signer, operation
from casino.refusals import Invalid, Refused
from floats.ledger.queries import ONE_DAY, desk_day
from floats.rates.models import Rates
from floats.rates.queries import finished_days_from
from floats.rates.record_types import RatesType
from tables.floor.queries.periods import furthest_shift

# Each finished day that new rates hold for gets a new revision of its reports.
MOST_REVISED = 92


@operation(MANAGERS)
def set_rates(
    ctx: OperationContext,
    *,
    currency: Currency,
    buy: Decimal,
    sell: Decimal,
    book: Decimal,
    signer: Signer,
    day: date | None = None,
) -> Record:
    """They hold from a gaming day, by default the present one, until the next that are signed."""
    into, today = check_may_have_rates(currency), desk_day(ctx.now)
    for name, rate in (("buy", buy), ("sell", sell), ("book", book)):
        if rate <= 0:
            raise Invalid(f"Give what one {currency} is worth in {into}.", field=name)
    if buy > sell:
        raise Invalid(
            f"The house would pay more for {currency} than it sells it for. Swap them.", field="buy"
        )
    day = day or today
    if day > today + ONE_DAY:
        raise Invalid(f"Give a day up to {long_date(today + ONE_DAY)}.", field="day")
    if finished_days_from(day, currency, into).count() > MOST_REVISED:
        text = f"That would revise more than {MOST_REVISED} finished days. Sign later rates first."
        raise Invalid(text, field="day")
    bought, sold, booked = map(show_rate, (buy, sell, book))
    return issue(
        ctx,
        RatesType,
        RecordScope(furthest_shift()),
        summary=f"{currency} 1 is bought at {into} {bought}, sold at {sold} and booked at {booked}",
        body=Rates(into=into, day=day, buy=f"{buy:f}", sell=f"{sell:f}", book=f"{book:f}"),
        currency=currency,
        signer=signer,
    )


def check_may_have_rates(currency: Currency) -> Currency:
    """Returns the reporting currency."""
    into = House.get().reporting_currency
    if into is None:
        raise Refused("The house has no reporting currency. A manager chooses it under Set-up, House.")
    if into == currency:
        raise Invalid(f"{into} is the reporting currency, so it has no rates.", field="currency")
    return into


def redate_rates(wrong: Day, true_date: date, *, cause: Record) -> None:
    """Those that took their day from a wrong date, or the day after it. Inside an operation."""
    dates = {wrong.date: true_date}
    if wrong.date > true_date:
        dates[wrong.date + ONE_DAY] = true_date + ONE_DAY
    is_ahead = wrong.date > clock_day(journal.current().now)
    signed = Rates.objects.filter(in_effect(through="record"), day__in=[*dates, *dates.values()])
    found, moved = [], set[tuple[int | None, date]]()
    for rates in signed.select_related("record__shift").order_by("pk"):
        record, shift = rates.record, rates.record.shift
        is_wrong = (shift and shift.day == wrong) or (
            is_ahead and clock_day(record.happened_at) == wrong.date
        )
        if is_wrong and rates.day in dates:
            found.append(moves.Move(record, RecordScope.of(record), {}, dates))
            moved.add((record.currency_id, dates[rates.day]))
        elif (record.currency_id, rates.day) in moved:
            # Of one day's rates the last written hold, so these are written again to stay the last.
            found.append(moves.Move(record, RecordScope.of(record), {}))
    moves.move(found, cause=cause)
