"""The pages for who is on duty, hours worked, the rota and the grades.

The rota and the grades are sheets, typed a character a cell. A sheet posts back what it showed beside what
it now holds, so that only the cells that were typed in are saved.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.views.decorators.http import require_http_methods, require_safe

from casino.house.models import Staff
from casino.house.queries import clock_day, require
from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.refusals import Invalid, Refused
from casino.web.access import allow, staff_of
from casino.web.forms import submission_key
from casino.web.pagination import paginate
from casino.web.params import date_param
from casino.web.submissions import Submission
from casino.web.views.imports import is_for_preview, preview_page
from tables.floor.models import Game
from tables.staffing import exports
from tables.staffing.imports import ImportRota, RotaFile
from tables.staffing.models import ROTA_READERS, STAFFING_READERS, TOP_GRADE
from tables.staffing.operations.rota import Overtaken
from tables.staffing.queries import duty, grades
from tables.staffing.queries.duty import Spell, Status
from tables.staffing.queries.rota import DAY, Calendar, Hours, RotaRow, days_in, job_of, rota_rows
from tables.staffing.serializers import month_param
from tables.staffing.submissions import SetGrades, WriteRota

# A month of this many rows stays within the number of fields that a request may have.
ROWS_A_PAGE = 100
GRADES_A_PAGE, NOTES_A_PAGE = 50, 20
_STATUS_TONES: dict[str, str] = {
    Status.PRESENT: "good",
    Status.EXPECTED: "warn",
    Status.SICK: "bad",
    Status.ABSENT: "bad",
}
# How many colours staffing.css has for the rota's letters.
_LETTER_TONES = 6
_GRADES = {"": None} | {str(grade): grade for grade in range(TOP_GRADE + 1)}


@dataclass(frozen=True)
class RollRow:
    spell: Spell
    now: datetime

    @property
    def job(self) -> str:
        return job_of(self.spell.staff)

    @property
    def is_over(self) -> bool:
        return self.spell.ends <= self.now

    @property
    def may_report(self) -> bool:
        return self.spell.may_report(self.now)

    @property
    def badge(self) -> tuple[str, str]:
        """Its text and its CSS class."""
        if self.spell.is_awaited and self.spell.starts < self.now:
            return "Nothing noted" if self.is_over else "Not here yet", "warn"
        if self.spell.status == Status.PRESENT and self.is_over:
            return "Past their finish", "warn"
        return self.spell.label, _STATUS_TONES.get(self.spell.status, "")

    @property
    def minutes_late(self) -> int | None:
        return duty.minutes(self.spell.late)

    @property
    def worked(self) -> str:
        count = duty.minutes(self.spell.worked)
        return "" if count is None else duty.in_hours(count)


@dataclass(frozen=True)
class RollGroup:
    """Those with the same hours on the rota. With no hours, those who were not on it."""

    hours: Hours | None
    rows: list[RollRow]

    @property
    def tally(self) -> list[tuple[str, int]]:
        return Counter(row.badge[0].lower() for row in self.rows).most_common()


@allow(STAFFING_READERS)
@require_safe
def duty_page(request: HttpRequest) -> HttpResponse:
    calendar, now = Calendar(), timezone.now()
    today = calendar.day_of(now)
    day = date_param(request.GET, "day") or today
    context = {
        "day": day,
        "is_today": day == today,
        "before": day - DAY,
        "after": day + DAY,
        "groups": _roll_groups(duty.roll(day, now, calendar), now),
        "page": paginate(request, duty.notes_of(day), NOTES_A_PAGE),
    }
    return render(request, "staffing/duty.html", context | _edit_context(request))


def _roll_groups(spells: Sequence[Spell], now: datetime) -> list[RollGroup]:
    """In order of starting, but with finished shifts last."""
    groups: dict[Hours | None, list[RollRow]] = {}
    for spell in spells:
        groups.setdefault(spell.rostered, []).append(RollRow(spell, now))
    order = sorted(groups, key=lambda hours: (hours[1] <= now, hours[0]) if hours else (False, now))
    return [RollGroup(hours, groups[hours]) for hours in order]


def _edit_context(request: HttpRequest) -> dict[str, Any]:
    holds = staff_of(request).holds
    return {"editable": holds(PIT_LEADERS), "is_manager": holds(MANAGERS), "key": submission_key()}


@allow(STAFFING_READERS)
@require_safe
def hours_page(request: HttpRequest) -> HttpResponse:
    calendar = Calendar()
    context: dict[str, Any] = {"since": request.GET.get("since"), "until": request.GET.get("until")}
    try:
        since, until = _date_range(request, calendar)
    except Invalid as fault:
        return render(request, "staffing/hours.html", context | {"problem": fault.message}, status=400)
    totals = duty.hours_totals(duty.spells(since, until, calendar), timezone.now())
    context = {"since": since.isoformat(), "until": until.isoformat(), "totals": totals}
    return render(request, "staffing/hours.html", context)


@allow(STAFFING_READERS)
@require_safe
def hours_csv(request: HttpRequest) -> HttpResponse:
    return exports.hours_csv(*_date_range(request, Calendar()))


def _date_range(request: HttpRequest, calendar: Calendar) -> tuple[date, date]:
    since, until = date_param(request.GET, "since"), date_param(request.GET, "until")
    return duty.date_range(since, until, calendar.day_of(timezone.now()))


@dataclass(frozen=True)
class SheetCell:
    saved: str
    text: str
    is_wrong: bool = False
    note: str = ""
    tone: str = ""

    @property
    def is_changed(self) -> bool:
        return self.text != self.saved


@dataclass(frozen=True)
class Edit:
    """A cell of a sheet that was typed in."""

    staff: Staff
    column: int
    was: str
    text: str


def _posted_edits(request: HttpRequest, width: int) -> list[Edit]:
    if request.method != "POST":
        return []
    require(staff_of(request), PIT_LEADERS)
    edits = []
    for staff in Staff.objects.all():
        if (shown := request.POST.get(f"was:{staff.pk}")) is None:
            continue
        texts, before = request.POST.getlist(f"row:{staff.pk}"), shown.split(",")
        if not len(texts) == len(before) == width:
            raise Invalid("The sheet has changed since it was opened. Open it again.")
        for column, (was, text) in enumerate(zip(before, texts, strict=True)):
            if (tidied := text.strip().upper()[:30]) != was:
                edits.append(Edit(staff, column, was, tidied))
    return edits


def _sheet_cells(
    staff: Staff, saved: Sequence[str], edits: Sequence[Edit], is_valid: Callable[[str], bool]
) -> list[SheetCell]:
    """One person's row as it is saved, overlaid with any edits that were refused."""
    theirs = {edit.column: edit.text for edit in edits if edit.staff == staff}
    return [
        SheetCell(text, theirs.get(column, text), column in theirs and not is_valid(theirs[column]))
        for column, text in enumerate(saved)
    ]


def _save_sheet(request: HttpRequest, submission: Submission, message: str, **data: Any) -> HttpResponse:
    key = submission_key(request.POST.get("_key", ""))
    changed = submission.submit(by=staff_of(request), key=key, data=data)
    messages.success(request, message if changed else "Nothing had changed.")
    return redirect(request.get_full_path())


@allow(ROTA_READERS)
@require_http_methods(["GET", "HEAD", "POST"])
def rota_page(request: HttpRequest) -> HttpResponse:
    calendar = Calendar()
    month = month_param(request.GET, calendar.day_of(timezone.now()))
    days, problem, status = days_in(month), "", 200
    edits = _posted_edits(request, len(days))
    if request.method == "POST":
        cells = [{"staff": e.staff, "day": days[e.column], "letter": e.text, "was": e.was} for e in edits]
        try:
            return _save_sheet(request, WriteRota(), "The rota is saved.", cells=cells)
        except Refused as refusal:
            advice = " Save again to write over it." if isinstance(refusal, Overtaken) else ""
            problem, status = refusal.message + advice, refusal.status
    rows, tones = rota_rows(month), _letter_tones(calendar)
    page = paginate(request, rows, ROWS_A_PAGE)

    def cells_of(row: RotaRow) -> list[SheetCell]:
        found = _sheet_cells(row.staff, row.letters, edits, lambda text: calendar.read(text) is not None)
        return [replace(cell, tone=tones.get(cell.text, "")) for cell in found]

    working = [each for each in calendar.offered if each.starts]
    counts = [(w, [sum(r.letters[n] == w.letter for r in rows) for n in range(len(days))]) for w in working]
    context = _month_context(month, calendar) | _edit_context(request)
    context |= {"page": page, "rows": [(r, cells_of(r)) for r in page], "counts": counts, "problem": problem}
    return render(request, "staffing/rota.html", context, status=status)


@allow(PIT_LEADERS)
@require_http_methods(["GET", "HEAD", "POST"])
def rota_import_page(request: HttpRequest) -> HttpResponse:
    calendar = Calendar()
    month, tones = month_param(request.GET, calendar.day_of(timezone.now())), _letter_tones(calendar)
    if not is_for_preview(request):
        context = _month_context(month, calendar) | {"submission": ImportRota()}
        return render(request, "staffing/import.html", context)

    def cell(saved: str, text: str) -> SheetCell:
        return SheetCell(saved, text, tone=tones.get(text, ""))

    def changes(found: RotaFile) -> dict[str, Any]:
        rows = [(row, list(map(cell, row.letters, new))) for row, new in found.rows if new != row.letters]
        return _month_context(found.month, calendar) | {"rows_changed": rows}

    here = reverse("rota-import", query={"month": f"{month:%Y-%m}"})
    return preview_page(request, ImportRota(), here, changes)


@allow(ROTA_READERS)
@require_safe
def rota_csv(request: HttpRequest) -> HttpResponse:
    return exports.rota_csv(month_param(request.GET, clock_day(timezone.now())))


def _month_context(month: date, calendar: Calendar) -> dict[str, Any]:
    days, tones = days_in(month), _letter_tones(calendar)
    return {
        "month": month,
        "days": days,
        "before": month - DAY,
        "after": days[-1] + DAY,
        "today": calendar.day_of(timezone.now()),
        "letters": [(each, tones[each.letter]) for each in calendar.offered],
    }


def _letter_tones(calendar: Calendar) -> dict[str, str]:
    working = [letter for letter, each in calendar.letters.items() if each.starts]
    coloured = {letter: str(n % _LETTER_TONES) for n, letter in enumerate(working)}
    return dict.fromkeys(calendar.letters, "away") | coloured


@allow(STAFFING_READERS)
@require_http_methods(["GET", "HEAD", "POST"])
def grades_page(request: HttpRequest) -> HttpResponse:
    people, tables = grades.graded_staff(), grades.graded_tables()
    in_use = {table.game for table, _ in tables} | {game for _, able in people for game in able.given}
    # A posted sheet is read with the columns that it was drawn with.
    games = [game for game in Game if game in (request.POST.getlist("game") or in_use)]
    edits, problem, status = _posted_edits(request, len(games)), "", 200
    if request.method == "POST":
        try:
            changes = [_grade_change(edit, games[edit.column]) for edit in edits]
            return _save_sheet(request, SetGrades(), "The grades are saved.", grades=changes)
        except Refused as refusal:
            problem, status = refusal.message, refusal.status
    page, today = paginate(request, people, GRADES_A_PAGE), clock_day(timezone.now())
    context = {
        "games": games,
        "page": page,
        "rows": [(each, _grade_cells(each, games, edits, today)) for each in page],
        "tables": [(t, grade, sum(a.grades[t.game] >= grade for _, a in people)) for t, grade in tables],
        "connections": grades.declarations().filter(active=True, staff__active=True),
        "top": TOP_GRADE,
        "problem": problem,
    }
    return render(request, "staffing/grades.html", context | _edit_context(request), status=status)


def _grade_change(edit: Edit, game: Game) -> dict[str, Any]:
    if edit.text not in _GRADES:
        raise Invalid(f"{edit.staff}, {game.label}: give a grade from 0 to {TOP_GRADE}, or leave it blank.")
    return {"staff": edit.staff, "game": game.value, "grade": _GRADES[edit.text]}


def _grade_cells(person: grades.Graded, games: list[Game], edits: list[Edit], today: date) -> list[SheetCell]:
    able, rusty = person.ability, person.ability.rusty(today)
    cells = _sheet_cells(
        person.staff, [str(able.given.get(g, "")) for g in games], edits, _GRADES.__contains__
    )
    return [
        replace(cell, note=_ago(able.last_dealt.get(game), today), tone="rusty" if game in rusty else "")
        for cell, game in zip(cells, games, strict=True)
    ]


def _ago(day: date | None, today: date) -> str:
    if day is None:
        return ""
    if (days := (today - day).days) <= 1:
        return "yesterday" if days == 1 else "today"
    return f"{days} days ago" if days < 60 else date_format(day, "M Y")
