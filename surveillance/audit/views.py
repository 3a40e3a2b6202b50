"""The uploaded logs, one log's findings, and the errors that have been confirmed."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET, require_http_methods
from django_htmx.http import HttpResponseClientRefresh

from casino.house.roles import OVERSIGHT
from casino.records import journal
from casino.refusals import Invalid
from casino.rounds import Verdict
from casino.web.access import allow, is_refresh, staff_of
from casino.web.live import render_live
from casino.web.pagination import newest_page, paginate
from casino.web.params import date_param
from casino.web.views.imports import is_for_preview, preview_page
from surveillance.audit import exports, imports
from surveillance.audit.imports import UploadLog
from surveillance.audit.models import Finding, RoundLog
from surveillance.audit.operations.logs import DECIDERS, MOST_AT_ONCE
from surveillance.audit.queries import errors
from surveillance.audit.queries.errors import Breakdown, error_days
from surveillance.audit.queries.findings import findings, has_earlier_reading, round_logs, status_counts

LOGS_A_PAGE, ERRORS_A_PAGE = 25, 100


@allow(OVERSIGHT)
@require_http_methods(["GET", "POST"])
def logs(request: HttpRequest) -> HttpResponse:
    if is_for_preview(request):
        return preview_page(request, UploadLog(), request.path)
    context = {
        "logs": newest_page(request, round_logs(), LOGS_A_PAGE),
        "may_decide": staff_of(request).holds(DECIDERS),
        "submission": UploadLog(),
    }
    return render(request, "audit/logs.html", context)


@allow(OVERSIGHT)
@require_GET
def log(request: HttpRequest, pk: int) -> HttpResponse:
    with journal.snapshot():
        found = get_object_or_404(round_logs(), pk=pk)
        context = {"log": found, "may_decide": staff_of(request).holds(DECIDERS)}
        if found.is_running:
            progress = f"-{found.stage}-{found.percent}"
            return render_live(
                request, "audit/log.html", context.copy, part="audit/progress.html", also=progress
            )
        if is_refresh(request):
            return HttpResponseClientRefresh()
        return render(request, "audit/log.html", context | _outcome(request, found))


def _outcome(request: HttpRequest, log: RoundLog) -> dict[str, Any]:
    sizes = status_counts(log)
    tabs = [(status, label, sizes[status]) for status, label in Finding.Status.choices if status in sizes]
    asked = request.GET.get("status", "")
    status = asked if asked in sizes else tabs[0][0] if tabs else ""
    shown = findings().filter(log=log, status=status).order_by("line")
    shown = shown.annotate(is_read_again=has_earlier_reading())
    return {
        "counts": [(v.value, log.counts[v]) for v in Verdict if v != Verdict.SETTLED or log.counts[v]]
        if log.counts
        else [],
        "tabs": tabs,
        "status": status,
        "findings": paginate(request, shown, MOST_AT_ONCE),
        "deciding": staff_of(request).holds(DECIDERS) and status == Finding.Status.WAITING,
        "most": {"errors": imports.MOST_ERRORS, "unreadable": imports.MOST_UNREADABLE},
    }


@allow(OVERSIGHT)
@require_GET
def findings_file(request: HttpRequest, pk: int) -> HttpResponse:
    with journal.snapshot():
        return exports.findings_csv(get_object_or_404(RoundLog, pk=pk))


@allow(OVERSIGHT)
@require_GET
def payout_errors(request: HttpRequest) -> HttpResponse:
    typed = {name: request.GET.get(name, "") for name in ("since", "until")}
    try:
        since, until = error_days(*(date_param(typed, name) for name in typed))
    except Invalid as refusal:
        return render(request, "audit/errors.html", {**typed, "problem": refusal.message}, status=400)
    with journal.snapshot():
        found = Breakdown.of(errors.payout_errors(since, until))
    listed = paginate(request, found.errors[::-1], ERRORS_A_PAGE)
    context = {"since": since.isoformat(), "until": until.isoformat(), "breakdown": found, "listed": listed}
    return render(request, "audit/errors.html", context)
