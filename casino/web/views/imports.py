"""The one page between choosing a file and importing it.

Its URL names the held file and every choice, so Back, a reload and signing in again all return to it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import dateformat, timezone

from casino.house.models import House
from casino.house.queries import require
from casino.records import canonical, held_files
from casino.records.operations import KeyReused, OperationContext, jsonable
from casino.refusals import Invalid, Refused
from casino.rules import money
from casino.tabular import Layout, Report
from casino.tabular.layouts import ENCODINGS, IGNORE
from casino.tabular.report import DATE_ORDERS, DECIMAL_MARKS, how_read, label, names_in
from casino.web.access import staff_of
from casino.web.errors import flatten
from casino.web.forms import submission_key
from casino.web.imports import Import, Preview, choices_in

CHANGED = "Nothing was saved, because a choice or the records had changed. Check this preview first."
Detail = Callable[[Any], dict[str, Any]]
MOST_COLUMNS = 60
Sent = Mapping[str, Any]


def is_for_preview(request: HttpRequest) -> bool:
    return request.method == "POST" or "digest" in request.GET


def preview_page(
    request: HttpRequest, submission: Import, back: str, detail: Detail | None = None, **fixed: Any
) -> HttpResponse:
    """Shows a held file. Takes a new one, other choices, or the confirmation to import what was shown.

    `detail` adds to the template's context, from what was found. `fixed` is input that is not asked for.
    """
    require(staff := staff_of(request), submission.roles)
    sent, now = _sent(request, submission, fixed), timezone.now()
    if file := request.FILES.get("file"):
        sent["digest"] = held_files.hold(*submission.upload(file), by=staff, now=now).digest
    here = f"{request.path}?{urlencode(sent, doseq=True)}"
    if request.method == "POST" and "digest" in sent and "import" not in request.POST:
        return redirect(here)

    key, held, preview, problem = submission_key(request.POST.get("_key", "")), None, None, ""
    try:
        held = held_files.find(sent.get("digest", ""), by=staff, now=now)
        preview = submission.preview(
            OperationContext(staff, key), _valid(submission, sent | fixed), held.name, bytes(held.content)
        )
        if "import" in request.POST and not preview.refusal:
            return _import(request, submission, preview, here)
    except Refused as refusal:
        problem = refusal.message
        key = submission_key() if isinstance(refusal, KeyReused) else key

    report = preview.report if preview else Report()
    context = {"submission": submission, "back": back, "here": here, "sent": sent, "held": held, "key": key}
    context |= {"preview": preview, "report": report, "problem": problem}
    context |= _report_context(submission, report, sent)
    if preview:
        context["seen"] = _stamp(submission, preview)
        context |= detail(preview.found) if detail and preview.found else {}
    is_refused = problem or (preview and preview.refusal)
    return render(request, submission.template, context, status=400 if is_refused else 200)


def _import(request: HttpRequest, submission: Import, preview: Preview, here: str) -> HttpResponse:
    if request.POST.get("seen") != _stamp(submission, preview) and not preview.is_repeat:
        messages.warning(request, CHANGED)
        return redirect(here)
    said, url = submission.done(submission.save(preview), preview)
    if said:
        messages.success(request, said)
    return redirect(url)


def _stamp(submission: Import, preview: Preview) -> str:
    """A digest of all that the page shows, so that nothing else is imported."""
    shown = [preview.name, jsonable(preview.data), preview.report.rows, preview.report.totals]
    return canonical.sha256(preview.digest, ascii([shown, submission.state(preview.found)]))


def _sent(request: HttpRequest, submission: Import, fixed: Mapping[str, Any]) -> dict[str, Any]:
    """The file's digest and the choices, from the form or else from the URL."""
    given = request.POST if request.method == "POST" else request.GET
    names = [name for name in ("digest", *submission.Input().fields) if name not in ("file", *fixed)]
    sent: dict[str, Any] = {name: given.get(name, "")[:200] for name in names}
    sent["columns"] = [each for each in given.getlist("columns") if each]
    return {name: value for name, value in sent.items() if value}


def _valid(submission: Import, sent: Mapping[str, Any]) -> dict[str, Any]:
    given = submission.Input(data=sent)
    del given.fields["file"]
    if not given.is_valid():
        raise Invalid(" ".join(f"{label(name)}: {flatten(error)}" for name, error in given.errors.items()))
    return dict(given.validated_data)


def _report_context(submission: Import, report: Report, sent: Sent) -> dict[str, Any]:
    chosen = sent.get("columns", [])
    columns = list(_columns(submission.layout, report, chosen))[:MOST_COLUMNS]
    offered = {value for column in columns for value in column["options"]}
    # Any other question is answered by one of the choices.
    open_points = [text for name, text in report.questions.items() if name not in submission.questions]
    return {
        "problems": [*open_points, *report.problems],
        "questions": list(_questions(submission, report, sent)),
        "choices": list(_choices(submission.layout, report, sent)),
        "columns": columns,
        "has_chosen": bool(choices_in(sent)),
        "unlisted": [each for each in chosen if each not in offered],
        "how_read": how_read(report),
        "grid": _grid(report.rows),
        "totals": [_total(each) for each in report.totals if report.used],
    }


def _questions(submission: Import, report: Report, sent: Sent) -> Iterator[dict[str, Any]]:
    for name, (about, answers) in submission.questions.items():
        if name in report.questions or name in sent:
            text = report.questions.get(name, about)
            yield {"name": name, "label": about, "text": text, "answers": answers, "answer": sent.get(name)}


def _choices(layout: Layout, report: Report, sent: Sent) -> Iterator[dict[str, Any]]:
    """Each that can matter to this file or has been made, with what was found where none was."""
    sheets = {name: name for name in report.sheets}
    for name, matters, found, options in (
        ("sheet", len(sheets) > 1, ", ".join(report.sheets_read), sheets),
        ("encoding", report.encoding, report.encoding, ENCODINGS),
        ("decimal_mark", layout.amounts, report.decimal_mark, DECIMAL_MARKS),
        ("date_order", layout.dates, report.date_order, DATE_ORDERS),
    ):
        control = {"name": name, "label": label(name), "options": options, "blank": "As the file shows"}
        if answer := sent.get(name):
            yield control | {"answer": answer, "options": {**options, answer: options.get(answer, answer)}}
        elif matters:
            yield control | ({"blank": f"{options.get(found, found)} (found)"} if found else {})


def _columns(layout: Layout, report: Report, chosen: Sequence[str]) -> Iterator[dict[str, Any]]:
    """A rota's days are none of its layout's columns, and get no control."""
    names = {name: label(name) for name in layout.columns} | {IGNORE: "Leave out"}
    for column in (each for each in report.columns if each["name"] in ("", *layout.columns)):
        options = {f"{name}={column['letter']}": text for name, text in names.items()}
        answer = next((each for each in chosen if each in options), "")
        blank = "As its heading says" if answer else label(column["name"]) or "Not used"
        yield {**column, "options": options, "answer": answer, "blank": blank}


def _total(sums: Mapping[str, Any]) -> list[tuple[str, str]]:
    return [(label(name), _shown(value)) for name, value in sums.items() if value != ""]


def _grid(rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    is_figure = {
        name: any(isinstance(row.get(name), int | Decimal) for row in rows) for name in names_in(rows)
    }
    return {
        "headings": [(label(name), figure) for name, figure in is_figure.items()],
        "rows": [[(_shown(row.get(name, "")), figure) for name, figure in is_figure.items()] for row in rows],
    }


def _shown(value: object) -> str:
    if isinstance(value, int | Decimal):
        decimals = -int(Decimal(value).as_tuple().exponent)
        return money.show(int(value * 10**decimals), decimals, House.get().number_format)
    if isinstance(value, datetime):
        return dateformat.format(value, "j M Y, H:i e").strip()
    if isinstance(value, date):
        return dateformat.format(value, "j M Y")
    return str(value)
