"""The manager's home, the results behind its figures, and the monthly report."""

from datetime import date
from functools import partial
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET
from rest_framework import serializers

from casino.house.models import Currency, House, Staff
from casino.house.roles import MANAGERS, OVERSIGHT, SETUP_READERS
from casino.records import levels
from casino.records.queries import urgent_count
from casino.web.access import allow, staff_of
from casino.web.forms import submission_key
from casino.web.pagination import paginate
from office.analysis import asking, drawing, monthly, overview, queries
from office.analysis.overview import LAST_YEAR, MONTH, PREVIOUS, YEAR, Asked, Detail
from office.analysis.showing import MEASURES, Writer
from office.reports.figures import game_name
from office.reports.queries.days import Calendar
from office.safeguards.queries import outcomes
from office.safeguards.risks import risks
from office.witness.queries import looks

EXCEPTIONS_A_PAGE, RESULTS_A_PAGE = 5, 200
SPANS = {MONTH: "Month", YEAR: "Year to date"}
AGAINST = {PREVIOUS: "Against the month before", LAST_YEAR: "Against last year"}


class PageQuery(asking.OverviewQuery):
    currency = serializers.CharField(required=False)
    show = serializers.ChoiceField(list(MEASURES), default="win")


def changed(request: HttpRequest, **changes: object) -> str:
    """This page's address, with other choices."""
    return f"{request.path}?{urlencode({**request.GET.dict(), **changes})}"


def switch(
    request: HttpRequest, name: str, options: dict[str, str], chosen: str
) -> list[tuple[str, str, bool]]:
    return [(label, changed(request, **{name: value}), value == chosen) for value, label in options.items()]


def month_links(request: HttpRequest, calendar: Calendar, month: date, apart: int = 1) -> dict[str, Any]:
    earlier, later = calendar.neighbours(month, apart)
    link = partial(changed, request)
    return {
        "earlier": earlier and link(month=f"{earlier:%Y-%m}"),
        "later": later and link(month=f"{later:%Y-%m}"),
    }


@allow(OVERSIGHT)
@require_GET
def home(request: HttpRequest) -> HttpResponse:
    given, staff = asking.valid(PageQuery, request.GET), staff_of(request)
    asked = asking.asked_by(given)
    with queries.opened(asked.whole) as book:
        headlines = overview.headlines(book, asked)
        chosen = sorted(headlines, key=lambda currency: currency.code != given.get("currency"))[:1]
        details = overview.details(book, asked, chosen)
        context = _exceptions(staff, request.GET.get("page")) | {"begins": overview.begins_late(book, asked)}
    context |= {
        "asked": asked,
        "headlines": [(key, list(map(Writer(key).line, lines))) for key, lines in headlines.items()],
        "safeguards": outcomes(House.get(), timezone.now()),
        "risks": [
            (risk, risk.remedy and staff.holds(risk.remedy.roles))
            for risk in risks(House.get(), timezone.now())
        ],
        "look": next(iter(looks()), None),
        "may_print": staff.holds(SETUP_READERS),
        "against": switch(request, "against", AGAINST, asked.against),
        **month_links(request, asked.calendar, asked.month),
    }
    for detail in details:
        context |= _detail(request, asked, detail, list(headlines), given["show"])
    return render(request, "analysis/overview.html", context)


def _exceptions(staff: Staff, number: str | None) -> dict[str, Any]:
    found = levels.gravest_first(queries.open_exceptions(staff)).select_related("record", "day")
    page = Paginator(found, EXCEPTIONS_A_PAGE).get_page(number)
    return {
        "exceptions": [(notice, submission_key()) for notice in page],
        "page": page,
        "urgent": urgent_count(staff),
        "is_manager": staff.holds(MANAGERS),
    }


def _detail(
    request: HttpRequest, asked: Asked, detail: Detail, currencies: list[Currency], measure: str
) -> dict[str, Any]:
    writer = Writer(detail.currency)
    return {
        "detail": detail,
        "currencies": switch(request, "currency", {c.code: c.code for c in currencies}, detail.currency.code),
        "spans": switch(request, "span", SPANS, asked.span),
        "measures": switch(request, "show", MEASURES, measure),
        "measure": MEASURES[measure],
        "charts": drawing.drawn(detail, asked.span),
        "grid": writer.grid(detail, measure, detail.tables),
        "groups": [(by, list(map(writer.line, lines))) for by, lines in detail.groups.items() if lines],
        "whole": writer.line(detail.whole),
        "parts": writer.parts(detail.whole),
    }


@allow(OVERSIGHT)
@require_GET
def daily_results(request: HttpRequest) -> HttpResponse:
    given = asking.valid(asking.ResultsQuery, request.GET)
    found = asking.daily_results(given)
    page = paginate(request, found.results, RESULTS_A_PAGE)
    words = [game_name(v) if k == "game" else str(v) for k, v in given.items() if k not in ("since", "until")]
    context = {
        "span": found.span,
        "chosen": words,
        "page": page,
        "earlier": page.has_previous() and changed(request, page=page.number - 1),
        "later": page.has_next() and changed(request, page=page.number + 1),
        "totals": [(key, Writer(key, paper=True).three(total, "")) for key, total in found.totals],
    }
    return render(request, "analysis/results.html", context)


@allow(SETUP_READERS)
@require_GET
def monthly_report(request: HttpRequest, month: str, kind: str) -> HttpResponse:
    asked = asking.asked_by({**asking.valid(asking.ReportQuery, request.GET), "month": month})
    report = monthly.build(asked, staff_of(request))
    return report.printout().as_file_or_page() if kind == "pdf" else asking.monthly_workbook(report)
