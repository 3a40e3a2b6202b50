import io
import re
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook

from casino.records.models import Record
from casino.records.verification import verify
from casino.refusals import Forbidden, Refused
from office.reports.operations import import_results
from tests.analysis.history import batch, bring_in, csv, previewed
from tests.api.caller import Caller, signed_in
from tests.house import PIN
from tests.pages.posting import OWN_PIN

CLEAN = [(date(2025, 3, 4), "AR1", 125_050, -31_000), (date(2025, 3, 14), "BJ1", 200_000, 45_000)]


def read(content, **options):
    preview = previewed(content, **options)
    if preview.found is None:
        raise preview.refusal
    return preview.report.problems or [(row.date, row.table, row.drop, row.win) for row in preview.found.rows]


def listed():
    rows = Caller().rows("701", "daily-results", since="2025-03-01", until="2025-03-31")
    return [(row["date"], row["table"], row["win"], row["basis"]) for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        "Date,Table,Drop,Win\n2025-03-04,AR1,1250.50,-310\n2025-03-14,BJ1,2000,450",
        "Results\n\nGaming day;Table;Drop;Win\n04.03.2025;ar1;1.250,50;-310,00\n14.03.2025;BJ 1;2.000;450\n",
        'Table,Date,Win (Loss),Drop (USD)\nAR1,3/4/2025,($310),"$1,250.50"\nBJ1,3/14/2025,$450,"$2,000"',
        "Day,Date,Table,Drop,Win\nTue,4-Mar-25,AR1,1250.5,−310\nFri,14/03/2025,BJ1,2000,450\n,,Total,3250.5,140",
        'Date,Table,Drop,Win\n"Tuesday, March 4, 2025",AR1,1250.5,-310\n45730,BJ1,2000,450\n45730,AR1,,',
        "Date,Shift,Table,Drop,Win\n2025-03-04,Early,AR1,1000,90\n2025-03-04,Late,AR1,250.50,-400\n"
        "2025-03-14,,BJ1,2000,450",
    ],
)
def test_files_as_people_save_them(house, text):
    assert read(text.encode("utf-8-sig")) == CLEAN


def test_a_workbook_with_a_sheet_for_each_table(house):
    book, file = Workbook(), io.BytesIO()
    book.active.append(["Notes"])
    for day, table, drop, win in CLEAN:
        sheet = book.create_sheet(table)
        sheet.append(["Date", "Table", "Drop", "Win"])
        sheet.append([day, table, drop / 100, win / 100])
    book.save(file)
    assert read(file.getvalue()) == CLEAN
    assert "“Sheet” is left out" in previewed(file.getvalue()).report.notes[0]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("03/04/2025,AR1,1,1", "A3: “03/04/2025” could have the day or the month first"),
        ("2025-02-30,AR1,1,1", "A3: “2025-02-30” is not a date"),
        (",AR1,1,1", "A3: The date is missing"),
        ("2026-03-14,AR1,1,1", "only days from 1970 until before 14 March 2026"),
        ("2025-03-01,ar 1,1,1", "also given at Cell A2"),
        ("2025-03-02,,1,1", "B3: Give the table's name"),
        ("2025-03-02,OLD,1,1", "its currency is unknown"),
        ("2025-03-02,AR1,,1", "C3: The drop is missing"),
        ("2025-03-02,AR1,-5,1", "cannot be negative"),
        ("2025-03-02,AR1,5,lots", "D3: “lots” is not an amount"),
        ("2025-03-02,AR1,€5,1", "is in €, and not in USD"),
        ("2025-03-02,AR2,5.5,1", "more decimals"),
        ("2025-03-02,AR1,99999999999,1", "largest daily amount"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(pit, row, words):
    pit.start_day()
    (problem,) = read(csv("2025-03-01,AR1,1,1", row))
    assert words in problem


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (csv(), "no results"),
        (b"Date,AR1,AR2\n2025-03-01,1,2", "No header"),
        (b"Date,Table,Drop,Win,Win\n2025-03-01,AR1,1,2,3", "two columns"),
        (csv(*["1,AR1,3,4"] * 25_001), "25,000 rows"),
        (b"x" * (3 * 2**20 + 1), "over 3 MB"),
    ],
    ids=range(6),
)
def test_an_unusable_file_is_refused(house, content, words):
    with pytest.raises(Refused, match=words):
        read(content)


def test_the_options_settle_what_the_file_leaves_open(house):
    content = csv("03/04/2025,OLD,5000,100")
    options = {"currency": house.currencies["TZS"], "date_order": "month_first"}
    assert read(content, **options) == [(date(2025, 3, 4), "OLD", 5000, 100)]


def test_the_page_previews_imports_once_and_withdraws(pit):
    client, file = signed_in("701"), SimpleUploadedFile("2025.csv", csv("2025-03-04,AR1,1250.50,-310"))
    page = client.post("/overview/imports/", {"file": file}, follow=True).text
    assert ("Import 1 result<" in page, "−310.00" in page, listed()) == (True, True, [])
    form = dict(re.findall(r'name="(_key|digest|seen|import)" value="([^"]+)"', page)) | {OWN_PIN: PIN}
    assert [client.post("/overview/imports/", form).status_code for _ in range(2)] == [302, 302]
    assert listed() == [("2025-03-04", "AR1", "-310.00", "imported")]

    pit.void(Record.objects.get(form="result_import"), by="701")
    assert listed() == []
    assert "Withdrawn" in client.get("/overview/imports/").text
    bring_in(pit, "2025-03-04,AR1,1250.50,310")
    assert listed() == [("2025-03-04", "AR1", "310.00", "imported")]
    assert verify().findings == []


def test_the_routes_preview_and_import(pit):
    def send(route, *rows):
        file = SimpleUploadedFile("2025.csv", csv(*rows))
        client = Caller().client("601")
        return client.post(f"/api/v1/{route}/", {"file": file}, headers={"Idempotency-Key": "k"})

    good = "2025-03-04,AR1,1000,200"
    assert send("result-import-previews", good).json()["totals"][0]["win"] == "200.00"
    assert send("result-imports", good, "2025-03-05,AR1,x,1").status_code == 400
    assert listed() == []
    assert [send("result-imports", good).json()["serial"] for _ in range(2)] == [1, 1]
    assert "already holds 1 of these" in send("result-import-previews", good).json()["problems"][0]


def test_the_rules_are_checked_again_when_it_is_written(pit):
    first, second, late = (
        batch("2025-03-04,AR1,1,1"),
        batch("2025-03-04,AR1,2,2"),
        batch("2026-03-14,AR1,1,1"),
    )
    import_results(pit.act("701"), batch=first)
    with pytest.raises(Refused, match="Import of results 1 already holds"):
        import_results(pit.act("601"), batch=second)
    pit.start_day()
    with pytest.raises(Refused, match="before 14 March 2026"):
        import_results(pit.act("601"), batch=late)


def test_only_a_manager_imports_or_withdraws(pit):
    record = bring_in(pit, "2025-03-04,AR1,1,1")
    assert signed_in("501").post("/overview/imports/", {"digest": "x"}).status_code == 403
    with pytest.raises((Forbidden, Refused)):
        pit.void(record, by="501", sign=False)
    assert len(listed()) == 1


@pytest.mark.parametrize(
    "title",
    ["Euro Casino", "Limits:,$5-$500", "Max €1'000", "Shift:,ALL", "By:,Bob", "Pit R1", "Win by day (UTC)"],
)
def test_a_title_that_says_nothing_of_the_amounts_names_no_currency(house, title):
    text = f"{title}\nDate,Table,Drop,Win,Inspector\n2025-03-04,AR2,5000,900,Ron"
    assert read(text.encode()) == [(date(2025, 3, 4), "AR2", 5000, 900)]


def test_a_title_gives_its_currency_beside_the_limits(house):
    (problem,) = read(b"Limits $5-$500 (amounts in EUR)\nDate,Table,Drop,Win\n2025-03-04,AR1,5000,900")
    assert "given in EUR" in problem


def test_an_unfinished_result_is_not_taken_for_a_total_by_its_remark(house):
    (problem,) = read(b"Date,Table,Drop,Win,Remarks\n2025-03-04,AR1,,450,total blackout")
    assert "The drop is missing" in problem
