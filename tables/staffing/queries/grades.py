"""Who can deal what, the grade that each table needs, and who has relatives or friends among the players."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from casino.house.models import Staff
from casino.house.queries import active_staff
from tables.floor.models import Game, Table
from tables.staffing.models import GRADED_STAFF, Connection, Skill, TableGrade, Trainee
from tables.staffing.queries.rota import by_job

RUSTY_AFTER = timedelta(days=365)


@dataclass(frozen=True)
class Ability:
    # By game: the grades that have been entered.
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


class Graded(NamedTuple):
    staff: Staff
    ability: Ability


def abilities(people: Iterable[Staff]) -> dict[int, Ability]:
    """By staff id."""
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


def ability_of(staff: Staff) -> Ability:
    return abilities([staff])[staff.pk]


def graded_staff() -> list[Graded]:
    people = sorted((staff for staff in active_staff() if staff.holds(GRADED_STAFF)), key=by_job)
    able = abilities(people)
    return [Graded(staff, able[staff.pk]) for staff in people]


def table_grades() -> Mapping[int, int]:
    """The grade that each table needs, by table id. One that is not here needs 1."""
    return dict(TableGrade.objects.values_list("table", "grade"))


def graded_tables() -> list[tuple[Table, int]]:
    grades = table_grades()
    return [(table, grades.get(table.pk, 1)) for table in Table.objects.filter(active=True)]


def connections() -> dict[int, frozenset[int]]:
    """Each person's relatives and friends, as players' `main_id`s, by staff id."""
    found: dict[int, set[int]] = defaultdict(set)
    main = Coalesce("player__merged_into", "player")
    for staff, player in Connection.objects.filter(active=True).values_list("staff", main):
        found[staff].add(player)
    return {staff: frozenset(players) for staff, players in found.items()}


def declarations() -> QuerySet[Connection]:
    return Connection.objects.select_related("staff", "player")
