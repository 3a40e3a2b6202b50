"""Grades, trainees, and declared relatives and friends."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from django.db.models import Q

from casino.house.models import Staff, long_date
from casino.house.queries import clock_day
from casino.house.roles import MANAGERS, PIT_LEADERS, PIT_STAFF
from casino.records import journal, notices, players
from casino.records.issuing import require_reason
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from tables.floor.models import Game, Table
from tables.staffing.models import GRADED_STAFF, TOP_GRADE, Connection, Skill, TableGrade, Trainee


@dataclass(frozen=True)
class Grading:
    staff: Staff
    game: str
    # None takes the grade away.
    grade: int | None


@operation(PIT_LEADERS)
def set_grades(ctx: OperationContext, *, grades: list[Grading]) -> list[Skill]:
    known = {(skill.staff_id, skill.game): skill for skill in Skill.objects.all()}
    changed, lines = [], defaultdict(list)
    for each in grades:
        _require_graded(each.staff, each.game)
        if each.grade is not None and not 0 <= each.grade <= TOP_GRADE:
            raise Invalid(f"Give {each.staff} a grade from 0 to {TOP_GRADE}.", field="grades")
        skill = known.get((each.staff.pk, each.game))
        if (was := skill.grade if skill else None) == each.grade:
            continue
        lines[each.staff].append(f"{Game(each.game).label} grade: {_shown(was)} → {_shown(each.grade)}")
        if skill:
            journal.put(skill, grade=each.grade)
        else:
            skill = journal.add(Skill(staff=each.staff, game=each.game, grade=each.grade))
        known[each.staff.pk, each.game] = skill
        changed.append(skill)
    for staff, texts in lines.items():
        notices.log_change(staff, "; ".join(texts))
    return changed


@operation(PIT_LEADERS)
def set_trainee(ctx: OperationContext, *, staff: Staff, trainee: bool) -> Staff:
    _require_in_the_pit(staff)
    row = Trainee.objects.filter(staff=staff).first()
    if trainee != bool(row and row.active):
        journal.put(row, active=trainee) if row else journal.add(Trainee(staff=staff))
        notices.log_change(staff, "A trainee" if trainee else "No longer a trainee")
    return staff


@operation(PIT_LEADERS)
def set_last_dealt(ctx: OperationContext, *, staff: Staff, game: str, day: date) -> Staff:
    """For what was dealt before the break list was kept here, or elsewhere."""
    _require_graded(staff, game)
    if day > clock_day(ctx.now):
        raise Invalid("That day has not come yet.", field="day")
    skill = Skill.objects.filter(staff=staff, game=game).first()
    journal.put(skill, last_dealt=day) if skill else note_dealt(staff, game, day)
    notices.log_change(staff, f"Last dealt {Game(game).label} on {long_date(day)}")
    return staff


def note_dealt(staff: Staff, game: str, day: date) -> None:
    """Update “last dealt”, inside another operation. A stored day in the future is from a wrong clock."""
    skill = Skill.objects.filter(staff=staff, game=game).first()
    if skill is None:
        journal.add(Skill(staff=staff, game=game, last_dealt=day))
    elif skill.last_dealt is None or not day <= skill.last_dealt <= clock_day(journal.current().now):
        journal.put(skill, last_dealt=day)


@operation(PIT_LEADERS)
def set_table_grade(ctx: OperationContext, *, table: Table, grade: int) -> Table:
    if not 1 <= grade <= TOP_GRADE:
        raise Invalid(f"Give a grade from 1 to {TOP_GRADE}.", field="grade")
    row = TableGrade.objects.filter(table=table).first()
    if (was := row.grade if row else 1) != grade:
        journal.put(row, grade=grade) if row else journal.add(TableGrade(table=table, grade=grade))
        notices.log_change(table, f"Grade needed: {was} → {grade}")
    return table


@operation(PIT_LEADERS)
def declare_connection(
    ctx: OperationContext, *, staff: Staff, player: players.Someone, kind: str
) -> Connection:
    """The managers are told, unless it is one of them who notes it."""
    _require_in_the_pit(staff)
    if kind not in Connection.Kind.values:
        raise Invalid("Say whether it is a relative or a close friend.", field="kind")
    named = players.named(player)
    theirs = Connection.objects.filter(staff=staff)
    if theirs.filter(Q(player=named.main_id) | Q(player__merged_into=named.main_id), active=True).exists():
        raise Refused(f"{staff} has already declared {named}.", field="player")
    if row := theirs.filter(player=named).first():
        journal.put(row, kind=kind, declared_at=ctx.now, active=True)
    else:
        row = journal.add(Connection(staff=staff, player=named, kind=kind, declared_at=ctx.now))
    text = f"a {Connection.Kind(kind).label.lower()} among the players: {named}"
    notices.log_change(staff, f"Declared {text}")
    if not ctx.by.holds(MANAGERS):
        notices.alert("connection_declared", f"{staff} has declared {text}.", to=MANAGERS)
    return row


@operation(MANAGERS, pin=Pin.EACH_TIME)
def withdraw_connection(ctx: OperationContext, *, connection: Connection, reason: str) -> Connection:
    if not connection.active:
        raise Refused("That has already been withdrawn.")
    if connection.staff_id == ctx.by.pk:
        raise Refused("Another manager has to withdraw a declaration of your own.")
    require_reason(reason)
    notices.log_change(connection.staff, f"Declaration of {connection.player} withdrawn: {reason.strip()}")
    return journal.put(connection, active=False)


def _require_in_the_pit(staff: Staff) -> None:
    if not staff.holds(PIT_STAFF):
        raise Refused(f"{staff} is not one of the pit's staff.", field="staff")


def _require_graded(staff: Staff, game: str) -> None:
    if not staff.holds(GRADED_STAFF):
        raise Refused(f"{staff} is not a dealer or an inspector.", field="staff")
    if game not in Game.values:
        raise Invalid(f"Choose a game from: {', '.join(Game.values)}.", field="game")


def _shown(grade: int | None) -> str:
    return "none" if grade is None else str(grade)
