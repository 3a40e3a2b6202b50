"""Where a person goes once something has been recorded, and what they are told."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.db.models import Model
from django.http import HttpRequest
from django.urls import resolve, reverse
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.utils.text import get_text_list

from casino.records.models import Record, Status
from casino.records.models.records import whole_records
from casino.records.record_types import may_read
from casino.web.access import staff_of
from casino.web.submissions import Submission

MOST_NAMED = 3


def next_url(request: HttpRequest) -> str:
    """The request's `next`, if it is a page of this site."""
    wanted = request.POST.get("next") or request.GET.get("next", "")
    is_here = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
    return wanted if is_here and wanted.isprintable() and len(wanted) < 2000 else ""


def back_url(request: HttpRequest, otherwise: str = "home") -> str:
    return next_url(request) or reverse(otherwise)


def with_next(request: HttpRequest, path: str, **params: Any) -> str:
    """A URL that remembers where the person came from."""
    given = {name: value for name, value in {**params, "next": next_url(request)}.items() if value != ""}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def signing_url(request: HttpRequest, records: Sequence[Record], **params: Any) -> str:
    if len(records) == 1:
        return with_next(request, records[0].get_absolute_url(), **params)
    return with_next(request, reverse("sign"), records=",".join(str(r.pk) for r in records), **params)


def after_submission(
    request: HttpRequest, submission: Submission, answer: Any, onward: str | None = None
) -> str:
    written = answer if isinstance(answer, list) else [answer]
    records = whole_records([row.pk for row in written if isinstance(row, Record)])
    readable = [record for record in records if may_read(staff_of(request), record)]
    waiting = [record for record in readable if record.status == Status.PENDING]
    onward = onward or submission.after(answer)
    # A step that leads straight to another form is not yet a success: it may be a seal that did not match.
    is_step = bool(onward and "?" in onward and resolve(onward.partition("?")[0]).url_name == "submission")
    if not records:
        named = f": {answer}" if isinstance(answer, Model) else ""
        messages.success(request, f"Saved. {submission.title}{named}.")
    elif len(readable) < len(records):
        messages.success(request, f"Recorded: {listed(records)}.")
    elif done := [record for record in records if record not in waiting]:
        level = messages.INFO if is_step else messages.SUCCESS
        messages.add_message(request, level, f"Recorded: {described(done)}")
    if is_step and next_url(request):
        return f"{onward}&{urlencode({'next': next_url(request)})}"
    return onward or (signing_url(request, waiting) if waiting else back_url(request))


def described(records: Sequence[Record]) -> str:
    text = f"{listed(records)}."
    if len(records) == 1:
        record = records[0]
        text += f" {record.summary[:300].rstrip('.')}"
        if record.currency and record.visible_amount is not None:
            text += f" ({record.currency} {record.currency.show(record.visible_amount)})"
        text += "."
    return text


def listed(records: Sequence[Record]) -> str:
    names = [str(record) for record in records[:MOST_NAMED]]
    if len(records) > MOST_NAMED:
        names.append(f"{len(records) - MOST_NAMED} more")
    return str(get_text_list(names, "and"))
