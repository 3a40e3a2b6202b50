"""Entering a tax's rule, and making its returns. Pitbook files nothing."""

from collections.abc import Mapping, Sequence
from copy import copy
from datetime import date
from decimal import Decimal

from casino.house.models import Currency, House, folded
from casino.house.queries import positive
from casino.house.roles import MANAGERS
from casino.records import canonical, journal, notices
from casino.records.issuing import NO_SHIFT, check_unclaimed, issue
from casino.records.models import Record
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from floats.ledger.queries import ONE_DAY, desk_day
from floats.tax import queries
from floats.tax.models import TaxReturn, TaxRule
from floats.tax.record_types import TaxReturnType

MAX_TAXES, MOST_DAYS_TO_PAY, MOST_YEARS_BACK = 10, 366, 5


@operation(MANAGERS, pin=Pin.RECENT)
def set_tax_rule(
    ctx: OperationContext,
    *,
    name: str,
    currency: Currency,
    since: date,
    period: str,
    rate: Decimal,
    days_to_pay: int,
    bands: Sequence[Mapping[str, Decimal]] = (),
    deducts_adjustments: bool = False,
    carries_losses: bool = False,
    all_currencies: bool = True,
    until: date | None = None,
) -> TaxRule:
    """`rate` is on all that lies above the `bands`. It takes over from that tax's rule until a later one."""
    taxes, name = queries.rules_by_name(), " ".join(name.split())
    name = next((each for each in taxes if folded(each) == folded(name)), name)
    if not name:
        raise Invalid("Give the tax a name.", field="name")
    if name not in taxes and len(taxes) >= MAX_TAXES:
        raise Refused(f"A house has at most {MAX_TAXES} taxes.")
    if not 0 <= days_to_pay <= MOST_DAYS_TO_PAY:
        raise Invalid(f"Give from 0 to {MOST_DAYS_TO_PAY} days.", field="days_to_pay")
    rule = TaxRule(
        name=name,
        currency=currency,
        since=since,
        until=until,
        period=period,
        band_codes=_band_codes(bands, rate, currency),
        all_currencies=all_currencies,
        deducts_adjustments=deducts_adjustments,
        carries_losses=carries_losses,
        days_to_pay=days_to_pay,
    )
    earlier = [each for each in taxes.get(name, []) if each.since < since]
    later, today = [each for each in taxes.get(name, []) if each.since > since], desk_day(ctx.now)
    later = _still_wanted(later, after=rule, today=today)
    _check_periods(rule, [*earlier, rule, *later], today=today)
    notices.log_change(f"Tax: {name}", queries.in_words(rule))
    journal.add(rule)
    for each in later:
        # A row takes the place of all that begin later, so these are written again.
        again = copy(each)
        again.pk = None
        journal.add(again)
    return rule


def _still_wanted(later: Sequence[TaxRule], *, after: TaxRule, today: date) -> list[TaxRule]:
    """Later changes stand, unless the tax is to end first, has another currency or only begins earlier."""
    kept = [each for each in later if each.currency == after.currency]
    if kept and after.until and today <= after.until < kept[0].since - ONE_DAY:
        return []
    return kept[1:] if kept and kept[0].terms == after.terms else kept


def _band_codes(bands: Sequence[Mapping[str, Decimal]], rate: Decimal, currency: Currency) -> str:
    limits = [positive(band["up_to"], currency, field="bands") for band in bands]
    if limits != sorted(set(limits)):
        raise Invalid(
            "Each band ends higher than the one before. Give where it ends, not its width.", field="bands"
        )
    rates = [*(band["rate"] for band in bands), rate]
    if not all(0 <= each <= 100 for each in rates):
        raise Invalid("A rate is from 0 to 100%.", field="rate" if rate > 100 else "bands")
    return " ".join(f"{limit}:{each.normalize():f}" for limit, each in zip([*limits, ""], rates, strict=True))


def _check_periods(rule: TaxRule, rules: Sequence[TaxRule], *, today: date) -> None:
    if rule.period not in queries.LENGTHS:
        raise Invalid(f"Choose from: {', '.join(queries.LENGTHS)}.", field="period")
    if abs(rule.since.year - today.year) > MOST_YEARS_BACK:
        raise Invalid(f"That is more than {MOST_YEARS_BACK} years from today. Check the year.", field="since")
    if rule.period != TaxRule.Period.WEEK and rule.since.day != 1:
        raise Invalid("Give the first day of a month.", field="since")
    if rule.until and rule.until < rule.since:
        raise Invalid("The last day is before the first.", field="until")
    if other := next((each for each in rules if each.currency != rule.currency), None):
        text = f"{other} is in {other.currency} before that day, and a loss is carried in one currency."
        raise Refused(f"{text} End it, and give this tax another name.", field="name")
    if rule.all_currencies and House.get().reporting_currency not in (None, rule.currency):
        text = f"Book rates are signed in the reporting currency, so only {rule.currency} tables can count."
        raise Invalid(text, field="all_currencies")
    spans = {each.since: each for each in queries.periods_of(rules, begun_by=today)}
    for made in queries.latest_returns(rule.name).values():
        kept = spans.get(made.since)
        if not (kept and kept.until == made.until and kept.rule.currency_id == made.record.currency_id):
            covered = queries.Period(made.rule, made.since, made.until)
            text = f"{made.record} covers {covered}, in {made.record.currency}."
            raise Refused(f"{text} Keep that period and currency, or begin after it.", field="since")


@operation(MANAGERS)
def make_tax_return(ctx: OperationContext, *, tax: str) -> Record:
    """The tax's first period that is due: its return or, if it was corrected since, an amendment."""
    standing = next_due(tax, desk_day(ctx.now))
    period, made, due = standing.period, standing.made, standing.due
    assert due
    return issue(
        ctx,
        TaxReturnType,
        NO_SHIFT,
        summary=f"{period.rule}, {period}{f': amends {made.record}' if made else ''}",
        body=TaxReturn(
            rule=period.rule,
            since=period.since,
            until=period.until,
            amends=made.record if made else None,
            due_on=period.due_on,
            day=desk_day(ctx.now),
            **due._asdict(),
        ),
        currency=period.rule.currency,
        amount=standing.to_pay,
        claim=_claim(period.rule.name),
    )


def _claim(name: str) -> str:
    return f"tax-{canonical.sha256(name)[:16]}"


def next_due(tax: str, today: date) -> queries.Standing:
    taxes = queries.rules_by_name()
    rules = next((rules for name, rules in taxes.items() if folded(name) == folded(tax)), None)
    if rules is None:
        raise Invalid(f"There is no tax “{tax}”. The house has: {', '.join(taxes) or 'none'}.", field="tax")
    check_unclaimed(_claim(rules[0].name))
    for standing in queries.standings(rules, today):
        if standing.obstacle:
            raise Refused(f"{rules[0]}, {standing.period}: {standing.obstacle}")
        if standing.due:
            return standing
    raise Refused(f"No return of {rules[0]} is due: every period that is over has one.")
