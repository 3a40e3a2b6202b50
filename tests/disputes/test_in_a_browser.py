from playwright.sync_api import expect

from casino.records.verification import verify
from tests.browsing import assert_accessible, sign_in_as
from tests.disputes.desk import Desk, picture
from tests.house import PIN
from tests.payouts.test_in_a_browser import tap


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).tap()


def sign(page, name, button):
    page.get_by_role("radio", name=name).tap()
    page.get_by_label("PIN", exact=True).fill(PIN)
    tap(page, button)


def test_complete_17_by_50_with_14_winning_is_settled_by_the_rules(pit, new_page, site):
    pit.house.add_table("AR5", limits=(5, 50))
    pit.open("AR5")
    page = new_page(has_touch=True)
    sign_in_as(page, site, pit.person("201").account)
    page.goto("/do/dispute/?table=AR5")
    page.get_by_role("radio", name="Paid too little").tap()
    tap(page, "Open the dispute")

    page.get_by_label("Type a bet").fill("complete 17")
    page.get_by_label("Its stake").fill("2000")
    page.get_by_label("Type a bet").press("Enter")
    page.get_by_label("Winning number").fill("14")
    # 14 takes a split of 100, two corners of 200 and a line of 300. The dealer missed the line's 1,500.
    page.get_by_label("Actually paid").fill("4900")
    expect(page.locator("#answer")).to_contain_text("Underpaid by 1,500")
    tap(page, "Sign and save", *PIN, "OK")
    expect(page.locator(".finding")).to_have_text(
        "7,200.00 due, stakes included. The dealer paid 1,500.00 too little."
    )

    follow(page, "Decide")
    expect(page.get_by_label("Payment")).to_have_value("1,500")
    sign(page, "Amina Juma", "Sign the decision")
    expect(page.locator(".page-head")).to_contain_text(
        "By the rules: 7,200.00 due, stakes included. Paid 1,500.00"
    )
    expect(page.locator("h1 .badge")).to_have_text("Settled, to be written up")

    follow(page, "Write up")
    page.get_by_label("Player's account").first.fill("The six line was not paid.")
    page.get_by_label("Dealer's account").fill("I left it out.")
    tap(page, "Add to the case")
    expect(page.locator("h1 .badge")).to_have_text("Closed")

    chooser = page.get_by_label("Photo or PDF")
    chooser.set_input_files(
        {"name": "big.png", "mimeType": "image/png", "buffer": bytes(8 * 1024 * 1024 + 1)}
    )
    assert "over 8 MB" in chooser.evaluate("input => input.validationMessage")
    chooser.set_input_files({"name": "layout.png", "mimeType": "image/png", "buffer": picture()})
    tap(page, "Attach")
    expect(page.get_by_role("img", name="layout.png")).to_have_js_property("naturalWidth", 64)
    assert_accessible(page)
    assert verify().findings == []


def test_an_unsettled_dispute_goes_to_the_regulator(pit, new_page, site):
    pit.open("AR1")
    Desk(pit).open("misplaced", claimed=875)
    page = new_page(has_touch=True)
    sign_in_as(page, site, pit.person("101").account)
    page.goto("/disputes/")
    follow(page, "Dispute 1")
    follow(page, "Player asks for the regulator")
    tap(page, "Record it")
    expect(page.locator(".next")).to_contain_text("a manager to send it to the regulator Overdue")
    follow(page, "Send to the regulator")
    page.get_by_label("Regulator's reference").fill("GB/2026/114")
    sign(page, "Musa Shayo", "Record it as sent")
    expect(page.locator(".page-head")).to_contain_text("Sent to the regulator.")
    page.goto("/disputes/")
    expect(page.get_by_role("row", name="Dispute 1")).to_contain_text("The regulator to rule")
    expect(page.get_by_text("Overdue")).to_have_count(0)
