import io
from datetime import UTC, datetime

import pytest
from openpyxl import load_workbook
from pypdf import PdfReader

from casino.house.roles import Role
from casino.records import journal
from casino.records.models import SetupChange
from casino.records.operations import OperationContext
from office.analysis.exports import changes_in_brief
from office.setup.operations import staff
from tests import worked_day
from tests.analysis.history import bring_in
from tests.api.caller import Caller, signed_in
from tests.pit import ZONE


@pytest.fixture
def played(pit):
    worked_day.play(pit)
    bring_in(pit, "2026-03-02,=1+1,1000,100,USD", header="Date,Table,Drop,Win,Currency")
    staff.add_staff(pit.act("701"), number="999", name="<b>Zed</b>", roles=[Role.DEALER, Role.INSPECTOR])
    return pit


@pytest.mark.both_databases
def test_it_lists_exceptions_voids_by_person_changes_and_roles(played):
    report = Caller().get("901", "months/2026-03/report")
    for found, words in zip(report["exceptions"], worked_day.EXCEPTIONS, strict=True):
        assert all(word in found["text"] for word in words)
        assert found["acknowledged_by"] == "Neema Mwakyusa (701)"
    assert [(v["person"], v["voided"], v["own_forms_voided"]) for v in report["voids_by_person"]] == [
        ("Clara Nyerere (201)", 1, 1),
        ("Joyce Massawe (401)", 1, 0),
        ("Amina Juma (101)", 0, 1),
    ]
    assert report["setup_changes"][-1]["subject"].endswith("<b>Zed</b> (999)")
    assert all(change["at"].startswith("2026-03") for change in report["setup_changes"])
    assert report["staff"][-1] == {"number": "999", "name": "<b>Zed</b>", "roles": ["dealer", "inspector"]}
    assert Caller().get("901", "months/2026-02/report")["voids"] == []


def test_roles_are_as_they_were_at_the_end_of_the_month(pit):
    pit.start_day()
    manager = pit.person("701")
    with journal.writing("test", by=manager, now=(when := datetime(2026, 3, 1, 12, tzinfo=ZONE))):
        staff.add_staff(OperationContext(manager, now=when), number="999", name="Zed", roles=[Role.DEALER])
        journal.put(pit.person("301"), role_codes="inspector")
        journal.put(pit.person("302"), active=False)

    def roles(month):
        held = {one["number"]: one["roles"] for one in Caller().get("701", f"months/{month}/report")["staff"]}
        return [held.get(number) for number in ("701", "301", "302", "999")]

    assert roles("2026-02") == [["casino_manager"], ["dealer"], ["dealer"], None]
    assert roles("2026-03") == [["casino_manager"], ["inspector"], None, ["dealer"]]
    assert roles("2025-12") == [None] * 4


def test_the_workbook_has_numbers_as_numbers_and_text_as_text(played):
    book = load_workbook(io.BytesIO(signed_in("701").get("/overview/2026-03/report.xlsx").content))
    imported, counted = list(book["Days"].rows)[1:3]
    assert [cell.value for cell in imported] == [
        "2026-03-02",
        "=1+1",
        "other",
        "USD",
        1000,
        100,
        10,
        "imported",
    ]
    assert imported[1].data_type == "s"
    assert [cell.value for cell in counted][4:] == [11000, 3899, 35.4, "counted"]
    assert list(book["Totals"].values)[1][4:8] == (13850, -313.5, -2.3, "counted, imported")
    assert [book[name].max_row - 1 for name in ("Exceptions", "Voids", "Roles")] == [6, 2, 18]
    assert list(book["Set-up changes"].values)[-1][2].endswith("<b>Zed</b> (999)")


def test_every_heading_of_both_workbooks_is_in_words_and_is_used_once(played):
    for path in ("/overview/2026-03/report.xlsx", "/days/2026-03-14/report.xlsx?edition=managers"):
        book = load_workbook(io.BytesIO(signed_in("701").get(path).content))
        lists = [next(sheet.values) for sheet in book] + [[name for name, _ in book["Report"].values]]
        for headings in lists:
            assert [text for text in headings if "_" in text or not text[0].isupper()] == []
            assert len(set(headings)) == len(headings), headings
        assert "Hold %" in next(book["Totals"].values)


def test_a_day_of_setting_up_is_one_line_and_a_lone_change_is_spelt_out():
    def change(day, subject):
        return SetupChange(at=datetime(2026, 3, day, 12, tzinfo=UTC), by_name="Ann", subject=subject)

    lone = change(9, "Float 1")
    first, ninth = changes_in_brief([*(change(1, f"Table {n}") for n in range(300)), lone], UTC)
    assert (first["count"], first["listed"], first["by"]) == (300, [], "Ann")
    assert first["subjects"].endswith("Table 7 and 292 more")
    assert ninth["listed"] == [lone]


@pytest.mark.slow
def test_the_pdf_has_every_part(played):
    response = Caller().client("701").get("/api/v1/months/2026-03/report.pdf")
    text = " ".join(
        " ".join(page.extract_text() for page in PdfReader(io.BytesIO(response.content)).pages).split()
    )
    for words in ("−313.50‡", "2,540,000", "Voids by person", "Fill 2", "<b>Zed</b>", "Who holds which role"):
        assert words in text
    parts = ("Results in USD", "Win by day and table", "Exceptions", "Who holds which role", "Set-up changes")
    assert sorted(parts, key=text.index) == list(parts)
