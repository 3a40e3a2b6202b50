"""Two cashiers at the same moment, each on a connection of their own."""

from decimal import Decimal

import pytest

from casino.records.models import Record
from casino.records.verification import verify
from casino.refusals import Refused
from floats.tills.operations import counts, deals, front_money
from tests.books.desk import as_counted, assert_books_balance, currency_of
from tests.records.test_at_once import at_once

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("transactional_db")]


def sending(pit, by, operation, amount, **given):
    act, usd = pit.act(by), currency_of("USD")
    return lambda: operation(act, currency=usd, amount=Decimal(amount), **given)


def refusals(answers):
    assert_books_balance()
    assert verify().findings == []
    return [each.message for each in answers if isinstance(each, Refused)]


def test_one_reference_sent_twice_is_taken_once(pit, desk):
    paid = {"player": desk.player(), "method": desk.method(), "reference": "QX1"}
    operations = [deals.desk_buy_in, front_money.deposit_front_money] * 2
    answers = at_once(*(sending(pit, "401", operation, 2000, **paid) for operation in operations))
    assert ["is already on" in text for text in refusals(answers)] == [True] * 3
    assert desk.balances()["Assets:Methods:MobileMoney"] == 2000


def test_two_withdrawals_of_the_same_front_money_pay_one(pit, desk):
    wong = desk.player()
    desk.deposit(wong, 5000)
    answers = at_once(
        *(sending(pit, by, front_money.withdraw_front_money, 3000, player=wong) for by in ("401", "402"))
    )
    (text,) = refusals(answers)
    assert "has front money of USD 2,000.00" in text
    assert (desk.balances()["Liabilities:FrontMoney"], desk.held()[0]) == (-2000, 22_000)


@pytest.mark.parametrize("by_phone", [False, True])
def test_a_cash_out_falls_wholly_before_a_count_or_wholly_after_it(pit, desk, by_phone):
    paid = {"player": desk.player(), "method": desk.method(), "reference": "QX1"} if by_phone else {}
    act, given = (
        pit.act("401"),
        {"counted": {"USD": as_counted("USD", 20_000, 50_000)}, "signer": pit.signer("401")},
    )
    count, cash_out = answers = at_once(
        lambda: counts.count_till(act, **given), sending(pit, "401", deals.cash_out, 700, **paid)
    )
    pit.finish(count)
    assert refusals(answers) == []
    if Record.objects.get(pk=cash_out.pk).entry > Record.objects.get(pk=count.pk).entry:
        expected = {}, (20_000 if by_phone else 19_300, 50_700)
    else:
        expected = {"USD": -700} if by_phone else {}, (20_000, 50_000)
    assert (desk.out_by(count), desk.held()) == expected
