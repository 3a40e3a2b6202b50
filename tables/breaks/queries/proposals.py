"""What a pit boss's move or a re-plan would change, and the rules that it would break. Nothing is saved."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import lru_cache
from operator import attrgetter
from typing import Any

from casino import planner
from casino.house.models import Staff
from casino.planner import BREAK, OFF, Breach, Rule
from casino.records import canonical
from casino.refusals import Invalid, Refused
from tables.breaks.queries.schedules import OTHER, RESTING, CellKey, CellValue, Employee, Schedule
from tables.staffing.models import Duty

LONGEST_MOVE = 12


class NeedsReason(Refused):
    code = "needs_reason"


@dataclass(frozen=True)
class Move:
    """A pit boss's choice of post for someone, for `slots` slots from `slot`."""

    staff: Staff
    slot: int
    post: str
    slots: int = 1

    @property
    def over(self) -> range:
        return range(self.slot, self.slot + self.slots)


@dataclass(frozen=True)
class Outcome:
    """The cells that a move changes, and the rules that it breaks."""

    changes: Mapping[CellKey, CellValue]
    breaches: Sequence[Breach]
    text: str


@dataclass(frozen=True)
class Offer:
    """A post that someone could be moved to."""

    post: planner.Post
    # Who is there now.
    holder: str | None
    # Whether they have the job and the grade, and no relative there.
    fits: bool
    warnings: Sequence[Breach]


@dataclass(frozen=True)
class PlanOptions:
    """What a plan is to allow for, besides the list as it stands."""

    # Plan the future anew, in place of moving as few people as can be.
    afresh: bool = False
    leaving: Staff | None = None
    sick: bool = False
    # A choice to plan around.
    move: Move | None = None


@dataclass(frozen=True)
class Proposal:
    options: PlanOptions
    # A digest of all that it was planned from. The same input gives the same plan.
    basis: str
    changes: Mapping[CellKey, CellValue]
    after: Schedule
    # What the move breaks, however the rest is planned.
    unavoidable: Sequence[Breach]


def offers(schedule: Schedule, staff: Staff, slot: int) -> list[Offer]:
    """The open posts of this person's jobs, but for those that an opening or closing holds."""
    person = schedule.employee(staff).person
    fitting = {post.name for post in planner.posts_for(schedule.pit, staff.number, slot)}
    held = {post for (_, at), post in schedule.held.items() if at == slot}
    own = {staff.number: schedule.rows[staff.number]}
    return [
        Offer(
            post,
            schedule.holders.get((post.name, slot)),
            post.name in fitting,
            planner.would_break(schedule.pit, own, staff.number, slot, post.name),
        )
        for post in schedule.pit.posts
        if slot in post.open and post.job in person.jobs and post.name not in held
    ]


def outcome(schedule: Schedule, move: Move) -> Outcome:
    """Whoever had the post takes the mover's in exchange or, if that would break a rule, a break."""
    number, name = move.staff.number, schedule.employee(move.staff).staff.name
    changes: dict[CellKey, CellValue] = {}
    locks: list[Breach] = []
    displaced: dict[str, str] = {}
    for slot in move.over:
        _require_possible(schedule, move, slot)
        changes[number, slot] = CellValue(move.post, locked=True)
        other = schedule.holders.get((move.post, slot))
        if other and other != number:
            left = schedule.post(number, slot)
            swaps = schedule.holders.get((left, slot)) == number and not planner.would_break(
                schedule.pit, {other: schedule.after(changes).rows[other]}, other, slot, left
            )
            changes[other, slot] = CellValue(left if swaps else BREAK)
            displaced[other] = displaced.get(other) or changes[other, slot].post
            if schedule.cell(other, slot).locked:
                text = f"{schedule.name(other)} is locked at {move.post}."
                locks.append(Breach(Rule.LOCKED, number, slot, text))
    for other, slot in list(changes):
        # Anyone else who has this post on the list, but is not there to work it, loses it.
        for stale in (n for n, row in schedule.rows.items() if row[slot] == changes[other, slot].post):
            if schedule.rows[stale][slot] not in (*RESTING, OTHER):
                changes.setdefault((stale, slot), CellValue(OFF))
    text = f"{name} {_destination(move.post)}, {schedule.between(move.slot, move.over.stop)}"
    text += "".join(f"; {schedule.name(other)} {_destination(post)}" for other, post in displaced.items())
    return Outcome(changes, [*locks, *newly_broken(schedule, schedule.after(changes))], text)


def _require_possible(schedule: Schedule, move: Move, slot: int) -> None:
    """Refuses what no reason can excuse."""
    require_changeable(schedule, slot)
    number = move.staff.number
    if not schedule.is_open(move.post, slot):
        posts = ", ".join([*(post.name for post in schedule.pit.posts if slot in post.open), BREAK, OTHER])
        text = f"“{move.post[:60]}” is not a post at {schedule.clock(slot)}. The posts then are: {posts}."
        raise Invalid(text, field="post")
    if move.post != OFF and slot in schedule.employees[number].unlicensed:
        raise Refused(f"The licence of {move.staff} has lapsed by then, so they cannot be posted.")
    if move.post != OFF and schedule.is_gone(number, slot):
        raise Refused(f"{move.staff} is not at work then. If they are back, report them for duty.")
    for (holder, at), post in schedule.held.items():
        if at == slot and (holder == number) != (post == move.post):
            raise Refused(schedule.must_stay(holder, slot))


def _destination(post: str) -> str:
    return {BREAK: "on a break", OFF: "off", OTHER: f"to {OTHER}"}.get(post, f"to {post}")


def require_changeable(schedule: Schedule, slot: int) -> None:
    if not 0 <= slot < schedule.span.slots:
        raise Invalid(f"The slots of this shift are 0 to {schedule.span.slots - 1}.", field="slot")
    if slot < schedule.now:
        raise Refused(f"{schedule.between(slot, slot + 1)} is over, so it cannot be changed.", field="slot")


def newly_broken(before: Schedule, after: Schedule) -> list[Breach]:
    """A run that changes in length, but was already too long, is no new breach."""
    identity = attrgetter("rule", "person", "slot", "about")
    was = {identity(breach): before.is_excused(breach) for breach in before.breaches}
    return [b for b in after.breaches if not after.is_excused(b) and was.get(identity(b), True)]


def warning_lines(schedule: Schedule, breaches: Sequence[Breach]) -> list[str]:
    """One line for each person and rule, with the time at which it begins."""
    grouped: dict[tuple[str, Rule], list[Breach]] = {}
    for breach in breaches:
        grouped.setdefault((breach.person, breach.rule), []).append(breach)
    return [f"{schedule.clock(each[0].slot)}: {each[-1].text}" for each in grouped.values()]


def excused_changes(schedule: Schedule, found: Outcome, reason: str) -> dict[CellKey, CellValue]:
    """Its changes, with the reason written on each cell that breaks a rule."""
    changes = dict(found.changes)
    for breach in found.breaches:
        key = breach.person, breach.slot
        cell = changes.get(key) or schedule.cell(*key)
        excused = " ".join(sorted({*cell.excused.split(), breach.rule}))
        changes[key] = cell._replace(excused=excused, reason=reason)
    return changes


def propose(schedule: Schedule, options: PlanOptions) -> Proposal:
    assumed = _with_options(schedule, options)
    pit, afresh = with_locks(assumed), options.afresh or not schedule.is_planned
    basis = _digest(pit, assumed, afresh)
    planned = _plan(_Problem(basis, pit, assumed.rows, afresh))
    changes = {}
    for number, row in planned.rows.items():
        for slot in range(schedule.now, schedule.span.slots):
            cell = assumed.cell(number, slot)
            if cell.post != row[slot] or (number, slot) not in pit.locked:
                cell = cell._replace(locked=False) if cell.post == row[slot] else CellValue(row[slot])
            if cell != schedule.cell(number, slot):
                changes[number, slot] = cell
    after = assumed.after({key: schedule.cell(*key) for key in assumed.cells} | changes)
    unavoidable: list[Breach] = []
    if options.move:
        chosen = {(options.move.staff.number, slot) for slot in options.move.over}
        forced = [b for b in outcome(schedule, options.move).breaches if b.rule is Rule.LOCKED]
        unavoidable = forced + [
            breach
            for breach in newly_broken(schedule, after)
            if breach.rule is not Rule.RUSTY or (breach.person, breach.slot) in chosen
        ]
    return Proposal(options, basis, changes, after, unavoidable)


def _with_options(schedule: Schedule, options: PlanOptions) -> Schedule:
    if schedule.is_over:
        raise Refused("This shift is over, so it cannot be changed.")
    if not schedule.employees:
        raise Refused("Nobody is on duty for this shift. Fill in the rota, or report people for duty.")
    if options.leaving:
        schedule = _without(schedule, schedule.employee(options.leaving), sick=options.sick)
    return schedule.after(outcome(schedule, options.move).changes) if options.move else schedule


def _without(schedule: Schedule, employee: Employee, *, sick: bool) -> Schedule:
    if not schedule.is_live:
        raise Refused("This shift has not begun. Note an absence on the On duty page.")
    if employee.has_left(schedule.now):
        raise Refused(f"{employee.staff} has already left.")
    number, status = employee.staff.number, Duty.Status.SICK if sick else Duty.Status.LEFT
    person = replace(
        employee.person, on=frozenset(slot for slot in employee.person.on if slot < schedule.now)
    )
    held = {key: post for key, post in schedule.held.items() if key[0] != number}
    gone = replace(employee, status=status, person=person)
    return replace(schedule, employees={**schedule.employees, number: gone}, held=held)


def with_locks(schedule: Schedule) -> planner.Pit:
    """A lock lapses when its person has gone, its table has closed, or an opening or closing has the post."""
    taken = {(post, slot) for (_, slot), post in schedule.held.items()}
    locks = {
        (number, slot): cell.post
        for (number, slot), cell in schedule.cells.items()
        if cell.locked
        and slot >= schedule.now
        and (cell.post == OFF or schedule.can_work(number, slot))
        and schedule.is_open(cell.post, slot)
        and (cell.post, slot) not in taken
    }
    return replace(schedule.pit, locked=locks | dict(schedule.held))


@dataclass(frozen=True)
class _Problem:
    """The planner's input, hashed by its digest alone."""

    basis: str
    pit: planner.Pit = field(compare=False)
    rows: planner.Rows = field(compare=False)
    afresh: bool = field(compare=False)


@lru_cache(maxsize=4)
def _plan(problem: _Problem) -> planner.Plan:
    """Cached, so that applying what was just shown does not plan it again under the write lock."""
    return planner.plan(problem.pit, problem.rows, afresh=problem.afresh)


def _digest(pit: planner.Pit, schedule: Schedule, afresh: bool) -> str:
    def plain(value: Any) -> Any:
        return [getattr(value, part.name) for part in fields(value)] if is_dataclass(value) else sorted(value)

    parts = [pit.tables, pit.staff, pit.watches, sorted(pit.locked.items()), pit.max_run, pit.stay_put]
    text = json.dumps(
        [schedule.version, pit.now, afresh, schedule.rows, *parts], default=plain, sort_keys=True
    )
    return canonical.sha256(schedule.span.starts_at.isoformat(), text)
