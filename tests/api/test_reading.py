import json
from base64 import b64encode

import pytest
from django.test import Client

from casino.records import journal
from tests import worked_day
from tests.api.caller import queries_for, signer

STAFF = {"701", "601", "101", "201", "301", "351", "401", "501", "801", "901"}
READERS = {
    **dict.fromkeys(
        ["house", "me", "currencies", "staff", "days", "pits", "tables", "periods", "boxes"], STAFF
    ),
    **dict.fromkeys(["records", "forms", "waiting", "notices"], STAFF),
    "floats": STAFF - {"351", "801"},
    "board": STAFF - {"801"},
    "journal": {"701", "601", "501", "901"},
    "anchor": {"701", "601", "501", "901"},
}


def titles(api, by="901", **filters):
    return [row["title"] for row in api.rows(by, "records", **filters)]


def test_each_read_needs_a_token_and_one_of_its_roles(api, pit):
    pit.open("AR1")
    for route, readers in READERS.items():
        assert Client().get(f"/api/v1/{route}/").status_code == 401
        answers = {number: api.client(number).get(f"/api/v1/{route}/").status_code for number in STAFF}
        assert answers == {number: 200 if number in readers else 403 for number in STAFF}, route


@pytest.mark.both_databases
def test_a_form_s_voids_are_paged_and_narrowed_like_any_other_list(api, pit):
    pit.open("AR1")
    for _ in range(4):
        pit.void(pit.fill("AR1", {25: 20}, sign=False))
    pit.fill("AR1", {25: 20})
    pages = api.pages("901", "records", form="fill", status="void", limit=1)
    assert [row["title"] for page in pages for row in page] == ["Fill 4", "Fill 3", "Fill 2", "Fill 1"]
    assert titles(api, form="fill", status="void", serial=1, limit=1) == ["Fill 1"]
    assert titles(api, form="credit", status="void") == []


@pytest.mark.both_databases
def test_records_are_found_by_each_filter(api, pit):
    worked_day.play(pit)
    assert titles(api, form="fill") == ["Fill 5", "Fill 4", "Fill 3", "Fill 2", "Fill 1"]
    assert titles(api, register="Fills and credits", table="AR1", shift="late") == ["Credit 1"]
    assert titles(api, form="fill", status="void") == titles(api, form="fill", serial=2) == ["Fill 2"]
    assert titles(api, form="fill", person="302") == ["Fill 4"]
    assert titles(api, form="credit", day="2026-03-14") == ["Credit 1"]
    assert titles(api, day="2026-03-15") == []
    (early,) = api.rows("901", "periods", table="AR1", shift="éarly")
    assert titles(api, form="fill", period=early["id"]) == ["Fill 3", "Fill 2", "Fill 1"]
    (box,) = api.rows("801", "boxes", table="AR2")
    assert (box["stage"], len(box["periods"])) == ("counted", 2)
    assert [day["date"] for day in api.rows("901", "days", signed_off="true")] == ["2026-03-14"]
    assert api.rows("901", "days", signed_off="false") == []


def test_following_next_gives_every_record_once_even_while_more_are_written(api, pit):
    pit.open("AR1")
    for _ in range(5):
        pit.click("AR1", 100)
    serials, address = [], "/api/v1/records/?form=click&limit=2"
    while address:
        page = api.client("101").get(address).json()
        serials, address = serials + [row["serial"] for row in page["results"]], page["next"]
        pit.click("AR1", 100)
    assert serials == [5, 4, 3, 2, 1]


@pytest.mark.both_databases
def test_a_bad_filter_is_refused_and_never_ignored(api):
    for filters in [
        {"tabel": "AR1"},
        {"table": ["AR1", "AR2"]},
        {"form": "fil"},
        {"status": "gone"},
        {"day": "03/04/2026"},
        {"day": "2026-02-30"},
        {"serial": "1.5"},
        {"serial": "9" * 30},
        {"limit": "0"},
        {"limit": "501"},
        {"limit": "²"},
        {"cursor": "?"},
        {"cursor": "x"},
        {"table": "AR\0"},
        {"cursor": b64encode(b"p=AR1").decode()},
    ]:
        assert api.get("901", "records", 400, **filters)["code"] == "invalid", filters
    api.get("901", "notices", 400, open="maybe")
    api.get("901", f"records/{10**30}", 404)


def test_a_route_refuses_any_filter_that_its_description_does_not_give(api):
    assert "takes none" in api.get("701", "board", 400, pit="Main")["detail"]
    assert "Use: day, pit." in api.get("701", "hourly", 400, table="AR1")["detail"]
    assert api.get("701", "search", 400, q=["a", "b"])["errors"] == {"q": "Give “q” once."}
    assert (
        api.client("101").post("/api/v1/fills/?table=AR1").json()["detail"].startswith("There is no filter")
    )


def test_staff_who_only_count_see_nothing_of_the_clicker(api, pit):
    pit.open("AR1")
    click, struck = pit.click("AR1", 4321), pit.click("AR1", 8765)
    strike = pit.void(struck, reason="Not 8765")
    pit.close("AR1")
    count = pit.soft_count("AR1", {100: 40})
    assert "4,321.00" in api.rows("701", "notices", kind="drop_variance")[0]["text"]

    for record in (click, struck, strike):
        api.get("801", f"records/{record.pk}", 403)
    api.post("801", "voids", 403, record=click.pk, reason="To see it", signer=signer("801"))
    assert titles(api, "801") == ["Soft count 1"]
    assert api.rows("801", "notices") == []
    open_to_them = [route for route, readers in READERS.items() if "801" in readers]
    seen = [api.get("801", route) for route in (*open_to_them, f"records/{count.pk}")]
    for figure in ("4321.00", "4,321", "321.00", "Not 8765", "licker"):
        assert figure not in json.dumps(seen)


def test_a_blind_count_is_concealed_from_everybody_until_the_second_is_in(api, pit):
    pit.open("AR1")
    chips = worked_day.CLOSINGS["AR1"]
    writing = {"table": "AR1", "sheet": "closing_sheet", "chips": chips, "signer": signer("101")}
    answers = [api.post("101", "closings", key="k", **writing) for _ in range(2)]
    route = f"records/{answers[0]['id']}"
    for sheet in [*answers, *(api.get(number, route) for number in ("101", "201", "701", "901"))]:
        assert (sheet["concealed"], sheet["amount"], sheet["counts"], sheet["lines"]) == (True, None, {}, {})
    assert "20599.00" not in json.dumps([api.get("701", route) for route in READERS])

    pit.write("AR1", "chip_summary", chips, "201")
    assert api.get("201", route)["counts"]["chips"]["total"] == "20599.00"


def test_the_journal_gives_its_chain_but_never_what_an_entry_wrote(api):
    last = api.rows("901", "journal")[0]
    assert set(last) == {"entry", "at", "action", "hash"}
    assert api.get("901", "anchor")["anchor"] == f"{last['entry']}:{last['hash']}" == journal.anchor()


def test_the_house_is_described_in_major_units(api, pit):
    pit.open("BJ1")
    assert api.get("301", "me") == {
        "number": "301",
        "name": "Faraji Said",
        "roles": ["dealer"],
        "active": True,
    }
    assert [shift["name"] for shift in api.get("301", "house")["shifts"]] == ["Early", "Late"]
    assert [row["number"] for row in api.rows("301", "staff", role="cashier")] == ["402", "401"]
    (table,) = api.rows("301", "tables", phase="open")
    assert (table["name"], table["minimum"], table["maximum"], table["float"]) == (
        "BJ1",
        "5.00",
        "200.00",
        "2",
    )
    floats = {tray["number"]: tray for tray in api.rows("401", "floats")}
    assert floats["2"]["par"] == {"2.50": 80, "5.00": 200, "25.00": 160, "100.00": 60}
    assert (floats["2"]["table"], floats["3"]["table"], floats["3"]["par_total"]) == ("BJ1", None, "16800000")


@pytest.mark.slow
def test_no_read_makes_more_queries_as_tables_and_history_grow(api, house, pit):
    def play(table):
        pit.open(table)
        pit.click(table, 1000)
        pit.void(pit.fill(table, {25: 20}))
        pit.sign(pit.fill(table, {25: 20}, sign=False), "pit_boss", "101")

    def measure():
        return {route: queries_for(api.client("701"), f"/api/v1/{route}/") for route in READERS}

    play("AR1")
    before = measure()
    for name in ("AR3", "AR4", "AR5"):
        house.add_table(name)
        play(name)
    assert measure() == before


def test_a_mistyped_route_is_refused_in_json(house, client):
    response = client.get("/api/v1/fils/")
    assert (response.status_code, response.json()["code"]) == (404, "not_found")
    assert client.get("/bored/")["Content-Type"].startswith("text/html")
