"""Luck or leak: a sentence and a chart for each table and game."""

from collections import Counter
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.formats import date_format
from django.views.decorators.http import require_GET

from casino.chance import luck
from casino.chance.luck import Verdict
from casino.house.roles import OVERSIGHT
from casino.web.access import allow
from casino.web.params import validated
from office import charts
from office.analysis.operations.figures import keep_figures
from office.analysis.views import switch
from office.luck import queries, sentences
from office.luck.queries import MONTH, QUARTER, Finding, Judgement, Period
from office.luck.serializers import LuckQuery
from office.reports.queries.days import Calendar
from surveillance.audit.queries.errors import payout_errors

SPANS = {MONTH: "Month", QUARTER: "Quarter"}
TONES = {Verdict.REVIEW: "bad", Verdict.BELOW: "warn", Verdict.WITHIN: "good", Verdict.ABOVE: "info"}
ORDER = (Verdict.REVIEW, Verdict.BELOW)


@allow(OVERSIGHT)
@require_GET
def luck_or_leak(request: HttpRequest) -> HttpResponse:
    given, calendar = validated(LuckQuery, request.GET), Calendar.read()
    period = Period.containing(calendar.month(given["month"]), given["span"])
    span = period.span(calendar)
    keep_figures(queries.with_history(span))
    found = queries.judge(span)
    wrong_payouts = Counter(error.table.name for error in payout_errors(*found.span.ends))
    verdicts = Counter(table.verdict for table in found.tables)
    worst_first = sorted(
        found.tables, key=lambda t: ORDER.index(t.verdict) if t.verdict in ORDER else len(ORDER)
    )
    context = {
        "period": period,
        "found": found,
        "spans": switch(request, "span", SPANS, period.kind),
        "tally": [
            (sentences.LABELS[v], TONES.get(v, ""), verdicts[v]) for v in reversed(Verdict) if verdicts[v]
        ],
        "sections": [
            (heading, [_card(each, found, wrong_payouts) for each in findings])
            for heading, findings in (("Tables", worst_first), ("Games", found.games))
        ],
        "dealers": [
            (sentences.dealer_sentence(each), each.days[: queries.MAX_DAYS_TO_REVIEW])
            for each in found.dealers
        ],
        "fewest_dealt": luck.FEWEST_DAYS_DEALT,
        "neighbours": calendar.neighbours(period.first, period.months),
    }
    return render(request, "luck/luck.html", context)


def _card(finding: Finding, found: Judgement, wrong_payouts: Counter[str]) -> dict[str, Any]:
    filters = {"currency": finding.currency.code, "game": finding.game}
    filters |= {"table": finding.table} if finding.table else {}
    # A game of one table would only repeat that table's chart.
    in_full = finding.is_a_test
    return {
        "finding": finding,
        "label": sentences.LABELS[finding.verdict],
        "tone": TONES.get(finding.verdict, ""),
        "sentence": sentences.sentence(finding, found.tested),
        "grounds": sentences.grounds(finding),
        "chart": _chart(finding) if in_full else "",
        "worst": [
            (day.row, sentences.rounded(day.amount, finding.currency))
            for day in queries.worst_days(finding)
            if in_full
        ],
        "wrong_payouts": sum(wrong_payouts[table.name] for table in finding.parts or [finding]),
        "results": reverse("daily-results", query=vars(found.span) | filters),
    }


def _chart(finding: Finding) -> str:
    wins, expected, low, high = zip(*finding.points().values(), strict=True)
    one_month = len({day.month for day in finding.path}) == 1
    return charts.band(
        f"{finding.name}, {finding.currency}: the win so far against the band that chance allows",
        [str(day.day) if one_month else date_format(day, "j M") for day in finding.path],
        actual=charts.Series("Win so far", wins),
        expected=charts.Series("Expected", expected),
        low=low,
        high=high,
        name=f"Chance, {luck.SHARE:.0%}",
        scale=charts.Scale.money(finding.currency),
        height=170,
    )
