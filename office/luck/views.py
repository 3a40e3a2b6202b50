"""Luck or leak: every table in one picture, and a sentence and a chart for the one that is chosen."""

import math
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
from office.analysis.views import switch
from office.luck import queries, sentences
from office.luck.queries import MONTH, QUARTER, Finding, Judgement, Period
from office.luck.serializers import LuckQuery
from office.reports.figures import game_name, grouped
from office.reports.queries.days import Calendar
from surveillance.audit.queries.errors import payout_errors

SPANS = {MONTH: "Month", QUARTER: "Quarter"}
TONES = {Verdict.REVIEW: "bad", Verdict.BELOW: "warn", Verdict.WITHIN: "good", Verdict.ABOVE: "info"}
# The picture's columns, worst first. The band is cut in three.
LOW, MIDDLE, HIGH = "low", "middle", "high"
COLUMNS = {
    Verdict.REVIEW: sentences.LABELS[Verdict.REVIEW],
    Verdict.BELOW: sentences.LABELS[Verdict.BELOW],
    LOW: "Low, within chance",
    MIDDLE: "Near the expected",
    HIGH: "High, within chance",
    Verdict.ABOVE: sentences.LABELS[Verdict.ABOVE],
}


@allow(OVERSIGHT)
@require_GET
def luck_or_leak(request: HttpRequest) -> HttpResponse:
    given, calendar = validated(LuckQuery, request.GET), Calendar.read()
    period = Period.containing(calendar.month(given["month"]), given["span"])
    span = period.span(calendar)
    found = queries.judge(span)
    tables = sorted(found.tables, key=lambda table: (table.verdict != Verdict.REVIEW, _position(table)))
    columns = grouped(tables, _column)
    asked = (each for each in (*tables, *found.games) if _key(each) == request.GET.get("of"))
    chosen = next(asked, tables[0] if tables else None)
    twice = {name for name, times in Counter(table.name for table in tables).items() if times > 1}

    def link(finding: Finding) -> dict[str, Any]:
        return {
            "finding": finding,
            "key": _key(finding),
            "label": sentences.LABELS[finding.verdict],
            "tone": TONES.get(finding.verdict, ""),
            # A table that has changed its game is judged once for each.
            "game": game_name(finding.game) if finding.table in twice else "",
        }

    context = {
        "period": period,
        "found": found,
        "spans": switch(request, "span", SPANS, period.kind),
        "columns": [(code, label, list(map(link, columns.get(code, [])))) for code, label in COLUMNS.items()],
        "unjudged": list(map(link, columns.get(Verdict.TOO_LITTLE, []))),
        "judged": sum(table.verdict != Verdict.TOO_LITTLE for table in tables),
        "within": sum(table.verdict == Verdict.WITHIN for table in tables),
        "to_review": [
            each for each in (*tables, *found.games) if each.verdict == Verdict.REVIEW and each.is_a_test
        ],
        "games": list(map(link, found.games)),
        "card": chosen and link(chosen) | _card(chosen, found),
        "dealers": [
            (sentences.dealer_sentence(each), each.days[: queries.MAX_DAYS_TO_REVIEW])
            for each in found.dealers
        ],
        "fewest_dealt": luck.FEWEST_DAYS_DEALT,
        "neighbours": calendar.neighbours(period.first, period.months),
    }
    return render(request, "luck/luck.html", context)


def _key(finding: Finding) -> str:
    return f"{finding.currency}-{finding.game}-{finding.table or ''}"


def _position(finding: Finding) -> float:
    """0 at the expected win, −1 at the band's lower edge and 1 at its upper. Without a band it sorts last."""
    if (spread := finding.spread) is None:
        return math.inf
    low, high = spread.band(luck.SHARE)
    reach = spread.mean - low if finding.win < spread.mean else high - spread.mean
    return (finding.win - spread.mean) / reach if reach else 0


def _column(finding: Finding) -> str:
    if finding.verdict != Verdict.WITHIN:
        return finding.verdict
    position = _position(finding)
    return LOW if position < -1 / 3 else HIGH if position > 1 / 3 else MIDDLE


def _card(finding: Finding, found: Judgement) -> dict[str, Any]:
    wrong_payouts = Counter(error.table.name for error in payout_errors(*found.span.ends))
    filters = {"currency": finding.currency.code, "game": finding.game}
    filters |= {"table": finding.table} if finding.table else {}
    return {
        "sentence": sentences.sentence(finding, found.tested),
        "grounds": sentences.grounds(finding),
        "chart": _chart(finding) if finding.path else "",
        "worst": [
            (day.row, sentences.rounded(day.amount, finding.currency)) for day in queries.worst_days(finding)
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
        height=200,
    )
