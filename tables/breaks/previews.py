"""A proposal's changes, laid out to be read before they apply."""

from collections.abc import Sequence
from dataclasses import dataclass

from casino.planner import Job
from tables.breaks import outlook
from tables.breaks.grid import Face, Grid
from tables.breaks.night import Night
from tables.breaks.outlook import Gap
from tables.breaks.replanning import Proposal


@dataclass(frozen=True)
class Square:
    """One cell as it would be, and as it was if that differs."""

    face: Face
    was: Face | None


@dataclass(frozen=True)
class Preview:
    proposal: Proposal
    columns: Sequence[str]
    # Each person who is moved, by name.
    rows: Sequence[tuple[str, Sequence[Square]]]
    cells: int
    # Who has to move at once: their name, where from and where to.
    at_once: Sequence[tuple[str, Face, Face]]
    unlocked: Sequence[str]
    gaps: Sequence[Gap]
    warnings: Sequence[str]
    table_moves: Sequence[str]


def of(night: Night, proposal: Proposal) -> Preview:
    after, face = proposal.after, Grid(night, with_reasons=True).face
    changed = {place for place, mark in proposal.changes.items() if mark.post != night.mark(*place).post}
    slots = range(night.now, max((slot + 1 for _, slot in changed), default=0))
    leaving = proposal.wish.leaving.number if proposal.wish.leaving else None
    moved = [number for number in night.hands if any((number, slot) in changed for slot in slots)]

    def square(number: str, slot: int) -> Square:
        was = face(night.mark(number, slot).post) if (number, slot) in changed else None
        return Square(face(after.mark(number, slot).post), was)

    return Preview(
        proposal,
        [night.clock(slot) for slot in slots],
        [(night.name(number), [square(number, slot) for slot in slots]) for number in moved],
        len(changed),
        [
            (night.name(n), face(night.mark(n, night.now).post), face(after.mark(n, night.now).post))
            for n in moved
            if night.is_live and night.is_planned and (n, night.now) in changed and n != leaving
        ],
        [
            f"{night.name(number)} at {night.clock(slot)}"
            for (number, slot), mark in proposal.changes.items()
            if night.mark(number, slot).locked and not mark.locked
        ],
        [gap for gap in outlook.gaps(after) if gap.job is not Job.CHIPPER],
        outlook.faults(after) + outlook.cautions(after),
        outlook.table_moves(after),
    )
