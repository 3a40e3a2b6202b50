"""The cash log: cash in and cash out, apart, for each person, currency and day of the clock."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from casino.house.models import Currency
from casino.records.models import in_effect
from tables.floor.models import Click
from tables.players.models import DeskDeal, DeskPayment, Filing, Thresholds
from tables.players.people import NOBODY, Person, people
from tables.players.settings import Limits

CASH_OUT, DESK_BUY_IN = "cash_out", "desk_buy_in"
_HEADER = ("record", "record__label", "record__happened_at", "record__author_name", "record__currency")


class Movement(NamedTuple):
    record_id: int
    label: str
    at: datetime
    written_by: str
    currency_id: int
    player_id: int | None
    day: date
    amount: int
    form: str
    # None at the cash desk.
    table: str | None
    shift_id: int | None

    @property
    def is_out(self) -> bool:
        return self.form == CASH_OUT

    @property
    def place(self) -> str:
        return self.table or "Cash desk"


class Filed(NamedTuple):
    record_id: int
    label: str
    at: datetime
    written_by: str
    currency_id: int
    player_id: int
    day: date
    cash_in: int
    cash_out: int
    reference: str


@dataclass(frozen=True)
class CashDay:
    """One person's cash in a day. A sum that nobody is named for stands alone, and is added to no other."""

    person: Person
    day: date
    currency: Currency
    thresholds: Thresholds
    movements: Sequence[Movement]
    # The latest report marked as filed.
    filed: Filed | None
    # Only the cash desk's side, from which it cannot be told whether a report is due.
    desk_only: bool

    @property
    def is_unnamed(self) -> bool:
        return self.person == NOBODY

    @property
    def cash_in(self) -> int:
        return sum(each.amount for each in self.movements if not each.is_out)

    @property
    def cash_out(self) -> int:
        return sum(each.amount for each in self.movements if each.is_out)

    @property
    def larger(self) -> int:
        """In and out are never added, nor set against each other."""
        return max(self.cash_in, self.cash_out)

    @property
    def flagged(self) -> bool:
        return self.thresholds.flag_above is not None and self.larger > self.thresholds.flag_above

    @property
    def logged(self) -> bool:
        if self.is_unnamed and not self.thresholds.log_from:
            return self.flagged
        return self.flagged or self.filed is not None or self.larger >= self.thresholds.log_from

    @property
    def is_due(self) -> bool:
        """A report is to be filed, or amended because the figures are no longer those reported."""
        if self.filed:
            return (self.filed.cash_in, self.filed.cash_out) != (self.cash_in, self.cash_out)
        return self.flagged and not self.desk_only

    @property
    def file_by(self) -> date | None:
        days = self.thresholds.days_to_file
        return self.day + timedelta(days=days) if self.is_due and days is not None else None

    @property
    def figures(self) -> str:
        ways = (("in", self.cash_in), ("out", self.cash_out))
        return " and ".join(f"{self.currency} {self.currency.show(n)} cash {way}" for way, n in ways if n)


def desk_payments(as_of: int | None) -> QuerySet[DeskPayment]:
    """Those in effect, each under the last player that it was put down to, if any."""
    written = DeskPayment.objects.filter(Q() if as_of is None else Q(entry__lte=as_of))
    later = written.filter(record=OuterRef("record"), pk__gt=OuterRef("pk"))
    return written.filter(in_effect(as_of, through="record"), ~Exists(later))


def worth_logging(limits: Limits) -> Q:
    """Most of the clicker is small sums with nobody named, which the database leaves behind."""
    large = [Q(record__currency=pk, record__amount__gte=least) for pk, least in limits.least().items()]
    return Q(Q(player__isnull=False), *large, _connector=Q.OR)


def _paid_out(chosen: Q, as_of: int | None) -> list[Movement]:
    columns = ("record", "record__label", "at", "by_name", "record__currency", "player", "cash_day")
    rows = desk_payments(as_of).filter(chosen).values_list(*columns, "record__amount", "record__shift")
    return [Movement._make([*row, CASH_OUT, None, shift]) for *row, shift in rows]


def cash_days(chosen: Q, *, as_of: int | None = None, desk_only: bool = False) -> list[CashDay]:
    """Latest and largest first. `chosen` tests `player` and `cash_day`, and must take each person whole.

    `desk_only` is for those who may not see the clicker.
    """
    standing, limits = in_effect(as_of, through="record") & chosen, Limits(as_of)
    own = ("player", "cash_day", "record__amount", "record__form", "record__table__name", "record__shift")
    rows = list(DeskDeal.objects.filter(standing, means=DeskDeal.Means.CASH).values_list(*_HEADER, *own))
    filings = []
    if not desk_only:
        bought = Click.objects.filter(standing, worth_logging(limits), kind=Click.Kind.CASH)
        rows += bought.values_list(*_HEADER, *own)
        reported = ("player", "cash_day", "cash_in", "cash_out", "reference")
        filings = [Filed(*row) for row in Filing.objects.filter(standing).values_list(*_HEADER, *reported)]
    movements = [*(Movement(*row) for row in rows), *_paid_out(chosen, as_of)]
    movements.sort(key=lambda each: each.record_id)
    who = people([*(m.player_id for m in movements if m.player_id), *(f.player_id for f in filings)], as_of)
    filed = {(who[f.player_id], f.day, f.currency_id): f for f in sorted(filings)}
    grouped: dict[tuple[Person, date, int], list[Movement]] = defaultdict(list, {key: [] for key in filed})
    unnamed = []
    for each in movements:
        if each.player_id:
            grouped[who[each.player_id], each.day, each.currency_id].append(each)
        else:
            unnamed.append(((NOBODY, each.day, each.currency_id), [each]))
    found = []
    for key, moved in [*grouped.items(), *unnamed]:
        person, day, currency = key
        thresholds = limits.on(day, currency)
        found.append(CashDay(person, day, thresholds.currency, thresholds, moved, filed.get(key), desk_only))
    return sorted(found, key=lambda row: (-row.day.toordinal(), row.currency.pk, -row.larger, row.person.id))
