"""The list of days, one day's report, printing a form, and importing earlier results."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_http_methods

from casino.house.models import Staff
from casino.house.roles import EVERYONE, MANAGERS, OVERSIGHT, RESULT_READERS, VISITORS
from casino.records import journal, levels
from casino.web import pdf
from casino.web.access import allow, staff_of
from casino.web.pagination import paginate
from casino.web.params import date_param
from casino.web.submissions import SUBMISSIONS
from casino.web.views.imports import is_for_preview, preview_page
from floats.tills.queries.tills import reads_books
from office.days.queries import ahead_of_the_clock
from office.reports import operations
from office.reports.exports import files, printouts
from office.reports.imports import ImportResults
from office.reports.queries import days, records, reports, results
from office.reports.queries.reports import ANNEX_READERS, MANAGERS_EDITION, Annex, ReportChoice
from office.reports.serializers import report_choice

EXCEPTIONS_A_PAGE = 50
# With more lines of results than this, each table has only its own.
MOST_LINES = 60


@allow(RESULT_READERS)
@require_GET
def day_list(request: HttpRequest) -> HttpResponse:
    until = date_param(request.GET, "until")
    context = {"recent": days.recent_days(until), "until": until, **_permissions(staff_of(request))}
    return render(request, "reports/days.html", context)


@allow(RESULT_READERS)
@require_GET
def day_page(request: HttpRequest, day: str) -> HttpResponse:
    staff = staff_of(request)
    with journal.snapshot():
        choice = replace(report_choice(day, request.GET, by=staff), is_summary=False)
        report = choice.summary()
        # Unless a revision is asked for, acknowledgements made since the latest one are shown too.
        as_of = report.entry if choice.revision else journal.head().entry
        exceptions = days.exceptions(choice.day, choice.shift, as_of=as_of)
        page = paginate(request, levels.gravest_first(exceptions), EXCEPTIONS_A_PAGE)
        annex = choice.annex
        if annex is None and staff.holds(ANNEX_READERS):
            annex = reports.annex_of(choice.day, choice.shift)
        whole = "Shift" if choice.shift else "Day"
        blocks = printouts.result_blocks(report.results, whole=whole)
        if by_table := sum(len(block.lines) for block in blocks) > MOST_LINES:
            blocks = printouts.result_blocks(report.results, whole=whole, by_period=False)
        context = {
            "report": report,
            "annex": annex,
            "reads_books": reads_books(staff),
            "files": _file_urls(choice, annex),
            "blocks": blocks,
            "by_table": by_table and not choice.shift,
            "exceptions": days.acknowledged(page, as_of=as_of),
            "page": page,
            "unacknowledged": not choice.revision and exceptions.filter(acknowledgement=None).exists(),
            "shifts": days.shifts_of(choice.day),
            "revisions": list(days.revisions(choice.day, choice.shift)),
            "is_ahead": choice.day in ahead_of_the_clock(),
            **days.neighbours(choice.day),
        }
    return render(request, "reports/day.html", context | _permissions(staff))


def _file_urls(choice: ReportChoice, annex: Annex | None) -> dict[str, str]:
    """By kind: the managers' edition, if its annex has anything. The other two are for the pit too."""

    def url(kind: str, **more: Any) -> str:
        query = {"shift": choice.shift and choice.shift.name, "revision": choice.revision, **more}
        given = {name: value for name, value in query.items() if value}
        return reverse("report", args=[choice.day.date, kind], query=given)

    managers = {"edition": MANAGERS_EDITION, "annex": choice.annex and choice.annex.number}
    edition = managers if annex and annex.number else {}
    return {kind: url(kind, **edition) for kind in files.KINDS} | {
        "pit_pdf": url("pdf"),
        "summary": url("pdf", summary=1),
    }


def _permissions(staff: Staff) -> dict[str, bool]:
    return {
        "may_start": staff.holds(SUBMISSIONS["start-day"].roles),
        "may_sign_off": staff.holds(SUBMISSIONS["sign-off"].roles),
    }


@allow(RESULT_READERS | VISITORS)
@require_GET
def report_file(request: HttpRequest, day: str, kind: str) -> HttpResponse:
    choice = report_choice(day, request.GET, by=staff_of(request))
    try:
        return files.report_download(choice, kind)
    except pdf.NoPango:
        return printouts.chosen_printout(choice).as_page()


@allow(EVERYONE | VISITORS)
@require_GET
def record_pdf(request: HttpRequest, pk: int) -> HttpResponse:
    staff = staff_of(request)
    return operations.print_record(records.find_record(pk, by=staff), by=staff).as_file_or_page()


@allow(EVERYONE)
@require_GET
def blank_form(request: HttpRequest, code: str) -> HttpResponse:
    return printouts.print_blank(records.find_blank_form(code)).as_file_or_page()


@allow(EVERYONE)
@require_GET
def blank_forms(request: HttpRequest) -> HttpResponse:
    record_types = sorted(records.blank_forms(), key=lambda each: each.register)
    return render(request, "reports/blank_forms.html", {"record_types": record_types})


@allow(OVERSIGHT)
@require_http_methods(["GET", "POST"])
def result_imports(request: HttpRequest) -> HttpResponse:
    if is_for_preview(request):
        return preview_page(
            request, ImportResults(), request.path, lambda found: {"years": found.yearly_totals()}
        )
    context = {
        "imports": results.result_imports(),
        "may_import": staff_of(request).holds(MANAGERS),
        "before": results.cut_off(),
        "submission": ImportResults(),
    }
    return render(request, "reports/imports.html", context)
