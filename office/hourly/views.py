from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.utils.safestring import SafeString
from django.views.decorators.http import require_GET

from casino.house.models import Currency, Day, long_date
from casino.house.queries import require
from casino.house.roles import FLOOR_READERS, RESULT_READERS
from casino.records import journal
from casino.records.models import Record
from casino.web.access import allow, staff_of
from casino.web.views.submissions import SENT_COOKIE
from floats.results.operations import read_floats
from floats.results.queries.float_levels import FloatNow, floats_now, open_periods
from floats.results.queries.hours import Tracker, table_report, tracker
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


@dataclass(frozen=True)
class DayGrid:
    day: Day
    hours: Sequence[datetime]
    rows: Sequence[Row]
    totals: Sequence[tuple[Currency, list[grid.Figure]]]
    charts: Sequence[tuple[Currency, SafeString]]


@allow(FLOOR_READERS)
def hourly(request: HttpRequest) -> HttpResponse:
    staff = staff_of(request)
    taken = Pass.sent(request.POST) if request.method == "POST" else Pass.fresh(staff)
    if request.method == "POST":
        require(staff, read_floats.roles)
        if saved := taken.save(staff):
            response = _show_saved(request, saved)
            response.set_cookie(SENT_COOKIE, taken.key, samesite="Strict", secure=request.is_secure())
            return response
    with journal.snapshot():
        context = _tracker(request, taken)
    return render(request, "hourly/tracker.html", context, status=taken.status)


def _show_saved(request: HttpRequest, saved: Sequence[Record]) -> HttpResponse:
    """A table may have been counted into another day than the one that the page was opened at."""
    readings = Record.objects.filter(pk__in=[record.pk for record in saved])
    by_day = Counter(readings.values_list("shift__day__date", flat=True))
    each = (f"{n} reading{pluralize(n)} for {long_date(day)}" for day, n in sorted(by_day.items()))
    messages.success(request, f"Saved {' and '.join(each)}.")
    query = request.GET.copy()
    if {day.isoformat() for day in by_day} != {query.get("day")}:
        query.pop("day", None)
    return HttpResponseRedirect(f"{request.path}?{query.urlencode()}".rstrip("?"))


def _tracker(request: HttpRequest, taken: Pass) -> dict[str, Any]:
    staff, pit = staff_of(request), asking.pit_in(request.GET)
    days, measures = asking.days_in(request.GET, asking.tables_in(pit)), grid.measures_for(staff)
    measure = next((each for each in measures if each.code == request.GET.get("show")), measures[0])
    # What was typed is drawn again after a refusal, even if its table has closed meanwhile.
    typed_at = set(Table.objects.select_related("currency").filter(name__in=taken.typed))
    grids: list[DayGrid] = []
    floats: list[FloatNow] = []
    for day in days:
        found = tracker(day.shifts.all(), pit=pit)
        open_now = floats_now(open_periods(pit).filter(shift__day=day))
        floats += open_now
        strays = typed_at - {each.table for each in floats} if day == days[-1] else set()
        grids.append(
            DayGrid(
                day,
                found.hours,
                _rows(found, open_now, strays, measure, taken),
                grid.totals(found, measure) if found.hours else [],
                grid.drawn(found) if staff.holds(RESULT_READERS) else [],
            )
        )
    linker = Linker(staff.roles, request.get_full_path())
    return {
        "days": days,
        **_around(days[-1] if days else None),
        "pit": pit,
        "pits": list(Pit.objects.filter(active=True)),
        "measures": measures,
        "measure": measure,
        "grids": [each for each in grids if each.rows],
        "low": [(each, linker.entry("fill", table=each.table.name)) for each in floats if each.low],
        "reads": staff.holds(read_floats.roles) and bool(floats or taken.typed),
        "taken": taken,
    }


def _rows(
    found: Tracker, floats: Sequence[FloatNow], strays: set[Table], measure: grid.Measure, taken: Pass
) -> list[Row]:
    figures = {row.table: grid.figures(row.cells, measure) for row in found.tables}
    now, blank = {each.table: each for each in floats}, [grid.Figure(None, False)] * len(found.hours)
    # A table that has played in both days has one box, in the day that it is in.
    boxed = {*now, *strays}
    return [
        Row(
            table,
            figures.get(table, blank),
            now.get(table),
            taken.typed.get(table.name, "") if table in boxed else "",
            taken.faults.get(table.name, ""),
        )
        for table in sorted({*figures, *boxed}, key=lambda table: (table.pit_id, table.pk))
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
