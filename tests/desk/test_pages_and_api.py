import csv

import pytest

from casino.records.models import Record
from tests.api.caller import Caller, signed_in
from tests.desk.cage import Cage
from tests.desk.test_desk import a_night
from tests.pages.posting import chips, visit


@pytest.fixture
def cage(pit):
    cage = Cage(pit).begin()
    a_night(pit)
    pit.at(16, 13)
    cage.count({25: 970, 100: 500})
    return cage


def test_the_page_shows_each_day_and_never_a_zero_for_one_not_counted(cage):
    text = visit("401", "/desk-chips/?until=2026-03-16").text
    assert "Outstanding, USD 750.00" in text
    assert "Sun 15 Marnot counted" in text
    assert "pending until all the TZS chips" in visit("401", "/desk-chips/?currency=TZS").text


@pytest.mark.parametrize("query", ["until=soon", "until=0001-01-01", "until=9999-12-31", "currency=XXX"])
def test_a_bad_address_is_refused_in_words(house, query):
    assert visit("401", f"/desk-chips/?{query}").status == 400


def test_the_export_has_a_row_for_each_count_and_value(cage):
    sent = signed_in("901").get("/desk-chips/export.csv?until=2026-03-16").content.decode("utf-8-sig")
    first, last = (row for row in csv.DictReader(sent.splitlines()) if row["Value"] == "25.00")
    assert (first["Fills"], first["Outstanding"]) == ("", "0")
    assert (last["Fills"], last["From players"], last["Outstanding"]) == ("-80", "70", "30")


def test_the_api_gives_the_same_figures(cage):
    caller = Caller()
    answer = caller.get("401", "desk-chips", currency="USD", until="2026-03-16")
    latest, first = answer["counts"]
    assert latest["outstanding"] == {"pieces": {"25.00": 30}, "total": "750.00"}
    assert (latest["moved"]["fills"]["total"], latest["basis"], first["moved"]) == (
        "-2000.00",
        "counted",
        None,
    )
    assert answer["moved_since"]["fills"] == {"pieces": {}, "total": "0.00"}
    for wrong in ({"since": "2020-01-01"}, {"since": "2026-03-17"}, {"day": "2026-03-16"}):
        caller.get("401", "desk-chips", 400, currency="USD", until="2026-03-16", **wrong)


def test_a_cashier_counts_and_a_manager_corrects_on_the_pages(pit):
    counted = chips({1: 0, 5: 0, 25: 1000, 100: 0, 500: 0})
    refused = visit("401", "/do/desk-count/?currency=USD").send(counted)
    assert ("Give a figure for the 2.50s" in refused.text, refused["chips:2500:odd"]) == (True, "1000")
    refused.send({"chips:250:odd": "0"}).sign("401").sign("402")
    assert "25,000.00" in visit("401", "/desk-chips/").text
    links = visit("601", Record.objects.get(form="desk_count")).links
    correction = visit("601", next(link for link in links if "replaces" in link))
    correction.send({"chips:2500:odd": "4"}, reason="Four in the drawer").sign("601").sign("401")
    assert "25,100.00" in visit("401", "/desk-chips/").text


def test_the_route_answers_for_the_first_day_of_the_calendar(house):
    assert Caller().get("401", "desk-chips", currency="USD", until="0001-01-01")["counts"] == []
