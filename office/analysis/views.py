"""The manager's home, the results behind its figures, and the monthly report."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_GET

from casino.house.models import Currency, House, Staff
from casino.house.roles import MANAGERS, OVERSIGHT, SETUP_READERS
from casino.records import levels
from casino.records.queries import urgent_count
from casino.web.access import allow, staff_of
from casino.web.forms import submission_key
from casino.web.pagination import paginate
from casino.web.params import validated
from floats.ledger.queries import desk_day
from floats.tills.queries.tills import may_see_expected
from office.analysis import exports
from office.analysis.exports import MEASURES, CellFormatter
from office.analysis.operations import months
from office.analysis.operations.figures import keep_figures
from office.analysis.queries import closes, results
from office.analysis.queries.desk import converted_totals
from office.analysis.queries.overview import (
    LAST_YEAR,
    MONTH,
    PREVIOUS,
    YEAR,
    Detail,
    OverviewOptions,
    begins_late,
    details_of,
    headlines_of,
    open_exceptions,
)
from office.analysis.queries.results import read_results
from office.analysis.serializers import MonthlyQuery, PageQuery, ResultsQuery, overview_options, results_span
from office.books.queries import latest_proof
from office.reports.figures import game_name
from office.safeguards.queries import outcomes, risks, witness_looks

EXCEPTIONS_A_PAGE, RESULTS_A_PAGE = 5, 200
SPANS = {MONTH: "Month", YEAR: "Year to date"}
AGAINST = {PREVIOUS: "Against the month before", LAST_YEAR: "Against last year"}


@allow(OVERSIGHT)
@require_GET
def home(request: HttpRequest) -> HttpResponse:
    given, staff = validated(PageQuery, request.GET), staff_of(request)
    options = overview_options(given)
    keep_figures(options.whole)
    with read_results(options.whole) as reader:
        headlines = headlines_of(reader, options)
        chosen = sorted(headlines, key=lambda currency: currency.code != given.get("currency"))[:1]
        details = details_of(reader, options, chosen)
        context = _exceptions(request, staff) | {"begins": begins_late(reader, options)}
        context |= _month_close(options, staff) | {
            "converted": {
                name: each
                for name, each in converted_totals(reader, options.converted_spans).items()
                if each.note
            },
            "proof": latest_proof(options.calendar.today)
            if options.is_current and may_see_expected(staff)
            else None,
        }
    context |= {
        "options": options,
        "headlines": [
            (key, list(map(CellFormatter(key).comparison, lines))) for key, lines in headlines.items()
        ],
        **_safeguards(staff),
        "may_print": staff.holds(SETUP_READERS),
        "against": switch(request, "against", AGAINST, options.against),
        "neighbours": options.calendar.neighbours(options.month, 1),
    }
    for detail in details:
        context |= _detail(request, options, detail, list(headlines), given["show"])
    return render(request, "analysis/overview.html", context)


def _month_close(options: OverviewOptions, staff: Staff) -> dict[str, Any]:
    if close := closes.close_of(options.month):
        return {"close": close.record, "revisions": list(closes.revisions(options.month))}
    return {
        "may_close": staff.holds(MANAGERS)
        and not closes.why_not_close(options.month, desk_day(timezone.now()))
    }


def _safeguards(staff: Staff) -> dict[str, Any]:
    house, now = House.get(), timezone.now()
    found = outcomes(house, now)
    return {
        "safeguards": found,
        "risks": [
            (risk, risk.remedy and staff.holds(risk.remedy.roles)) for risk in risks(house, now, found)
        ],
        "look": next(iter(witness_looks()), None),
    }


def _exceptions(request: HttpRequest, staff: Staff) -> dict[str, Any]:
    found = levels.gravest_first(open_exceptions(staff)).select_related("record", "day")
    page = paginate(request, found, EXCEPTIONS_A_PAGE)
    return {
        "exceptions": [(notice, submission_key()) for notice in page],
        "page": page,
        "urgent": urgent_count(staff),
        "is_manager": staff.holds(MANAGERS),
    }


def _detail(
    request: HttpRequest, options: OverviewOptions, detail: Detail, currencies: list[Currency], measure: str
) -> dict[str, Any]:
    formatter = CellFormatter(detail.currency)
    return {
        "detail": detail,
        "currencies": switch(request, "currency", {c.code: c.code for c in currencies}, detail.currency.code),
        "spans": switch(request, "span", SPANS, options.span),
        "measures": switch(request, "show", MEASURES, measure),
        "measure": MEASURES[measure],
        "charts": exports.detail_charts(detail, options.span),
        "grid": formatter.grid(detail, measure, detail.tables),
        "groups": formatter.groups(detail),
        "whole": formatter.comparison(detail.whole),
        "parts": formatter.parts(detail.whole),
    }


def switch(
    request: HttpRequest, name: str, labels: dict[str, str], chosen: str
) -> list[tuple[str, str, bool]]:
    """For `analysis/switch.html`: each value's label, this page's URL with it, and whether it is chosen."""
    assert request.resolver_match
    view, query = request.resolver_match.view_name, request.GET.dict()
    return [
        (label, reverse(view, query=query | {name: value}), value == chosen)
        for value, label in labels.items()
    ]


@allow(OVERSIGHT)
@require_GET
def daily_results(request: HttpRequest) -> HttpResponse:
    given = validated(ResultsQuery, request.GET)
    span = results_span(given)
    keep_figures(span)
    found = results.daily_results(span, given)
    page = paginate(request, found.results, RESULTS_A_PAGE)
    words = [game_name(v) if k == "game" else str(v) for k, v in given.items() if k not in ("since", "until")]
    context = {
        "span": found.span,
        "chosen": words,
        "page": page,
        "totals": [(key, CellFormatter(key, paper=True).cells(total, "")) for key, total in found.totals],
    }
    return render(request, "analysis/results.html", context)


@allow(SETUP_READERS)
@require_GET
def monthly_report(request: HttpRequest, month: str, kind: str) -> HttpResponse:
    given = validated(MonthlyQuery, request.GET)
    return months.monthly_file(
        overview_options({**given, "month": month}), staff_of(request), given.get("revision"), kind
    )
