"""A finished report never changes, and is archived once."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from django.db import connections

from casino.records import journal, notices, verification
from casino.records.models import Archive, Record, Revision
from casino.web import pdf_reports
from casino.web.pdf_workers import NotDrawn
from office.reports import operations, tasks
from office.reports.exports import printouts
from office.reports.exports.files import export
from office.reports.queries import days
from office.reports.queries.days import NoSuchReport, find_day, find_shift
from office.reports.queries.reports import build_report
from office.setup.operations.staff import change_staff
from tests.reports.reading import data, pages, sheet, words


def everything(day, revision):
    """All but the archived PDF is read again from the records, as is the page that the PDF is made of."""
    book = export(day, kind="xlsx", revision=revision)
    return [
        *(export(day, kind=kind, revision=revision) for kind in ("json", "csv")),
        *(sheet(book, name) for name in ("Tables", "Exceptions", "Forms", "Signatures", "Report")),
        printouts.report_printout(build_report(day, revision=revision)).html(),
    ]


@pytest.mark.both_databases
@pytest.mark.slow
def test_a_correction_makes_a_new_revision_and_leaves_the_earlier_one(pit, short_day):
    before, archived = everything(short_day, 1), export(short_day)
    pit.correct(pit.closing, pit.par("AR1") | {100: 103}, reason="Three chips were under the lid")

    assert everything(short_day, 1) == before
    assert export(short_day, revision=1) == archived
    assert data(short_day, revision=1)["totals"][0]["win"] == "200.00"
    latest = data(short_day)
    assert (latest["revision"], latest["totals"][0]["win"]) == (2, "500.00")
    first, *rest = pages(export(short_day))
    assert all(text in first for text in ("CORRECTED", "Revision 2", "under the lid", "Musa Shayo"))
    assert "Corrects Closing sheet 1" in " ".join(rest)


@pytest.mark.slow
def test_a_revision_shows_signatures_and_acknowledgements_as_they_were_then(pit, short_day):
    pit.soft_count(pit.boxes("AR1")[0], {100: 3}, replaces=soft_count(), reason="A note was stuck")
    waiting = pit.correct(pit.closing, pit.par("AR1") | {100: 103}, sign=False)
    pit.soft_count(pit.boxes("AR1")[0], {100: 4}, replaces=soft_count(), reason="And another")
    before = everything(short_day, 3)
    (unsigned,) = (form for form in data(short_day)["forms"] if form["id"] == waiting.pk)
    assert (unsigned["status"], unsigned["signatures"][0]["at"]) == ("pending", None)

    pit.finish(waiting)
    for notice in notices.open_notices().filter(is_exception=True):
        notices.acknowledge(pit.act("701"), notice=notice)
    assert everything(short_day, 3) == before


def soft_count():
    return Record.objects.in_effect().get(form="soft_count")


@pytest.mark.both_databases
@pytest.mark.slow
def test_later_changes_to_the_set_up_do_not_alter_a_finished_report(pit, short_day):
    before = everything(short_day, 1)
    for person in pit.house.staff.values():
        change_staff(pit.house.act, staff=person, name=f"Renamed {person.number}")
    pit.house.change(name="Grand", time_zone="Asia/Macau", paper="Letter")
    assert everything(short_day, 1) == before


def test_a_finished_report_keeps_the_number_format_of_its_time(pit, short_day):
    pit.house.change(number_format="1.234,56")
    assert "AR1 Early 26,700.00" in words(export(short_day))


def test_the_sweep_archives_each_due_report_once_and_the_pdf_served_is_that_one(pit, short_day):
    assert len(days.unarchived_revisions()) == 3
    tasks.sweep()
    head = journal.anchor()
    tasks.sweep()
    tasks.archive_report(Revision.objects.first().pk)

    assert (days.unarchived_revisions(), journal.anchor()) == ([], head)
    for archive in Archive.objects.all():
        assert export(short_day, shift=archive.revision.shift) == bytes(archive.pdf)
    assert verification.verify().ok


@pytest.mark.slow
def test_one_report_that_fails_does_not_hold_up_the_rest(pit, short_day, monkeypatch, caplog):
    lay_out = printouts.report_printout
    monkeypatch.setattr(
        printouts, "report_printout", lambda report, _: lay_out(report) if report.shift is None else 1 / 0
    )
    tasks.sweep()
    assert [archive.revision.shift for archive in Archive.objects.all()] == [None]
    assert "later sweep" in caplog.text


def test_a_report_that_fails_after_ten_minutes_leaves_the_worker_free_for_a_hundred(
    pit, short_day, monkeypatch
):
    minute, tried, slow = [0], [], Revision.objects.get(shift=None).pk

    def archive(revision):
        if revision == slow:
            tried.append(minute[0])
            minute[0] += 10
            raise NotDrawn("The PDF was not drawn within 600 s.")

    monkeypatch.setattr(tasks, "archive_report", archive)
    monkeypatch.setattr(tasks, "time", SimpleNamespace(monotonic=lambda: 60 * minute[0]))
    while minute[0] < 200:
        tasks.sweep()
        minute[0] += 5
    assert tried == [0, 110]


@pytest.mark.both_databases
@pytest.mark.slow
def test_two_workers_that_render_at_once_keep_one_pdf(transactional_db, pit, short_day, monkeypatch):
    both_have_rendered, render = threading.Barrier(2, timeout=120), pdf_reports.draw_if_changed

    def render_and_wait(*job):
        assert not journal.is_open()
        content = render(*job) + f"% {threading.get_ident()}\n".encode()
        both_have_rendered.wait()
        return content

    def work(revision):
        try:
            return operations.archive(revision)
        finally:
            connections.close_all()

    monkeypatch.setattr(pdf_reports, "draw_if_changed", render_and_wait)
    with ThreadPoolExecutor(2) as pool:
        one, other = pool.map(work, [Revision.objects.get(shift=None).pk] * 2)
    assert one == other == bytes(Archive.objects.get().pdf)
    assert verification.verify().ok


def test_without_pango_reports_stay_due(pit, short_day, no_pango):
    tasks.sweep()
    assert len(days.unarchived_revisions()) == 3


def test_a_report_that_does_not_exist_is_refused_with_what_does(pit):
    pit.start_day()
    with pytest.raises(NoSuchReport, match="No day has been signed off"):
        find_day()
    with pytest.raises(NoSuchReport, match="It has: Early, Late"):
        find_shift(pit.day(), "Night")
    with pytest.raises(NoSuchReport, match="provisional until"):
        export(pit.day(), kind="json", revision=1)
