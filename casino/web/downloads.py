"""Files as the pages and the API send them."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from casino.house.models import Staff
from casino.records.attachments import metadata, queries
from casino.tabular.writer import Rows, csv_bytes

# By the ending of a file's name.
MEDIA_TYPES = {
    "pdf": "application/pdf",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "beancount": "text/plain; charset=utf-8",
}
_INERT = {"Content-Security-Policy": "default-src 'none'; sandbox", "X-Content-Type-Options": "nosniff"}


def download(name: str, content: bytes) -> HttpResponse:
    """A PDF opens in the browser, ready to print. Anything else is saved."""
    kind = name.rpartition(".")[2]
    headers = {"Content-Disposition": content_disposition_header(kind != "pdf", name)}
    return HttpResponse(content, content_type=MEDIA_TYPES[kind], headers=headers)


def csv_download(name: str, rows: Rows) -> HttpResponse:
    return download(name, csv_bytes(rows))


def attachment_download(pk: int, *, to: Staff, as_sent: bool = False) -> HttpResponse:
    """Without its metadata, unless it is wanted as evidence, to be held to its SHA-256."""
    attachment = get_object_or_404(queries.listed(), pk=pk)
    queries.check_openable(to, attachment)
    headers = {**_INERT, "Content-Disposition": content_disposition_header(True, attachment.name)}
    content = bytes(attachment.content)
    if not as_sent:
        content = metadata.stripped(content, attachment.media_type)
    return HttpResponse(content, content_type=attachment.media_type, headers=headers)


def attachment_preview(pk: int, *, to: Staff) -> HttpResponse:
    """The JPEG that was drawn here, which holds none of the sender's bytes."""
    attachment = get_object_or_404(queries.listed().exclude(preview=None), pk=pk)
    queries.check_openable(to, attachment)
    return picture(attachment.preview or b"")


def picture(jpeg: bytes | memoryview) -> HttpResponse:
    return HttpResponse(bytes(jpeg), content_type="image/jpeg", headers=_INERT)
