from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

from django import forms
from django.utils import timezone

from casino.house import hashing
from casino.records import pins
from casino.records.operations import Signer
from casino.refusals import Invalid, Refused
from office.accounts import credentials, queries
from office.accounts.operations import MAX_TOKEN_DAYS


class Form(forms.Form):
    """A form that is sent to an operation, and shows the operation's refusal beside what was typed."""

    status = 400

    @contextmanager
    def refusals(self, **renamed: str) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            field = renamed.get(refusal.field, refusal.field)
            self.add_error(field if field in self.fields else None, refusal.message)
            self.status = refusal.status

    @property
    def http_status(self) -> int:
        return self.status if self.errors else 200


def _secret(label: str, *, autocomplete: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete, **options.pop("attrs", {})})
    return forms.CharField(
        label=label, widget=widget, strip=False, max_length=hashing.MAX_PASSWORD, **options
    )


def _pin(label: str, **options: Any) -> forms.CharField:
    return _secret(label, autocomplete="off", attrs={"inputmode": "numeric"}, required=False, **options)


def _code(label: str, **options: Any) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric"})
    return forms.CharField(label=label, widget=widget, max_length=20, **options)


class OwnerForm(Form):
    """Proves that the account's owner is at the screen."""

    password = _secret("Your password", autocomplete="current-password")
    code = _code("Code from your app")

    def __init__(self, *args: Any, with_code: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        if not with_code:
            del self.fields["code"]


class SignInForm(Form):
    username = forms.CharField(
        label="Staff number",
        max_length=20,
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none", "autofocus": True}),
    )
    password = _secret("Password", autocomplete="current-password")
    code = _code("Code", required=False, help_text="Only if you have turned on two-step sign-in.")


class ChoiceForm(Form):
    """A new PIN and password, each typed twice."""

    new_pin = _pin("New PIN", help_text="4 to 8 digits. It signs forms in your name.")
    new_pin_again = _pin("PIN again")
    new_password = _secret(
        "New password", autocomplete="new-password", required=False, help_text="At least 8 characters."
    )
    new_password_again = _secret("Password again", autocomplete="new-password", required=False)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for name, check in (("new_pin", credentials.check_pin), ("new_password", credentials.check_password)):
            if data.get(name, "") != data.get(f"{name}_again", ""):
                self.add_error(f"{name}_again", "The two differ. Type both again.")
            elif data.get(name):
                with self.refusals():
                    check(data[name])
        return data

    def chosen(self) -> credentials.Credentials:
        return credentials.chosen(
            password=self.cleaned_data["new_password"], pin=self.cleaned_data["new_pin"]
        )


class JoinForm(ChoiceForm):
    witness = forms.CharField(
        label="Witness's staff number",
        max_length=20,
        required=False,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}),
    )
    witness_pin = _pin("Witness's PIN")

    def witnessed_by(self) -> Signer | None:
        number, pin = self.cleaned_data["witness"], self.cleaned_data["witness_pin"]
        if not (number or pin):
            return None
        if (staff := queries.numbered(number)) is None:
            raise Invalid("Nobody has that staff number. With no witness, leave both blank.", field="witness")
        if not pin:
            raise Invalid(f"Give the PIN of {staff}.", field="witness_pin")
        return pins.check_pin(staff, pin, now=timezone.now(), field="witness_pin")


class ChangeForm(OwnerForm, ChoiceForm):
    pass


class TokenForm(OwnerForm):
    name = forms.CharField(label="What it is for", max_length=60)
    days = forms.IntegerField(label="Days that it lasts", min_value=1, max_value=MAX_TOKEN_DAYS, initial=90)
    key = forms.UUIDField(initial=uuid4, widget=forms.HiddenInput)
