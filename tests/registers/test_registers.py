import csv
import io
import re

import pytest
from openpyxl import load_workbook

from office.registers import exports, views
from tests import worked_day
from tests.api.caller import queries_for, signed_in
from tests.board.reading import links, text_of, words
from tests.logbook import desk


def listed(number, query=""):
    return re.findall(r'<a id="record-\d+"[^>]*>([^<]*)', signed_in(number).get(f"/registers/{query}").text)


def csv_rows(number, query=""):
    file = signed_in(number).get(f"/registers/export.csv{query}").content
    return list(csv.DictReader(io.StringIO(file.decode("utf-8-sig"), newline="")))


def workbook(number, query=""):
    return load_workbook(io.BytesIO(signed_in(number).get(f"/registers/export.xlsx{query}").content))


def everything(number):
    """All the text of the page and of both exports."""
    cells = [str(cell) for sheet in workbook(number) for row in sheet.values for cell in row]
    return " ".join([words(number, "/registers/"), str(csv_rows(number)), *cells])


@pytest.mark.both_databases
def test_a_register_is_filtered_by_day_table_person_and_serial(pit):
    worked_day.play(pit)
    slips = "?register=Fills+and+credits"
    assert listed("901", slips) == ["Fill 5", "Fill 4", "Credit 1", "Fill 3", "Fill 2", "Fill 1"]
    assert listed("901", f"{slips}&table=AR2&day=2026-03-14&person=&serial=") == ["Fill 5"]
    assert listed("901", f"{slips}&person=302") == ["Fill 4"]
    assert listed("901", f"{slips}&serial=1") == ["Credit 1", "Fill 1"]
    assert listed("901", f"{slips}&day=2026-03-15") == []
    assert [row["Serial"] for row in csv_rows("901", f"{slips}&form=fill&table=AR1")] == ["1", "2", "3"]
    assert signed_in("901").get(links("901", f"/registers/{slips}")["Credit"]).status_code == 200


def test_a_void_stays_in_its_book_struck_through_and_out_of_the_column_to_add_up(pit):
    pit.open("AR1")
    mistake = pit.fill("AR1", {100: 50})
    pit.void(mistake)
    pit.fill("AR1", {100: 5}, replaces=mistake)
    page = signed_in("401").get("/registers/?form=fill").text
    assert re.findall(r'<tr class="void">.*?>(Fill \d)<', page, re.DOTALL) == ["Fill 1"]
    columns = ("Status", "Amount", "Amount in effect", "Replaces", "Voided by")
    assert [tuple(row[name] for name in columns) for row in csv_rows("401", "?form=fill")] == [
        ("Void", "5000.00", "", "", "Void 1"),
        ("In effect", "500.00", "500.00", "Fill 1", ""),
    ]


def test_an_export_keeps_a_remark_as_text_and_an_amount_as_a_number(pit):
    pit.open("BJ1")
    pit.fill("BJ1", {"2.50": 73}, reason="=1+1")
    (row,) = csv_rows("901", "?form=fill")
    assert (row["Reason"], row["Amount"]) == ("'=1+1", "182.50")
    assert "Pit boss: Amina Juma (101); Cashier: Joyce Massawe (401)" in row["Signatures"]
    book = workbook("901", "?form=fill")
    cells = {heading.value: (cell.value, cell.data_type) for heading, cell in book["Records"].columns}
    assert (cells["Reason"], cells["Amount"], cells["Serial"]) == (("=1+1", "s"), (182.5, "n"), (1, "n"))
    assert list(book["Pieces"].values)[1][-3:] == (2.5, 73, 182.5)


def test_a_handover_too_long_for_one_cell_is_exported_whole(pit):
    pit.start_day()
    messages = [f"Message {n}: {'watch the wheel ' * 110}end {n}" for n in range(20)]
    for text in messages:
        desk.write(pit, text)
    pit.hand_over()
    (whole,) = (row["Details"] for row in csv_rows("901", "?form=handover"))
    assert len(whole) > 32_767
    assert all(text in whole for text in messages)
    row = dict(zip(*workbook("901", "?form=handover")["Records"].values, strict=True))
    assert row["Details"] + row["Details (continued)"] == whole
    assert row["Details"].endswith(" ")


def test_an_export_past_its_limit_is_refused_and_never_cut_short(pit, monkeypatch):
    monkeypatch.setattr(exports, "MAX_ROWS", 2)
    pit.open("AR1")
    for _ in range(2):
        pit.click("AR1", 100)
    assert len(csv_rows("901", "?form=click")) == 2
    pit.click("AR1", 100)
    refused = signed_in("901").get("/registers/export.csv?form=click")
    assert (refused.status_code, "at most 2 records" in text_of(refused)) == (400, True)


def test_older_pages_keep_the_filter_and_miss_nothing(pit, monkeypatch):
    monkeypatch.setattr(views, "PAGE_SIZE", 2)
    pit.open("AR1")
    for _ in range(4):
        pit.click("AR1", 100)
    older = links("901", "/registers/?form=click")["Older"]
    assert listed("901", "?form=click") + listed("901", older) == [f"Clicker entry {n}" for n in (4, 3, 2, 1)]
    assert "Older" not in links("901", f"/registers/{older}")


@pytest.mark.both_databases
def test_a_bad_filter_is_named_and_shows_no_records(pit):
    pit.open("AR1")
    for query in ("day=soon", "serial=x", f"serial={10**30}", "table=ZZ", "register=None", "before=²"):
        assert signed_in("901").get(f"/registers/?{query}").status_code == 400, query
        assert listed("901", f"?{query}") == []
    page = signed_in("901").get("/registers/?day=soon&serial=7")
    assert "Give a date like" in page.text
    assert 'value="7"' in page.text
    assert signed_in("901").get("/registers/export.xlsx?day=soon").status_code == 400


def test_a_blind_count_and_seals_in_place_are_in_no_register_or_export(pit):
    pit.record_seals("AR2", "904473", "904474")
    pit.open("AR1")
    pit.write("AR1", "closing_sheet", worked_day.CLOSINGS["AR1"], "101")
    seen = everything("701")
    for secret in ("20,599", "20599", "× 322", " 322 ", "904473"):
        assert secret not in seen
    pit.write("AR1", "chip_summary", worked_day.CLOSINGS["AR1"], "201")
    assert "× 322" in everything("701")


def test_staff_who_only_count_find_nothing_of_the_clicker(pit):
    pit.open("AR1")
    pit.click("AR1", 4321)
    pit.void(pit.click("AR1", 100))
    pit.close("AR1")
    pit.soft_count("AR1", {100: 40})
    assert listed("801") == ["Soft count 1"]
    assert csv_rows("801", "?form=click") == []
    assert not re.search("321|licker", everything("801"))


def test_the_journal_shows_its_anchor_to_oversight_alone(pit):
    sealing = pit.record_seals("AR1", "904471", "904472")
    assert re.search(rf"Anchor {sealing.entry}:[0-9a-f]{{64}} ", words("501", "/registers/journal/"))
    assert "904471" not in signed_in("701").get("/registers/journal/").text
    for number in ("101", "401", "801"):
        assert signed_in(number).get("/registers/journal/").status_code == 403


def test_queries_do_not_grow_with_history(pit):
    def measure():
        paths = ("", "journal/", "export.csv", "export.xlsx")
        return [queries_for(signed_in("901"), f"/registers/{path}") for path in paths]

    pit.open("AR1")
    pit.void(pit.fill("AR1", {25: 20}))
    before = measure()
    pit.open("AR2")
    for _ in range(3):
        pit.void(pit.fill("AR2", {1000: 20}))
    assert measure() == before
