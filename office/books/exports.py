import io
from datetime import date

from django.http import HttpResponse

from casino.web.downloads import download
from floats.ledger.exports import write_ledger


def ledger_download(kind: str, since: date, until: date) -> HttpResponse:
    """The same file as `pitbook ledger` writes."""
    file = io.StringIO(newline="")
    write_ledger(file, kind=kind, since=since, until=until)
    return download(f"ledger-{since}-to-{until}.{kind}", file.getvalue().encode())
