import io
import re
from datetime import date, time

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook
from playwright.sync_api import expect

from casino.house.models import Staff
from casino.house.queries import clock_day
from casino.records.operations import OperationContext
from casino.refusals import Invalid, Refused
from tables.staffing.imports import ImportRota
from tables.staffing.operations import rota as operations
from tables.staffing.queries.rota import Calendar, rota_rows
from tests.api.caller import Caller, signed_in
from tests.browsing import assert_accessible, sign_in_as

MARCH = date(2026, 3, 1)
WANTED = {"301": ["E", "L", "X"], "302": ["L", "", "H"]}


def written(days=3):
    return {row.staff.number: row.letters[:days] for row in rota_rows(MARCH) if any(row.letters)}


def read(content, month):
    preview = ImportRota().preview(
        OperationContext(Staff.objects.first()), {"month": month}, "rota.csv", content
    )
    if preview.found is None:
        raise preview.refusal
    return preview


def first_days(content):
    found = read(content if isinstance(content, bytes) else content.encode(), MARCH)
    assert found.refusal is None
    return {row.staff.number: letters[:3] for row, letters in found.found.rows}


def send(pit, letters, was=("", "", "")):
    key, rest = pit.person("301").pk, [""] * 28
    data = {f"was:{key}": ",".join([*was, *rest]), f"row:{key}": [*letters, *rest]}
    return signed_in("101").post("/rota/?month=2026-03", data)


def test_two_people_typing_in_one_row_lose_nothing(pit):
    send(pit, ["e", "", ""])
    send(pit, ["", "L", ""])
    assert written() == {"301": ["E", "L", ""]}
    clash = send(pit, ["X", "", "H"])
    assert (clash.status_code, written()) == (409, {"301": ["E", "L", ""]})
    assert "on 1 March 2026 to E" in clash.text
    assert 'value="X" data-saved="E"' in clash.text


def test_a_sheet_that_is_sent_twice_does_not_undo_a_later_change(pit, roster):
    browser, pk, rest = signed_in("101"), pit.person("301").pk, [""] * 30
    key = re.search(r'name="_key" value="([^"]+)"', browser.get("/rota/?month=2026-03").text)[1]
    sheet = {"_key": key, f"was:{pk}": "," * 30, f"row:{pk}": ["E", *rest]}
    browser.post("/rota/?month=2026-03", sheet)
    assert written(1) == {"301": ["E"]}
    roster({"301": ""}, MARCH)
    assert browser.post("/rota/?month=2026-03", sheet).status_code == 302
    assert written() == {}


@pytest.mark.parametrize("month", ["0001-01", "9999-12", "2026-13", "March"])
def test_a_month_that_is_far_off_or_misspelt_is_refused(pit, month):
    assert "like 2026-03" in Caller().get("101", "rota", 400, month=month)["detail"]
    assert signed_in("101").get("/rota/", {"month": month}).status_code == 400


def test_an_unknown_letter_is_named_with_its_cell(pit):
    assert "Faraji Said (301) on 2 March 2026: “Q” is not a rota letter" in send(pit, ["E", "Q", ""]).text
    assert written() == {}


def test_a_letter_that_is_still_to_be_worked_cannot_be_switched_off(pit, roster):
    roster({"301": "E"})
    with pytest.raises(Refused, match="has E on 14 March"):
        operations.set_letter(pit.house.act, letter="E", name="Early", active=False)
    with pytest.raises(Invalid, match="both times"):
        operations.add_letter(pit.house.act, letter="M", name="Middle", starts=time(16))
    Caller().post("601", "rota-letter-additions", letter="m", name="Middle", starts="16:00", ends="00:00")
    assert list(Calendar().letters) == ["E", "L", "X", "H", "M"]


@pytest.mark.parametrize(
    "content",
    [
        "Staff number,Name,1,2,3\n301,Faraji Said,E,L,X\n302,Grace Mrema,L,,H\n",
        "Rota for March 2026\n\nNo.;1;2;3;Total\n;Su;Mo;Tu;\nDealers;;;;\n"
        "301; e ;l;off;2\n302;Late;-;h;1\nSum;2;1;0;\n",
        'Name,01/03/2026,02/03/2026,03/03/2026\n"Said, Faraji",E,L,X\nGRACE MREMA,L,,H\n',
        "ID,2/28/2026,3/1/2026,3/2/2026,3/3/2026\n301,H,E,L,X\n302,H,L,,H\n",
        "Staff number,46082,46083,46084\n301,E,L,X\n302,L,,H\n",
        ",1,2,3\nStaff no,Sun,Mon,Tue\n301,E,L,X\n302,L,,H\n",
        "Staff #\tTue 3rd\tMon 2 Mar\t2026-03-01\n301\tX\tL\tE\n302\tH\t\tL\n".encode("utf-16"),
    ],
)
def test_a_rota_is_read_as_people_lay_it_out(pit, content):
    assert first_days(content) == WANTED


def test_a_workbook_gives_the_sheet_of_the_month(pit):
    book, file = Workbook(), io.BytesIO()
    for name, rows in (("February", {"301": ["H"] * 3}), ("March", WANTED)):
        sheet = book.create_sheet(name)
        for row in (
            ["Staff number", 1, 2, 3],
            *([int(number), *letters] for number, letters in rows.items()),
        ):
            sheet.append(row)
    book.save(file)
    assert first_days(file.getvalue()) == WANTED


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("301,,E,Q", "D2: “Q” is not a rota letter"),
        ("999,,E,E", "A2: nobody has the staff number “999”"),
        ("417,,E,E", "changed the zeros of 0417"),
        ("301,Grace Mrema,E,E", "301 is Faraji Said, but the row names Grace Mrema"),
        ("301,,E,E\n301,,L,L", "Rows 2 and 3 are both"),
        (",,E,E", "Row 2: This row has rota letters, but no staff number"),
    ],
)
def test_a_doubtful_row_is_named_and_never_guessed(pit, rows, problem):
    pit.house.add_person("0417", "dealer")
    assert problem in " ".join(read(f"Staff number,Name,1,2\n{rows}\n".encode(), MARCH).report.problems)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("301,E,L\n", "No header"),
        ("April\nNo,1,2\n301,E,L\n", "not the rota for March 2026"),
        ("No,2026-04-01,2026-04-02\n301,E,L\n", "not the rota for March 2026"),
        ("No,1,2,1\n301,E,L,E\n", "B1 and D1 are both day 1"),
    ],
)
def test_a_file_that_is_not_this_months_rota_is_refused(pit, content, message):
    with pytest.raises(Invalid, match=message):
        read(content.encode(), MARCH)


def test_the_exported_month_imports_again_over_the_api(pit, roster):
    roster({"301": "E", "302": "L"}, MARCH)
    saved = signed_in("301").get("/rota/month.csv?month=2026-03").content
    roster({"301": "", "303": "H"}, MARCH)
    caller = Caller()
    for _ in range(2):
        data = {"month": "2026-03", "file": SimpleUploadedFile("rota.csv", saved)}
        answer = caller.client("101").post("/api/v1/rota-imports/", data, headers={"Idempotency-Key": "k"})
        assert answer.json()["people"] == 2
    rows = caller.get("301", "rota", month="2026-03")["rows"]
    assert {row["staff"]: row["letters"][0] for row in rows if any(row["letters"])} == {
        "301": "E",
        "302": "L",
    }


def test_a_pit_boss_types_and_imports_the_rota_and_reports_someone_in_one_tap(pit, page, site):
    boss = pit.person("101")
    sign_in_as(page, site, boss.account)
    page.goto("/rota/?month=2026-03")
    page.get_by_label("Faraji Said, day 1", exact=True).click()
    page.keyboard.type("elx")
    expect(page.locator("[data-counts=L] td").nth(1)).to_have_text("1")
    assert_accessible(page)
    page.get_by_role("button", name="Save the rota").click()
    expect(page.get_by_text("The rota is saved.")).to_be_visible()
    page.get_by_role("link", name="Import").click()
    page.set_input_files(
        "#file", {"name": "a.csv", "mimeType": "text/csv", "buffer": b"No,1,2,3\n302,L,,H\n"}
    )
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Write 2 cells").click()
    expect(page.get_by_text("The rota is saved.")).to_be_visible()
    assert written() == WANTED

    act = OperationContext(boss)
    shifts = Calendar().shifts(today := clock_day(act.now))
    letter = "E" if act.now < shifts[0][1] else "L"
    cells = [operations.RotaCell(pit.person(number), today, letter) for number in ("301", "302", "303")]
    operations.write_rota(act, cells=cells)
    page.goto("/duty/")
    assert_accessible(page)
    page.get_by_role("button", name="Report Hamisi Ally").click()
    expect(page.get_by_role("row", name="Hamisi Ally").first).to_contain_text("On duty")
    page.get_by_role("link", name="Report several").click()
    page.get_by_role("button", name="Everyone due at").click()
    expect(page.get_by_text("3 on duty")).to_be_visible()
    page.goto("/grades/")
    assert_accessible(page)


def test_a_day_in_a_mistyped_century_is_refused(house):
    cells = [{"staff": "301", "day": "2926-03-14", "letter": "N"}]
    assert "Check the year" in Caller().post("101", "rota-changes", 400, cells=cells)["detail"]
