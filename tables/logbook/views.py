from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from casino.house.roles import FLOOR_READERS
from casino.web.access import allow, staff_of
from casino.web.submissions import SUBMISSIONS
from tables.logbook import queries
from tables.logbook.filters import IncidentFilter, browsing
from tables.logbook.kinds import Kind

STARTS = {
    "no-spin": "No-spin",
    "reshuffle": "Reshuffle",
    "dealer-error": "Procedure error",
    "incident": "Report an incident",
}


@allow(FLOOR_READERS)
def incidents(request: HttpRequest) -> HttpResponse:
    staff, back = staff_of(request), urlencode({"next": request.path})
    context = browsing(request, IncidentFilter(request.GET, queries.incidents(staff)), Kind.choices)
    context["starts"] = [
        (label, f"{reverse('submission', args=[code])}?{back}")
        for code, label in STARTS.items()
        if staff.holds(SUBMISSIONS[code].roles)
    ]
    context["tallies"] = {
        "Procedure errors by dealer": queries.errors_by_dealer(context["rows"]),
        "No-spins by table": queries.no_spins_by_table(context["rows"]),
    }
    return render(request, "logbook/incidents.html", context, status=400 if context["problems"] else 200)
