"""Gaming days and their shifts come into being when a pit or a table first reaches them."""

from datetime import date, datetime, timedelta

from django.utils import timezone

from casino.house.models import Day, House, Shift, ShiftPattern, long_date
from casino.house.queries import clock_day, cut_over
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


def due_by(moment: datetime) -> list[Shift]:
    """The shifts of that gaming day and the one before that were due to have started by then, in order."""
    first, time, day = cut_over(), timezone.localtime(moment, House.get().zone).time(), clock_day(moment)
    recent = Shift.objects.filter(day__in=Day.objects.filter(date__range=(day - timedelta(days=1), day)))
    return [
        shift
        for shift in recent.select_related("day").order_by("day__date", "position")
        if shift.day.date < day or (shift.starts < first, shift.starts) <= (time < first, time)
    ]


def due_at(moment: datetime) -> Shift:
    """The shift that the pattern gives that time. Its day is begun if it is new."""
    first = first_shift(clock_day(moment))
    return max([first, *due_by(moment)], key=lambda shift: shift.order)


def name_following(shift: Shift) -> str:
    """In words, without beginning a day."""
    return str(later_today(shift) or f"the first shift of {long_date(shift.day.date + timedelta(days=1))}")
