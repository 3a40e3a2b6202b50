"""Reports through the pages and the API."""

import html
import re
from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from casino.records.models import Record
from office.reports import views
from office.reports.exports.files import KINDS, export
from office.reports.queries.days import DAYS_A_PAGE
from tests.browsing import assert_accessible, sign_in_as
from tests.reports.reading import data, signed_in, words
from tests.worked_day import SHIFT_COUNTS

API = "/api/v1/days/2026-03-14/report"
DAY = "/days/2026-03-14/"


@pytest.fixture
def auditor(client, house):
    return signed_in(client, house, "901")


def queries_of(client, path):
    with CaptureQueriesContext(connection) as captured:
        assert client.get(path).status_code == 200
    return len(captured)


def test_a_large_days_page_has_one_line_for_each_table(worked, auditor, monkeypatch):
    def lines():
        return auditor.get(DAY).text.count(">AR1</span></th>")

    assert lines() == 3, "two shifts and the day"
    monkeypatch.setattr(views, "MOST_LINES", 3)
    assert lines() == 1


def play(pit, on, *tables):
    pit.start_day(on)
    for table in tables:
        pit.open(table)
        pit.click(table, 100)
        pit.void(pit.fill(table, {100: 1}), by="401")
        pit.close(table)
        pit.put_to_bed(table)
        pit.soft_count(table, {100: 1})
    pit.sign_off(on)


@pytest.mark.slow
def test_the_api_and_the_pages_give_the_same_files_as_the_command(short_day, auditor):
    assert auditor.get(f"{API}/").json() == auditor.get(f"{DAY}report.json").json() == data(short_day)
    assert auditor.get(f"{API}/?shift=Late&revision=1").json()["shift"] == "Late"
    for kind in ("pdf", "csv"):
        by_api = auditor.get(f"{API}.{kind}", headers={"Accept": KINDS[kind]})
        assert by_api.content == auditor.get(f"{DAY}report.{kind}").content == export(short_day, kind=kind)
    book = auditor.get(f"{API}.xlsx?shift=early")
    assert book["Content-Disposition"] == 'attachment; filename="report-2026-03-14-early-r1.xlsx"'
    assert book["Content-Type"] == KINDS["xlsx"]


@pytest.mark.both_databases
def test_revisions_are_listed_with_their_anchors(short_day, auditor):
    export(short_day)
    listed = auditor.get("/api/v1/revisions/?day=2026-03-14").json()["results"]
    assert [(row["shift"], row["archived"]) for row in listed] == [
        ("Late", False),
        ("Early", False),
        (None, True),
    ]
    assert {row["anchor"] for row in listed} == {data(short_day)["anchor"]}
    assert len(auditor.get("/api/v1/revisions/?archived=false").json()["results"]) == 2


def test_a_bad_address_says_what_is_wrong(pit, auditor):
    pit.start_day()
    for path, status, text in [
        ("days/2026-02-30/report", 400, "is not a date"),
        ("days/2026-03-15/report", 404, "The latest is 2026-03-14"),
        ("days/2026-03-14/report?shift=Night", 404, "It has: Early, Late"),
        ("days/2026-03-14/report?revision=2", 404, "has no revision 2"),
        ("days/2026-03-14/report?revision=last", 400, "as a whole number, or leave it out"),
    ]:
        for address in (
            f"/{path.replace('report', 'report.csv')}",
            f"/api/v1/{path.replace('report', 'report/')}",
        ):
            response = auditor.get(address)
            assert (response.status_code, text in response.text) == (status, True), address
    assert "no filter “shfit”" in auditor.get(f"{API}/?shfit=Late").json()["detail"]
    assert auditor.get("/days/?until=soon").status_code == 400
    for path in ("/blank-forms/raffle/", f"/records/{10**30}/pdf/", f"/api/v1/records/{10**30}/pdf/"):
        assert auditor.get(path).status_code == 404


def test_a_form_prints_only_for_those_who_may_read_it(pit, client):
    pit.open("AR1")
    click, fill = pit.click("AR1", 300), pit.fill("AR1", {100: 1})
    signed_in(client, pit.house, "401")
    for prefix in ("", "/api/v1"):
        assert client.get(f"{prefix}/records/{click.pk}/pdf/").status_code == 403
        assert client.get(f"{prefix}{DAY}report.csv").status_code == 403
        assert "Fill 1" in words(client.get(f"{prefix}/records/{fill.pk}/pdf/").content)


@pytest.mark.slow
def test_queries_do_not_grow_with_tables_or_history(pit, auditor):
    def counts(on):
        return [
            queries_of(auditor, path) for path in ("/days/", f"/days/{on}/", f"/api/v1/days/{on}/report/")
        ]

    play(pit, date(2026, 3, 12), "AR1")
    few = counts("2026-03-12")
    for name in ("AR3", "AR4"):
        pit.house.add_table(name)
    play(pit, date(2026, 3, 13), "AR1")
    play(pit, date(2026, 3, 14), "AR1", "AR3", "AR4")
    assert counts("2026-03-14") == few


def test_the_days_are_paged_without_a_gap(pit, auditor):
    days = [date(2026, 2, 20) + timedelta(days=n) for n in range(DAYS_A_PAGE + 2)]
    for day in days:
        pit.start_day(day)
    first = auditor.get("/days/").text
    second = auditor.get("/days/" + re.search(r'href="(\?until=[^"]+)"', first)[1]).text
    assert re.findall(r'href="/days/([-\d]+)/"', first + second) == [str(day) for day in reversed(days)]
    assert "Earlier" not in second
    assert "/do/" not in first


@pytest.mark.slow
def test_each_figure_opens_the_forms_behind_it(worked, auditor):
    page = auditor.get(DAY).text
    for figure, form in [
        ("5,000.00", "Fill 3"),
        ("4,000.00", "Credit 1"),
        ("28,480.00", "Shift count 1"),
        ("7,500.00", "Soft count 2"),
        ("4,100,000", "Clicker entry 9"),
    ]:
        link = html.unescape(re.search(f'href="([^"]+)">{figure}<', page)[1])
        assert form in auditor.get(link).text, link


def test_a_day_says_what_stands_in_the_way_of_its_sign_off(pit, client):
    pit.open("AR1")
    page = signed_in(client, pit.house, "701").get(DAY).text
    assert "1 table is still open" in page
    assert f"{reverse('submission', args=['sign-off'])}?day=2026-03-14" in page


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_manager_finds_a_corrected_day_and_its_earlier_revision(new_page, site, pit, worked, scheme):
    pit.correct(Record.objects.get(form="shift_count", serial=1), SHIFT_COUNTS["AR1"] | {100: 119})
    page = new_page(color_scheme=scheme)
    sign_in_as(page, site, pit.house.staff["701"].account)
    page.goto("/days/")
    assert all(
        text in page.inner_text("table") for text in ("−413.50", "39.7%", "revision 2", "open exception")
    )
    assert_accessible(page)

    page.get_by_role("link", name="Sat 14 Mar 2026").click()
    assert_accessible(page)
    page.get_by_role("link", name="Early", exact=True).click()
    assert "+380.00" in page.inner_text("table")
    page.get_by_role("link", name="Revision 1").click()
    assert "+280.00" in page.inner_text("table")
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert download.value.suggested_filename == "report-2026-03-14-early-r1.csv"

    page.goto("/blank-forms/")
    assert_accessible(page)
