"""A server that speaks HTTPS takes nothing from a request that comes in clear, and shows it the way."""

from collections.abc import Callable
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from casino.tls.views import bookmarked, secure_origin
from casino.web.access import is_refresh
from casino.web.errors import refusal_response

Responder = Callable[[HttpRequest], HttpResponse]


def https_only(get_response: Responder) -> Responder:
    if not settings.SERVING_TLS:
        raise MiddlewareNotUsed

    def respond(request: HttpRequest) -> HttpResponse:
        if request.is_secure():
            return get_response(request)
        # A cookie from before HTTPS is not marked as secure. Whoever was listening has it now.
        if key := request.COOKIES.get(settings.SESSION_COOKIE_NAME):
            SessionStore().delete(key)
        request.COOKIES = {}
        if request.method not in ("GET", "HEAD") or request.path.startswith("/api/"):
            return _refused(request)
        if request.path in (reverse("trust"), reverse("trust-download")):
            return get_response(request)
        return _led_on(request)

    return respond


def _refused(request: HttpRequest) -> HttpResponse:
    detail = (
        f"This server takes nothing over plain HTTP, so nothing was recorded. Use {secure_origin(request)}/. "
        "A password, PIN or token that was sent with this request was not encrypted: change it."
    )
    return refusal_response(request, 400, "https_required", detail)


def _led_on(request: HttpRequest) -> HttpResponse:
    path = bookmarked(request.path)
    if settings.SERVING_TLS == "own":
        onward = secure_origin(request) + path
    else:
        onward = f"{reverse('trust')}?{urlencode({'next': path})}"
    return HttpResponseClientRedirect(onward) if is_refresh(request) else HttpResponseRedirect(onward)
