from datetime import timedelta
from decimal import Decimal

from floats.rates.operations import set_rates
from floats.tax import operations as tax
from floats.tills.operations import counts, deals, front_money, vouchers
from floats.tips.operations import share_tips
from office.analysis.operations.months import close_month
from tables.staffing.operations.duty import add_hours
from tests.books.desk import CASH, CashDesk, as_counted, currency_of
from tests.pit import DAY, faces
from tests.records.scenes import scene

AT_ONCE = {
    *("exchange_rates", "currency_exchange", "payment_failure", "month_close"),
    *("front_money_deposit", "front_money_withdrawal", "debt_repayment"),
}


def _open(pit):
    pit.start_day()
    desk = CashDesk(pit)
    desk.open_books(more={"Liabilities:Tips": 900})
    return desk


def _sum(amount=500, **more):
    return {"currency": currency_of("USD"), "amount": Decimal(amount), **more}


def _paid_by_phone(desk):
    return desk.buy_in(800, player=desk.player(), method=desk.method(), reference="QX1")


def _owing(pit):
    desk = _open(pit)
    failed = {"payment": _paid_by_phone(desk), "reason": "Reversed", "signer": pit.signer("701")}
    front_money.fail_payment(pit.act("701"), **failed)
    return desk.player()


def _shared_out(pit):
    _open(pit)
    came = pit.now
    pit.sign_off()
    pit.at(15, 13)
    hours = {"arrived": came, "left": came + timedelta(hours=8), "reason": "Not noted"}
    add_hours(pit.act("701"), staff=pit.person("301"), **hours)


@scene
def opening_balance(pit):
    owned = {"Liabilities:Chips": Decimal(20_000_000)}
    return counts.open_the_books, {"balances": {"USD": owned | {CASH: Decimal(100)}, "TZS": owned}}


@scene
def till_count(pit):
    _open(pit)
    counted = {"USD": as_counted("USD", 20_000, 49_000)}
    return counts.count_till, {"counted": counted, "occasion": "check", "signer": pit.signer("401")}


@scene
def exchange_rates(pit):
    pit.house.change(reporting_currency=currency_of("USD"))
    rates = {name: Decimal("0.0004") for name in ("buy", "sell", "book")}
    return set_rates, {"currency": currency_of("TZS"), **rates, "signer": pit.signer("701")}


@scene
def currency_exchange(pit):
    desk = _open(pit)
    desk.rates("TZS", "0.0004", "0.0005", "0.0004")
    return deals.exchange_currency, _sum(100, paid_in=currency_of("TZS"), player=desk.player())


@scene
def front_money_deposit(pit):
    return front_money.deposit_front_money, _sum(player=_open(pit).player())


@scene
def front_money_held(pit):
    return front_money.bring_front_money_forward, _sum(player=_open(pit).player())


@scene
def front_money_withdrawal(pit):
    desk = _open(pit)
    desk.deposit(desk.player(), 2000)
    return front_money.withdraw_front_money, _sum(player=desk.player())


@scene
def payment_failure(pit):
    failed = {"payment": _paid_by_phone(_open(pit)), "reason": "Reversed", "signer": pit.signer("701")}
    return front_money.fail_payment, failed


@scene
def debt_repayment(pit):
    return front_money.repay_debt, _sum(player=_owing(pit))


@scene
def debt_set_off(pit):
    player = _owing(pit)
    CashDesk(pit).deposit(player, 600)
    return front_money.set_off_debt, _sum(player=player)


@scene
def debt_write_off(pit):
    return front_money.write_off_debt, _sum(player=_owing(pit), reason="He has left the country")


@scene
def money_transfer(pit):
    _open(pit)
    return vouchers.transfer_money, _sum(paid_from="Main", paid_into="Bank")


@scene
def expense(pit):
    _open(pit)
    return vouchers.pay_expense, _sum(kind="transport", details="A taxi")


@scene
def money_in(pit):
    _open(pit)
    return vouchers.take_money_in, _sum(kind="found", details="On the floor")


@scene
def money_out(pit):
    _open(pit)
    return vouchers.pay_money_out, _sum(kind="owners", details="Dividend")


@scene
def counterfeit(pit):
    _open(pit)
    found = {"currency": currency_of("USD"), "notes": faces({100: 2}), "was_accepted": True}
    return vouchers.record_counterfeit, found


@scene
def float_make_up(pit):
    _open(pit)
    return vouchers.make_up_float, {"float": pit.house.floats["1"]}


@scene
def tip_share_out(pit):
    _shared_out(pit)
    return share_tips, {"currency": currency_of("USD"), "until": DAY}


@scene
def tax_return(pit):
    _shared_out(pit)
    rule = {"name": "Gaming tax", "period": "week", "rate": Decimal(18), "days_to_pay": 7}
    tax.set_tax_rule(pit.act("701"), currency=currency_of("USD"), since=DAY - timedelta(days=6), **rule)
    return tax.make_tax_return, {"tax": "Gaming tax"}


@scene
def month_close(pit):
    pit.start_day()
    pit.sign_off()
    pit.now += timedelta(days=20)
    return close_month, {"month": "2026-03", "signer": pit.signer("701")}
