"""Who is signed in and until when, and who may use a page or route. With no roles named, nobody may."""

import secrets
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib import auth
from django.contrib.auth.backends import ModelBackend
from django.db import transaction
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from django_htmx.middleware import HtmxDetails
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import OpenApiParameter
from rest_framework import authentication, exceptions, permissions
from rest_framework.request import Request

from casino import faults
from casino.house import rows, totp
from casino.house.hashing import token_digest
from casino.house.models import Account, ApiToken, Staff
from casino.house.queries import require
from casino.house.roles import Roles
from casino.refusals import Forbidden, Invalid

View = TypeVar("View", bound=Callable[..., HttpResponseBase])
LAPSES_AT, RENEWED_AT = "lapses_at", "renewed_at"
# Sessions are rows, and SQLite has one writer. So a busy screen's is written once a minute, a wall's hourly.
SLACK_SECONDS, RENEW_SECONDS = 60, 3600


def allow(roles: Roles) -> Callable[[View], View]:
    def mark(view: View) -> View:
        view.roles = roles  # type: ignore[attr-defined]
        return view

    return mark


def public(view: View) -> View:
    """For the few pages that come before a sign-in."""
    view.is_public = True  # type: ignore[attr-defined]
    return view


def unattended(view: View) -> View:
    """For a page that stays up on a screen that has been signed out for being idle. It must only read."""
    view.is_unattended = True  # type: ignore[attr-defined]
    return view


def is_refresh(request: HttpRequest) -> bool:
    return bool(HtmxDetails(request))


def staff_of(request: HttpRequest) -> Staff:
    if not isinstance(request.user, Account):
        raise Forbidden("Sign in first.")
    return request.user.staff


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


def is_timed(request: HttpRequest) -> bool:
    """Whether it has a plausible time to lapse. One too far off was set before the clock went back."""
    left = seconds_left(request)
    return left is not None and left <= settings.IDLE_MINUTES * 60 + SLACK_SECONDS


def allow_unattended(request: HttpRequest) -> None:
    if has_lapsed(request):
        request.user = auth.get_user(request)
    if request.user.is_authenticated and abs(_now() - request.session.get(RENEWED_AT, 0)) > RENEW_SECONDS:
        request.session[RENEWED_AT] = _now()


class StaffBackend(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **more: Any,
    ) -> Account | None:
        """With two-step sign-in a password is never enough, and a wrong code is a miss like any other."""
        faults.require_room()
        account = super().authenticate(request, username, password)
        if account is None:
            return None
        _check_a_miss_could_be_saved(account)
        if not account.has_two_step:
            return account
        return account if totp.spend(more.get("totp_token", ""), account, now=timezone.now()) else None

    def get_user(self, user_id: Any) -> Account | None:
        """Read on every request, so that a leaver's open browser stops at once."""
        for account in rows.where(Account, id=user_id):
            rows.follow(account, "staff")
            if account.is_active:
                return account
        return None


def _check_a_miss_could_be_saved(account: Account) -> None:
    """Where a wrong password could not be counted, as on a full disk, the right one fails in the same way."""
    with transaction.atomic():
        unique = secrets.token_hex()
        AccessAttempt.objects.create(
            username=account.username, user_agent=unique, failures_since_start=0
        ).delete()


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[Account, ApiToken]:
        for token in rows.where(ApiToken, digest=token_digest(key)):
            rows.follow(token, "account", "staff")
            if token.expires_at > timezone.now() and token.account.is_active:
                return token.account, token
        raise exceptions.AuthenticationFailed("This token is unknown, expired or revoked. Make a new one.")


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = TokenAuthentication
    name = "token"
    priority = 1

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class HasRole(permissions.BasePermission):
    """A route that names no `roles` is closed to everybody."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if not request.user.is_authenticated:
            return False
        require(staff_of(request), getattr(view, "roles", frozenset()))
        return True


class KnownFilters(permissions.BasePermission):
    """A route takes the filters in its description, once each. A misspelt one would widen the answer."""

    def has_permission(self, request: Request, view: Any) -> bool:
        for name, values in request.query_params.lists():
            known = _filters(view.__class__)
            if name not in known:
                advice = f"Use: {', '.join(known)}." if known else "This route takes none."
                raise Invalid(f"There is no filter “{name[:40]}” here. {advice}")
            if len(values) > 1:
                raise Invalid(f"Give “{name}” once.", field=name)
        return True


@cache
def _filters(view: Any) -> list[str]:
    if hasattr(view, "filterset_class"):
        return [*(view.filterset_class.base_filters if view.filterset_class else ()), "limit", "cursor"]
    # This is where `extend_schema` keeps what it was told.
    described = getattr(getattr(view, "get", None), "kwargs", {}).get("schema")
    if described is None:
        return []
    schema = described()
    schema.view, schema.method = view(), "GET"
    schema.view.request, schema.view.kwargs = None, {}
    names = []
    for given in schema.get_override_parameters():
        if not isinstance(given, OpenApiParameter):
            names += given().fields
        elif given.location == OpenApiParameter.QUERY:
            names.append(given.name)
    return names
