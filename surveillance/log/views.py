from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from casino.web.access import allow, staff_of
from surveillance.log import queries
from surveillance.log.models import WatchEntry
from surveillance.log.operations import WATCHERS
from surveillance.log.record_types import WatchType
from tables.logbook.views import log_context


@allow(WatchType.readers)
def watch_log(request: HttpRequest) -> HttpResponse:
    context = log_context(request, queries.WatchFilter(request.GET, queries.notes()), WatchEntry.Kind.choices)
    context["may_write"] = staff_of(request).holds(WATCHERS)
    return render(request, "log/watch_log.html", context, status=400 if context["problems"] else 200)
