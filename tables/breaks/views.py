"""The grid, the staff room's wall, and the sheet."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET
from rest_framework import serializers

from casino.house.roles import FLOOR_READERS, MANAGERS, PIT_LEADERS
from casino.planner import Job
from casino.records import journal
from casino.refusals import Invalid
from casino.web.access import allow, staff_of, unattended
from casino.web.errors import flatten
from tables.breaks import outlook, printing, queries, spans
from tables.breaks.grid import Grid
from tables.breaks.night import Night
from tables.breaks.queries import LIST_READERS, REASON_READERS
from tables.breaks.slots import MINUTES
from tables.breaks.submissions import WhichList, night_of

WALL_SLOTS, WALL_ROWS, WALL_PANES = 6, 14, 4


def valid(shape: type[serializers.Serializer], sent: Any) -> dict[str, Any]:
    """A page's blank field is one that was left out."""
    given = shape(data={name: value for name, value in sent.items() if value != ""})
    if not given.is_valid():
        raise Invalid(flatten(given.errors))
    return dict(given.validated_data)


def _live(request: HttpRequest, template: str, read: Callable[[Night], dict[str, Any]]) -> HttpResponse:
    """While nothing has happened, a refresh costs one small query. Every change is a journal entry."""
    seen, is_refresh = f"{journal.head().entry}-{timezone.now():%H%M}", "HX-Request" in request.headers
    if is_refresh and request.headers.get("X-Seen") == seen:
        return HttpResponse(status=204)
    with journal.snapshot():
        night = night_of(valid(WhichList, request.GET))
        context = {"night": night, "seen": seen, "address": spans.address(night.span), **read(night)}
    context["live"] = f"breaks/{template}_live.html"
    return render(request, context["live"] if is_refresh else f"breaks/{template}.html", context)


@allow(LIST_READERS)
@require_GET
def break_list(request: HttpRequest) -> HttpResponse:
    return _live(request, "list", lambda night: _list(request, night))


def _list(request: HttpRequest, night: Night) -> dict[str, Any]:
    staff, by_table = staff_of(request), request.GET.get("by") == "table"
    grid = Grid(night, with_reasons=staff.holds(REASON_READERS))
    is_over = night.now == night.span.slots
    context = {
        "grid": grid,
        "rows": grid.by_table if by_table else grid.by_staff,
        "by_table": by_table,
        "beside": [span and (span, spans.address(span)) for span in spans.beside(night.span)],
        "is_over": is_over,
        "may_edit": staff.holds(PIT_LEADERS) and not is_over,
        "sees_postings": staff.holds(FLOOR_READERS),
        "sets_rules": staff.holds(MANAGERS),
        "to_undo": queries.step_to_undo(night, staff),
        "minutes_left": _minutes_left(night),
        "next_time": night.clock(night.now + 1),
        "overdue": outlook.overdue(night),
        "finishes": outlook.finishes(night),
        "assumed": any(hand.status == "assumed" for hand in night.hands.values()),
    }
    if grid.with_reasons and night.is_planned:
        gaps = outlook.gaps(night)
        needed = [gap for gap in gaps if gap.job is not Job.CHIPPER]
        bare = [[grid.face(g.post).label for g in needed if g.first <= slot < g.stop] for slot in grid.slots]
        context |= {
            "gaps": needed,
            "bare": list(zip(grid.slots, bare, strict=True)),
            "strays": outlook.strays(night),
        }
        context |= {"unchipped": len(gaps) - len(needed), "faults": outlook.faults(night)}
        context |= {"cautions": outlook.cautions(night), "table_moves": outlook.table_moves(night)}
    return context


def _minutes_left(night: Night) -> int:
    return min(-int((night.moment - night.span.start(night.now + 1)).total_seconds() // 60), MINUTES)


@unattended
@allow(LIST_READERS)
@require_GET
def wall(request: HttpRequest) -> HttpResponse:
    return _live(request, "wall", _wall)


def _wall(night: Night) -> dict[str, Any]:
    grid = Grid(
        night, with_reasons=False, slots=range(night.now, min(night.now + WALL_SLOTS, night.span.slots))
    )
    rows = [row for row in grid.by_staff if any(box.face.label for box in row.boxes)]
    panes = min(-(-len(rows) // WALL_ROWS), WALL_PANES) or 1
    deep = -(-len(rows) // panes) or 1
    return {
        "grid": grid,
        "panes": [rows[at : at + deep] for at in range(0, len(rows), deep)],
        "deep": max(deep, 9),
        "minutes_left": _minutes_left(night),
        "next_time": night.clock(night.now + 1),
    }


@allow(LIST_READERS)
@require_GET
def sheet(request: HttpRequest) -> HttpResponse:
    with journal.snapshot():
        printout = printing.printout(night_of(valid(WhichList, request.GET)))
    return printout.as_file_or_page()


@allow(FLOOR_READERS)
@require_GET
def who_was_where(request: HttpRequest) -> HttpResponse:
    span = spans.find(timezone.now(), **valid(WhichList, request.GET))
    with journal.snapshot():
        overruled = queries.overrides().filter(sheet__day=span.day, sheet__name=span.name)
        context = {
            "span": span,
            "address": spans.address(span),
            "beside": [each and (each, spans.address(each)) for each in spans.beside(span)],
            "postings": queries.postings_during(span),
            "overruled": list(overruled) if staff_of(request).holds(REASON_READERS) else [],
        }
    return render(request, "breaks/who_was_where.html", context)
