"""A tax's periods, what each comes to, and which returns and amendments are due."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from fractions import Fraction
from typing import NamedTuple

from dateutil.relativedelta import relativedelta
from django.db.models import Max, Min, QuerySet

from casino.house.models import Currency, Day, long_date
from casino.house.queries import show_rate
from casino.records.models import Revision, in_effect
from casino.refusals import Refused
from casino.rules import money
from floats.ledger.queries import ONE_DAY
from floats.rates.queries import BookRates
from floats.results.queries.adjustments import desk_adjustments
from floats.results.queries.days import COUNTED
from floats.results.queries.kept import daily_lines
from floats.tax.models import Band, TaxReturn, TaxRule

LENGTHS: dict[str, relativedelta] = {
    TaxRule.Period.WEEK: relativedelta(weeks=1),
    TaxRule.Period.MONTH: relativedelta(months=1),
    TaxRule.Period.QUARTER: relativedelta(months=3),
    TaxRule.Period.HALF_YEAR: relativedelta(months=6),
}
PERIODS_SHOWN = 13


class Period(NamedTuple):
    rule: TaxRule
    since: date
    until: date

    def __str__(self) -> str:
        return f"{long_date(self.since)} to {long_date(self.until)}"

    @property
    def due_on(self) -> date:
        return self.until + timedelta(days=self.rule.days_to_pay)


def tax_on(taxable: int, bands: Sequence[Band]) -> int:
    """Each band's rate on the part that falls in it, rounded once."""
    due, floor = Fraction(), 0
    for up_to, percent in bands:
        due += max(0, min(taxable, taxable if up_to is None else up_to) - floor) * Fraction(percent) / 100
        floor = up_to or 0
    return money.rounded(due)


def in_words(rule: TaxRule) -> str:
    *lower, (_, rest) = rule.bands
    parts = [f"{show_rate(percent)}% up to {rule.currency.face(up_to or 0)}" for up_to, percent in lower]
    rates = ", ".join([*parts, f"{show_rate(rest)}%{' of the rest' if lower else ''}"])
    terms = [
        f"{rates} of each {rule.get_period_display().lower()}’s win",
        f"in {rule.currency}" if rule.all_currencies else f"at {rule.currency} tables",
        *(["less adjustments"] if rule.deducts_adjustments else []),
        *(["with losses carried forward"] if rule.carries_losses else []),
    ]
    ends = f" to {long_date(rule.until)}" if rule.until else ""
    return f"{', '.join(terms)}. From {long_date(rule.since)}{ends}, due {rule.days_to_pay} days after."


def rules_by_name() -> dict[str, list[TaxRule]]:
    """Each tax's rules that still hold for some days, in order."""
    found: dict[str, list[TaxRule]] = {}
    for rule in TaxRule.objects.select_related("currency").order_by("pk"):
        found[rule.name] = [*(each for each in found.get(rule.name, []) if each.since < rule.since), rule]
    return found


def check_reporting_currency(currency: Currency | None, today: date) -> None:
    """Rates are signed in the reporting currency alone, so a tax in another would go on at the last ones."""
    for rules in rules_by_name().values():
        for rule, last in _with_last_days(rules):
            if rule.all_currencies and rule.currency != currency and last >= today:
                raise Refused(
                    f"{rule} converts other currencies into {rule.currency}, at the book rates. "
                    "Give it a last day before today first.",
                    field="reporting_currency",
                )


def _with_last_days(rules: Sequence[TaxRule]) -> Iterator[tuple[TaxRule, date]]:
    for rule, following in zip(rules, [*rules[1:], None], strict=True):
        yield rule, min(rule.until or date.max, following.since - ONE_DAY if following else date.max)


def periods_of(rules: Sequence[TaxRule], *, begun_by: date, ending_from: date = date.min) -> Iterator[Period]:
    for rule, last in _with_last_days(rules):
        length = LENGTHS[rule.period]
        # No period is longer than this, so it is safe to pass over as many.
        longest = length.days + 31 * length.months
        since = rule.since + length * (max((ending_from - rule.since).days, 0) // longest)
        while since <= min(last, begun_by):
            if (until := min(last, since + length - ONE_DAY)) >= ending_from:
                yield Period(rule, since, until)
            since += length


def returns() -> QuerySet[TaxReturn]:
    """Those in effect, oldest first."""
    return (
        TaxReturn.objects.filter(in_effect(through="record"))
        .select_related("record__currency", "rule")
        .order_by("pk")
    )


def latest_returns(name: str, *, since: date = date.min) -> dict[date, TaxReturn]:
    """By the period's first day: its return, or the last amendment of that."""
    return {each.since: each for each in returns().filter(rule__name=name, since__range=(since, date.max))}


class Figures(NamedTuple):
    """Named as on the return."""

    days: int
    win: int
    rates: str
    adjustments: int
    loss_brought: int
    taxable: int
    loss_carried: int
    tax: int

    def differ_from(self, made: TaxReturn) -> bool:
        return any(getattr(made, name) != value for name, value in self._asdict().items() if name != "rates")


def figures_of(period: Period, *, loss_brought: int) -> Figures:
    """From the signed-off days, converted at each day's book rate."""
    rule, days = period.rule, list(Day.objects.filter(date__range=(period.since, period.until)))
    if unfinished := next((day for day in days if day.signed_off is None), None):
        raise Refused(f"{unfinished} has not been signed off.")
    played = daily_lines(period.since, period.until)
    lines = [line for line in played if rule.all_currencies or line.currency == rule.currency_id]
    if unknown := next((line for line in lines if line.basis != COUNTED), None):
        raise Refused(
            f"{unknown.table} has no counted result for {long_date(unknown.date)}. Count its box first."
        )
    wins = [(line.date, line.currency, line.win or 0) for line in lines]
    rates = BookRates(rule.currency, period.since, period.until)
    win, adjustments = (
        rates.total(each for each in amounts if rule.all_currencies or each[1] == rule.currency_id)
        for amounts in (
            wins,
            desk_adjustments(period.since, period.until) if rule.deducts_adjustments else [],
        )
    )
    if win is None or adjustments is None:
        raise Refused(f"There is {' and '.join(rates.lacking)}. Sign rates that hold from then.")
    brought = loss_brought if rule.carries_losses else 0
    net = win - adjustments - brought
    taxable, carried = max(net, 0), max(-net, 0) if rule.carries_losses else 0
    return Figures(
        len(days),
        win,
        rates.in_words[:200],
        adjustments,
        brought,
        taxable,
        carried,
        tax_on(taxable, rule.bands),
    )


@dataclass(frozen=True)
class Standing:
    """A period that is over."""

    period: Period
    # Its return, or the last amendment of that.
    made: TaxReturn | None
    loss_brought: int
    # What a return or an amendment would say now, if one is due and can be made.
    due: Figures | None = None
    # Why it cannot be made yet.
    obstacle: str = ""

    @property
    def to_pay(self) -> int | None:
        return self.due.tax - (self.made.tax if self.made else 0) if self.due else None


def standings(rules: Sequence[TaxRule], today: date, *, since: date = date.max) -> list[Standing]:
    """Oldest first: each period that anything may be due for, and all that end on or after `since`.

    Only one that has no return, or whose days were revised since, is worked out.
    """
    name, found = rules[0].name, list[Standing]()
    periods = list(periods_of(rules, begun_by=today, ending_from=min(since, _settled_before(rules), today)))
    first = periods[0].since if periods else today
    made = latest_returns(name, since=first)
    before = returns().filter(rule__name=name, since__lt=first).order_by("since", "pk").last()
    loss = before.loss_carried if before else 0
    revised = Revision.objects.filter(day__date__range=(first, date.max))
    last_revised = dict(revised.values_list("day__date").annotate(Max("entry")))
    waiting = ""
    for period in periods:
        if period.until >= today:
            break
        last, due, obstacle = made.get(period.since), None, ""
        if last is None or _may_have_changed(period, last, loss, last_revised):
            due, obstacle = (None, waiting) if waiting else _due(period, last, loss)
        if due or obstacle:
            waiting = waiting or f"The period from {long_date(period.since)} comes first."
        found.append(Standing(period, last, loss, due, obstacle))
        loss = last.loss_carried if last else 0
    return found


def _settled_before(rules: Sequence[TaxRule]) -> date:
    """A return is made only when nothing earlier is due, so only what has changed since can be."""
    if (last := returns().filter(rule__name=rules[0].name).last()) is None:
        return date.min
    revised = Revision.objects.filter(entry__range=(last.entry, 2**62)).aggregate(first=Min("day__date"))
    changed = [rule.since for rule in rules if rule.entry > last.entry]
    return min([last.since, revised["first"] or date.max, *changed])


def _may_have_changed(period: Period, last: TaxReturn, loss: int, last_revised: dict[date, int]) -> bool:
    dates = (period.since + ONE_DAY * n for n in range((period.until - period.since).days + 1))
    is_revised = any(last_revised.get(day, 0) > last.entry for day in dates)
    return (
        is_revised
        or last.rule_id != period.rule.pk
        or last.loss_brought != (loss if period.rule.carries_losses else 0)
    )


def _due(period: Period, last: TaxReturn | None, loss: int) -> tuple[Figures | None, str]:
    try:
        figures = figures_of(period, loss_brought=loss)
    except Refused as refusal:
        return None, refusal.message
    return figures if last is None or figures.differ_from(last) else None, ""


def all_due(today: date) -> list[Standing]:
    return [each for rules in rules_by_name().values() for each in standings(rules, today) if each.due]


class Tax(NamedTuple):
    name: str
    rules: Sequence[TaxRule]
    # Latest first.
    periods: Sequence[Standing]


def taxes(
    today: date, *, since: date | None = None, until: date = date.max, only_settled: bool = False
) -> list[Tax]:
    """With the periods that end from `since` to `until`, or else the latest few.

    Any earlier one that is not settled comes with them.
    """
    found = []
    for name, rules in rules_by_name().items():
        last = min(today, list(_with_last_days(rules))[-1][1])
        first = since or last - LENGTHS[rules[-1].period] * PERIODS_SHOWN
        shown = [
            each
            for each in standings(rules, today, since=first)
            if each.period.until <= until
            if (not only_settled if each.due or each.obstacle else each.period.until >= first)
        ]
        found.append(Tax(name, rules, shown[::-1]))
    return found


def last_period_end(today: date, until: date) -> date | None:
    """Of any tax's periods that were over by then."""
    until, ends = min(until, today - ONE_DAY), []
    for rules in rules_by_name().values():
        for rule, last in _with_last_days(rules):
            # The period that holds that day may not be over, but the one before it is.
            lately = min(last, until) - LENGTHS[rule.period] * 2
            ends += [each.until for each in periods_of(rules, begun_by=min(last, until), ending_from=lately)]
    return max((end for end in ends if end <= until), default=None)
