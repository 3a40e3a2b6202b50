"""My account: a person's own PIN, password and API tokens."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from casino.house import hashing
from casino.house.models import ApiToken
from casino.house.roles import EVERYONE, MANAGERS
from casino.records.operations import OperationContext
from casino.web import passwords
from casino.web.access import allow, staff_of
from office.accounts import operations, queries
from office.accounts.credentials import Owner, Secret
from office.accounts.forms import ChangeForm, Form, OwnerForm, TokenForm
from office.accounts.views import page_methods, stay_in


@allow(EVERYONE)
@page_methods
def account(request: HttpRequest) -> HttpResponse:
    staff = staff_of(request)
    forms: dict[str, Form] = {}
    context: dict[str, Any] = {}
    status, with_code = 200, staff.account.has_two_step
    for name, kind in (("change", ChangeForm), ("free", OwnerForm), ("token", TokenForm)):
        sent = request.POST if request.POST.get("do") == name else None
        forms[name] = kind(sent, auto_id=f"{name}_%s", with_code=with_code)
    for name, form in forms.items():
        if form.is_valid():
            with form.refusals():
                if name != "token":
                    return _change(request, form) if isinstance(form, ChangeForm) else _free(request, form)
                context["new_token"] = _make_token(request, form)
                forms[name] = TokenForm(auto_id="token_%s", with_code=with_code)
        status = max(status, form.http_status)
    context |= {
        "person": staff,
        "offers_two_step": with_code or staff.holds(MANAGERS),
        "has_pin": hashing.pin_is_usable(staff.account.pin_hash),
        "tokens": queries.live_tokens(staff, now=timezone.now()),
    }
    return render(request, "accounts/account.html", context | forms, status=status)


def _owner(request: HttpRequest, form: Form) -> Owner:
    return Owner(passwords.confirm(request, form.cleaned_data["password"], form.cleaned_data.get("code", "")))


def _change(request: HttpRequest, form: ChangeForm) -> HttpResponse:
    owner = _owner(request, form)
    operations.change_credentials(OperationContext(owner.staff), owner=owner, credentials=form.chosen())
    stay_in(request)
    messages.success(request, "Saved.")
    return redirect("account")


def _free(request: HttpRequest, form: Form) -> HttpResponse:
    owner = _owner(request, form)
    operations.free_own_pin(OperationContext(owner.staff), owner=owner)
    messages.success(request, "Your PIN works again.")
    return redirect("account")


def _make_token(request: HttpRequest, form: Form) -> str:
    data, secret = form.cleaned_data, Secret()
    owner = _owner(request, form)
    ctx = OperationContext(owner.staff, str(data["key"]))
    token = operations.make_token(ctx, owner=owner, name=data["name"], days=data["days"], secret=secret)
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
    tokens = ApiToken.objects.all() if staff.holds(MANAGERS) else staff.account.tokens.all()
    token = get_object_or_404(tokens, pk=pk)
    operations.revoke_token(OperationContext(staff), token=token)
    messages.success(request, f"“{token.name}” no longer works.")
    owner = token.account.staff
    return redirect("account") if owner == staff else redirect("setup-person", owner.pk)
