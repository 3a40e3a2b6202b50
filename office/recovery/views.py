"""The recovery key's pages, and what a manager does after a restore."""

import secrets

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables
from django.views.decorators.http import require_safe

from casino.backup import recovery
from casino.house.queries import active_staff
from casino.house.roles import CASINO_MANAGERS, MANAGERS, SETUP_READERS
from casino.records import restores
from casino.records.operations import OperationContext
from casino.refusals import PinNeeded
from casino.web.access import allow, staff_of
from office.accounts.views import page_methods
from office.recovery import operations, sheet
from office.recovery.forms import ProofForm

# Back and Reload send the form again with its PIN, so each form shows the sheet only once.
_ONCE = "recovery_sheet"


@allow(SETUP_READERS)
@require_safe
def key(request: HttpRequest) -> HttpResponse:
    context = {"key": recovery.in_use(), "offered": recovery.offered()}
    if staff_of(request).holds(CASINO_MANAGERS):
        context["once"] = request.session.setdefault(_ONCE, secrets.token_urlsafe())
    return render(request, "recovery/key.html", context)


@allow(CASINO_MANAGERS)
@page_methods
@sensitive_post_parameters()
@sensitive_variables()
def show_sheet(request: HttpRequest) -> HttpResponse:
    if request.POST.get("once", "") != request.session.get(_ONCE):
        return redirect("recovery-key")
    show = operations.replace_recovery_key if "replace" in request.POST else operations.show_recovery_key
    shown = show(OperationContext(staff_of(request)))
    del request.session[_ONCE]
    return render(request, "recovery/sheet.html", sheet.contents(shown))


@allow(CASINO_MANAGERS)
@page_methods
@sensitive_post_parameters()
def proof(request: HttpRequest) -> HttpResponse:
    if (offered := recovery.offered()) is None:
        return redirect("recovery-key")
    form = ProofForm(request.POST, request.FILES) if request.method == "POST" else ProofForm()
    wrong, is_first = "", not recovery.is_kept()
    if form.is_valid():
        with form.refusals():
            try:
                operations.keep_recovery_key(OperationContext(staff_of(request)), **form.proof())
            except PinNeeded as needed:
                wrong = needed.refusal.message
            else:
                messages.success(
                    request, f"Recovery key {offered.name} is kept. Backups are encrypted to it."
                )
                return redirect("setup-second-copy" if is_first else "recovery-key")
    context = {"form": form, "key": offered, "wrong": wrong}
    return render(request, "recovery/proof.html", context, status=403 if wrong else form.http_status)


@allow(SETUP_READERS)
@require_safe
def after_restore(request: HttpRequest) -> HttpResponse:
    restore = restores.require_latest()
    context = {
        "restore": restore,
        "lost": list(map(restores.in_words, restore.lost_serials.all())),
        "people": active_staff().order_by("name"),
        "may_change": staff_of(request).holds(MANAGERS),
    }
    return render(request, "recovery/restore.html", context)
