from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from casino.house.roles import PLAYER_READERS
from casino.records import journal
from casino.web.access import allow
from office.cash_rules import queries
from office.cash_rules.starting_sets import CHECK_YOUR_LAW, STARTING_SETS
from tables.players.queries.rules import ThresholdHistory, cash_day_now


@allow(PLAYER_READERS)
@require_safe
@journal.snapshot()
def cash_rules(request: HttpRequest) -> HttpResponse:
    listed = queries.listed_rules(today := cash_day_now())
    context = {
        "today": today,
        "thresholds": ThresholdHistory().all_on(today),
        "added": [each for each in listed if each.dated],
        "unrated": list(dict.fromkeys(each for rule in listed if not rule.dated for each in rule.unrated)),
        "sets": STARTING_SETS.values(),
        "check_your_law": CHECK_YOUR_LAW,
    }
    return render(request, "cash_rules/cash_rules.html", context)
