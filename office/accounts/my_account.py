"""My account: a person's own PIN, password and API tokens."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from casino.house import hashing
from casino.house.access import allow, staff_of
from casino.house.models import Account, ApiToken
from casino.house.roles import EVERYONE
from casino.records.acts import Act
from office.accounts import operations, passwords, queries
from office.accounts.credentials import Secret
from office.accounts.forms import ChangeForm, Form, FreePinForm, TokenForm
from office.accounts.views import page_methods


@allow(EVERYONE)
@page_methods
def account(request: HttpRequest) -> HttpResponse:
    staff = staff_of(request)
    forms: dict[str, Form] = {}
    context: dict[str, Any] = {}
    status = 200
    for name, kind in (("change", ChangeForm), ("free", FreePinForm), ("token", TokenForm)):
        forms[name] = kind(request.POST if request.POST.get("do") == name else None, auto_id=f"{name}_%s")
    for name, form in forms.items():
        if form.is_valid():
            with form.refusals():
                if name != "token":
                    return _change(request, form) if isinstance(form, ChangeForm) else _free(request, form)
                context["new_token"] = _make_token(request, form)
                forms[name] = TokenForm(auto_id="token_%s")
        status = max(status, form.http_status)
    context |= {
        "person": staff,
        "has_pin": hashing.pin_is_usable(staff.account.pin_hash),
        "tokens": queries.live_tokens(staff, now=timezone.now()),
    }
    return render(request, "accounts/account.html", context | forms, status=status)


def _change(request: HttpRequest, form: ChangeForm) -> HttpResponse:
    owner = passwords.owner(request, form.cleaned_data["password"])
    operations.change_credentials(Act(owner.staff), owner=owner, credentials=form.chosen())
    # A new password ends every other sign-in, but not this one.
    request.user = Account.objects.get(staff=owner.staff)
    update_session_auth_hash(request, request.user)
    messages.success(request, "Saved.")
    return redirect("account")


def _free(request: HttpRequest, form: Form) -> HttpResponse:
    owner = passwords.owner(request, form.cleaned_data["password"])
    operations.free_own_pin(Act(owner.staff), owner=owner)
    messages.success(request, "Your PIN works again.")
    return redirect("account")


def _make_token(request: HttpRequest, form: Form) -> str:
    data, secret = form.cleaned_data, Secret()
    owner = passwords.owner(request, data["password"])
    act = Act(owner.staff, str(data["key"]))
    token = operations.make_token(act, owner=owner, name=data["name"], days=data["days"], secret=secret)
    if token.digest == secret.digest:
        return secret.text
    messages.warning(
        request, f"“{token.name}” was already made. If you missed it, revoke it and make another."
    )
    return ""


@allow(EVERYONE)
@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    staff = staff_of(request)
    token = get_object_or_404(ApiToken, pk=pk, account__staff=staff)
    operations.revoke_token(Act(staff), token=token)
    messages.success(request, f"“{token.name}” no longer works.")
    return redirect("account")
