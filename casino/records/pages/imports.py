"""The one page between choosing a file and importing it.

Its address names the held file and every choice, so Back, a reload and signing in again all return to it.
"""

from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from casino.house.access import require, staff_of
from casino.house.api_access import flatten
from casino.records import canonical, held_files
from casino.records.acts import Act, KeyReused, outline
from casino.records.imports import Import, Preview
from casino.records.pages import previews
from casino.records.pages.forms import submission_key
from casino.refusals import Invalid, Refused
from casino.tabular import Report
from casino.tabular.account import label

CHANGED = "Nothing was saved, because a choice or the records had changed. Check this preview first."
Detail = Callable[[Any], dict[str, Any]]


def is_for_preview(request: HttpRequest) -> bool:
    return request.method == "POST" or "digest" in request.GET


def preview_page(
    request: HttpRequest, entry: Import, back: str, detail: Detail | None = None, **fixed: Any
) -> HttpResponse:
    """Shows a held file. Takes a new one, other choices, or the word to import what was shown.

    `detail` gives the entry's own template more, from what was found. `fixed` is input that is not asked for.
    """
    require(staff := staff_of(request), entry.roles)
    sent, now = _sent(request, entry, fixed), timezone.now()
    if file := request.FILES.get("file"):
        sent["digest"] = held_files.hold(*entry.upload(file), by=staff, now=now).digest
    here = f"{request.path}?{urlencode(sent, doseq=True)}"
    if request.method == "POST" and "digest" in sent and "import" not in request.POST:
        return redirect(here)

    key, held, preview, problem = submission_key(request.POST.get("_key", "")), None, None, ""
    try:
        held = held_files.find(sent.get("digest", ""), by=staff, now=now)
        preview = entry.preview(Act(staff, key), _valid(entry, sent | fixed), held.name, bytes(held.content))
        if "import" in request.POST and not preview.refusal:
            return _import(request, entry, preview, here)
    except Refused as refusal:
        problem = refusal.message
        key = submission_key() if isinstance(refusal, KeyReused) else key

    report = preview.report if preview else Report()
    context = {"entry": entry, "back": back, "here": here, "sent": sent, "held": held, "key": key}
    context |= {"preview": preview, "report": report, "problem": problem}
    context |= previews.context(entry, report, sent)
    if preview:
        context["seen"] = _stamp(entry, preview)
        context |= detail(preview.found) if detail and preview.found else {}
    is_refused = problem or (preview and preview.refusal)
    return render(request, entry.template, context, status=400 if is_refused else 200)


def _import(request: HttpRequest, entry: Import, preview: Preview, here: str) -> HttpResponse:
    if request.POST.get("seen") != _stamp(entry, preview) and not preview.is_repeat:
        messages.warning(request, CHANGED)
        return redirect(here)
    said, address = entry.done(entry.save(preview), preview)
    if said:
        messages.success(request, said)
    return redirect(address)


def _stamp(entry: Import, preview: Preview) -> str:
    """Of all that the page shows, so that nothing else is imported."""
    shown = [preview.name, outline(preview.data), preview.report.rows, preview.report.totals]
    return canonical.sha256(preview.digest, ascii([shown, entry.state(preview.found)]))


def _sent(request: HttpRequest, entry: Import, fixed: Mapping[str, Any]) -> dict[str, Any]:
    """The file's digest and the choices, from the form or else from the address."""
    given = request.POST if request.method == "POST" else request.GET
    names = [name for name in ("digest", *entry.Input().fields) if name not in ("file", *fixed)]
    sent: dict[str, Any] = {name: given.get(name, "")[:200] for name in names}
    sent["columns"] = [each for each in given.getlist("columns") if each]
    return {name: value for name, value in sent.items() if value}


def _valid(entry: Import, sent: Mapping[str, Any]) -> dict[str, Any]:
    given = entry.Input(data=sent)
    del given.fields["file"]
    if not given.is_valid():
        raise Invalid(" ".join(f"{label(name)}: {flatten(error)}" for name, error in given.errors.items()))
    return dict(given.validated_data)
