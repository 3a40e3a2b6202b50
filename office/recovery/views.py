"""The recovery key's pages, and what a manager does after a restore."""

import base64
import secrets
from typing import Any

import segno
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables
from django.views.decorators.http import require_http_methods, require_safe

from casino.backup import age, recovery
from casino.house.models import RecoveryKey
from casino.house.queries import active_staff
from casino.house.roles import CASINO_MANAGERS, MANAGERS, SETUP_READERS
from casino.records import restores
from casino.records.operations import OperationContext
from casino.refusals import Invalid, PinNeeded
from casino.web.access import allow, staff_of
from casino.web.forms import OperationForm
from office.recovery import operations
from office.recovery.operations import ASKED_GROUPS, groups_of

# Back and Reload send the form again with its PIN, so each form shows the sheet only once.
_NONCE_KEY = "recovery_sheet"
_GROUP_ATTRS = {"autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false", "class": "mono"}


@allow(SETUP_READERS)
@require_safe
def recovery_key(request: HttpRequest) -> HttpResponse:
    context = {"key": recovery.in_use(), "offered": recovery.offered()}
    if staff_of(request).holds(CASINO_MANAGERS):
        context["once"] = request.session.setdefault(_NONCE_KEY, secrets.token_urlsafe())
    return render(request, "recovery/key.html", context)


@allow(CASINO_MANAGERS)
@require_http_methods(["GET", "HEAD", "POST"])
@sensitive_post_parameters()
@sensitive_variables()
def show_sheet(request: HttpRequest) -> HttpResponse:
    if request.POST.get("once", "") != request.session.get(_NONCE_KEY):
        return redirect("recovery-key")
    show = operations.replace_recovery_key if "replace" in request.POST else operations.show_recovery_key
    shown = show(OperationContext(staff_of(request)))
    del request.session[_NONCE_KEY]
    return render(request, "recovery/sheet.html", _sheet_context(shown))


def _sheet_context(key: RecoveryKey) -> dict[str, Any]:
    """The file is inside the page, so that no URL serves it."""
    text, file = recovery.text_of(key), base64.b64encode(recovery.as_file(key).encode()).decode()
    return {
        "key": key,
        "start": age.KEY_START,
        "groups": groups_of(text),
        "picture": segno.make_qr(text, error="q").svg_data_uri(scale=5, light="#fff"),
        "file": f"data:application/octet-stream;base64,{file}",
        "file_name": f"pitbook-recovery-key-{key.name}.txt",
    }


class ProofForm(OperationForm):
    file = forms.FileField(label="Or choose the file that you saved", required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for number in ASKED_GROUPS:
            self.fields[f"group_{number}"] = forms.CharField(
                label=f"Group {number}", max_length=40, required=False, widget=forms.TextInput(_GROUP_ATTRS)
            )

    @property
    def groups(self) -> list[forms.BoundField]:
        return [self[f"group_{number}"] for number in ASKED_GROUPS]

    def clean_file(self) -> list[str]:
        file = self.cleaned_data["file"]
        try:
            return age.keys_in(file.read(age.MAX_KEY_FILE_BYTES)) if file else []
        except Invalid as refusal:
            raise forms.ValidationError(refusal.message) from None

    def clean(self) -> None:
        if not self.errors and not any(self.cleaned_data.values()):
            self.add_error(None, "Type the two groups from the sheet, or choose the file.")

    def proof(self) -> dict[str, Any]:
        typed = {number: self.cleaned_data[f"group_{number}"] for number in ASKED_GROUPS}
        return {"typed": typed, "from_file": self.cleaned_data["file"]}


@allow(CASINO_MANAGERS)
@require_http_methods(["GET", "HEAD", "POST"])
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
                # The usual page for a PIN could not send the file again.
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
