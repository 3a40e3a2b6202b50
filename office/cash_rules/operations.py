"""Adding a rule against money laundering, adopting a starting set, ending a rule. Past days keep theirs."""

from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction

from django.db.models import Q

from casino.house.models import Currency, long_date
from casino.house.queries import clock_day, positive, show_rate
from casino.house.roles import MANAGERS, SENIOR
from casino.records import notices
from casino.records.issuing import NO_SHIFT, issue, require_reason
from casino.records.models import Record
from casino.records.operations import OperationContext, Signer, operation
from casino.refusals import Invalid, Refused
from office.cash_rules import queries
from office.cash_rules.record_types import CashRuleEndType, CashRuleType
from office.cash_rules.starting_sets import CHECK_YOUR_LAW, STARTING_SETS
from tables.players.cash_rules import CASH, Action, Rule, Window
from tables.players.models import CashRule, CashRuleEnd
from tables.players.operations import cash_log
from tables.players.queries.rules import ThresholdHistory

MOST_RULES, MOST_DAYS = 30, 365


@operation(SENIOR)
def add_cash_rule(
    ctx: OperationContext,
    *,
    action: str,
    currency: Currency,
    figure: Decimal,
    signer: Signer,
    at_least: bool = True,
    window: str = Window.DAY,
    methods: Sequence[str] = (CASH,),
    chips_only: bool = False,
    days_to_file: int | None = None,
    since: date | None = None,
    cites: str = "",
) -> Record:
    known = queries.countable()
    if not methods or not set(methods) <= set(known):
        raise Invalid(f"Choose what it counts, from: {'; '.join(known)}.", field="methods")
    if days_to_file is not None and not (action == Action.REPORT and 0 <= days_to_file <= MOST_DAYS):
        raise Invalid(
            f"Only a rule to report has a deadline, of up to {MOST_DAYS} days.", field="days_to_file"
        )
    counted, amount = (
        tuple(each for each in known if each in methods),
        positive(figure, currency, field="figure"),
    )
    rule = Rule(
        Action(action),
        amount,
        currency,
        Window(window),
        at_least,
        counted,
        chips_only,
        days_to_file=days_to_file,
    )
    return _add(ctx, rule, since=since, signer=signer, source=cites.strip())


@operation(MANAGERS)
def adopt_starting_set(
    ctx: OperationContext,
    *,
    starting_set: str,
    signer: Signer,
    currency: Currency | None = None,
    rate: Decimal | None = None,
    since: date | None = None,
) -> list[Record]:
    """In a house without the set's currency, its figures are converted once, at `rate`, and rounded down."""
    chosen = STARTING_SETS[starting_set]
    own = Currency.objects.filter(code=chosen.currency).first()
    if (own and currency is None and rate is None) or (own and currency == own and rate in (None, 1)):
        currency, rate, converted = own, Decimal(1), ""
    elif currency and rate and currency != own:
        converted = f" Converted at {currency} {show_rate(rate)} to {chosen.currency} 1."
    else:
        text = f"Give one of the house's other currencies, and what one {chosen.currency} is worth in it."
        raise Invalid(text, field="rate" if currency else "currency")
    records, source = [], f"{chosen.source}{converted} {CHECK_YOUR_LAW}"
    for each in chosen.rules:
        figure = positive(Decimal(int(each.figure * Fraction(rate))), currency, field="rate")
        rule = Rule(**each._replace(figure=figure)._asdict(), currency=currency)
        records.append(_add(ctx, rule, since=since, signer=signer, source=source, starting_set=chosen.name))
    return records


def _add(ctx: OperationContext, rule: Rule, *, since: date | None, signer: Signer, **about: str) -> Record:
    since = _check_to_come(since, ctx.now)
    standing = [each.form for each in ThresholdHistory().added if (each.ends or date.max) > since]
    if same := next((each for each in standing if each.rule == rule), None):
        raise Refused(f"That is already the house's rule: see {same.record}.")
    if len(standing) >= MOST_RULES:
        raise Refused(f"A house has at most {MOST_RULES} rules of its own. End one first.")
    terms = {
        name: getattr(rule, name) for name in ("action", "at_least", "window", "chips_only", "days_to_file")
    }
    body = CashRule(methods="\n".join(rule.methods), since=since, **terms, **about)
    record = issue(
        ctx,
        CashRuleType,
        NO_SHIFT,
        summary=str(rule),
        body=body,
        currency=rule.currency,
        amount=rule.figure,
        signer=signer,
    )
    _changed(f"From {long_date(since)}: {rule}", since)
    return record


@operation(SENIOR)
def end_cash_rule(
    ctx: OperationContext, *, rule: Record, reason: str, signer: Signer, since: date | None = None
) -> Record:
    require_reason(reason)
    ended, since = queries.find_rule(rule), _check_to_come(since, ctx.now)
    summary = f"{rule} no longer applies from {long_date(since)}"
    body = CashRuleEnd(rule=rule, since=since)
    record = issue(ctx, CashRuleEndType, NO_SHIFT, summary=summary, body=body, reason=reason, signer=signer)
    _changed(f"Ended from {long_date(since)}: {ended.form.rule}", since)
    return record


def _check_to_come(since: date | None, now: datetime) -> date:
    today = clock_day(now)
    if since and not 0 <= (since - today).days <= MOST_DAYS:
        raise Invalid(
            "Give this gaming day, or one within a year. Earlier days keep their rules.", field="since"
        )
    return since or today


def _changed(text: str, since: date) -> None:
    notices.log_change("Cash rules", text)
    cash_log.review_flags(Q(cash_day__gte=since))
