from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from playwright.sync_api import expect

from casino.records.models import Draft, Record
from casino.web import access
from tests.accounts.test_sign_in import is_in, sign_in
from tests.house import PASSWORD
from tests.pages.driver import Tablet
from tests.pages.posting import Screen, by, chips, visit

REFRESH = {"headers": {"HX-Request": "true"}}
FILL, CLOSING = "/do/fill/?table=AR1", "/do/closing/?table=AR1"
SOON = {"timeout": 20_000}


@pytest.fixture(autouse=True)
def minutes_pass(monkeypatch, settings):
    settings.IDLE_MINUTES = 30
    now = [int(timezone.now().timestamp())]
    monkeypatch.setattr(access, "_now", lambda: now[0])

    def go(minutes):
        now[0] += int(minutes * 60)

    return go


@pytest.fixture
def boss(house, client):
    sign_in(client, "101")
    return client


def back_in(screen, number):
    """From the sign-in page that the screen was sent to."""
    assert screen.url.startswith("/sign-in/")
    return screen.send(username=number, password=PASSWORD)


def test_refreshing_is_not_activity_and_writes_nothing(boss, minutes_pass):
    with CaptureQueriesContext(connection) as queries:
        for _ in range(3):
            minutes_pass(10)
            assert boss.get("/board/", **REFRESH).status_code in (200, 204)
    assert not [query for query in queries if query["sql"].startswith(("UPDATE", "INSERT"))]
    minutes_pass(1)
    assert boss.get("/board/", **REFRESH).status_code == 401
    assert boss.get("/api/v1/me/").status_code == 401
    assert boss.get("/sign-in/activity/").status_code == 302
    assert "was idle" in boss.get("/board/", follow=True).text


def test_a_busy_screen_stays_signed_in_with_one_write_a_minute(boss, minutes_pass):
    with CaptureQueriesContext(connection) as queries:
        for _ in range(24):
            minutes_pass(5 / 60)
            boss.get("/sign-in/activity/")
    assert len([query for query in queries if query["sql"].startswith("UPDATE")]) <= 2
    for _ in range(3):
        minutes_pass(29.9)
        assert is_in(boss)


def test_with_no_limit_a_screen_stays_signed_in(boss, minutes_pass, settings):
    settings.IDLE_MINUTES = 0
    minutes_pass(600)
    assert is_in(boss)


def test_the_cookie_of_an_idle_screen_is_not_revived_by_signing_in_again(boss, minutes_pass):
    copied = Client()
    copied.cookies["sessionid"] = boss.cookies["sessionid"].value
    minutes_pass(31)
    sign_in(boss, "101")
    assert (is_in(boss), is_in(copied)) == (True, False)


@pytest.mark.parametrize("left_up", [False, True])
def test_the_wall_stays_up_and_leads_nowhere(boss, minutes_pass, settings, left_up):
    if left_up:
        settings.IDLE_MINUTES = 0
        boss.post("/sign-out/to-the-wall/")
    else:
        minutes_pass(24 * 60)
    wall = boss.get("/breaks/wall/", **REFRESH)
    assert wall.status_code == 200
    assert wall.cookies["sessionid"]["max-age"] == 16 * 3600
    assert boss.get("/breaks/wall/").status_code == 200
    assert boss.get("/breaks/").status_code == 302
    assert Client().get("/breaks/wall/").status_code == 302


@pytest.mark.both_databases
def test_a_form_sent_too_late_waits_for_the_same_person_alone(pit, minutes_pass):
    pit.open("AR1")
    form = visit("101", FILL)
    minutes_pass(31)
    late = form.send(chips({25: 80}), reason="A\0B")
    assert not Record.objects.filter(form="fill").exists()
    assert back_in(late, "102")["chips:2500:odd"] == ""

    elsewhere = Client()
    back = back_in(Screen(elsewhere, elsewhere.get("/sign-in/")), "101")
    assert (back.url, back["chips:2500:odd"], back["_key"]) == (FILL, "80", form["_key"])
    back.send()
    assert Record.objects.get(form="fill").pieces() == {2500: 80}
    assert not Draft.objects.exists()


def test_a_waiting_form_holds_no_pin_and_is_erased_after_twelve_hours(pit, minutes_pass, client):
    pit.open("AR1")
    form = visit("101", f"/records/{pit.fill('AR1', {25: 20}, sign=False).pk}/do/void/")
    minutes_pass(31)
    form.send(by("101", "90817263"), reason="Wrong table")
    kept = Draft.objects.get().typed
    assert "Wrong table" in str(kept)
    assert "90817263" not in str(kept)
    Draft.objects.update(typed=kept | {"at": (timezone.now() - timedelta(hours=13)).isoformat()})
    sign_in(client, "102")
    assert not Draft.objects.exists()


def test_a_blind_count_sent_too_late_opens_to_its_author_and_not_to_whoever_was_signed_in(pit, minutes_pass):
    pit.open("AR1")
    form = visit("101", CLOSING)
    minutes_pass(31)
    back = back_in(form.send(chips({25: 187}) | by("201"), sheet="chip_summary"), "101")
    assert "The count is kept for" in back.text
    assert back["chips:2500:odd"] == back.send(by("101"), _draft="reopen")["chips:2500:odd"] == ""
    assert back.send(by("201"), _draft="reopen")["chips:2500:odd"] == "187"


def test_what_a_screen_hands_over_unsent_is_never_recorded(pit):
    pit.open("AR1")
    form = visit("101", FILL)
    form.client.post(FILL, form.inputs | chips({25: 80}), headers={"X-Unsent": "1"})
    assert not Record.objects.filter(form="fill").exists()


def test_in_a_browser_typing_is_activity_and_what_was_typed_comes_back(pit, page, site, minutes_pass):
    def wait(minutes):
        minutes_pass(minutes)
        page.clock.fast_forward(minutes * 60_000)

    def idle_and_sign_in_again():
        with page.expect_navigation():
            wait(32)
        tablet.sees("This screen was idle").type("Staff number", "601").type("Password", PASSWORD).tap(
            "Sign in"
        )

    pit.open("AR1")
    page.clock.install()
    tablet = Tablet(page, site).sign_in("601")
    page.goto("/grades/")
    grade = page.locator("#sheet input[data-saved]").first
    wait(20)
    with page.expect_response("**/activity/"):
        grade.press("4")
    minutes_pass(20)
    assert page.request.get("/sign-in/activity/", **REFRESH).ok
    idle_and_sign_in_again()
    tablet.sees("What was typed is back")
    expect(grade).to_have_value("4")

    page.on("dialog", lambda leaving: leaving.accept())
    tablet.open("closing", table="AR1").pieces({25: 187}).sees("Tap your name now").give_pin("201", "")
    expect(page.get_by_role("main")).to_contain_text("The count is kept for", **SOON)
    twenty_fives = page.get_by_label("Pieces of 25", exact=True)
    page.reload()
    expect(twenty_fives).to_be_empty()
    tablet.give_pin("201").tap("Reopen my count").pieces({5: 322})
    idle_and_sign_in_again()
    expect(twenty_fives).to_be_empty()
    tablet.give_pin("201").tap("Reopen my count")
    expect(twenty_fives).to_have_value("187")
    expect(page.get_by_label("Pieces of 5", exact=True)).to_have_value("322")
