from dataclasses import replace
from datetime import date

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from casino.house.queries import clock_day
from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.refusals import Invalid, Refused
from casino.web.access import allow, staff_of
from casino.web.forms import submission_key
from tables.floor.models import Game
from tables.staffing import queries
from tables.staffing.models import STAFFING_READERS, TOP_GRADE
from tables.staffing.operations.grades import Grading, set_grades
from tables.staffing.pages import sheet

_GRADES = {"": None} | {str(grade): grade for grade in range(TOP_GRADE + 1)}


@allow(STAFFING_READERS)
@require_http_methods(["GET", "HEAD", "POST"])
def grades_page(request: HttpRequest) -> HttpResponse:
    people, tables = queries.graded_staff(), queries.graded_tables()
    in_use = {table.game for table, _ in tables} | {game for _, able in people for game in able.given}
    # A sent sheet is read with the columns that it had.
    games = [game for game in Game if game in (request.POST.getlist("game") or in_use)]
    typed, problem, status = sheet.typed_cells(request, len(games)), "", 200
    if request.method == "POST":
        try:
            changed = set_grades(sheet.act_of(request), grades=[_grading(each, games) for each in typed])
        except Refused as refusal:
            problem, status = refusal.message, refusal.status
        else:
            messages.success(request, "The grades are saved." if changed else "Nothing had changed.")
            return redirect(request.get_full_path())
    page, today = sheet.page_of(request, people), clock_day(timezone.now())
    context = {
        "games": games,
        "page": page,
        "rows": [(each, _cells(each, games, typed, today)) for each in page],
        "tables": [
            (t, grade, sum(able.grades[t.game] >= grade for _, able in people)) for t, grade in tables
        ],
        "connections": queries.declarations().filter(active=True, staff__active=True),
        "top": TOP_GRADE,
        "editable": staff_of(request).holds(PIT_LEADERS),
        "is_manager": staff_of(request).holds(MANAGERS),
        "key": submission_key(),
        "problem": problem,
    }
    return render(request, "staffing/grades.html", context, status=status)


def _grading(typed: sheet.Typed, games: list[Game]) -> Grading:
    game = games[typed.column]
    if typed.text not in _GRADES:
        raise Invalid(f"{typed.staff}, {game.label}: give a grade from 0 to {TOP_GRADE}, or leave it blank.")
    return Grading(typed.staff, game.value, _GRADES[typed.text])


def _cells(
    person: queries.Graded, games: list[Game], typed: list[sheet.Typed], today: date
) -> list[sheet.Cell]:
    able, rusty = person.ability, person.ability.rusty(today)
    cells = sheet.cells_of(
        person.staff, [str(able.given.get(g, "")) for g in games], typed, _GRADES.__contains__
    )
    return [
        replace(cell, note=_ago(able.last_dealt.get(game), today), tone="rusty" if game in rusty else "")
        for cell, game in zip(cells, games, strict=True)
    ]


def _ago(day: date | None, today: date) -> str:
    if day is None:
        return ""
    days = (today - day).days
    return (
        "today"
        if days < 1
        else "yesterday"
        if days == 1
        else f"{days} days ago"
        if days < 60
        else f"{day:%b %Y}"
    )
