import base64
import io
import re
import zipfile
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from casino.house.models import Staff
from casino.house.roles import Role
from casino.records.operations import OperationContext
from casino.refusals import Invalid
from office.setup.imports import ImportStaff
from tests.accounts.tokens import api_of, browser_of
from tests.house import PIN
from tests.pages.posting import OWN_PIN
from tests.tabular.files import workbook

HEADER = ["Staff number", "Name", "Roles"]
CSV = 'Staff number,Name,Roles\nD17,Zoë Müller,"dealer, inspector"\n0418,Seán O\'Neil,pit_boss\n'
PEOPLE = [("D17", "Zoë Müller", {"dealer", "inspector"}), ("0418", "Seán O'Neil", {"pit_boss"})]


def read(house, content, *, by="701", as_shown=False):
    content = content.encode() if isinstance(content, str) else content
    preview = ImportStaff().preview(
        OperationContext(house.staff[by]), {"numbers_as_shown": as_shown}, "", content
    )
    if preview.refusal:
        raise preview.refusal
    return [(person.number, person.name, person.roles) for person in preview.found.people]


def test_a_list_reads_the_same_however_it_was_saved(house):
    semicolons = (
        "Staff number;Name;Roles\r\nD17;Zoë Müller;dealer, inspector\r\n0418;Seán O'Neil;pit_boss\r\n"
    )
    rows = [["D17", "Zoë Müller", "Dealer\nInspector"], [], ["0418", "Seán O'Neil", "Pit boss"]]
    files = [
        *(CSV.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")),
        CSV.replace("\n", "\r"),
        CSV.replace("ë", "e\u0308"),
        CSV.replace("0418", '"=""0418"""'),
        CSV + "\n,,\n" + ",".join(HEADER),
        "sep=;\n" + semicolons,
        "Pit staff, March\n\n" + semicolons.replace(";", "\t"),
        "No.,ROLE,Surname,First name, Staff No. ,Phone\n"
        "1,Croupier & Inspector,Müller,Zoë,D17,555\n2, PIT-BOSS ,O'Neil,Seán , 0418,\n",
        workbook(["Staff list"], [], HEADER, *rows, edit=lambda book: book.create_sheet("Notes", 0)),
    ]
    for content in files:
        assert read(house, content) == PEOPLE, content


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("01-Mar,Ann,dealer", "Cell A2: .* into the date 01-Mar"),
        ("3/1/2026,Ann,dealer", "Cell A2: .* into the date"),
        ("1.23E+11,Ann,dealer", "Cell A2: .* into the figure"),
        (",Ann,dealer", "Cell A2: Give a staff number"),
        ("310,,dealer", "Cell B2: Give a name"),
        ("310,#N/A,dealer", "Cell B2: .* a spreadsheet's error"),
        ("310,ZoÃ«,dealer", "Cell B2: .* garbled"),
        ("310,A\x00nn,dealer", "Cell B2: .* control character"),
        ("310,Ann,manager", "Cell C2: “manager” is not a role"),
        ("310,Ann,trainee dealer", "Cell C2: .* not a role"),
        ("310,Ann,dealer,inspector", "Row 2: This row has 4 cells, and the header 3"),
        ("310,Ann,duty manager", "Cell C2: Only a casino manager"),
        ("d1,Ann,dealer\nD1,Bo,dealer", "Cell A3: .* also in row 2"),
        ("101,Ann,dealer", "Cell A2: .* already Amina Juma"),
        ("0310,Ann,dealer\n311,Bo,dealer", "Cell A3: 311 may have lost leading zeros"),
    ],
)
def test_a_fault_is_named_by_its_cell(house, row, message):
    with pytest.raises(Invalid, match=message):
        read(house, f"{','.join(HEADER)}\n{row}\n", by="601")


def test_a_number_that_a_workbook_turned_into_a_date_is_never_guessed(house):
    with pytest.raises(Invalid, match=r"Cell A2: .* into the date 2026-08-05"):
        read(house, workbook(HEADER, [date(2026, 8, 5), "Ann", "dealer"]), as_shown=True)


def test_figures_stand_as_staff_numbers_until_something_suggests_lost_zeros(house):
    content = workbook(HEADER, [4471, "Ann", "dealer"])
    assert read(house, content)[0][0] == "4471"

    def draw_zeros(book):
        book.active["A2"].number_format = "000000"

    assert read(house, workbook(HEADER, [4471, "Ann", "dealer"], edit=draw_zeros))[0][0] == "004471"
    house.add_person("004470", Role.DEALER)
    with pytest.raises(Invalid, match="Cell A2: 4471 may have lost leading zeros"):
        read(house, content)
    assert read(house, content, as_shown=True)[0][0] == "4471"


def test_what_is_too_large_or_no_staff_list_is_refused_whole(house):
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(61 * 2**20))
    person = ["310", "Ann", "dealer"]
    files = {
        "empty": b"",
        "over 3 MB": bytes(3 * 2**20 + 1),
        "far more than it may": bomb.getvalue(),
        "far too large|far more": workbook(
            HEADER, person, edit=lambda book: book.active.cell(2**20, 2**14, "x")
        ),
        "cannot be read": workbook(HEADER, person)[:900],
        "each hold a staff list": workbook(
            HEADER, person, edit=lambda book: book.copy_worksheet(book.active)
        ),
        "more than 2,000 rows": ",".join(HEADER) + "\n1,Ann,dealer" * 2001,
        "Row 2: This line opens a quotation": 'Number,Name,Role\n310,"Ann,dealer\n311,"Bo",dealer',
        "No header": "310,Ann,dealer",
        "two columns": "Number,Name,Role,Role\n310,Ann,dealer,chipper",
        "nobody below": ",".join(HEADER),
    }
    for message, content in files.items():
        with pytest.raises(Invalid, match=message):
            read(house, content)


def test_the_page_adds_nobody_until_its_preview_is_confirmed_and_then_once(house):
    client, before = browser_of(house.staff["601"]), Staff.objects.count()
    upload = SimpleUploadedFile("staff.csv", (CSV + "101,Amina Juma,Pit boss\n").encode())
    preview = client.post("/setup/staff/import/", {"file": upload}, follow=True).text
    assert Staff.objects.count() == before
    for _ in range(2):
        sent = dict(re.findall(r'name="(_key|digest|seen|import)" value="([^"]+)"', preview)) | {OWN_PIN: PIN}
        done = client.post("/setup/staff/import/", sent, follow=True)
        assert "Added 2 people" in done.text
    assert Staff.objects.count() == before + 2


@pytest.mark.both_databases
def test_the_api_imports_everyone_or_nobody(house):
    api, before = api_of(house.staff["601"]), Staff.objects.count()

    def send(text, **more):
        return api.post("setup/staff-imports", file=base64.b64encode(text.encode()).decode(), **more)

    assert "Cell C4" in send(CSV + "D19,Ann,juggler\n").json()["errors"]["file"]
    assert api.post("setup/staff-imports", file="Zoë").status_code == 400
    preview = send(CSV, preview=True).json()
    assert Staff.objects.count() == before
    assert send(CSV).json() == preview | {"preview": False}
    assert [person["number"] for person in preview["added"]] == ["D17", "0418"]
    assert send(CSV).json()["already_there"] == 2
    assert Staff.objects.count() == before + 2


@pytest.mark.parametrize("row", [",Bo Chan,", ",Ada Total,Dealer"])
def test_a_person_with_no_number_is_not_taken_for_a_note_or_a_total(house, row):
    with pytest.raises(Invalid, match="Cell A4: Give a staff number"):
        read(house, CSV + row)
