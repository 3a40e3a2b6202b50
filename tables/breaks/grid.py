"""A list laid out for the screen, the wall and paper."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from casino.planner import BREAK, OFF, Job, Rule
from tables.breaks.queries.schedules import OFF_DUTY, OTHER, Employee, Schedule
from tables.breaks.queries.stations import CHIP, WATCH, Station
from tables.floor.models import Phase
from tables.staffing.models import Duty
from tables.staffing.queries.duty import ROSTERED

# The tables' colours, far enough apart to tell at a glance. After twelve they repeat, slightly shifted.
HUES = (4, 212, 130, 42, 280, 178, 325, 80, 24, 245, 155, 300)
GROUPS = {Job.DEALER: "Dealers", Job.INSPECTOR: "Inspectors", Job.CHIPPER: "Chippers"}
_NOTES = {
    Duty.Status.SICK: "Sick",
    Duty.Status.ABSENT: "Absent",
    Duty.Status.LEFT: "Gone home",
    Duty.Status.EXPECTED: "Running late",
    ROSTERED: "Not reported",
    OFF_DUTY: "Not on duty",
}


@dataclass(frozen=True)
class Badge:
    """How a post is drawn."""

    # dealer, inspector, chipper, other, break, off or gap.
    kind: str
    label: str = ""
    hue: int | None = None
    # The names of an inspector's or a chipper's tables.
    tables: tuple[str, ...] = ()

    @property
    def description(self) -> str:
        doing = {Job.INSPECTOR: "inspecting ", Job.CHIPPER: "chipping "}
        return next((verb for job, verb in doing.items() if job == self.kind), "") + (self.label or OFF)


_AWAY = {BREAK: Badge(BREAK, "Break"), OFF: Badge(OFF), OTHER: Badge("other", "Other duty")}


@dataclass(frozen=True)
class GridCell:
    slot: int
    badge: Badge
    locked: bool = False
    # It breaks a rule: "fault", or "caution" where that is allowed to stand.
    flag: str = ""
    # Whose cell a tap opens.
    staff: str = ""
    # On paper, equal neighbours are drawn as one.
    width: int = 1


@dataclass(frozen=True)
class GridRow:
    # A staff number or a table's name.
    key: str
    name: str
    note: str
    group: str
    cells: Sequence[GridCell]
    is_gone: bool = False

    @property
    def joined(self) -> list[GridCell]:
        found: list[GridCell] = []
        for cell in self.cells:
            if found and found[-1].badge == cell.badge and cell.badge.kind != BREAK:
                found[-1] = replace(found[-1], width=found[-1].width + 1)
            else:
                found.append(cell)
        return found


class Grid:
    def __init__(self, schedule: Schedule, *, with_reasons: bool, slots: range | None = None) -> None:
        self.schedule, self.with_reasons = schedule, with_reasons
        self.slots = self._in_use() if slots is None else slots
        self._badges: dict[str, Badge] = {}

    @property
    def columns(self) -> list[tuple[int, str]]:
        return [(slot, self.schedule.clock(slot)) for slot in self.slots]

    def badge(self, post: str) -> Badge:
        if post not in self._badges:
            self._badges[post] = self._badge(post)
        return self._badges[post]

    @cached_property
    def by_staff(self) -> list[GridRow]:
        return [self._person(number, employee) for number, employee in self.schedule.employees.items()]

    @cached_property
    def by_table(self) -> list[GridRow]:
        """Every table's dealer, then each watch and each chipper's post that is in use."""
        schedule = self.schedule
        rows = [self._post(each.name, Job.DEALER, _state(each)) for each in schedule.stations.values()]
        return rows + [
            self._post(p.name, p.job, "") for p in schedule.pit.posts if p.job is not Job.DEALER and p.open
        ]

    def _in_use(self) -> range:
        schedule = self.schedule
        used = {slot for (_, slot), cell in schedule.cells.items() if cell.post != OFF}
        used.update(*(employee.person.on for employee in schedule.employees.values()))
        used.update(*(each.wanted for each in schedule.stations.values()), [schedule.now] * schedule.is_live)
        # One slot more, so that somebody can be kept on.
        return range(
            min(used, default=0), min(max(used, default=schedule.span.slots) + 2, schedule.span.slots)
        )

    def _badge(self, post: str) -> Badge:
        if post in self._hues:
            return Badge(Job.DEALER, post, self._hues[post])
        if post in _AWAY:
            return _AWAY[post]
        for job, suffix in ((Job.INSPECTOR, WATCH), (Job.CHIPPER, CHIP)):
            if post.endswith(suffix):
                tables = tuple(post.removesuffix(suffix).split("+"))
                return Badge(job, " ".join(tables), self._hues.get(tables[0]), tables)
        return Badge(Job.DEALER, post)

    @cached_property
    def _hues(self) -> dict[str, int]:
        """By the table's id, so that it keeps its colour from night to night."""
        turns = {name: divmod(each.table.pk - 1, len(HUES)) for name, each in self.schedule.stations.items()}
        return {name: (HUES[n] + 9 * turn) % 360 for name, (turn, n) in turns.items()}

    @cached_property
    def _flags(self) -> dict[tuple[str, int], str]:
        schedule = self.schedule
        flags: dict[tuple[str, int], str] = {}
        for breach in schedule.breaches if self.with_reasons else ():
            if breach.rule is Rule.RUSTY or schedule.is_excused(breach):
                flags.setdefault((breach.person, breach.slot), "caution")
            else:
                flags[breach.person, breach.slot] = "fault"
        return flags

    def _person(self, number: str, employee: Employee) -> GridRow:
        schedule, cells = self.schedule, []
        for slot in self.slots:
            post, locked, *_ = schedule.cell(number, slot)
            hidden = not self.with_reasons and slot >= schedule.now and employee.is_gone(slot)
            badge, flag = self.badge(OFF if hidden else post), self._flags.get((number, slot), "")
            cells.append(GridCell(slot, badge, locked and self.with_reasons, flag, number))
        notes = ["Trainee"] * employee.person.trainee
        is_due = schedule.is_live and schedule.now in employee.person.on
        if self.with_reasons and employee.status in _NOTES and (is_due or employee.status != ROSTERED):
            notes.append(_NOTES[employee.status])
        group = GROUPS[next(job for job in Job if job in employee.person.jobs)]
        is_gone = employee.is_gone(schedule.now) and not any(
            slot > schedule.now for slot in employee.person.on
        )
        return GridRow(number, employee.staff.name, " · ".join([number, *notes]), group, cells, is_gone)

    def _post(self, post: str, job: Job, note: str) -> GridRow:
        schedule, badge, cells = self.schedule, self.badge(post), []
        for slot in self.slots:
            if number := schedule.holders.get((post, slot)):
                short = Badge(Job.DEALER, _short(schedule.name(number)), badge.hue)
                locked = schedule.cell(number, slot).locked and self.with_reasons
                cells.append(GridCell(slot, short, locked, self._flags.get((number, slot), ""), number))
            elif slot >= schedule.now and schedule.is_open(post, slot):
                empty = Badge("gap", "Nobody") if schedule.is_planned else Badge(BREAK, "Open")
                cells.append(GridCell(slot, empty))
            else:
                cells.append(GridCell(slot, Badge(OFF)))
        table = next(s.name for s in schedule.stations.values() if post in s.posts.values())
        return GridRow(table, badge.label, note, GROUPS[job], cells)


def _short(name: str) -> str:
    first, *rest = name.split()
    return f"{first} {rest[-1][0]}" if rest else first


def _state(station: Station) -> str:
    return f"{station.table.pit.name} · {Phase(station.table.phase).label}"
