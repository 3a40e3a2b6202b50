import pytest
from django.urls import reverse
from playwright.sync_api import expect

from casino.house.models import House, ShiftPattern, Staff
from casino.records import journal
from casino.records.verification import verify
from floats.tills.models import DeskLimits
from office.setup.operations import house
from office.setup.views import TABS
from tables.floor.models import Table
from tests.browsing import assert_accessible, findings_in_both_themes, sign_in_as
from tests.house import PASSWORD, PIN
from tests.pages.driver import Tablet

TYPED = {
    "name": "Casino Lumière",
    "time_zone": "Europe/Paris",
    "number_format": "1 234,56",
    "signers": "manual",
    "manager_name": "Odile Marchand",
    "number": "001",
    "new_password": PASSWORD,
    "new_password_again": PASSWORD,
    "new_pin": PIN,
    "new_pin_again": PIN,
    "shift1_name": "Soir",
    "shift1_starts": "20:00",
    "shift2_name": "Nuit",
    "shift2_starts": "02:00",
    "currency1_code": "EUR",
    "currency1_roulette": "2",
    "currency1_blackjack": "1",
}


def test_before_set_up_every_page_says_where_the_link_is(db, client):
    for address in ("/", "/setup/", "/account/", "/sign-in/"):
        assert "printed in the terminal" in client.get(address, follow=True).text


def test_only_the_latest_link_opens_first_start_and_only_once(db, client):
    earlier, link = house.issue_first_start_link(), house.issue_first_start_link()
    for dead in (earlier, "/first-start/guess/", link.replace("first-start", "join")):
        assert (client.get(dead).status_code, client.post(dead, TYPED).status_code) == (410, 410)
    assert client.post(link, TYPED).url == "/setup/recovery-key/"
    assert client.post(link, TYPED | {"number": "002"}).status_code == 410
    assert [str(staff) for staff in Staff.objects.all()] == ["Odile Marchand (001)"]


@pytest.mark.both_databases
def test_first_start_gives_a_real_house_with_tables_and_signs_its_manager_in(db, client):
    client.post(house.issue_first_start_link(), TYPED | {"practice": "on", "currency1_manager_above": "5000"})
    assert "Seals on AR2" in client.get("/setup/").text
    assert not House.get().practice
    assert [shift.name for shift in ShiftPattern.objects.all()] == ["Soir", "Nuit"]
    tables = [(t.name, t.has_wheel, t.packs, t.home_float.number) for t in Table.objects.all()]
    assert tables == [("AR1", True, 0, "1"), ("AR2", True, 0, "2"), ("BJ1", False, 6, "3")]
    assert (House.get().reporting_currency.code, DeskLimits.objects.get().manager_above) == ("EUR", 500_000)
    assert verify().ok


def test_the_first_team_is_enough_for_a_whole_day(db, client):
    rows = ("pit_boss", "inspector", "dealer", "cashier", "surveillance", "counter1", "counter2")
    team = {f"{row}_name": row for row in rows} | {f"{row}_number": str(n) for n, row in enumerate(rows, 2)}
    client.post(house.issue_first_start_link(), TYPED | team | {"signers": "independent"})
    assert 'Staff for a whole day<span class="visually-hidden">: done' in client.get("/setup/").text


@pytest.mark.parametrize(
    ("wrong", "field"),
    [
        ({"dealer_name": "Luc", "dealer_number": "001"}, "dealer_number"),
        ({"currency2_code": "EUR"}, "currency2_code"),
        ({"currency2_roulette": "1"}, "currency2_code"),
        ({"shift2_starts": "20:00"}, "shift2_starts"),
        ({"shift2_starts": ""}, "shift2_starts"),
        ({"number": "1/2"}, "number"),
        ({"new_pin": "1234", "new_pin_again": "1234"}, "new_pin"),
    ],
)
@pytest.mark.slow
def test_a_refused_first_start_marks_the_field_keeps_the_rest_and_saves_nothing(db, client, wrong, field):
    link = house.issue_first_start_link()
    refused = client.post(link, TYPED | wrong)
    assert list(refused.context["form"].errors) == [field]
    assert "Casino Lumière" in refused.text
    assert PASSWORD not in refused.text
    assert journal.head().entry == 0
    assert client.post(link, TYPED).status_code == 302


def test_a_newcomer_goes_from_the_link_to_an_open_table(new_page, site):
    page = new_page(timezone_id="Africa/Nairobi")
    page.goto(house.issue_first_start_link())
    assert_accessible(page)
    typed = {
        "Name of the casino": "Bahari",
        "Your name": "Neema",
        "Your staff number": "701",
        "Dealer's name": "Faraji",
    }
    typed |= {"Password": PASSWORD, "Password again": PASSWORD, "PIN": PIN, "PIN again": PIN}
    for label, text in typed.items():
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_role("button", name="Set up the casino").click()
    page.get_by_role("link", name="Later").click()
    expect(page.get_by_text("Count team: 2 more, for the soft count")).to_be_visible()

    page.get_by_role("link", name="Import a spreadsheet").click()
    rows = "Staff no.;Name;Role\n201;Zoë;Inspector\n401;Joyce;Cashier\n501;Lucy;Surveillance\n".encode(
        "cp1252"
    )
    page.get_by_label("Staff list").set_input_files(
        {"name": "staff.csv", "mimeType": "text/csv", "buffer": rows}
    )
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("cell", name="Zoë")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Add 3 people").click()
    tablet = Tablet(page, site).confirm().follow("House")
    for name in ("Zoë", "Faraji", "Joyce", "Lucy"):
        page.get_by_role("button", name=name).click()
        tablet.confirm()
        page.get_by_label("New PIN").fill(PIN)
        page.get_by_label("PIN again").fill(PIN)
        tablet.tap("Save")
    expect(page.get_by_role("heading", name="Each person chooses a PIN : done")).to_be_visible()

    tablet.follow("Seals on AR1")
    page.get_by_role("button", name="No seals are on it").click()
    tablet.submit().follow("Start the day").submit()
    page.locator("a[href*='/do/float-issue/?table=AR1']").click()
    tablet.submit().sign("Collector", "301").sign("Cashier", "401")
    page.locator("a[href*='/do/opening/?table=AR1']").click()
    tablet.propose("Counted, and all as left")
    tablet.sign("Dealer", "301").sign("Inspector", "201").sign("Pit boss", "701")
    assert Table.objects.get(name="AR1").phase == "open"
    assert House.get().time_zone == "Africa/Nairobi"
    assert verify().ok


def test_the_set_up_and_account_pages_pass_axe(page, site, house):
    page.goto("/sign-in/")
    assert findings_in_both_themes(page) == [], page.url
    sign_in_as(page, site, house.staff["701"].account)
    for address in [*map(reverse, TABS), "/account/", f"/setup/staff/{house.staff['301'].pk}/"]:
        page.goto(address)
        assert findings_in_both_themes(page) == [], page.url
    tablet = Tablet(page, site).tap("Choose on this screen")
    assert findings_in_both_themes(page) == [], page.url
    tablet.confirm()
    expect(page.get_by_label("New PIN")).to_be_visible()
    assert findings_in_both_themes(page) == [], page.url
