"""What a pit boss needs to notice on a list: gaps, broken rules, and whose break or finish is due."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from casino import planner
from casino.planner import OFF, Job, Rule
from tables.breaks.queries.proposals import warning_lines, with_locks
from tables.breaks.queries.schedules import RESTING, Employee, Schedule
from tables.breaks.queries.who_was_where import FROM_LIST, latest_postings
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
    employee: Employee
    # Since their last break.
    minutes: int


@dataclass(frozen=True)
class Finish:
    employee: Employee
    # The first slot from which they have no more work.
    slot: int
    when: str


@dataclass(frozen=True)
class Mismatch:
    """Somebody who was posted to a table by hand or by its opening sheet, where the list has someone else."""

    employee: Employee
    post: str


def gaps(schedule: Schedule) -> list[Gap]:
    rows = _as_worked(schedule)
    found: list[Gap] = []
    last: dict[str, int] = {}
    for each in planner.shortfalls(with_locks(schedule), rows) if not schedule.is_over else ():
        before = found[last[each.post]] if each.post in last else None
        if before and (before.stop, before.why) == (each.slot, each.why):
            when = schedule.between(before.first, each.slot + 1)
            found[last[each.post]] = replace(before, stop=each.slot + 1, when=when)
        else:
            last[each.post], when = len(found), schedule.between(each.slot, each.slot + 1)
            found.append(Gap(each.post, each.job, each.slot, each.slot + 1, when, each.why, each.remedies))
    return found


def _as_worked(schedule: Schedule) -> planner.Rows:
    """The rows without the cells that their people are not there to work."""
    return {
        number: [p if s < schedule.now or schedule.can_work(number, s) else OFF for s, p in enumerate(row)]
        for number, row in schedule.rows.items()
    }


def faults(schedule: Schedule) -> list[str]:
    """What has gone wrong since the list was planned."""
    broken = [b for b in schedule.breaches if b.rule is not Rule.RUSTY and not schedule.is_excused(b)]
    gone = {b.person for b in broken if b.rule is Rule.HOURS and schedule.is_gone(b.person, b.slot)}
    closed = dict.fromkeys(schedule.post(b.person, b.slot) for b in broken if b.rule is Rule.CLOSED)
    unplaced = [
        schedule.name(number)
        for number, employee in schedule.employees.items()
        if schedule.is_planned
        and any(slot >= schedule.now for slot in employee.person.on)
        and all(schedule.post(number, slot) == OFF for slot in employee.person.on)
    ]
    return [
        *(f"{_why_gone(schedule.employees[number])}, but is still on the list." for number in sorted(gone)),
        *(f"{post} has staff for longer than it is open." for post in closed),
        *(f"{name} is on duty, but not on the list yet." for name in unplaced),
        *warning_lines(schedule, [b for b in broken if b.person not in gone and b.rule is not Rule.CLOSED]),
    ]


def _why_gone(employee: Employee) -> str:
    return f"{employee.staff.name} {'has a lapsed licence' if employee.unlicensed else 'is not at work'}"


def cautions(schedule: Schedule) -> list[str]:
    """What is allowed to stand: games not dealt lately, and rules broken for a reason."""
    rusty = [b for b in schedule.breaches if b.rule is Rule.RUSTY and not schedule.is_excused(b)]
    reasons: dict[str, list[planner.Breach]] = {}
    for breach in filter(schedule.is_excused, schedule.breaches):
        reasons.setdefault(schedule.cell(breach.person, breach.slot).reason, []).append(breach)
    excused = [
        f"{line} Reason: {why}" for why, each in reasons.items() for line in warning_lines(schedule, each)
    ]
    unlicensed = [
        f"{each.staff.name} is not posted from {schedule.clock(min(each.unlicensed))}, "
        "as their licence has lapsed by then."
        for each in schedule.employees.values()
        if each.unlicensed
    ]
    return unlicensed + warning_lines(schedule, rusty) + excused


def table_moves(schedule: Schedule) -> list[str]:
    """Where the house keeps people at one table between breaks, each exception and its cause."""
    return [
        f"{schedule.clock(m.slot)}: {schedule.name(m.person)} moves from {m.was} to {m.to}. {m.why}"
        for m in planner.table_moves(with_locks(schedule), _as_worked(schedule))
    ]


def overdue(schedule: Schedule) -> list[Overdue]:
    """The longest wait first."""
    if not schedule.is_live:
        return []
    into_slot = int((schedule.moment - schedule.span.start(schedule.now)).total_seconds() // 60)
    found = []
    for employee in schedule.employees.values():
        run = _current_run(schedule, employee)
        if run > schedule.pit.longest_run(employee.person) and not employee.is_gone(schedule.now):
            found.append(Overdue(employee, (run - 1) * MINUTES + into_slot))
    return sorted(found, key=lambda each: -each.minutes)


def _current_run(schedule: Schedule, employee: Employee) -> int:
    """The slots worked since their last break, with the one in progress."""
    run = employee.person.run_before
    for post in schedule.rows[employee.staff.number][: schedule.now + 1]:
        run = 0 if post in RESTING else run + 1
    return run


def finishes(schedule: Schedule) -> list[Finish]:
    """Those still at work, the first to go home first."""
    found = []
    for number, employee in schedule.employees.items():
        if any(schedule.can_work(number, slot) for slot in range(schedule.now, schedule.span.slots)):
            worked = [slot + 1 for slot, post in enumerate(schedule.rows[number]) if post not in RESTING]
            if worked or any(post != OFF for post in schedule.rows[number]):
                slot = max([*worked, schedule.now])
                found.append(Finish(employee, slot, "now" if slot == schedule.now else schedule.clock(slot)))
    return sorted(
        found, key=lambda f: (f.slot, min(f.employee.person.on, default=0), -f.employee.person.owed)
    )


def mismatches(schedule: Schedule) -> list[Mismatch]:
    last, found = latest_postings(), []
    for station in schedule.stations.values() if schedule.is_live and schedule.is_planned else ():
        posting = last.get(station.table.pk)
        if posting and posting.source != FROM_LIST and posting.dealer:
            employee = schedule.employees.get(posting.dealer.number)
            if employee and schedule.post(employee.staff.number, schedule.now) != station.name:
                found.append(Mismatch(employee, station.name))
    return found
