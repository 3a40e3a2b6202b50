"""The list of days, one day's results, and its report as a file."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode
from django.views.decorators.http import require_GET

from casino.house.models import Staff
from casino.house.roles import RESULT_READERS
from casino.records import journal, levels
from casino.web import pdf
from casino.web.access import allow, staff_of
from casino.web.pagination import paginate
from casino.web.submissions import SUBMISSIONS
from office.days.queries import ahead_of_the_clock, obstacles
from office.reports import addresses, layout, paper, queries
from office.reports.annex import MANAGERS_EDITION, READERS, annex_of
from office.reports.days import recent
from office.reports.report import build, summarise

EXCEPTIONS_A_PAGE = 50


@allow(RESULT_READERS)
@require_GET
def days(request: HttpRequest) -> HttpResponse:
    until = request.GET.get("until", "")
    found = recent(addresses.read_date(until, field="until") if until else None)
    return render(request, "reports/days.html", {"recent": found, "until": until, **_may(staff_of(request))})


@allow(RESULT_READERS)
@require_GET
def day(request: HttpRequest, day: str) -> HttpResponse:
    with journal.snapshot():
        wanted = addresses.wanted(day, request.GET, by=staff_of(request))
        report = summarise(wanted.day, shift=wanted.shift, revision=wanted.revision)
        # Unless a revision is asked for, acknowledgements made since the latest one are shown too.
        as_of = report.entry if wanted.revision else journal.head().entry
        exceptions = queries.exceptions(wanted.day, wanted.shift, as_of=as_of)
        page = paginate(request, levels.gravest_first(exceptions), EXCEPTIONS_A_PAGE)
        choice = {"shift": wanted.shift.name if wanted.shift else None, "revision": wanted.revision}
        common = urlencode({name: value for name, value in choice.items() if value})
        may_read_annex = staff_of(request).holds(READERS)
        annex = wanted.annex or (annex_of(wanted.day, wanted.shift) if may_read_annex else None)
        if annex and annex.number:
            choice |= {"edition": MANAGERS_EDITION, "annex": wanted.annex.number if wanted.annex else None}
        context = {
            "report": report,
            "annex": annex,
            "common_choice": common,
            "blocks": layout.blocks(report.results, whole="Shift" if wanted.shift else "Day"),
            "exceptions": queries.acknowledged(page, as_of=as_of),
            "page": page,
            "unacknowledged": not wanted.revision and exceptions.filter(acknowledgement=None).exists(),
            "shifts": queries.shifts_of(wanted.day),
            "revisions": list(queries.revisions(wanted.day, wanted.shift)),
            "obstacles": obstacles(wanted.day) if wanted.day.signed_off is None else [],
            "is_ahead": wanted.day in ahead_of_the_clock(),
            "choice": urlencode({name: value for name, value in choice.items() if value}),
            **queries.neighbours(wanted.day),
        }
    return render(request, "reports/day.html", context | _may(staff_of(request)))


@allow(RESULT_READERS)
@require_GET
def report(request: HttpRequest, day: str, kind: str) -> HttpResponse:
    wanted = addresses.wanted(day, request.GET, by=staff_of(request))
    try:
        return wanted.file(kind)
    except pdf.NoPango:
        built = build(wanted.day, shift=wanted.shift, revision=wanted.revision)
        return paper.printout(built, wanted.annex).as_page()


def _may(staff: Staff) -> dict[str, bool]:
    return {
        "may_start": staff.holds(SUBMISSIONS["start-day"].roles),
        "may_sign_off": staff.holds(SUBMISSIONS["sign-off"].roles),
    }
