"""What the soft count, the pit's payments at the desk, and new or destroyed chips post."""

from collections.abc import Iterator
from datetime import date
from functools import partial
from typing import cast

from casino.house.models import Currency
from casino.house.queries import clock_day
from casino.records import journal
from casino.records.issuing import original_of
from casino.records.models import Record, Status, in_effect
from casino.records.record_types import body_of
from casino.records.slots import CASHIER
from casino.rules import money
from floats.count.models import SoftCount
from floats.count.record_types import SoftCountType
from floats.desk import queries as desk
from floats.desk.models import StockChange
from floats.ledger import chart
from floats.ledger.models import Books, Transfer
from floats.ledger.operations import RULES, Leg, Rule
from floats.ledger.queries import desk_day
from floats.tills.models import TILL_ACCOUNTS, OpeningLine
from floats.tills.queries.counts import moment_of
from floats.tills.queries.holders import till_used
from floats.tills.transfers.crossings import Crossing, crossing_of, there_and_back, within_the_books
from tables.colours.models import Redemption
from tables.colours.record_types import RedemptionType
from tables.disputes.models import DisputeDecision
from tables.disputes.record_types import PAYER, DecisionType
from tables.floor.queries.adjustments import adjustment_shift

_SIGNS: dict[str, int] = {StockChange.Kind.BOUGHT: 1, StockChange.Kind.DESTROYED: -1}


def _day_of(crossing: Crossing, record: Record) -> date:
    """The desk's gaming day when it crossed. That is known only at the time, so later it is read back."""
    moment = crossing.moment
    posted = Transfer.objects.filter(record=original_of(record), moved_in=moment.entry)
    tills = posted.filter(debit__name__startswith=TILL_ACCOUNTS)
    if day := tills.order_by("pk").values_list("day", flat=True).first():
        return day
    is_now = moment.entry == journal.current().number and not moment.entered_at
    return desk_day(moment.at) if is_now else clock_day(moment.at)


def _soft_count(record: Record, books: Books) -> Iterator[Leg]:
    """Income on the box's day. The money waits in the count room until the day that a cashier accepts it."""
    is_done, is_void = record.status == Status.IN_EFFECT, record.status == Status.VOID
    if not (is_done or original_of(record) is record) or (is_void and record.paper_number):
        return
    if (crossing := crossing_of(record, books, place=CASHIER.code)) is None:
        return
    count, plaques = body_of(record, SoftCount), money.total(record.pieces("plaques"))
    day, win, cash = count.box.day.date, chart.win(count.box.table), cast(int, record.amount) - plaques
    leg = partial(Leg, currency=cast(int, record.currency_id), moment=crossing.moment)
    accepted = max(day, _day_of(crossing, record))
    income = [
        leg(chart.COUNT_ROOM, win, cash, day=day),
        leg(chart.COUNT_ROOM_CHIPS, win, plaques, day=day),
        leg(chart.COUNT_ROOM_CHIPS, chart.TIPS, count.tips, day=day),
        leg(chart.COUNT_ROOM_CHIPS, chart.ANTES, count.antes, day=day),
    ]
    into_till = [
        leg(crossing.till.cash, chart.COUNT_ROOM, cash, day=accepted),
        leg(crossing.till.chips, chart.COUNT_ROOM_CHIPS, plaques + count.tips + count.antes, day=accepted),
    ]
    legs = there_and_back(record, into_till) if is_void else [*(income if is_done else []), *into_till]
    yield from within_the_books(legs, day, books)


def _adjustment(record: Record, books: Books, crossing: Crossing) -> Iterator[Leg]:
    day = adjustment_shift(record).day.date
    paid = Leg(
        chart.ADJUSTMENTS,
        crossing.till.cash,
        record.amount or 0,
        cast(int, record.currency_id),
        day,
        crossing.moment,
    )
    return within_the_books([paid], day, books)


def _dispute(record: Record, books: Books) -> Iterator[Leg]:
    if body_of(record, DisputeDecision).paid_at == DisputeDecision.PaidAt.CASH_DESK:
        yield from _adjustment(record, books, cast(Crossing, crossing_of(record, books, place=PAYER.code)))


def _colour(record: Record, books: Books) -> Iterator[Leg]:
    if body_of(record, Redemption).way == Redemption.Way.DESK:
        moment = moment_of(record)
        yield from _adjustment(record, books, Crossing(till_used(record.author_id, moment, books), moment))


def _stock(record: Record, books: Books) -> Iterator[Leg]:
    change, crossing = (
        body_of(record, StockChange),
        cast(Crossing, crossing_of(record, books, place=CASHIER.code)),
    )
    if not crossing.moment.follows(books.moment):
        return
    day = record.shift.day.date if record.shift else clock_day(change.at)
    leg = partial(Leg, currency=cast(int, record.currency_id), day=day, moment=crossing.moment)
    amount, currency = cast(int, record.amount), cast(Currency, record.currency)
    if change.kind in _SIGNS:
        yield leg(crossing.till.chips, chart.CHIPS_OWNED, _SIGNS[change.kind] * amount)
        return
    moment = desk.moment_of(change)
    earlier = [each for each in desk.stock_of(currency).changes if moment.follows(each[0])]
    if (before := desk.Stock(earlier).now) is not None:
        # Stating the whole stock again says that the house had started from a wrong figure.
        yield leg(chart.OPENING, chart.CHIPS_OWNED, amount - money.total(before))
    elif not OpeningLine.objects.filter(
        record=books.opening_id, currency=currency, account__name=chart.CHIPS_OWNED.name
    ):
        # The currency is newer than the books, so these are its first chips.
        gained = sum(_SIGNS[kind] * money.total(chips) for _, kind, chips in earlier)
        yield leg(crossing.till.chips, chart.CHIPS_OWNED, amount - gained)


def stock_statements() -> list[Record]:
    stated = StockChange.objects.filter(in_effect(through="record"), kind=StockChange.Kind.OWNED)
    return [each.record for each in stated.select_related("record")]


def _later_statements(record: Record, books: Books) -> Iterator[Record]:
    return (each for each in stock_statements() if each.currency_id == record.currency_id)


RULES[SoftCountType.code] = Rule(_soft_count, places=[CASHIER.code])
RULES[DecisionType.code] = Rule(_dispute)
RULES[RedemptionType.code] = Rule(_colour)
RULES[desk.CHIP_STOCK] = Rule(_stock, _later_statements)
