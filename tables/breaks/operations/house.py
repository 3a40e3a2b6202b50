"""What a list expects of each table, and the house's rules for all lists."""

from dataclasses import replace
from datetime import date
from typing import Any

from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.planner import BREAK
from casino.records import journal, notices
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from tables.breaks import saving
from tables.breaks.models import Action, BreakRules, Step, TablePlan
from tables.breaks.night import Mark, Night, Place
from tables.breaks.slots import in_minutes
from tables.breaks.stations import Station, watch_name
from tables.floor.models import Phase, Table

MOST_WATCHED = 8
LONGEST_RUN = 12
# Each setting's name in the log, its least and its most.
_RULES = {
    "longest_run": ("Longest run", 1, LONGEST_RUN),
    "inspectors_run": ("Inspectors’ longest run", 1, LONGEST_RUN),
    "stay_put": ("Stay put between breaks", 0, 1),
    "tables_per_inspector": ("Tables to an inspector", 0, MOST_WATCHED),
    "rusty_after_days": ("Days before a game counts as not dealt lately", 7, 3650),
}


@operation(PIT_LEADERS)
def plan_table(
    ctx: OperationContext,
    *,
    table: Table,
    opens: int | None = None,
    closes: int | None = None,
    chipper: bool | None = None,
    action: int | None = None,
    watched_with: Table | None = None,
    version: int | None = None,
    day: date | None = None,
    shift: str = "",
) -> Step:
    """Without `opens` it stays closed. Watched with itself, it has an inspector of its own."""
    night = saving.begin(ctx, day, shift)
    station = _station(night, table, "table")
    plan = station.plan
    if version is not None and plan.version > version:
        raise saving.stale(night, plan.version, f"the hours of {table}")
    _check_hours(night, table, opens, closes)
    if action not in (None, *Action.values):
        raise Invalid("The action is 0 (quiet), 1 (usual) or 2 (big).", field="action")
    plan.opens, plan.closes, plan.set_at, plan.version = opens, closes, ctx.now, night.version + 1
    plan.chipper = plan.chipper if chipper is None else chipper
    plan.action = plan.action if action is None else action
    changes = _regroup(night, station, _station(night, watched_with, "watched_with")) if watched_with else {}
    until = "the last finish" if closes is None else night.clock(closes)
    text = f"{table} closed" if opens is None else f"{table} from {night.clock(opens)} to {until}"
    step = saving.save(ctx, replace(night), changes, text, undoable=False)
    changed = ["opens", "closes", "set_at", "version", "chipper", "action", "watch"]
    TablePlan.objects.bulk_update([each.plan for each in night.stations.values()], changed)
    return step


@operation(MANAGERS, pin=Pin.RECENT)
def change_break_rules(ctx: OperationContext, /, **settings: Any) -> BreakRules:
    """Lists that are already planned keep their cells, and show what the new rules make wrong."""
    rules, said = BreakRules.get(), []
    for name, value in settings.items():
        label, least, most = _RULES[name]
        if not least <= value <= most:
            raise Invalid(f"Give a number from {least} to {most:,}.", field=name)
        if value != (was := getattr(rules, name)):
            said.append(f"{label}: {_in_words(name, was)} → {_in_words(name, value)}")
    if rules.pk is None:
        journal.add(rules)
    if said:
        journal.put(rules, **settings)
        notices.log_change("Break list", "; ".join(said))
    return rules


def _in_words(name: str, value: int) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return in_minutes(value) if name.endswith("_run") else str(value)


def _station(night: Night, table: Table, field: str) -> Station:
    if table.name not in night.stations:
        raise Invalid(f"{table} is switched off.", field=field)
    return night.stations[table.name]


def _check_hours(night: Night, table: Table, opens: int | None, closes: int | None) -> None:
    slots = night.span.slots
    if night.now == slots:
        raise Refused("This shift is over, and the past is not changed.")
    if opens is not None and not 0 <= opens < slots:
        raise Invalid(f"The slots of this shift are 0 to {slots - 1}.", field="opens")
    if opens is not None and closes is not None and not opens < closes <= slots:
        raise Invalid(f"{table} has to close after it opens, and within the shift.", field="closes")
    if night.is_live and table.phase != Phase.CLOSED and (opens is None or opens > night.now):
        raise Refused(f"{table} is open now, so it needs staff. Give the time it will close.", field="opens")


def _regroup(night: Night, station: Station, beside: Station) -> dict[Place, Mark]:
    """Move a table to another watch. A watch is named for its tables, so its inspectors' cells follow."""
    everyone, left, joined = list(night.stations.values()), station.plan.watch, beside.plan.watch
    rest = [each for each in everyone if each.plan.watch == left and each is not station]
    if (beside is station and not rest) or beside in rest:
        return {}
    new = [
        each for each in everyone if each is station or (beside is not station and each.plan.watch == joined)
    ]
    if len(new) > MOST_WATCHED or beside.table.pit_id != station.table.pit_id:
        raise Invalid(f"An inspector watches up to {MOST_WATCHED} tables, in one pit.", field="watched_with")
    for group in (rest, new):
        for each in group:
            each.plan.watch = watch_name(member.table for member in group)
    renamed = {joined: station.plan.watch, left: rest[0].plan.watch if rest else BREAK}
    return {
        place: Mark(BREAK) if renamed[mark.post] == BREAK else mark._replace(post=renamed[mark.post])
        for place, mark in night.marks.items()
        if place[1] >= night.now and mark.post in renamed
    }
