from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from casino.house.access import allow, staff_of
from surveillance.log import queries
from surveillance.log.declarations import WatchForm
from surveillance.log.models import WatchEntry
from surveillance.log.operations import WATCHERS
from tables.logbook.filters import browsing


@allow(WatchForm.readers)
def watch_log(request: HttpRequest) -> HttpResponse:
    context = browsing(request, queries.WatchFilter(request.GET, queries.notes()), WatchEntry.Kind.choices)
    context["may_write"] = staff_of(request).holds(WATCHERS)
    return render(request, "logbook/watch_log.html", context, status=400 if context["problems"] else 200)
