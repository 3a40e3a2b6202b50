"""The roll of a gaming day: who is due, who is in, and what can be noted about each of them now."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime

from casino.house.models import Staff
from casino.house.queries import active_staff
from casino.house.roles import PIT_STAFF
from tables.staffing.hours import in_hours, minutes
from tables.staffing.letters import DAY, Calendar, Hours
from tables.staffing.models import Duty, DutyNote
from tables.staffing.rota import by_job, job_of
from tables.staffing.spells import EARLY_FOR_ROTA, ROSTERED, Spell, spell_of, spells

Status = Duty.Status
_TONES: dict[str, str] = {
    Status.PRESENT: "good",
    Status.EXPECTED: "warn",
    Status.SICK: "bad",
    Status.ABSENT: "bad",
}


@dataclass(frozen=True)
class Line:
    spell: Spell
    now: datetime

    @property
    def job(self) -> str:
        return job_of(self.spell.staff)

    @property
    def has_come(self) -> bool:
        return bool(self.spell.duty and self.spell.duty.arrived_at)

    @property
    def is_awaited(self) -> bool:
        return self.spell.status in (ROSTERED, Status.EXPECTED)

    @property
    def is_over(self) -> bool:
        return self.spell.ends <= self.now

    @property
    def may_report(self) -> bool:
        begins = self.spell.rostered[0] if self.spell.rostered else self.spell.starts
        return not self.has_come and begins - EARLY_FOR_ROTA <= self.now < self.spell.ends

    @property
    def badge(self) -> tuple[str, str]:
        """Its words and its tone."""
        if self.is_awaited and self.spell.starts < self.now:
            return "Nothing noted" if self.is_over else "Not here yet", "warn"
        if self.spell.status == Status.PRESENT and self.is_over:
            return "Past their finish", "warn"
        return self.spell.label, _TONES.get(self.spell.status, "")

    @property
    def minutes_late(self) -> int | None:
        return minutes(self.spell.late)

    @property
    def worked(self) -> str:
        count = minutes(self.spell.worked)
        return "" if count is None else in_hours(count)


@dataclass(frozen=True)
class Group:
    """Those with the same hours on the rota. With no hours, those who were not on it."""

    hours: Hours | None
    lines: list[Line]

    @property
    def tally(self) -> list[tuple[str, int]]:
        return Counter(line.badge[0].lower() for line in self.lines).most_common()


def roll(day: date, now: datetime, calendar: Calendar) -> list[Group]:
    """Today's also has whoever is still on duty from an earlier day. Finished shifts go last."""
    found = spells(day, day, calendar)
    if day == calendar.day_of(now):
        still = Duty.objects.filter(status=Status.PRESENT).exclude(day=day).select_related("staff")
        found += map(spell_of, still)
    groups: dict[Hours | None, list[Line]] = {}
    for spell in sorted(found, key=lambda spell: by_job(spell.staff)):
        groups.setdefault(spell.rostered, []).append(Line(spell, now))
    order = sorted(groups, key=lambda hours: (hours[1] <= now, hours[0]) if hours else (False, now))
    return [Group(hours, groups[hours]) for hours in order]


def due_now(now: datetime) -> list[Spell]:
    calendar = Calendar()
    today = calendar.day_of(now)
    lines = (Line(spell, now) for spell in spells(today - DAY, today + DAY, calendar))
    return [line.spell for line in lines if line.is_awaited and line.may_report]


def off_duty() -> list[Staff]:
    on_duty = Duty.objects.filter(status=Status.PRESENT).values("staff")
    return sorted((s for s in active_staff().exclude(pk__in=on_duty) if s.holds(PIT_STAFF)), key=by_job)


def notes_of(day: date) -> list[DutyNote]:
    return list(DutyNote.objects.filter(duty__day=day).select_related("by", "duty__staff").order_by("-pk"))
