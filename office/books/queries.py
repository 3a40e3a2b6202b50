"""The proof that the win is in the tills. Call it inside a snapshot."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.db.models import Q, QuerySet, Sum

from casino.house.models import Currency, House, Staff, long_date
from casino.refusals import Forbidden
from floats.ledger import queries as ledger
from floats.ledger.models import Account, Books, Kind, Transfer
from floats.rates.queries import BookRates
from floats.results.queries.days import COUNTED
from floats.results.queries.kept import daily_lines
from floats.tills.queries import counts
from floats.tills.queries.counts import CashierVariance
from floats.tills.queries.tills import drawers, till_of
from tables.floor.queries.periods import any_table_in_play

COUNT_FIRST = "That report has the proof of your till, which is counted blind. Count the till first."


class ProofLine(NamedTuple):
    """What a kind of account has added to the money. While it is pending, the amount is only so far."""

    kind: str
    label: str
    amount: int
    pending: bool


class MoneyLine(NamedTuple):
    account: Account
    amount: int


@dataclass(frozen=True)
class CurrencyProof:
    currency: Currency
    lines: Sequence[ProofLine]
    # The change in each account that holds money.
    money: Sequence[MoneyLine]
    # What the house owes or is owed at the end of the last day.
    outstanding: int
    front_money: int
    tips: int
    owed: int
    cashiers: Sequence[CashierVariance]

    @property
    def change(self) -> int:
        return sum(line.amount for line in self.money)

    @property
    def pending(self) -> bool:
        return any(line.pending for line in self.lines)

    @property
    def held(self) -> list[ProofLine]:
        """What the house owes and is owed. Only the chips are there even if they come to nothing."""
        waits = any(line.pending for line in self.lines if line.kind == Kind.CHIPS)
        others = {Kind.FRONT_MONEY: self.front_money, Kind.TIPS: self.tips, Kind.OWED: self.owed}
        return [
            ProofLine(Kind.CHIPS.value, str(Kind.CHIPS.label), self.outstanding, waits),
            *(ProofLine(kind.value, str(kind.label), n, False) for kind, n in others.items() if n),
        ]

    @property
    def over_short(self) -> int:
        return sum(line.amount for line in self.lines if line.kind == Kind.OVER_SHORT)

    @property
    def in_floats(self) -> int:
        """The part of the over or short that was in floats."""
        return self.over_short - sum(each.amount for each in self.cashiers)


@dataclass(frozen=True)
class ConvertedProof:
    """At each day's book rate. Without a rate the amounts are None."""

    currency: Currency
    change: int | None
    exchange_gain: int | None
    note: str


@dataclass(frozen=True)
class Proof:
    since: date
    until: date
    currencies: Sequence[CurrencyProof]
    # The tables and tills whose counts it still waits for.
    uncounted: Sequence[str]
    converted: ConvertedProof | None

    @property
    def cashiers(self) -> list[CashierVariance]:
        return [each for own in self.currencies for each in own.cashiers]

    @property
    def query(self) -> str:
        return f"since={self.since}&until={self.until}"

    @property
    def span(self) -> str:
        return (
            long_date(self.until)
            if self.since == self.until
            else f"{long_date(self.since)} to {long_date(self.until)}"
        )


def proof_of(
    since: date, until: date, *, as_of: int | None = None, house: House | None = None
) -> Proof | None:
    """None unless the books were open by then. The opening balance itself is no change in anything."""
    books = Books.find()
    if books is None or until < books.first_day or (as_of is not None and as_of < books.opened_in):
        return None
    since = max(since, books.first_day)
    transfers = ledger.written_by(as_of).filter(day__range=(since, until))
    balances = ledger.balances(until, as_of=as_of)
    accounts = {account.pk: account for account in balances}
    if since == books.first_day:
        transfers = transfers.exclude(_brought_in(list(balances), books))
    by_day = Counter[tuple[date, Account]]()
    for day, debit, credit, amount in transfers.values_list("day", "debit", "credit").annotate(Sum("amount")):
        by_day[day, accounts[debit]] += int(amount)
        by_day[day, accounts[credit]] -= int(amount)
    moved = Counter[Account]()
    for (_, account), amount in by_day.items():
        moved[account] += amount
    tables = [line for line in daily_lines(since, until, as_of=as_of) if line.basis != COUNTED]
    tills = _uncounted_tills(transfers, books, as_of)
    at_tables, at_tills = {line.currency for line in tables}, {key for own in tills.values() for key in own}
    cashiers = counts.by_cashier(since, until, as_of=as_of)
    found = [
        _in_currency(
            currency,
            moved,
            balances,
            cashiers,
            tables_due=currency.pk in at_tables,
            tills_due=currency.pk in at_tills,
        )
        for currency in dict.fromkeys(account.currency for account in balances)
        if currency.pk in at_tables
        or any(n or a in moved for a, n in balances.items() if a.currency == currency)
    ]
    into = (house or House.get()).reporting_currency
    return Proof(
        since,
        until,
        found,
        [*dict.fromkeys(line.table for line in tables), *tills],
        _converted(by_day, BookRates(into, since, until, as_of=as_of)) if into else None,
    )


def _brought_in(accounts: Sequence[Account], books: Books) -> Q:
    """With the opening balance go the chips and front money that were brought in after it."""
    equity, money = ([each for each in accounts if each.kind == kind] for kind in (Kind.OPENING, Kind.MONEY))
    later = ledger.touching(equity) & ~ledger.touching(money)
    return Q(day=books.first_day) & (Q(record__audience=counts.OPENING_BALANCE) | later)


def _uncounted_tills(transfers: QuerySet[Transfer], books: Books, as_of: int | None) -> dict[str, set[int]]:
    """Those that money has gone through since their last count, with the ids of its currencies."""
    found: dict[str, set[int]] = {}
    for till in drawers():
        last, accounts = counts.counts_around(till, None, books, as_of=as_of)[-1], counts.accounts_of(till)
        own = transfers.filter(ledger.touching(accounts.values())).exclude(record__audience__in=counts.COUNTS)
        for transfer in own if last.moment.entered_at else own.filter(moved_in__gte=last.moment.entry):
            if transfer.moment.follows(last.moment):
                account = accounts.get(transfer.debit_id) or accounts[transfer.credit_id]
                found.setdefault(till.title, set()).add(account.currency_id)
    return found


def _in_currency(
    currency: Currency,
    moved: Counter[Account],
    balances: dict[Account, int],
    cashiers: Sequence[CashierVariance],
    *,
    tables_due: bool,
    tills_due: bool,
) -> CurrencyProof:
    """Every transfer balances, so the money changes by what all the other accounts were credited with."""
    own = [account for account in balances if account.currency == currency]
    added, held = Counter[str](), Counter[str]()
    for account in own:
        added[account.kind] -= moved[account]
        held[account.kind] -= balances[account]
    waits = {Kind.WIN: tables_due, Kind.CHIPS: tables_due or tills_due, Kind.OVER_SHORT: tills_due}
    waits[Kind.TIPS] = tables_due
    lines = [
        ProofLine(kind.value, str(kind.label), added[kind], waits.get(kind, False))
        for kind in Kind
        if kind != Kind.MONEY and (added[kind] or waits.get(kind) or kind == Kind.OVER_SHORT)
    ]
    money = [MoneyLine(each, moved[each]) for each in own if each.kind == Kind.MONEY and moved[each]]
    return CurrencyProof(
        currency,
        lines,
        money,
        held[Kind.CHIPS],
        held[Kind.FRONT_MONEY],
        held[Kind.TIPS],
        -held[Kind.OWED],
        [each for each in cashiers if each.currency == currency],
    )


def _converted(by_day: Counter[tuple[date, Account]], rates: BookRates) -> ConvertedProof | None:
    if all(account.currency == rates.into for _, account in by_day):
        return None
    change, exchanged = (
        rates.total(
            (day, account.currency_id, n) for (day, account), n in by_day.items() if account.kind == kind
        )
        for kind in (Kind.MONEY, Kind.EXCHANGE)
    )
    return ConvertedProof(rates.into, change, None if exchanged is None else -exchanged, rates.in_words)


def is_blind_to(staff: Staff, since: date, until: date) -> bool:
    """They hold a till, and those days' proof says what has gone through it since its last count."""
    if (till := till_of(staff)) is None:
        return False
    transfers = Transfer.objects.filter(day__range=(since, until))
    return till.title in _uncounted_tills(transfers, ledger.open_books(), None)


def check_not_blind_to(staff: Staff, since: date, until: date) -> None:
    if is_blind_to(staff, since, until):
        raise Forbidden(COUNT_FIRST)


def latest_proof(today: date) -> Proof | None:
    """Of the latest gaming day or, while its tables are still in play, of the day before."""
    if (books := Books.find()) is None:
        return None
    day = max(books.first_day, today - ledger.ONE_DAY * any_table_in_play())
    return proof_of(day, day)
