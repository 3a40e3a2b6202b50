"""The books and the rates, when the date that they were given turns out to be wrong."""

from datetime import timedelta
from decimal import Decimal

import pytest

from casino.house.models import Day
from casino.records.verification import verify
from floats.ledger.models import Books
from floats.rates.queries import rates_on
from floats.tips.operations import set_tip_points
from floats.tips.queries import Points
from office.setup.operations.staff import change_staff
from tests import worked_day
from tests.api.caller import Caller
from tests.books.desk import CASH, CHIPS, START, CashDesk, currency_of
from tests.books.test_putting_right import NEXT_DAY, correct_on_its_page
from tests.pages.posting import visit
from tests.pit import DAY
from tests.reports.reading import data

pytestmark = pytest.mark.usefixtures("balanced")

WRONG_DAY = DAY + timedelta(days=10)


def sign_rates(desk, book, **options):
    return desk.rates("TZS", book, book, book, **options)


def book_rates(*days):
    return [(rates := rates_on(day, currency_of("TZS"))) and rates.book for day in days]


def test_books_opened_in_a_day_that_is_withdrawn_take_in_the_day_that_it_joins(pit, closed):
    pit.open("AR1")
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.soft_count("AR1", {100: 20})
    pit.start_day(NEXT_DAY, by="701")
    closed.open_books()
    pit.withdraw_day(NEXT_DAY, date=DAY)
    assert (Books.find().first_day, closed.proof()["win"], closed.held()) == (DAY, 2000, START["USD"])


def test_books_for_the_day_after_a_wrong_one_begin_with_the_day_after_the_true_one(pit, closed):
    pit.at(24, 13)
    wrong = pit.start_day(None, by="701").date
    closed.open_books(day=wrong + timedelta(days=1))
    pit.at(14, 14)
    pit.withdraw_day(wrong)
    assert (Books.find().first_day, closed.moved(CHIPS, NEXT_DAY)) == (NEXT_DAY, 50_000)


def test_a_correction_brings_books_that_a_wrong_clock_opened_back_to_today(pit, closed):
    pit.at(24, 13)
    opening = closed.open_books()
    pit.at(14, 14)
    correct_on_its_page(pit, opening)
    assert (Books.find().first_day, closed.moved(CHIPS, DAY)) == (DAY, 50_000)


@pytest.mark.parametrize("is_begun_first", [False, True])
def test_rates_take_the_true_date_of_the_day_that_is_withdrawn(pit, closed, is_begun_first):
    sign_rates(closed, "0.0001")
    pit.at(24, 13)
    if is_begun_first:
        pit.start_day(None, by="701")
    sign_rates(closed, "0.0002")
    sign_rates(closed, "0.0003", day=WRONG_DAY + timedelta(days=1))
    if not is_begun_first:
        pit.start_day(None, by="701")
    pit.at(14, 14)
    pit.withdraw_day(WRONG_DAY)
    assert book_rates(DAY, NEXT_DAY) == ["0.0002", "0.0003"]
    pit.at(16, 13)
    sign_rates(closed, "0.0004")
    assert book_rates(WRONG_DAY, WRONG_DAY + timedelta(days=1)) == ["0.0004"] * 2
    assert verify().findings == []


def test_rates_that_were_signed_for_tomorrow_keep_their_day_when_it_was_begun_too_soon(pit, closed):
    sign_rates(closed, "0.0003", day=NEXT_DAY)
    pit.start_day(NEXT_DAY, by="701")
    sign_rates(closed, "0.0002")
    pit.withdraw_day(NEXT_DAY, date=DAY)
    assert book_rates(DAY, NEXT_DAY) == ["0.0002", "0.0003"]


def test_rates_that_come_back_to_a_finished_day_revise_its_report(pit):
    pit.house.change(reporting_currency=currency_of("USD"))
    worked_day.play(pit)
    pit.at(24, 13)
    pit.start_day(None, by="701")
    sign_rates(CashDesk(pit), "0.0004")
    pit.at(15, 9)
    pit.withdraw_day(WRONG_DAY, date=DAY)
    # −413.50, and 2,540,000 at 0.0004.
    assert data(pit.day())["converted"]["win"] == "602.50"


@pytest.mark.both_databases
def test_a_date_that_only_the_desk_was_given_is_put_to_the_managers_when_a_day_starts(pit, desk):
    pit.at(24, 13)
    desk.deposit(desk.player(), 300)
    sign_rates(desk, "0.0002")
    pit.at(15, 13)
    pit.start_day(NEXT_DAY)
    page = visit("701", "/waiting/")
    assert any(f"withdraw-day/?day={WRONG_DAY}" in link for link in page.links)
    pit.withdraw_day(WRONG_DAY)
    assert (desk.moved(CASH, NEXT_DAY), desk.moved(CASH, WRONG_DAY)) == (300, 0)
    assert book_rates(DAY, NEXT_DAY) == [None, "0.0002"]
    pit.at(16, 13)
    pit.start_day(None)
    assert not Day.objects.filter(date=WRONG_DAY).exists()


def test_rates_signed_after_the_clock_is_put_right_outlast_the_wrong_clocks(pit, closed):
    pit.at(24, 13)
    pit.start_day(None, by="701")
    sign_rates(closed, "0.0002")
    pit.at(14, 14)
    sign_rates(closed, "0.0003", day=DAY)
    assert book_rates(DAY) == ["0.0003"]
    pit.withdraw_day(WRONG_DAY)
    assert book_rates(DAY) == ["0.0003"]


def set_points(pit, points, **options):
    set_tip_points(pit.act("701"), role="dealer", points=Decimal(points), **options)


def points_of(pit, number, *days):
    return [Points().of(pit.person(number), day) for day in days]


@pytest.mark.both_databases
def test_tip_points_and_a_promotion_under_a_wrong_clock_hold_from_the_true_day(pit, closed):
    pit.at(24, 13)
    pit.start_day(None, by="701")
    set_points(pit, 2)
    change_staff(pit.act("701"), staff=pit.person("101"), roles={"duty_manager"})
    pit.at(15, 14)
    pit.withdraw_day(WRONG_DAY, date=NEXT_DAY)
    assert points_of(pit, "301", DAY, NEXT_DAY) == [1, 2]
    assert points_of(pit, "101", DAY, NEXT_DAY) == [1, 0]
    # The wrong date does not bring them back when it comes.
    set_points(pit, 3)
    assert points_of(pit, "301", NEXT_DAY, WRONG_DAY) == [3, 3]
    listed = Caller().client("701").get("/api/v1/tip-points/").json()["results"]
    assert [(row["since"], row["points"]) for row in listed] == [(str(NEXT_DAY), "2"), (str(NEXT_DAY), "3")]
    assert verify().ok


def test_tip_points_set_after_the_clock_is_put_right_outlast_the_wrong_clocks(pit, closed):
    pit.at(24, 13)
    pit.start_day(None, by="701")
    set_points(pit, 2)
    pit.at(14, 14)
    set_points(pit, 3, since=DAY)
    pit.withdraw_day(WRONG_DAY)
    assert points_of(pit, "301", DAY, WRONG_DAY) == [3, 3]


def test_tip_points_that_were_meant_for_tomorrow_stay_there_if_it_is_started_by_mistake(pit, closed):
    set_points(pit, 2, since=NEXT_DAY)
    pit.start_day(NEXT_DAY, by="701")
    pit.withdraw_day(NEXT_DAY, date=DAY)
    assert points_of(pit, "301", DAY, NEXT_DAY) == [1, 2]


def test_a_date_that_only_tip_points_were_given_is_put_to_the_managers_once(pit, closed):
    pit.at(24, 13)
    set_points(pit, 2)
    set_points(pit, 4, since=WRONG_DAY + timedelta(days=5))
    pit.at(15, 13)
    pit.start_day(NEXT_DAY)
    pit.withdraw_day(WRONG_DAY)
    assert points_of(pit, "301", DAY, NEXT_DAY) == [1, 2]
    set_points(pit, 3, since=WRONG_DAY)
    pit.at(16, 13)
    pit.start_day(None)
    assert not Day.objects.filter(date=WRONG_DAY).exists()
