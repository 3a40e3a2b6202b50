"""Who works when: the rota overlaid with what was noted on the day, and the crews and hours that follow."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise
from statistics import multimode
from typing import Any

from django.db.models import Max, QuerySet
from django.dispatch import receiver

from casino import planner
from casino.house import rows
from casino.house.models import House, Staff, long_date
from casino.house.queries import active_staff, on_duty_requested
from casino.house.roles import PIT_STAFF
from casino.refusals import Invalid, Refused
from tables.staffing.models import TABLE_STAFF, Duty, DutyNote, RotaMonth
from tables.staffing.queries.grades import RUSTY_AFTER, Ability, abilities
from tables.staffing.queries.rota import DAY, Calendar, Hours, by_job, days_of

Status = Duty.Status

ROSTERED = "rostered"
# On duty only by assumption, in a house that keeps no rota and notes no arrivals.
ASSUMED = "assumed"
# Someone who is not on the rota and comes this close to the end of a shift has come for the next.
EARLY = timedelta(hours=1)
# How long before a rostered start an arrival counts as being for it.
EARLY_FOR_ROTA = timedelta(hours=4)
# Someone a few minutes late still takes the slot in which they arrive.
GRACE = timedelta(minutes=5)
LONGEST_SPELL = timedelta(hours=24)
# Someone still shown on duty this long after their hours was never signed out.
FORGOTTEN_AFTER = timedelta(hours=4)
MOST_DAYS = 92
_MINUTE = timedelta(minutes=1)


@dataclass(frozen=True)
class Spell:
    """One person's hours on one gaming day, as the rota has them or as a `Duty` notes them."""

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
        if self.status == Status.SICK and self.duty.arrived_at:
            return "Went home sick"
        return Status(self.status).label

    @property
    def has_come(self) -> bool:
        return bool(self.duty and self.duty.arrived_at)

    @property
    def is_awaited(self) -> bool:
        return self.status in (ROSTERED, Status.EXPECTED)

    def may_report(self, at: datetime, within: timedelta = EARLY_FOR_ROTA) -> bool:
        """Whether an arrival at this moment, up to `within` early, would be for this spell."""
        begins = self.rostered[0] if self.rostered else self.starts
        return not self.has_come and begins - within <= at < self.ends

    @property
    def hours(self) -> Hours | None:
        """When the break list may use them."""
        if self.duty is None or self.status in (Status.EXPECTED, Status.PRESENT):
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
        return timedelta(0) if self.status in (Status.SICK, Status.ABSENT) else None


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


def spells(first: date, last: date, calendar: Calendar, staff: Staff | None = None) -> list[Spell]:
    """The spells of these gaming days, earliest first. A noted one takes the place of the rota's."""
    whose = {"staff": staff} if staff else {}
    duties = Duty.objects.filter(day__range=(first, last), **whose).exclude(status=Status.VOID)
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
            if hours and not any(
                _is_rostered_spell(duty, hours) for duty in extra.get((row.staff_id, day), ())
            ):
                found.append(Spell(row.staff, day, ROSTERED, *hours, rostered=hours))
    return sorted(found, key=lambda spell: (spell.starts, spell.staff.number))


def _is_rostered_spell(duty: Duty, hours: Hours) -> bool:
    """Whether a spell that was noted before the rota was written is the one that the rota means."""
    came = duty.arrived_at if duty.arrived_at and duty.reported else duty.due_from
    return hours[0] - EARLY_FOR_ROTA <= came < hours[1] and duty.due_until > hours[0] + EARLY


def _last_days(leavers: Sequence[int], first: date) -> dict[int, date]:
    """A leaver's rota stands up to the last day on which anything was noted for them."""
    noted = Duty.objects.filter(staff__in=leavers, day__gte=first).exclude(status=Status.VOID)
    return dict(noted.values_list("staff").annotate(Max("day")))


def roll(day: date, now: datetime, calendar: Calendar) -> list[Spell]:
    """A gaming day's spells, senior jobs first. Today's include any still open from another day."""
    found = spells(day, day, calendar)
    if day == calendar.day_of(now):
        found += map(spell_of, on_duty().exclude(day=day))
    return sorted(found, key=lambda spell: by_job(spell.staff))


def notes_of(day: date) -> list[DutyNote]:
    return list(DutyNote.objects.filter(duty__day=day).select_related("by", "duty__staff").order_by("-pk"))


def due_now(now: datetime) -> list[Spell]:
    """The spells that have yet to be reported for, and that may be now."""
    calendar = Calendar()
    today = calendar.day_of(now)
    return [s for s in spells(today - DAY, today + DAY, calendar) if s.is_awaited and s.may_report(now)]


def on_duty() -> QuerySet[Duty]:
    return Duty.objects.filter(status=Status.PRESENT).select_related("staff")


@receiver(on_duty_requested)
def numbers_on_duty(**_: object) -> list[str]:
    return [number for (number,) in _present()]


@rows.prepared
def _present() -> QuerySet[Any]:
    return Duty.objects.filter(status=Status.PRESENT).order_by().values_list("staff__number")


def off_duty() -> list[Staff]:
    others = active_staff().exclude(pk__in=on_duty().values("staff"))
    return sorted((staff for staff in others if staff.holds(PIT_STAFF)), key=by_job)


def current_duty(staff: Staff) -> Duty | None:
    return on_duty().filter(staff=staff).first()


def current_duties() -> dict[int, Duty]:
    """By staff id."""
    return {duty.staff_id: duty for duty in on_duty()}


def is_dated_ahead(duty: Duty, now: datetime) -> bool:
    """Their arrival was noted while the clock was too far ahead for its time to mean anything."""
    return duty.arrived_at is not None and duty.arrived_at > now + FORGOTTEN_AFTER


def is_forgotten(duty: Duty, at: datetime) -> bool:
    return at >= duty.due_until + FORGOTTEN_AFTER


def awaited_duty(staff: Staff, at: datetime, *, within: timedelta) -> Duty:
    return awaited_duties([staff], at, within=within)[0]


def awaited_duties(people: Sequence[Staff], at: datetime, *, within: timedelta) -> list[Duty]:
    """The spell that each has yet to arrive for. It is not saved if nothing has been noted about it."""
    for staff in people:
        if not staff.holds(PIT_STAFF):
            raise Refused(f"{staff} is not one of the pit's staff.", field="staff")
    calendar = Calendar()
    day, found = calendar.day_of(at), dict[Staff, Duty]()
    for spell in spells(day - DAY, day + DAY, calendar, people[0] if len(people) == 1 else None):
        if spell.may_report(at, within):
            found.setdefault(spell.staff, spell.duty or _from_rota(spell))
    moment = at + min(EARLY, within)
    day = calendar.day_of(moment)
    start, end = next(hours for hours in calendar.shifts(day) if moment < hours[1])
    if any(each not in found for each in people):
        end = _finish_by_rota(spells(day - DAY, day + DAY, calendar), (start, end), after=at)
    return [found.get(each) or Duty(staff=each, day=day, due_from=start, due_until=end) for each in people]


def _finish_by_rota(found: Sequence[Spell], shift: Hours, *, after: datetime) -> datetime:
    """The commonest rostered finish of this shift's table staff that is still to come, or the shift's end."""
    rostered = [spell.rostered for spell in found if spell.rostered and spell.staff.holds(TABLE_STAFF)]
    ends = [
        end for start, end in rostered if end > after and shift[0] <= start + (end - start) / 2 < shift[1]
    ]
    return max(multimode(ends), default=shift[1])


def missed_duty(staff: Staff, day: date | None, now: datetime) -> Duty:
    """The spell that they are late for or will miss: that day's, or else the one under way or the next."""
    if day is not None:
        if duty := _unworked(staff, day, Calendar()):
            return duty
        raise Refused(f"{staff} is not on the rota for {long_date(day)}, or has already come for it.")
    if (duty := current_duty(staff)) and not is_forgotten(duty, now) and not is_dated_ahead(duty, now):
        raise Refused(f"{staff} has reported for duty. Send them home, or strike that out.")
    return awaited_duty(staff, now, within=LONGEST_SPELL)


def _unworked(staff: Staff, day: date, calendar: Calendar) -> Duty | None:
    waiting = (s for s in spells(day, day, calendar, staff) if not s.has_come)
    return next((spell.duty or _from_rota(spell) for spell in waiting), None)


def _from_rota(spell: Spell) -> Duty:
    return Duty(
        staff=spell.staff,
        day=spell.day,
        rostered_from=spell.starts,
        rostered_until=spell.ends,
        due_from=spell.starts,
        due_until=spell.ends,
    )


def overlapping_duty(duty: Duty, start: datetime, end: datetime) -> Duty | None:
    """Another spell that the same person worked between these times."""
    others = Duty.objects.filter(staff=duty.staff, arrived_at__lt=end).exclude(pk=duty.pk or 0)
    return (
        (others.filter(left_at__gt=start) | others.filter(status=Status.PRESENT))
        .exclude(status=Status.VOID)
        .first()
    )


@dataclass(frozen=True)
class CrewMember:
    """Someone who was due to work in a stretch of time, even if sick, absent or gone home."""

    staff: Staff
    ability: Ability
    spells: tuple[Spell, ...]

    @property
    def jobs(self) -> tuple[planner.Job, ...]:
        return tuple(job for job in planner.Job if job in self.staff.roles)

    @property
    def status(self) -> str:
        return self.spells[-1].status

    def slots(self, edges: Sequence[datetime]) -> frozenset[int]:
        """The slots that they can work, given when each begins and when the last ends."""
        hours = [spell.hours for spell in self.spells if spell.hours]
        return frozenset(
            slot
            for slot, (begins, ends) in enumerate(pairwise(edges))
            if any(start <= begins + GRACE and ends <= end for start, end in hours)
        )

    def as_person(
        self, edges: Sequence[datetime], *, barred: Collection[str] = (), rusty_after: timedelta = RUSTY_AFTER
    ) -> planner.Person:
        return planner.Person(
            self.staff.number,
            self.ability.grades,
            self.slots(edges),
            barred=barred,
            jobs=self.jobs,
            trainee=self.ability.trainee,
            rusty=self.ability.rusty(self.spells[0].day, rusty_after),
            label=self.staff.name,
        )


def crew(start: datetime, end: datetime) -> list[CrewMember]:
    """The dealers, inspectors and chippers of this stretch of time, by staff number.

    Where none is on the rota and none has reported, all of them are taken to be in.
    """
    calendar, everyone = Calendar(), [staff for staff in active_staff() if staff.holds(TABLE_STAFF)]
    day, wanted = calendar.day_of(start), {staff.pk for staff in everyone}
    theirs: dict[int, list[Spell]] = defaultdict(list)
    known = False
    for spell in spells(day - DAY, calendar.day_of(end) + DAY, calendar):
        due_until = max(spell.ends, spell.duty.due_until) if spell.duty else spell.ends
        if spell.staff.pk in wanted and spell.starts < end and start < due_until:
            theirs[spell.staff.pk].append(spell)
            known |= _shows_who_is_in(spell, start, end)
    if not known:
        for staff in everyone:
            theirs.setdefault(staff.pk, [Spell(staff, day, ASSUMED, start, end)])
    able = abilities(everyone)
    return [CrewMember(s, able[s.pk], tuple(theirs[s.pk])) for s in everyone if s.pk in theirs]


def _shows_who_is_in(spell: Spell, start: datetime, end: datetime) -> bool:
    """A neighbouring shift's early arrival or late finish says nothing about this one."""
    duty = spell.duty
    if duty and not spell.rostered and not (duty.reported and duty.status != Status.EXPECTED):
        return False
    due_until = duty.due_until if duty else spell.ends
    return min(due_until, end) - max(spell.starts, start) > min(timedelta(hours=1), (end - start) / 2)


def noted_away(found: Iterable[Spell], moment: datetime) -> set[int]:
    """The ids of the staff who were due at this moment and, by what has been noted, were not at work."""
    due, there = set(), set()
    for spell in found:
        if spell.duty and (spell.duty.rostered_from or spell.duty.due_from) <= moment < spell.duty.due_until:
            due.add(spell.staff.pk)
        if spell.hours and spell.hours[0] - GRACE <= moment < spell.hours[1]:
            there.add(spell.staff.pk)
    return due - there


@dataclass(frozen=True)
class HoursTotal:
    """One person's hours, for the payroll."""

    staff: Staff
    spells: int
    minutes_rostered: int
    minutes_worked: int
    # Spells that have begun and whose hours are not known. They are not in `minutes_worked`.
    unknown: int
    times_late: int
    minutes_late: int
    sick: int
    absent: int

    @property
    def rostered(self) -> str:
        return in_hours(self.minutes_rostered)

    @property
    def worked(self) -> str:
        return in_hours(self.minutes_worked)


def hours_totals(found: Sequence[Spell], now: datetime) -> list[HoursTotal]:
    theirs: dict[Staff, list[Spell]] = defaultdict(list)
    for spell in found:
        theirs[spell.staff].append(spell)
    return [_total(staff, theirs[staff], now) for staff in sorted(theirs, key=by_job)]


def _total(staff: Staff, theirs: list[Spell], now: datetime) -> HoursTotal:
    late = [minutes(spell.late) or 0 for spell in theirs]
    return HoursTotal(
        staff,
        spells=sum(spell.has_come for spell in theirs),
        minutes_rostered=sum(minutes(s.rostered[1] - s.rostered[0]) or 0 for s in theirs if s.rostered),
        minutes_worked=sum(minutes(spell.worked) or 0 for spell in theirs),
        unknown=sum(spell.worked is None and spell.starts <= now for spell in theirs),
        times_late=sum(map(bool, late)),
        minutes_late=sum(late),
        sick=sum(spell.status == Status.SICK for spell in theirs),
        absent=sum(spell.status == Status.ABSENT for spell in theirs),
    )


def date_range(since: date | None, until: date | None, today: date) -> tuple[date, date]:
    """By default, the month so far."""
    until = until or max(today, since or today)
    since = since or until.replace(day=1)
    if not 0 <= (until - since).days < MOST_DAYS:
        raise Invalid(
            f"Give a first day, and a last that is within {MOST_DAYS} days after it.", field="until"
        )
    return since, until


def minutes(span: timedelta | None) -> int | None:
    return None if span is None else round(span / _MINUTE)


def in_hours(count: int) -> str:
    return f"{count // 60} h {count % 60:02d}"


def clock_time(moment: datetime | None) -> str:
    return f"{moment.astimezone(House.get().zone):%H:%M}" if moment else "?"
