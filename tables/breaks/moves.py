"""One choice by the pit boss: the cells that it changes, and the rules that it would break."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from casino import planner
from casino.house.models import Staff
from casino.planner import BREAK, OFF, Breach, Rule
from casino.refusals import Invalid, Refused
from tables.breaks.night import OTHER, RESTING, Mark, Night, Place

LONGEST_MOVE = 12


class NeedsReason(Refused):
    code = "needs_reason"


@dataclass(frozen=True)
class Move:
    staff: Staff
    slot: int
    post: str
    slots: int = 1

    @property
    def over(self) -> range:
        return range(self.slot, self.slot + self.slots)


@dataclass(frozen=True)
class Outcome:
    changes: Mapping[Place, Mark]
    breaches: Sequence[Breach]
    text: str


@dataclass(frozen=True)
class Offer:
    post: planner.Post
    # Who is there now.
    holder: str | None
    # Whether they have the job and the grade, and no relative there.
    fits: bool
    warnings: Sequence[Breach]


def offers(night: Night, staff: Staff, slot: int) -> list[Offer]:
    """The open posts of this person's jobs, but for those that an opening or closing holds."""
    person = night.hand(staff).person
    fitting = {post.name for post in planner.posts_for(night.pit, staff.number, slot)}
    held = {post for (_, at), post in night.held.items() if at == slot}
    own = {staff.number: night.rows[staff.number]}
    return [
        Offer(
            post,
            night.holders.get((post.name, slot)),
            post.name in fitting,
            planner.would_break(night.pit, own, staff.number, slot, post.name),
        )
        for post in night.pit.posts
        if slot in post.open and post.job in person.jobs and post.name not in held
    ]


def outcome(night: Night, move: Move) -> Outcome:
    """Whoever had the post takes the mover's in exchange or, if that would break a rule, a break."""
    number, name = move.staff.number, night.hand(move.staff).staff.name
    changes: dict[Place, Mark] = {}
    locks: list[Breach] = []
    displaced: dict[str, str] = {}
    for slot in move.over:
        _check(night, move, slot)
        changes[number, slot] = Mark(move.post, locked=True)
        other = night.holders.get((move.post, slot))
        if other and other != number:
            left = night.mark(number, slot).post
            swaps = night.holders.get((left, slot)) == number and not planner.would_break(
                night.pit, {other: night.after(changes).rows[other]}, other, slot, left
            )
            changes[other, slot] = Mark(left if swaps else BREAK)
            displaced[other] = displaced.get(other) or changes[other, slot].post
            if night.mark(other, slot).locked:
                locks.append(
                    Breach(Rule.LOCKED, number, slot, f"{night.name(other)} is locked at {move.post}.")
                )
    for other, slot in list(changes):
        # A post that cannot be worked is given up by whoever still has it on paper.
        for stale in (n for n, row in night.rows.items() if row[slot] == changes[other, slot].post):
            if night.rows[stale][slot] not in (*RESTING, OTHER):
                changes.setdefault((stale, slot), Mark(OFF))
    text = f"{name} {_to(move.post)}, {night.between(move.slot, move.over.stop)}"
    text += "".join(f"; {night.name(other)} {_to(post)}" for other, post in displaced.items())
    return Outcome(changes, [*locks, *newly_broken(night, night.after(changes))], text)


def newly_broken(before: Night, after: Night) -> list[Breach]:
    def key(breach: Breach) -> tuple[object, ...]:
        # A run that gets shorter, but is still too long, is no new breach.
        return breach.rule, breach.person, breach.slot, breach.rule is Rule.RUN or breach.text

    was = {key(breach): before.is_excused(breach) for breach in before.breaches}
    return [b for b in after.breaches if not after.is_excused(b) and was.get(key(b), True)]


def warnings(night: Night, breaches: Sequence[Breach]) -> list[str]:
    """One line for each person and rule, with the time at which it begins."""
    grouped: dict[tuple[str, Rule], list[Breach]] = {}
    for breach in breaches:
        grouped.setdefault((breach.person, breach.rule), []).append(breach)
    return [f"{night.clock(each[0].slot)}: {each[-1].text}" for each in grouped.values()]


def excusing(night: Night, found: Outcome, reason: str) -> dict[Place, Mark]:
    """Its changes, with the reason written on each cell that breaks a rule."""
    changes = dict(found.changes)
    for breach in found.breaches:
        place = breach.person, breach.slot
        mark = changes.get(place) or night.mark(*place)
        excused = " ".join(sorted({*mark.excused.split(), breach.rule}))
        changes[place] = mark._replace(excused=excused, reason=reason)
    return changes


def require_changeable(night: Night, slot: int) -> None:
    if not 0 <= slot < night.span.slots:
        raise Invalid(f"The slots of this shift are 0 to {night.span.slots - 1}.", field="slot")
    if slot < night.now:
        raise Refused(f"{night.between(slot, slot + 1)} is over, and the past is not changed.", field="slot")


def _check(night: Night, move: Move, slot: int) -> None:
    """What no reason can excuse."""
    require_changeable(night, slot)
    number = move.staff.number
    if not night.is_open(move.post, slot):
        posts = ", ".join([*(post.name for post in night.pit.posts if slot in post.open), BREAK, OTHER])
        text = f"“{move.post[:60]}” is not a post at {night.clock(slot)}. The posts then are: {posts}."
        raise Invalid(text, field="post")
    if move.post != OFF and night.hands[number].is_gone(slot):
        raise Refused(f"{move.staff} is not at work then. If they are back, report them for duty.")
    for (holder, at), post in night.held.items():
        if at == slot and (holder == number) != (post == move.post):
            raise Refused(night.must_stay(holder, slot))


def _to(post: str) -> str:
    return {BREAK: "on a break", OFF: "off", OTHER: f"to {OTHER}"}.get(post, f"to {post}")
