"""The ways to a form that was kept on paper."""

import pytest

from casino.records.models import Record
from tests.board.reading import links, words
from tests.clock import set_clock
from tests.pages.posting import chips, visit
from tests.pit import DAY

PAPER = {"paper_number": "A-17", "happened_at": "2026-03-14T23:00"}
PAPERS = {
    "Fill from paper": ("fill", chips({25: 20})),
    "Credit from paper": ("credit", chips({25: 20})),
    "Drop from paper": ("click", {"amount": "500"}),
}


@pytest.fixture
def _yesterday(pit, monkeypatch):
    """AR1 played on the 14th, which is signed off. It is closed, and the 15th has begun."""
    set_clock(monkeypatch, lambda: pit.now)
    pit.open("AR1")
    pit.at(15, 3)
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.sign_off()
    pit.at(15, 14)
    pit.start_day(pit.now.date())


@pytest.mark.usefixtures("_yesterday")
@pytest.mark.parametrize("label", PAPERS)
@pytest.mark.parametrize("start", ["table", "day", "register"])
@pytest.mark.slow
def test_yesterdays_paper_for_a_closed_table_is_reached_by_links(pit, start, label):
    pages = {"table": links("101", "/board/")["AR1"], "day": f"/days/{DAY}/", "register": "/registers/"}
    address, (form, typed) = links("101", pages[start])[label], PAPERS[label]
    if start != "table":
        address = address.partition("?")[0] + links("101", address)["AR1"]
    visit("101", address).send(PAPER | typed)
    record = pit.finish(Record.objects.get(form=form))
    assert (record.shift.day.date, record.paper_number, record.amount) == (DAY, "A-17", 50_000)
    assert "manager" in record.place_codes


def test_a_tables_paper_forms_are_those_that_can_be_entered_as_it_stands(pit):
    def offered():
        table = links("101", f"/board/tables/{pit.table('AR1').pk}/")
        found = links("101", table.get("Other paper forms") or table["Enter a paper form"])
        return {label for label, address in found.items() if address.startswith("/do/")}

    pit.prepare("AR1")
    assert offered() >= {"Open table", "Return float", "Seal wheel"}
    assert offered().isdisjoint({"Lock lid", "Close", "Staff"})
    pit.open("AR1")
    assert offered() >= {"Fill", "Credit", "Drop", "Shift count", "Close", "Lock lid", "Box change"}
    assert "Open table" not in offered()


@pytest.mark.usefixtures("_yesterday")
def test_every_paper_form_of_a_closed_table_opens_after_the_sign_off(pit):
    pit.at(16, 13)
    pit.sign_off(DAY.replace(day=15))
    found = {label: url for label, url in links("101", "/from-paper/?table=AR1").items() if "/do/" in url}
    assert set(found) >= {"Fill", "Shift count", "Box change", "Dispute", "Mark up a colour"}
    assert [label for label, url in found.items() if visit("101", url).status != 200] == []


def test_only_the_forms_that_a_role_may_write_are_offered_for_paper(house):
    assert "Fill from paper" not in links("201", "/registers/")
    assert "Drop from paper" in links("201", "/registers/")
    assert "paper" not in words("901", "/registers/")
    keys = ["Keys out", "Keys back"]
    assert set(links("801", "/from-paper/")) == {"Done", "Report an incident", "Soft count", *keys}


def test_an_unknown_table_is_named(house):
    page = visit("101", "/from-paper/?table=AR9")
    assert (page.status, "There is no table “AR9” in use" in page.text) == (400, True)
