"""What a plan or a re-plan would change. Nothing here is saved."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import lru_cache
from typing import Any

from casino import planner
from casino.house.models import Staff
from casino.planner import OFF, Breach, Rule
from casino.records import canonical
from casino.refusals import Refused
from tables.breaks import moves
from tables.breaks.moves import Move
from tables.breaks.night import Hand, Mark, Night, Place
from tables.staffing.models import Duty


@dataclass(frozen=True)
class Wish:
    """What to plan for, beside the list as it stands."""

    # Plan the future anew, in place of moving as few people as can be.
    afresh: bool = False
    leaving: Staff | None = None
    sick: bool = False
    # A choice to plan around.
    move: Move | None = None


@dataclass(frozen=True)
class Proposal:
    wish: Wish
    # A digest of all that it was planned from. The same input gives the same plan.
    basis: str
    changes: Mapping[Place, Mark]
    after: Night
    # What the move breaks, however the rest is planned.
    unmended: Sequence[Breach]


@dataclass(frozen=True)
class _Problem:
    basis: str
    pit: planner.Pit = field(compare=False)
    rows: planner.Rows = field(compare=False)
    afresh: bool = field(compare=False)


def propose(night: Night, wish: Wish) -> Proposal:
    supposed = _supposing(night, wish)
    pit, afresh = with_locks(supposed), wish.afresh or not night.is_planned
    basis = _digest(pit, supposed, afresh)
    planned = _plan(_Problem(basis, pit, supposed.rows, afresh))
    changes = {}
    for number, row in planned.rows.items():
        for slot in range(night.now, night.span.slots):
            mark = supposed.mark(number, slot)
            if mark.post != row[slot] or (number, slot) not in pit.locked:
                mark = mark._replace(locked=False) if mark.post == row[slot] else Mark(row[slot])
            if mark != night.mark(number, slot):
                changes[number, slot] = mark
    after = supposed.after({place: night.mark(*place) for place in supposed.marks} | changes)
    unmended: list[Breach] = []
    if wish.move:
        chosen = {(wish.move.staff.number, slot) for slot in wish.move.over}
        forced = [b for b in moves.outcome(night, wish.move).breaches if b.rule is Rule.LOCKED]
        unmended = forced + [
            breach
            for breach in moves.newly_broken(night, after)
            if breach.rule is not Rule.RUSTY or (breach.person, breach.slot) in chosen
        ]
    return Proposal(wish, basis, changes, after, unmended)


@lru_cache(maxsize=4)
def _plan(problem: _Problem) -> planner.Plan:
    """Remembered, so that applying what was just shown does not plan it again under the write lock."""
    return planner.plan(problem.pit, problem.rows, afresh=problem.afresh)


def _supposing(night: Night, wish: Wish) -> Night:
    if night.now == night.span.slots:
        raise Refused("This shift is over, and the past is not changed.")
    if not night.hands:
        raise Refused("Nobody is on duty for this shift. Fill in the rota, or report people for duty.")
    if wish.leaving:
        night = _without(night, night.hand(wish.leaving), sick=wish.sick)
    return night.after(moves.outcome(night, wish.move).changes) if wish.move else night


def _without(night: Night, hand: Hand, *, sick: bool) -> Night:
    if not night.is_live:
        raise Refused("This shift has not begun. Note an absence on the On duty page.")
    if hand.is_gone(night.now):
        raise Refused(f"{hand.staff} has already left.")
    number, status = hand.staff.number, Duty.Status.SICK if sick else Duty.Status.LEFT
    person = replace(hand.person, on=frozenset(slot for slot in hand.person.on if slot < night.now))
    held = {place: post for place, post in night.held.items() if place[0] != number}
    return replace(night, hands={**night.hands, number: Hand(hand.staff, status, person)}, held=held)


def with_locks(night: Night) -> planner.Pit:
    """A lock lapses when its person has gone, its table has closed, or an opening or closing has the post."""
    taken = {(post, slot) for (_, slot), post in night.held.items()}
    locks = {
        (number, slot): mark.post
        for (number, slot), mark in night.marks.items()
        if mark.locked
        and slot >= night.now
        and (mark.post == OFF or night.can_work(number, slot))
        and night.is_open(mark.post, slot)
        and (mark.post, slot) not in taken
    }
    return replace(night.pit, locked=locks | dict(night.held))


def _digest(pit: planner.Pit, night: Night, afresh: bool) -> str:
    def plain(value: Any) -> Any:
        return [getattr(value, part.name) for part in fields(value)] if is_dataclass(value) else sorted(value)

    parts = [pit.tables, pit.staff, pit.watches, sorted(pit.locked.items()), pit.max_run, pit.stay_put]
    text = json.dumps([night.version, pit.now, afresh, night.rows, *parts], default=plain, sort_keys=True)
    return canonical.sha256(night.span.starts_at.isoformat(), text)
