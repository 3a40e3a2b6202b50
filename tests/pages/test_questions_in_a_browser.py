"""In a browser: a page that asks about a figure or a time, or that someone else has overtaken."""

from datetime import UTC, date, datetime

import pytest
from playwright.sync_api import expect

from casino.records.models import Record
from tests.browsing import assert_accessible
from tests.pages.driver import Tablet


@pytest.fixture
def tablet(new_page, site):
    return Tablet(new_page(viewport={"width": 820, "height": 1180}), site)


def test_a_reading_is_asked_about_on_the_tracker_and_kept_with_one_more_tap(pit, tablet):
    pit.open("AR1")
    tablet.sign_in("201").page.goto("/hourly/")
    tablet.type("Float now at AR1,", "260,490").tap("Save the readings")

    expect(tablet.page.get_by_role("alert")).to_contain_text("USD 260,490 is far more than usual")
    assert_accessible(tablet.page)
    tablet.tap("It is right. Save the readings")

    assert Record.objects.get(form="hourly_estimate").amount == 260_490_00


def test_a_half_typed_credit_that_comes_back_after_a_shift_count_is_still_stale(pit, tablet):
    pit.open("AR1")
    tablet.sign_in("101").open("credit", table="AR1").pieces({500: 5340})
    pit.shift_count("AR1")
    tablet.page.reload()

    tablet.tap("Go on to sign")
    expect(tablet.page.get_by_role("alert")).to_contain_text("was first, with Shift count 1")
    assert_accessible(tablet.page)
    tablet.tap("Go on to sign")
    expect(tablet.page.get_by_role("alert")).to_contain_text("far more than usual")
    tablet.tap("It is right. Go on to sign")

    expect(tablet.page.get_by_role("heading", name="Credit 1")).to_be_visible()
    assert Record.objects.get(form="credit").period == pit.table("AR1").period


def test_the_second_half_past_one_is_one_tap(house, pit, tablet):
    house.change(time_zone="Europe/London")
    pit.now = datetime(2025, 10, 25, 19, tzinfo=UTC)
    pit.start_day(date(2025, 10, 25))
    pit.open("AR1")
    tablet.sign_in("101").open("fill", table="AR1", paper=1).pieces({25: 20})
    tablet.type("Paper number", "P-7").type("Time on the paper", "2025-10-26T01:30").tap("Go on to sign")

    assert_accessible(tablet.page)
    tablet.page.get_by_role("radio", name="The second (GMT)").check()
    tablet.tap("Go on to sign")

    assert Record.objects.get(form="fill").happened_at == datetime(2025, 10, 26, 1, 30, tzinfo=UTC)
