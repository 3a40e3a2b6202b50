"""Changing a break list and its rules, and posting its people to the tables as each slot begins.

Without `day` and `shift`, an operation is on the list of the shift in progress.
"""

from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from datetime import date, datetime
from typing import Any

from casino.house.models import House, Staff
from casino.house.roles import MANAGERS, PIT_LEADERS, Role
from casino.planner import BREAK, OFF, Job, Rule
from casino.records import journal, notices
from casino.records.models.records import MAX_REASON
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from tables.breaks.models import Action, BreakList, BreakRules, Cell, Override, Step, TablePlan
from tables.breaks.queries import proposals, schedules, who_was_where
from tables.breaks.queries.proposals import Move, NeedsReason, Outcome, PlanOptions, warning_lines
from tables.breaks.queries.schedules import CellKey, CellValue, Employee, Schedule, load_schedule
from tables.breaks.queries.stations import Station, watch_name
from tables.breaks.queries.who_was_where import FROM_LIST, latest_postings, running_lists
from tables.breaks.slots import in_minutes
from tables.floor.models import Phase, Posting, Table
from tables.floor.operations import add_posting, stand_down_unlicensed
from tables.floor.queries.people import unlicensed_postings
from tables.staffing.models import Duty
from tables.staffing.operations.duty import close_forgotten, send_home
from tables.staffing.operations.grades import note_dealt
from tables.staffing.queries.duty import current_duty, is_forgotten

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


class Stale(Refused):
    """Somebody else got there first. Nothing was changed."""

    code = "stale"


@operation(PIT_LEADERS)
def set_cell(
    ctx: OperationContext,
    *,
    staff: Staff,
    slot: int,
    post: str,
    slots: int = 1,
    reason: str = "",
    version: int | None = None,
    day: date | None = None,
    shift: str = "",
) -> Step:
    """Put someone at a post, and lock them there. `version` is that of the list as it was seen."""
    schedule, move, reason = _begin(ctx, day, shift), Move(staff, slot, post, slots), reason.strip()
    found = proposals.outcome(schedule, move)
    _require_unchanged(schedule, found.changes, version)
    if found.breaches and not reason:
        warned = " ".join(warning_lines(schedule, found.breaches))
        raise NeedsReason(f"{warned} To do it anyway, give a reason.", field="reason")
    if len(reason) > MAX_REASON or journal.UNSTORABLE.search(reason):
        raise Invalid(f"Give the reason in plain text, in up to {MAX_REASON} characters.", field="reason")
    step = _save(ctx, schedule, proposals.excused_changes(schedule, found, reason), found.text)
    if found.breaches:
        _record_override(ctx, schedule, step, move, found, reason)
    return step


def _record_override(
    ctx: OperationContext, schedule: Schedule, step: Step, move: Move, found: Outcome, reason: str
) -> None:
    rules = sorted({breach.rule for breach in found.breaches})
    warning = " ".join(warning_lines(schedule, found.breaches))
    journal.add(
        Override(
            sheet=step.sheet,
            at=ctx.now,
            by=ctx.by,
            by_name=str(ctx.by),
            staff=move.staff,
            staff_name=str(move.staff),
            post=move.post,
            since=schedule.span.start(move.slot),
            until=schedule.span.start(move.over.stop),
            rules=" ".join(rules),
            warning=warning,
            reason=reason,
        )
    )
    if Rule.BARRED in rules:
        text = f"{ctx.by} overruled the break list. {warning} Reason: {reason}"
        notices.alert("relative_at_table", text, to=MANAGERS | {Role.SURVEILLANCE})


@operation(PIT_LEADERS)
def lock_cell(
    ctx: OperationContext,
    *,
    staff: Staff,
    slot: int,
    locked: bool,
    version: int | None = None,
    day: date | None = None,
    shift: str = "",
) -> Step:
    schedule = _begin(ctx, day, shift)
    key = schedule.employee(staff).staff.number, slot
    proposals.require_changeable(schedule, slot)
    _require_unchanged(schedule, [key], version)
    cell, when = schedule.cell(*key), schedule.clock(slot)
    if locked and cell.post == OFF:
        raise Refused(f"{staff} has no post or break at {when}. Choose one, and it is locked.")
    text = f"{staff.name} {'locked' if locked else 'unlocked'} at {when}"
    return _save(ctx, schedule, {key: cell._replace(locked=locked)}, text)


@operation(PIT_LEADERS)
def apply_plan(
    ctx: OperationContext, *, wish: PlanOptions, basis: str = "", day: date | None = None, shift: str = ""
) -> Step:
    """Plan the slots that are not over. Given the `basis` of a proposal, it applies that or nothing.

    The keyword `wish` is hashed into submission keys, so it cannot be renamed.
    """
    schedule = _begin(ctx, day, shift)
    proposal = proposals.propose(schedule, wish)
    if basis and basis != proposal.basis:
        raise Stale("The list, the staff or the tables have changed since these changes were shown.")
    if proposal.unavoidable:
        raise NeedsReason(" ".join(warning_lines(schedule, proposal.unavoidable)))
    text = "Re-planned" if schedule.is_planned else "Shift planned"
    if wish.move:
        text = f"{proposals.outcome(schedule, wish.move).text}; the rest re-planned"
    if wish.leaving:
        _send_home(ctx, schedule.employee(wish.leaving), sick=wish.sick)
        text = f"{wish.leaving.name} sent home{' sick' if wish.sick else ''}; the rest re-planned"
        schedule = replace(schedule, employees=proposal.after.employees, held=proposal.after.held)
    return _save(ctx, schedule, proposal.changes, text, undoable=wish.leaving is None)


def _send_home(ctx: OperationContext, employee: Employee, *, sick: bool) -> None:
    """It ends the spell that is on this list, not an earlier one from which they were never signed out."""
    earlier = current_duty(employee.staff)
    if earlier and employee.status != Duty.Status.PRESENT and is_forgotten(earlier, ctx.now):
        close_forgotten(ctx, earlier)
    send_home(ctx, staff=employee.staff, sick=sick)


@operation(PIT_LEADERS)
def undo(ctx: OperationContext, *, day: date | None = None, shift: str = "") -> Step:
    """Take back one's own last change, in the slots that are not over."""
    schedule = _begin(ctx, day, shift)
    step = schedules.step_to_undo(schedule, ctx.by)
    if step is None:
        raise Refused("You have no change to undo on this list.")
    changes = {}
    for number, slot, before, after in step.cells:
        if slot >= schedule.now:
            if schedule.cell(number, slot) != CellValue(*after):
                what = f"the cell of {schedule.name(number)} at {schedule.clock(slot)}"
                raise Stale(f"“{step.text}” cannot be undone, because {what} has been changed since.")
            changes[number, slot] = CellValue(*before)
    if not changes:
        raise Refused(f"“{step.text}” is in the past, so it cannot be undone.")
    for breach in proposals.newly_broken(schedule, schedule.after(changes)):
        if breach.rule in (Rule.TAKEN, Rule.STEADY, Rule.BARRED):
            raise Refused(f"“{step.text}” cannot be undone now. {warning_lines(schedule, [breach])[0]}")
    Step.objects.filter(pk=step.pk).update(spent=True)
    return _save(ctx, schedule, changes, f"Undone: {step.text}", undoable=False, spent=True)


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
    """Without `opens` it stays closed. If `watched_with` is itself, it has an inspector of its own."""
    schedule = _begin(ctx, day, shift)
    station = _station(schedule, table, "table")
    plan = station.plan
    if version is not None and plan.version > version:
        raise _stale(schedule, plan.version, f"the hours of {table}")
    _check_hours(schedule, table, opens, closes)
    if action not in (None, *Action.values):
        raise Invalid("The action is 0 (quiet), 1 (usual) or 2 (big).", field="action")
    plan.opens, plan.closes, plan.set_at, plan.version = opens, closes, ctx.now, schedule.version + 1
    plan.chipper = plan.chipper if chipper is None else chipper
    plan.action = plan.action if action is None else action
    beside = watched_with and _station(schedule, watched_with, "watched_with")
    changes = _regroup(schedule, station, beside) if beside else {}
    until = "the last finish" if closes is None else schedule.clock(closes)
    text = f"{table} closed" if opens is None else f"{table} from {schedule.clock(opens)} to {until}"
    # The copy drops what was cached from the table's old plan.
    step = _save(ctx, replace(schedule), changes, text, undoable=False)
    changed = ["opens", "closes", "set_at", "version", "chipper", "action", "watch"]
    TablePlan.objects.bulk_update([each.plan for each in schedule.stations.values()], changed)
    return step


def _station(schedule: Schedule, table: Table, field: str) -> Station:
    if table.name not in schedule.stations:
        raise Invalid(f"{table} is switched off.", field=field)
    return schedule.stations[table.name]


def _check_hours(schedule: Schedule, table: Table, opens: int | None, closes: int | None) -> None:
    slots = schedule.span.slots
    if schedule.is_over:
        raise Refused("This shift is over, so it cannot be changed.")
    if opens is not None and not 0 <= opens < slots:
        raise Invalid(f"The slots of this shift are 0 to {slots - 1}.", field="opens")
    if opens is not None and closes is not None and not opens < closes <= slots:
        raise Invalid(f"{table} has to close after it opens, and within the shift.", field="closes")
    if schedule.is_live and table.phase != Phase.CLOSED and (opens is None or opens > schedule.now):
        raise Refused(f"{table} is open now, so it needs staff. Give the time it will close.", field="opens")


def _regroup(schedule: Schedule, station: Station, beside: Station) -> dict[CellKey, CellValue]:
    """Move a table to another watch. A watch is named for its tables, so its inspectors' cells follow."""
    everyone, left, joined = list(schedule.stations.values()), station.plan.watch, beside.plan.watch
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
        key: CellValue(BREAK) if renamed[cell.post] == BREAK else cell._replace(post=renamed[cell.post])
        for key, cell in schedule.cells.items()
        if key[1] >= schedule.now and cell.post in renamed
    }


def _begin(ctx: OperationContext, day: date | None, shift: str) -> Schedule:
    """The list to change. What is due is posted first, so that the change dates only from now."""
    _catch_up(ctx.now)
    return load_schedule(schedules.find_span(ctx.now, day, shift), ctx.now)


def _require_unchanged(schedule: Schedule, keys: Collection[CellKey], seen: int | None) -> None:
    """Two people can edit at once, so long as neither overwrites a cell that they have not seen."""
    for number, slot in keys:
        if seen is not None and (version := schedule.versions.get((number, slot), 0)) > seen:
            raise _stale(schedule, version, f"the cell of {schedule.name(number)} at {schedule.clock(slot)}")


def _stale(schedule: Schedule, version: int, what: str) -> Stale:
    step = Step.objects.select_related("by").get(sheet=schedule.sheet, version=version)
    return Stale(f"{step.by.name} has just changed {what} ({step.text}). Look again, then choose.")


def _save(
    ctx: OperationContext,
    schedule: Schedule,
    changes: Mapping[CellKey, CellValue],
    text: str,
    *,
    undoable: bool = True,
    spent: bool = False,
) -> Step:
    sheet = schedule.sheet or _new_sheet(schedule)
    journal.put(sheet, version=sheet.version + 1)
    unsaved = [each.plan for each in schedule.stations.values() if each.plan.pk is None]
    for plan in unsaved:
        plan.sheet = sheet
    TablePlan.objects.bulk_create(unsaved)
    changes = {key: cell for key, cell in changes.items() if cell != schedule.cell(*key)}
    ids = {number: employee.staff.pk for number, employee in schedule.employees.items()}
    Cell.objects.bulk_create(
        [
            Cell(sheet=sheet, staff_id=ids[number], slot=slot, version=sheet.version, **cell._asdict())
            for (number, slot), cell in changes.items()
        ],
        update_conflicts=True,
        unique_fields=["sheet", "staff", "slot"],
        update_fields=["version", *CellValue._fields],
    )
    if schedule.is_live:
        moved = [(schedule.post(*at), cell.post) for at, cell in changes.items() if at[1] == schedule.now]
        posts = {post for pair in moved if pair[0] != pair[1] for post in pair}
        # At these posts, the change overrules a posting that was made by hand.
        _post(schedule.after(changes), schedule.now, schedule.moment, latest_postings(), overruling=posts)
    edits = [[*key, schedule.cell(*key), cell] for key, cell in changes.items()] if undoable else []
    return Step.objects.create(
        sheet=sheet, version=sheet.version, by=ctx.by, text=text, cells=edits, spent=spent
    )


def _new_sheet(schedule: Schedule) -> BreakList:
    return journal.add(
        BreakList(**asdict(schedule.span), followed=schedule.now + 1 if schedule.is_live else 0)
    )


@operation(MANAGERS, pin=Pin.RECENT)
def change_break_rules(ctx: OperationContext, /, **settings: Any) -> BreakRules:
    """Lists that are already planned keep their cells, and show what the new rules make wrong."""
    rules, lines = BreakRules.get(), []
    for name, value in settings.items():
        label, least, most = _RULES[name]
        if not least <= value <= most:
            raise Invalid(f"Give a number from {least} to {most:,}.", field=name)
        if value != (was := getattr(rules, name)):
            lines.append(f"{label}: {_in_words(name, was)} → {_in_words(name, value)}")
    if rules.pk is None:
        journal.add(rules)
    if lines:
        journal.put(rules, **settings)
        notices.log_change("Break list", "; ".join(lines))
    return rules


def _in_words(name: str, value: int) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return in_minutes(value) if name.endswith("_run") else str(value)


def follow_break_list(now: datetime) -> None:
    """Post the lists' people to the tables, up to this moment. With nothing to do, it takes no lock."""
    with House.remembered():
        is_behind = any(who_was_where.is_behind(sheet, now) for sheet in running_lists(now))
        if not (is_behind or who_was_where.postings_dated_ahead(now) or unlicensed_postings(now)):
            return
    with journal.writing("follow_break_list", by=None, now=now):
        _catch_up(now)
        for each in who_was_where.postings_dated_ahead(now):
            add_posting(
                each.table, each.source, dealer=each.dealer, inspector=each.inspector, chipper=each.chipper
            )
        stand_down_unlicensed()


def _catch_up(now: datetime) -> None:
    """Slots that began while the server was down are posted as they were planned."""
    for sheet in running_lists(now):
        schedule, last = load_schedule(sheet.span, now), latest_postings()
        begun, ended = who_was_where.slots_begun(sheet, now), not schedule.is_live
        for slot in range(sheet.followed, begun):
            _post(schedule, slot, sheet.span.start(slot), last)
        if schedule.is_live:
            _post(schedule, schedule.now, now, last)
        elif not BreakList.objects.filter(starts_at=sheet.ends_at).exists():
            _stand_down(schedule, last)
        if (sheet.followed, sheet.ended) != (begun, ended):
            journal.put(sheet, followed=begun, ended=ended)


def _post(
    schedule: Schedule, slot: int, since: datetime, last: dict[int, Posting], overruling: Collection[str] = ()
) -> None:
    for table, crew in who_was_where.due_postings(schedule, slot, last, overruling):
        dealer, inspector, chipper = (crew[job] for job in Job)
        add_posting(table, FROM_LIST, dealer=dealer, inspector=inspector, chipper=chipper, since=since)
        last[table.pk] = Posting(
            source=FROM_LIST, since=since, dealer=dealer, inspector=inspector, chipper=chipper
        )
        if dealer:
            note_dealt(dealer, table.game, schedule.span.day)


def _stand_down(schedule: Schedule, last: dict[int, Posting]) -> None:
    """The list has run out and no other follows, so nobody is known to be at its tables."""
    for station in schedule.stations.values():
        posting = last.get(station.table.pk)
        if posting and posting.source == FROM_LIST and any(who_was_where.crew_of(posting).values()):
            add_posting(station.table, FROM_LIST, since=schedule.span.ends_at)
