"""Each blind figure is looked for in everything that each role can fetch: page, API, export and PDF."""

import io
import re
import zipfile
from urllib.parse import urlencode

import pytest
from pypdf import PdfReader

from casino.records.models import Record
from casino.web.fields import RecordField
from casino.web.submissions import SUBMISSIONS
from tests.api.caller import signed_in
from tests.disputes.desk import Desk
from tests.logbook import desk
from tests.whole.roles import PUBLIC
from tests.whole.tour import PEOPLE, TODAY, tour_of
from tests.whole.who_may import WHO_MAY

# Long runs of hex and the like hold any digits by chance.
NOISE = re.compile(r"[0-9A-Za-z_-]{20,}|\d\d:\d\d:\d\d\.\d+")


@pytest.fixture
def tour(pit):
    return tour_of(pit)


def text_of(response):
    body = b"".join(response.streaming_content) if response.streaming else response.content
    if body.startswith(b"%PDF"):
        return " ".join(page.extract_text() for page in PdfReader(io.BytesIO(body)).pages)
    if body.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(body)) as workbook:
            return " ".join(
                workbook.read(name).decode() for name in workbook.namelist() if "theme" not in name
            )
    return "" if response["Content-Type"].startswith("image/") else body.decode()


def everything(tour, role, records, table):
    """Every address that this role may read and that could tell of these records."""
    addresses = tour.addresses()
    found = [
        addresses[route].replace("2026-03-14", TODAY.isoformat()).replace("table=OPEN", f"table={table}")
        for route, roles in WHO_MAY.items()
        if roles is not PUBLIC
        and role in roles
        and not re.search("setup|add-|change-|pdf|blank|schema", route)
    ]
    found += [f"/board/tables/{tour.pit.table(table).pk}/", "/registers/export.xlsx"]
    found += [f"/days/{TODAY}/report.json"]
    found += [f"/{api}search/?q={words}" for api in ("", "api/v1/") for words in ("recount", "seal")]
    found += [f"/api/v1/months/{TODAY:%Y-%m}/report/"]
    for record in records:
        found += [f"/records/{record.pk}/", f"/sign/?records={record.pk}", f"/records/{record.pk}/do/void/"]
        found += [f"/api/v1/records/{record.pk}/", f"/api/v1/records/?form={record.form}"]
        found += [f"/registers/{end}?form={record.form}" for end in ("", "export.csv", "export.xlsx")]
        for entry in ("correct-count", "refuse-slip", "park-slip"):
            found.append(f"/do/{entry}/?record={record.pk}")
        found += [f"/do/{entry}/?table={table}&replaces={record.pk}" for entry in ("closing", "fill")]
    if role in ("casino_manager", "count_team"):
        found += [f"/days/{TODAY}/report.{kind}" for kind in ("xlsx", "pdf")]
        found += [f"/registers/export.{kind}?table={table}" for kind in ("csv", "xlsx", "pdf")]
        found += [f"/records/{record.pk}/pdf/" for record in records]
        found += [f"/registers/export.pdf?form={record.form}" for record in records]
        found += [*pages_given(tour, records[0], table), f"/overview/{TODAY:%Y-%m}/report.pdf"]
    return dict.fromkeys(found)


def pages_given(tour, record, table):
    """The page of every entry that takes a record, given this one, in case it starts from its figures."""
    subjects = tour.subjects()
    return [
        f"/do/{code}/?{urlencode(subjects[code] | {'table': table, name: record.pk})}"
        for code, entry in SUBMISSIONS.items()
        for name in (*entry.subject, *entry.carried)
        if isinstance(entry.Input().fields[name], RecordField)
    ]


def sightings(tour, secrets, records, table, roles=tuple(PEOPLE)):
    pattern = re.compile(r"(?<![\d.,])(?:" + "|".join(map(re.escape, secrets)) + r")(?!\d)")
    seen = set()
    for role in roles:
        client = signed_in(PEOPLE[role])
        for address in everything(tour, role, records, table):
            if pattern.search(NOISE.sub("", text_of(client.get(address)))):
                seen.add((role, address))
    return seen


def kinds(seen):
    """Which of the four ways out have shown it."""
    ways = {"api": "/api/", "export": "export", "pdf": "pdf", "page": "/records/"}
    return {next((way for way, mark in ways.items() if mark in address), "page") for _, address in seen}


@pytest.mark.parametrize(("sheet", "by"), [("closing_sheet", "101"), ("chip_summary", "201")])
def test_nobody_sees_a_closing_count_until_the_other_is_in(tour, sheet, by):
    pit = tour.pit
    count = pit.par("OPEN") | {25: 8317}
    # The pieces, their worth, and the sheet's total, as each is printed and as it is stored.
    secrets = ["8317", "8,317", "207,925", "207925", "229,625", "229625", "22962500"]
    first = pit.write("OPEN", sheet, count, by)
    assert sightings(tour, secrets, [first], "OPEN") == set()

    pit.write("OPEN", *(("chip_summary", count, "201") if by == "101" else ("closing_sheet", count, "101")))
    assert kinds(sightings(tour, secrets, [first], "OPEN", ["casino_manager"])) == {
        "page",
        "api",
        "export",
        "pdf",
    }


def test_a_second_counter_who_sends_zeros_cannot_read_the_first_sheet(tour):
    pit = tour.pit
    count = pit.par("OPEN") | {25: 8317}
    secrets = ["8317", "8,317", "207,925", "207925", "229,625", "229625", "22962500", "8713", "8,713"]
    # The result that it would give: 229,625 less a par of 26,700, with and without the 500 clicked.
    secrets += ["202,925", "202925", "203,425", "203425"]
    miscount = pit.write("OPEN", "closing_sheet", count | {25: 8713}, "101")
    zeros = pit.write("OPEN", "chip_summary", dict.fromkeys(count, 0), "201")
    first = pit.write("OPEN", "closing_sheet", count, "101", replaces=miscount)
    guess = pit.write("OPEN", "chip_summary", pit.par("OPEN"), "201", replaces=zeros, reason="It was 8713")
    assert sightings(tour, secrets, [first, miscount, zeros, guess], "OPEN") == set()

    pit.write("OPEN", "chip_summary", count, "201", replaces=guess)
    seen = sightings(tour, ["8713", "8,713"], [miscount], "OPEN", ["casino_manager"])
    assert kinds(seen) == {"page", "api", "export", "pdf"}


def test_the_count_team_never_sees_the_clicker_or_what_is_worked_out_from_it(tour):
    pit = tour.pit
    click = pit.click("OPEN", 73_900)
    pit.close("OPEN")
    secrets = ["73,900", "73900", "74,400", "74400", "7440000", "68,100", "68100"]
    address = f"/do/soft-count/?box={pit.boxes('OPEN')[0].pk}"
    for counting in ("801", "101", "601"):
        assert not any(
            secret in NOISE.sub("", text_of(signed_in(counting).get(address))) for secret in secrets
        )
    count = pit.soft_count("OPEN", {100: 63})
    assert sightings(tour, secrets, [click, count], "OPEN", ["count_team", "cashier"]) == set()
    assert kinds(sightings(tour, secrets, [click, count], "OPEN", ["casino_manager"])) == {
        *("page", "api", "export", "pdf")
    }


def test_nobody_sees_the_number_of_a_seal_that_is_in_place_even_in_a_remark(tour):
    pit, secrets = tour.pit, ["0583126", "0583127"]
    placing = pit.seal("SHUT", *secrets)
    half_right = pit.unseal("SHUT", secrets[0], "1111")
    remark = f"Seal no.{secrets[0]} looks worn, as {secrets[1]} did"
    message, dispute = desk.write(pit, remark), Desk(pit).open(table="OPEN", player_account=remark)
    Desk(pit).attach(dispute, name=f"{secrets[0]}.png", caption=remark)
    remarks = [
        message,
        dispute,
        desk.report(pit, "cheating", remark, table="OPEN"),
        desk.watch(pit, remark, tell_manager=True),
        pit.void(pit.fill("OPEN", {25: 20}), reason=remark),
        pit.hand_over(message=remark, sign=False),
    ]
    assert sightings(tour, secrets, [placing, half_right, *remarks], "SHUT") == set()
    case_pdf = signed_in("701").get(f"/disputes/{dispute.pk}/pdf/")
    assert "Seal no.•••••• looks worn" in text_of(case_pdf)

    pit.unseal("SHUT", *secrets)
    removal = Record.objects.filter(form="seal_removal").latest("pk")
    assert {"page", "api", "pdf"} <= kinds(
        sightings(tour, secrets, [placing, removal], "SHUT", ["casino_manager"])
    )
