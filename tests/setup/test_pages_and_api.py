import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from casino.house.roles import Role
from casino.records import journal
from casino.records.models import SetupChange
from casino.records.verification import verify
from office.setup.operations import chips, floor
from office.setup.views import TABS
from tests.accounts.tokens import api_of, browser_of
from tests.pages.posting import OWN_PIN, visit

LISTS = ["setup/changes/", "shift-patterns/", "denominations/", "drop-boxes/"]


def pages(house):
    return [*map(reverse, TABS), reverse("setup-person", args=[house.staff["301"].pk])]


def test_the_auditor_reads_the_set_up_and_is_offered_no_change(house):
    auditor, boss, api = (
        browser_of(house.staff["901"]),
        browser_of(house.staff["101"]),
        api_of(house.staff["901"]),
    )
    for address in pages(house):
        assert (auditor.get(address).status_code, boss.get(address).status_code) == (200, 403)
        assert "/do/" not in auditor.get(address).text
    assert [api.get(route).status_code for route in LISTS] == [200] * 4
    assert api.post("setup/pits", name="Salon").status_code == 403
    assert auditor.post(reverse("setup-invite", args=[house.staff["301"].pk])).status_code == 403


def test_no_page_or_list_asks_more_of_a_larger_house(house):
    client = browser_of(house.staff["701"])

    def grow(n):
        table = house.add_table(f"AR{n}", pit=house.add_pit(f"Pit {n}"))
        floor.add_drop_box(house.act, number=f"B{n}", table=table)
        house.add_person(f"3{n}0", Role.DEALER)
        chips.add_currency(house.act, code="XX" + "ABCDEFGHIJ"[n], decimals=0)

    def counts():
        for address in [*pages(house), *(f"/api/v1/{route}" for route in LISTS)]:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(address).status_code == 200
            yield address, len(queries)

    grow(3)
    before = dict(counts())
    for n in range(4, 9):
        grow(n)
    assert dict(counts()) == before


def test_a_name_stays_text_on_every_page(house):
    house.staff["301"] = house.add_person("304", Role.DEALER, name="<script>alert(1)</script>")
    client = browser_of(house.staff["701"])
    assert not [address for address in pages(house) if "<script>alert" in client.get(address).text]


def test_the_log_pages_back_to_the_first_change(house):
    client, seen, before = browser_of(house.staff["701"]), [], ""
    for n in range(30):
        house.add_pit(f"Pit {n}")
    while before is not None:
        context = client.get(reverse("setup-changes"), {"before": before}).context
        seen, before = [*seen, *context["changes"]], context["page"].older
    assert len(seen) > 100
    assert seen == list(SetupChange.objects.order_by("-pk"))


@pytest.mark.both_databases
def test_a_new_currency_table_and_dealer_are_set_up_through_the_api(house):
    api = api_of(house.staff["601"])

    def done(route, **data):
        first, before = api.post(f"setup/{route}", route, **data), journal.anchor()
        assert first.status_code == 201, first.text
        assert api.post(f"setup/{route}", route, **data).json() == first.json()
        assert journal.anchor() == before
        return first.json()

    done("currencies", code="ngn", decimals=0)
    chip = done("denominations", currency="NGN", kind="chip", value="500", colour="#00AA00")
    assert done("denomination-changes", denomination=chip["id"], colour="#112233")["colour"] == "#112233"
    done("pits", name="Salon")
    limits = {"minimum": "500", "maximum": "9000"}
    table = done("tables", currency="NGN", name="PB1", pit="Salon", game="other", par={"500": 40}, **limits)
    assert (table["home_float"], table["tip_box"], table["has_wheel"]) == ("4", True, False)
    assert done("table-changes", table="PB1", packs=8, home_float=None) == table | {
        "packs": 8,
        "home_float": None,
    }
    assert done("float-changes", float="4", par={"500": 60})["par_total"] == "30000"
    assert done("floats", currency="NGN", par={"500": 1})["number"] == "5"
    done("drop-boxes", number="007", table="PB1")
    assert done("drop-box-changes", drop_box="007", active=False) == {
        "number": "007",
        "table": "PB1",
        "active": False,
    }
    done("preset-currencies", code="EUR")
    assert done("preset-tables", currency="EUR", game="roulette", pit="Salon")["name"] == "AR3"
    shift = done("shifts", name="Night", starts="04:00")
    assert done("shift-changes", shift=shift["id"], name="Grave")["position"] == 2
    assert done("house-changes", paper="Letter")["slips_in_box"] is True
    done("staff", number="0304", name="Zawadi", roles=["dealer", "chipper"])
    assert done("staff-changes", staff="0304", active=False)["roles"] == ["dealer", "chipper"]
    assert api.get("setup/changes/?subject=zawadi").json()["results"][0]["text"] == "Switched off"
    assert verify().ok


def test_what_records_are_read_by_cannot_be_changed(house):
    api = api_of(house.staff["701"])
    assert api.post("setup/table-changes", table="AR1", name="AR9").status_code == 400
    assert api.post("setup/table-changes", table="AR1", currency="TZS").status_code == 400
    assert api.post("setup/staff-changes", staff="101", number="109").status_code == 400
    assert api.post("setup/house-changes", practice=True).status_code == 400


@pytest.mark.slow
def test_a_change_page_sent_back_untouched_changes_nothing(house):
    floor.add_drop_box(house.act, number="B1", table=house.tables["AR1"])
    house.change(number_format="1.234,56")
    before = journal.anchor()
    for address in pages(house):
        for link in visit("701", address).links:
            if link.startswith("/do/change-"):
                assert "Saved" in visit("701", link).send().text, link
    assert journal.anchor() == before


def test_a_table_in_a_currency_entered_by_hand_is_set_up_through_the_pages(house):
    visit("601", "/do/add-currency/").send(code="ngn", decimals="0", log_from="5,000", flag_above="9,000")
    visit("601", "/do/add-denomination/?currency=NGN").send(value="1,000", colour="#008751")
    page = visit("601", "/do/add-table/?currency=NGN")
    refused = page.send({"par:1000:odd": "300"}, name="ar1", minimum="1,000", maximum="20,000")
    assert ("already a table AR1" in refused.text, refused["maximum"]) == (True, "20,000")
    assert "AR3 roulette NGN 1,000–20,000 Float 4 300,000 Wheel Tip box" in refused.send(name="AR3").text


def test_the_pin_page_says_what_a_one_time_link_is_for(house):
    dealer = house.staff["301"]
    asked = browser_of(house.staff["701"]).post(reverse("setup-invite", args=[dealer.pk]), {OWN_PIN: ""})
    assert "<h2>Let them choose a PIN and password</h2>" in asked.text
    assert str(dealer) in asked.text


def test_a_persons_page_lists_their_own_changes_and_no_others(house):
    dealer = house.staff["301"]
    floor.add_drop_box(house.act, number="Spare (301)")
    with journal.writing("change_staff", by=None, now=house.act.now) as entry:
        # As a release before 0.7 wrote it, and under an earlier name.
        journal.add(SetupChange(at=entry.now, by_name="Max", subject="Di Old (301)", text="An old change"))
    shown = browser_of(house.staff["701"]).get(reverse("setup-person", args=[dealer.pk])).text
    assert "Added as dealer" in shown
    assert "An old change" in shown
    assert "Added, for any table" not in shown
