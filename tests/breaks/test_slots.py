from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from casino.house.models import ShiftPattern
from casino.records import journal
from casino.refusals import Invalid
from office.setup.operations import house as settings
from tables.breaks.queries import schedules
from tables.breaks.slots import Span
from tests.house import FOUNDED, build_house

LOS_ANGELES = ZoneInfo("America/Los_Angeles")


def midnight_to_three(day):
    start, end = (datetime.combine(day, time(hour), LOS_ANGELES).astimezone(UTC) for hour in (0, 3))
    return Span(day, "Night", start, end)


def test_midnight_to_three_in_los_angeles_on_1_november_2026_is_twelve_slots():
    span = midnight_to_three(date(2026, 11, 1))
    assert [span.clock(slot, LOS_ANGELES) for slot in range(span.slots)] == [
        *("00:00", "00:20", "00:40", "01:00 PDT", "01:20 PDT", "01:40 PDT"),
        *("01:00 PST", "01:20 PST", "01:40 PST", "02:00", "02:20", "02:40"),
    ]


def test_the_same_hours_are_six_slots_when_the_clocks_go_forward():
    assert midnight_to_three(date(2026, 3, 8)).slots == 6


def test_a_house_s_own_shift_takes_in_the_extra_hour(db):
    house = build_house(time_zone="America/Los_Angeles")
    settings.add_shift(house.act, name="Night", starts=time(0))
    settings.add_shift(house.act, name="Dawn", starts=time(3))
    second_half_past_one = datetime(2026, 11, 1, 1, 30, fold=1, tzinfo=LOS_ANGELES).astimezone(UTC)
    span = schedules.find_span(second_half_past_one)
    assert (span.day, span.name, span.slots) == (date(2026, 10, 31), "Night", 12)
    assert span.slot_at(second_half_past_one) == 7


def test_a_shift_that_is_no_whole_number_of_slots_ends_in_a_short_one():
    span = Span(date(2026, 1, 5), "Odd", FOUNDED, FOUNDED + timedelta(minutes=50))
    assert (span.slots, span.start(3) - span.start(2)) == (3, timedelta(minutes=10))


def test_a_list_keeps_its_hours_when_the_shifts_are_changed_under_it(planned):
    with journal.writing("change", by=None, now=FOUNDED):
        journal.put(ShiftPattern.objects.get(name="Late"), starts=time(20))
    planned.at(21)
    span = schedules.find_span(planned.pit.now)
    assert (span.name, span.slots, schedules.neighbours(span)[1].starts_at) == ("Early", 30, span.ends_at)


@pytest.mark.parametrize(("day", "name"), [(date(2026, 3, 14), "Lunch"), (date.max, ""), (date.min, "")])
def test_an_unknown_shift_or_a_far_day_is_refused(pit, day, name):
    with pytest.raises(Invalid):
        schedules.find_span(pit.now, day, name)
