"""A PIN of a fixed length, a scanner that types, and pages that update in place."""

from itertools import repeat

import pytest
from playwright.sync_api import expect

from casino.house.models import Account
from casino.records.models import Record
from casino.records.pins import check_pin
from casino.refusals import Invalid
from office.accounts import credentials, practice
from tests.house import PIN
from tests.pages.driver import Tablet
from tests.pages.posting import visit


@pytest.fixture
def fill(pit):
    pit.open("AR1")
    return pit.sign(pit.fill("AR1", {25: 20}, sign=False), "pit_boss", "101")


def scan(page, text, pauses_ms=None):
    """Each key carries its own time, or a busy machine would make a scan look typed."""
    session, at = page.context.new_cdp_session(page), page.evaluate("Date.now() / 1000")
    for key, pause in zip([*text, "Enter"], pauses_ms or repeat(5), strict=False):
        at += pause / 1000
        down = {"key": key, "text": "\r" if key == "Enter" else key, "timestamp": at}
        session.send("Input.dispatchKeyEvent", {"type": "keyDown", **down})


def key_in(page, digits):
    for digit in digits:
        page.locator(f"[data-key='{digit}']").click()


def test_a_new_pin_has_the_length_that_the_house_has_fixed(house):
    house.change(pin_length=6)
    with pytest.raises(Invalid, match="A PIN is 6 digits"):
        credentials.chosen(pin=PIN)
    assert credentials.chosen(pin="482617").pin_length == 6


def test_the_length_of_a_pin_from_before_is_learnt_when_it_is_next_given(house, pit, fill):
    house.change(pin_length=4)
    Account.objects.update(pin_length=0)
    assert "data-sent-at" not in visit("101", fill).html
    check_pin(pit.person("401"), PIN, now=pit.now)
    assert visit("101", fill).html.count("data-sent-at") == 1


def test_a_pin_is_sent_on_its_last_digit_in_place_and_a_longer_one_is_never_cut_short(
    house, fill, page, site
):
    practice.enrol(house.act, house.staff["301"], credentials.hashed(pin="482617"))
    house.change(pin_length=4)
    tablet = Tablet(page, site).sign_in("101").show(fill)
    page.evaluate("window.isSamePage = true")
    key_in(page, "0000")
    tablet.sees("4 tries left")
    key_in(page, PIN)
    expect(page.locator("#pad h2")).to_have_text("Dealer")
    key_in(page, "482617")
    tablet.tap("OK")
    expect(page.locator("#pad h2")).to_have_text("Inspector")
    assert page.evaluate("window.isSamePage")
    assert not Account.objects.exclude(pin_misses=0)


def test_a_badge_picks_the_name_and_is_never_tried_as_a_pin(house, fill, page, site):
    house.add_person("4001", "cashier")
    house.add_person("3001", "dealer")
    house.change(pin_length=4)
    tablet = Tablet(page, site).sign_in("101").show(fill)
    scan(page, "3001")
    tablet.sees("Badge 3001 is not of someone who can sign here")
    scan(page, "4001")
    expect(page.locator("#pad [name=signer]:checked")).to_have_value("4001")
    expect(page.get_by_label("PIN", exact=True)).to_have_value("")
    assert fill.signatures.count() == 1
    key_in(page, PIN)
    expect(page.locator("#pad h2")).to_have_text("Dealer")
    assert fill.signatures.latest("pk").staff_number == "4001"
    assert not Account.objects.exclude(pin_misses=0)


def test_a_badge_scanned_during_a_count_is_no_part_of_it(pit, page, site):
    pit.open("AR1")
    Tablet(page, site).sign_in("101").open("closing", table="AR1").pieces({100: 7})
    scan(page, "102")
    expect(page.locator("[name=signer]:checked")).to_have_value("102")
    box = page.get_by_label("Pieces of 100", exact=True)
    expect(box).to_have_value("7")
    box.focus()
    scan(page, "401")
    expect(page.get_by_role("alert")).to_contain_text("Badge 401 is not of someone")
    expect(box).to_have_value("7")
    box.fill("")
    scan(page, "9101", pauses_ms=[0, 150, 40, 40, 40])
    expect(box).to_have_value("9101")


def test_a_scanner_fills_seals_and_a_box_without_a_touch_and_sends_nothing(pit, page, site):
    pit.open("AR1")
    tablet = Tablet(page, site).sign_in("101").open("box-change", table="AR1")
    tablet.field("Box put on").click()
    scan(page, "B-77")
    expect(tablet.field("Box put on")).to_have_value("B-77")
    expect(page.get_by_role("alert")).to_have_count(0)
    pit.close("AR1")
    tablet.open("seal-placing", table="AR1")
    for number in ("0101", "0102", "0101", "0102"):
        scan(page, number)
    assert not Record.objects.filter(form="seal_placing")
    tablet.submit().sees("2 seals put on AR1")


def test_the_clicker_adds_in_place_and_moves_nothing_under_a_finger(pit, page, site):
    pit.open("AR1")
    tablet = Tablet(page, site).sign_in("201")
    page.goto(f"/board/tables/{pit.table('AR1').pk}/")
    page.evaluate("window.isSamePage = true")
    button = page.get_by_role("button", name="500 Cash")
    top = "(button) => button.getBoundingClientRect().top + scrollY"
    where = button.evaluate(top)
    tablet.propose("500 Cash").propose("500 Cash").sees("Recorded: Clicker entry 2")
    expect(page.locator(".stats dd")).to_have_text("1,000.00")
    assert page.evaluate("window.isSamePage")
    assert button.evaluate(top) == where


def test_a_double_tap_is_one_drop_and_a_slow_page_loses_none(pit, page, site):
    pit.open("AR1")
    tablet, url = Tablet(page, site).sign_in("201"), f"/board/tables/{pit.table('AR1').pk}/"
    page.goto(url)
    # The browser's clock stands still, so the second tap is as soon after the first on any machine.
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 1)
    button = page.get_by_role("button", name="500 Cash")
    tablet.propose("500 Cash")
    button.click(force=True)
    expect(page.locator("#clicker[aria-busy]")).to_have_count(1)
    page.clock.resume()
    page.route(f"**{url}", lambda route: None, times=1)
    for _ in range(2):
        button.click()
    expect(page.locator(".stats dd")).to_have_text("1,500.00")
    assert Record.objects.filter(form="click").count() == 3


def test_the_form_that_would_be_signed_follows_the_name_and_a_relief_dealer_ticks_their_own(pit, page, site):
    counts = []
    for table, dealer in (("AR1", "301"), ("AR2", "302")):
        pit.open(table, sign={"dealer": dealer})
        counts.append(pit.sign(pit.shift_count(table, sign=False), "outgoing", "101"))
    tablet = Tablet(page, site).sign_in("101")
    page.goto(f"/sign/?records={counts[0].pk},{counts[1].pk}")
    scan(page, "302")
    expect(page.locator("#sheets > article:first-of-type:has(li.current)")).to_contain_text("AR2")
    scan(page, "303")
    expect(page.locator("#pad [name=table]:checked, #sheets li.current")).to_have_count(0)
    page.get_by_role("checkbox", name="AR1").check()
    tablet.sign("Dealer", "303")
    assert [count.signatures.filter(staff_number="303").count() for count in counts] == [1, 0]
