"""The gravest alerts come first, however many old ones are open."""

import re

import pytest
from django.db.models.signals import post_init

from casino.house.roles import MANAGERS
from casino.records import journal, levels, notices
from casino.records.models import Notice, NoticeStanding
from surveillance.log.operations import write_note
from tables.logbook.operations import report_incident
from tests.api.caller import Caller, signed_in
from tests.board.reading import links, text_of, words

pytestmark = pytest.mark.both_databases


def pile_up(count, kind, **columns):
    shared = {"kind": kind, "addressee_codes": "casino_manager duty_manager", "entry": 1, **columns}
    made = Notice.objects.bulk_create(Notice(text=f"Old {n}.", **shared) for n in range(1, count + 1))
    NoticeStanding.objects.bulk_create(NoticeStanding(notice=notice) for notice in made)


def report(pit, kind, account, **options):
    report_incident(pit.act("101"), kind=kind, account=account, signer=pit.signer("101"), **options)


def raise_exceptions(pit, *kinds):
    with journal.writing("test", by=None, now=pit.act().now):
        for kind in kinds:
            notices.raise_exception(kind, f"Of kind {kind}.", shift=pit.pit().shift)


@pytest.fixture
def notices_read():
    read = []

    def note(instance, **_):
        read.append(instance)

    post_init.connect(note, Notice)
    yield read
    post_init.disconnect(note, Notice)


@pytest.fixture
def buried(pit):
    pit.start_day()
    pile_up(5000, "high_colour", is_exception=False, at=pit.act().now)
    report(pit, "cheating", "Past posting on 17")
    return pit


@pytest.mark.slow
def test_after_5000_old_alerts_one_of_cheating_comes_first_and_the_rest_are_paged(buried, notices_read):
    first = words("701", "/waiting/")
    assert re.search(r"Notices 5,001 [^.]*\. Suspected cheating: Past posting on 17 Urgent Alert", first)
    assert re.findall(r"Old (\d+)\. Routine", first) == [str(n) for n in range(1, 50)]
    assert "Urgent: 1 alert or exception" in first
    assert len(notices_read) == 50

    second = "/waiting/" + links("701", "/waiting/")["Next"]
    assert re.findall(r"Old (\d+)\.", words("701", second)) == [str(n) for n in range(50, 100)]
    assert re.findall(r"Old (\d+)\.", words("701", "/waiting/?page=101")) == ["5000"]
    assert "1 urgent" in words("701", "/overview/")


def test_a_later_page_stays_up_when_it_refreshes(buried):
    page = signed_in("701").get("/waiting/?page=3").text
    assert re.search(r'hx-get="/waiting/\?page=3&amp;seen=', page)
    assert "?next=/waiting/%3Fpage%3D3" in page


def test_the_api_gives_the_gravest_first_and_by_pages_if_asked(buried):
    api = Caller()
    whole = api.get("701", "waiting")
    assert [each["level"] for each in whole["notices"]] == ["urgent", *["routine"] * 5000]
    second = api.get("701", "waiting", limit=3, page=2)
    assert [each["text"] for each in second["notices"]] == ["Old 3.", "Old 4.", "Old 5."]
    assert second["notice_count"] == whole["notice_count"] == 5001
    assert api.get("701", "waiting", limit=500, page=12)["notices"] == []
    api.get("701", "waiting", 400, limit=0)

    ranked = api.get("701", "notices", order="gravest", limit=2)
    following = api.client("701").get(ranked["next"]).json()
    assert [each["kind"] for each in ranked["results"]] == ["incident", "high_colour"]
    assert [each["text"] for each in following["results"]] == ["Old 2.", "Old 3."]
    assert [each["text"] for each in api.rows("701", "notices", limit=2)][1] == "Old 5000."
    (urgent,) = api.rows("701", "notices", level="urgent")
    assert api.post("701", "acknowledgements", notice=urgent["id"])["level"] == "urgent"
    api.get("701", "notices", 400, level="grave")


@pytest.mark.parametrize("limit", [1, 2, 3])
def test_pages_of_the_gravest_run_through_every_level_and_back(pit, limit, monkeypatch):
    monkeypatch.setattr(levels, "LOOKED_AT_TOGETHER", 1)
    pit.start_day()
    for kind in ("irregularity", "cheating", "irregularity", "cheating"):
        pile_up(1, "high_colour", is_exception=False, at=pit.act().now)
        report(pit, kind, "Seen at AR1")
    api = Caller()
    made = sorted(each["id"] for each in api.rows("701", "notices"))
    pages = api.pages("701", "notices", order="gravest", limit=limit)
    assert [made.index(each["id"]) for page in pages for each in page] == [3, 7, 1, 5, 0, 2, 4, 6]
    second = api.client("701").get(api.get("701", "notices", order="gravest", limit=limit)["next"]).json()
    assert api.client("701").get(second["previous"]).json()["results"] == pages[0]


def test_the_kind_on_the_form_tells_cheating_from_a_trifle_whatever_the_words(pit):
    pit.start_day()
    report(pit, "irregularity", "Suspected cheating")
    report(pit, "cheating", "A trifle", in_confidence=True)
    for kind in ("equipment", "cheating"):
        write_note(pit.act("501"), kind=kind, account="Seen on camera 4", tell_manager=True)
    with journal.writing("test", by=None, now=pit.act().now):
        notices.alert("from_an_older_release", "Long ago.", to=MANAGERS)
    assert [(each["kind"], each["level"]) for each in Caller().get("701", "waiting")["notices"]] == [
        ("incident", "urgent"),
        ("surveillance", "urgent"),
        ("incident", "important"),
        ("surveillance", "important"),
        ("from_an_older_release", "important"),
    ]


@pytest.mark.parametrize(("path", "most"), [("/overview/", 5), ("/days/2026-03-14/", 50)])
def test_other_lists_of_exceptions_are_gravest_first_and_paged_too(pit, notices_read, path, most):
    pit.start_day()
    pile_up(120, "void", is_exception=True, at=pit.act().now, day=pit.day(), shift=pit.pit().shift)
    raise_exceptions(pit, "drop_variance", "seal")
    notices_read.clear()
    shown = words("901", path)
    assert len(notices_read) == most
    assert re.search(
        r" 122 Of kind seal\. Urgent .* Of kind drop_variance\. Important .* Old 1\. Routine", shown
    )
    later = path + links("901", path)["Next"]
    assert re.search(r"Old (\d+)", words("901", later))[1] == str(most - 1)


def test_the_sign_off_asks_for_the_gravest_exception_first(pit):
    pit.open("AR1")
    pit.close("AR1")
    raise_exceptions(pit, "void", "seal")
    due = Caller().get("701", "days/2026-03-14/sign-off")["to_acknowledge"]
    assert (due[0]["level"], due[1]["level"], due[-1]["level"]) == ("urgent", "important", "routine")
    page = text_of(signed_in("701").get("/do/sign-off/?day=2026-03-14"))
    assert re.search(r"Urgent: Of kind seal\. Important: .* Routine: Of kind void\.", page)
