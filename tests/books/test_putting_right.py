"""Corrections, voids and reissues, and the books on a night that does not go to plan."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import transaction

from casino.house.models import Denomination
from casino.records.models import Record, Status
from casino.refusals import Refused
from floats.tills.operations import deals, setup
from floats.tills.operations.vouchers import make_up_float
from office.setup.operations.chips import change_denomination, change_float
from tests.api.caller import signed_in
from tests.books.desk import CHIPS, OVER_SHORT, currency_of
from tests.books.test_front_money import fail, held_and_owed
from tests.pages.posting import by, visit
from tests.pit import DAY, faces, paper

pytestmark = pytest.mark.usefixtures("balanced")

AR1, NEXT_DAY = "Assets:Floats:1", DAY + timedelta(days=1)


def correct_on_its_page(pit, record, **typed):
    (link,) = (each for each in visit("601", record).links if f"replaces={record.pk}" in each)
    visit("601", link).send(typed | {"reason": "Put right"})
    return pit.finish(record.replacements.get())


def break_or_make_up(pit, number="1"):
    return pit.finish(make_up_float(pit.act("401"), float=pit.house.floats[number]))


def test_a_withdrawal_is_corrected_for_the_player_who_made_it(pit, desk):
    desk.deposit(desk.player(), 1000)
    desk.deposit(desk.player("Okoth"), 400)
    correct_on_its_page(pit, desk.withdraw(desk.player("Okoth"), 400), amount="300")
    assert held_and_owed() == {"Wong": (1000, 0), "Okoth": (100, 0)}


def test_a_correction_that_changes_nothing_moves_nothing(pit, closed):
    desk, wong = closed, closed.player()
    setup.add_till(pit.act("701"), name="Two")
    opening = desk.open_books(more={"Assets:Tills:Two:Cash": 5000})
    desk.rates("TZS", "0.00038", "0.00042", "0.0004")
    card = {"player": wong, "method": desk.method("Card", "card", fee_percent=Decimal(2))}
    records = [
        *(desk.buy_in(1000, reference=f"R{fee}", fee=fee, **card) for fee in (Decimal(7), Decimal(0), None)),
        desk.send(
            deals.exchange_currency, 100, paid_in=currency_of("TZS"), paid=Decimal(238_000), player=wong
        ),
        desk.deposit(wong, 900, in_chips=True),
        desk.withdraw(wong, 900),
        desk.cash_out(40),
        desk.expense(120),
        desk.transfer(5000, "Two", "Safe"),
        desk.count(0, till="Two"),
    ]
    setup.change_till(pit.act("701"), till=desk.till("Two"), active=False)
    before = desk.balances(), desk.balances("TZS")
    for record in [*records[:-2], opening]:
        correct_on_its_page(pit, record)
        assert (desk.balances(), desk.balances("TZS")) == before, record


def test_a_paper_or_a_reissue_that_changes_a_tills_total_waits_for_a_manager(pit, desk):
    wong = desk.player()
    desk.rates("TZS", "0.00038", "0.00042", "0.0004")
    desk.deposit(wong, 2000)
    desk.add_till("Two", "402")
    pit.void(withdrawal := desk.withdraw(wong, 10))
    pit.void(exchange := desk.send(deals.exchange_currency, 10_000, currency="TZS", player=wong))
    pit.at(14, 15)
    given = {"player": wong, "sign": False}
    waiting = [
        desk.withdraw(wong, 500, replaces=withdrawal, sign=False),
        desk.send(
            deals.exchange_currency, 10_000, currency="TZS", paid=Decimal(2500), replaces=exchange, **given
        ),
        desk.cash_out(500, means="other", paper=paper("1", 14, 14), **given),
        desk.transfer(500, "Main", "Two", paper=paper("2", 14, 14), sign=False),
    ]
    assert ["manager" in each.place_codes.split() for each in waiting] == [True] * 4
    assert desk.cash_out(500, paper=paper("3", 14, 14), **given).status == Status.IN_EFFECT


def test_a_withdrawal_that_waited_is_not_paid_once_its_deposit_has_failed(pit, desk):
    deposit = desk.deposit(desk.player(), 2000, method=desk.method(), reference="QX1")
    desk.limits(1000)
    waiting = desk.withdraw(desk.player(), 2000, sign=False)
    fail(pit, deposit)
    with pytest.raises(Refused, match="and owes"):
        pit.finish(waiting)


def test_once_a_till_is_counted_voiding_a_slip_takes_a_manager_but_voiding_a_cash_out_does_not(pit, desk):
    pit.open("AR1")
    early, credit, cash_out = pit.credit("AR1", {100: 1}), pit.credit("AR1", {100: 30}), desk.cash_out(40)
    voids = [pit.void(early, by="101")]
    desk.hand_over(20_000, 50_000)
    voids += [pit.void(credit, by="101"), pit.void(cash_out, by="401")]
    assert ["manager" in each.place_codes.split() for each in voids] == [False, True, False]


def test_a_fill_voided_on_its_way_and_written_again_leaves_both_counts_exact(pit, desk):
    pit.open("AR1")
    fill = pit.sign(pit.sign(pit.fill("AR1", {100: 30}, sign=False), "pit_boss", "101"), "cashier", "401")
    first = desk.count(20_000, 47_000)
    pit.void(fill)
    pit.fill("AR1", {100: 30}, replaces=fill)
    assert (desk.out_by(first), desk.out_by(desk.count(20_000, 47_000))) == ({}, {})


@pytest.mark.parametrize("more", [1, -1])
def test_a_broken_up_float_stays_empty_when_its_last_count_is_corrected(pit, desk, more):
    pit.open("AR1")
    sheet = pit.close("AR1")
    pit.put_to_bed("AR1")
    break_or_make_up(pit)
    pit.correct(sheet, pit.par("AR1") | faces({100: 100 + more}))
    balances = desk.balances()
    assert (balances[AR1], balances[OVER_SHORT], balances[CHIPS]) == (0, 100 * more, 76_700)
    pit.open("AR1")
    balances = desk.balances()
    assert (balances[AR1], balances[OVER_SHORT], balances[CHIPS]) == (
        26_700 + 100 * more,
        100 * more,
        50_000 - 100 * more,
    )


@pytest.mark.parametrize("made_up", [False, True])
def test_a_new_float_that_plays_on_the_night_before_the_books_leaves_the_till_once(pit, closed, made_up):
    closed.open_books(day=NEXT_DAY)
    number = pit.house.add_table("AR3").home_float.number
    if made_up:
        break_or_make_up(pit, number)
    pit.open("AR3")
    pit.close("AR3")
    pit.put_to_bed("AR3")
    pit.at(15, 13)
    pit.start_day(NEXT_DAY)
    pit.open("AR3")
    balances = closed.balances()
    assert (balances[CHIPS], balances[f"Assets:Floats:{number}"], balances[OVER_SHORT]) == (23_300, 26_700, 0)


def test_a_par_that_is_raised_before_a_floats_first_use_comes_from_the_till(pit, desk):
    change_float(pit.house.act, float=pit.house.floats["1"], par=pit.par("AR1") | faces({100: 150}))
    pit.open("AR1")
    balances = desk.balances()
    assert (balances[CHIPS], balances[AR1], balances[OVER_SHORT]) == (45_000, 31_700, 0)


@pytest.mark.parametrize("day", [DAY, NEXT_DAY])
def test_what_is_paid_while_the_opening_balance_is_unsigned_is_posted_with_it(pit, closed, day):
    given = {"player": closed.player(), "method": closed.method()}
    pit.void(closed.open_books(sign=False))
    closed.buy_in(300, reference="A", **given)
    opening = closed.open_books(sign=False, day=day)
    closed.buy_in(2000, reference="B", **given)
    pit.finish(opening)
    assert closed.out_by(closed.count(20_000, 48_000)) == {}


def test_a_count_is_not_voided_from_under_what_its_cashier_has_done_since(pit, desk):
    handover = desk.hand_over(20_000, 50_000, to="402")
    opening = desk.add_till("Two", "401")
    with pytest.raises(Refused, match="would have till Main too"), transaction.atomic():
        pit.void(handover)
    desk.deposit(desk.player(), 100)
    with pytest.raises(Refused, match="Deposit 1 rests on who had the till"):
        pit.void(opening)


def test_a_finished_report_keeps_its_proof_from_the_holder_until_the_till_is_counted(pit, closed):
    pit.house.add_person("999", "cashier", "duty_manager")
    closed.open_books(by="999")
    closed.deposit(closed.player(), 1123, by="999")
    pit.now += timedelta(days=20)
    pit.sign_off()
    visit("701", "/do/month-close/?month=2026-03").send(by("701"))

    def seen():
        client, files = signed_in("999"), (f"/days/{DAY}/report.pdf", "/api/v1/months/2026-03/report/")
        proof = client.get(f"/days/{DAY}/report.json").json()["proof"]
        return [proof is not None, *(client.get(each).status_code == 200 for each in files)]

    assert seen() == [False] * 3
    closed.count(21_123, 50_000, by="999")
    assert seen() == [True] * 3


def test_an_expense_is_corrected_in_a_till_that_has_since_been_switched_off(pit, desk):
    desk.add_till("Two", "402")
    desk.transfer(100, "Main", "Two")
    expense = desk.expense(100, by="402")
    count = desk.count(0, till="Two", by="402", occasion="close")
    setup.change_till(pit.act("701"), till=desk.till("Two"), active=False)
    correct_on_its_page(pit, expense, amount="90")
    assert desk.out_by(count) == {"USD": -10}


def test_a_rounded_sum_paid_is_not_kept_when_the_sum_received_is_corrected(pit, desk):
    desk.rates("TZS", "0.00038", "0.00042", "0.0004")
    given = {"paid_in": currency_of("TZS"), "paid": Decimal(2_380_000), "player": desk.player()}
    first = desk.send(deals.exchange_currency, 1000, **given)
    page = visit("601", f"/do/currency-exchange/?currency=USD&replaces={first.pk}")
    refused = page.send(amount="100", reason="A nought too many")
    assert "At the signed rates that is TZS 238,095" in refused.text
    refused.send(paid="238000")
    pit.finish(first.replacements.get())
    assert desk.held("TZS")[0] == -238_000


def test_a_note_that_has_been_switched_off_is_still_counted_on_the_page(pit, desk):
    desk.count(20_000, 50_000)
    retired = Denomination.objects.get(kind="note", value=10_000, currency__code="USD")
    change_denomination(pit.act("701"), denomination=retired, active=False)
    page = visit("401", "/do/till-count/?till=Main")
    typed = {name: "0" for name in page.inputs if name.startswith("counted:USD") and name.endswith(":odd")}
    page.send(typed | {"counted:USD:notes:10000:odd": "199"} | by("401"))
    count = pit.finish(Record.objects.filter(form="till_count").latest("pk"))
    assert (desk.out_by(count), desk.held()) == ({"USD": -50_100}, (19_900, 0))
