import pytest
from playwright.sync_api import expect

from casino.records.models import Record
from tests.browsing import assert_accessible, findings_in_both_themes
from tests.house import PIN
from tests.pages.driver import Tablet


@pytest.fixture
def tablet(page, site, pit):
    pit.open("AR1")
    return Tablet(page, site).sign_in("101")


def stored(page):
    return page.evaluate("JSON.stringify([{...localStorage}, {...sessionStorage}])")


def test_chip_entry_shows_each_difference_and_the_total_as_it_is_typed(tablet, page, pit):
    pit.prepare("BJ1")
    tablet.open("opening", table="BJ1").pieces({100: 60, 5: 205})
    for _ in range(7):
        page.get_by_role("button", name="+1 stack of 25", exact=True).click()
    expect(page.get_by_role("group", name="25s", exact=True)).to_contain_text("140of 160 short 20")
    expect(page.get_by_role("group", name="5s", exact=True)).to_contain_text("over 5")
    tablet.sees("1 still to count").pieces({"2.50": 73}).sees("short 492.50")
    expect(page.get_by_label("Counted, total")).to_have_text("10,707.50")

    page.get_by_label("Pieces of 100", exact=True).press("Enter")
    expect(page.get_by_label("Pieces of 25", exact=True)).to_be_focused()
    tablet.type("Reason", "A stack is missing").submit()
    assert Record.objects.filter(form="opening").last().pieces() == {10000: 60, 2500: 140, 500: 205, 250: 73}


def test_a_half_entered_form_survives_a_refresh_and_is_forgotten_once_recorded(tablet, page):
    tablet.open("fill", table="AR1").pieces({25: 80})
    page.reload()
    expect(page.get_by_label("Chips, total")).to_have_text("2,000.00")
    tablet.sees("It has not been sent").submit().open("fill", table="AR1")
    expect(page.get_by_label("Pieces of 25", exact=True)).to_be_empty()

    tablet.pieces({5: 20}).sign_in("102").open("fill", table="AR1")
    expect(page.get_by_label("Pieces of 5", exact=True)).to_be_empty()


def test_a_page_that_is_left_before_its_answer_comes_keeps_its_form_and_its_key(tablet, page):
    def lose_the_answer(route):
        cookies = page.context.cookies()
        route.fetch(max_redirects=0)
        page.context.clear_cookies()
        page.context.add_cookies(cookies)
        route.fulfill(status=504, headers={"Retry-After": "60"})

    tablet.open("fill", table="AR1").pieces({25: 80})
    page.route("**/do/fill/*", lose_the_answer, times=1)
    page.get_by_role("button", name="Go on to sign").click()
    expect(page.get_by_role("dialog")).to_contain_text("The server is not ready", timeout=20_000)
    page.on("dialog", lambda leaving: leaving.accept())
    tablet.open("fill", table="AR1").sees("no answer came").submit()
    assert [fill.amount for fill in Record.objects.filter(form="fill")] == [2000_00]


def test_a_double_tap_gives_one_slip(tablet, page):
    tablet.open("fill", table="AR1").pieces({25: 80})
    with page.expect_navigation():
        page.get_by_role("button", name="Go on to sign").evaluate(
            "button => { button.click(); button.click() }"
        )
    assert Record.objects.filter(form="fill").count() == 1


def test_a_blind_count_leaves_nothing_in_the_browser(tablet, page):
    twenty_fives = page.get_by_label("Pieces of 25", exact=True)
    tablet.open("closing", table="AR1").pieces({25: 187}).give_pin("101", "0000").submit()
    expect(twenty_fives).to_have_value("187")
    assert "187" not in stored(page)
    page.reload()
    expect(twenty_fives).to_be_empty()

    tablet.pieces({25: 187}).follow("Cancel")
    for _ in range(2):
        page.go_back()
        expect(twenty_fives).to_be_empty()


def test_a_pin_is_not_kept_with_a_half_entered_form(tablet, page, pit):
    tablet.show(pit.fill("AR1", {25: 20}, sign=False)).follow("Void")
    tablet.give_pin("101", "90817263").type("Reason", "Wrong table")
    assert "Wrong table" in stored(page)
    assert "90817263" not in stored(page)


def test_the_keypad_takes_taps_and_the_keyboard(tablet, page):
    tablet.open("fill", table="AR1").propose("A stack of 25s")
    for key in ["9", "Delete", *PIN]:
        page.get_by_role("button", name=key, exact=True).click()
    tablet.tap("OK")
    page.get_by_role("radio", name="Joyce Massawe").check()
    page.keyboard.type(PIN)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    tablet.sign("Inspector", "201").sign("Dealer", "301").sees("Signed: Fill 1")


def test_a_signature_from_another_screen_appears_and_leaves_a_half_typed_pin_alone(tablet, page, pit):
    fill = pit.sign(pit.fill("AR1", {25: 20}, sign=False), "pit_boss", "101")
    tablet.show(fill).follow("Sign as dealer").give_pin("303", PIN[:2])
    pit.sign(fill, "cashier", "402")
    expect(page.get_by_role("list", name="Signatures")).to_contain_text("Khalid Omari", timeout=20_000)
    page.keyboard.type(PIN[2:])
    tablet.tap("OK")
    assert fill.signatures.get(place="dealer").staff_number == "303"

    pit.finish(fill)
    expect(page.get_by_role("link", name="Done")).to_be_visible(timeout=20_000)


def test_a_fill_is_entered_and_signed_without_javascript(new_page, site, pit):
    pit.open("AR1")
    tablet = Tablet(new_page(java_script_enabled=False), site).sign_in("101").open("fill", table="AR1")
    tablet.type("Stacks of 25", 4).submit().sign("Pit boss", "101")
    fill = Record.objects.get(form="fill")
    assert (fill.pieces(), fill.signatures.count()) == ({2500: 80}, 1)


def test_the_theme_follows_the_system_until_it_is_switched(new_page, site, house):
    page = new_page(color_scheme="dark")
    Tablet(page, site).sign_in("101").open("fill")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.get_by_role("button", name="Switch between dark and light").click()
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "light")


@pytest.mark.parametrize(("scheme", "width"), [("dark", 1024), ("light", 360)])
def test_the_pages_are_accessible_and_fit_the_screen(new_page, site, pit, scheme, width):
    pit.open("AR2")
    pit.prepare("BJ1")
    void = pit.fill("AR2", {1000: 20}, sign=False)
    pit.void(void)
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 768})
    tablet = Tablet(page, site).sign_in("101")
    steps = [
        lambda: tablet.open("fill"),
        lambda: tablet.open("opening", table="BJ1").pieces({100: 60, 25: 140}).submit(),
        lambda: tablet.open("closing", table="AR2").pieces({100_000: 100}),
        lambda: tablet.open("fill", table="AR2").pieces({5000: 20}).submit().sign("Pit boss", "101"),
        lambda: tablet.show(void),
        lambda: tablet.open("closing", table="AR1"),
    ]
    for step in steps:
        step()
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_axe_finds_a_box_with_no_label_and_words_that_are_lost_in_the_dark(house, page):
    page.goto("/sign-in/")
    page.get_by_role("main").evaluate("main => main.append(document.createElement('input'))")
    page.get_by_role("heading", level=1).evaluate("heading => heading.style.color = 'black'")
    found = [finding.split(" at ")[0] for finding in findings_in_both_themes(page)]
    assert found == ["label", "dark: color-contrast"]
