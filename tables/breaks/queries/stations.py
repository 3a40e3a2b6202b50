"""When each table wants staff: the hours expected of it, corrected by what it is really doing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from statistics import median

from django.db.models import Max

from casino import planner
from casino.planner import Job
from tables.breaks.models import Action, BreakList, BreakRules, TablePlan
from tables.breaks.slots import Span
from tables.floor.models import Game, Phase, Posting, Table
from tables.staffing.queries.grades import table_grades

# How the names of inspectors' and chippers' posts end.
WATCH, CHIP = " insp", " chip"
# A table still in play after its hour is staffed for this many slots at a time.
OVERRUN = 2


@dataclass(frozen=True)
class Station:
    """A table as one list sees it."""

    table: Table
    # Not saved until the list is first changed.
    plan: TablePlan
    # The slots in which it wants staff.
    wanted: range
    grade: int

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def posts(self) -> dict[Job, str]:
        return {Job.DEALER: self.name, Job.INSPECTOR: self.plan.watch, Job.CHIPPER: self.name + CHIP}

    def for_planner(self) -> planner.Table:
        chipper = self.wanted if self.plan.chipper else ()
        return planner.Table(
            self.name, self.table.game, self.wanted, self.grade, self.plan.action, chipper=chipper
        )


def watch_name(tables: Iterable[Table]) -> str:
    return "+".join(table.name for table in tables) + WATCH


def load_stations(
    span: Span, sheet: BreakList | None, now: datetime, rules: BreakRules, *, last: int, chippers: int
) -> list[Station]:
    """`last` is the slot at which the last of the staff has finished."""
    tables = list(
        Table.objects.filter(active=True, pit__active=True).select_related("pit").order_by("pit", "pk")
    )
    plans = {plan.table_id: plan for plan in TablePlan.objects.filter(sheet_id=sheet.pk if sheet else 0)}
    plans = plans or _default_plans(tables, span, now, rules, chippers)
    closings = Posting.objects.filter(source=Posting.Source.CLOSING, since__range=(span.starts_at, now))
    closed_at = dict(closings.values_list("table").annotate(Max("since")))
    grades, found = table_grades(), []
    for table in tables:
        plan = plans.get(table.pk) or TablePlan(table=table, watch=watch_name([table]), set_at=now)
        hours = range(0) if plan.opens is None else range(plan.opens, plan.closes or last)
        if span.holds(now):
            hours = _actual_hours(table, plan, hours, span, span.slot_at(now), last, closed_at.get(table.pk))
        found.append(Station(table, plan, hours, grades.get(table.pk, 1)))
    return found


def _actual_hours(
    table: Table, plan: TablePlan, hours: range, span: Span, slot: int, last: int, closed_at: datetime | None
) -> range:
    if table.phase == Phase.CLOSED:
        is_done = closed_at is not None and closed_at >= max(plan.set_at, span.start(hours.start))
        return range(hours.start, min(slot, hours.stop)) if is_done else hours
    start = slot if plan.opens is None else min(plan.opens, slot)
    if table.phase == Phase.CLOSING:
        return range(start, slot + 1)
    stop = last if plan.opens is None else hours.stop
    return range(start, stop if stop > slot else min(slot + OVERRUN, span.slots))


def _default_plans(
    tables: Sequence[Table], span: Span, now: datetime, rules: BreakRules, chippers: int
) -> dict[int, TablePlan]:
    """The tables that are open now stay open. If none is, or for another day, all of them will open."""
    soon = span.starts_at - now < span.ends_at - span.starts_at
    busy = [table for table in tables if table.phase != Phase.CLOSED and soon] or tables
    plans = {
        table.pk: TablePlan(table=table, opens=0 if table in busy else None, set_at=now) for table in tables
    }
    size = rules.tables_per_inspector or 1
    for _, in_pit in groupby(tables, key=lambda table: table.pit_id):
        row = list(in_pit)
        for neighbours in (row[at : at + size] for at in range(0, len(row), size)):
            for table in neighbours:
                plans[table.pk].watch = watch_name(neighbours)
    # Limits are compared only within a currency.
    for currency in {table.currency_id for table in tables}:
        alike = [table for table in tables if table.currency_id == currency]
        usual = median(table.minimum for table in alike)
        for table in alike:
            plans[table.pk].action = Action.BIG if table.minimum >= 2 * usual else Action.USUAL
    wheels = sorted((t for t in busy if t.game == Game.ROULETTE), key=lambda t: -plans[t.pk].action)
    covered = chippers * rules.longest_run // (rules.longest_run + 1)
    for table in wheels[: max(covered, min(chippers, 1))]:
        plans[table.pk].chipper = True
    return plans
