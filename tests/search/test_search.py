import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from casino.records.models import Record
from office.registers import queries
from surveillance.cards.models import Draw
from tests import worked_day
from tests.api.caller import Caller, signed_in
from tests.audit.desk import UNDERPAID, Desk
from tests.browsing import sign_in_as
from tests.logbook.desk import report

pytestmark = pytest.mark.both_databases


def found(words, by="601", **more):
    answer = Caller().get(by, "search", q=words, **more)
    return [(hit["form"], hit["serial"]) for hit in answer["records"]]


def things(words, by="601"):
    return [(thing["kind"], thing["name"]) for thing in Caller().get(by, "search", q=words)["things"]]


@pytest.fixture
def open_pit(pit):
    pit.start_day()
    pit.open("AR1")
    return pit


def test_a_serial_is_found_with_or_without_its_form(open_pit):
    for _ in range(2):
        open_pit.fill("AR1", {25: 20})
        open_pit.click("AR1", 100)
    assert found("Fill 2") == found("fill #2") == found("FILL no. 2") == [("fill", 2)]
    assert {("fill", 2), ("click", 2)} <= set(found("2"))
    assert found("fill 3") == []


def test_a_tables_name_is_not_taken_for_part_of_a_forms(open_pit):
    open_pit.click("AR1", 100)
    assert found("clicker 1") == found("click 1") == [("click", 1)]
    assert ("click", 1) in found("entry 1")
    assert found("CK1") == []


def test_an_excerpt_shows_the_words_in_any_script(open_pit):
    open_pit.void(open_pit.fill("AR1", {25: 20}), reason=f"{'한국말 ' * 60}needle")
    (hit,) = Caller().get("601", "search", q="needle")["records"]
    assert "needle" in hit["excerpt"]


def test_a_seal_cannot_be_found_until_it_is_off_the_wheel(pit):
    pit.start_day()
    pit.record_seals("AR1", "004471", "004472")
    for words in ("004471", "0447"):
        assert Caller().get("601", "search", q=words) == {"things": [], "records": [], "before": None}
    pit.unseal("AR1", "004471", "004472")
    assert found("004471") == found("0447") == [("seal_removal", 1), ("seal_setup", 1)]


@pytest.mark.parametrize("shown", ["2026", "14"])
def test_a_masked_seal_decides_nothing_even_where_the_page_has_the_same_digits(pit, shown):
    pit.start_day()
    pit.record_seals("AR1", "555551", "555552")
    pit.unseal("AR1", "555551", "555552")
    before = [hit for hit in found(shown) if hit[0].startswith("seal")]
    pit.record_seals("AR2", f"77{shown}7", shown)
    assert [hit for hit in found(shown) if hit[0].startswith("seal")] == before


def test_a_right_guess_at_what_is_hidden_takes_no_more_work_than_a_wrong_one(pit):
    pit.start_day()
    pit.record_seals("AR1", "004471", "004472")

    def work(words):
        with CaptureQueriesContext(connection) as made:
            queries.search(pit.person("101"), words)
        return len(made)

    assert work("0044") == work("0055")
    assert work("004471") == work("005571")


def test_a_pouch_is_found_with_every_form_that_handled_it(pit):
    worked_day.play(pit)
    pouch = Draw.objects.get().pouch
    assert things(pouch.number) == [("pouch", pouch.number)]
    assert set(dict(found(pouch.number))) == {"card_book", "pouch_draw", "card_check"}


def test_a_person_or_table_is_found_by_name_or_number(pit):
    person = pit.person("302")
    assert things(person.name.split()[1].upper()) == things("302") == [("staff", str(person))]
    assert things("ar1") == [("table", "AR1")]


def test_a_phrase_is_found_whatever_its_case_and_is_only_ever_text(open_pit):
    open_pit.void(open_pit.fill("AR1", {25: 20}), reason="Émile counted 100% of it_twice")
    for words in ("émile COUNTED", "100% of", "it_twice"):
        assert ("void", 1) in found(words)
    assert found("1%%t") == found("i__t") == []


def test_surveillance_s_findings_stay_closed_to_the_pit(pit):
    desk = Desk(pit)
    desk.confirm(desk.audit(UNDERPAID), 2, reason="Seen on camera four")
    assert found("camera four", by="501") == found("audit decision 1", by="501") == [("audit_decision", 1)]
    assert found("camera four", by="101") == found("audit decision 1", by="101") == []


@pytest.mark.parametrize(("page", "window"), [(2, 1000), (30, 3), (2, 3)])
@pytest.mark.slow
def test_looking_further_back_finds_each_record_once(open_pit, monkeypatch, page, window):
    monkeypatch.setattr(queries, "HITS_A_PAGE", page)
    monkeypatch.setattr(queries, "WINDOW", window)
    for _ in range(5):
        open_pit.void(open_pit.fill("AR1", {25: 20}), reason="A slip of the pen")
    seen, more = [], {}
    for _ in range(Record.objects.count()):
        answer = Caller().get("601", "search", q="of the pen", **more)
        seen += [hit["serial"] for hit in answer["records"] if hit["form"] == "void"]
        if not (more := answer["before"] and {"before": answer["before"]}):
            break
    assert (seen, more) == ([5, 4, 3, 2, 1], None)


def reports_far_apart(pit, count):
    for _ in range(count):
        report(pit, account="A chip under the carpet")
        for _ in range(4):
            pit.click("AR1", 100)


def test_the_page_looks_further_back_by_itself_until_it_has_a_page(open_pit, page, site, monkeypatch):
    monkeypatch.setattr(queries, "HITS_A_PAGE", 2)
    monkeypatch.setattr(queries, "WINDOW", 3)
    reports_far_apart(open_pit, 3)
    sign_in_as(page, site, open_pit.person("601").account)
    hits = page.get_by_role("link", name=re.compile("^Incident [0-9]"))
    page.goto("/search/?q=the+carpet")
    expect(hits).to_have_text(["Incident 3", "Incident 2"])
    assert page.get_by_role("link", name="Look further back").get_attribute("hx-trigger") is None
    page.get_by_role("link", name="Look further back").click()
    expect(page.get_by_text("Nothing older has “the carpet”")).to_be_visible()
    expect(hits).to_have_text(["Incident 3", "Incident 2", "Incident 1"])
    page.goto("/search/?q=the+ceiling")
    expect(page.get_by_text("No form that you may see has “the ceiling”")).to_be_visible()


def test_a_search_that_names_a_form_waits_to_be_asked_for_more(open_pit, monkeypatch):
    monkeypatch.setattr(queries, "WINDOW", 3)
    reports_far_apart(open_pit, 2)
    pages = [signed_in("601").get("/search/", {"q": words}).text for words in ("incident 1", "the carpet")]
    assert [("Look further back" in text, "load delay" in text) for text in pages] == [
        (True, False),
        (True, True),
    ]


@pytest.mark.parametrize("words", ["a\1b", "x" * 101])
def test_what_cannot_be_searched_for_is_refused(pit, words):
    assert signed_in("101").get("/search/", {"q": words}).status_code == 400
    Caller().get("101", "search", 400, q=words)


def test_search_is_one_tap_from_any_page(open_pit, page, site):
    open_pit.fill("AR1", {25: 20})
    sign_in_as(page, site, open_pit.person("101").account)
    page.goto("/board/")
    page.get_by_role("link", name="Search").click()
    page.wait_for_url("**/search/")
    page.get_by_role("searchbox").fill("fill 1")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Fill 1").click()
    assert "Fill 1" in page.locator("h1").inner_text()
