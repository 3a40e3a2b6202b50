"""Who was where, when the clock has been wrong."""

from datetime import timedelta

from casino.records import journal
from casino.records.verification import verify
from tables.breaks import operations
from tables.floor.operations import post_staff
from tables.staffing.models import Skill

WRONG_BY = timedelta(days=300)


def post(shift, number):
    post_staff(shift.pit.act(), table=shift.pit.table("AR1"), dealer=shift.pit.person(number))


def test_the_list_is_followed_again_once_a_clock_that_ran_ahead_is_put_right(planned):
    planned.at(13, 5)
    operations.follow_break_list(planned.pit.now + WRONG_BY)
    for slot in range(3, 9):
        planned.at(12 + slot // 3, slot % 3 * 20 + 10)
        assert planned.dealer_at("AR1", 12 + slot // 3, slot % 3 * 20 + 10) == planned.holder("AR1", slot)
        assert planned.pit.table("AR1").dealer.number == planned.holder("AR1", slot)
    assert verify().findings == []


def test_someone_posted_under_a_clock_that_ran_ahead_is_found_from_when_it_is_put_right(shift):
    before = shift.dealer_at("AR1", 12, 0)
    shift.pit.now += WRONG_BY
    post(shift, "305")
    shift.at(13)
    assert (shift.dealer_at("AR1", 12, 30), shift.dealer_at("AR1", 13, 5)) == (before, "305")
    entry = journal.head().entry
    shift.at(13, 1)
    assert journal.head().entry == entry


def test_when_the_clock_steps_back_ten_minutes_the_last_dealer_posted_is_dealing(shift):
    shift.at(13)
    post(shift, "305")
    shift.at(12, 50)
    assert shift.dealer_at("AR1", 12, 52) == "305"


def test_a_posting_under_a_clock_that_is_behind_does_not_overrule_those_before_it(shift):
    shift.at(13)
    post(shift, "304")
    shift.at(14)
    shift.pit.click("AR1", 20)
    shift.pit.now -= WRONG_BY
    operations.follow_break_list(shift.pit.now)
    post(shift, "305")
    shift.at(15)
    assert (shift.dealer_at("AR1", 13, 30), shift.dealer_at("AR1", 14, 30)) == ("304", "305")


def test_a_game_last_dealt_in_the_future_is_dated_again_when_it_is_next_dealt(shift):
    for number in shift.dealers:
        shift.grade(number, "roulette", last_dealt=(shift.pit.now + WRONG_BY).date())
    shift.plan()
    shift.at(13, 5)
    dealt = Skill.objects.get(staff__number=shift.holder("AR1", 3), game="roulette").last_dealt
    assert dealt.isoformat() == "2026-03-14"
