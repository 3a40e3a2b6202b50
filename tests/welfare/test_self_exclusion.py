"""A self-exclusion has a term and a signed form, and ends with a recorded interview."""

from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from casino.records import journal, players
from casino.records.models import Record
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from tables.players.models import Bar
from tables.players.operations import bars, book
from tests.api.caller import Caller, signed_in, signer
from tests.pages.posting import visit
from tests.pit import DAY
from tests.reports.reading import words
from tests.welfare.care import picture

JUNE = date(2026, 6, 30)


def warning(care, player):
    return players.warning(care.fresh(player), care.pit.now)


def listed():
    rows = Caller().rows("101", "self-exclusions")
    return [(row["until"], bool(row["form"]), row["signed"], row["may_end"]) for row in rows]


@pytest.fixture
def served(care, wong):
    """His term ended yesterday."""
    care.exclude(wong, DAY)
    care.pit.at(15, 12)
    return wong


def test_it_holds_before_its_form_which_is_printed_signed_and_attached(care, wong):
    with pytest.raises(Refused, match="is not self-excluded"):
        care.write_form(wong)
    care.exclude(wong, JUNE)
    assert warning(care, wong) == "Wong is self-excluded until 30 June 2026."
    assert listed() == [("2026-06-30", False, False, False)]
    link = next(link for link in visit("101", "/welfare/").links if "exclusion-form" in link)
    assert "Print this for the player to sign" in visit("101", link).sign("101").text
    form = Record.objects.get(form="exclusion_form")
    printed = words(signed_in("101").get(f"/records/{form.pk}/pdf/").content)
    assert ("until 30 June 2026" in printed, "the player, by hand" in printed.lower()) == (True, True)
    assert listed() == [("2026-06-30", True, False, False)]
    sent = {"record": form.pk, "file": SimpleUploadedFile("signed.jpg", picture())}
    Caller().client("101").post("/api/v1/attachment-uploads/", sent, headers={"Idempotency-Key": "k"})
    assert listed() == [("2026-06-30", True, True, False)]
    assert "Print this" not in visit("101", form).text


@pytest.mark.parametrize(("until", "why"), [(None, "it has no end"), (DAY, "comes after that day")])
def test_no_interview_ends_it_early(pit, care, wong, until, why):
    care.exclude(wong, until)
    pit.at(15, 11, 59)
    with pytest.raises(Refused, match=why):
        care.interview(wong)


@pytest.mark.both_databases
def test_after_its_term_it_holds_until_a_manager_has_interviewed_them(pit, care, served):
    care.merge(twin := care.add("Red hat"), served)
    assert warning(care, twin) == "Red hat is self-excluded until a return interview."
    assert "Wong" in visit("201", "/players/?barred").text
    with pytest.raises(Refused, match="ends with an interview"):
        bars.lift_bar(pit.act("601"), player=served, reason="He asked")
    with pytest.raises(Forbidden):
        care.interview(served, by="101")
    with pytest.raises(Invalid, match="Say what was said"):
        care.interview(served, account=" ")
    link = next(link for link in visit("601", served).links if "return-interview" in link)
    page, stale = visit("601", link), visit("701", link)
    page.sign("601", outcome="returns", account="In work again")
    assert (warning(care, served), warning(care, twin), listed()) == ("", "", [])
    assert "is not self-excluded" in stale.sign("701", outcome="stays_out", account="Not yet").text
    assert "Wong is no longer self-excluded" in visit("501", "/waiting/").text
    with pytest.raises(Refused, match="enter a new self-exclusion"):
        pit.void(Record.objects.get(form="return_interview"))
    assert verify().findings == []


def test_an_interview_leaves_a_bar_in_place(care, served):
    care.bar(served, until=JUNE)
    care.interview(served)
    assert warning(care, served) == "Wong is barred until 30 June 2026."


def test_they_may_stay_out_with_or_without_a_new_term(care, served):
    care.interview(served, "stays_out")
    assert listed() == [("2026-03-14", False, False, True)]
    for outcome, until in [("returns", JUNE), ("stays_out", DAY)]:
        with pytest.raises(Invalid):
            care.interview(served, outcome, until=until)
    said = {"outcome": "stays_out", "account": "Not yet", "until": "2026-06-30", "signer": signer("601")}
    Caller().post("601", "return-interviews", player=served.pk, **said)
    assert warning(care, served) == "Wong is self-excluded until 30 June 2026."
    assert listed() == [("2026-06-30", False, False, False)]


def test_voiding_a_mistyped_new_term_does_not_let_them_back(pit, care, served):
    care.interview(served, "stays_out", until=date(2062, 6, 30))
    wrong = {"exclusion": Bar.objects.latest("pk"), "reason": "Meant 2026", "signer": pit.signer("601")}
    pit.finish(bars.void_exclusion(pit.act("601"), player=served, **wrong))
    assert warning(care, served) == "Wong is self-excluded until a return interview."


def test_of_two_terms_the_longer_is_listed_and_takes_the_form(care, served):
    care.exclude(served, JUNE)
    care.write_form(served)
    assert listed() == [("2026-06-30", True, False, False)]
    with pytest.raises(Refused, match="comes after that day"):
        care.interview(served)


def test_an_upgrade_holds_those_still_running_and_not_those_that_had_run_out(pit, care):
    running, over, barred = (care.add(name) for name in ("Running", "Over", "Barred"))
    with journal.writing("an_earlier_release", by=None, now=pit.now):
        terms = [(running, "self_excluded", 14), (over, "self_excluded", 13), (barred, "barred", 14)]
        for player, kind, day in terms:
            journal.add(Bar(player=player, kind=kind, until=DAY.replace(day=day)))
            book.spread_bar(player.pk)
    bars.hold_earlier_exclusions(pit.now)
    anchor = journal.anchor()
    bars.hold_earlier_exclusions(pit.now)
    assert journal.anchor() == anchor
    pit.at(20, 12)
    assert [bool(warning(care, each)) for each in (running, over, barred)] == [True, False, False]
    assert verify().findings == []


def test_a_conversation_is_logged_with_its_outcome(care, wong):
    with pytest.raises(Invalid, match="Say what led to it"):
        care.talk(wong, concern=" ")
    said = {"concern": "<i>Nine hours", "outcome": "break", "signer": signer("101")}
    Caller().post("101", "welfare-conversations", player=wong.pk, **said)
    page = visit("901", "/welfare/")
    assert ("<i>Nine hours" in page.text, "Took a break" in page.text) == (True, True)
    assert "<i>Nine" not in page.html
    assert "Welfare conversation 1" in visit("901", wong).text


def test_one_who_asks_to_be_excluded_leads_straight_to_the_exclusion(care, wong):
    page = visit("101", f"/do/welfare-conversation/?player={wong.pk}&next=/welfare/")
    page.sign("101", concern="He asked", outcome="excluded").send(reason="He asked")
    assert warning(care, wong) == "Wong is self-excluded."
