"""Runs of gaming days, a table's result for a day, and sums that keep each basis apart."""

from calendar import monthrange
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple, TypeVar

from django.utils.formats import date_format

from casino.house.models import Currency
from casino.rules import money
from floats.results.queries.days import COUNTED, ESTIMATED, PENDING, known
from floats.results.queries.kept import DailyLine
from tables.floor.models import Game

IMPORTED = "imported"
ONE_DAY = timedelta(days=1)

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")


@dataclass(frozen=True)
class Span:
    """Both ends are included. It is empty if `until` is before `since`."""

    since: date
    until: date

    def __contains__(self, day: date) -> bool:
        return self.since <= day <= self.until

    def __bool__(self) -> bool:
        return self.since <= self.until

    def __str__(self) -> str:
        """`1–14 Mar 2026`."""
        since, until = self.since, self.until
        last = date_format(until, "j M Y")
        if not self:
            return "no finished day"
        if since == until:
            return date_format(until, "D j M Y")
        if since.year != until.year:
            return f"{date_format(since, 'j M Y')} – {last}"
        if since.month != until.month:
            return f"{date_format(since, 'j M')} – {last}"
        return f"{since.day}–{last}"

    @property
    def ends(self) -> tuple[date, date]:
        return self.since, self.until

    def days(self) -> list[date]:
        return [self.since + ONE_DAY * n for n in range((self.until - self.since).days + 1)]

    def months_back(self, months: int) -> "Span":
        """A span that runs to the end of its month is compared with one that does."""
        since, until = add_months(self.since, -months), add_months(self.until, -months)
        return Span(since, month_end(until) if self.until == month_end(self.until) else until)


def month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def quarter_start(day: date) -> date:
    return date(day.year, day.month - (day.month - 1) % 3, 1)


class DailyResult(NamedTuple):
    """`shift` is blank for the whole day. `currency` is an id."""

    date: date
    shift: str
    table: str
    game: str
    currency: int
    basis: str
    drop: int | None
    win: int | None

    @property
    def results(self) -> int:
        return 1


class Subtotal(NamedTuple):
    """The sum of the results that share one basis. `results` is how many there are."""

    basis: str
    results: int
    drop: int | None
    win: int | None

    @property
    def hold(self) -> Decimal | None:
        return money.hold(self.win, self.drop)


@dataclass(frozen=True)
class Sum:
    """In one currency, by the reports' rules: what is pending is left out, and then there is no hold."""

    parts: tuple[Subtotal, ...]
    drop: int | None
    win: int | None
    pending: int

    @classmethod
    def of(cls, parts: Iterable[Subtotal], *, one_day: bool = False) -> "Sum":
        """One day's drop includes what has been clicked at tables that have no win yet."""
        by_basis = grouped(parts, lambda part: part.basis)
        merged = tuple(
            Subtotal(
                basis, sum(p.results for p in own), known(p.drop for p in own), known(p.win for p in own)
            )
            for basis in (COUNTED, ESTIMATED, IMPORTED, PENDING)
            if (own := by_basis.get(basis))
        )
        drop = known(part.drop for part in merged if one_day or part.basis != PENDING)
        pending = sum(part.results for part in merged if part.basis == PENDING)
        return cls(merged, drop, known(part.win for part in merged), pending)

    def __bool__(self) -> bool:
        return bool(self.parts)

    @property
    def hold(self) -> Decimal | None:
        return None if self.pending else money.hold(self.win, self.drop)

    @property
    def drop_is_running(self) -> bool:
        """The drop includes the clicker of a table that has no result yet."""
        return self.drop != known(part.drop for part in self.parts if part.basis != PENDING)

    @property
    def bases(self) -> list[str]:
        return [part.basis for part in self.parts]


def total(rows: Iterable[DailyResult | DailyLine], *, one_day: bool = False) -> Sum:
    return Sum.of((Subtotal(row.basis, row.results, row.drop, row.win) for row in rows), one_day=one_day)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    found: dict[Key, list[Item]] = defaultdict(list)
    for item in items:
        found[key(item)].append(item)
    return dict(found)


def major(minor: float | None, currency: Currency | None) -> Decimal | None:
    return None if minor is None or currency is None else money.to_major(round(minor), currency.decimals)


def game_name(game: str) -> str:
    return str(Game(game).label)
