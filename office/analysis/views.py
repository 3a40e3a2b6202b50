"""The manager's home, a month in detail, the results behind their figures, and the monthly report."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.views.decorators.http import require_GET

from casino.house.models import Currency, House, Staff
from casino.house.queries import clock_day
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
from office.analysis.queries import closes, results
from office.analysis.queries.desk import converted_totals
from office.analysis.queries.home import Headline, days_not_signed_off, home_headlines, with_estimates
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
    trends_of,
)
from office.analysis.queries.results import read_results
from office.analysis.serializers import MonthlyQuery, PageQuery, ResultsQuery, overview_options, results_span
from office.books.queries import latest_proof
from office.reports.figures import game_name
from office.reports.queries.days import Calendar
from office.safeguards.queries import outcomes, risks, witness_looks
from tables.floor.queries.periods import any_table_in_play

EXCEPTIONS_A_PAGE, RESULTS_A_PAGE, TABLES_DOWN, TABLES_ACROSS = 5, 100, 60, 10
MOST_CHARTS = 3
SPANS = {MONTH: "Month", YEAR: "Year to date"}
AGAINST = {PREVIOUS: "The month before", LAST_YEAR: "Last year"}


@allow(OVERSIGHT)
@require_GET
def home(request: HttpRequest) -> HttpResponse:
    staff, calendar = staff_of(request), Calendar.read()
    options = OverviewOptions(calendar, calendar.month(""))
    with read_results(options.whole) as reader:
        headlines = home_headlines(reader, options)
        played = [currency for each in headlines if each.code == MONTH for currency, _ in each.lines]
        trends = trends_of(reader, options, played[:MOST_CHARTS])
        # Between one night's close and the next day's start, there is no tonight.
        is_tonight = calendar.today >= clock_day(timezone.now()) or any_table_in_play()
        context = _exceptions(request, staff) | _month_close(options, staff)
        context |= {
            "begins": begins_late(reader, options),
            "proof": latest_proof(calendar.today) if may_see_expected(staff) else None,
            "unsigned_days": days_not_signed_off(calendar.today) if staff.holds(MANAGERS) else [],
        }
    context |= {
        "options": options,
        "cards": [_card(each, options, is_tonight=is_tonight) for each in headlines],
        "trends": [(each, chart) for each in trends for _, chart in exports.detail_charts(each, MONTH)[:1]],
        **_safeguards(staff),
    }
    return render(request, "analysis/overview.html", context)


def _card(headline: Headline, options: OverviewOptions, *, is_tonight: bool) -> dict[str, Any]:
    titles = {
        "today": "Tonight" if is_tonight else "Latest day",
        "yesterday": "Yesterday" if is_tonight else "The day before",
        MONTH: date_format(options.month, "F"),
        YEAR: "Year to date",
    }
    running = {"running": "1"} if headline.is_running else {}
    return {
        "headline": headline,
        "title": titles[headline.code],
        "lines": [
            (currency, line, CellFormatter(currency).results_url(line.span, {**line.filters, **running}))
            for currency, line in headline.lines
        ],
    }


@allow(OVERSIGHT)
@require_GET
def month(request: HttpRequest) -> HttpResponse:
    given, staff = validated(PageQuery, request.GET), staff_of(request)
    options = overview_options(given)
    with read_results(options.whole) as reader:
        headlines = headlines_of(reader, options)
        chosen = sorted(headlines, key=lambda currency: currency.code != given.get("currency"))[:1]
        details = details_of(reader, options, chosen)
        converted = converted_totals(reader, {MONTH: options.spans[MONTH][0]})
        context = _month_close(options, staff) | {"begins": begins_late(reader, options)}
    context |= {
        "options": options,
        "converted": {name: each for name, each in converted.items() if each.note and options.span == MONTH},
        "may_print": staff.holds(SETUP_READERS),
        "against": switch(request, "against", AGAINST, options.against),
        "neighbours": options.calendar.neighbours(options.month, 1),
    }
    for detail in details:
        context |= _detail(request, options, detail, list(headlines), given["by"])
        context |= _breakdown(request, options, detail, given["by"], given["show"])
    return render(request, "analysis/month.html", context)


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
    request: HttpRequest, options: OverviewOptions, detail: Detail, currencies: list[Currency], by: str
) -> dict[str, Any]:
    step = "By day" if options.span == MONTH else "By month"
    return {
        "detail": detail,
        "currencies": switch(request, "currency", {c.code: c.code for c in currencies}, detail.currency.code),
        "spans": switch(request, "span", SPANS, options.span),
        "breakdowns": switch(request, "by", {"summary": "Summary", "table": "By table", "day": step}, by),
        "whole": CellFormatter(detail.currency).comparison(detail.whole),
    }


def _breakdown(
    request: HttpRequest, options: OverviewOptions, detail: Detail, by: str, measure: str
) -> dict[str, Any]:
    formatter = CellFormatter(detail.currency)
    if by == "day":
        page = paginate(request, detail.tables, TABLES_ACROSS)
        return {
            "page": page,
            "grid": formatter.grid(detail, measure, list(page)),
            "measures": switch(request, "show", MEASURES, measure),
            "measure": MEASURES[measure],
        }
    if by == "table":
        page = paginate(request, detail.groups[by], TABLES_DOWN)
        return {"page": page, "groups": formatter.groups(replace(detail, groups={by: list(page)}))}
    others = {name: lines for name, lines in detail.groups.items() if name != "table"}
    return {
        "charts": exports.detail_charts(detail, options.span),
        "groups": formatter.groups(replace(detail, groups=others)),
        "parts": formatter.parts(detail.whole),
    }


def switch(
    request: HttpRequest, name: str, labels: dict[str, str], chosen: str
) -> list[tuple[str, str, bool]]:
    """For `analysis/switch.html`: each value's label, this page's URL with it, and whether it is chosen."""
    assert request.resolver_match
    view, query = request.resolver_match.view_name, request.GET.dict()
    query.pop("page", None)
    return [
        (label, reverse(view, query=query | {name: value}), value == chosen)
        for value, label in labels.items()
    ]


@allow(OVERSIGHT)
@require_GET
def daily_results(request: HttpRequest) -> HttpResponse:
    given = validated(ResultsQuery, request.GET)
    span = results_span(given)
    found = results.daily_results(span, given)
    if "running" in request.GET:
        rows = with_estimates([each.row for each in found.results])
        listed = [replace(each, row=row) for each, row in zip(found.results, rows, strict=True)]
        found = replace(found, results=listed)
    page = paginate(request, found.results, RESULTS_A_PAGE)
    words = [game_name(v) if k == "game" else str(v) for k, v in given.items() if k not in ("since", "until")]
    context = {
        "span": found.span,
        "chosen": words,
        "page": page,
        "totals": [(key, total, CellFormatter(key).cells(total, "")) for key, total in found.totals],
    }
    return render(request, "analysis/results.html", context)


@allow(SETUP_READERS)
@require_GET
def monthly_report(request: HttpRequest, month: str, kind: str) -> HttpResponse:
    given = validated(MonthlyQuery, request.GET)
    return months.monthly_file(
        overview_options({**given, "month": month}), staff_of(request), given.get("revision"), kind
    )
