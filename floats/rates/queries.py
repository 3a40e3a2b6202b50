"""The rates in force on a gaming day, and totals converted at them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from operator import attrgetter
from typing import NamedTuple

from django.db.models import QuerySet
from django.dispatch import receiver

from casino.house import rows
from casino.house.models import Currency, Day, House, long_date
from casino.house.queries import show_rate
from casino.records.models import in_effect
from casino.rules import money
from floats.rates.models import Rates
from floats.results.queries.days import COUNTED, ESTIMATED, PENDING
from tables.players.queries.rules import SignedRate, book_rates_requested


def signed_rates(into: Currency, *, as_of: int | None = None) -> QuerySet[Rates]:
    """The latest first."""
    found = Rates.objects.filter(in_effect(as_of, through="record"), into=into)
    return found.select_related("record__currency", "into").order_by("-day", "-pk")


def rates_on(day: date, currency: Currency) -> Rates | None:
    into = House.get().reporting_currency
    return signed_rates(into).filter(day__lte=day, record__currency=currency).first() if into else None


def finished_days_from(day: date, currency: Currency, into: Currency) -> QuerySet[Day]:
    """The signed-off days that rates from this day hold for."""
    days = Day.objects.filter(date__gte=day, signed_off__isnull=False)
    return days.filter(date__lt=replaced_on(day, currency, into))


def replaced_on(day: date, currency: Currency, into: Currency) -> date:
    """The first day for which rates from this day no longer hold."""
    following = signed_rates(into).filter(record__currency=currency, day__gt=day).last()
    return following.day if following else date.max


def present_rates(day: date) -> dict[Currency, Rates | None]:
    """For every currency but the reporting one. Empty while the house has none."""
    into = House.get().reporting_currency
    return {each: rates_on(day, each) for each in rows.where(Currency) if into and each != into}


def at_rate(amount: int, currency: Currency, rate: Fraction, into: Currency) -> Fraction:
    """In minor units of `into`, not yet rounded."""
    return amount * rate * Fraction(10**into.decimals, 10**currency.decimals)


class BookRate(NamedTuple):
    """As much of `Rates` as a total names, since a year has hundreds."""

    day: date
    record_id: int
    book: str
    currency: Currency


class BookRates:
    """Every currency's book rate for each day of a span."""

    def __init__(self, into: Currency, since: date, until: date, *, as_of: int | None = None) -> None:
        self.into, self.currencies = into, {each.pk: each for each in rows.where(Currency)}
        signed = signed_rates(into, as_of=as_of).values_list("day", "pk", "book", "record__currency")
        found = list(signed.filter(day__gt=since, day__lte=until)) if since < until else []
        for key in self.currencies.keys() - {into.pk}:
            found += signed.filter(day__lte=since, record__currency=key)[:1]
        # By the currency's id, earliest first.
        self._in_order: dict[int, list[BookRate]] = defaultdict(list)
        for day, record, book, key in reversed(found):
            self._in_order[key].append(BookRate(day, record, book, self.currencies[key]))
        # Those that a conversion has called for.
        self.used: set[BookRate] = set()
        # By currency, the first day that had none.
        self.missing: dict[Currency, date] = {}

    def convert(self, amount: int, currency: int, day: date) -> int | None:
        """None where that day has no rate."""
        if currency == self.into.pk or not amount:
            return amount
        own = self._in_order[currency]
        if not (begun := bisect_right(own, day, key=attrgetter("day"))):
            lacking = self.currencies[currency]
            self.missing[lacking] = min(day, self.missing.get(lacking, day))
            return None
        self.used.add(rates := own[begun - 1])
        return money.rounded(at_rate(amount, self.currencies[currency], Fraction(rates.book), self.into))

    def total(self, amounts: Iterable[tuple[date, int, int]]) -> int | None:
        """Of (day, currency's id, amount). Each day's sum in a currency is converted and rounded once."""
        sums: dict[tuple[date, int], int] = defaultdict(int)
        for day, currency, amount in amounts:
            sums[day, currency] += amount
        parts = [self.convert(amount, currency, day) for (day, currency), amount in sums.items()]
        return None if None in parts else sum(filter(None, parts))

    @property
    def named(self) -> list[BookRate]:
        return sorted(self.used, key=attrgetter("currency.pk", "day", "record_id"))

    @property
    def in_words(self) -> str:
        """`EUR at 1.08`, or `EUR at 1.07 to 1.09`, and the currencies that lack a rate."""
        books = defaultdict(set)
        for rates in self.named:
            books[rates.currency].add(Decimal(rates.book))
        parts = [
            f"{currency} at {' to '.join(map(show_rate, sorted({min(own), max(own)})))}"
            for currency, own in books.items()
        ]
        return ", ".join([*parts, *self.lacking])

    @property
    def lacking(self) -> list[str]:
        return sorted(f"no rate for {each} on {long_date(day)}" for each, day in self.missing.items())


class Figures(NamedTuple):
    """One table's day. `currency` is an id."""

    day: date
    currency: int
    drop: int | None
    win: int | None
    basis: str
    # More where it is the sum of several that need no converting.
    results: int = 1


@dataclass(frozen=True)
class Converted:
    """Drop and win of every currency in the reporting one. Without a rate they are None."""

    currency: Currency
    drop: int | None
    win: int | None
    # How many results it leaves out, because they are not known yet.
    pending: int
    # How many of the others are estimated from the clicker.
    estimated: int
    rates: Sequence[BookRate]
    # Blank where nothing had to be converted.
    note: str

    @property
    def basis(self) -> str:
        return PENDING if self.pending or self.win is None else ESTIMATED if self.estimated else COUNTED

    @property
    def hold(self) -> Decimal | None:
        return None if self.pending else money.hold(self.win, self.drop)


def converted(
    figures: Sequence[Figures], into: Currency | None, *, as_of: int | None = None
) -> Converted | None:
    if into is None or not figures:
        return None
    days = [each.day for each in figures]
    rates, known = (
        BookRates(into, min(days), max(days), as_of=as_of),
        [f for f in figures if f.win is not None],
    )
    drop = rates.total((each.day, each.currency, each.drop or 0) for each in known) if known else None
    win = rates.total((each.day, each.currency, each.win or 0) for each in known) if known else None
    estimated = sum(each.results for each in known if each.basis == ESTIMATED)
    pending = sum(each.results for each in figures if each.win is None)
    return Converted(into, drop, win, pending, estimated, rates.named, rates.in_words)


@receiver(book_rates_requested)
def rates_for_the_cash_log(*, since: date, until: date, as_of: int | None, **_: object) -> list[SignedRate]:
    signed = Rates.objects.filter(in_effect(as_of, through="record")).order_by("-day", "-pk")
    columns = signed.values_list("day", "pk", "record__currency", "into", "book")
    found = list(columns.filter(day__gt=since, day__lte=until)) if since < until else []
    for last in map(SignedRate._make, columns.filter(day__lte=since)[:1]):
        found.append(last)
        for key in {each.pk for each in rows.where(Currency)} - {last.currency, last.into}:
            found += columns.filter(day__lte=since, record__currency=key, into=last.into)[:1]
    return list(map(SignedRate._make, found))
