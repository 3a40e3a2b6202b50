"""What the break list needs to know about people. Each function makes a fixed number of queries."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from casino import planner
from casino.house.models import Staff
from casino.house.queries import active_staff
from tables.floor.models import Game, Table
from tables.staffing.letters import DAY, Calendar
from tables.staffing.models import GRADED_STAFF, TABLE_STAFF, Connection, Duty, Skill, TableGrade, Trainee
from tables.staffing.rota import by_job
from tables.staffing.spells import ASSUMED, Spell, spells

RUSTY_AFTER = timedelta(days=365)
# Someone a few minutes late still takes the slot in which they arrive.
GRACE = timedelta(minutes=5)


@dataclass(frozen=True)
class Ability:
    # The grades that have been entered.
    given: Mapping[str, int]
    last_dealt: Mapping[str, date]
    trainee: bool

    @property
    def graded(self) -> bool:
        return bool(self.given)

    @property
    def grades(self) -> dict[str, int]:
        """In every game. Until someone has been graded in any, they have grade 1 in all."""
        return {game: self.given.get(game, 0 if self.given else 1) for game in Game.values}

    def rusty(self, today: date, after: timedelta = RUSTY_AFTER) -> frozenset[str]:
        return frozenset(game for game, day in self.last_dealt.items() if today - day >= after)


@dataclass(frozen=True)
class Member:
    """One of the crew of a stretch of time, even if sick, absent or gone home."""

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


def table_staff() -> list[Staff]:
    return [staff for staff in active_staff() if staff.holds(TABLE_STAFF)]


def crew(start: datetime, end: datetime) -> list[Member]:
    """The dealers, inspectors and chippers of this stretch of time, by staff number.

    Where none is on the rota and none has reported, all of them are taken to be in.
    """
    calendar, everyone = Calendar(), table_staff()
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
    return [Member(s, able[s.pk], tuple(theirs[s.pk])) for s in everyone if s.pk in theirs]


def _shows_who_is_in(spell: Spell, start: datetime, end: datetime) -> bool:
    """A neighbouring shift's early arrival or late finish says nothing about this one."""
    duty = spell.duty
    if duty and not spell.rostered and not (duty.reported and duty.status != Duty.Status.EXPECTED):
        return False
    due_until = duty.due_until if duty else spell.ends
    return min(due_until, end) - max(spell.starts, start) > min(timedelta(hours=1), (end - start) / 2)


def noted_away(found: Iterable[Spell], moment: datetime) -> set[int]:
    """The keys of those who were due at this moment and, by what has been noted, were not at work."""
    due, there = set(), set()
    for spell in found:
        if spell.duty and (spell.duty.rostered_from or spell.duty.due_from) <= moment < spell.duty.due_until:
            due.add(spell.staff.pk)
        if spell.hours and spell.hours[0] - GRACE <= moment < spell.hours[1]:
            there.add(spell.staff.pk)
    return due - there


def abilities(people: Iterable[Staff]) -> dict[int, Ability]:
    """By each person's key."""
    skills: dict[int, list[Skill]] = defaultdict(list)
    for skill in Skill.objects.all():
        skills[skill.staff_id].append(skill)
    trainees = set(Trainee.objects.filter(active=True).values_list("staff", flat=True))
    found = {}
    for staff in people:
        found[staff.pk] = Ability(
            {skill.game: skill.grade for skill in skills[staff.pk] if skill.grade is not None},
            {skill.game: skill.last_dealt for skill in skills[staff.pk] if skill.last_dealt},
            staff.pk in trainees,
        )
    return found


def table_grades() -> Mapping[int, int]:
    """The grade that each table needs, by its key. One that is not here needs 1."""
    return dict(TableGrade.objects.values_list("table", "grade"))


def connections() -> dict[int, frozenset[int]]:
    """Each person's relatives and friends, as players' `main_id`s, by that person's key."""
    found: dict[int, set[int]] = defaultdict(set)
    main = Coalesce("player__merged_into", "player")
    for staff, player in Connection.objects.filter(active=True).values_list("staff", main):
        found[staff].add(player)
    return {staff: frozenset(players) for staff, players in found.items()}


class Graded(NamedTuple):
    staff: Staff
    ability: Ability


def graded_staff() -> list[Graded]:
    people = sorted((staff for staff in active_staff() if staff.holds(GRADED_STAFF)), key=by_job)
    able = abilities(people)
    return [Graded(staff, able[staff.pk]) for staff in people]


def graded_tables() -> list[tuple[Table, int]]:
    grades = table_grades()
    return [(table, grades.get(table.pk, 1)) for table in Table.objects.filter(active=True)]


def declarations() -> QuerySet[Connection]:
    return Connection.objects.select_related("staff", "player")
