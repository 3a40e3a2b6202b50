"""A record's files: the part of a page that lists them, adding one, and opening one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods, require_safe

from casino.house.models import Staff
from casino.house.roles import EVERYONE, OVERSIGHT, VISITORS
from casino.records.attachments import files, operations, queries
from casino.records.models import Attachment, Record
from casino.records.operations import KeyReused
from casino.records.record_types import check_readable, home_of
from casino.refusals import Invalid, Refused
from casino.web import downloads
from casino.web.access import allow, staff_of
from casino.web.attachments import Attach, AttachmentUpload
from casino.web.errors import flatten
from casino.web.forms import submission_key


@dataclass(frozen=True)
class Files:
    """What `records/files.html` draws."""

    record: Record
    attached: Sequence[Attachment]
    may_attach: bool
    may_withdraw: bool
    oversees: bool
    key: str = field(default_factory=submission_key)
    accepted = ",".join(files.ENDINGS)
    most_megabytes = files.MOST_MEGABYTES


def files_of(record: Record, viewer: Staff) -> Files:
    return Files(
        record,
        list(queries.listed().filter(record=record)),
        may_attach=operations.takes_files(record) and viewer.holds(operations.attach.roles),
        may_withdraw=viewer.holds(operations.withdraw_attachment.roles),
        oversees=viewer.holds(OVERSIGHT),
    )


@allow(operations.attach.roles)
@require_http_methods(["GET", "HEAD", "POST"])
def attach(request: HttpRequest, pk: int) -> HttpResponse:
    staff, record = staff_of(request), get_object_or_404(Record.objects.whole(), pk=pk)
    check_readable(staff, record)
    context = {"record": record, "back": home_of(record), "caption": request.POST.get("caption", "")}
    if request.method != "POST":
        return render(request, "records/attach.html", {**context, "files": files_of(record, staff)})
    try:
        attachment = _attach(request, record)
    except Refused as refusal:
        again = "That form was already sent, with another file. Choose this one again."
        context |= {"problem": again if isinstance(refusal, KeyReused) else refusal.message}
        return render(
            request,
            "records/attach.html",
            {**context, "files": files_of(record, staff)},
            status=refusal.status,
        )
    messages.success(request, f"Attached: {attachment}.")
    return HttpResponseRedirect(f"{home_of(record)}#files")


def _attach(request: HttpRequest, record: Record) -> Attachment:
    sent = AttachmentUpload(data={**request.POST.dict(), **request.FILES.dict(), "record": record.pk})
    if not sent.is_valid():
        raise Invalid(flatten(list(sent.errors.values())))
    key = submission_key(request.POST.get("_key", ""))
    attachment: Attachment = Attach().submit(by=staff_of(request), key=key, data=sent.validated_data)
    return attachment


@allow(EVERYONE | VISITORS)
@require_safe
def download(request: HttpRequest, pk: int) -> HttpResponse:
    return downloads.attachment_download(pk, to=staff_of(request))


@allow(EVERYONE | VISITORS)
@require_safe
def preview(request: HttpRequest, pk: int) -> HttpResponse:
    return downloads.attachment_preview(pk, to=staff_of(request))
