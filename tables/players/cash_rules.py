"""A rule against money laundering, and whether one person's sums reach it. Nothing here is stored."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from django.db import models
from django.utils.text import get_text_list
from django.utils.translation import ngettext

from casino.house.models import Currency
from casino.rules import money

# What a rule may count, besides a method of payment by its name.
CASH, OTHERS = "cash", "all other methods"
# What one minor unit of the first currency is worth in minor units of the second, or None without a rate.
Rate = Callable[[int, int], Fraction | None]
HOURS_24 = timedelta(hours=24)


class Action(models.TextChoices):
    LOG = "log", "Log"
    IDENTIFY = "identify", "Identify"
    REPORT = "report", "Report"


class Window(models.TextChoices):
    TRANSACTION = "transaction", "One transaction"
    DAY = "day", "A gaming day"
    HOURS_24 = "24_hours", "Any 24 hours"


class CashMovement(NamedTuple):
    record_id: int
    label: str
    at: datetime
    written_by: str
    currency_id: int
    player_id: int | None
    day: date
    amount: int
    is_out: bool
    # None at the cash desk.
    table: str | None
    shift_id: int | None
    # The method of payment, for a sum that is not cash.
    method: str = ""
    # It bought or cashed chips, or is front money.
    is_for_chips: bool = True

    @property
    def place(self) -> str:
        return self.table or "Cash desk"


@dataclass(frozen=True)
class Rule:
    """Money in and money out are tested apart: they are never added, nor netted."""

    action: Action
    figure: int
    currency: Currency
    window: Window
    # Otherwise it takes more than the figure.
    at_least: bool = True
    methods: Sequence[str] = (CASH,)
    chips_only: bool = False
    # Other currencies count, at their book rates.
    converts: bool = True
    days_to_file: int | None = None

    def __str__(self) -> str:
        what = "for chips or as front money " if self.chips_only else ""
        days = self.days_to_file
        deadline = "" if days is None else ngettext(", within %d day", ", within %d days", days) % days
        return (
            f"{self.action.label} {'at' if self.at_least else 'for'} {self.limit} {what}"
            f"in {self.window.label.lower()}, counting {get_text_list(list(self.methods), 'and')}{deadline}"
        )

    @property
    def limit(self) -> str:
        """`more than USD 10,000`."""
        figure = f"{self.currency} {self.currency.face(self.figure)}"
        return f"{figure} or more" if self.at_least else f"more than {figure}"

    def worth(self, moved: CashMovement, rate: Rate) -> Fraction | None:
        """In the rule's currency, unrounded. None if it does not count."""
        ways = (OTHERS, moved.method) if moved.method else (CASH,)
        if set(ways).isdisjoint(self.methods) or (self.chips_only and not moved.is_for_chips):
            return None
        each = self._rate_of(moved.currency_id, rate)
        return None if each is None else moved.amount * each

    def is_reached_by(self, total: Fraction) -> bool:
        return total >= self.figure if self.at_least else total > self.figure

    def least_in(self, currency: int, rate: Rate) -> int | None:
        """The smallest sum in that currency which reaches it alone."""
        if (each := self._rate_of(currency, rate)) is None:
            return None
        return ceil(self.figure / each) if self.at_least else floor(self.figure / each) + 1

    def _rate_of(self, currency: int, rate: Rate) -> Fraction | None:
        if currency == self.currency.pk:
            return Fraction(1)
        return rate(currency, self.currency.pk) if self.converts else None

    def reached(
        self, sums: Sequence[CashMovement], rate: Rate, earlier: Sequence[CashMovement] = ()
    ) -> "Reached | None":
        """By a day's sums. `earlier` are of the days before, into which 24 hours may reach."""
        worths = {each: worth for each in (*earlier, *sums) if (worth := self.worth(each, rate)) is not None}
        most, currencies = Fraction(0), set[int]()
        for is_out in (False, True):
            today, before = (
                [each for each in some if each.is_out == is_out and each in worths]
                for some in (sums, earlier)
            )
            for window in self._windows(today, before):
                total = sum((worths[each] for each in window), Fraction(0))
                if self.is_reached_by(total):
                    most = max(most, total)
                    currencies.update(each.currency_id for each in window if each not in before)
        return Reached(self, money.rounded(most), frozenset(currencies)) if currencies else None

    def _windows(
        self, today: Sequence[CashMovement], before: Sequence[CashMovement]
    ) -> Iterator[Sequence[CashMovement]]:
        if self.window == Window.DAY:
            yield today
        elif self.window == Window.TRANSACTION:
            yield from ([each] for each in today)
        else:
            for last in today:
                yield [each for each in (*before, *today) if last.at - HOURS_24 < each.at <= last.at]


class Reached(NamedTuple):
    rule: Rule
    # The largest that its window came to, in the rule's currency.
    total: int
    # The ids of the currencies of the day's sums that took part.
    currencies: frozenset[int]
