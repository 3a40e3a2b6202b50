"""Finished days' results are kept as evidence, and never differ from what the forms give."""

from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from casino.records import guards, journal, revisions
from casino.records.models import Record
from casino.records.verification import verify
from floats.results.models import KeptResult, KeptRevision
from floats.results.queries.kept import daily_lines
from office.tasks import finish_upgrade
from tests.copies import played_once

pytestmark = pytest.mark.both_databases

FIRST, SECOND = date(2026, 3, 13), date(2026, 3, 14)


@played_once
def two_days(pit):
    """The float ends at par, so each day wins its drop: 100, and then 200. Returns the first's count."""
    counts = []
    for day, hundreds in ((FIRST, 1), (SECOND, 2)):
        pit.start_day(day)
        pit.open("AR1")
        pit.close("AR1")
        pit.put_to_bed("AR1")
        counts.append(pit.soft_count("AR1", {100: hundreds}))
    pit.sign_off(FIRST)
    pit.sign_off(SECOND)
    return counts[0]


def correct(pit, count):
    pit.soft_count(pit.boxes("AR1")[0], {100: 9}, replaces=count, reason="A bundle was missed")


def wins(as_of=None):
    return [line.win // 100 for line in daily_lines(FIRST, SECOND, as_of=as_of)]


def reads_forms(as_of=None):
    with CaptureQueriesContext(connection) as queries:
        wins(as_of)
    return any(f'"{Record._meta.db_table}"' in query["sql"] for query in queries)


def test_each_revision_keeps_its_own_results_and_no_form_is_read_for_them(pit):
    count = two_days(pit)
    signed = journal.head().entry
    correct(pit, count)
    assert (wins(signed), wins()) == ([100, 200], [900, 200])
    assert not reads_forms(signed)
    assert not reads_forms()
    assert verify().findings == []


@pytest.mark.parametrize(
    ("forgery", "finding"),
    [
        ("UPDATE kept_result SET win = 1 WHERE id = %s", "altered (win)"),
        ("DELETE FROM kept_result WHERE id = %s", "removed"),
    ],
)
def test_verify_finds_a_kept_result_that_has_been_tampered_with(pit, forgery, finding):
    two_days(pit)
    key = KeptResult.objects.earliest("pk").pk
    connection.check_constraints()
    with guards.lifted(), connection.cursor() as cursor:
        cursor.execute(forgery, [key])
        connection.check_constraints()
    assert verify().findings == [f"Kept result {key}: {finding}."]


def test_verify_finds_a_day_that_has_changed_without_a_revision(pit, monkeypatch):
    count = two_days(pit)
    monkeypatch.setattr(revisions, "_revise", lambda *_: None)
    correct(pit, count)
    assert verify().findings == ["13 March 2026: the kept result of AR1 is not what the forms give."]


def test_an_earlier_releases_days_are_read_from_their_forms_until_they_are_kept(pit, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(revisions, "_announce", lambda _: None)
        count = two_days(pit)
        signed = journal.head().entry
        correct(pit, count)
    assert (wins(), reads_forms()) == ([900, 200], True)
    finish_upgrade()
    assert (wins(signed), wins(), reads_forms()) == ([100, 200], [900, 200], False)
    anchor = journal.anchor()
    finish_upgrade()
    assert journal.anchor() == anchor
    assert verify().findings == []


def test_a_day_that_an_earlier_release_changed_without_a_revision_is_never_kept(pit, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(revisions, "_announce", lambda _: None)
        count = two_days(pit)
        signed = journal.head().entry
        earlier_release.setattr(revisions, "_revise", lambda *_: None)
        correct(pit, count)
    finish_upgrade()
    assert [each.revision.day.date for each in KeptRevision.objects.all()] == [SECOND]
    assert (wins(signed), wins()) == ([100, 200], [900, 200])
    assert verify().findings == []
