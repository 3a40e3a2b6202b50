"""Who works when: the rota, overlaid with what was noted on the day."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db.models import Max

from casino.house.models import Staff
from tables.staffing.letters import DAY, Calendar, Hours
from tables.staffing.models import Duty, RotaMonth

ROSTERED = "rostered"
# On duty only by assumption, in a house that keeps no rota and notes no arrivals.
ASSUMED = "assumed"
# Someone who is not on the rota and comes this close to the end of a shift has come for the next.
EARLY = timedelta(hours=1)
# How long before a rostered start an arrival counts as being for it.
EARLY_FOR_ROTA = timedelta(hours=4)


@dataclass(frozen=True)
class Spell:
    staff: Staff
    day: date
    # A `Duty.Status`, ROSTERED or ASSUMED.
    status: str
    starts: datetime
    ends: datetime
    rostered: Hours | None = None
    duty: Duty | None = None

    @property
    def label(self) -> str:
        if self.duty is None:
            return "On the rota"
        if self.status == Duty.Status.SICK and self.duty.arrived_at:
            return "Went home sick"
        return Duty.Status(self.status).label

    @property
    def hours(self) -> Hours | None:
        """When the break list may use them."""
        if self.duty is None or self.status in (Duty.Status.EXPECTED, Duty.Status.PRESENT):
            return self.starts, self.ends
        return (self.starts, self.ends) if self.duty.arrived_at else None

    @property
    def late(self) -> timedelta | None:
        """In whole minutes. None unless they were on the rota and were seen to arrive."""
        if not (self.rostered and self.duty and self.duty.arrived_at and self.duty.reported):
            return None
        return timedelta(minutes=max(0, (self.duty.arrived_at - self.rostered[0]).total_seconds() // 60))

    @property
    def worked(self) -> timedelta | None:
        """None while it is not known: they have not been seen to come, or to go."""
        if self.duty and self.duty.arrived_at:
            left = self.duty.left_at
            return left - self.duty.arrived_at if left and self.duty.reported else None
        return timedelta(0) if self.status in (Duty.Status.SICK, Duty.Status.ABSENT) else None


def spells(first: date, last: date, calendar: Calendar, staff: Staff | None = None) -> list[Spell]:
    """Those of these gaming days, in order of starting."""
    whose = {"staff": staff} if staff else {}
    duties = Duty.objects.filter(day__range=(first, last), **whose).exclude(status=Duty.Status.VOID)
    found = [spell_of(duty) for duty in duties.select_related("staff")]
    noted = {(spell.staff.pk, spell.day) for spell in found if spell.rostered}
    extra: dict[tuple[int, date], list[Duty]] = {}
    for spell in found:
        if spell.duty and not spell.rostered:
            extra.setdefault((spell.staff.pk, spell.day), []).append(spell.duty)
    months = RotaMonth.objects.filter(month__range=(first.replace(day=1), last), **whose)
    rows = list(months.select_related("staff"))
    last_days = _last_days([row.staff_id for row in rows if not row.staff.active], first)
    for row in rows:
        until = last if row.staff.active else min(last, last_days.get(row.staff_id, date.min))
        for day, letter in days_of(row, first, until):
            hours = None if (row.staff_id, day) in noted else calendar.hours(letter, day)
            if hours and not any(_answers(duty, hours) for duty in extra.get((row.staff_id, day), ())):
                found.append(Spell(row.staff, day, ROSTERED, *hours, rostered=hours))
    return sorted(found, key=lambda spell: (spell.starts, spell.staff.number))


def _answers(duty: Duty, hours: Hours) -> bool:
    """Whether a spell that was noted before the rota was written is the one that the rota means."""
    came = duty.arrived_at if duty.arrived_at and duty.reported else duty.due_from
    return hours[0] - EARLY_FOR_ROTA <= came < hours[1] and duty.due_until > hours[0] + EARLY


def _last_days(leavers: Sequence[int], first: date) -> dict[int, date]:
    """A leaver's rota stands up to the last day on which anything was noted for them."""
    noted = Duty.objects.filter(staff__in=leavers, day__gte=first).exclude(status=Duty.Status.VOID)
    return dict(noted.values_list("staff").annotate(Max("day")))


def spell_of(duty: Duty) -> Spell:
    start, end = duty.rostered_from, duty.rostered_until
    return Spell(
        duty.staff,
        duty.day,
        duty.status,
        duty.arrived_at or duty.due_from,
        duty.left_at or duty.due_until,
        (start, end) if start and end else None,
        duty,
    )


def days_of(row: RotaMonth, first: date = date.min, last: date = date.max) -> Iterator[tuple[date, str]]:
    letters = row.letters.split(",")
    wanted = range(max((first - row.month).days, 0), min((last - row.month).days + 1, len(letters)))
    return ((row.month + DAY * index, letters[index]) for index in wanted if letters[index])
