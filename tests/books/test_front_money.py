"""Methods of payment, front money, debts and currency exchange."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import transaction

from casino.records.models import Record
from casino.refusals import Refused
from floats.rates.queries import Figures, converted
from floats.tills.operations import deals, front_money
from floats.tills.queries.players import standings
from tests import worked_day
from tests.analysis.history import bring_in
from tests.api.caller import Caller, signed_in
from tests.books.desk import START, CashDesk, currency_of
from tests.pages.posting import visit
from tests.pit import DAY
from tests.players.desk import Desk
from tests.reports.reading import data, words

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("balanced")]
PHONE = "Assets:Methods:MobileMoney"


def held_and_owed():
    return {each.player.name: (each.front_money / 100, each.owed / 100) for each in standings()}


def fail(pit, payment):
    return front_money.fail_payment(
        pit.act("701"), payment=payment, reason="Bounced", signer=pit.signer("701")
    )


def test_a_reference_is_taken_once_from_each_provider_until_its_form_is_void(pit, desk):
    wong, phone = desk.player(), desk.method(provider="Telco")
    first = desk.buy_in(200, player=wong, method=phone, reference="QX1")
    for method in (phone, desk.method("Paybill", provider="telco")):
        with pytest.raises(Refused, match="already on Desk buy-in 1"):
            desk.deposit(wong, 300, method=method, reference=" qx 1")
    desk.deposit(wong, 300, method=desk.method("Cheque", "cheque"), reference="QX1")
    corrected = desk.buy_in(
        250, by="601", player=wong, method=phone, reference="QX1", replaces=first, reason="Typo"
    )
    pit.void(corrected)
    desk.buy_in(260, player=wong, method=phone, reference="QX1")
    assert (desk.balances()[PHONE], desk.held()) == (260, (20_000, 49_740))


def test_a_fee_is_the_methods_usual_one_unless_another_is_given(desk):
    card = {"player": desk.player(), "method": desk.method("Card", "card", fee_percent=Decimal("1.5"))}
    desk.buy_in(333, reference="A", **card)
    desk.buy_in(1000, reference="B", fee=Decimal(2), **card)
    # 1.5% of 333 is 4.995.
    assert (desk.balances()["Expenses:Fees"], desk.balances()["Assets:Methods:Card"]) == (7, 1326)


def test_front_money_never_goes_below_zero_by_a_withdrawal_a_void_or_a_correction(pit, desk):
    wong = desk.player()
    deposit = desk.deposit(wong, 5000)
    desk.withdraw(wong, 1500, in_chips=True)
    for attempt in (
        lambda: desk.withdraw(wong, "3500.01"),
        lambda: desk.withdraw(wong, 1000, currency="TZS"),
        lambda: desk.deposit(wong, 1499, by="601", replaces=deposit, reason="Typo"),
    ):
        with pytest.raises(Refused, match="front money"), transaction.atomic():
            attempt()
    with pytest.raises(Refused, match="front money"), transaction.atomic():
        pit.void(deposit)
    desk.withdraw(wong, 3500)
    assert (held_and_owed(), desk.held()) == ({}, (21_500, 48_500))


def test_two_withdrawals_that_wait_for_a_manager_cannot_both_be_paid(pit, desk):
    desk.deposit(desk.player(), 5000)
    desk.limits(1000)
    first, second = (desk.withdraw(desk.player(), 3000, sign=False) for _ in range(2))
    pit.finish(first)
    with pytest.raises(Refused, match=r"−1,000\.00"):
        pit.finish(second)


def test_merged_entries_share_their_front_money_and_parting_them_leaves_neither_below_zero(pit, desk):
    wong, double = desk.player(), desk.player("Mr Wong")
    desk.deposit(wong, 300)
    desk.deposit(double, 500)
    Desk(pit).merge(double, wong)
    desk.withdraw(wong, 700)
    Desk(pit).unmerge(double)
    assert held_and_owed() == {"Mr Wong": (100, 0)}


def test_what_was_held_at_the_opening_moves_no_money(desk):
    desk.send(front_money.bring_front_money_forward, 900, player=desk.player())
    assert (held_and_owed(), desk.held(), desk.proof()) == ({"Wong": (900, 0)}, START["USD"], {})


def test_a_failed_payment_is_owed_by_the_player_until_it_is_repaid_or_written_off(pit, desk):
    wong = desk.player()
    payment = desk.buy_in(2000, player=wong, method=desk.method(), reference="QX1")
    desk.deposit(wong, 2500)
    fail(pit, payment)
    assert (held_and_owed(), desk.balances()[PHONE], desk.held()[1]) == ({"Wong": (2500, 2000)}, 0, 48_000)
    with pytest.raises(Refused, match=r"owes 2,000\.00"):
        desk.withdraw(wong, 501)
    with pytest.raises(Refused, match="was first"):
        fail(pit, payment)
    desk.send(front_money.repay_debt, 1500, player=wong)
    desk.send(front_money.write_off_debt, 500, by="701", player=wong, reason="Agreed")
    assert (held_and_owed(), desk.balances()["Expenses:BadDebts"]) == ({"Wong": (2500, 0)}, 500)


def test_a_failed_deposit_that_was_partly_drawn_is_set_against_what_is_left_of_it(pit, desk):
    wong = desk.player()
    deposit = desk.deposit(wong, 2000, method=desk.method(), reference="QX1")
    desk.withdraw(wong, 500)
    fail(pit, deposit)
    with pytest.raises(Refused, match=r"covers USD 1,500\.00 of their debt"):
        desk.send(front_money.set_off_debt, "1500.01", player=wong)
    (link,) = (each for each in visit("401", "/cash-desk/front-money/").links if "debt-set-off" in each)
    visit("401", link).send({})
    second = desk.send(front_money.set_off_debt, 1500, player=wong, sign=False)
    first = pit.finish(Record.objects.filter(form="debt_set_off").earliest("pk"))
    assert (held_and_owed(), desk.held()) == ({"Wong": (0, 500)}, (19_500, 50_000))
    assert desk.proof()["owed"] == -500
    with pytest.raises(Refused, match="That would leave the front money"):
        pit.finish(second)
    pit.void(first)
    assert held_and_owed() == {"Wong": (1500, 2000)}


def test_one_entrys_front_money_is_not_set_against_the_debt_of_another_that_it_is_merged_with(pit, desk):
    wong, double = desk.player(), desk.player("Mr Wong")
    desk.deposit(wong, 900)
    desk.deposit(double, 100)
    fail(pit, desk.buy_in(400, player=double, method=desk.method(), reference="QX1"))
    Desk(pit).merge(double, wong)
    with pytest.raises(Refused, match=r"covers USD 100\.00"):
        desk.send(front_money.set_off_debt, 101, player=wong)
    desk.send(front_money.set_off_debt, 100, player=wong)
    Desk(pit).unmerge(double)
    assert held_and_owed() == {"Wong": (900, 0), "Mr Wong": (0, 300)}


def test_a_players_statement_has_each_change_on_the_page_on_paper_and_in_the_api(desk):
    wong = desk.player("<b>Wong</b>")
    desk.deposit(wong, 5000)
    desk.withdraw(wong, 1500, in_chips=True)
    page = visit("401", f"/cash-desk/front-money/{wong.pk}/")
    printed = words(page.client.get(f"/cash-desk/front-money/{wong.pk}/pdf/").content)
    for text in (page.text, printed):
        assert "<b>Wong</b>" in text
        assert text.index("+5,000.00") < text.index("−1,500.00") < text.rindex("3,500.00")
    lines = Caller().rows("401", f"front-money/{wong.pk}")
    assert [line["front_money_balance"] for line in lines] == ["5000.00", "3500.00"]


def test_cash_deposited_withdrawn_and_changed_is_in_the_cash_log_and_a_method_is_not_cash(pit, desk):
    wong = desk.player()
    desk.rates("TZS", "0.0004", "0.0005", "0.0004")
    desk.deposit(wong, 6000)
    desk.deposit(wong, 50_000, method=desk.method(), reference="QX1")
    desk.withdraw(wong, 700)
    desk.withdraw(wong, 900, in_chips=True)
    assert Desk(pit).log()["Wong"] == (6000, 700, False)
    desk.send(deals.exchange_currency, 4001, player=wong, paid_in=currency_of("TZS"))
    (usd,) = (row for row in Caller().rows("701", "cash-log", day=DAY) if row["currency"] == "USD")
    assert (usd["cash_in"], usd["other_in"], usd["flagged"]) == ("10001.00", "50000.00", True)


def test_a_self_excluded_player_can_take_their_money_but_no_chips(pit, desk):
    wong = desk.player()
    desk.deposit(wong, 900)
    Desk(pit).bar(wong, "self_excluded")
    for attempt in (lambda: desk.deposit(wong, 100), lambda: desk.withdraw(wong, 100, in_chips=True)):
        with pytest.raises(Refused, match="can still pay them out"):
            attempt()
    desk.withdraw(wong, 900)
    assert held_and_owed() == {}


def test_an_exchange_needs_signed_rates_and_keeps_the_ones_that_it_used(pit, desk):
    given = {"currency": "TZS", "player": desk.player(), "paid_in": currency_of("USD")}
    with pytest.raises(Refused, match="No rates have been signed"):
        desk.send(deals.exchange_currency, 1_000_000, **given)
    desk.rates("TZS", "0.00038", "0.00042", "0.0004")
    slip = desk.send(deals.exchange_currency, 1_000_000, **given)
    desk.send(deals.exchange_currency, 42, player=desk.player(), paid_in=currency_of("TZS"))
    assert (desk.held()[0], desk.held("TZS")[0]) == (20_000 - 380 + 42, 900_000)
    desk.rates("TZS", "0.0003", "0.0005", "0.0004")
    desk.send(deals.exchange_currency, 2_000_000, by="601", replaces=slip, reason="Miscounted", **given)
    assert desk.held()[0] == 20_000 - 760 + 42


def test_with_the_books_closed_a_report_is_converted_at_its_days_book_rate_or_is_pending(pit):
    pit.house.change(reporting_currency=currency_of("USD"))
    worked_day.play(pit)
    desk = CashDesk(pit)
    desk.rates("TZS", "0.0001", "0.0009", "0.0005", day=DAY + timedelta(days=1))
    assert data(pit.day())["converted"]["win"] is None
    assert "No rate for TZS on 14 March 2026" in visit("101", f"/days/{DAY}/").text
    desk.rates("TZS", "0.00038", "0.00042", "0.0004", day=DAY)
    report = data(pit.day())
    # 12,850 and −413.50, with 6,390,000 and 2,540,000 at 0.0004.
    assert (report["converted"]["drop"], report["converted"]["win"]) == ("15406.00", "602.50")
    assert (report["revision"], data(pit.day(), revision=1)["converted"]["win"]) == (2, None)


def test_a_month_is_converted_at_each_days_own_rate_with_its_imported_days(pit):
    worked_day.play(pit)
    desk = CashDesk(pit)
    desk.rates("TZS", "0.0005", "0.0005", "0.0005", day=DAY.replace(day=1))
    desk.rates("TZS", "0.0004", "0.0004", "0.0004", day=DAY)
    earlier = ["2026-03-02,AR1,1000,100,USD", "2026-03-03,AR1,1000,-30,USD", "2026-02-28,AR1,70,7,USD"]
    bring_in(pit, *earlier, "2026-03-03,AR2,1000000,500000,TZS", header="Date,Table,Drop,Win,Currency")
    found = Caller().get("701", "months/2026-03/report")["converted"]
    # The 14th is 15,406 and 602.50, and the shillings of the 3rd are 500 and 250.
    assert (found["month"]["drop"], found["month"]["win"]) == ("17906.00", "922.50")
    assert (found["year"]["drop"], found["year"]["win"]) == ("17976.00", "929.50")


def test_a_converted_total_counts_each_result_of_a_sum_that_is_pending_or_estimated(pit):
    usd = currency_of("USD")
    sums = [(None, None, "pending", 2), (500, 100, "estimated", 3), (900, -40, "counted", 4)]
    found = converted([Figures(DAY, usd.pk, *each) for each in sums], usd)
    assert (found.drop, found.win, found.pending, found.estimated) == (1400, 60, 2, 3)


def test_a_converted_total_says_that_it_is_estimated_until_the_box_is_counted(pit, closed):
    def seen():
        page = visit("701", f"/days/{DAY}/").text
        printed = words(signed_in("701").get(f"/days/{DAY}/report.pdf").content)
        said = ["Estimated, at least in part" in text for text in (page, printed)]
        said.append("All in USD ≈" in visit("701", "/overview/").text)
        return data(pit.day())["converted"]["estimated"], said

    closed.rates("TZS", "0.0004", "0.0004", "0.0004")
    pit.open("AR2")
    pit.click("AR2", 1_000_000)
    pit.close("AR2")
    assert seen() == (1, [True] * 3)
    pit.soft_count("AR2", {10_000: 100})
    assert seen()[0] == 0


def test_a_cheque_that_bounced_can_be_presented_again_once_and_only_to_repay(pit, desk):
    given = {"player": desk.player(), "method": desk.method("Cheque", "cheque"), "reference": "000123"}
    fail(pit, desk.buy_in(500, **given))
    with pytest.raises(Refused, match="already on Desk buy-in 1"):
        desk.buy_in(500, **given)
    desk.send(front_money.repay_debt, 300, **given)
    with pytest.raises(Refused, match="already on Repayment 1"):
        desk.send(front_money.repay_debt, 200, **given)
    assert held_and_owed() == {"Wong": (0, 200)}


def test_a_statements_page_has_its_last_lines_with_true_balances(pit, desk, monkeypatch):
    wong = desk.player()
    for amount in (100, 20, 3):
        desk.deposit(wong, amount)
    monkeypatch.setattr("floats.tills.queries.players.LINES_SHOWN", 2)
    shown = signed_in("701").get(f"/cash-desk/front-money/{wong.pk}/").context["lines"]
    assert [line.front_money_balance for line in shown] == [120_00, 123_00]


def test_the_api_gives_a_statement_ninety_days_at_a_time_with_true_balances(pit, desk):
    def balances(**asked):
        pages = Caller().pages("701", f"front-money/{wong.pk}", **asked)
        return [[line["front_money_balance"] for line in page] for page in pages]

    wong = desk.player()
    assert balances() == [[]]
    desk.deposit(wong, 100)
    for days, amount in ((1, 20), (90, 3)):
        pit.now += DAY + timedelta(days=days) - pit.now.date()
        pit.start_day(DAY + timedelta(days=days), by="701")
        desk.deposit(wong, amount)
    assert balances() == [["120.00", "123.00"], ["100.00"]]
    assert balances(since=DAY) == [["100.00", "120.00", "123.00"]]
    assert balances(since=DAY + timedelta(days=91)) == [[]]
