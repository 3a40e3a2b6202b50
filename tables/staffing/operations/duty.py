"""Reporting for duty, and everything else that is noted about a person's spell of work."""

from datetime import datetime, timedelta
from typing import Any

from casino.house.models import House, Staff
from casino.house.roles import MANAGERS, PIT_LEADERS, PIT_STAFF
from casino.records import journal
from casino.records.acts import Act, operation
from casino.refusals import Invalid, Refused
from tables.staffing.letters import DAY, Calendar
from tables.staffing.models import Duty, DutyNote
from tables.staffing.spells import Spell, spell_of, spells

Status = Duty.Status
LONGEST_SPELL = timedelta(hours=24)
# Someone who is not on the rota and comes this close to the end of a shift has come for the next.
EARLY = timedelta(hours=1)
# How long before a rostered start an arrival counts as being for it.
EARLY_FOR_ROTA = timedelta(hours=4)
# Someone still shown on duty this long after their hours was never signed out.
FORGOTTEN = timedelta(hours=4)


@operation(PIT_LEADERS)
def report_for_duty(
    act: Act, *, staff: Staff, at: datetime | None = None, until: datetime | None = None
) -> Duty:
    at = _past(at, act.now)
    if (open_duty := _present(staff)) is not None:
        if at < open_duty.due_until + FORGOTTEN:
            raise Refused(f"{staff} has been on duty since {_clock(spell_of(open_duty).starts)}.")
        _note(act, open_duty, "Never signed out: the hours are unknown", status=Status.LEFT)
    duty = _awaited(staff, at, within=EARLY_FOR_ROTA)
    until = _after(until or duty.due_until, at, field="until")
    _require_clear(duty, at, act.now, field="at")
    text = f"Reported at {_clock(at)}"
    return _note(act, duty, text, status=Status.PRESENT, arrived_at=at, due_until=until, reported=True)


@operation(PIT_LEADERS)
def report_several(act: Act, *, staff: list[Staff]) -> list[Duty]:
    return [report_for_duty(act, staff=person) for person in dict.fromkeys(staff)]


@operation(PIT_LEADERS)
def note_late(act: Act, *, staff: Staff, expected: datetime, reason: str = "") -> Duty:
    """They have said when they will come. The break list leaves them out until then."""
    _require_away(staff, act.now)
    duty = _awaited(staff, act.now, within=LONGEST_SPELL)
    if not (duty.rostered_from or act.now) < expected < duty.due_until:
        span = f"{_clock(duty.rostered_from or act.now)} and {_clock(duty.due_until)}"
        raise Invalid(f"Give a time between {span}.", field="expected")
    text = f"Running late, expected at {_clock(expected)}"
    return _note(act, duty, text, reason, status=Status.EXPECTED, due_from=expected)


@operation(PIT_LEADERS)
def note_absent(act: Act, *, staff: Staff, sick: bool = False, reason: str = "") -> Duty:
    """They will not come for the spell that is under way or, failing that, their next."""
    _require_away(staff, act.now)
    duty, status = _awaited(staff, act.now, within=LONGEST_SPELL), Status.SICK if sick else Status.ABSENT
    if duty.pk and duty.status == status:
        raise Refused(f"{staff} is already noted as {status.label.lower()}.")
    return _note(act, duty, status.label, reason, status=status, due_from=duty.rostered_from or duty.due_from)


@operation(PIT_LEADERS)
def send_home(
    act: Act, *, staff: Staff, sick: bool = False, at: datetime | None = None, reason: str = ""
) -> Duty:
    """End their spell. Someone who was never seen to arrive is taken to have come when they were due."""
    at = _past(at, act.now)
    duty = _present(staff) or _awaited(staff, at, within=timedelta(0))
    arrived = duty.arrived_at or duty.due_from
    if duty.arrived_at is None:
        if duty.pk and duty.status != Status.EXPECTED:
            raise Refused(f"{staff} is noted as {Status(duty.status).label.lower()}, so cannot go home.")
        if arrived > at or _overlapping(duty, arrived, at):
            raise Refused(f"{staff} is not on duty.")
    if at < arrived:
        raise Invalid(f"{staff} only came at {_clock(arrived)}. Give a later time.", field="at")
    if at - arrived > LONGEST_SPELL:
        raise Invalid(f"{staff} came more than 24 hours before that. Give the time they left.", field="at")
    text, status = ("Went home sick", Status.SICK) if sick else ("Went home", Status.LEFT)
    return _note(act, duty, f"{text} at {_clock(at)}", reason, status=status, arrived_at=arrived, left_at=at)


@operation(PIT_LEADERS)
def change_finish(act: Act, *, staff: Staff, until: datetime, reason: str = "") -> Duty:
    """They will stay on, or go early."""
    duty = _present(staff)
    if duty is None:
        raise Refused(f"{staff} has not reported for duty. Report them first.")
    _after(until, spell_of(duty).starts, field="until")
    text = f"Finish: {_clock(duty.due_until)} → {_clock(until)}"
    return _note(act, duty, text, reason, due_until=until)


@operation(MANAGERS)
def correct_hours(act: Act, *, duty: Duty, arrived: datetime, left: datetime, reason: str) -> Duty:
    _require_standing(duty, reason)
    _after(_past(left, act.now, field="left"), arrived, field="left")
    if abs(arrived - duty.due_from) > LONGEST_SPELL:
        raise Invalid("That is more than a day from this spell. Check the date.", field="arrived")
    _require_clear(duty, arrived, left, field="arrived")
    text = f"Hours: {_clock(duty.arrived_at)}–{_clock(duty.left_at)} → {_clock(arrived)}–{_clock(left)}"
    status = Status.SICK if duty.status == Status.SICK else Status.LEFT
    return _note(act, duty, text, reason, status=status, arrived_at=arrived, left_at=left, reported=True)


@operation(PIT_LEADERS)
def void_duty(act: Act, *, duty: Duty, reason: str) -> Duty:
    """It was noted in error, and the rota stands again. Once a spell is over, this is for a manager."""
    _require_standing(duty, reason)
    if act.now > duty.due_until + FORGOTTEN and not act.by.holds(MANAGERS):
        raise Refused("That spell is over. Ask a manager to strike it out.")
    return _note(act, duty, "Struck out", reason, status=Status.VOID)


def _present(staff: Staff) -> Duty | None:
    return Duty.objects.filter(staff=staff, status=Status.PRESENT).first()


def _awaited(staff: Staff, at: datetime, *, within: timedelta) -> Duty:
    """The spell that they have yet to arrive for. It is not saved if nothing has been noted about it."""
    if not staff.holds(PIT_STAFF):
        raise Refused(f"{staff} is not one of the pit's staff.", field="staff")
    calendar = Calendar()
    day = calendar.day_of(at)
    for spell in spells(day - DAY, day + DAY, calendar, staff):
        begins = spell.rostered[0] if spell.rostered else spell.starts
        if not (spell.duty and spell.duty.arrived_at) and begins - within <= at < spell.ends:
            return spell.duty or _from_rota(spell)
    moment = at + min(EARLY, within)
    day = calendar.day_of(moment)
    start, end = next(hours for hours in calendar.shifts(day) if moment < hours[1])
    return Duty(staff=staff, day=day, due_from=start, due_until=end)


def _from_rota(spell: Spell) -> Duty:
    return Duty(
        staff=spell.staff,
        day=spell.day,
        rostered_from=spell.starts,
        rostered_until=spell.ends,
        due_from=spell.starts,
        due_until=spell.ends,
    )


def _note(act: Act, duty: Duty, text: str, reason: str = "", **changes: Any) -> Duty:
    if duty.pk:
        journal.put(duty, **changes)
    else:
        for name, value in changes.items():
            setattr(duty, name, value)
        journal.add(duty)
    journal.add(DutyNote(duty=duty, at=act.now, by=act.by, text=text, reason=reason.strip()))
    return duty


def _require_away(staff: Staff, now: datetime) -> None:
    if (duty := _present(staff)) and now < duty.due_until + FORGOTTEN:
        raise Refused(f"{staff} has reported for duty. Send them home, or strike that out.")


def _require_standing(duty: Duty, reason: str) -> None:
    if duty.status == Status.VOID:
        raise Refused("That has been struck out.")
    if not reason.strip():
        raise Invalid("Give a reason.", field="reason")


def _overlapping(duty: Duty, start: datetime, end: datetime) -> Duty | None:
    others = Duty.objects.filter(staff=duty.staff, arrived_at__lt=end).exclude(pk=duty.pk or 0)
    return (
        (others.filter(left_at__gt=start) | others.filter(status=Status.PRESENT))
        .exclude(status=Status.VOID)
        .first()
    )


def _require_clear(duty: Duty, start: datetime, end: datetime, *, field: str) -> None:
    if other := _overlapping(duty, start, end):
        span = f"{_clock(other.arrived_at)} to {_clock(other.left_at) if other.left_at else 'now'}"
        raise Invalid(f"{duty.staff} was on duty from {span}. Hours cannot count twice.", field=field)


def _past(at: datetime | None, now: datetime, field: str = "at") -> datetime:
    if at and at > now:
        raise Invalid("That time has not come yet.", field=field)
    return at or now


def _after(end: datetime, start: datetime, *, field: str) -> datetime:
    if not timedelta(0) < end - start <= LONGEST_SPELL + EARLY_FOR_ROTA:
        raise Invalid(f"Give a time after {_clock(start)}, and within a day of it.", field=field)
    return end


def _clock(moment: datetime | None) -> str:
    return f"{moment.astimezone(House.get().zone):%H:%M}" if moment else "?"
