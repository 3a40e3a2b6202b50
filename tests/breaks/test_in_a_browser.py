import pytest
from playwright.sync_api import expect

from tables.breaks.models import Override
from tests.breaks.night import Shift
from tests.browsing import assert_accessible, sign_in_as

pytestmark = pytest.mark.usefixtures("site", "_clock")
PATIENCE = {"timeout": 20_000}


def cell(page, number, slot):
    return page.locator(f"td[data-staff='{number}'][data-slot='{slot}']")


def open_list(page, site, shift):
    sign_in_as(page, site, shift.pit.person("101").account)
    page.goto("/breaks/")


def test_a_dealer_is_sent_home_sick_in_mid_shift(pit, page, site):
    shift = Shift(pit)
    shift.open_tables()
    open_list(page, site, shift)
    page.get_by_role("button", name="Propose the shift").click()
    expect(page.get_by_text("Every table covered")).to_be_visible(**PATIENCE)

    shift.at(16, 10)
    sick = shift.holder("AR1", 12)
    locks = [(n, slot) for n, slot in zip([n for n in shift.dealers if n != sick], (18, 25), strict=False)]
    page.reload()
    for number, slot in locks:
        cell(page, number, slot).click()
        page.get_by_role("button", name="Lock", exact=True).click()
        expect(cell(page, number, slot)).to_contain_text("locked", **PATIENCE)
    before = shift.rows

    page.locator(f"tr[data-key='{sick}'] th a").click()
    page.get_by_role("link", name="Send home sick").click()
    expect(page.get_by_role("dialog")).to_contain_text("Every table is covered.", **PATIENCE)
    assert shift.rows == before
    assert_accessible(page)
    page.get_by_role("button", name="Send home and apply").click()
    expect(page.locator(f"tr[data-key='{sick}'] th")).to_contain_text("Sick", **PATIENCE)

    after = shift.rows
    assert {n: row[:12] for n, row in after.items()} == {n: row[:12] for n, row in before.items()}
    assert [shift.night.cell(n, slot)[:2] for n, slot in locks] == [
        (before[n][slot], True) for n, slot in locks
    ]
    assert (shift.bare(), set(after[sick][12:])) == ([], {"off"})
    assert shift.longest_run() <= 3
    expect(page.get_by_text("Every table covered")).to_be_visible()
    assert [shift.dealer_at("AR1", 16, minute) for minute in (9, 10)] == [sick, shift.holder("AR1", 12)]


def test_the_keyboard_edits_and_undoes_and_a_refresh_loses_nothing(planned, new_page, site):
    page = new_page(color_scheme="dark")
    planned.grade("305", "blackjack")
    planned.plan()
    planned.at(12, 30)
    open_list(page, site, planned)
    number = next(n for n in planned.dealers[:4] if planned.rows[n][4] in ("AR1", "BJ1"))
    was = planned.rows[number][4]

    cell(page, number, 3).focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.type("ar2\n")
    expect(cell(page, number, 4)).to_have_text("AR2, locked", **PATIENCE)
    page.keyboard.press("/")
    expect(cell(page, number, 4)).to_have_text("Break, locked", **PATIENCE)
    expect(page.locator("#uncovered")).to_contain_text("AR2 13:20–13:40")
    assert_accessible(page)
    page.keyboard.press("Control+z")
    page.keyboard.press("Control+z")
    expect(cell(page, number, 4)).to_have_text(was, **PATIENCE)
    expect(cell(page, number, 4)).to_be_focused()

    cell(page, "305", 8).click()
    page.get_by_text("Posts that need a reason").click()
    page.locator(".offer[value=AR1]").click()
    page.get_by_label("Reason").fill("Learning the wheel")
    planned.lock("301", 20, by="102")
    expect(cell(page, "301", 20)).to_contain_text("locked", **PATIENCE)
    page.get_by_role("button", name="Do it anyway").click()
    expect(cell(page, "305", 8)).to_have_text("AR1, locked, breaks a rule", **PATIENCE)
    assert Override.objects.get().reason == "Learning the wheel"
