"""The board on a tablet, what it says of other people's steps, and its alerts."""

import gzip

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from casino.house.queries import clock_day
from casino.house.roles import Role
from casino.records import journal, notices
from casino.records.models import Notice
from casino.records.players import NewPlayer
from casino.refusals import Forbidden, Refused
from floats.results.queries.board import tables_changed
from tables.staffing.operations.duty import report_for_duty
from tests.api.caller import signed_in
from tests.board.reading import links, words
from tests.browsing import assert_accessible
from tests.house import PIN
from tests.pages.driver import Tablet
from tests.pages.posting import OWN_PIN, visit

CUT_SHORT = """() => [...document.querySelectorAll(".tile, .tile > *")]
    .filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.textContent)"""
COUNT_TONES = """window.tones = 0;
    Object.assign(OscillatorNode.prototype, {start: () => { tones += 1; }, stop: () => {}});"""


def alert(pit, kind, to=Role.PIT_BOSS):
    with journal.writing("alert", by=None, now=pit.now):
        return notices.alert(kind, f"Something {kind}", to=frozenset({to}))


def test_twenty_tables_in_two_pits_fit_a_tablet_with_whole_names(house, pit, page, site):
    salon = house.add_pit("Salon")
    house.add_person("304", Role.DEALER, name="Wanjiru Nyambura")
    names = [house.add_table(f"AR{n}", pit=salon if n > 10 else None).name for n in range(3, 20)]
    pit.now = timezone.now()
    pit.start_day(clock_day(pit.now))
    for name in ["AR1", "AR2", "BJ1", *names]:
        pit.open(name, sign={"dealer": "304"})
    pit.click("AR2", 12_345_000)
    for name in ("AR1", "AR4", "AR12"):
        pit.click(name, 20_000, player=NewPlayer(name=f"Sofia {name}"))
        pit.sign(pit.fill(name, {25: 20}, sign=False), "pit_boss", "101")
    Tablet(page, site).sign_in("101")
    page.set_viewport_size({"width": 1180, "height": 820})
    page.goto("/")
    expect(page.locator(".tile", has_text="Wanjiru Nyambura")).to_have_count(20)
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [
        1180,
        820,
    ]
    assert_accessible(page)
    for width in (1180, 390, 820, 1440, 1024):
        page.set_viewport_size({"width": width, "height": 820})
        assert page.evaluate(CUT_SHORT) == [], width
    assert page.locator(".tile").first.bounding_box()["width"] < 1024 / 2


def test_a_step_that_is_someone_else_s_says_whose(pit):
    pit.open("AR1")
    pit.sign(pit.fill("AR1", {25: 20}, sign=False), "pit_boss", "101")
    assert {"Waiting for the cashier", "Sign fill 1"} & links("101", "/board/").keys() == {
        "Waiting for the cashier"
    }
    assert "Sign fill 1" in links("401", "/board/")


def test_who_is_playing_is_shown_to_those_who_read_the_floor(pit):
    pit.open("AR1")
    for name in ("Marta Oyelaran", "Dev Raghunathan"):
        pit.click("AR1", 100, player=NewPlayer(name=name))
    assert "Marta Oyelaran +1" in words("201", "/board/")
    assert "Marta" not in words("301", "/board/") + words("401", "/board/")


def test_only_the_tables_that_changed_are_summed_again(pit):
    pit.open("AR1")
    pit.open("AR2")
    since = journal.anchor()
    pit.void(pit.click("AR1", 100))
    assert tables_changed(since, journal.anchor()) == {pit.table("AR1").pk}
    assert tables_changed(since[:-4] + "zzzz", journal.anchor()) is None
    pit.shift_count("AR2")
    assert tables_changed(since, journal.anchor()) is None


def test_routine_notices_are_acknowledged_together_and_no_graver_one(pit):
    grave, *routine = (alert(pit, kind) for kind in ("barred_player", "message", "high_colour"))
    screen = visit("101", "/waiting/")
    assert "Acknowledge the 2 routine ones" in screen.text
    unseen = alert(pit, "message")
    screen.client.post("/waiting/notices/routine/", {"notices": screen["notices"]})
    assert list(notices.open_notices()) == [grave, unseen]
    with pytest.raises(Refused, match="Only routine"):
        notices.acknowledge_routine(pit.act(), notices=[unseen, grave])
    with pytest.raises(Forbidden):
        notices.acknowledge_routine(pit.act("401"), notices=[unseen])
    assert notices.acknowledge_routine(pit.act(), notices=[*routine, unseen])
    assert list(notices.open_notices()) == [grave]


def test_routine_exceptions_take_a_pin_together(pit):
    pit.open("AR1")
    for _ in range(2):
        pit.void(pit.fill("AR1", {25: 20}))
    screen = visit("701", "/waiting/")
    sent = {"notices": screen["notices"]}
    assert "Is it you?" in screen.client.post("/waiting/notices/routine/", sent).text
    screen.client.post("/waiting/notices/routine/", sent | {OWN_PIN: PIN})
    assert Notice.objects.filter(acknowledgement__by__number="701").count() == 2


def test_only_an_urgent_alert_sounds_and_only_once(pit, page, site):
    alert(pit, "high_colour")
    Tablet(page, site).sign_in("101")
    page.add_init_script(COUNT_TONES)
    page.goto("/board/")
    page.locator(".pit > .card-head p").click()
    assert page.evaluate("tones") == 0
    alert(pit, "barred_player")
    expect(page.locator("#waiting-count.urgent")).to_have_text("2", timeout=15_000)
    expect(page.locator("html")).to_have_js_property("ownerDocument.defaultView.tones", 3)
    page.reload()
    page.locator(".pit > .card-head p").click()
    assert page.evaluate("tones") == 0


def test_those_on_duty_are_offered_first(pit):
    pit.open("AR1")
    report_for_duty(pit.act(), staff=pit.person("303"))
    assert 'On duty">\n  <option value="303">' in visit("101", "/do/posting/?table=AR1").html


def test_text_is_compressed_for_a_browser_that_asks(pit):
    client = signed_in("101")
    for path in ("/board/", "/api/v1/board/", "/static/css/board.css"):
        plain, packed = (client.get(path, headers={"Accept-Encoding": asks}) for asks in ("", "gzip, br"))
        assert "Content-Encoding" not in plain
        assert len(gzip.decompress(packed.getvalue())) == len(plain.getvalue())


def test_a_browser_can_install_it_to_the_home_screen(house, page):
    page.goto("/sign-in/")
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert found["errors"] == []
    manifest = page.request.get(found["url"]).json()
    assert (manifest["display"], manifest["start_url"]) == ("standalone", "/")
    for icon in manifest["icons"]:
        size = "(src) => Object.assign(new Image(), {src}).decode().then(() => true)"
        assert page.evaluate(size, f"/static/{icon['src']}")
