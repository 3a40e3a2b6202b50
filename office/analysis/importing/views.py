"""The imports that have been made, and the preview of another."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from casino.house.access import allow, require, staff_of
from casino.house.api_access import flatten
from casino.house.models import Currency
from casino.house.roles import MANAGERS, OVERSIGHT
from casino.records.acts import Act
from casino.records.pages.forms import submission_key
from casino.refusals import Invalid, Refused
from office.analysis import operations
from office.analysis.importing import preview, uploading
from office.analysis.importing.layout import MEGABYTE, MOST_BYTES, MOST_RESULTS
from office.analysis.models import ResultsFile
from office.results import queries


@allow(OVERSIGHT)
@require_http_methods(["GET", "POST"])
def imports(request: HttpRequest) -> HttpResponse:
    context: dict[str, Any] = {}
    if request.method == "POST":
        require(staff_of(request), MANAGERS)
        try:
            if "digest" in request.POST:
                return _import(request)
            found = _preview(request)
            context = {"found": found, "problems": found.problems, "key": submission_key()}
        except Refused as refusal:
            context = {"problems": [refusal.message]}
    context |= {
        "imports": queries.imports(),
        "may_import": staff_of(request).holds(MANAGERS),
        "currencies": Currency.objects.all(),
        "date_orders": uploading.DATE_ORDERS,
        "before": preview.cut_off(),
        "most": {"megabytes": MOST_BYTES // MEGABYTE, "rows": f"{MOST_RESULTS:,}"},
    }
    return render(request, "analysis/imports.html", context, status=400 if context.get("problems") else 200)


def _given(request: HttpRequest, shape: type[uploading.ReadingOptions]) -> dict[str, Any]:
    given = shape(data={name: value for name, value in request.POST.items() if value} | request.FILES.dict())
    if not given.is_valid():
        raise Invalid(" ".join(map(flatten, given.errors.values())))
    return dict(given.validated_data)


def _preview(request: HttpRequest) -> preview.Preview:
    found, content = uploading.previewed(_given(request, uploading.ResultsUpload))
    if not found.problems:
        operations.hold_file(Act(staff_of(request)), batch=found.batch, content=content)
    return found


def _import(request: HttpRequest) -> HttpResponse:
    manager = staff_of(request)
    held = ResultsFile.objects.filter(
        by=manager, digest=request.POST["digest"][:64].replace("\0", "")
    ).first()
    if held is None:
        raise Refused("Another file has been previewed since. Choose this one again.")
    found = preview.read(bytes(held.content), name=held.name, **_given(request, uploading.ReadingOptions))
    record = uploading.carry_out(Act(manager, submission_key(request.POST.get("_key", ""))), found)
    messages.success(request, f"Recorded: {record}. {record.summary}.")
    return redirect("result-imports")
