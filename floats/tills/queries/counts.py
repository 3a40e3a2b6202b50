"""A till's counts in the order in which they were made, and what the books expected at each."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import Q, QuerySet, Sum

from casino.house import rows
from casino.house.models import Currency, Staff
from casino.records.issuing import original_of
from casino.records.models import Record, Signature, in_effect
from casino.records.moments import Moment, in_order
from casino.records.record_types import lines_of
from casino.records.slots import CASHIER
from floats.ledger import chart
from floats.ledger import queries as ledger
from floats.ledger.models import Account, Books, Transfer
from floats.tills.models import CountedPieces, CountedTotal, OpeningLine, Till, TillCount
from floats.tills.queries.tills import all_tills

TILL_COUNT, OPENING_BALANCE = COUNTS = ("till_count", "opening_balance")

# Amounts by an account's name and its currency's id.
Holdings = Counter[tuple[str, int]]


class Counted(NamedTuple):
    """A count of one till. The opening balance is the first of every till."""

    record: Record
    moment: Moment
    # The id of the cashier who had the till afterwards.
    incoming: int | None


def moment_of(record: Record) -> Moment:
    """When the money of a desk form moved. A correction or a reissue keeps its first version's."""
    return Moment.of(original_of(record))


def counts_around(
    till: Till, moment: Moment | None, books: Books, *, as_of: int | None = None, with_checks: bool = True
) -> list[Counted]:
    """In order, from one that is surely before that moment to the latest. With no moment, the last few."""
    counts = TillCount.objects.filter(in_effect(as_of, through="record"), till=till).select_related("record")
    counts = counts if with_checks else counts.exclude(occasion=TillCount.Occasion.CHECK)
    # Not `replaces=None`, or SQLite would read every record through the index on that.
    live = counts.filter(record__paper_number="").exclude(record__replaces__gt=0).order_by("-pk")
    if moment:
        live = live.filter(entry__lt=moment.entry)
        live = live.filter(record__happened_at__lte=moment.at) if moment.entered_at else live
    first = live.first()
    found = [
        Counted(count.record, moment_of(count.record), count.incoming_id)
        for count in counts.filter(pk__gte=first.pk if first else 0).order_by("pk")
    ]
    ordered = in_order(found, lambda each: each.moment)
    if first is None:
        return [_opening(till, books), *ordered]
    return ordered[[each.record.pk for each in ordered].index(first.pk) :]


def _opening(till: Till, books: Books) -> Counted:
    """The cashier who signed it has the main till."""
    signed = Signature.objects.filter(record=original_of(books.opening), place=CASHIER.code)
    is_main = till == all_tills()[0]
    return Counted(
        books.opening, books.moment, signed.values_list("staff", flat=True).first() if is_main else None
    )


def place_among(moment: Moment, counts: Sequence[Counted]) -> int:
    """The position of the first count that it comes before, or their number if it follows them all."""
    return next((at for at, count in enumerate(counts) if not moment.follows(count.moment)), len(counts))


def is_after_counts(moment: Moment, till: Till) -> bool:
    """True of nearly every live form, and known without a query."""
    return moment.entered_at is None and moment.entry > till.counted_in


def count_after(till: Till, moment: Moment, books: Books) -> Counted | None:
    if is_after_counts(moment, till):
        return None
    counts = counts_around(till, moment, books)
    return next(iter(counts[place_among(moment, counts) :]), None)


def found_by(record: Record, till: Till) -> Holdings:
    if record.form == OPENING_BALANCE:
        stated = OpeningLine.objects.filter(
            record=record, account__name__in=(till.cash.name, till.chips.name)
        )
        return Counter(
            {(n, c): amount for n, c, amount in stated.values_list("account__name", "currency", "amount")}
        )
    found = Holdings()
    for line in lines_of(record, CountedTotal):
        found[till.cash.name, line.currency_id] = line.notes + line.coins
        found[till.chips.name, line.currency_id] = line.chips + line.plaques
    return found


def differences(record: Record, till: Till, books: Books) -> Holdings:
    """What a count found, less what the count before it and the forms in between leave."""
    counts = counts_around(till, moment_of(record), books)
    place = [count.record.pk for count in counts].index(record.pk)
    gaps, accounts = found_by(record, till), accounts_of(till)
    if place:
        gaps.subtract(found_by(counts[place - 1].record, till))
    for transfer in transfers_since(accounts, counts[0].moment.entry):
        if place_among(transfer.moment, counts) == place:
            for key, sign in ((transfer.debit_id, 1), (transfer.credit_id, -1)):
                if account := accounts.get(key):
                    gaps[account.name, account.currency_id] -= sign * transfer.amount
    return gaps


def accounts_of(till: Till) -> dict[int, Account]:
    return {each.pk: each for each in rows.where(Account, name=(till.cash.name, till.chips.name))}


def transfers_since(accounts: Mapping[int, Account], entry: int) -> QuerySet[Transfer]:
    """Those written in that journal entry or later, other than by counts."""
    found = Transfer.objects.filter(ledger.touching(accounts.values()), entry__range=(entry, 2**62))
    return found.exclude(record__audience__in=COUNTS)


def last_count(till: Till, books: Books) -> Counted:
    return counts_around(till, None, books)[-1]


def currencies_to_count(till: Till) -> set[int]:
    """The ids of all that it has ever held, which says nothing of what it holds now."""
    return {account.currency_id for account in accounts_of(till).values()}


def pieces_of(count: Record) -> dict[tuple[int, str], dict[int, int]]:
    """By the currency's id and the kind of piece."""
    found: dict[tuple[int, str], dict[int, int]] = {}
    for line in lines_of(count, CountedPieces):
        found.setdefault((line.currency_id, line.kind), {})[line.value] = line.pieces
    return found


def over_short(transfers: QuerySet[Transfer]) -> dict[tuple[int | None, Currency], int]:
    """Over is positive. By the id of the cashier who answers for it."""
    accounts = Account.objects.filter(name=chart.OVER_SHORT.name).select_related("currency").in_bulk()
    own = transfers.filter(ledger.touching(accounts.values()), record__audience=TILL_COUNT)
    found = Counter[tuple[int | None, Currency]]()
    for cashier, debit, credit, amount in own.values_list("cashier", "debit", "credit").annotate(
        Sum("amount")
    ):
        sign, account = (-1, accounts[debit]) if debit in accounts else (1, accounts[credit])
        found[cashier, account.currency] += sign * int(amount)
    return dict(found)


def variances(count: Record) -> dict[Currency, int]:
    """As the count stands now, in each currency that is out."""
    found = over_short(Transfer.objects.filter(record=count))
    return {currency: amount for (_, currency), amount in found.items() if amount}


class CashierVariance(NamedTuple):
    # None for a till that nobody held, and for the safe.
    cashier: Staff | None
    currency: Currency
    amount: int


def by_cashier(since: date, until: date, *, as_of: int | None = None) -> list[CashierVariance]:
    """The most short first."""
    found = over_short(ledger.written_by(as_of).filter(Q(day__range=(since, until))))
    people = rows.in_bulk(Staff, {key for key, _ in found if key})
    lines = [CashierVariance(people.get(key or 0), currency, n) for (key, currency), n in found.items() if n]
    return sorted(lines, key=lambda line: (line.currency.pk, line.amount))
