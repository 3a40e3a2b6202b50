"""What opens over the grid: a cell's choices, a person, a table's hours, and changes before they apply.

Each is also a page of its own, for a browser without scripts.
"""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods
from rest_framework import serializers

from casino.house.roles import PIT_LEADERS
from casino.planner import BREAK, Rule
from casino.records.models.records import MAX_REASON
from casino.refusals import Invalid, Refused
from casino.web.access import allow, staff_of
from casino.web.fields import StaffField
from casino.web.forms import submission_key
from casino.web.submissions import SUBMISSIONS
from tables.breaks import moves, outlook, previews, replanning, spans
from tables.breaks.grid import Grid
from tables.breaks.models import Action, Step
from tables.breaks.moves import Move, NeedsReason
from tables.breaks.night import GONE, RESTING, Hand, Night
from tables.breaks.replanning import Wish
from tables.breaks.saving import Stale
from tables.breaks.slots import in_minutes
from tables.breaks.submissions import (
    CellSubmission,
    WhichList,
    WishSerializer,
    night_of,
    slot_choices,
    wish_of,
)
from tables.breaks.views import valid
from tables.floor.models import Game
from tables.floor.serializers import TableField
from tables.staffing.models import Duty
from tables.staffing.queries.duty import EARLY_FOR_ROTA

GET_OR_POST = require_http_methods(["GET", "POST"])
_DUTIES = (
    ("report-for-duty", "Report for duty", ("rostered", "expected", *GONE)),
    ("running-late", "Running late", ("rostered", "expected")),
    ("not-coming", "Not coming", ("rostered", "expected")),
)


class WhichPerson(WhichList):
    staff = StaffField()


class WhichCell(WhichPerson):
    slot = serializers.IntegerField()


class WhichTable(WhichList):
    table = TableField()


def _show(
    request: HttpRequest,
    template: str,
    night: Night,
    context: Mapping[str, Any],
    refusal: Refused | None = None,
) -> HttpResponse:
    shared = {
        "frame": "breaks/panel.html" if "HX-Request" in request.headers else "breaks/panel_page.html",
        "night": night,
        "address": spans.address(night.span),
        "key": submission_key(),
        "problem": refusal.message if refusal else "",
    }
    return render(
        request,
        f"breaks/{template}.html",
        {**shared, **context},
        status=refusal.status if refusal else 200,
    )


def _submit(request: HttpRequest, code: str) -> Step:
    entry, key = SUBMISSIONS[code], submission_key(request.POST.get("_key", ""))
    step: Step = entry.submit(by=staff_of(request), key=key, data=valid(entry.serializer(), request.POST))
    return step


def _done(request: HttpRequest, step: Step) -> HttpResponse:
    if "HX-Request" in request.headers:
        return JsonResponse({"said": f"{step.text}.", "undoable": bool(step.cells)})
    messages.success(request, f"{step.text}.")
    return redirect(f"{reverse('break-list')}?{spans.address(step.sheet.span)}")


def _sent(request: HttpRequest) -> Mapping[str, Any]:
    return request.POST if request.method == "POST" else request.GET


@allow(PIT_LEADERS)
@GET_OR_POST
def cell(request: HttpRequest) -> HttpResponse:
    given, refusal = valid(WhichCell, _sent(request)), None
    try:
        if request.method == "POST":
            return _done(
                request, _submit(request, "break-lock" if "locked" in request.POST else "break-cell")
            )
    except NeedsReason as error:
        return _warn(request, error)
    except Refused as error:
        refusal = error
    night, slot = night_of(given), given["slot"]
    hand, grid = night.hand(given["staff"]), Grid(night, with_reasons=True)
    moves.require_changeable(night, slot)
    number, mark = hand.staff.number, night.mark(hand.staff.number, slot)
    offers: list[dict[str, Any]] = [
        {
            "offer": offer,
            "face": grid.face(offer.post.name),
            "holder": offer.holder and night.name(offer.holder),
        }
        | {"hint": next((_HINTS[b.rule] for b in offer.warnings if b.rule in _HINTS), "")}
        for offer in moves.offers(night, hand.staff, slot)
        if offer.post.name != mark.post
    ]
    longest = min(night.pit.longest_run(hand.person), 3, night.span.slots - slot)
    context = {
        "hand": hand,
        "slot": slot,
        "mark": mark,
        "face": grid.face(mark.post),
        "when": night.between(slot, slot + 1),
        "fitting": [each for each in offers if each["offer"].fits],
        "unfit": [each for each in offers if not each["offer"].fits],
        "lengths": [(n, in_minutes(n)) for n in range(1, longest + 1)],
        "broken": [b.text for b in night.breaches if (b.person, b.slot) == (number, slot)],
        "held": night.must_stay(number, slot) if night.held.get((number, slot)) == mark.post else "",
        "is_gone": hand.is_gone(slot),
    }
    return _show(request, "cell", night, context, refusal)


_HINTS = {
    Rule.BARRED: "Relative or friend",
    Rule.GRADE: "Lacks the grade",
    Rule.RUSTY: "Not dealt lately",
    Rule.HOURS: "Outside their hours",
}


def _warn(request: HttpRequest, refusal: Refused) -> HttpResponse:
    """Offer to plan around the choice where that breaks no rule, and otherwise ask for the reason."""
    given = valid(CellSubmission.Input, request.POST)
    night, move = night_of(given), Move(given["staff"], given["slot"], given["post"], given["slots"])
    found, proposal = moves.outcome(night, move), replanning.propose(night, Wish(move=move))
    context = {
        "move": move,
        "text": found.text,
        "warnings": moves.warnings(night, found.breaches),
        "preview": None if proposal.unmended else previews.of(night, proposal),
        "asked_again": "reason" in request.POST,
        "longest_reason": MAX_REASON,
        "reason_key": submission_key(),
    }
    return _show(request, "warning", night, context, refusal)


@allow(PIT_LEADERS)
@GET_OR_POST
def plan(request: HttpRequest) -> HttpResponse:
    refusal = None
    try:
        if request.method == "POST":
            return _done(request, _submit(request, "break-undo" if "undo" in request.POST else "break-plan"))
    except Stale as error:
        if "undo" in request.POST:
            raise
        refusal = Stale(f"{error.message} Nothing was changed. These are the changes now.")
    given = valid(WishSerializer, _sent(request))
    night = night_of(given)
    proposal = replanning.propose(night, wish_of(given))
    return _show(request, "changes", night, {"preview": previews.of(night, proposal)}, refusal)


@allow(PIT_LEADERS)
@require_http_methods(["GET"])
def person(request: HttpRequest) -> HttpResponse:
    given = valid(WhichPerson, request.GET)
    night = night_of(given)
    hand = night.hand(given["staff"])
    on, row = hand.person.on, night.rows[hand.staff.number]
    context = {
        "hand": hand,
        "hours": night.between(min(on), max(on) + 1) if on else "None",
        "work": in_minutes(sum(post not in RESTING for post in row)),
        "breaks": row.count(BREAK),
        "finish": next((each.when for each in outlook.finishes(night) if each.hand is hand), ""),
        "grades": [
            (Game(game).label, grade, game in hand.person.rusty)
            for game, grade in hand.person.skills.items()
            if grade
        ],
        "barred": sorted(hand.person.barred),
        "is_here": night.is_live
        and not hand.is_gone(night.now)
        and (hand.status == Duty.Status.PRESENT or night.now >= min(on, default=0)),
        "duties": _duties(night, hand),
    }
    return _show(request, "person", night, context)


def _duties(night: Night, hand: Hand) -> list[tuple[str, str]]:
    """Links to what can be noted about them. It is noted for this list's day, which may not be today."""
    asked = {"staff": hand.staff.number, "next": reverse("break-list")}
    if not night.is_live:
        asked |= {"day": night.span.day.isoformat(), "next": f"{asked['next']}?{spans.address(night.span)}"}
    is_near = night.span.starts_at - EARLY_FOR_ROTA <= night.moment < night.span.ends_at
    return [
        (f"{reverse('submission', args=[code])}?{urlencode(asked)}", label)
        for code, label, states in _DUTIES
        if hand.status in states and (is_near or code != "report-for-duty")
    ]


@allow(PIT_LEADERS)
@GET_OR_POST
def table(request: HttpRequest) -> HttpResponse:
    given, refusal = valid(WhichTable, _sent(request)), None
    try:
        if request.method == "POST":
            step, night = _submit(request, "break-table"), night_of(given)
            if night.is_planned:
                return redirect(f"{reverse('break-changes')}?{spans.address(night.span)}")
            return _done(request, step)
    except Refused as error:
        refusal = error
    night = night_of(given)
    if (station := night.stations.get(given["table"].name)) is None:
        raise Invalid(f"{given['table']} is switched off.")
    plan, wanted = station.plan, station.wanted
    beside = [
        s for s in night.stations.values() if s.table.pit_id == station.table.pit_id and s is not station
    ]
    is_wanted = wanted.stop > night.now
    shown = {
        "opens": wanted.start if is_wanted else "",
        "closes": plan.closes if is_wanted and plan.closes == wanted.stop else "",
        "action": plan.action,
        "chipper": "true" if plan.chipper else "false",
        "watched_with": next((s.name for s in beside if s.plan.watch == plan.watch), station.name),
    }
    if refusal and not isinstance(refusal, Stale):
        shown |= request.POST.dict()
    times = slot_choices(night)
    context = {
        "station": station,
        "shown": {name: str(value) for name, value in shown.items()},
        "openings": [(wanted.start, night.clock(wanted.start))] * (is_wanted and wanted.start < night.now)
        + times,
        "closings": [(slot + 1, night.clock(slot + 1)) for slot, _ in times],
        "actions": Action.choices,
        "beside": beside,
    }
    return _show(request, "table", night, context, refusal)
