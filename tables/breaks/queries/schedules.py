"""Finding a shift and loading its list, with all that the planner needs to judge it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django.db.models import Max
from django.utils import timezone

from casino import planner
from casino.house.models import House, Staff, long_date
from casino.planner import BREAK, OFF, Breach, Job, Rule
from casino.records.models import Standing
from casino.records.slots import DEALER, INSPECTOR
from casino.refusals import Invalid, Refused
from tables.breaks.models import BreakList, BreakRules, Cell, Step
from tables.breaks.queries.stations import Station, load_stations
from tables.breaks.slots import Span
from tables.floor.models import Phase, Table
from tables.floor.queries.people import players_at_tables
from tables.staffing.models import Duty
from tables.staffing.queries.duty import CrewMember, Spell, crew
from tables.staffing.queries.grades import connections
from tables.staffing.queries.rota import DAY, Calendar

# Work away from the tables, such as training or checking cards.
OTHER = "other duty"
RESTING = (BREAK, OFF)
GONE = (Duty.Status.SICK, Duty.Status.ABSENT, Duty.Status.LEFT)
OFF_DUTY = "off_duty"
AHEAD = timedelta(days=31)
FIRST_DAY = date(2000, 1, 1)
# How long before a shift its own staff may start.
OVERLAP = timedelta(hours=2)

# A staff number and a slot.
CellKey = tuple[str, int]


class CellValue(NamedTuple):
    """What a `Cell` holds."""

    post: str = OFF
    locked: bool = False
    excused: str = ""
    reason: str = ""


_BLANK = CellValue()


@dataclass(frozen=True)
class Employee:
    """Someone with a row on the list."""

    staff: Staff
    # Their spell's status, or OFF_DUTY for someone who has cells but no spell.
    status: str
    person: planner.Person

    # The slots by whose end their licence will have lapsed. No reason excuses posting them then.
    unlicensed: frozenset[int] = frozenset()

    def is_gone(self, slot: int) -> bool:
        return slot in self.unlicensed or self.has_left(slot)

    def has_left(self, slot: int) -> bool:
        return (self.status in GONE or not self.staff.active) and slot not in self.person.on


@dataclass(frozen=True)
class Schedule:
    """One shift's list as it stands at `moment`. People go by staff number, and tables by name."""

    span: Span
    # None until it is first changed.
    sheet: BreakList | None
    rules: BreakRules
    zone: ZoneInfo
    moment: datetime
    employees: Mapping[str, Employee]
    stations: Mapping[str, Station]
    has_inspectors: bool
    cells: Mapping[CellKey, CellValue]
    versions: Mapping[CellKey, int]
    # The post at which an opening or closing keeps someone, in the slot in progress.
    held: Mapping[CellKey, str]

    @cached_property
    def now(self) -> int:
        """The slot in progress."""
        return self.span.slot_at(self.moment)

    @property
    def is_live(self) -> bool:
        return self.span.holds(self.moment)

    @property
    def is_over(self) -> bool:
        return self.now == self.span.slots

    @property
    def version(self) -> int:
        return self.sheet.version if self.sheet else 0

    @cached_property
    def is_planned(self) -> bool:
        return any(cell.post != OFF and not cell.locked for cell in self.cells.values())

    def clock(self, slot: int) -> str:
        return self.span.clock(slot, self.zone)

    def between(self, first: int, stop: int) -> str:
        return f"{self.clock(first)}–{self.clock(stop)}"

    def cell(self, number: str, slot: int) -> CellValue:
        return self.cells.get((number, slot), _BLANK)

    def post(self, number: str, slot: int) -> str:
        return self.cell(number, slot).post

    def employee(self, staff: Staff) -> Employee:
        if staff.number not in self.employees:
            raise Invalid(f"{staff} is not on this list. Report them for duty first.", field="staff")
        return self.employees[staff.number]

    def name(self, number: str) -> str:
        return self.employees[number].staff.name

    def is_gone(self, number: str, slot: int) -> bool:
        return self.employees[number].is_gone(slot)

    def after(self, changes: Mapping[CellKey, CellValue]) -> "Schedule":
        return replace(self, cells={**self.cells, **changes})

    @cached_property
    def rows(self) -> dict[str, list[str]]:
        rows = {number: [OFF] * self.span.slots for number in self.employees}
        for (number, slot), cell in self.cells.items():
            rows[number][slot] = cell.post
        return rows

    @cached_property
    def holders(self) -> dict[tuple[str, int], str]:
        """The staff number at each post in each slot, of those who are there to work it."""
        return {
            (cell.post, slot): number
            for (number, slot), cell in self.cells.items()
            if cell.post not in (*RESTING, OTHER) and (slot < self.now or self.can_work(number, slot))
        }

    def can_work(self, number: str, slot: int) -> bool:
        employee = self.employees[number]
        stays_on = Rule.HOURS in self.cell(number, slot).excused.split() or (number, slot) in self.held
        return slot in employee.person.on or (stays_on and not employee.is_gone(slot))

    @cached_property
    def pit(self) -> planner.Pit:
        """With no cell locked: locks bind the planner, not the pit boss."""
        watched: dict[str, list[str]] = {}
        for station in self.stations.values() if self.has_inspectors else ():
            watched.setdefault(station.plan.watch, []).append(station.name)
        try:
            return planner.Pit(
                self.span.slots,
                self.rules.longest_run,
                [station.for_planner() for station in self.stations.values()],
                [employee.person for employee in self.employees.values()],
                [planner.Watch(name, tuple(tables)) for name, tables in watched.items()],
                stay_put=self.rules.stay_put,
                now=self.now,
            )
        except planner.BadPit as error:
            raise Refused(f"The break list cannot be drawn up. {error}") from error

    def is_open(self, post: str, slot: int) -> bool:
        known = self.pit.post_named.get(post)
        return slot in known.open if known else post in (*RESTING, OTHER)

    @cached_property
    def breaches(self) -> list[Breach]:
        """Every rule that is broken from now on, excused or not."""
        found = planner.breaches(self.pit, self.rows)
        for (number, slot), cell in self.cells.items():
            post = cell.post
            if slot >= self.now and post not in self.pit.post_named and not self.is_open(post, slot):
                found.append(Breach(Rule.CLOSED, number, slot, f"{post} is no longer a post.", (post,)))
        for (number, slot), post in self.held.items():
            if self.post(number, slot) != post:
                found.append(Breach(Rule.STEADY, number, slot, self.must_stay(number, slot), (post,)))
        return sorted(found, key=lambda breach: (breach.slot, breach.person))

    def is_excused(self, breach: Breach) -> bool:
        excused = breach.rule in self.cell(breach.person, breach.slot).excused.split()
        return excused and not self.is_gone(breach.person, breach.slot)

    def must_stay(self, number: str, slot: int) -> str:
        return f"{self.name(number)} stays at {self.held[number, slot]} until its opening or closing is done."


def find_span(now: datetime, day: date | None = None, shift: str = "") -> Span:
    """By default the shift in progress. With only a day, its shift in progress or else its first.

    It goes by the clock, because breaks fall due whether or not a pit has handed over.
    """
    calendar = Calendar()
    today = calendar.day_of(now)
    day = day or today
    if not FIRST_DAY <= day <= today + AHEAD:
        raise Invalid(f"A break list can be made up to {AHEAD.days} days ahead. Check the date.", field="day")
    spans = _spans_between(day, day, calendar)
    if not spans:
        raise Refused("The house has no shifts. A manager adds them under Set-up.")
    if not shift:
        return next((span for span in spans if span.holds(now)), spans[0])
    for span in spans:
        if span.name.casefold() == shift.casefold():
            return span
    names = ", ".join(span.name for span in spans)
    raise Invalid(f"The shifts of {long_date(day)} are: {names}.", field="shift")


def neighbours(span: Span) -> tuple[Span | None, Span | None]:
    """The shift before it, and the shift after."""
    around = _spans_between(span.day - DAY, span.day + DAY, Calendar())
    earlier = [each for each in around if each.starts_at < span.starts_at]
    later = [each for each in around if each.starts_at > span.starts_at]
    return earlier[-1] if earlier else None, later[0] if later else None


def _spans_between(first: date, last: date, calendar: Calendar) -> list[Span]:
    """A list keeps its hours when the house's shifts change, and new shifts fill what is left around it."""
    made = [sheet.span for sheet in BreakList.objects.filter(day__range=(first - DAY, last + DAY))]
    found = [span for span in made if first <= span.day <= last]
    for day in (first + DAY * n for n in range((last - first).days + 1)):
        for pattern, (start, end) in zip(calendar.patterns, calendar.shifts(day), strict=False):
            for other in sorted(made, key=lambda span: span.starts_at):
                if other.holds(start):
                    start = other.ends_at
                elif start < other.starts_at < end:
                    end = other.starts_at
            if start < end and not any((span.day, span.name) == (day, pattern.name) for span in made):
                found.append(Span(day, pattern.name, start, end))
    return sorted(found, key=lambda span: span.starts_at)


def schedule_for(data: Mapping[str, Any]) -> Schedule:
    """The list that a request's `day` and `shift` name, as it stands now."""
    now = timezone.now()
    return load_schedule(find_span(now, data.get("day"), data.get("shift", "")), now)


def load_schedule(span: Span, now: datetime) -> Schedule:
    """In a fixed number of queries."""
    house, rules = House.get(), BreakRules.get()
    sheet = BreakList.objects.filter(day=span.day, name=span.name).first()
    cells, versions = {}, {}
    rows = Cell.objects.filter(sheet_id=sheet.pk if sheet else 0).order_by("staff", "slot")
    columns = ("staff__number", "slot", "version", *CellValue._fields)
    for number, slot, version, *cell in rows.values_list(*columns):
        cells[number, slot], versions[number, slot] = CellValue(*cell), version
    employees = _employees(span, now, rules, {number for number, _ in cells})
    people = [employee.person for employee in employees.values()]
    last = max((max(person.on) + 1 for person in people if person.on), default=span.slots)
    chippers = sum(bool(person.on) and tuple(person.jobs) == (Job.CHIPPER,) for person in people)
    found = {each.name: each for each in load_stations(span, sheet, now, rules, last=last, chippers=chippers)}
    watched = bool(rules.tables_per_inspector) and house.signers != House.Signers.SMALL
    schedule = Schedule(span, sheet, rules, house.zone, now, employees, found, watched, cells, versions, {})
    return replace(schedule, held=_held(schedule)) if span.holds(now) else schedule


def _employees(span: Span, now: datetime, rules: BreakRules, with_cells: set[str]) -> dict[str, Employee]:
    """Dealers, then inspectors, then chippers."""
    edges = [span.start(slot) for slot in range(span.slots + 1)]
    barred = _barred_tables() if span.holds(now) else {}
    runs, finishes = _runs_before(span), _last_finishes(span)
    found, rusty_after = [], timedelta(rules.rusty_after_days)
    for member in _this_shifts_crew(span, edges, with_cells):
        staff = member.staff
        person = replace(
            member.as_person(edges, barred=barred.get(staff.pk, ()), rusty_after=rusty_after),
            max_run=rules.inspectors_run if member.jobs == (Job.INSPECTOR,) else None,
            run_before=runs.get(staff.pk, 0),
            owed=finishes.get(staff.pk, 0),
        )
        found.append(Employee(staff, member.status, person))
    for staff in Staff.objects.filter(number__in=[*(with_cells - {e.staff.number for e in found}), ""]):
        jobs = tuple(job for job in Job if job in staff.roles) or (Job.DEALER,)
        person = planner.Person(staff.number, {}, (), jobs=jobs, label=staff.name)
        found.append(Employee(staff, OFF_DUTY, person))
    found = [_while_licensed(each, edges) for each in found]
    found.sort(key=lambda each: (min(map(list(Job).index, each.person.jobs)), each.staff.number))
    return {each.staff.number: each for each in found}


def _while_licensed(employee: Employee, edges: list[datetime]) -> Employee:
    staff, person = employee.staff, employee.person
    if not staff.has_lapsed(edges[-1]):
        return employee
    lapsed = frozenset(n for n, end in enumerate(edges[1:]) if staff.has_lapsed(end - timedelta(seconds=1)))
    return replace(employee, person=replace(person, on=frozenset(person.on) - lapsed), unlicensed=lapsed)


def _this_shifts_crew(span: Span, edges: list[datetime], with_cells: set[str]) -> list[CrewMember]:
    """Without the last shift's leavers, or the next shift's early starters if the pit shuts before then."""

    def is_for_the_next(spell: Spell) -> bool:
        return spell.ends > span.ends_at and spell.starts > max(span.ends_at - OVERLAP, span.starts_at)

    def belongs(spell: Spell, has_cells: bool) -> bool:
        if is_for_the_next(spell):
            return spell.hours is not None and spell.starts <= shut
        return has_cells or spell.status not in GONE or spell.starts >= span.starts_at - OVERLAP

    members = crew(span.starts_at, span.ends_at)
    own = [spell for member in members for spell in member.spells if not is_for_the_next(spell)]
    shut = max((spell.ends for spell in own if spell.hours), default=span.ends_at)
    found = []
    for member in members:
        has_cells = member.staff.number in with_cells
        kept = replace(member, spells=tuple(spell for spell in member.spells if belongs(spell, has_cells)))
        if kept.spells and (has_cells or kept.status in GONE or kept.slots(edges)):
            found.append(kept)
    return found


def _barred_tables() -> dict[int, frozenset[str]]:
    """By staff id, the names of the tables where their relatives and friends are playing."""
    playing, names = players_at_tables(), dict(Table.objects.values_list("pk", "name"))
    return {
        staff: frozenset(names[table] for table, there in playing.items() if not players.isdisjoint(there))
        for staff, players in connections().items()
    }


def _runs_before(span: Span) -> dict[int, int]:
    """How long each person had been working when the shift before ended."""
    earlier = BreakList.objects.filter(ends_at=span.starts_at).first()
    working = Cell.objects.filter(sheet_id=earlier.pk if earlier else 0).exclude(post__in=RESTING)
    runs: dict[int, int] = {}
    for staff, slot in working.order_by("-slot").values_list("staff", "slot"):
        if earlier and slot == earlier.span.slots - 1 - runs.get(staff, 0):
            runs[staff] = runs.get(staff, 0) + 1
    return runs


def _last_finishes(span: Span) -> dict[int, int]:
    """Whoever worked latest on this shift the day before is owed the earliest finish."""
    cells = Cell.objects.filter(sheet__day=span.day - timedelta(days=1), sheet__name=span.name)
    return dict(cells.exclude(post__in=RESTING).values_list("staff").annotate(Max("slot")))


def _held(schedule: Schedule) -> dict[CellKey, str]:
    """Those who began an opening or closing finish it. Where no sheet names them, the list does."""
    numbers = {employee.staff.pk: number for number, employee in schedule.employees.items()}
    named = _named_on_openings(schedule.stations.values())
    held: dict[CellKey, str] = {}
    for station in schedule.stations.values():
        table = station.table
        if table.phase not in (Phase.OPENING, Phase.CLOSING):
            continue
        there = named.get(table.pk) or {DEALER.code: table.dealer_id, INSPECTOR.code: table.inspector_id}
        watch = {INSPECTOR.code: station.plan.watch} if schedule.has_inspectors else {}
        for code, post in {DEALER.code: station.name, **watch}.items():
            number = numbers.get(there.get(code) or 0) or schedule.holders.get((post, schedule.now))
            if number and not schedule.is_gone(number, schedule.now) and post not in held.values():
                held.setdefault((number, schedule.now), post)
    return held


def _named_on_openings(found: Iterable[Station]) -> Mapping[int, Mapping[str, int | None]]:
    claims = {f"count-{each.table.pk}": each.table.pk for each in found if each.table.phase == Phase.OPENING}
    return {claims[str(row.claim)]: row.named for row in Standing.objects.filter(claim__in=[*claims, ""])}


def step_to_undo(schedule: Schedule, by: Staff) -> Step | None:
    """Their last change. Undoing stops at one that cannot be taken back."""
    mine = Step.objects.filter(sheet_id=schedule.sheet.pk if schedule.sheet else 0, by=by, spent=False)
    step = mine.order_by("-version").first()
    return step if step and step.cells else None
