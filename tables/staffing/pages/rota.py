from dataclasses import replace
from datetime import date
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_safe

from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.refusals import Refused
from casino.web.access import allow, staff_of
from casino.web.downloads import csv_download
from casino.web.forms import submission_key
from casino.web.views.imports import is_for_preview, preview_page
from tables.staffing.imports import ImportRota
from tables.staffing.letters import DAY, Calendar
from tables.staffing.models import ROTA_READERS
from tables.staffing.operations.rota import Overtaken, RotaCell, write_rota
from tables.staffing.pages import sheet
from tables.staffing.rota import RotaRow, days_in, read_month, rota
from tables.staffing.rota_file import RotaFile

_TONES = 6


def _month(request: HttpRequest, calendar: Calendar) -> date:
    asked = request.GET.get("month")
    return read_month(asked) if asked else calendar.day_of(timezone.now()).replace(day=1)


def _frame(month: date, calendar: Calendar) -> dict[str, Any]:
    days = days_in(month)
    return {
        "month": month,
        "days": days,
        "before": month - DAY,
        "after": days[-1] + DAY,
        "today": calendar.day_of(timezone.now()),
        "letters": [(each, _tones(calendar)[each.letter]) for each in calendar.offered],
        "key": submission_key(),
    }


def _tones(calendar: Calendar) -> dict[str, str]:
    working = [letter for letter, each in calendar.letters.items() if each.starts]
    return dict.fromkeys(calendar.letters, "away") | {w: str(n % _TONES) for n, w in enumerate(working)}


def _toned(cells: list[sheet.Cell], tones: dict[str, str]) -> list[sheet.Cell]:
    return [replace(cell, tone=tones.get(cell.text, "")) for cell in cells]


@allow(ROTA_READERS)
@require_http_methods(["GET", "HEAD", "POST"])
def month_page(request: HttpRequest) -> HttpResponse:
    calendar = Calendar()
    month = _month(request, calendar)
    days, problem, status = days_in(month), "", 200
    typed = sheet.typed_cells(request, len(days))
    if request.method == "POST":
        try:
            cells = [RotaCell(each.staff, days[each.column], each.text, each.was) for each in typed]
            changed = write_rota(sheet.act_of(request), cells=cells)
        except Refused as refusal:
            again = " Save again to write over it." * isinstance(refusal, Overtaken)
            problem, status = refusal.message + again, refusal.status
        else:
            messages.success(request, "The rota is saved." if changed else "Nothing had changed.")
            return redirect(request.get_full_path())
    rows, tones = rota(month), _tones(calendar)
    page = sheet.page_of(request, rows)

    def cells_of(row: RotaRow) -> list[sheet.Cell]:
        return _toned(
            sheet.cells_of(row.staff, row.letters, typed, lambda t: calendar.read(t) is not None), tones
        )

    working = [each for each in calendar.offered if each.starts]
    context = _frame(month, calendar) | {
        "page": page,
        "rows": [(row, cells_of(row)) for row in page],
        "counts": [
            (w, [sum(r.letters[n] == w.letter for r in rows) for n in range(len(days))]) for w in working
        ],
        "editable": staff_of(request).holds(PIT_LEADERS),
        "is_manager": staff_of(request).holds(MANAGERS),
        "problem": problem,
    }
    return render(request, "staffing/rota.html", context, status=status)


@allow(PIT_LEADERS)
@require_http_methods(["GET", "HEAD", "POST"])
def import_page(request: HttpRequest) -> HttpResponse:
    calendar = Calendar()
    month = _month(request, calendar)
    tones = _tones(calendar)
    if not is_for_preview(request):
        return render(request, "staffing/import.html", _frame(month, calendar) | {"submission": ImportRota()})

    def changes(found: RotaFile) -> dict[str, Any]:
        pairs = ((row, map(sheet.Cell, row.letters, new)) for row, new in found.rows if new != row.letters)
        return _frame(found.month, calendar) | {
            "rows_changed": [(row, _toned(list(cells), tones)) for row, cells in pairs]
        }

    return preview_page(request, ImportRota(), f"{request.path}?month={month:%Y-%m}", changes)


@allow(ROTA_READERS)
@require_safe
def month_file(request: HttpRequest) -> HttpResponse:
    """In the form that the import reads, so it serves as a blank too."""
    month = _month(request, Calendar())
    heading = ["Staff number", "Name", *(day.day for day in days_in(month))]
    rows = [
        [row.staff.number, row.staff.name, *(each or None for each in row.letters)] for row in rota(month)
    ]
    return csv_download(f"rota-{month:%Y-%m}.csv", [heading, *rows])  # type: ignore[list-item]
