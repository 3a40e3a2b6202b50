"""What every request passes through, in the order of `MIDDLEWARE`."""

import logging
import math
import threading
from collections import Counter
from collections.abc import Callable
from time import monotonic
from typing import Any

from csp.middleware import CSPMiddleware, PolicyParts
from django.conf import settings
from django.contrib import auth
from django.contrib.auth.models import AnonymousUser
from django.contrib.auth.views import redirect_to_login
from django.core.signals import got_request_exception
from django.db.models import BigIntegerField
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.shortcuts import render, resolve_url
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django_htmx.http import HttpResponseClientRedirect

from casino.house.models import Account, House
from casino.house.queries import require
from casino.house.roles import VISITORS
from casino.records import readers
from casino.records.operations import screen
from casino.refusals import Forbidden, PinNeeded, Refused
from casino.web import parked_forms
from casino.web.access import allow_unattended, has_lapsed, is_refresh, is_timed, note_activity, staff_of
from casino.web.errors import refusal_response
from casino.web.health import HealthCheck
from casino.web.outages import is_not_an_outage, note_outage, rewrite_as_503
from casino.web.screen import BrowserScreen, ask_for_pin

# A whole pit may come from one address. With this much room, one runaway script cannot use up its share.
SIGN_INS_TO_AN_ADDRESS = 4
Responder = Callable[[HttpRequest], HttpResponse]


class HealthMiddleware:
    """Answers `/healthz` ahead of all other middleware, some of which needs the database to be up."""

    def __init__(self, get_response: Responder) -> None:
        self.get_response = get_response
        self.check = HealthCheck()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.check() if request.path_info in ("/healthz", "/healthz/") else self.get_response(request)


class CompressionMiddleware(GZipMiddleware):
    """Only text. PDFs, workbooks and pictures are packed already.

    Django pads each answer at random, so that its length gives away no secret on the page.
    """

    def process_response(self, request: HttpRequest, response: Any) -> Any:
        kind = response.get("Content-Type", "").partition(";")[0]
        is_text = kind.startswith("text/") or kind.endswith(("json", "javascript", "xml", "openapi"))
        is_part = response.has_header("Content-Range")
        return super().process_response(request, response) if is_text and not is_part else response


class PolicyMiddleware(CSPMiddleware):
    """The content security policy in the settings, but for PDFs."""

    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> Any:
        # Some browsers hold their own PDF viewer to the file's policy, and then show nothing.
        if response.get("Content-Type") == "application/pdf" and not report_only:
            return PolicyParts(config={"frame-ancestors": ["'none'"]})
        return super().get_policy_parts(request, response, report_only)


class FaultMiddleware:
    """Answers 503 for a lost database or a full disk.

    Most of these errors arise in other middleware, which `process_exception` is never told of.
    """

    def __init__(self, get_response: Responder) -> None:
        self.get_response = get_response
        got_request_exception.connect(note_outage)
        logging.getLogger("django.request").addFilter(is_not_an_outage)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if what := getattr(request, "outage", None):
            rewrite_as_503(what, request, response)
        return response


class RequestCounter:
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
    """Limits the size and rate of requests. It refuses before the body or the database is read."""

    def __init__(self, get_response: Responder) -> None:
        self.get_response = get_response
        self.counter = RequestCounter()

    def process_view(self, request: HttpRequest, view: Any, _: Any, named: Any) -> HttpResponse | None:
        """An id that no column could hold names nothing, and SQLite would fail on it."""
        if any(isinstance(value, int) and value > BigIntegerField.MAX_BIGINT for value in named.values()):
            return refusal_response(request, 404, "not_found", "Nothing has that number.")
        return None

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return (
            self._too_often(request) or _too_large(request) or _garbled(request) or self.get_response(request)
        )

    def _too_often(self, request: HttpRequest) -> HttpResponse | None:
        most = settings.REQUESTS_A_MINUTE
        if not most:
            return None
        # The token or cookie has not been checked yet, so the address's allowance limits made-up ones.
        address = request.META.get("REMOTE_ADDR", "")
        sender = request.headers.get("Authorization") or request.COOKIES.get(settings.SESSION_COOKIE_NAME)
        seconds = self.counter.wait({(address, hash(sender)): most, address: most * SIGN_INS_TO_AN_ADDRESS})
        if not seconds:
            return None
        detail = (
            f"Too many requests: the limit is {most:,} a minute for a sign-in or token, and "
            f"{most * SIGN_INS_TO_AN_ADDRESS:,} for an address. Nothing was recorded. "
            f"Try again in {seconds} s."
        )
        response = refusal_response(request, 429, "throttled", detail)
        response["Retry-After"] = seconds
        return response


def _too_large(request: HttpRequest) -> HttpResponse | None:
    """Django never reads past the length that a request states, so checking that is enough."""
    stated = str(request.META.get("CONTENT_LENGTH") or "")
    if not stated and "Transfer-Encoding" in request.headers:
        detail = "The request does not state its length. Send it with Content-Length, and not in chunks."
        return refusal_response(request, 411, "length_required", detail)
    has_files = request.content_type == "multipart/form-data"
    most = settings.MAX_REQUEST_BYTES if has_files else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if not stated.isdecimal() or (len(stated) < 20 and int(stated) <= most):
        return None
    advice = "Send a smaller file." if has_files else "Send less at a time."
    detail = f"A request holds at most {most:,} bytes ({most // 2**20} MiB). Nothing was recorded. {advice}"
    return refusal_response(request, 413, "too_large", detail)


def _garbled(request: HttpRequest) -> HttpResponse | None:
    query = request.META.get("QUERY_STRING", "")
    if "\0" in request.path or "\0" in query or "%00" in query:
        return refusal_response(request, 400, "invalid", "The URL holds a NUL character. Take it out.")
    if query.count("&") >= (most := settings.DATA_UPLOAD_MAX_NUMBER_FIELDS):
        return refusal_response(request, 400, "invalid", f"The URL has over {most:,} parameters. Send fewer.")
    return None


def redirects_for_scripts(get_response: Responder) -> Responder:
    """A script cannot read a redirect. To follow one would draw the next page twice, and lose its message."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if "X-Sending" in request.headers and response.status_code in (302, 303):
            response.status_code = 204
        return response

    return respond


class IdleMiddleware:
    """Signs out a screen that nobody is using. What was typed on it is kept for its owner.

    The session holds the time at which it lapses. A lapsed session is not deleted: it still says whose form
    is arriving, and may still show an unattended page. Nothing but a new sign-in revives it.
    """

    def __init__(self, get_response: Responder) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if has_lapsed(request):
            request.user = AnonymousUser()
        elif auth.SESSION_KEY in request.session and not (is_refresh(request) and is_timed(request)):
            note_activity(request)
        return self.get_response(request)

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        if getattr(view, "is_unattended", False):
            allow_unattended(request)
        elif request.method == "POST" and hasattr(view, "roles") and has_lapsed(request):
            return _park(request)
        elif "X-Unsent" in request.headers:
            # A script sent this unasked, to have it parked. The session is live, so it must not be recorded.
            return HttpResponse(status=204)
        elif request.method == "GET" and request.user.is_authenticated and not is_refresh(request):
            parked_forms.bring_back(request)
        return None


def _park(request: HttpRequest) -> HttpResponse | None:
    account = auth.get_user(request)
    if is_refresh(request) or not isinstance(account, Account):
        return None
    request.user = account
    try:
        response = redirect_to_login(parked_forms.park(request))
        # The browser need not keep it as well.
        response["X-Parked"] = "1"
        return response
    finally:
        request.user = AnonymousUser()


class HouseMiddleware:
    """Sets the house's time zone, checks a page's roles, and turns a refusal into a page."""

    def __init__(self, get_response: Responder) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with House.remembered():
            house = House.find()
            with timezone.override(house.zone if house else None):
                response = self.get_response(request)
        # Tablets are shared: the Back button must not bring up someone else's count.
        add_never_cache_headers(response)
        return response

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        # REST framework's views, which have `cls`, check the role themselves once they have read the token.
        if getattr(view, "is_public", False) or hasattr(view, "cls"):
            return None
        if not request.user.is_authenticated:
            if is_refresh(request):
                return HttpResponseClientRedirect(resolve_url("sign-in"), status=401)
            return redirect_to_login(request.get_full_path())
        try:
            require(staff_of(request), getattr(view, "roles", frozenset()))
        except Forbidden as refusal:
            return self.process_exception(request, refusal)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refused):
            return render(request, "refused.html", {"message": error.message}, status=error.status)
        return None


def log_visitors_reads(get_response: Responder) -> Responder:
    """A visitor is sent nothing until it has been logged, nor refused anything without a trace."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        is_read = (
            response.status_code in (200, 403)
            and getattr(request.resolver_match, "url_name", "") != "activity"
        )
        if is_read and isinstance(request.user, Account) and request.user.staff.holds(VISITORS):
            url, was_refused = request.get_full_path(), response.status_code == 403
            readers.log_read(request.user.staff, url, was_refused=was_refused, now=timezone.now())
        return response

    return respond


class ScreenMiddleware:
    """Lets operations ask for the PIN of whoever is signed in, since anybody may be at the screen."""

    def __init__(self, get_response: Responder) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        before = screen.set(BrowserScreen(request))
        try:
            return self.get_response(request)
        finally:
            screen.reset(before)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return ask_for_pin(request, error) if isinstance(error, PinNeeded) else None
