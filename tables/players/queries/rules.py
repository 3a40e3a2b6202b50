"""The thresholds and rules that applied on each day, and the book rates at which they count currencies."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, cast

from django.dispatch import Signal
from django.utils import timezone

from casino.house.models import Currency
from casino.house.queries import clock_day
from casino.house.rows import follow_all, where
from tables.players.cash_rules import Action, Rate, Rule
from tables.players.models import CashRule, CashRuleEnd, Thresholds
from tables.players.presets import US_DOLLAR, no_figures, preset

# Sent with `since`, `until` and `as_of`. The answer is a `SignedRate` for each that holds on those days.
book_rates_requested = Signal()


def cash_day_now() -> date:
    return clock_day(timezone.now())


class SignedRate(NamedTuple):
    """Of two for one currency, the one that sorts later holds."""

    day: date
    record: int
    currency: int
    into: int
    book: str


class DailyRates:
    """For a span of days. They are read only if two currencies have to be compared."""

    def __init__(self, history: "ThresholdHistory", since: date, until: date) -> None:
        self.history, self.since, self.until = history, since, until
        self._by_day: dict[date, dict[int, Fraction]] = {}

    @cached_property
    def signed(self) -> list[SignedRate]:
        answers = book_rates_requested.send(
            None, since=self.since, until=self.until, as_of=self.history.as_of
        )
        return sorted(rate for _, rates in answers for rate in cast("list[SignedRate]", rates))

    def on(self, day: date) -> Rate:
        def rate(currency: int, into: int) -> Fraction | None:
            worths = self._worths(day)
            return worths[currency] / worths[into] if currency in worths and into in worths else None

        return rate

    def _worths(self, day: date) -> dict[int, Fraction]:
        """Of a minor unit of each currency, in the one that the day's latest rates were signed into."""
        if day not in self._by_day:
            begun = [each for each in self.signed if each.day <= day]
            books = {begun[-1].into: "1"} if begun else {}
            books |= {each.currency: each.book for each in begun if each.into == begun[-1].into}
            currencies = self.history.currencies
            self._by_day[day] = {
                pk: Fraction(book) / 10 ** currencies[pk].decimals for pk, book in books.items()
            }
        return self._by_day[day]


class DatedRule(NamedTuple):
    form: CashRule
    # The first day on which it no longer applies.
    ends: date | None

    def applies(self, day: date) -> bool:
        return self.form.since <= day < (self.ends or date.max)


class ThresholdHistory:
    """Every currency's thresholds, and the rules that the house has added, on any day."""

    def __init__(self, as_of: int | None = None) -> None:
        self.as_of = as_of
        self.currencies = {each.pk: each for each in where(Currency)}
        self._rows = [each for each in reversed(where(Thresholds)) if as_of is None or each.entry <= as_of]

    def on(self, day: date, currency_id: int) -> Thresholds:
        currency = self.currencies[currency_id]
        found = next((t for t in self._rows if t.currency_id == currency_id and t.since <= day), None)
        if found is None:
            # Stored reports depend on this: before its first row, only the dollar had figures.
            return preset(currency) if currency.code == US_DOLLAR else no_figures(currency)
        found.currency = currency
        return found

    def all_on(self, day: date) -> list[Thresholds]:
        """For display. A currency that is about to be given its preset shows the preset."""
        coming = self.unset()
        if coming and day < cash_day_now():
            coming = []
        return [preset(each) if each in coming else self.on(day, pk) for pk, each in self.currencies.items()]

    def unset(self) -> list[Currency]:
        """The currencies that have no thresholds yet."""
        written = {each.currency_id for each in self._rows}
        return [each for pk, each in self.currencies.items() if pk not in written and each.code != US_DOLLAR]

    def to_carry_over(self) -> list[Thresholds]:
        """The latest thresholds that were written before other currencies could count."""
        latest = (self.on(date.max, pk) for pk in self.currencies)
        return [each for each in latest if each.converts is None]

    @cached_property
    def added(self) -> list[DatedRule]:
        """Oldest first. Neither kind of form is ever pending or void."""
        forms = [each for each in where(CashRule) if self.as_of is None or each.entry <= self.as_of]
        follow_all(forms, "record", "currency")
        ends = (
            {e.rule_id: e.since for e in where(CashRuleEnd) if self.as_of is None or e.entry <= self.as_of}
            if forms
            else {}
        )
        return [DatedRule(each, ends.get(each.pk)) for each in forms]

    def added_on(self, day: date) -> list[Rule]:
        return [each.form.rule for each in self.added if each.applies(day)]

    def rules_on(self, day: date, rate: Rate) -> list[Rule]:
        carried = [rule for pk in self.currencies for rule in self.on(day, pk).rules]
        added = self.added_on(day)
        return [*carried, *added, *(each for rule in added for each in self._without_a_rate(rule, day, rate))]

    def _without_a_rate(self, rule: Rule, day: date, rate: Rate) -> Iterator[Rule]:
        """A currency that a rule to identify cannot count is tested alone, at its own figure for the log."""
        for pk, currency in self.currencies.items() if rule.action == Action.IDENTIFY else ():
            if rule.least_in(pk, rate) is None and (figure := self.on(day, pk).log_from):
                yield replace(rule, currency=currency, figure=figure, converts=False)

    def least(self, days: Collection[date]) -> dict[int, int]:
        """By currency id, an amount below which no single sum of these days reaches any rule."""
        found: dict[int, int] = {}
        rates = DailyRates(self, min(days, default=date.min), max(days, default=date.min))
        for day in days:
            for rule in self.rules_on(day, rate := rates.on(day)):
                for pk in self.currencies:
                    if (figure := rule.least_in(pk, rate)) is not None:
                        found[pk] = min(figure, found.get(pk, figure))
        return found
