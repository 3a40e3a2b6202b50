"""What the operations on duty share: finding the spell that is meant, checking its times, and noting it."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from statistics import multimode
from typing import Any

from casino.house.models import House, Staff, long_date
from casino.house.roles import PIT_STAFF
from casino.records import journal
from casino.records.operations import OperationContext
from casino.refusals import Invalid, Refused
from tables.staffing.letters import DAY, Calendar, Hours
from tables.staffing.models import TABLE_STAFF, Duty, DutyNote
from tables.staffing.spells import EARLY, EARLY_FOR_ROTA, Spell, spells

Status = Duty.Status
LONGEST_SPELL = timedelta(hours=24)
# Someone still shown on duty this long after their hours was never signed out.
FORGOTTEN = timedelta(hours=4)


def present(staff: Staff) -> Duty | None:
    return Duty.objects.filter(staff=staff, status=Status.PRESENT).first()


def all_present() -> dict[int, Duty]:
    """By each person's key."""
    return {
        duty.staff_id: duty for duty in Duty.objects.filter(status=Status.PRESENT).select_related("staff")
    }


def awaited(staff: Staff, at: datetime, *, within: timedelta) -> Duty:
    return all_awaited([staff], at, within=within)[0]


def all_awaited(people: Sequence[Staff], at: datetime, *, within: timedelta) -> list[Duty]:
    """The spell that each has yet to arrive for. It is not saved if nothing has been noted about it."""
    for staff in people:
        if not staff.holds(PIT_STAFF):
            raise Refused(f"{staff} is not one of the pit's staff.", field="staff")
    calendar = Calendar()
    day, found = calendar.day_of(at), dict[Staff, Duty]()
    for spell in spells(day - DAY, day + DAY, calendar, people[0] if len(people) == 1 else None):
        begins = spell.rostered[0] if spell.rostered else spell.starts
        if not (spell.duty and spell.duty.arrived_at) and begins - within <= at < spell.ends:
            found.setdefault(spell.staff, spell.duty or _from_rota(spell))
    moment = at + min(EARLY, within)
    day = calendar.day_of(moment)
    start, end = next(hours for hours in calendar.shifts(day) if moment < hours[1])
    if any(each not in found for each in people):
        end = _finish_by_rota(spells(day - DAY, day + DAY, calendar), (start, end), after=at)
    return [found.get(each) or Duty(staff=each, day=day, due_from=start, due_until=end) for each in people]


def _finish_by_rota(found: Sequence[Spell], shift: Hours, *, after: datetime) -> datetime:
    """When most of the table staff still to finish this shift are rostered to. With none, when it ends."""
    rostered = [spell.rostered for spell in found if spell.rostered and spell.staff.holds(TABLE_STAFF)]
    ends = [
        end for start, end in rostered if end > after and shift[0] <= start + (end - start) / 2 < shift[1]
    ]
    return max(multimode(ends), default=shift[1])


def is_dated_ahead(duty: Duty, now: datetime) -> bool:
    """Their arrival was noted while the clock was too far ahead for its time to mean anything."""
    return duty.arrived_at is not None and duty.arrived_at > now + FORGOTTEN


def is_forgotten(duty: Duty, at: datetime) -> bool:
    return at >= duty.due_until + FORGOTTEN


def close_forgotten(ctx: OperationContext, duty: Duty) -> Duty:
    why = "Noted by a wrong clock" if is_dated_ahead(duty, ctx.now) else "Never signed out"
    return note(ctx, duty, f"{why}: the hours are unknown", status=Status.LEFT)


def missed(staff: Staff, day: date | None, now: datetime) -> Duty:
    if day is not None:
        if duty := _unworked(staff, day, Calendar()):
            return duty
        raise Refused(f"{staff} is not on the rota for {long_date(day)}, or has already come for it.")
    if (duty := present(staff)) and not is_forgotten(duty, now) and not is_dated_ahead(duty, now):
        raise Refused(f"{staff} has reported for duty. Send them home, or strike that out.")
    return awaited(staff, now, within=LONGEST_SPELL)


def _unworked(staff: Staff, day: date, calendar: Calendar) -> Duty | None:
    waiting = (s for s in spells(day, day, calendar, staff) if not (s.duty and s.duty.arrived_at))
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


def note(ctx: OperationContext, duty: Duty, text: str, reason: str = "", **changes: Any) -> Duty:
    if duty.pk:
        journal.put(duty, **changes)
    else:
        for name, value in changes.items():
            setattr(duty, name, value)
        journal.add(duty)
    journal.add(DutyNote(duty=duty, at=ctx.now, by=ctx.by, text=text, reason=reason.strip()))
    return duty


def require_standing(duty: Duty, reason: str) -> None:
    if duty.status == Status.VOID:
        raise Refused("That has been struck out.")
    if not reason.strip():
        raise Invalid("Give a reason.", field="reason")


def overlapping(duty: Duty, start: datetime, end: datetime) -> Duty | None:
    others = Duty.objects.filter(staff=duty.staff, arrived_at__lt=end).exclude(pk=duty.pk or 0)
    return (
        (others.filter(left_at__gt=start) | others.filter(status=Status.PRESENT))
        .exclude(status=Status.VOID)
        .first()
    )


def require_clear(duty: Duty, start: datetime, end: datetime, *, field: str) -> None:
    if other := overlapping(duty, start, end):
        span = f"{clock(other.arrived_at)} to {clock(other.left_at) if other.left_at else 'now'}"
        raise Invalid(f"{duty.staff} was on duty from {span}. Hours cannot count twice.", field=field)


def past(at: datetime | None, now: datetime, field: str = "at") -> datetime:
    if at and at > now:
        raise Invalid("That time has not come yet.", field=field)
    return at or now


def after(end: datetime, start: datetime, *, field: str) -> datetime:
    if not timedelta(0) < end - start <= LONGEST_SPELL + EARLY_FOR_ROTA:
        raise Invalid(f"Give a time after {clock(start)}, and within a day of it.", field=field)
    return end


def clock(moment: datetime | None) -> str:
    return f"{moment.astimezone(House.get().zone):%H:%M}" if moment else "?"
