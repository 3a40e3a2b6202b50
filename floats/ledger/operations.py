"""Nobody types a transfer: a rule says what a form should have posted, and the difference is written.

So one path serves a signature, a void, a correction, a move and a count that has to be restated.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple, cast

from django.db.models import Q, QuerySet
from django.dispatch import Signal, receiver

from casino.house import rows
from casino.house.models import Currency, Day
from casino.house.roles import MANAGERS
from casino.records import journal, notices
from casino.records.effects import record_changed
from casino.records.models import Record, Signature, Status
from casino.records.moments import Moment
from casino.records.operations import OperationContext, Pin, operation
from casino.records.revisions import revise_days
from casino.refusals import Invalid
from casino.registry import Registry
from floats.ledger import queries
from floats.ledger.chart import Heading
from floats.ledger.models import Account, AccountCode, Books, Redating, Transfer
from floats.ledger.queries import ONE_DAY


class Leg(NamedTuple):
    """A transfer that a form calls for. A negative amount goes the other way. Rows are given by their ids."""

    debit: Heading
    credit: Heading
    amount: int
    currency: int
    day: date
    moment: Moment
    player: int | None = None
    cashier: int | None = None


@dataclass(frozen=True)
class Rule:
    """How one kind of form posts."""

    # All that it should have posted, as things stand.
    legs: Callable[[Record, Books], Iterable[Leg]] = lambda record, books: ()
    # Other forms whose legs are worked out from it.
    dependents: Callable[[Record, Books], Iterable[Record]] = lambda record, books: ()
    # Signatures that move money before it takes effect. Without any, it posts only while it is in effect.
    places: Sequence[str] = ()
    # Its legs are read from other forms' transfers, so it is posted after them.
    is_count: bool = False
    # Given its new transfers, once everything is posted. A refusal here refuses the whole operation.
    check: Callable[[Record, Sequence[Transfer]], None] = lambda record, transfers: None


# By the code of a record type.
RULES: Registry[Rule] = Registry()

# Sent with new `transfers` of the past, and the `books`. Each receiver returns the counts that they
# come before, as (count, the form that it is restated by).
counts_requested = Signal()


@receiver(record_changed)
def post_when_done(record: Record, place: str = "", **_: object) -> None:
    if (rule := RULES.get(record.form)) and (not place or place in rule.places):
        journal.defer(post, record)


def post(records: Sequence[Record]) -> None:
    if (books := Books.find()) is None:
        return
    changed = {record.pk: record for record in records}.values()
    due: dict[Record, Record | None] = {record: _voided_by(record) for record in changed}
    for record in changed:
        for dependent in RULES[record.form].dependents(record, books):
            due.setdefault(dependent, record)
    counts = {record: due.pop(record) for record in list(due) if RULES[record.form].is_count}
    written = {record: _write_difference(record, books, cause) for record, cause in due.items()}
    # What moves now follows every count.
    now = journal.current().number
    if transfers := [t for each in written.values() for t in each if t.entered_at or t.moved_in != now]:
        for _, found in counts_requested.send(None, transfers=transfers, books=books):
            for count, cause in cast(Iterable[tuple[Record, Record]], found):
                counts.setdefault(count, cause)
    written |= {count: _write_difference(count, books, cause) for count, cause in counts.items()}
    for record, transfers in written.items():
        if transfers:
            _revise_reports(record, transfers)
            RULES[record.form].check(record, transfers)


def _voided_by(record: Record) -> Record | None:
    return record.standing.voided_by if record.status == Status.VOID else None


def _write_difference(record: Record, books: Books, cause: Record | None) -> list[Transfer]:
    rule = RULES[record.form]
    legs = rule.legs(record, books) if rule.places or record.status == Status.IN_EFFECT else ()
    wanted, posted = [leg for leg in legs if leg.amount], rows.where(Transfer, record_id=record.pk)
    if not (wanted or posted):
        return []
    named = _accounts({(heading, leg.currency) for leg in wanted for heading in (leg.debit, leg.credit)})
    accounts = {account.pk: account for account in named.values()}
    accounts |= rows.in_bulk(
        Account, {key for t in posted for key in (t.debit_id, t.credit_id)} - {*accounts}
    )
    redatings, gaps = rows.where(Redating) if books.is_redated else [], Counter[tuple[Any, ...]]()

    def note(debit: int, credit: int, amount: int, *about: Any) -> None:
        gaps[min(debit, credit), max(debit, credit), *about] += amount if debit < credit else -amount

    for old in posted:
        note(old.debit_id, old.credit_id, -old.amount, old.day, old.moment, old.player_id, old.cashier_id)
    for leg in wanted:
        day = max(queries.true_day(leg.day, leg.moment.entry, redatings), books.first_day)
        debit, credit = (named[heading.name, leg.currency].pk for heading in (leg.debit, leg.credit))
        note(debit, credit, leg.amount, day, leg.moment, leg.player, leg.cashier)
    written = []
    for (first, second, day, moment, player, cashier), gap in gaps.items():
        if gap:
            transfer = Transfer(record=record, cause=cause, day=day, player_id=player, cashier_id=cashier)
            transfer.debit, transfer.credit = (
                accounts[key] for key in (first, second)[:: 1 if gap > 0 else -1]
            )
            transfer.amount = abs(gap)
            transfer.moved_at, transfer.moved_in, transfer.entered_at = moment
            written.append(journal.add(transfer))
    for key, change in queries.net_of(written).items():
        journal.put(accounts[key], balance=accounts[key].balance + change)
    return written


def _accounts(wanted: set[tuple[Heading, int]]) -> Mapping[tuple[str, int], Account]:
    found = rows.where(Account, name={heading.name for heading, _ in wanted})
    accounts = {(account.name, account.currency_id): account for account in found}
    for (name, title, kind), currency in sorted(wanted):
        if (name, currency) not in accounts:
            new = Account(name=name, title=title, kind=str(kind), currency_id=currency, balance=0)
            accounts[name, currency] = journal.add(new)
    return accounts


def account_for(heading: Heading, currency: Currency) -> Account:
    """For a form that names an account. Inside an operation."""
    return _accounts({(heading, currency.pk)})[heading.name, currency.pk]


def _revise_reports(record: Record, transfers: Sequence[Transfer]) -> None:
    days = {transfer.day for transfer in transfers}
    if record.shift and record.shift.day.signed_off is None and record.shift.day.withdrawn is None:
        days.discard(record.shift.day.date)
    if days:
        revise_days(days, cause=transfers[0].cause or record)


def redate(was: date, now: date) -> None:
    """A gaming day has been given its true date. Inside an operation."""
    if (books := Books.find()) is None:
        return
    journal.add(Redating(was=was, now=now))
    journal.put(books, is_redated=True)
    _post_again(_posted_on(was))
    first_day = books.first_day
    if first_day == was or (first_day == was + ONE_DAY > now and not Day.objects.filter(date=first_day)):
        begin_with(books, now + (first_day - was))
    elif min(was, now) < first_day <= max(was, now):
        post_all_since(now)


def begin_with(books: Books, day: date) -> None:
    """Their first day had come from a wrong clock."""
    _post_again(_posted_on(books.first_day))
    post_all_since(min(day, books.first_day), or_after=books.counted_in)
    journal.put(books, first_day=day)


def _posted_on(day: date) -> QuerySet[Record]:
    return Record.objects.filter(pk__in=Transfer.objects.filter(day=day).values("record"))


def _post_again(records: QuerySet[Record]) -> None:
    for record in records:
        if record.form in RULES:
            journal.defer(post, record)


def post_all_since(day: date, *, or_after: int | None = None) -> None:
    """The forms of that gaming day and later ones, and any written or signed since a journal entry."""
    wanted = Q(pk__in=Record.objects.filter(shift__day__date__gte=day).values("pk"))
    if or_after is not None:
        wanted |= Q(entry__gt=or_after) | Q(
            pk__in=Signature.objects.filter(entry__gt=or_after).values("record")
        )
    _post_again(Record.objects.filter(wanted).order_by("pk"))


@operation(MANAGERS, pin=Pin.RECENT)
def set_account_code(
    ctx: OperationContext, *, account: str, code: str, currency: Currency | None = None
) -> AccountCode:
    """It holds for the accounts below that one too, unless they have their own. Blank takes it away."""
    if account not in queries.account_names():
        raise Invalid(f"The books have no account “{account}”. Choose one that they list.", field="account")
    code, row = code.strip(), AccountCode.objects.filter(account=account, currency=currency).first()
    before = row.code if row else ""
    row = (
        journal.put(row, code=code)
        if row
        else journal.add(AccountCode(account=account, currency=currency, code=code))
    )
    notices.log_change(f"Account {row}"[:80], f"Code: {before or 'none'} → {code or 'none'}")
    return row
