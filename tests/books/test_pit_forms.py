"""What the pit's forms post, off the plain path."""

from datetime import timedelta
from decimal import Decimal

import pytest

from casino.records.models import Record
from casino.records.verification import verify
from casino.refusals import Refused
from floats.desk.operations import change_stock
from floats.ledger.models import Transfer
from floats.slips.operations import refuse_slip
from floats.tills.operations.vouchers import make_up_float
from tests import worked_day
from tests.books.desk import CHIPS, OPENING, OVER_SHORT, START, TRANSIT, CashDesk
from tests.desk.cage import Cage
from tests.pit import DAY, faces, paper

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("balanced")]
AR1, WIN, NEXT_DAY = "Assets:Floats:1", "Income:Win:AR1", DAY + timedelta(days=1)


def whereabouts(desk):
    """The chips in the till, on their way and in AR1's float."""
    return tuple(desk.balances()[name] for name in (CHIPS, TRANSIT, AR1))


def test_with_the_books_closed_a_whole_day_posts_nothing(pit):
    worked_day.play(pit)
    assert not Transfer.objects.exists()


def test_the_worked_day_posts_each_tables_win_and_its_tips(pit):
    desk = CashDesk(pit)
    desk.open_books(START)
    worked_day.play(pit)
    usd, tzs = desk.balances(), desk.balances("TZS")
    assert (usd[WIN], usd["Income:Win:BJ1"], tzs["Income:Win:AR2"]) == (-3899, Decimal("4312.50"), -2_540_000)
    assert (usd["Liabilities:Tips"], usd[TRANSIT], usd["Assets:CountRoom"]) == (-95, 0, 0)
    assert verify().findings == []


def test_a_fill_is_in_transit_from_the_cashiers_signature_to_the_last(pit, desk):
    pit.open("AR1")
    fill = pit.sign(pit.fill("AR1", {100: 30}, sign=False), "pit_boss", "101")
    assert whereabouts(desk) == (50_000, 0, 26_700)
    pit.sign(fill, "cashier", "401")
    assert whereabouts(desk) == (47_000, 3000, 26_700)
    pit.finish(fill)
    assert whereabouts(desk) == (47_000, 0, 29_700)
    pit.void(fill)
    assert whereabouts(desk) == (50_000, 0, 26_700)


def test_a_credit_is_in_transit_from_the_dealers_signature_to_the_cashiers(pit, desk):
    pit.open("AR1")
    credit = pit.sign(pit.sign(pit.credit("AR1", {100: 5}, sign=False), "pit_boss", "101"), "dealer", "301")
    assert whereabouts(desk) == (50_000, 500, 26_200)
    pit.sign(credit, "cashier", "401")
    assert whereabouts(desk) == (50_500, 0, 26_200)


def test_a_refused_fill_comes_back_and_a_count_made_while_it_was_out_stands(pit, desk):
    pit.open("AR1")
    fill = pit.sign(pit.sign(pit.fill("AR1", {100: 30}, sign=False), "pit_boss", "101"), "cashier", "401")
    count = desk.count(20_000, 47_000)
    refuse_slip(pit.act(), record=fill, found=faces({100: 29}), reason="One short", signer=pit.signer("301"))
    pit.finish(pit.fresh(fill).standing.awaiting)
    assert (whereabouts(desk), desk.out_by(count)) == ((50_000, 0, 26_700), {})


def test_a_parked_fill_stays_in_transit_until_it_is_settled(pit, desk):
    pit.open("AR1")
    fill = pit.sign(pit.sign(pit.fill("AR1", {100: 30}, sign=False), "pit_boss", "101"), "cashier", "401")
    pit.park(fill, chips_moved=True)
    assert whereabouts(desk) == (47_000, 3000, 26_700)
    pit.close("AR1", pit.par("AR1") | faces({100: 130}))
    pit.finish(fill)
    assert (whereabouts(desk), desk.balances()[WIN]) == ((47_000, 0, 29_700), 0)


def test_a_slip_uses_the_signing_cashiers_till_or_else_the_main_one(pit, desk):
    pit.house.add_person("403", "cashier")
    desk.add_till("Two", "402")
    pit.open("AR1")
    for cashier, pieces in (("402", 7), ("403", 2)):
        pit.credit("AR1", {100: pieces}, sign={"cashier": cashier})
    assert (desk.balances()["Assets:Tills:Two:Chips"], desk.balances()[CHIPS]) == (700, 50_200)


def test_a_corrected_paper_stays_with_the_till_that_it_came_from(pit, desk):
    desk.add_till("Two", "402")
    pit.open("AR1")
    pit.at(14, 15)
    slip = pit.credit("AR1", {100: 7}, act=pit.act(paper=paper("8", 14, 14)), sign={"cashier": "402"})
    pit.credit("AR1", {100: 6}, replaces=slip, reason="Mistyped")
    assert (desk.balances()["Assets:Tills:Two:Chips"], desk.balances()[CHIPS]) == (600, 50_000)


def test_a_late_paper_restates_the_win_and_the_earlier_cashier_but_never_todays_till(pit, desk):
    pit.open("AR1")
    pit.at(14, 20)
    pit.close("AR1", pit.par("AR1") | faces({100: 130}))
    count = desk.hand_over(20_000, 47_000)
    assert (desk.balances()[WIN], desk.out_by(count)) == (-3000, {"USD": -3000})
    pit.fill("AR1", {100: 30}, act=pit.act(paper=paper("8", 14, 14)))
    assert (desk.balances()[WIN], desk.out_by(count), desk.held()) == (0, {}, (20_000, 47_000))
    assert "restated by Fill 1. Before that: short 3,000.00" in pit.exceptions()[-1].text


def test_a_float_that_opens_short_is_over_and_short_and_not_win(pit, desk):
    pit.open("AR1", pit.par("AR1") | faces({100: 99}), reason="One is missing")
    assert (desk.balances()[OVER_SHORT], desk.balances()[WIN], desk.balances()[AR1]) == (100, 0, 26_600)


def test_a_box_is_income_on_its_own_day_and_reaches_the_till_on_the_day_that_it_is_accepted(pit, desk):
    pit.open("AR1")
    pit.close("AR1")
    pit.at(15, 13)
    pit.start_day(NEXT_DAY)
    pit.soft_count("AR1", {100: 45}, {1000: 2}, tips=35)
    assert (desk.moved(WIN), desk.moved("Assets:CountRoom")) == (-6500, 4500)
    assert (desk.moved("Assets:CountRoom", NEXT_DAY), desk.held()) == (-4500, (24_500, 52_035))


def test_a_counterfeit_in_a_box_is_recorded_and_is_not_drop(pit, desk):
    pit.open("AR1")
    pit.close("AR1")
    count = pit.soft_count("AR1", {100: 4}, counterfeits=faces({100: 1}))
    assert (count.amount, desk.balances()[WIN]) == (40_000, -400)
    assert any("Counterfeit" in each.text for each in pit.exceptions())


def test_the_two_counters_must_agree_on_the_tips(pit, desk):
    pit.open("AR1")
    pit.close("AR1")
    with pytest.raises(Refused, match="tips"):
        pit.soft_count("AR1", {100: 4}, tips=35, tips_recount=Decimal(30))


def test_a_box_from_before_the_books_is_no_income_of_theirs(pit, closed):
    pit.open("AR1")
    pit.close("AR1", pit.par("AR1") | faces({100: 90}))
    pit.at(15, 13)
    closed.open_books()
    pit.soft_count("AR1", {100: 45})
    balances = closed.balances()
    assert (balances[WIN], balances[AR1], closed.held()) == (0, 25_700, (24_500, 50_000))
    assert closed.proof(NEXT_DAY) == {"opening": 4500, "chips": None, "over_short": None}


def test_books_that_open_in_the_middle_of_a_day_take_in_its_forms_and_keep_the_till_as_counted(pit, closed):
    pit.open("AR1")
    pit.fill("AR1", {100: 30})
    closed.open_books()
    assert whereabouts(closed) == (50_000, 0, 29_700)
    pit.close("AR1")
    assert closed.balances()[WIN] == 3000


def test_chips_bought_and_destroyed_change_the_till_and_not_what_is_outstanding(pit, desk):
    Cage(pit).stock("bought", {25: 100})
    Cage(pit).stock("destroyed", {25: 20}, reason="Chipped")
    assert (desk.held(), desk.proof().get("chips")) == ((20_000, 52_000), None)
    assert desk.balances()["Liabilities:Chips"] == -(50_000 + 37_900 + 1000 + 2000)


def test_a_float_is_broken_up_into_a_till_and_made_up_from_one(pit, desk):
    for expected in ((76_700, 0, 0), (50_000, 0, 26_700)):
        pit.finish(make_up_float(pit.act("401"), float=pit.house.floats["1"]))
        assert whereabouts(desk) == expected
    pit.open("AR1")
    assert (desk.balances()[OVER_SHORT], whereabouts(desk)) == (0, (50_000, 0, 26_700))
    with pytest.raises(Refused, match="is out, at AR1"):
        make_up_float(pit.act("401"), float=pit.house.floats["1"])


def test_a_new_float_that_nobody_made_up_leaves_the_till_when_it_is_issued(pit, desk):
    number = pit.house.add_table("AR3").home_float.number
    pit.open("AR3")
    balances = desk.balances()
    assert (balances[CHIPS], balances[f"Assets:Floats:{number}"], balances[OVER_SHORT]) == (23_300, 26_700, 0)


def test_a_corrected_opening_balance_restates_the_first_count(pit, desk):
    count, before = desk.count(21_000, 50_000), desk.balances()[OPENING]
    opening = Record.objects.get(form="opening_balance")
    desk.open_books({"USD": (21_000, 50_000)}, by="701", replaces=opening, reason="A bundle was missed")
    assert (desk.out_by(count), desk.held(), desk.balances()[OPENING]) == (
        {},
        (21_000, 50_000),
        before - 1000,
    )
    with pytest.raises(Refused, match="The books are open"):
        desk.open_books()


@pytest.mark.parametrize("bought_first", [0, 120])
def test_the_chips_of_a_currency_that_is_newer_than_the_books_go_into_a_till(pit, desk, bought_first):
    euro = pit.house.add_currency("EUR", 2, {5: "#c62828", 100: "#212121"}, 1000, [10, 50])
    for kind, pieces in (("bought", bought_first), ("owned", 500)):
        if pieces:
            pit.finish(
                change_stock(pit.act("401"), currency=euro, kind=kind, chips=faces({5: 0, 100: pieces}))
            )
    count = desk.count(*START["USD"], others={"EUR": (0, 50_000)})
    assert (desk.out_by(count), desk.balances("EUR")["Liabilities:Chips"]) == ({}, -50_000)
