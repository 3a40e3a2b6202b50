"""The inspector's pack, and a visitor's sign-in."""

import re
from datetime import timedelta
from urllib.parse import urljoin

import pytest
from django.test import Client

from casino.house.models import Staff
from casino.records import journal
from casino.records.models import Record, VisitorRead
from casino.records.verification import verify
from casino.refusals import Forbidden, Refused
from office.inspection.operations import end_lapsed_visits
from office.setup.operations.staff import change_staff
from tests import worked_day
from tests.api.caller import Caller, signed_in
from tests.clock import set_clock
from tests.compliance.desk import hire_officer, report
from tests.house import PASSWORD
from tests.leaks import undrawn
from tests.pages.posting import Screen, visit
from tests.pit import DAY, Pit
from tests.reports.reading import sheet, words

DAYS = f"since={DAY}&until={DAY}"


@pytest.fixture
def pit(house, monkeypatch):
    pit = Pit(house)
    set_clock(monkeypatch, lambda: pit.now)
    return pit


def pack(kind, number="601", query=DAYS):
    answer = signed_in(number).get(f"/inspection/pack.{kind}?{query}")
    assert answer.status_code == 200
    return answer.content


def test_the_workbook_has_the_registers_exceptions_and_anchors(pit):
    worked_day.play(pit)
    pit.house.change(licence_number="GB-0042", tax_number="T-77")
    content = pack("xlsx")
    (day,) = sheet(content, "Days")
    assert verify(day["journal_anchor"]).findings == []
    fills = Record.objects.filter(form="fill")
    (row,) = [each for each in sheet(content, "Registers") if each["form"] == "Fill"]
    assert (row["forms"], row["first"], row["last"]) == (fills.count(), 1, fills.count())
    raised = [each["text"] for each in Caller().get("601", f"days/{DAY}/report")["exceptions"]]
    assert raised
    assert sorted(each["text"] for each in sheet(content, "Exceptions")) == sorted(raised)
    about = str(sheet(content, "Report"))
    assert all(text in about for text in ("GB-0042", "T-77", journal.anchor()))
    assert {each["staff_number"] for each in sheet(content, "Licences")} >= {"301", "201"}


@pytest.mark.slow
def test_the_pdf_prints_every_part_under_the_houses_numbers(pit):
    worked_day.play(pit)
    pit.house.change(licence_number="GB-0042", tax_number="T-77")
    text = words(pack("pdf"))
    for part in (
        "GB-0042",
        "T-77",
        "Exceptions",
        "Where the keys are",
        "Staff licences",
        "Returns",
        "Fill 1",
    ):
        assert part in text
    assert journal.anchor() in text.replace(" ", "")


def test_only_the_chosen_days_are_in_it(pit):
    worked_day.play(pit)
    later = DAY + timedelta(days=5)
    content = pack("xlsx", query=f"since={later}&until={later}")
    assert [sheet(content, name) for name in ("Days", "Registers", "Exceptions")] == [[], [], []]


@pytest.mark.parametrize("query", ["since=2026-03-14&until=2026-03-13", "since=2025-01-01&until=2026-03-14"])
def test_days_out_of_order_or_too_many_are_refused(pit, query):
    answer = signed_in("601").get(f"/inspection/pack.xlsx?{query}")
    assert (answer.status_code, "within 92 days" in answer.text) == (400, True)


def test_a_compliance_officers_pack_is_no_fuller_than_a_visitors(pit):
    pit.start_day()
    hire_officer(pit)
    report(pit)
    assert "Suspicious activity" not in [each["register"] for each in sheet(pack("xlsx", "751"), "Registers")]
    refused = signed_in("751").get(f"/inspection/pack.xlsx?{DAYS}&register=Suspicious+activity")
    assert refused.status_code == 400


def test_a_manager_admits_a_visitor_who_signs_in_until_the_visit_ends(pit):
    visit("601", "/do/admit-visitor/").send(name="Neema Lema", organisation="The Board", days="2")
    assert Staff.objects.get(number="V1").visit_ends_at.date() == (pit.now + timedelta(days=2)).date()
    visitor, client = pit.admit_visitor(days=1), Client()
    token = Caller().client(visitor.number)

    def sign_in():
        client.post("/sign-in/", {"username": visitor.number, "password": PASSWORD})
        return client.get("/registers/").status_code

    assert (sign_in(), token.get("/api/v1/records/").status_code) == (200, 200)
    with journal.writing("test", by=None, now=pit.now):
        journal.put(visitor, visit_ends_at=pit.now + timedelta(seconds=1))
    pit.now += timedelta(seconds=1)
    assert client.get("/registers/").status_code == 302
    assert (sign_in(), token.get("/api/v1/records/").status_code) == (302, 401)
    end_lapsed_visits(pit.now)
    assert [each.active for each in Staff.objects.filter(number__startswith="V")] == [True, False]


def test_ending_a_visit_ends_its_session(pit):
    client = signed_in(pit.admit_visitor().number)
    visit("601", "/do/end-visit/?visitor=V1").send()
    assert client.get("/registers/").status_code == 302


def test_each_read_and_refusal_is_logged_and_nobody_elses(pit):
    pit.admit_visitor()
    client = signed_in("V1")
    for address in ("/registers/?form=fill", "/cases/", f"/inspection/pack.xlsx?{DAYS}"):
        client.get(address)
    Caller().get("V1", "records")
    signed_in("901").get("/registers/")
    assert list(VisitorRead.objects.order_by("pk").values_list("url", "was_refused")) == [
        ("/registers/?form=fill", False),
        ("/cases/", True),
        (f"/inspection/pack.xlsx?{DAYS}", False),
        ("/api/v1/records/", False),
    ]
    assert "/registers/?form=fill" in visit("601", "/inspection/reads/").text
    assert verify().findings == []


def test_a_visitor_signs_nothing_and_is_never_made_staff(pit):
    visitor = pit.admit_visitor()
    pit.open("AR1")
    with pytest.raises(Forbidden):
        pit.sign(pit.fill("AR1", {25: 20}, sign=False), "dealer", "V1")
    with pytest.raises(Refused):
        change_staff(pit.act("701"), staff=visitor, roles=["surveillance"])
    assert "Neema" not in visit("101", "/do/posting/?table=AR1").text


def test_every_link_that_a_visitor_is_shown_opens(pit):
    worked_day.play(pit)
    pit.admit_visitor()
    client, seen, to_try = signed_in("V1"), set(), ["/inspection/", "/search/?q=AR1"]
    with undrawn():
        while to_try:
            address = to_try.pop()
            # One address of each shape is enough, but each register has its own links.
            shape = (
                re.sub(r"\d+", "0", address) if "register=" in address else re.sub(r"\d+|=[^&]*", "", address)
            )
            if shape not in seen and address.startswith("/"):
                seen.add(shape)
                answer = client.get(address, follow=True)
                assert answer.status_code == 200, address
                if answer["Content-Type"].startswith("text/html"):
                    to_try += [urljoin(address, each) for each in Screen(client, answer).links]
    assert {"/keys/", "/licences/", "/records//"} <= {each.partition("?")[0] for each in seen}


@undrawn()
def test_a_visitors_copy_of_a_form_is_marked_and_leaves_the_house_its_first(pit):
    pit.admit_visitor()
    address = f"/records/{pit.open('AR1').pk}/pdf/"
    theirs, ours = (signed_in(number).get(address).text for number in ("V1", "101"))
    assert ("Visitor’s copy" in theirs, "Copy 1," in ours, "Reprint" in ours) == (True, True, False)
