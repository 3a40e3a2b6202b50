from datetime import timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from casino.house.models import Day, Staff
from casino.house.roles import FLOOR_READERS
from casino.records.queries import in_gaming_days
from casino.web.access import allow, staff_of
from casino.web.pagination import newest_page
from casino.web.submissions import SUBMISSIONS
from tables.floor.models import Table
from tables.logbook import queries
from tables.logbook.kinds import Kind
from tables.logbook.models import OwnKind
from tables.logbook.serializers import IncidentFilter, LogFilter

# Their labels, by the code of the submission.
BUTTONS = {
    "no-spin": "No-spin",
    "reshuffle": "Reshuffle",
    "dealer-error": "Procedure error",
    "incident": "Report an incident",
}
PAGE_SIZE = 25
# Unless a first day is chosen.
DAYS_TALLIED = 30


@allow(FLOOR_READERS)
def incidents(request: HttpRequest) -> HttpResponse:
    staff = staff_of(request)
    filters = IncidentFilter(request.GET, queries.incidents(staff))
    context = log_context(request, filters, Kind.choices)
    context["buttons"] = [
        (label, reverse("submission", args=[code], query={"next": request.path}))
        for code, label in BUTTONS.items()
        if staff.holds(SUBMISSIONS[code].roles)
    ]
    context["own_kinds"] = OwnKind.objects.all()
    tallied, given = context["rows"], filters.form.cleaned_data
    if not given.get("since") and (
        last := given.get("until") or Day.objects.values_list("date", flat=True).last()
    ):
        first = context["tallied_from"] = last - timedelta(days=min(DAYS_TALLIED, last.toordinal()) - 1)
        tallied = tallied.filter(in_gaming_days(first, last))
    context["tallies"] = {
        "Procedure errors by dealer": queries.errors_by_dealer(tallied),
        "No-spins by table": queries.no_spins_by_table(tallied),
    }
    return render(request, "logbook/incidents.html", context, status=400 if context["problems"] else 200)


def log_context(request: HttpRequest, found: LogFilter, kinds: Any) -> dict[str, Any]:
    """The context for `logbook/filters.html` and one page of a log. The surveillance log uses it too."""
    rows = found.qs if found.is_valid() else found.queryset.none()
    return {
        "rows": rows,
        "page": newest_page(request, rows, PAGE_SIZE),
        "problems": [f"{found.form[name].label}: {faults[0]}" for name, faults in found.errors.items()],
        "is_filtered": any(request.GET.get(name) for name in found.filters),
        "kinds": kinds,
        "tables": Table.objects.values_list("name", flat=True),
        "people": Staff.objects.all(),
    }
