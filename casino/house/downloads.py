"""Files as the pages and the API send them."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from casino.tabular.writer import Rows, csv_bytes

# By the ending of a file's name.
MEDIA_TYPES = {
    "pdf": "application/pdf",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
}


def download(name: str, content: bytes) -> HttpResponse:
    """A PDF opens in the browser, ready to print. Anything else is saved."""
    kind = name.rpartition(".")[2]
    headers = {"Content-Disposition": content_disposition_header(kind != "pdf", name)}
    return HttpResponse(content, content_type=MEDIA_TYPES[kind], headers=headers)


def csv_download(name: str, rows: Rows) -> HttpResponse:
    return download(name, csv_bytes(rows))
