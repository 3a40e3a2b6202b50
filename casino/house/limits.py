"""Limits on the size and rate of requests. They refuse before the body or the database is read."""

import math
import threading
from collections import Counter
from collections.abc import Callable
from time import monotonic

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

# A whole pit may come from one address. With this much room, one runaway script cannot use up its share.
SIGN_INS_TO_AN_ADDRESS = 4


def refusal(request: HttpRequest, status: int, code: str, detail: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"code": code, "detail": detail, "errors": {}}, status=status)
    return HttpResponse(render_to_string("turned_away.html", {"detail": detail}), status=status)


class Tally:
    """This minute's requests, in this process's memory. Nothing is kept from one minute to the next."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.ends = 0.0
        self.counts: Counter[object] = Counter()

    def wait(self, allowed: dict[object, int]) -> int:
        """Count a request against each allowance, or say in how many seconds there will be room."""
        with self.lock:
            now = monotonic()
            if now >= self.ends:
                self.ends, self.counts = now + 60, Counter()
            if any(self.counts[who] >= most for who, most in allowed.items()):
                return math.ceil(self.ends - now)
            self.counts.update(allowed.keys())
            return 0


class LimitsMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response
        self.tally = Tally()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return (
            self._too_often(request) or _too_large(request) or _garbled(request) or self.get_response(request)
        )

    def _too_often(self, request: HttpRequest) -> HttpResponse | None:
        most = settings.REQUESTS_A_MINUTE
        if not most:
            return None
        # The token or cookie has not been checked yet, so made-up ones are held by the address's allowance.
        address = request.META.get("REMOTE_ADDR", "")
        sender = request.headers.get("Authorization") or request.COOKIES.get(settings.SESSION_COOKIE_NAME)
        seconds = self.tally.wait({(address, hash(sender)): most, address: most * SIGN_INS_TO_AN_ADDRESS})
        if not seconds:
            return None
        detail = (
            f"Too many requests: the limit is {most:,} a minute for a sign-in or token, and "
            f"{most * SIGN_INS_TO_AN_ADDRESS:,} for an address. Nothing was recorded. "
            f"Try again in {seconds} s."
        )
        response = refusal(request, 429, "throttled", detail)
        response["Retry-After"] = seconds
        return response


def _too_large(request: HttpRequest) -> HttpResponse | None:
    """Django never reads past the length that a request states, so holding that is enough."""
    stated = str(request.META.get("CONTENT_LENGTH") or "")
    if not stated and "Transfer-Encoding" in request.headers:
        detail = "The request does not state its length. Send it with Content-Length, and not in chunks."
        return refusal(request, 411, "length_required", detail)
    has_files = request.content_type == "multipart/form-data"
    most = settings.MAX_REQUEST_BYTES if has_files else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if not stated.isdecimal() or (len(stated) < 20 and int(stated) <= most):
        return None
    advice = "Send a smaller file." if has_files else "Send less at a time."
    detail = f"A request holds at most {most:,} bytes ({most // 2**20} MiB). Nothing was recorded. {advice}"
    return refusal(request, 413, "too_large", detail)


def _garbled(request: HttpRequest) -> HttpResponse | None:
    query = request.META.get("QUERY_STRING", "")
    if "\0" in request.path or "\0" in query or "%00" in query:
        return refusal(request, 400, "invalid", "The address holds a NUL character. Take it out.")
    if query.count("&") >= (most := settings.DATA_UPLOAD_MAX_NUMBER_FIELDS):
        return refusal(request, 400, "invalid", f"The address has over {most:,} parameters. Send fewer.")
    return None
