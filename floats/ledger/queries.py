"""Reading the books. A balance is the present one less what came later, so recent days cost the same always.

Amounts are minor units, with debits positive. Call anything that gives a balance inside a snapshot.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db.models import Q, QuerySet, Sum

from casino.house import rows
from casino.house.models import Currency, Player
from casino.house.queries import clock_day
from casino.refusals import Refused
from floats.ledger import chart
from floats.ledger.chart import Heading
from floats.ledger.models import Account, AccountCode, Books, Redating, Transfer
from tables.floor.queries.periods import any_table_in_play, furthest_shift

ONE_DAY = timedelta(days=1)
# A clock that is further ahead of the pits than this is taken to be wrong.
MOST_IDLE = timedelta(days=30)


class BooksClosed(Refused):
    code = "books_closed"


def open_books() -> Books:
    if books := Books.find():
        return books
    raise BooksClosed("The books are not open. A cashier and a manager sign the opening balance first.")


def desk_day(now: datetime) -> date:
    """The gaming day of what happens at the cash desk now. It is never one that has been signed off.

    It is the pits' day while a table is in play, and otherwise the clock's.
    """
    clock, shift = clock_day(now), furthest_shift(signed_off_too=True)
    if shift is None:
        return clock
    earliest = shift.day.date + ONE_DAY * (shift.day.signed_off is not None)
    if earliest < clock <= earliest + MOST_IDLE and not any_table_in_play():
        return clock
    return earliest


def true_day(day: date, entry: int, redatings: Sequence[Redating]) -> date:
    """What has become of a date that was given in that journal entry."""
    for redating in redatings:
        if redating.entry > entry and redating.was == day:
            day = redating.now
    return day


def net_of(transfers: Iterable[Transfer]) -> dict[int, int]:
    """By the account's id, without those that come to nothing."""
    net = Counter[int]()
    for transfer in transfers:
        net[transfer.debit_id] += transfer.amount
        net[transfer.credit_id] -= transfer.amount
    return {key: amount for key, amount in net.items() if amount}


def movements(transfers: QuerySet[Transfer]) -> Counter[int]:
    """As `net_of`, added up by the database."""
    net = Counter[int]()
    for debit, credit, amount in transfers.values_list("debit", "credit").annotate(Sum("amount")):
        net[debit] += int(amount)
        net[credit] -= int(amount)
    return net


def written_by(as_of: int | None) -> QuerySet[Transfer]:
    # Not `lte`, or SQLite would read every earlier transfer through the index on `entry`.
    return Transfer.objects.all() if as_of is None else Transfer.objects.exclude(entry__gt=as_of)


def later_than(day: date) -> Q:
    # With only one end to the range, SQLite would not use the index.
    return Q(day__gt=day, day__lte=date.max)


def accounts() -> dict[int, Account]:
    """By id, in the order of a trial balance."""
    found = rows.where(Account)
    rows.follow_all(found, "currency")
    return {each.pk: each for each in sorted(found, key=lambda a: (a.currency_id, chart.order(a.name)))}


def balances(until: date | None = None, *, as_of: int | None = None) -> dict[Account, int]:
    """At the end of that gaming day, as the books stood at that journal entry."""
    later = movements(written_by(as_of).filter(later_than(until))) if until else Counter[int]()
    if as_of is not None:
        later.update(movements(Transfer.objects.filter(entry__range=(as_of + 1, 2**62))))
    return {account: account.balance - later[key] for key, account in accounts().items()}


def find_account(heading: Heading, currency: Currency) -> Account | None:
    return next(iter(rows.where(Account, name=heading.name, currency_id=currency.pk)), None)


def balance_of(heading: Heading, currency: Currency) -> int:
    account = find_account(heading, currency)
    return account.balance if account else 0


def touching(accounts: Collection[Account] | QuerySet[Account]) -> Q:
    return Q(debit__in=accounts) | Q(credit__in=accounts)


def by_player(heading: Heading, players: Q | None = None) -> dict[tuple[Player, Currency], int]:
    """An account that is kept by player, for each of their entries that has a balance."""
    own = Account.objects.filter(name=heading.name).select_related("currency").in_bulk()
    found = Transfer.objects.filter(touching(own.values()), players or Q(), player__isnull=False)
    net: dict[tuple[int, Currency], int] = defaultdict(int)
    for player, debit, credit, amount in found.values_list("player", "debit", "credit").annotate(
        Sum("amount")
    ):
        sign, account = (1, own[debit]) if debit in own else (-1, own[credit])
        net[player, account.currency] += sign * int(amount)
    named = Player.objects.select_related("merged_into").in_bulk({key for (key, _), n in net.items() if n})
    return {(named[key], currency): amount for (key, currency), amount in net.items() if amount}


@dataclass(frozen=True)
class Sided:
    """An amount in the column that its sign puts it in."""

    amount: int

    @property
    def debit(self) -> int | None:
        return self.amount if self.amount > 0 else None

    @property
    def credit(self) -> int | None:
        return -self.amount if self.amount < 0 else None


@dataclass(frozen=True)
class Balance(Sided):
    account: Account
    code: str


@dataclass(frozen=True)
class TrialBalance:
    currency: Currency
    balances: Sequence[Balance]

    @property
    def debits(self) -> int:
        return sum(each.debit or 0 for each in self.balances)

    @property
    def credits(self) -> int:
        return sum(each.credit or 0 for each in self.balances)


def trial_balances(until: date | None = None) -> list[TrialBalance]:
    codes, found = Codes(), defaultdict(list)
    for account, amount in balances(until).items():
        found[account.currency].append(Balance(amount, account, codes.of(account)))
    return [TrialBalance(currency, own) for currency, own in found.items()]


class Codes:
    """The house's own account codes."""

    def __init__(self) -> None:
        self.rows = [row for row in rows.where(AccountCode) if row.code]

    def of(self, account: Account) -> str:
        """That of the nearest account at or above it. One for its currency comes before one for all."""
        fitting = (
            row
            for row in self.rows
            if chart.is_under(account.name, row.account) and row.currency_id in (None, account.currency_id)
        )
        nearest = max(fitting, key=lambda row: (len(row.account), row.currency_id or 0), default=None)
        return nearest.code if nearest else ""


def account_names() -> list[str]:
    """Every account in use or in the chart, and every group of them."""
    names = {heading.name for heading in vars(chart).values() if isinstance(heading, Heading)}
    names |= {
        "Assets:Floats",
        "Income:Win",
        "Expenses:Running",
        *Account.objects.values_list("name", flat=True),
    }
    groups = {":".join(name.split(":")[:depth]) for name in names for depth in (2, 3, 4)}
    return sorted(groups, key=chart.order)
