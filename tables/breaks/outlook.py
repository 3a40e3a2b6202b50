"""What a pit boss needs to notice on a list: gaps, broken rules, and whose break or finish is due."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from casino import planner
from casino.planner import OFF, Job, Rule
from tables.breaks import following, moves
from tables.breaks.night import RESTING, Hand, Night
from tables.breaks.replanning import with_locks
from tables.breaks.slots import MINUTES


@dataclass(frozen=True)
class Gap:
    """A post with nobody at it, over a run of slots and for one cause."""

    post: str
    job: Job
    first: int
    stop: int
    when: str
    why: str
    remedies: Sequence[str]


@dataclass(frozen=True)
class Overdue:
    hand: Hand
    # Since their last break.
    minutes: int


@dataclass(frozen=True)
class Finish:
    hand: Hand
    # The first slot from which they have no more work.
    slot: int
    when: str


@dataclass(frozen=True)
class Stray:
    """Somebody who was posted to a table by hand or by its opening sheet, where the list has someone else."""

    hand: Hand
    post: str


def _as_worked(night: Night) -> planner.Rows:
    return {
        number: [
            cell if slot < night.now or night.can_work(number, slot) else OFF for slot, cell in enumerate(row)
        ]
        for number, row in night.rows.items()
    }


def gaps(night: Night) -> list[Gap]:
    rows = _as_worked(night)
    found: list[Gap] = []
    last: dict[str, int] = {}
    for each in planner.shortfalls(with_locks(night), rows) if night.now < night.span.slots else ():
        before = found[last[each.post]] if each.post in last else None
        if before and (before.stop, before.why) == (each.slot, each.why):
            when = night.between(before.first, each.slot + 1)
            found[last[each.post]] = replace(before, stop=each.slot + 1, when=when)
        else:
            last[each.post], when = len(found), night.between(each.slot, each.slot + 1)
            found.append(Gap(each.post, each.job, each.slot, each.slot + 1, when, each.why, each.remedies))
    return found


def faults(night: Night) -> list[str]:
    """What has gone wrong since the list was planned."""
    broken = [b for b in night.breaches if b.rule is not Rule.RUSTY and not night.is_excused(b)]
    gone = {b.person for b in broken if b.rule is Rule.HOURS and night.hands[b.person].is_gone(b.slot)}
    closed = dict.fromkeys(night.mark(b.person, b.slot).post for b in broken if b.rule is Rule.CLOSED)
    unplaced = [
        hand
        for number, hand in night.hands.items()
        if night.is_planned
        and any(slot >= night.now for slot in hand.person.on)
        and not any(
            (number, slot) in night.marks for slot in hand.person.on if night.mark(number, slot).post != OFF
        )
    ]
    return [
        *(f"{night.name(number)} is not at work, but is still on the list." for number in sorted(gone)),
        *(f"{post} has staff for longer than it is open." for post in closed),
        *(f"{hand.staff.name} is on duty, but not on the list yet." for hand in unplaced),
        *moves.warnings(night, [b for b in broken if b.person not in gone and b.rule is not Rule.CLOSED]),
    ]


def cautions(night: Night) -> list[str]:
    """What is allowed to stand: games not dealt lately, and rules broken for a reason."""
    rusty = [b for b in night.breaches if b.rule is Rule.RUSTY and not night.is_excused(b)]
    reasons: dict[str, list[planner.Breach]] = {}
    for breach in filter(night.is_excused, night.breaches):
        reasons.setdefault(night.mark(breach.person, breach.slot).reason, []).append(breach)
    excused = [
        f"{line} Reason: {why}" for why, each in reasons.items() for line in moves.warnings(night, each)
    ]
    return moves.warnings(night, rusty) + excused


def table_moves(night: Night) -> list[str]:
    """Where the house keeps people at one table between breaks, each exception and its cause."""
    return [
        f"{night.clock(move.slot)}: {night.name(move.person)} moves from {move.was} to {move.to}. {move.why}"
        for move in planner.table_moves(with_locks(night), _as_worked(night))
    ]


def run_of(night: Night, hand: Hand) -> int:
    """The slots worked since their last break, with the one in progress."""
    run = hand.person.run_before
    for cell in night.rows[hand.staff.number][: night.now + 1]:
        run = 0 if cell in RESTING else run + 1
    return run


def overdue(night: Night) -> list[Overdue]:
    """The longest wait first."""
    if not night.is_live:
        return []
    into_slot = int((night.moment - night.span.start(night.now)).total_seconds() // 60)
    found = [
        Overdue(hand, (run - 1) * MINUTES + into_slot)
        for hand in night.hands.values()
        if (run := run_of(night, hand)) > night.pit.longest_run(hand.person) and not hand.is_gone(night.now)
    ]
    return sorted(found, key=lambda each: -each.minutes)


def finishes(night: Night) -> list[Finish]:
    """Those still at work, the first to go home first."""
    found = []
    for number, hand in night.hands.items():
        if any(night.can_work(number, slot) for slot in range(night.now, night.span.slots)):
            worked = [slot + 1 for slot, cell in enumerate(night.rows[number]) if cell not in RESTING]
            if worked or any(cell != OFF for cell in night.rows[number]):
                slot = max([*worked, night.now])
                found.append(Finish(hand, slot, "now" if slot == night.now else night.clock(slot)))
    return sorted(found, key=lambda f: (f.slot, min(f.hand.person.on, default=0), -f.hand.person.owed))


def strays(night: Night) -> list[Stray]:
    last, found = following.latest_postings(), []
    for station in night.stations.values() if night.is_live and night.is_planned else ():
        posting = last.get(station.table.pk)
        if posting and posting.source != following.LIST and posting.dealer:
            hand = night.hands.get(posting.dealer.number)
            if hand and night.mark(hand.staff.number, night.now).post != station.name:
                found.append(Stray(hand, station.name))
    return found
