"""What a request is answered when the database is lost or a disk is full."""

import json
import logging
import sys
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from casino import faults

log = logging.getLogger(__name__)
RETRY_AFTER_S = 10
# The same for every write: a response can be lost after the commit, and this request may be a repeat.
UNCERTAIN = (
    "This may or may not have been saved, but never in part. "
    "Send it again with the same Idempotency-Key: it is not recorded twice."
)


def note_outage(request: HttpRequest | None = None, **_: Any) -> None:
    error = sys.exception()
    if request and (what := faults.outage(error)):
        request.outage = what  # type: ignore[attr-defined]
        log.error("%s: %s", what, error, extra={"request": request, "status_code": 503})


def is_not_an_outage(record: logging.LogRecord) -> bool:
    """An outage has had its one line. A traceback for every screen's refresh would bury it."""
    return not hasattr(getattr(record, "request", None), "outage")


def rewrite_as_503(what: str, request: HttpRequest, response: HttpResponse) -> None:
    """Rewrites Django's 500, so that the headers which other middleware gave it stay."""
    reading = request.method in ("GET", "HEAD")
    if request.path.startswith("/api/"):
        detail = f"{what}. {'Ask again shortly.' if reading else UNCERTAIN}"
        response.content = json.dumps({"code": "unavailable", "detail": detail, "errors": {}})
        response["Content-Type"] = "application/json"
    else:
        context = {"what": what, "reading": reading, "retry_after": RETRY_AFTER_S}
        response.content = render_to_string("503.html", context)
    response.status_code = 503
    response["Content-Length"] = len(response.content)
    response["Retry-After"] = RETRY_AFTER_S
    response["Cache-Control"] = "no-store"
