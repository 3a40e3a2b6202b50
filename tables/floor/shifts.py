"""Gaming days and their shifts come into being when a pit or a table first reaches them."""

from datetime import date, timedelta

from casino.house.models import Day, Shift, ShiftPattern
from casino.house.models.days import long_date
from casino.house.queries import clock_day
from casino.records import journal
from casino.refusals import Refused


def first_shift(on: date) -> Shift:
    """The first shift of a day, which is begun if it is new."""
    day = Day.objects.filter(date=on).first()
    if day is None:
        today = clock_day(journal.current().now)
        if on > today + timedelta(days=1):
            raise Refused(
                f"By the clock the gaming day is {long_date(today)}. {long_date(on)} cannot begin yet."
            )
        patterns = list(ShiftPattern.objects.filter(active=True))
        if not patterns:
            raise Refused("The house has no shifts. A manager adds them under Set-up.")
        day = journal.add(Day(date=on))
        for position, pattern in enumerate(patterns):
            journal.add(Shift(day=day, position=position, name=pattern.name, starts=pattern.starts))
    return day.shifts.order_by("position")[0]


def later_today(shift: Shift) -> Shift | None:
    return shift.day.shifts.filter(position__gt=shift.position).order_by("position").first()


def following(shift: Shift) -> Shift:
    return later_today(shift) or first_shift(shift.day.date + timedelta(days=1))


def name_following(shift: Shift) -> str:
    """In words, without beginning a day."""
    return str(later_today(shift) or f"the first shift of {long_date(shift.day.date + timedelta(days=1))}")
