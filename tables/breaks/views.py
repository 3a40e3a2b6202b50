"""The grid, the staff room's wall, the printed sheet, and the panels that open over the grid.

Each panel is also a page of its own, for a browser without scripts.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_GET, require_http_methods

from casino.house.roles import FLOOR_READERS, MANAGERS, PIT_LEADERS
from casino.planner import BREAK, Job, Rule
from casino.records import journal
from casino.records.models.records import MAX_REASON
from casino.refusals import Invalid, Refused
from casino.web.access import allow, is_refresh, staff_of, unattended
from casino.web.forms import submission_key
from casino.web.live import render_live
from casino.web.params import validated
from tables.breaks import exports, serializers, submissions
from tables.breaks.grid import Badge, Grid
from tables.breaks.models import LIST_READERS, REASON_READERS, Action, Step
from tables.breaks.operations import Stale
from tables.breaks.queries import proposals, schedules, status, who_was_where
from tables.breaks.queries.proposals import Move, NeedsReason, PlanOptions, Proposal
from tables.breaks.queries.schedules import GONE, RESTING, Employee, Schedule, schedule_for
from tables.breaks.serializers import ShiftSerializer
from tables.breaks.slots import MINUTES, in_minutes
from tables.floor.models import Game
from tables.staffing.queries.duty import ASSUMED, EARLY_FOR_ROTA, ROSTERED, Status

WALL_SLOTS, WALL_ROWS, WALL_PANES = 6, 14, 4
# Each submission that a person's panel may link to, and the statuses in which it does.
_DUTY_LINKS = (
    ("report-for-duty", "Report for duty", (ROSTERED, Status.EXPECTED, *GONE)),
    ("running-late", "Running late", (ROSTERED, Status.EXPECTED)),
    ("not-coming", "Not coming", (ROSTERED, Status.EXPECTED)),
)
_HINTS = {
    Rule.BARRED: "Relative or friend",
    Rule.GRADE: "Lacks the grade",
    Rule.RUSTY: "Not dealt lately",
    Rule.HOURS: "Outside their hours",
}


@allow(LIST_READERS)
@require_GET
def break_list(request: HttpRequest) -> HttpResponse:
    return _render_list(request, "list", lambda schedule: _list_context(request, schedule))


@unattended
@allow(LIST_READERS)
@require_GET
def wall(request: HttpRequest) -> HttpResponse:
    return _render_list(request, "wall", _wall_context)


def _render_list(request: HttpRequest, name: str, more: Callable[[Schedule], dict[str, Any]]) -> HttpResponse:
    def read() -> dict[str, Any]:
        schedule = schedule_for(validated(ShiftSerializer, request.GET))
        left = schedule.span.start(schedule.now + 1) - schedule.moment
        return more(schedule) | {
            "schedule": schedule,
            "query": schedule.span.query,
            "minutes_left": min(ceil(left.total_seconds() / 60), MINUTES),
            "next_time": schedule.clock(schedule.now + 1),
        }

    return render_live(request, f"breaks/{name}.html", read, part=f"breaks/{name}_live.html")


def _list_context(request: HttpRequest, schedule: Schedule) -> dict[str, Any]:
    staff, by_table = staff_of(request), request.GET.get("by") == "table"
    grid = Grid(schedule, with_reasons=staff.holds(REASON_READERS))
    earlier, later = schedules.neighbours(schedule.span)
    context = {
        "grid": grid,
        "rows": grid.by_table if by_table else grid.by_staff,
        "by_table": by_table,
        "earlier": earlier,
        "later": later,
        "may_edit": staff.holds(PIT_LEADERS) and not schedule.is_over,
        "sees_postings": staff.holds(FLOOR_READERS),
        "sets_rules": staff.holds(MANAGERS),
        "to_undo": schedules.step_to_undo(schedule, staff),
        "overdue": status.overdue(schedule),
        "finishes": status.finishes(schedule),
        "assumed": any(each.status == ASSUMED for each in schedule.employees.values()),
    }
    if not (grid.with_reasons and schedule.is_planned):
        return context
    gaps = status.gaps(schedule)
    needed = [gap for gap in gaps if gap.job is not Job.CHIPPER]
    uncovered = {n: [grid.badge(g.post).label for g in needed if g.first <= n < g.stop] for n in grid.slots}
    return context | {
        "gaps": needed,
        "first_gap": needed and schedule.span.start(needed[0].first),
        "uncovered": uncovered.items(),
        "unchipped": len(gaps) - len(needed),
        "mismatches": status.mismatches(schedule),
        "faults": status.faults(schedule),
        "cautions": status.cautions(schedule),
        "table_moves": status.table_moves(schedule),
    }


def _wall_context(schedule: Schedule) -> dict[str, Any]:
    slots = range(schedule.now, min(schedule.now + WALL_SLOTS, schedule.span.slots))
    grid = Grid(schedule, with_reasons=False, slots=slots)
    rows = [row for row in grid.by_staff if any(cell.badge.label for cell in row.cells)]
    depth = ceil(len(rows) / min(ceil(len(rows) / WALL_ROWS), WALL_PANES)) if rows else 1
    panes = [rows[at : at + depth] for at in range(0, len(rows), depth)]
    return {"grid": grid, "panes": panes, "depth": max(depth, 9)}


@allow(LIST_READERS)
@require_GET
def sheet(request: HttpRequest) -> HttpResponse:
    with journal.snapshot():
        printout = exports.printout(schedule_for(validated(ShiftSerializer, request.GET)))
    return printout.as_file_or_page()


@allow(FLOOR_READERS)
@require_GET
def who_was_where_page(request: HttpRequest) -> HttpResponse:
    span = schedules.find_span(timezone.now(), **validated(ShiftSerializer, request.GET))
    with journal.snapshot():
        overruled = who_was_where.overrides().filter(sheet__day=span.day, sheet__name=span.name)
        earlier, later = schedules.neighbours(span)
        context = {
            "span": span,
            "query": span.query,
            "earlier": earlier,
            "later": later,
            "postings": who_was_where.postings_during(span),
            "overruled": list(overruled) if staff_of(request).holds(REASON_READERS) else [],
        }
    return render(request, "breaks/who_was_where.html", context)


@allow(PIT_LEADERS)
@require_http_methods(["GET", "POST"])
def cell_panel(request: HttpRequest) -> HttpResponse:
    given, refusal = validated(serializers.CellParams, _sent(request)), None
    try:
        if request.method == "POST":
            kind = submissions.LockSubmission if "locked" in request.POST else submissions.CellSubmission
            return _done(request, _submit(request, kind()))
    except NeedsReason as error:
        return _warning_panel(request, error)
    except Refused as error:
        refusal = error
    schedule, slot = schedule_for(given), given["slot"]
    employee, grid = schedule.employee(given["staff"]), Grid(schedule, with_reasons=True)
    proposals.require_changeable(schedule, slot)
    number = employee.staff.number
    cell = schedule.cell(number, slot)
    offers: list[dict[str, Any]] = [
        {
            "offer": offer,
            "badge": grid.badge(offer.post.name),
            "holder": offer.holder and schedule.name(offer.holder),
            "hint": next((_HINTS[b.rule] for b in offer.warnings if b.rule in _HINTS), ""),
        }
        for offer in proposals.offers(schedule, employee.staff, slot)
        if offer.post.name != cell.post
    ]
    longest = min(schedule.pit.longest_run(employee.person), 3, schedule.span.slots - slot)
    context = {
        "employee": employee,
        "slot": slot,
        "cell": cell,
        "badge": grid.badge(cell.post),
        "when": schedule.between(slot, slot + 1),
        "fitting": [each for each in offers if each["offer"].fits],
        "unfit": [each for each in offers if not each["offer"].fits],
        "lengths": [(n, in_minutes(n)) for n in range(1, longest + 1)],
        "broken": [b.text for b in schedule.breaches if (b.person, b.slot) == (number, slot)],
        "held": schedule.must_stay(number, slot) if schedule.held.get((number, slot)) == cell.post else "",
        "is_gone": employee.is_gone(slot),
    }
    return _render_panel(request, "cell", schedule, context, refusal)


def _warning_panel(request: HttpRequest, refusal: Refused) -> HttpResponse:
    """Asks for a reason, and offers to plan around the move where that breaks no rule."""
    given = validated(submissions.CellSubmission.Input, request.POST)
    schedule, move = schedule_for(given), Move(given["staff"], given["slot"], given["post"], given["slots"])
    found, proposal = proposals.outcome(schedule, move), proposals.propose(schedule, PlanOptions(move=move))
    context = {
        "move": move,
        "text": found.text,
        "warnings": proposals.warning_lines(schedule, found.breaches),
        "preview": None if proposal.unavoidable else _preview(schedule, proposal),
        "asked_again": "reason" in request.POST,
        "longest_reason": MAX_REASON,
        "reason_key": submission_key(),
    }
    return _render_panel(request, "warning", schedule, context, refusal)


@allow(PIT_LEADERS)
@require_http_methods(["GET", "POST"])
def changes_panel(request: HttpRequest) -> HttpResponse:
    if "undo" in request.POST:
        return _done(request, _submit(request, submissions.UndoSubmission()))
    refusal = None
    try:
        if request.method == "POST":
            return _done(request, _submit(request, submissions.PlanSubmission()))
    except Stale as error:
        refusal = Stale(f"{error.message} Nothing was changed. These are the changes now.")
    given = validated(serializers.PlanOptionsSerializer, _sent(request))
    schedule = schedule_for(given)
    preview = _preview(schedule, proposals.propose(schedule, serializers.plan_options(given)))
    return _render_panel(request, "changes", schedule, {"preview": preview}, refusal)


@dataclass(frozen=True)
class Preview:
    """A proposal's changes, laid out to be read before they are applied."""

    proposal: Proposal
    columns: Sequence[str]
    # Each person who is moved: their name, and each cell as it would be and, if that differs, as it is.
    rows: Sequence[tuple[str, Sequence[tuple[Badge, Badge | None]]]]
    cells: int
    # Who has to move at once: their name, where to and where from.
    at_once: Sequence[tuple[str, Badge, Badge | None]]
    unlocked: Sequence[str]
    gaps: Sequence[status.Gap]
    warnings: Sequence[str]
    table_moves: Sequence[str]


def _preview(before: Schedule, proposal: Proposal) -> Preview:
    after, now, badge = proposal.after, before.now, Grid(before, with_reasons=True).badge
    changed = {key for key, cell in proposal.changes.items() if cell.post != before.post(*key)}
    slots = range(now, max((slot + 1 for _, slot in changed), default=0))
    leaving = proposal.options.leaving.number if proposal.options.leaving else None
    moved = [number for number in before.employees if any((number, slot) in changed for slot in slots)]
    at_once = [n for n in moved if before.is_live and before.is_planned and (n, now) in changed]
    unlocked = [key for key, cell in proposal.changes.items() if before.cell(*key).locked and not cell.locked]

    def badges(number: str, slot: int) -> tuple[Badge, Badge | None]:
        was = badge(before.post(number, slot)) if (number, slot) in changed else None
        return badge(after.post(number, slot)), was

    return Preview(
        proposal,
        [before.clock(slot) for slot in slots],
        [(before.name(number), [badges(number, slot) for slot in slots]) for number in moved],
        len(changed),
        [(before.name(number), *badges(number, now)) for number in at_once if number != leaving],
        [f"{before.name(number)} at {before.clock(slot)}" for number, slot in unlocked],
        [gap for gap in status.gaps(after) if gap.job is not Job.CHIPPER],
        status.faults(after) + status.cautions(after),
        status.table_moves(after),
    )


@allow(PIT_LEADERS)
@require_GET
def person_panel(request: HttpRequest) -> HttpResponse:
    given = validated(serializers.PersonParams, request.GET)
    schedule = schedule_for(given)
    employee = schedule.employee(given["staff"])
    person, row = employee.person, schedule.rows[employee.staff.number]
    has_begun = employee.status == Status.PRESENT or schedule.now >= min(person.on, default=0)
    context = {
        "employee": employee,
        "hours": schedule.between(min(person.on), max(person.on) + 1) if person.on else "None",
        "work": in_minutes(sum(post not in RESTING for post in row)),
        "breaks": row.count(BREAK),
        "finish": next((each.when for each in status.finishes(schedule) if each.employee is employee), ""),
        "grades": [(Game(g).label, grade, g in person.rusty) for g, grade in person.skills.items() if grade],
        "barred": sorted(person.barred),
        "is_here": schedule.is_live and has_begun and not employee.is_gone(schedule.now),
        "duties": _duty_links(schedule, employee),
    }
    return _render_panel(request, "person", schedule, context)


def _duty_links(schedule: Schedule, employee: Employee) -> list[tuple[str, str]]:
    """What can be noted about them. It is noted for this list's day, which may not be today."""
    span, query = schedule.span, {"staff": employee.staff.number, "next": reverse("break-list")}
    if not schedule.is_live:
        query |= {"day": span.day.isoformat(), "next": reverse("break-list", query=span.params)}
    is_near = span.starts_at - EARLY_FOR_ROTA <= schedule.moment < span.ends_at
    return [
        (reverse("submission", args=[code], query=query), label)
        for code, label, statuses in _DUTY_LINKS
        if employee.status in statuses and (is_near or code != "report-for-duty")
    ]


@allow(PIT_LEADERS)
@require_http_methods(["GET", "POST"])
def table_panel(request: HttpRequest) -> HttpResponse:
    given, refusal = validated(serializers.TableParams, _sent(request)), None
    try:
        if request.method == "POST":
            step, schedule = _submit(request, submissions.TableSubmission()), schedule_for(given)
            if schedule.is_planned:
                return redirect(reverse("break-changes", query=schedule.span.params))
            return _done(request, step)
    except Refused as error:
        refusal = error
    schedule = schedule_for(given)
    if (station := schedule.stations.get(given["table"].name)) is None:
        raise Invalid(f"{given['table']} is switched off.")
    plan, wanted, pit = station.plan, station.wanted, station.table.pit_id
    beside = [each for each in schedule.stations.values() if each.table.pit_id == pit and each is not station]
    is_wanted = wanted.stop > schedule.now
    shown = {
        "opens": wanted.start if is_wanted else "",
        "closes": plan.closes if is_wanted and plan.closes == wanted.stop else "",
        "action": plan.action,
        "chipper": "true" if plan.chipper else "false",
        "watched_with": next((s.name for s in beside if s.plan.watch == plan.watch), station.name),
    }
    if refusal and not isinstance(refusal, Stale):
        shown |= request.POST.dict()
    times = submissions.slot_choices(schedule)
    past = [(wanted.start, schedule.clock(wanted.start))] if is_wanted and wanted.start < schedule.now else []
    context = {
        "station": station,
        "shown": {name: str(value) for name, value in shown.items()},
        "openings": past + times,
        "closings": [(slot + 1, schedule.clock(slot + 1)) for slot, _ in times],
        "actions": Action.choices,
        "beside": beside,
    }
    return _render_panel(request, "table", schedule, context, refusal)


def _sent(request: HttpRequest) -> Mapping[str, Any]:
    return request.POST if request.method == "POST" else request.GET


def _submit(request: HttpRequest, submission: submissions.ListSubmission) -> Step:
    key, data = submission_key(request.POST.get("_key", "")), validated(submission.serializer(), request.POST)
    step: Step = submission.submit(by=staff_of(request), key=key, data=data)
    return step


def _done(request: HttpRequest, step: Step) -> HttpResponse:
    if is_refresh(request):
        return JsonResponse({"message": f"{step.text}.", "undoable": bool(step.cells)})
    messages.success(request, f"{step.text}.")
    return redirect(reverse("break-list", query=step.sheet.span.params))


def _render_panel(
    request: HttpRequest, name: str, schedule: Schedule, more: dict[str, Any], refusal: Refused | None = None
) -> HttpResponse:
    context = {
        "frame": "breaks/panel.html" if is_refresh(request) else "breaks/panel_page.html",
        "schedule": schedule,
        "query": schedule.span.query,
        "key": submission_key(),
        "problem": refusal.message if refusal else "",
    }
    return render(request, f"breaks/{name}.html", context | more, status=refusal.status if refusal else 200)
