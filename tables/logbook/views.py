from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from casino.house.models import Staff
from casino.house.roles import FLOOR_READERS
from casino.web.access import allow, staff_of
from casino.web.pagination import paginate
from casino.web.submissions import SUBMISSIONS
from tables.floor.models import Table
from tables.logbook import queries
from tables.logbook.kinds import Kind
from tables.logbook.serializers import IncidentFilter, LogFilter

# Their labels, by the code of the submission.
BUTTONS = {
    "no-spin": "No-spin",
    "reshuffle": "Reshuffle",
    "dealer-error": "Procedure error",
    "incident": "Report an incident",
}
PAGE_SIZE = 40


@allow(FLOOR_READERS)
def incidents(request: HttpRequest) -> HttpResponse:
    staff = staff_of(request)
    context = log_context(request, IncidentFilter(request.GET, queries.incidents(staff)), Kind.choices)
    context["buttons"] = [
        (label, reverse("submission", args=[code], query={"next": request.path}))
        for code, label in BUTTONS.items()
        if staff.holds(SUBMISSIONS[code].roles)
    ]
    context["tallies"] = {
        "Procedure errors by dealer": queries.errors_by_dealer(context["rows"]),
        "No-spins by table": queries.no_spins_by_table(context["rows"]),
    }
    return render(request, "logbook/incidents.html", context, status=400 if context["problems"] else 200)


def log_context(request: HttpRequest, found: LogFilter, kinds: Any) -> dict[str, Any]:
    """The context for `logbook/filters.html` and one page of a log. The surveillance log uses it too."""
    rows = found.qs if found.is_valid() else found.queryset.none()
    return {
        "rows": rows,
        "page": paginate(request, rows.order_by("-pk"), PAGE_SIZE),
        "problems": [f"{found.form[name].label}: {faults[0]}" for name, faults in found.errors.items()],
        "is_filtered": any(request.GET.get(name) for name in found.filters),
        "kinds": kinds,
        "tables": Table.objects.values_list("name", flat=True),
        "people": Staff.objects.all(),
    }
