from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from office.reports.models import ImportedResult
from surveillance.audit.models import RoundLog
from tests.browsing import assert_accessible
from tests.house import PASSWORD
from tests.imports import files
from tests.pages.driver import Tablet


def choose_file(tablet, name, content):
    tablet.page.locator("#file").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})
    return tablet.tap("Preview")


def test_unfamiliar_headings_are_matched_on_a_phone(pit, new_page, site):
    pit.start_day()
    page = new_page(viewport={"width": 390, "height": 800}, color_scheme="dark")
    tablet = Tablet(page, site).sign_in("501")
    page.goto("/")
    choose_file(tablet.follow("Audit"), "mai.csv", files.GERMAN).sees("No header was found")
    assert_accessible(page)
    for choice in files.GERMAN_COLUMNS:
        page.locator(f"#column-{choice[-1]}").select_option(choice)
    with page.expect_navigation():
        page.get_by_role("button", name="Read again").last.click()
    tablet.sees("520.00")
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    with page.expect_navigation():
        page.get_by_role("button", name="Upload and audit").dblclick()
    assert RoundLog.objects.get().choices == {"columns": files.GERMAN_COLUMNS}


def test_choices_outlast_back_a_cancelled_pin_and_signing_out(pit, page, site):
    tablet = Tablet(page, site).sign_in("701")
    page.goto(files.RESULTS)
    choose_file(tablet, "2025.csv", b"Date,Table,Drop,Win\n03/04/2025,AR1,1000,300\n")
    for order, day in (("day_first", "3 Apr 2025"), ("month_first", "4 Mar 2025")):
        page.locator("details.card").evaluate("details => details.open = true")
        tablet.select("Date order", order)
        expect(page.get_by_role("button", name="Import 1 result")).to_be_hidden()
        with page.expect_navigation():
            page.get_by_role("button", name="Read again").first.click()
        tablet.sees(day)
    page.go_back()
    tablet.sees("3 Apr 2025").tap("Import 1 result").follow("Cancel").sees("3 Apr 2025")

    Session.objects.all().delete()
    page.reload()
    tablet.type("Staff number", "701").type("Password", PASSWORD).tap("Sign in")
    tablet.sees("3 Apr 2025").tap("Import 1 result").confirm().sees("Recorded")
    assert str(ImportedResult.objects.get().date) == "2025-04-03"
