"""What Print gives: one or two pages, signed on the first."""

from dataclasses import replace

import pytest

from casino.records.models import Notice
from casino.web import typesetter
from office.reports.exports import printouts
from office.reports.exports.files import export
from office.reports.queries import days
from office.reports.queries.days import ReportedException, find_shift
from office.reports.queries.reports import ReportChoice
from tests import worked_day
from tests.reports.reading import data, pages, signed_in, words

API = "/api/v1/days/2026-03-14/report"


def test_the_worked_day_is_one_page_of_results_exceptions_and_signatures(worked):
    (page,) = pages(export(worked, summary=True))
    assert "USD 12,850.00 −413.50 −3.2% 95.00 Counted" in page
    assert "TZS 6,390,000 2,540,000 39.7% 0 Counted" in page
    assert "11,000.00 3,899.00 35.4% counted" in page, "AR1's day"
    assert all(word in page for exception in worked_day.EXCEPTIONS for word in exception)
    assert all(n in page.split("Signatures")[1] for n in ("Amina Juma", "Baraka Mushi", "Neema Mwakyusa"))
    assert f"Journal {data(worked)['anchor']}" in page


@pytest.mark.slow
def test_each_revision_and_shift_has_its_own(pit, short_day):
    first = data(short_day)["anchor"]
    pit.correct(pit.closing, pit.par("AR1") | {100: 99})
    old, new = (words(export(short_day, summary=True, revision=number)) for number in (1, 2))
    assert ("USD 200.00 200.00 100.0%" in old, "USD 200.00 100.00 50.0%" in new) == (True, True)
    assert (first in old, "Revised by" in old, "Revised by" in new) == (True, False, True)
    late = words(export(short_day, summary=True, shift=find_shift(short_day, "Late")))
    assert all(text in late for text in ("Late shift report", "No table was opened"))


@pytest.mark.slow
def test_print_gives_it_and_the_api_only_when_asked(short_day, house, client):
    signed_in(client, house, "101")
    assert 'href="/days/2026-03-14/report.pdf?summary=1">Print<' in client.get("/days/2026-03-14/").text
    summary = client.get(f"{API}.pdf?summary=1")
    assert "report-2026-03-14-r1-summary.pdf" in summary["Content-Disposition"]
    assert "Opening sheet 1" not in words(summary.content)
    assert "Opening sheet 1" in words(client.get(f"{API}.pdf?summary=0").content)
    for path in (f"{API}.pdf?summary=perhaps", f"{API}.csv?summary=1"):
        refusal = client.get(path)
        assert (refusal.status_code, "“summary”" in refusal.json()["detail"]) == (400, True)
    assert client.get(f"{API}.pdf?summary=1&edition=managers").status_code == 403


@pytest.mark.slow
@pytest.mark.parametrize(("tables", "length"), [(3, 2000), (32, 100), (90, 2000), (200, 20)])
def test_any_day_fits_two_pages_of_letter_in_the_widest_font(worked, monkeypatch, tables, length):
    """The worked day, with its tables, its signatures and an exception many times over."""
    small = ReportChoice(worked, None, None).summary()
    rows = [
        replace(row, table=type(row.table)(pk=number, name=f"Table {number}"))
        for number, row in zip(range(tables), [*small.results.tables] * 100, strict=False)
    ]
    small.house.paper = "Letter"
    large = replace(
        small,
        results=replace(small.results, tables=rows),
        signed=sorted([*small.signed] * 20, key=lambda s: s.record.pk),
    )
    raised = [ReportedException(Notice(text=("Money Was Missing. " * 120)[:length]), None)] * 300
    monkeypatch.setattr(ReportChoice, "summary", lambda choice: large)
    monkeypatch.setattr(days, "acknowledged", lambda notices, as_of: raised)
    html = printouts.summary_printout(ReportChoice(worked, None, None)).html()
    first, second = pages(typesetter.render(html.replace('"Liberation Sans", Arial, Helvetica, ', ""), ())[0])
    assert all(
        text in first
        for text in ("Drop Win Hold Tips", "Money Was Missing", "Sign-off 1", "earlier handovers")
    )
    listed = f"{first} {second}".count("Not yet")
    assert (
        f"{300 - listed} more are in the full report, {300 - listed} of them"
        in f"{first} {second}".replace(" ,", ",")
    )


def test_too_many_adjustments_to_list_are_added_up(worked, monkeypatch):
    small = ReportChoice(worked, None, None).summary()
    row = {"currency": small.results.totals[0].currency, "amount": -7777_00}
    large = replace(small, pit=replace(small.pit, adjustments=replace(small.pit.adjustments, rows=[row] * 7)))
    monkeypatch.setattr(ReportChoice, "summary", lambda choice: large)
    said = words(export(worked, summary=True))
    assert all(text in said for text in ("paid at the cash desk: USD", "54,439.00", "leave them out"))
