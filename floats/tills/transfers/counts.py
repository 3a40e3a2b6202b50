"""What a count of a till and the opening balance post: whatever brings the books to what was found."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from django.dispatch import receiver

from casino.house import rows
from casino.house.models import Float
from casino.records.models import Record, Status
from casino.records.moments import Moment
from casino.records.record_types import body_of, lines_of, settled_requested
from floats.ledger import chart
from floats.ledger.chart import Heading
from floats.ledger.models import Books, Transfer
from floats.ledger.operations import Leg, counts_requested
from floats.tills.models import ACCOUNTS, OpeningLine, Till, TillCount
from floats.tills.queries import counts, holders
from floats.tills.queries.floats import brought_in
from floats.tills.queries.tills import all_tills
from floats.tills.transfers.pit import stock_statements


def till_count(record: Record, books: Books) -> Iterator[Leg]:
    """What only moved between cash and chips is unnamed exchanges. The rest is over or short."""
    count = body_of(record, TillCount)
    till, gaps = count.till, counts.differences(record, count.till, books)
    cashier = holders.answerable_for(record, books)
    for currency in sorted({currency for _, currency in gaps}):
        leg = partial(Leg, currency=currency, day=count.day, moment=counts.moment_of(record))
        cash, chips = (gaps[account.name, currency] for account in (till.cash, till.chips))
        exchanged = min(cash, chips, key=abs) if cash * chips < 0 else 0
        cashed = abs(exchanged) if chips > 0 else -abs(exchanged)
        yield leg(till.chips, till.cash, cashed)
        yield leg(till.cash, chart.OVER_SHORT, cash + cashed, cashier=cashier)
        yield leg(till.chips, chart.OVER_SHORT, chips - cashed, cashier=cashier)


def after_count(record: Record, books: Books) -> Iterator[Record]:
    """The next count is measured from this one or, now that this one is void, from the one before."""
    count, moment = body_of(record, TillCount), counts.moment_of(record)
    around = counts.counts_around(count.till, moment, books)
    later = [each.record for each in around if each.moment.follows(moment)]
    # A handover also says whose the later ones are.
    yield from later if count.changes_holder else later[:1]
    if holders.changes_till_used(count):
        # The pit's forms use the till that their cashier turns out to have held.
        yield from holders.moved_after(record, books)


def opening_balance(record: Record, books: Books) -> Iterator[Leg]:
    leg = partial(Leg, credit=chart.OPENING, day=books.first_day, moment=books.moment)
    counted = {account.name: account for till in all_tills() for account in (till.cash, till.chips)}
    for till in all_tills():
        for (name, currency), gap in counts.differences(record, till, books).items():
            yield leg(counted[name], amount=gap, currency=currency)
    for line in lines_of(record, OpeningLine):
        if line.account.name not in counted:
            sign = 1 if chart.is_under(line.account.name, "Assets") else -1
            yield leg(Heading.of(line.account), amount=sign * line.amount, currency=line.currency_id)
    for each in Float.objects.all():
        yield leg(chart.tray(each), amount=brought_in(each, books), currency=each.currency_id)


def after_opening(record: Record, books: Books) -> Iterator[Record]:
    for till in all_tills():
        yield from (each.record for each in counts.counts_around(till, books.moment, books)[1:2])
    yield from stock_statements()


@receiver(counts_requested)
def counts_to_restate(
    transfers: Sequence[Transfer], books: Books, **_: object
) -> list[tuple[Record, Record]]:
    """So a late form or a void never moves what today's cashier should hold."""
    if not any(account.name.startswith(ACCOUNTS) for t in transfers for account in (t.debit, t.credit)):
        return []
    tills = {account.name: till for till in all_tills() for account in (till.cash, till.chips)}
    moved = {
        (tills[account.name], transfer.moment): transfer.cause or transfer.record
        for transfer in transfers
        for account in (transfer.debit, transfer.credit)
        if account.name in tills
    }
    found = ((counts.count_after(till, moment, books), cause) for (till, moment), cause in moved.items())
    return [(count.record, cause) for count, cause in found if count]


@receiver(settled_requested)
def has_been_counted(record: Record, **_: object) -> bool:
    """It changed a till's total before a count, so its void would change somebody's over or short."""
    if record.status == Status.PENDING or (books := Books.find()) is None:
        return False
    transfers = rows.where(Transfer, record_id=record.pk)
    tills = {key: till for till in all_tills() for key in counts.accounts_of(till)} if transfers else {}
    moved = Counter[tuple[Till, Moment, int]]()
    for transfer in transfers:
        for account, sign in ((transfer.debit, 1), (transfer.credit, -1)):
            if account.pk in tills:
                moved[tills[account.pk], transfer.moment, account.currency_id] += sign * transfer.amount
    return any(
        amount and counts.count_after(till, moment, books) for (till, moment, _), amount in moved.items()
    )
