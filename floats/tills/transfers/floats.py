"""What slips, closing exchanges and the counts of a float post."""

from collections.abc import Iterator
from functools import partial
from typing import cast

from casino.house import rows
from casino.house.models import Float, Shift
from casino.records.issuing import original_of, versions_of
from casino.records.models import Record, Signature, Status, in_effect
from casino.records.moments import Moment
from casino.records.record_types import body_of
from casino.records.slots import CASHIER, DEALER
from casino.rules import money
from floats.count.models import SoftCount
from floats.ledger import chart
from floats.ledger.models import Books
from floats.ledger.operations import RULES, Leg, Rule
from floats.sheets.models import Count, Exchange, FloatMove
from floats.sheets.queries import COUNTS, EXCHANGE
from floats.sheets.record_types import FloatIssueType
from floats.slips.models import SlipParking
from floats.slips.queries import CREDIT, FILL
from floats.slips.record_types import SlipParkingType
from floats.tills.queries import floats
from floats.tills.queries.counts import moment_of
from floats.tills.queries.holders import till_used
from floats.tills.transfers.crossings import Crossing, crossing_of, is_live, there_and_back, within_the_books
from tables.floor.models import Period
from tables.floor.queries.periods import has_ended


def _period_of(record: Record) -> Period:
    rows.follow(record, "period")
    rows.follow(record, "shift", "day")
    period = cast(Period, record.period)
    if record.shift and record.shift_id == period.shift_id:
        period.shift = record.shift
    return period


def _between_till_and_float(
    record: Record, books: Books, *, to_float: int, to_till: int, parking: SlipParking | None = None
) -> Iterator[Leg]:
    """Chips go into transit when the giver signs, and out of it when the receiver does."""
    period, is_done = _period_of(record), record.status == Status.IN_EFFECT
    if not (is_done or is_live(record)):
        return
    leg = partial(Leg, currency=cast(int, record.currency_id), day=cast(Shift, record.shift).day.date)
    left_by = Moment.of(parking.record) if parking and parking.chips_moved and to_float else None
    crossing = crossing_of(record, books, place=CASHIER.code, by=left_by)
    if crossing:
        yield leg(chart.IN_TRANSIT, crossing.till.chips, to_float, moment=crossing.moment)
        yield leg(crossing.till.chips, chart.IN_TRANSIT, to_till, moment=crossing.moment)
    has_left = is_done or (
        to_till and (parking.chips_moved if parking else crossing or _dealer_signed(record))
    )
    if has_left:
        tray, moment = chart.tray(rows.by_key(Float, period.float_id)), moment_of(record)
        yield leg(chart.IN_TRANSIT, tray, to_till, moment=moment)
        yield leg(tray, chart.IN_TRANSIT, to_float if is_done else 0, moment=moment)


def _dealer_signed(record: Record) -> bool:
    return bool(rows.where(Signature, record_id=record.pk, place=DEALER.code))


def _slip(slip: Record, books: Books) -> Iterator[Leg]:
    amount, keys = cast(int, slip.amount), [each.pk for each in versions_of(slip)]
    parkings = [p for p in rows.where(SlipParking, slip_id=keys) if p.chips_moved or p.slip_id == slip.pk]
    to_float, to_till = (amount, 0) if slip.form == FILL else (0, amount)
    legs = _between_till_and_float(
        slip, books, to_float=to_float, to_till=to_till, parking=next(iter(parkings), None)
    )
    if slip.status == Status.VOID:
        legs = iter(()) if parkings else there_and_back(slip, legs)
    return within_the_books(legs, _period_of(slip).shift.day.date, books)


def _exchange(record: Record, books: Books) -> Iterator[Leg]:
    body = body_of(record, Exchange)
    legs = _between_till_and_float(record, books, to_float=body.issued, to_till=body.excess)
    if record.status == Status.VOID:
        legs = there_and_back(record, legs)
    return within_the_books(legs, _period_of(record).shift.day.date, books)


def _count(record: Record, books: Books) -> Iterator[Leg]:
    count = body_of(record, Count)
    period = cast(Period, count.ends or count.starts)
    return within_the_books(_against_the_books(record, count, period, books), period.shift.day.date, books)


def _against_the_books(record: Record, count: Count, period: Period, books: Books) -> Iterator[Leg]:
    """At the end of a period the difference is the table's win, less its drop."""
    found, tray, moment = cast(int, record.amount), chart.tray(count.float), moment_of(record)
    leg = partial(Leg, currency=count.float.currency_id, day=period.shift.day.date)
    if count.ends:
        yield leg(tray, chart.win(period.table), found - floats.by_the_slips(period), moment=moment)
        return
    held, is_counted = floats.held_before(record, count.float, books)
    if not (held and is_counted):
        # It is empty, or its par has changed before its first use. The rest left a till when it was issued.
        expected, crossing = money.total(record.pieces("expected")), _issue_of(record, count.float, books)
        yield leg(tray, crossing.till.chips, expected - held, moment=crossing.moment)
        held = expected
    yield leg(tray, chart.OVER_SHORT, found - held, moment=moment)


def _issue_of(opening: Record, chip_float: Float, books: Books) -> Crossing:
    moves = FloatMove.objects.filter(
        in_effect(through="record"), float=chip_float, pk__lt=original_of(opening).pk
    )
    issue = moves.filter(record__audience=FloatIssueType.code).order_by("pk").last()
    crossing = issue and crossing_of(issue.record, books, place=CASHIER.code)
    return crossing or Crossing(till_used(None, moment_of(opening), books), moment_of(opening))


def resting_on(period: Period, books: Books) -> Iterator[Record]:
    """The count that ends it, the float's make-ups and next opening, and an opening balance after it."""
    if floats.is_before_the_books(period, books):
        yield books.opening
    elif not (period.followed_by_id or has_ended(period)):
        return
    if last := floats.count_of(period, end=True):
        yield last
    if first := floats.count_of(period, end=False):
        _, following, make_ups = floats.around(first, period.float_id)
        yield from [following.record] if following else []
        yield from (each.record for each in make_ups)


def _after_slip(record: Record, books: Books) -> Iterator[Record]:
    return iter(()) if record.status == Status.PENDING else resting_on(_period_of(record), books)


def _after_parking(record: Record, books: Books) -> Iterator[Record]:
    yield body_of(record, SlipParking).slip
    yield from resting_on(_period_of(record), books)


def _after_count(record: Record, books: Books) -> Iterator[Record]:
    count = body_of(record, Count)
    for period in filter(None, [count.ends, count.starts]):
        yield from resting_on(period, books)
        if record.paper_number:
            # It may have put a box that is already counted into another day.
            boxes = SoftCount.objects.filter(box__covers__period=period).select_related("record")
            yield from (each.record for each in boxes)


RULES[FILL] = Rule(_slip, _after_slip, places=[CASHIER.code])
RULES[CREDIT] = Rule(_slip, _after_slip, places=[DEALER.code, CASHIER.code])
RULES[EXCHANGE] = Rule(_exchange, _after_slip, places=[DEALER.code, CASHIER.code])
RULES[SlipParkingType.code] = Rule(dependents=_after_parking)
for _form in COUNTS:
    RULES[_form] = Rule(_count, _after_count)
