"""A report is drawn again when it has changed, and only then. Here a drawing is its HTML."""

import os
import re
from datetime import timedelta

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext

from casino.house.kinds import Working
from casino.records import journal
from casino.web import pdf, pdf_cache
from office.reports.exports import printouts
from office.reports.exports.files import export
from office.reports.queries.days import find_shift
from office.reports.queries.reports import annex_of, build_report
from tests.logbook import desk
from tests.pit import DAY
from tests.reports.reading import signed_in


@pytest.fixture
def drawn(monkeypatch):
    made = []

    def as_html(html, enclosed):
        made.append(html)
        return html.encode(), set()

    monkeypatch.setattr(pdf, "_has_pango", [True])
    monkeypatch.setattr(pdf, "renderer", lambda worker: as_html)
    return made


@pytest.mark.parametrize("summary", [False, True])
def test_a_report_is_drawn_again_only_when_it_would_say_something_else(pit, drawn, summary):
    pit.open("AR1")
    first, anchor = export(pit.day(), summary=summary), journal.anchor()
    assert export(pit.day(), summary=summary) == first

    pit.at(14, 20)
    pit.house.add_currency("XTS", 0, {1: "#ffffff"}, 1000, [100])
    assert journal.anchor() != anchor
    assert (export(pit.day(), summary=summary), len(drawn)) == (first, 1)
    assert f"Journal {anchor}" in first.decode()

    pit.fill("AR1", {100: 37})
    second = export(pit.day(), summary=summary).decode()
    assert ("3,700.00" in first.decode(), "3,700.00" in second) == (False, True)
    assert f"Journal {journal.anchor()}" in second


def test_a_seal_number_in_a_remark_is_masked_once_that_seal_is_in_place(pit, drawn):
    pit.open("AR1")
    desk.report(pit, account="A tag marked 778812 was on the floor")
    assert b"778812" in export(pit.day())
    pit.record_seals("AR2", "778812")
    assert b"778812" not in export(pit.day())


def test_a_finished_report_is_read_again_only_when_the_seals_change(pit, drawn, monkeypatch):
    def edition():
        return export(pit.day(), annex=annex_of(pit.day()))

    read, lay_out = [], printouts.chosen_printout
    monkeypatch.setattr(printouts, "chosen_printout", lambda choice: read.append(choice) or lay_out(choice))
    pit.start_day()
    desk.report(pit, account="A tag marked 778812 was on the floor")
    provisional = edition()
    pit.sign_off()
    first = edition()
    assert (b"778812" in first, b"revision 1" in first, b"revision 1" in provisional) == (True, True, False)

    pit.at(15, 13)
    pit.start_day(DAY + timedelta(days=1))
    desk.report(pit, account="A chip fell")
    assert (edition(), len(read)) == (first, 2)

    pit.record_seals("AR2", "778812")
    assert b"778812" not in edition()


def test_no_edition_is_given_in_place_of_another(pit, drawn):
    pit.open("AR1")
    day = pit.day()
    choices = [{}, {"summary": True}, {"shift": find_shift(day, "Early")}, {"annex": annex_of(day)}]
    files = [export(day, **choice) for choice in choices]
    assert len(set(files)) == len(choices)
    assert [b"not for pit" in file for file in files] == [False, False, False, True]
    assert [export(day, **choice) for choice in choices] == files
    export(day, blind=True)
    assert len(drawn) == len(choices) + 1, "a reader with a till to count is never given another's"


def test_an_open_months_report_is_drawn_once(short_day, client, house, drawn):
    signed_in(client, house, "701")
    first, second = (client.get("/api/v1/months/2026-03/report.pdf").content for _ in range(2))
    assert (first, len(drawn)) == (second, 1)
    assert b"Monthly report" in first


def test_a_report_reads_nothing_that_can_change_outside_the_journal(worked):
    """That is why it cannot have changed while the journal has not grown."""
    with CaptureQueriesContext(connection) as captured:
        build_report(worked)
    read = {name for query in captured for name in re.findall(r'(?:FROM|JOIN) "?(\w+)', query["sql"])}
    assert "record" in read
    assert read & {model._meta.db_table for model in apps.get_models() if issubclass(model, Working)} == set()


def test_only_the_latest_are_kept_and_none_that_is_too_large():
    for number in range(pdf_cache.SLOTS + 1):
        pdf_cache.put(f"report {number}", number)
    pdf_cache.put("large", bytes(pdf_cache.SLOT_BYTES))
    pdf_cache.put("report 5", "again")
    assert [pdf_cache.get(key) for key in ("report 0", "report 1", "report 5", "large")] == [
        None,
        1,
        "again",
        None,
    ]


def test_what_is_replaced_is_wiped_and_what_is_half_written_is_not_served():
    pdf_cache.put("report", "a long one, which ends in a player's name")
    pdf_cache.put("report", "short")
    start = pdf_cache._memory.find(b"short", 0)
    assert b"player" not in pdf_cache._memory[start : start + 100]
    pdf_cache._memory[start] = ord("S")
    assert pdf_cache.get("report") is None


def test_a_report_drawn_in_one_of_gunicorns_workers_is_kept_for_all():
    if not (child := os.fork()):
        pdf_cache.put("report", "from another")
        os._exit(0)
    os.waitpid(child, 0)
    assert pdf_cache.get("report") == "from another"
