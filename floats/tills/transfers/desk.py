"""What the cash desk's own forms post."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import cast

from casino.house import rows
from casino.house.models import Currency, Player
from casino.records.models import Record
from casino.records.record_types import body_of
from casino.refusals import Refused
from casino.rules import money
from floats.ledger import chart
from floats.ledger.chart import Heading
from floats.ledger.models import Books, Transfer
from floats.ledger.operations import Leg
from floats.tills.models import (
    Allocation,
    Counterfeit,
    CurrencyExchange,
    FloatMakeUp,
    Payment,
    PaymentFailure,
    PlayerMoney,
    Till,
    Voucher,
)
from floats.tills.queries import floats, players
from floats.tills.queries.counts import moment_of
from tables.players.models import DeskDeal
from tables.players.queries.sums import CASH_OUT


def payment_of(record: Record) -> Payment | None:
    """None for a buy-in or a cash-out in cash from before the books."""
    return next(iter(rows.where(Payment, record_id=record.pk)), None)


def _start(record: Record) -> tuple[Payment, Till, Callable[..., Leg]]:
    payment = cast(Payment, payment_of(record))
    leg = partial(Leg, currency=cast(int, record.currency_id), day=payment.day, moment=moment_of(record))
    return payment, cast(Till, payment.till), leg


def _paid_in(payment: Payment, *, in_chips: bool = False) -> Heading:
    till = cast(Till, payment.till)
    return payment.method.account if payment.method else till.chips if in_chips else till.cash


def _fee(payment: Payment, leg: Callable[..., Leg]) -> Iterator[Leg]:
    if payment.method:
        yield leg(chart.FEES, payment.method.account, payment.fee or 0)


def deal(record: Record, books: Books) -> Iterator[Leg]:
    if (
        (found := payment_of(record)) is None
        or found.till_id is None
        or not moment_of(record).follows(books.moment)
    ):
        return
    payment, till, leg = _start(record)
    is_other = body_of(record, DeskDeal).means == DeskDeal.Means.OTHER
    amount = cast(int, record.amount) * (-1 if record.form == CASH_OUT else 1)
    yield leg(chart.OTHER_MEANS if is_other else _paid_in(payment), till.chips, amount)
    yield from _fee(payment, leg)


def deposit(record: Record, books: Books) -> Iterator[Leg]:
    (payment, _, leg), body = _start(record), body_of(record, PlayerMoney)
    source = _paid_in(payment, in_chips=body.in_chips) if payment.till_id else chart.OPENING
    yield leg(source, chart.FRONT_MONEY, record.amount, player=body.player_id)
    yield from _fee(payment, leg)


def withdrawal(record: Record, books: Books) -> Iterator[Leg]:
    (payment, _, leg), body = _start(record), body_of(record, PlayerMoney)
    for part in rows.where(Allocation, record_id=record.pk):
        yield leg(
            chart.FRONT_MONEY, _paid_in(payment, in_chips=body.in_chips), part.amount, player=part.player_id
        )
    yield from _fee(payment, leg)


def repayment(record: Record, books: Books) -> Iterator[Leg]:
    (payment, _, leg), body = _start(record), body_of(record, PlayerMoney)
    source = _paid_in(payment, in_chips=body.in_chips) if payment.till_id else chart.BAD_DEBTS
    for part in rows.where(Allocation, record_id=record.pk):
        yield leg(source, chart.OWED, part.amount, player=part.player_id)
    yield from _fee(payment, leg)


def set_off(record: Record, books: Books) -> Iterator[Leg]:
    *_, leg = _start(record)
    for part in rows.where(Allocation, record_id=record.pk):
        yield leg(chart.FRONT_MONEY, chart.OWED, part.amount, player=part.player_id)


def failure(record: Record, books: Books) -> Iterator[Leg]:
    (*_, leg), body = _start(record), body_of(record, PaymentFailure)
    yield leg(chart.OWED, body.method.account, record.amount, player=body.player_id)


def check_not_overdrawn(record: Record, transfers: Sequence[Transfer]) -> None:
    """Neither front money nor a debt ever goes below zero, by a withdrawal, a void or a correction."""
    currency = cast(Currency, record.currency)
    for key in {transfer.player_id for transfer in transfers if transfer.player_id}:
        player = rows.by_key(Player, key)
        for heading, what in ((chart.FRONT_MONEY, "front money"), (chart.OWED, "debt")):
            if (left := players.held_by(heading, player, currency).get(player, 0)) < 0:
                raise Refused(
                    f"That would leave the {what} of {player} at {currency} {currency.show(left)}. "
                    "Void or correct the later forms on their statement first."
                )


def exchange(record: Record, books: Books) -> Iterator[Leg]:
    (_, till, leg), body = _start(record), body_of(record, CurrencyExchange)
    yield leg(till.cash, chart.EXCHANGE, record.amount)
    yield leg(chart.EXCHANGE, till.cash, body.paid, currency=body.currency_id)


def voucher(record: Record, books: Books) -> Iterator[Leg]:
    (*_, leg), body = _start(record), body_of(record, Voucher)
    yield leg(Heading.of(body.debit), Heading.of(body.credit), record.amount)


def counterfeit(record: Record, books: Books) -> Iterator[Leg]:
    if body_of(record, Counterfeit).was_accepted:
        _, till, leg = _start(record)
        yield leg(chart.COUNTERFEITS, till.cash, money.total(record.pieces("notes")))
        # The till was taken to hold a false chip, which the house never owned.
        yield leg(chart.COUNTERFEITS, till.chips, money.total(record.pieces("chips")))


def make_up(record: Record, books: Books) -> Iterator[Leg]:
    """A float that is broken up is empty. If its last count is corrected, the difference is over or short."""
    (_, till, leg), body, amount = _start(record), body_of(record, FloatMakeUp), cast(int, record.amount)
    following = floats.around(record, body.float_id).following
    # The opening balance takes a float as its last period before the books leaves it.
    is_earlier = following and floats.is_before_the_books(following.period, books)
    tray = chart.OPENING if is_earlier else chart.tray(body.float)
    yield leg(tray, till.chips, -amount if body.is_broken_up else amount)
    if body.is_broken_up and not is_earlier:
        yield leg(chart.OVER_SHORT, tray, floats.held_before(record, body.float, books).amount - amount)


def after_make_up(record: Record, books: Books) -> Iterator[Record]:
    _, following, make_ups = floats.around(record, body_of(record, FloatMakeUp).float_id)
    yield from [following.record] if following else []
    yield from (each.record for each in make_ups)
