"""What every request passes through, in the order of `MIDDLEWARE`."""

import json
import logging
import math
import sys
import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from datetime import timedelta
from time import monotonic
from typing import Any

from csp.middleware import CSPMiddleware, PolicyParts
from django.conf import settings
from django.contrib import auth
from django.contrib.auth.models import AnonymousUser
from django.contrib.auth.views import redirect_to_login
from django.core.signals import got_request_exception
from django.db import Error
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render, resolve_url
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django_htmx.http import HttpResponseClientRedirect

from casino import faults
from casino.house import hashing, heartbeats
from casino.house.models import Account, ApiToken, Heartbeat, House
from casino.house.queries import require
from casino.records import pins
from casino.records.operations import Pin, screen
from casino.refusals import Forbidden, NoPin, PinNeeded, Refused
from casino.web import parked_forms, passwords
from casino.web.access import is_refresh, staff_of
from casino.web.errors import refusal_response
from casino.web.redirects import back_url

# A whole pit may come from one address. With this much room, one runaway script cannot use up its share.
SIGN_INS_TO_AN_ADDRESS = 4
# Anyone may ask, at any rate, and must not keep the write lock busy by it.
WRITE_AT_MOST_EVERY_S = 0.1
NO_STORE = {"Cache-Control": "no-store"}
log = logging.getLogger(__name__)
RETRY_AFTER_S = 10
# The same for every write: a response can be lost after the commit, and this request may be a repeat.
UNCERTAIN = (
    "This may or may not have been saved, but never in part. "
    "Send it again with the same Idempotency-Key: it is not recorded twice."
)
Responder = Callable[[HttpRequest], HttpResponse]
LAPSES_AT, RENEWED_AT = "lapses_at", "renewed_at"
# Sessions are rows, and SQLite has one writer. So a busy screen's is written once a minute, a wall's hourly.
SLACK_SECONDS, RENEW_SECONDS = 60, 3600
# Counted from when it was given, however much is done meanwhile.
RECENT_PIN_LASTS = timedelta(minutes=5)
_PIN_GIVEN_AT = "pin_given_at"
# Like every PIN's box, it ends in ":pin", and so is left out of whatever keeps a form.
OWN_PIN_FIELD = "own:pin"


class HealthMiddleware:
    """Answers `/healthz` ahead of all other middleware, some of which needs the database to be up."""

    def __init__(self, get_response: Responder) -> None:
        self.get_response = get_response
        self.written = -math.inf
        heartbeats.note_start()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path_info not in ("/healthz", "/healthz/"):
            return self.get_response(request)
        try:
            background = _background()
        except Error as error:
            return _failure("database unavailable", error)
        try:
            self._write()
        except Error as error:
            return _failure("database cannot be written", error)
        return JsonResponse({"status": "ok", **background}, headers=NO_STORE)

    def _write(self) -> None:
        faults.require_room()
        if monotonic() - self.written > WRITE_AT_MOST_EVERY_S:
            heartbeats.write(Heartbeat.Part.SERVER)
            self.written = monotonic()


def _failure(status: str, error: Error) -> HttpResponse:
    log.error("Health check failed, %s: %s", status, error)
    return JsonResponse({"status": status}, status=503, headers=NO_STORE)


def _background() -> dict[str, object]:
    """States and times only, because anyone may ask. None changes the status: the server still serves."""
    house, now = House.find(), timezone.now()
    if house is None:
        return {}
    answers: list[tuple[Any, Any]] = heartbeats.health_requested.send(None, house=house, now=now)
    found = {name: state for _, answer in answers for name, state in answer.items()}
    return {**found, "schedule": asdict(heartbeats.schedule(now))}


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
        got_request_exception.connect(_note_outage)
        logging.getLogger("django.request").addFilter(_is_not_an_outage)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if what := getattr(request, "outage", None):
            _rewrite_as_503(what, request, response)
        return response


def _note_outage(request: HttpRequest | None = None, **_: Any) -> None:
    error = sys.exception()
    if request and (what := faults.outage(error)):
        request.outage = what  # type: ignore[attr-defined]
        log.error("%s: %s", what, error, extra={"request": request, "status_code": 503})


def _is_not_an_outage(record: logging.LogRecord) -> bool:
    """An outage has had its one line. A traceback for every screen's refresh would bury it."""
    return not hasattr(getattr(record, "request", None), "outage")


def _rewrite_as_503(what: str, request: HttpRequest, response: HttpResponse) -> None:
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
        elif auth.SESSION_KEY in request.session and not (is_refresh(request) and _is_timed(request)):
            note_activity(request)
        return self.get_response(request)

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        if getattr(view, "is_unattended", False):
            _allow_unattended(request)
        elif request.method == "POST" and hasattr(view, "roles") and has_lapsed(request):
            return _park(request)
        elif "X-Unsent" in request.headers:
            # A script sent this unasked, to have it parked. The session is live, so it must not be recorded.
            return HttpResponse(status=204)
        elif request.method == "GET" and request.user.is_authenticated and not is_refresh(request):
            parked_forms.bring_back(request)
        return None


def _now() -> int:
    return int(timezone.now().timestamp())


def has_lapsed(request: HttpRequest) -> bool:
    lapses_at = request.session.get(LAPSES_AT)
    return lapses_at == 0 or bool(settings.IDLE_MINUTES and lapses_at and lapses_at <= _now())


def note_activity(request: HttpRequest) -> None:
    due = _now() + settings.IDLE_MINUTES * 60
    if settings.IDLE_MINUTES and not due <= request.session.get(LAPSES_AT, 0) <= due + SLACK_SECONDS:
        request.session[LAPSES_AT] = due + SLACK_SECONDS


def seconds_left(request: HttpRequest) -> int | None:
    lapses_at = request.session.get(LAPSES_AT)
    return lapses_at - _now() if settings.IDLE_MINUTES and lapses_at else None


def _is_timed(request: HttpRequest) -> bool:
    """Whether it has a plausible time to lapse. One too far off was set before the clock went back."""
    left = seconds_left(request)
    return left is not None and left <= settings.IDLE_MINUTES * 60 + SLACK_SECONDS


def _allow_unattended(request: HttpRequest) -> None:
    if has_lapsed(request):
        request.user = auth.get_user(request)
    if request.user.is_authenticated and abs(_now() - request.session.get(RENEWED_AT, 0)) > RENEW_SECONDS:
        request.session[RENEWED_AT] = _now()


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
        """A page with no box for the PIN is followed by one that sends the same form again, with it."""
        if not isinstance(error, PinNeeded):
            return None
        again = [
            (name, text)
            for name, texts in request.POST.lists()
            for text in texts
            if name not in (OWN_PIN_FIELD, "csrfmiddlewaretoken")
        ]
        wrong = "" if isinstance(error.refusal, NoPin) else error.refusal.message
        context = {"needed": error, "again": again, "wrong": wrong, "back": back_url(request)}
        return render(request, "records/ask_pin.html", context, status=error.refusal.status)


class BrowserScreen:
    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.answer = ""
        self._is_right = False

    def is_confirmed(self, pin: Pin) -> bool:
        # REST framework leaves the token here. It is its owner's own credential, and stands for the PIN.
        if isinstance(getattr(self.request, "auth", None), ApiToken):
            return True
        since = timezone.now().timestamp() - self.request.session.get(_PIN_GIVEN_AT, 0)
        return pin is Pin.RECENT and 0 <= since < RECENT_PIN_LASTS.total_seconds()

    def confirm(self, pin: Pin) -> None:
        if self._is_right:
            return
        try:
            self._check(self.answer or self.request.POST.get(OWN_PIN_FIELD, ""))
        except Refused as refusal:
            refusal.field = "pin"
            raise PinNeeded(refusal) from refusal
        self._is_right = True
        if pin is Pin.RECENT:
            self.request.session[_PIN_GIVEN_AT] = timezone.now().timestamp()

    def _check(self, answer: str) -> None:
        """A password is never all digits, so one box takes either."""
        staff = staff_of(self.request)
        if not answer:
            raise NoPin("Being signed in is not enough for this. Give your PIN or password.")
        if answer.isdecimal():
            pins.check_pin(staff, answer[: hashing.MAX_PASSWORD], now=timezone.now())
        elif staff.account.has_two_step:
            raise Forbidden("With two-step sign-in a password is not enough. Give your PIN.")
        else:
            passwords.confirm(self.request, answer[: hashing.MAX_PASSWORD + 1])


def forget_recent_pin(request: HttpRequest) -> None:
    """For when the screen is handed to someone else."""
    request.session.pop(_PIN_GIVEN_AT, None)
