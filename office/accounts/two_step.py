"""The page on which a manager turns two-step sign-in on or off."""

from typing import Any

import segno
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters

from casino.house import totp
from casino.house.models import Account, House
from casino.house.queries import require
from casino.house.roles import EVERYONE, MANAGERS
from casino.records.operations import OperationContext
from casino.web import passwords
from casino.web.access import allow, staff_of
from office.accounts import operations
from office.accounts.credentials import Owner, Phone
from office.accounts.forms import OwnerForm
from office.accounts.views import page_methods, stay_in

# The salt waits in the session. Were it taken from the form, a salt out of a backup would buy its secret.
_SALT = "totp_salt"


@allow(EVERYONE)
@page_methods
@sensitive_post_parameters()
def two_step(request: HttpRequest) -> HttpResponse:
    """Someone who is no longer a manager may still turn it off."""
    account = staff_of(request).account
    form = OwnerForm(request.POST if request.method == "POST" else None, with_code=True)
    context: dict[str, Any] = {"form": form, "is_on": account.has_two_step}
    if not account.has_two_step:
        require(account.staff, MANAGERS)
        if not form.is_bound or _SALT not in request.session:
            request.session[_SALT] = totp.new_salt()
        context |= _to_scan(account, request.session[_SALT])
    if form.is_valid():
        with form.refusals():
            _switch(request, account, **form.cleaned_data)
            return redirect("account")
    return render(request, "accounts/two_step.html", context, status=form.http_status)


def _to_scan(account: Account, salt: str) -> dict[str, str]:
    app = totp.app(account, salt)
    address = app.provisioning_uri(f"{account.username} at {House.get().name}", issuer_name="Pitbook")
    return {
        "picture": segno.make_qr(address).svg_data_uri(scale=4, light="#fff"),
        "secret": " ".join(app.secret[at : at + 4] for at in range(0, len(app.secret), 4)),
    }


def _switch(request: HttpRequest, account: Account, *, password: str, code: str) -> None:
    owner = Owner(passwords.confirm(request, password, code))
    if account.has_two_step:
        operations.turn_off_two_step(OperationContext(owner.staff), owner=owner)
        messages.success(request, "Two-step sign-in is off.")
    else:
        operations.turn_on_two_step(
            OperationContext(owner.staff), owner=owner, phone=Phone(request.session[_SALT], code)
        )
        del request.session[_SALT]
        messages.success(request, "Two-step sign-in is on. From now on, give a code with your password.")
    stay_in(request)
