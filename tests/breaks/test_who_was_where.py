from datetime import date

import pytest

from casino.records import journal
from casino.records.verification import verify
from casino.refusals import Refused
from tables.breaks import tasks
from tables.breaks.queries import status, who_was_where
from tables.floor import operations
from tables.floor.operations import post_staff
from tables.staffing.models import Skill
from tables.staffing.operations.duty import send_home
from tests.api.caller import signed_in
from tests.audit.desk import Desk, listed
from tests.breaks.night import Shift

DAY = date(2026, 3, 14)


@pytest.fixture
def dealt(shift):
    """AR1 is to be dealt by 301 from 12:00, by 302 from 12:40 and by 303 from 13:00."""
    shift.put("301", 0, "AR1", slots=2, reason="-")
    shift.put("302", 2, "AR1")
    shift.put("303", 3, "AR1", slots=2)
    shift.plan()
    return shift


def test_as_each_slot_begins_its_people_are_posted_and_that_is_kept(dealt):
    dealt.at(12, 20)
    dealt.at(12, 40)
    table = dealt.pit.table("AR1")
    assert (table.dealer.number, table.inspector.number) == ("302", dealt.holder("AR1+BJ1 insp", 2))
    dealt.at(13, 0)
    assert [dealt.dealer_at("AR1", *at) for at in ((11, 0), (12, 39), (12, 40), (13, 0))] == [
        None,
        "301",
        "302",
        "303",
    ]
    assert Skill.objects.get(staff__number="302", game="roulette").last_dealt == DAY
    assert verify().findings == []


@pytest.mark.usefixtures("_clock")
def test_the_task_catches_up_after_an_outage_and_otherwise_writes_nothing(dealt):
    dealt.pit.at(14, 13, 10)
    tasks.follow_break_list()
    assert [dealt.dealer_at("AR1", *at) for at in ((12, 39), (12, 40), (13, 0))] == ["301", "302", "303"]
    anchor = journal.anchor()
    tasks.follow_break_list()
    assert journal.anchor() == anchor


def test_a_change_in_mid_slot_dates_from_its_own_minute(dealt):
    dealt.pit.at(14, 12, 50)
    dealt.put("305", 2, "AR1", reason="302 was called away")
    assert [dealt.dealer_at("AR1", 12, minute) for minute in (49, 50)] == ["302", "305"]


def test_a_posting_by_hand_stands_to_the_end_of_its_slot(dealt):
    dealt.at(12, 45)
    pit, other = dealt.pit, dealt.holder("BJ1", 2)
    post_staff(pit.act(), table=pit.table("AR1"), dealer=pit.person(other))
    dealt.at(12, 50)
    assert (dealt.dealer_at("AR1", 12, 50), dealt.dealer_at("BJ1", 12, 50)) == (other, None)
    assert [(stray.employee.staff.number, stray.post) for stray in status.mismatches(dealt.night)] == [
        (other, "AR1")
    ]
    dealt.at(13, 0)
    assert dealt.dealer_at("AR1", 13, 0) == "303"


def test_staff_do_not_change_during_a_closing(dealt):
    dealt.at(12, 55)
    dealt.pit.write("AR1", "closing_sheet", dealt.pit.par("AR1"), "101")
    dealt.at(13, 1)
    assert dealt.pit.table("AR1").dealer.number == "302"
    assert "302" not in [dealt.dealer_at(table, 13, 1) for table in ("BJ1", "AR2")]
    for number, post in (("302", "break"), ("304", "AR1")):
        with pytest.raises(Refused, match="Grace Mrema stays at AR1"):
            dealt.put(number, 3, post, reason="Because")
    dealt.plan()
    assert dealt.holder("AR1", 3) == "302"


def test_those_named_on_an_unsigned_opening_are_kept_there(pit):
    shift = Shift(pit)
    shift.open_tables("AR1")
    shift.plan()
    shift.at(12, 5)
    pit.open("BJ1", sign=False, dealer=pit.person("305"))
    shift.plan()
    assert shift.holder("BJ1", 0) == "305"


def test_nobody_is_known_to_be_there_once_the_list_has_run_out(dealt):
    last = dealt.holder("AR1", 29)
    dealt.at(22, 1)
    assert dealt.dealer_at("AR1", 21, 59) == last
    assert (dealt.dealer_at("AR1", 22, 0), dealt.pit.table("AR1").dealer) == (None, None)


def test_minutes_dealt_come_from_the_postings(dealt):
    dealt.at(13, 30)
    table = dealt.pit.table("AR1").pk
    found = {
        row.staff: row.minutes
        for row in who_was_where.minutes_dealt(DAY, DAY, now=dealt.pit.now)
        if row.table == table
    }
    assert found == {
        dealt.pit.person(n).pk: minutes for n, minutes in (("301", 40), ("302", 20), ("303", 30))
    }


@pytest.mark.usefixtures("_clock")
def test_a_form_proposes_the_dealer_whom_the_list_has_at_the_table(dealt):
    dealt.at(12, 45)
    fill = dealt.pit.fill("AR1", {25: 20}, sign=False)
    dealt.pit.sign(fill, "pit_boss", "101")
    page = signed_in("101").get(fill.get_absolute_url(), {"place": "dealer"})
    assert page.context["pad"].names.chosen == "302"


def test_an_audited_round_that_names_no_dealer_finds_one_from_its_time(dealt):
    dealt.at(13, 10)
    rounds = [("12:30", ""), ("12:45", ""), ("12:46", "305"), ("11:00", "")]
    log = Desk(dealt.pit).audit(
        *(f"AR1,{n},2026-03-14 {at},{who},A,17,10,17,170" for n, (at, who) in enumerate(rounds))
    )
    assert listed(log, "dealer__number") == ["301", "302", "305", None]


@pytest.mark.usefixtures("_clock")
def test_postings_that_a_paper_closing_predates_are_struck_through(dealt):
    dealt.at(13, 10)
    pit = dealt.pit
    with journal.writing("close", by=None, now=pit.now):
        operations.add_posting(pit.table("AR1"), "closing", since=pit.now.replace(hour=12, minute=50))
    page = signed_in("501").get("/breaks/who-was-where/")
    shown = [
        (row.posting.dealer, row.is_superseded)
        for row in page.context["postings"]
        if row.posting.table.name == "AR1"
    ]
    assert shown[-3:] == [(pit.person("302"), False), (None, False), (pit.person("303"), True)]
    assert "Replaced by a later entry" in page.text


@pytest.mark.usefixtures("_clock")
def test_a_posting_of_someone_later_noted_as_gone_says_so(dealt):
    dealt.at(13, 10)
    pit = dealt.pit
    send_home(pit.act(), staff=pit.person("302"), at=pit.now.replace(hour=12, minute=30))
    page = signed_in("501").get("/breaks/who-was-where/")
    rows = [row for row in page.context["postings"] if row.posting.table.name == "AR1"]
    assert {row.posting.dealer.number for row in rows if row.away} == {"302"}
    assert "Grace Mrema was not at work" in page.text
