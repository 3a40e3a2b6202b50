from playwright.sync_api import expect

from tables.floor.models import Table
from tables.payouts.queries import payout_errors
from tests.browsing import assert_accessible, sign_in_as
from tests.games.test_at_the_table import add
from tests.house import PIN
from tests.payouts.test_in_a_browser import at_table, pays, tap

__all__ = ["at_table"]
_SUITS = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}


def pick(page, cards):
    tap(page, *(f"{card[:-1]} of {_SUITS[card[-1]]}" for card in cards.split()))


def deal(page, whom, *ranks):
    for rank in ranks:
        page.get_by_role("group", name=f"Deal to the {whom}").get_by_text(rank, exact=True).tap()


def test_caribbean_stud_is_tapped_checked_and_signed(pit, at_table):
    pit.start_day()
    add(pit.house, "CS1", "caribbean-stud")
    page = at_table("CS1")
    tap(page, "Add 5", "Add 5")
    pick(page, "Qh 9h 7h 4h 2s Ac Kc 4d 3d 2c")
    expect(page.locator("#answer")).to_contain_text("queen high loses to ace-king")
    pick(page, "2s 2h")
    pays(page, "110")
    page.get_by_label("Actually paid").fill("90")
    expect(page.locator("#answer .mistake")).to_have_text("Flush was paid as straight.")
    assert_accessible(page)
    tap(page, "Sign and save")
    page.get_by_label("Dealer who paid").select_option("302")
    tap(page, *PIN, "OK")
    expect(page.locator("#saved")).to_be_visible()
    assert [error.difference for error in payout_errors()] == [-20_00]

    tap(page, "Clear", "Repeat")
    page.get_by_role("radio", name="Fold").tap()
    expect(page.locator("#answer")).to_contain_text("The hand is folded")


def test_russian_poker_with_a_sixth_card_insurance_and_a_card_for_the_dealer(pit, at_table):
    add(pit.house, "RP1", "russian-poker")
    page = at_table("RP1", color_scheme="dark")
    tap(page, "Add 5", "Add 5")
    page.get_by_label("Sixth card").check()
    pick(page, "Kh Qd Jc 10s 9h 9d As Qc 8c 5d 2c")
    pays(page, "10")
    page.get_by_label("Insurance").fill("30")
    page.get_by_label("A card for the dealer").check()
    pick(page, "8s")
    pays(page, "190")
    page.reload()
    pays(page, "190")
    expect(page.get_by_label("Dealer's cards")).to_have_value("As Qc 8c 5d 2c 8s")
    assert_accessible(page)


def test_pontoon_has_no_insurance_and_pays_a_trick(pit, at_table):
    add(pit.house, "PN1", "pontoon")
    page = at_table("PN1")
    tap(page, "Add 5", "Add 5")
    deal(page, "player", "2", "3", "2", "4", "5")
    deal(page, "dealer", "10", "5", "6")
    pays(page, "15")
    expect(page.get_by_role("button", name="Insure")).to_have_count(0)


def test_super_sevens_are_dealt_with_their_suits(pit, at_table):
    add(pit.house, "BJ2", "blackjack", "super-sevens")
    page = at_table("BJ2")
    tap(page, "Add 5", "Add 5", "7 of hearts", "7 of hearts")
    page.get_by_label("Super Sevens").fill("1")
    deal(page, "dealer", "10", "8")
    pays(page, "100")
    assert_accessible(page)


def test_a_manager_confirms_a_pay_table_and_adds_a_table(pit, new_page, site):
    page = new_page()
    sign_in_as(page, site, pit.person("701").account)
    page.goto("/setup/games/")
    page.get_by_role("link", name="Confirm russian-poker").click()
    expect(page.locator("main")).to_contain_text("100 to 1")
    page.get_by_label("PIN", exact=True).fill(PIN)
    page.get_by_role("button", name="These are our odds").click()
    expect(page.get_by_role("link", name="Confirm pontoon")).to_be_visible()
    expect(page.get_by_role("link", name="Confirm russian-poker")).to_have_count(0)
    page.goto("/do/add-preset-table/")
    page.get_by_label("Game").select_option("russian-poker")
    page.get_by_role("button", name="Add it").click()
    expect(page.locator("main")).to_contain_text("RP1")
    assert Table.objects.get(name="RP1").packs == 1
