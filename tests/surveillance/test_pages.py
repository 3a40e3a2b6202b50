import pytest
from playwright.sync_api import expect

from casino.records.models import Record
from surveillance.cards import operations
from surveillance.cards.models import Pouch
from tests.browsing import assert_accessible, sign_in_as
from tests.surveillance.room import rows


@pytest.fixture
def desk(room, client):
    client.force_login(room.house.staff["601"].account, backend="casino.web.access.StaffBackend")
    return client


def test_the_page_says_that_a_reading_did_not_match_and_takes_one_more(page, site, room):
    def read():
        for box, number in zip(page.locator("[name=numbers]").all(), ["004473", "004479"], strict=True):
            expect(box).to_have_value("")
            box.fill(number)
        page.get_by_role("button", name="Check the seals").click()

    sign_in_as(page, site, room.house.staff["101"].account)
    page.goto("/do/seal-removal/?table=AR2")
    read()
    expect(page.get_by_role("heading", level=1)).to_contain_text("No match on AR2")
    assert_accessible(page)
    read()
    expect(page.get_by_role("heading", name="Seal removal 1")).to_be_visible()
    assert "004474" not in page.content()


def test_pouches_go_out_and_come_back_in_one_tap(page, site, room):
    room.sign(operations.stock_pouches(room.act("501"), pouches=["P-1", "P-2", "P-3"]))
    sign_in_as(page, site, room.house.staff["501"].account)
    for code, proposal, serial in (("issue", "From the store", 2), ("return", "All that is in Main", 3)):
        page.goto(f"/do/pouch-{code}/?pit=Main")
        page.get_by_role("button", name=proposal).click()
        expect(page.get_by_role("heading", name=f"Card book entry {serial}")).to_be_visible()
        record = room.sign(Record.objects.get(form="card_book", serial=serial))
        assert [row[0] for row in rows(record)] == ["P-1", "P-2"]
    assert set(Pouch.objects.values_list("place", flat=True)) == {"store"}


def test_a_draw_leads_to_the_card_control_form_which_keeps_what_was_typed(room, desk):
    room.issue("P-118")
    form = desk.post("/do/pouch-draw/?table=BJ1", follow=True)
    assert "Its seal should read" in form.text
    refused = desk.post("/do/card-check/?table=BJ1", {"damaged": "QH, 11S"})
    assert refused.status_code == 400
    assert "“11S” is not a card" in refused.text
    assert 'value="QH, 11S"' in refused.text


def test_the_api_lists_each_pouch_in_its_one_place(room, desk):
    room.deal("P-1", spare_packs=2)
    room.issue("P-2")
    assert desk.get("/api/v1/pouches/").json()["results"] == [
        {"number": "P-2", "packs": 6, "seal": "P-2", "place": "pit", "pit": "Main", "table": None},
        {"number": "P-1", "packs": 6, "seal": None, "place": "table", "pit": None, "table": "BJ1"},
    ]
    assert desk.get("/api/v1/spare-packs/").json()["results"] == [{"pit": "Main", "packs": 2}]
