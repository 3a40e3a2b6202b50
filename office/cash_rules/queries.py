"""The rules as their page and route give them."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from casino.house.models import Currency
from casino.records.models import Record
from casino.refusals import Refused
from floats.tills.models import Method
from tables.players.cash_rules import CASH, OTHERS, Rule
from tables.players.queries.rules import DailyRates, DatedRule, ThresholdHistory


class ListedRule(NamedTuple):
    rule: Rule
    # None for one of the thresholds.
    dated: DatedRule | None
    # The currencies that it should count, but cannot for lack of a signed rate.
    unrated: Sequence[Currency]


def listed_rules(day: date) -> list[ListedRule]:
    """Those of that day, and then any that are still to begin."""
    history = ThresholdHistory()
    rate = DailyRates(history, day, day).on(day)
    carried = [(rule, None) for each in history.all_on(day) for rule in each.rules]
    added = [
        (each.form.rule, each)
        for each in history.added
        if (each.ends or date.max) > max(day, each.form.since)
    ]
    return [
        ListedRule(
            rule,
            dated,
            [c for pk, c in history.currencies.items() if rule.converts and rule.least_in(pk, rate) is None],
        )
        for rule, dated in (*carried, *added)
    ]


def countable() -> list[str]:
    return [CASH, OTHERS, *Method.objects.values_list("name", flat=True)]


def find_rule(record: Record) -> DatedRule:
    """One that has not been ended."""
    for each in ThresholdHistory().added:
        if each.form.pk == record.pk and each.ends is None:
            return each
    raise Refused("That is not a cash rule, or it has already been ended.", field="rule")
