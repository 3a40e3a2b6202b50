import pytest
from playwright.sync_api import expect

from tables.payouts.queries import payout_errors
from tests.browsing import assert_accessible, sign_in_as
from tests.house import PIN


@pytest.fixture
def at_table(pit, new_page, site):
    def open_check(name, **options):
        page = new_page(has_touch=True, **options)
        sign_in_as(page, site, pit.person("201").account)
        page.goto(f"/board/tables/{pit.table(name).pk}/")
        page.goto(page.locator("#to-payout-check").get_attribute("href"))
        page.wait_for_selector("#answer .empty")
        return page

    return open_check


def tap(page, *names):
    for name in names:
        role = (
            "radio" if name in ("Result", "Complete", "Multiplier") or name.startswith("Chip") else "button"
        )
        page.get_by_role(role, name=name, exact=True).tap()


def pays(page, amount):
    expect(page.locator("#answer:not([aria-busy]) .headline b")).to_have_text(amount)


def test_roulette_is_tapped_checked_and_signed(pit, at_table):
    pit.open("AR1")
    page = at_table("AR1", color_scheme="dark")
    tap(page, "Straight 17", "Split 14/17", "Corner 16/17/19/20", "Orphelins", "Double", "Red", "Undo")
    tap(page, "Result", "Straight 17")
    pays(page, "188")  # At 2 a piece: a straight, three splits and a corner.
    tap(page, "Clear", "Repeat", "Chip of 5", "Complete", "Straight 0", "Result", "Straight 0")
    pays(page, "1,175")
    page.get_by_label("Actually paid").fill("1260")
    expect(page.locator("#answer")).to_contain_text("Overpaid by 85")
    assert_accessible(page)

    tap(page, "Sign and save")
    page.get_by_label("Dealer who paid").select_option("302")
    page.get_by_label("PIN").fill("0000")
    tap(page, "OK")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("PIN")
    tap(page, *PIN, "OK")
    page.get_by_role("link", name="Payout check 1").click()
    expect(page.locator("main")).to_contain_text("7 stations")
    assert [(error.dealer.number, error.difference) for error in payout_errors()] == [("302", 8500)]


def test_a_round_survives_a_refresh_until_it_is_saved(pit, at_table):
    pit.open("AR1")
    page = at_table("AR1")
    tap(page, "Straight 17", "Split 14/17", "Result", "Straight 17")
    page.get_by_label("Actually paid").fill("69")
    page.reload()
    expect(page.locator("#answer")).to_contain_text("Overpaid by 17")

    tap(page, "Sign and save")
    page.get_by_label("Dealer who paid").select_option("302")
    tap(page, *PIN, "OK")
    page.get_by_role("link", name="Payout check 1").click()
    expect(page.locator("dd", has_text="(302)")).to_have_count(1)
    page.get_by_role("link", name="Done").click()
    page.reload()
    expect(page.locator("#answer .empty")).to_be_visible()


def test_ultra_roulette_by_keyboard_alone(pit, at_table):
    pit.house.add_table("UR1", rules="ultra-roulette")
    page = at_table("UR1", color_scheme="light")
    page.get_by_role("button", name="Straight 17").focus()
    for key in ("Enter", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#covers")).to_have_text("Split 17/20 covers 17, 20")
    typed = page.get_by_label("Type a bet")
    typed.fill("3/4")
    typed.press("Enter")
    expect(page.locator("#typed-problem")).to_contain_text("is not a bet")
    expect(typed).to_have_value("3/4")
    typed.fill("17 and the neighbours")
    page.get_by_label("Its stake").fill("10")
    typed.press("Enter")
    page.get_by_label("Winning number").fill("17")
    pays(page, "107")  # 3 at 30 to 1, and the split.
    tap(page, "Multiplier", "Straight 17")
    pays(page, "164")  # 3 at 49 to 1, and the split.
    assert_accessible(page)
    tap(page, "Result", "No spin")
    expect(page.locator("#answer")).to_contain_text("the bet stands")


def test_card_roulette_pays_on_the_middle_of_three_cards(pit, at_table):
    pit.house.add_table("CR1", rules="card-roulette")
    page = at_table("CR1")
    tap(page, "Top line 0/00/1/2/3", "Street 0/00/2", "Result", "Straight 4", "Straight 00", "Straight 17")
    pays(page, "17")
    assert page.locator("#racetrack").count() == 0


def test_blackjack_with_a_split_a_double_and_insurance(at_table):
    page = at_table("BJ1")

    def deal(whom, *ranks):
        for rank in ranks:
            page.get_by_role("group", name=f"Deal to the {whom}").get_by_text(rank, exact=True).tap()

    tap(page, "Add 5", "Add 5", "Insure")
    deal("player", "8", "8")
    tap(page, "Split")
    deal("player", "3")
    tap(page, "Double")
    deal("player", "10", "K")
    deal("dealer", "A", "6")
    expect(page.get_by_label("Player's cards")).to_have_value("8 3 T* | 8 K")
    pays(page, "30")
    page.reload()
    pays(page, "30")
    expect(page.locator("#answer .parts li").first).to_contain_text("Insurance loses")
    page.get_by_label("Actually paid").fill("20")
    expect(page.locator("#answer .mistake")).to_have_text(
        ["A winning hand was not paid.", "The double was not paid."]
    )
    assert_accessible(page)

    page.context.set_offline(True)
    tap(page, "Add 5")
    expect(page.locator("#answer")).to_contain_text("No connection")
    page.context.set_offline(False)
    tap(page, "Try again")
    pays(page, "45")
