"""A lapsed licence is never posted, however someone would come to stand at a table."""

from datetime import timedelta

import pytest

from casino.records.verification import verify
from casino.refusals import Refused
from tables.breaks import operations
from tables.breaks.queries import status
from tables.breaks.queries.proposals import Move
from tables.floor.models import Posting
from tables.floor.operations import post_staff
from tests.api.caller import Caller
from tests.breaks.night import TABLES
from tests.licences.office import license_until
from tests.pages.posting import visit
from tests.pit import DAY, paper

YESTERDAY = DAY - timedelta(days=1)


def posted(since):
    """Everyone who has been at a table since that moment."""
    rows = Posting.objects.filter(since__gte=since).values_list(
        "dealer__number", "inspector__number", "chipper__number"
    )
    return {number for row in rows for number in row if number}


def post(pit, table="AR1", **people):
    people = {job: pit.person(number) for job, number in people.items()}
    return post_staff(pit.act(), table=pit.table(table), **people)


def test_the_planner_leaves_them_out_and_posts_those_with_none_recorded(pit, shift):
    for number in ("301", "201", "351"):
        license_until(pit, number, YESTERDAY)
    license_until(pit, "302", DAY)
    since = pit.now
    shift.plan()
    shift.at(21, 50)
    assert {cell for number in ("301", "201", "351") for cell in shift.rows[number]} == {"off"}
    assert posted(since + timedelta(seconds=1)) == {"302", "303", "304", "305", "202", "203"}
    assert shift.bare() == []


@pytest.mark.usefixtures("_clock")
def test_no_reason_puts_them_on_the_list_by_hand(pit, planned):
    license_until(pit, "301", YESTERDAY)
    with pytest.raises(Refused, match="has lapsed"):
        planned.put("301", 3, "AR1", reason="We are short")
    with pytest.raises(Refused, match="has lapsed"):
        planned.plan(move=Move(pit.person("301"), 3, "AR1", 1))
    assert "Faraji Said is not posted from 12:00" in visit("101", "/breaks/").text


@pytest.mark.both_databases
def test_one_suspended_after_the_list_was_made_is_stood_down_at_once(pit, planned):
    planned.at(13, 5)
    number = planned.holder("AR1", 3)
    planned.lock(number, next(s for s in range(5, 30) if planned.rows[number][s] in TABLES))
    license_until(pit, number, YESTERDAY)
    since = pit.now
    assert pit.table("AR1").dealer is None
    assert planned.dealer_at("AR1", 13, 2) == number
    assert f"{pit.person(number).name} has a lapsed licence, but is still on the list." in status.faults(
        planned.night
    )
    planned.at(15)
    planned.plan()
    assert planned.bare(9) == []
    planned.undo()
    planned.at(21, 50)
    assert number not in posted(since)
    assert verify().findings == []


@pytest.mark.parametrize("known_in_time", [True, False])
def test_one_that_runs_out_at_midnight_is_posted_until_then(pit, shift, known_in_time):
    pit.at(14, 22)
    start, midnight = pit.now, pit.now + timedelta(hours=2)
    if not known_in_time:
        shift.plan()
    license_until(pit, "301", DAY)
    if known_in_time:
        shift.plan()
    operations.follow_break_list(midnight + timedelta(hours=6))
    assert ("301" in posted(start), "301" in posted(midnight)) == (True, False)


def test_with_no_list_they_are_stood_down_at_midnight(pit, shift):
    license_until(pit, "301", DAY)
    post(pit, dealer="301", inspector="201")
    shift.at(23, 59)
    assert pit.table("AR1").dealer.number == "301"
    pit.at(15, 0)
    operations.follow_break_list(pit.now)
    assert (pit.table("AR1").dealer, pit.table("AR1").inspector.number) == (None, "201")
    before = Posting.objects.count()
    operations.follow_break_list(pit.now)
    assert Posting.objects.count() == before


@pytest.mark.usefixtures("_clock")
@pytest.mark.parametrize(("job", "number"), [("dealer", "302"), ("inspector", "202"), ("inspector", "102")])
def test_a_posting_by_hand_is_refused_until_it_is_renewed(pit, job, number):
    pit.open("AR1")
    license_until(pit, number, YESTERDAY)
    assert "has lapsed" in visit("101", "/do/posting/?table=AR1").send({job: number}).text
    assert "has lapsed" in Caller().send("101", "postings", {"table": "AR1", job: number}).text
    license_until(pit, number, DAY)
    assert getattr(post(pit, **{job: number}), job).number == number


def test_an_opening_cannot_name_them_and_their_signature_on_one_is_an_exception(pit):
    license_until(pit, "301", YESTERDAY)
    with pytest.raises(Refused, match="has lapsed"):
        pit.open("AR1", dealer=pit.person("301"))
    pit.open("AR1", sign={"dealer": "301", "inspector": "201"})
    assert posted(pit.now - timedelta(days=1)) == {"201"}
    assert [each.kind for each in pit.exceptions()] == ["unlicensed"]


def test_an_opening_from_paper_is_kept_as_an_exception(pit):
    license_until(pit, "301", YESTERDAY)
    pit.prepare("AR1")
    pit.at(14, 15)
    pit.open("AR1", act=pit.act(paper=paper("7", 14, 13)), dealer=pit.person("301"))
    assert pit.table("AR1").dealer is None
    assert "unlicensed" in [each.kind for each in pit.exceptions()]


def test_one_that_lapses_during_an_opening_does_not_hold_up_the_list(pit, shift):
    pit.house.add_table("AR3")
    opening = pit.open("AR3", sign=False, dealer=pit.person("305"))
    license_until(pit, "305", YESTERDAY)
    since = pit.now
    shift.plan()
    assert set(shift.rows["305"]) == {"off"}
    assert not [fault for fault in status.faults(shift.night) if "Person 305" in fault]
    pit.finish(opening)
    shift.at(14)
    assert "305" not in posted(since)
