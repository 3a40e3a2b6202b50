"""The one page between choosing a file and importing it."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from casino.house.access import require, staff_of
from casino.house.api_access import flatten
from casino.house.models import House, Staff
from casino.records import canonical
from casino.records.acts import Act, KeyReused, outline
from casino.records.imports import Import
from casino.records.journal import storable
from casino.records.models import HeldFile
from casino.records.pages.forms import submission_key
from casino.refusals import Invalid, Refused
from casino.rules import money
from casino.tabular import Layout, Report
from casino.tabular.dates import DAY_FIRST, MONTH_FIRST
from casino.tabular.layouts import COUNT, IGNORE, LEAVE_OUT
from casino.tabular.text import ENCODINGS

HELD_FOR, MOST_HELD, MOST_COLUMNS = timedelta(hours=12), 3, 60
_OR_NOT = [(COUNT, "Count them"), (LEAVE_OUT, "Leave them out")]
_QUESTIONS = {
    "hidden_rows": ("Hidden rows", _OR_NOT),
    "sum_rows": ("Rows that equal the sum of their neighbours", _OR_NOT),
    "numbers_as_shown": ("Staff numbers, which can never be changed", [("true", "They are right as shown")]),
}
Detail = Callable[[Any], dict[str, Any]]


def preview_page(
    request: HttpRequest, entry: Import, back: str, detail: Detail | None = None, **fixed: Any
) -> HttpResponse:
    """Answers each POST of an import: a new file, other choices, or the word to import what was shown.

    `detail` gives the entry's own template more, from what was found. `fixed` is input that is not asked for.
    """
    require(staff := staff_of(request), entry.roles)
    sent = {**request.POST.dict(), "columns": list(filter(None, request.POST.getlist("columns"))), **fixed}
    key, preview, problem = submission_key(sent.get("_key", "")), None, ""
    context: dict[str, Any] = {"entry": entry, "back": back, "sent": sent}
    try:
        context["held"] = held = _held(request, entry, staff)
        preview = entry.preview(Act(staff, key), _valid(entry, sent), held.name, bytes(held.content))
        context["seen"] = canonical.sha256(
            held.digest, repr([outline(preview.data), entry.state(preview.found)])
        )
        if "import" in sent and not preview.refusal:
            if sent.get("seen") != context["seen"] and not preview.is_repeat:
                raise Refused(
                    "Nothing was saved: a choice or the records have changed. Check this preview first."
                )
            said, address = entry.done(entry.save(preview), preview)
            if said:
                messages.success(request, said)
            return redirect(address)
    except Refused as refusal:
        problem, key = refusal.message, submission_key() if isinstance(refusal, KeyReused) else key
    report = preview.report if preview else Report()
    context |= detail(preview.found) if detail and preview and preview.found else {}
    context |= {
        "preview": preview,
        "report": report,
        "problem": problem,
        "key": key,
        **_controls(entry.layout, report, sent),
    }
    context |= {"rows": _grid(report.rows), "totals": _grid(report.totals)}
    context["rows_title"] = (
        "As they are understood"
        if len(report.rows) == report.used
        else "The first rows, as they are understood"
    )
    return render(
        request, entry.template, context, status=400 if problem or (preview and preview.refusal) else 200
    )


def forget_files(*, by: Staff | None = None) -> None:
    HeldFile.objects.filter(at__lt=timezone.now() - HELD_FOR).delete()
    older = HeldFile.objects.filter(by=by).order_by("-at").values_list("pk", flat=True)[MOST_HELD:]
    HeldFile.objects.filter(pk__in=list(older)).delete()


def _held(request: HttpRequest, entry: Import, staff: Staff) -> HeldFile:
    if file := request.FILES.get("file"):
        name, content = Import.file(entry, {"file": file})
        kept = {"name": storable(name, 100), "content": content, "at": timezone.now()}
        held, _ = HeldFile.objects.update_or_create(
            kept, by=staff, digest=hashlib.sha256(content).hexdigest()
        )
        forget_files(by=staff)
        return held
    digest = storable(request.POST.get("digest", ""), 64)
    if found := HeldFile.objects.filter(by=staff, digest=digest).first():
        return found
    raise Invalid("The file is no longer kept. Choose it again." if digest else "Choose a file.")


def _valid(entry: Import, sent: Mapping[str, Any]) -> dict[str, Any]:
    given = entry.Input(data={name: value for name, value in sent.items() if value})
    del given.fields["file"]
    if not given.is_valid():
        raise Invalid(flatten(given.errors))
    return dict(given.validated_data)


def _controls(layout: Layout, report: Report, sent: Mapping[str, Any]) -> dict[str, Any]:
    """Each choice that can matter to this file, with what was found where none was made."""
    offered = {
        "sheet": (
            len(report.sheets) > 1,
            ", ".join(report.sheets_read),
            dict(zip(report.sheets, report.sheets, strict=True)),
        ),
        "encoding": (not report.sheets, report.encoding, ENCODINGS),
        "decimal_mark": (
            layout.amounts,
            report.decimal_mark,
            {".": "Point: 1,250.50", ",": "Comma: 1.250,50"},
        ),
        "date_order": (
            layout.dates,
            report.date_order,
            {DAY_FIRST: "Day first: 31/03", MONTH_FIRST: "Month first: 03/31"},
        ),
    }
    choices = [
        {"name": name, "label": _label(name), "options": options, "answer": sent.get(name)}
        | {
            "found": f"As found: {options.get(found, found)}"
            if found and not sent.get(name)
            else "As the file shows"
        }
        for name, (matters, found, options) in offered.items()
        if matters
    ]
    columns = [
        {**column, "found": _label(column["name"]) or "Not used"}
        | {"options": {f"{name}={column['letter']}": _label(name) for name in (*layout.columns, IGNORE)}}
        for column in report.columns
        if column["name"] in ("", *layout.columns)
    ][:MOST_COLUMNS]
    questions = [
        {
            "name": name,
            "label": label,
            "answers": answers,
            "answer": sent.get(name),
            "text": report.questions.get(name, label),
        }
        for name, (label, answers) in _QUESTIONS.items()
        if name in report.questions or sent.get(name)
    ]
    unlisted = [each for each in sent["columns"] if not any(each in column["options"] for column in columns)]
    return {
        "choices": choices,
        "columns": columns,
        "questions": questions,
        "chosen": sent["columns"],
        "unlisted": unlisted,
    }


def _grid(rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Without the columns that are empty throughout, other than a rota's days."""
    names = [
        name
        for name in {name: None for row in rows for name in row}
        if name.isdigit() or any(row.get(name, "") != "" for row in rows)
    ]
    figures = {name: any(isinstance(row.get(name), int | Decimal) for row in rows) for name in names}
    style = House.get().number_format
    return {
        "headings": [(_label(name), figures[name]) for name in names],
        "rows": [[(_shown(row.get(name, ""), style), figures[name]) for name in names] for row in rows],
    }


def _shown(value: object, style: str) -> str:
    if isinstance(value, int | Decimal):
        decimals = -int(Decimal(value).as_tuple().exponent)
        return money.show(int(value * 10**decimals), decimals, style)
    if isinstance(value, date):
        return f"{value.day} {value:%b %Y}" + f", {value:%H:%M %Z}" * isinstance(value, datetime)
    return str(value)


def _label(name: str) -> str:
    return name.replace("_", " ").capitalize()
