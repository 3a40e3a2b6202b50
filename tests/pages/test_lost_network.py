"""A tablet whose network fails, in each way that it can. Every entry is recorded exactly once."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from casino.records.models import Record
from tests.browsing import assert_accessible
from tests.house import PIN
from tests.pages.driver import Tablet

SOON = {"timeout": 20_000}


@pytest.fixture
def tablet(page, site, pit):
    pit.open("AR1")
    return Tablet(page, site).sign_in("101")


def spoil(page, *ways):
    """Each of the next POSTs meets one of these. Gives the bodies of all that are sent."""
    ways, sent = list(ways), []

    def handle(route):
        if route.request.method == "POST":
            sent.append(route.request.post_data)
            if ways:
                return ways.pop(0)(route)
        return route.fallback()

    page.route("**/*", handle)
    return sent


def answer_lost(route):
    assert route.fetch(max_redirects=0).ok
    route.abort("connectionreset")


def status(code):
    return lambda route: route.fulfill(status=code, body="<main><p>The disk is full.</p></main>")


def silence(route):
    pass


def fills():
    return [fill.pieces() for fill in Record.objects.filter(form="fill")]


def send_a_fill(tablet):
    tablet.page.get_by_role("button", name="Go on to sign").click()


def test_offline_a_form_and_a_signature_wait_on_the_screen_and_go_when_it_is_back(tablet, page):
    tablet.open("fill", table="AR1").pieces({25: 80})
    page.context.set_offline(True)
    send_a_fill(tablet)
    expect(page.get_by_role("dialog", name="Not recorded yet")).to_contain_text("no connection")
    assert_accessible(page)
    assert fills() == []
    with page.expect_navigation():
        page.context.set_offline(False)
    assert fills() == [{2500: 80}]

    tablet.give_pin("101")
    page.context.set_offline(True)
    page.get_by_role("button", name="OK").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    expect(page.get_by_label("PIN", exact=True)).to_be_empty()
    # htmx notes which page it is on. Nothing else is stored.
    assert page.evaluate("[localStorage, sessionStorage].flatMap(Object.values)") == [urlsplit(page.url).path]
    with page.expect_navigation():
        page.context.set_offline(False)
    expect(page.locator("#pad h2")).to_have_text("Cashier")
    assert Record.objects.get(form="fill").signatures.count() == 1


def test_lost_answers_and_a_server_that_is_down_still_give_one_record(tablet, page):
    tablet.open("fill", table="AR1").pieces({25: 80})
    sent = spoil(page, status(502), answer_lost, status(503))
    tablet.submit()
    assert (len(sent), len(set(sent)), fills()) == (4, 1, [{2500: 80}])

    sent = spoil(page, answer_lost)
    tablet.sign("Pit boss", "101")
    expect(page.locator("#pad h2")).to_have_text("Cashier")
    assert (len(sent), Record.objects.get(form="fill").signatures.count()) == (2, 1)

    page.goto(f"/board/tables/{Record.objects.get(form='fill').table_id}/")
    spoil(page, answer_lost)
    tablet.propose("300").sees("Recorded")
    assert [click.amount for click in Record.objects.filter(form="click")] == [30000]


def test_a_silent_server_is_asked_again_and_a_pin_is_forgotten_after_five_minutes(tablet, page, pit):
    page.clock.install()
    tablet.open("fill", table="AR1").pieces({25: 80})
    spoil(page, silence)
    send_a_fill(tablet)
    page.clock.run_for(3000)
    expect(page.get_by_role("dialog")).to_contain_text("Waiting for the server")
    with page.expect_navigation():
        page.clock.run_for(8000)
    assert fills() == [{2500: 80}]

    tablet.give_pin("101")
    page.context.set_offline(True)
    page.get_by_role("button", name="OK").click()
    page.clock.fast_forward("05:01")
    expect(page.locator("#unsent")).to_contain_text("the PIN has been forgotten", **SOON)
    sent = spoil(page)
    page.context.set_offline(False)
    page.clock.run_for(10_000)
    assert (sent, Record.objects.get(form="fill").signatures.count()) == ([], 0)
    tablet.give_pin("101", PIN).tap("OK")
    assert Record.objects.get(form="fill").signatures.count() == 1


def test_a_blind_count_outlasts_a_full_disk_and_being_stopped(tablet, page):
    counted = {1: 214, 5: 322, 25: 187, 100: 96, 500: 9}
    tablet.open("closing", table="AR1").pieces(counted).give_pin("101")
    spoil(page, *[status(503)] * 20)
    page.get_by_role("button", name="Hand in this count").click()
    expect(page.get_by_role("dialog")).to_contain_text("The disk is full.")
    page.get_by_role("button", name="Stop sending").click()
    expect(page.locator("#unsent")).to_contain_text("Sending was stopped")
    page.unroute_all()
    expect(page.get_by_label("Pieces of 25", exact=True)).to_have_value("187")
    assert not Record.objects.filter(form="closing_sheet").exists()
    tablet.give_pin("101").submit()
    assert Record.objects.get(form="closing_sheet").pieces()[2500] == 187


def close_while_waiting(tablet, button, *ways):
    """As on an iPad, which closes a page without asking. Gives a new page in the same browser."""
    context = tablet.page.context
    spoil(context, *ways, *[lambda route: route.abort("internetdisconnected")] * 50)
    button.click()
    expect(tablet.page.get_by_role("dialog")).to_contain_text("no connection")
    tablet.page.close(run_before_unload=False)
    tablet.page = context.new_page()
    context.unroute_all()
    return tablet.page


def tap_and_close(tablet, pit, amount, *ways):
    tablet.page.goto(f"/board/tables/{pit.table('AR1').pk}/")
    return close_while_waiting(
        tablet, tablet.page.get_by_role("button", name=f"{amount} Cash", exact=True), *ways
    )


def clicks():
    return [(click.amount, click.author.number) for click in Record.objects.filter(form="click")]


def test_a_tap_outlasts_its_page_and_is_sent_once_by_the_same_person(tablet, pit):
    page = tap_and_close(tablet, pit, 300)
    tablet.sign_in("102")
    page.goto("/board/")
    expect(page.locator("#outbox")).to_contain_text("Amina Juma")
    expect(page.locator("#outbox")).not_to_contain_text("300")
    assert clicks() == []

    tablet.sign_in("101")
    page.goto("/board/")
    expect(page.locator("#outbox")).to_contain_text(re.compile("Now recorded.*AR1.*300"))
    assert clicks() == [(300_00, "101")]
    assert page.evaluate("localStorage.length") == 0

    page = tap_and_close(tablet, pit, 500, answer_lost)
    assert len(clicks()) == 2
    page.goto("/board/")
    expect(page.locator("#outbox")).to_contain_text("Now recorded")
    assert clicks() == [(300_00, "101"), (500_00, "101")]


def test_a_kept_tap_is_refused_aloud_once_its_period_has_ended(tablet, pit):
    page = tap_and_close(tablet, pit, 300)
    pit.hand_over()
    pit.shift_count("AR1")
    for _ in range(2):
        page.goto("/board/")
        expect(page.locator("#outbox")).to_contain_text(
            re.compile("Not recorded.*300.*new period", re.DOTALL)
        )
    assert_accessible(page)
    tablet.tap("Open it").sees("AR1 is now in a new period")
    expect(tablet.field("Amount")).to_have_value(re.compile("^300"))
    expect(page.locator("#outbox")).to_be_empty()
    assert clicks() == []


def test_a_message_typed_on_its_own_page_outlasts_it_and_a_fill_waits_to_be_sent_by_hand(tablet):
    for code, about, label in (
        ("fill", {"table": "AR1"}, "Pieces of 25"),
        ("message", {"pit": "Main"}, "Message"),
    ):
        tablet.open(code, **about).type(label, "80")
        close_while_waiting(tablet, tablet.page.locator("form.submission .button.primary"))
    tablet.open("message", pit="Main").sees("Now recorded")
    expect(tablet.field("Message")).to_be_empty()
    tablet.open("fill", table="AR1").sees("This form was sent, but no answer came")
    assert (Record.objects.filter(form="message").count(), fills()) == (1, [])
