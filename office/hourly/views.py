from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.views.decorators.http import require_GET

from casino.house.access import allow, require, staff_of
from casino.house.models import Day
from casino.house.roles import FLOOR_READERS, RESULT_READERS
from casino.records import journal
from casino.records.pages.entering import SENT_COOKIE
from floats.results.hourly import Tracker, tracker
from floats.results.low_floats import FloatNow, floats_now
from floats.results.operations import read_floats
from floats.results.table_report import table_report
from office.board.links import Linker
from office.hourly import asking, grid, paper
from office.hourly.passes import Pass
from tables.floor.models import Pit, Table


@dataclass(frozen=True)
class Row:
    table: Table
    figures: Sequence[grid.Figure]
    # None unless it is open.
    now: FloatNow | None
    typed: str
    fault: str


@allow(FLOOR_READERS)
def hourly(request: HttpRequest) -> HttpResponse:
    staff, taken = staff_of(request), Pass()
    if request.method == "POST":
        require(staff, read_floats.roles)
        taken = Pass.sent(request.POST)
        if saved := taken.save(staff):
            messages.success(request, f"Saved {len(saved)} reading{'s' * (len(saved) > 1)}.")
            response = HttpResponseRedirect(request.get_full_path())
            response.set_cookie(SENT_COOKIE, taken.key, samesite="Strict", secure=request.is_secure())
            return response
    with journal.snapshot():
        context = _tracker(request, taken)
    return render(request, "hourly/tracker.html", context, status=taken.status)


def _tracker(request: HttpRequest, taken: Pass) -> dict[str, Any]:
    staff, pit = staff_of(request), asking.pit_in(request.GET)
    day = asking.day_in(request.GET, asking.tables_in(pit))
    found = tracker(day.shifts.all(), pit=pit) if day else Tracker([], [], [])
    periods = asking.open_periods(pit)
    # With no day named, a table that has yet to roll into the latest one is read with the rest.
    floats = floats_now(periods.filter(shift__day=day) if request.GET.get("day") else periods)
    measures = grid.measures_for(staff)
    measure = next((each for each in measures if each.code == request.GET.get("show")), measures[0])
    linker = Linker(staff.roles, request.get_full_path())
    return {
        "day": day,
        **_around(day),
        "pit": pit,
        "pits": list(Pit.objects.filter(active=True)),
        "measures": measures,
        "measure": measure,
        "hours": found.hours,
        "rows": _rows(found, floats, measure, taken),
        "totals": grid.totals(found, measure) if found.hours else [],
        "charts": grid.drawn(found) if staff.holds(RESULT_READERS) else [],
        "low": [(each, linker.entry("fill", table=each.table.name)) for each in floats if each.low],
        "reads": staff.holds(read_floats.roles) and bool(floats or taken.typed),
        "taken": taken,
    }


def _rows(found: Tracker, floats: Sequence[FloatNow], measure: grid.Measure, taken: Pass) -> list[Row]:
    figures = {row.table: grid.figures(row.cells, measure) for row in found.tables}
    now, blank = {each.table: each for each in floats}, [grid.Figure(None, False)] * len(found.hours)
    typed_at = Table.objects.select_related("currency").filter(name__in=taken.faults) if taken.faults else []
    return [
        Row(t, figures.get(t, blank), now.get(t), taken.typed.get(t.name, ""), taken.faults.get(t.name, ""))
        for t in sorted({*figures, *now, *typed_at}, key=lambda table: (table.pit_id, table.pk))
    ]


def _around(day: Day | None) -> dict[str, Day | None]:
    if day is None:
        return {}
    days = Day.objects.all()
    return {"earlier": days.filter(date__lt=day.date).last(), "later": days.filter(date__gt=day.date).first()}


@allow(FLOOR_READERS)
@require_GET
def report_sheet(request: HttpRequest, pk: int) -> HttpResponse:
    staff = staff_of(request)
    with journal.snapshot():
        table, day = asking.table_and_day(request.GET, pk=pk)
        context = {"sheet": table_report(table, day), **_around(day)}
    linker = Linker(staff.roles, request.get_full_path())
    return render(
        request,
        "hourly/sheet.html",
        {
            **context,
            "shows_results": staff.holds(RESULT_READERS),
            "read": linker.entry("hourly-estimate", table=table.name),
        },
    )


@allow(FLOOR_READERS)
@require_GET
def report_sheet_pdf(request: HttpRequest, pk: int) -> HttpResponse:
    table, day = asking.table_and_day(request.GET, pk=pk)
    return paper.print_sheet(table, day, by=staff_of(request)).as_file_or_page()
