"""Signing in and out, one-time links, and My account: a person's own PIN, password and tokens."""

from typing import Any
from uuid import uuid4

import segno
from django import forms
from django.contrib import auth, messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from casino.backup import recovery
from casino.house import hashing, totp
from casino.house.models import Account, ApiToken, House
from casino.house.queries import require
from casino.house.roles import CASINO_MANAGERS, EVERYONE, MANAGERS, VISITORS, WORKERS
from casino.records import pins, restores
from casino.records.operations import OperationContext, Signer
from casino.refusals import Invalid
from casino.web import parked_forms, passwords
from casino.web.access import LAPSES_AT, allow, has_lapsed, note_activity, public, seconds_left, staff_of
from casino.web.forms import OperationForm
from casino.web.redirects import back_url
from office.accounts import credentials, operations, practice, queries
from office.accounts.credentials import Authenticator, Owner, Secret
from office.accounts.operations import MAX_TOKEN_DAYS

# Neither says which part was wrong.
_NO_MATCH = "The staff number or the password is wrong. A PIN does not work here."
_NO_MATCH_WITH_CODE = f"{_NO_MATCH} With two-step sign-in, it may be the code. {passwords.EACH_CODE_ONCE}"
# The salt is kept in the session. If the form gave it, a salt from a backup could be sent to see its secret.
_SALT_KEY = "totp_salt"


def _secret_field(label: str, *, autocomplete: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete, **options.pop("attrs", {})})
    return forms.CharField(
        label=label, widget=widget, strip=False, max_length=hashing.MAX_PASSWORD, **options
    )


def _pin_field(label: str, **options: Any) -> forms.CharField:
    return _secret_field(label, autocomplete="off", attrs={"inputmode": "numeric"}, required=False, **options)


def _code_field(label: str, **options: Any) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric"})
    return forms.CharField(label=label, widget=widget, max_length=20, **options)


class SignInForm(OperationForm):
    username = forms.CharField(
        label="Staff number",
        max_length=20,
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none", "autofocus": True}),
    )
    password = _secret_field("Password", autocomplete="current-password")
    code = _code_field("Code", required=False, help_text="Only if you have turned on two-step sign-in.")


class OwnerForm(OperationForm):
    """Proves that the account's owner is at the screen."""

    password = _secret_field("Your password", autocomplete="current-password")
    code = _code_field("Code from your app")

    def __init__(self, *args: Any, with_code: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        if not with_code:
            del self.fields["code"]


class NewCredentialsForm(OperationForm):
    """A new PIN and password, each typed twice."""

    new_pin = _pin_field("New PIN")
    new_pin_again = _pin_field("PIN again")
    new_password = _secret_field(
        "New password", autocomplete="new-password", required=False, help_text="At least 8 characters."
    )
    new_password_again = _secret_field("Password again", autocomplete="new-password", required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["new_pin"].help_text = f"{credentials.pin_lengths()[1]}. It signs forms in your name."

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for name, check in (("new_pin", credentials.check_pin), ("new_password", credentials.check_password)):
            if data.get(name, "") != data.get(f"{name}_again", ""):
                self.add_error(f"{name}_again", "The two do not match. Type both again.")
            elif data.get(name):
                with self.refusals():
                    check(data[name])
        return data

    def chosen(self) -> credentials.Credentials:
        return credentials.chosen(
            password=self.cleaned_data["new_password"], pin=self.cleaned_data["new_pin"]
        )


class JoinForm(NewCredentialsForm):
    witness = forms.CharField(
        label="Witness's staff number",
        max_length=20,
        required=False,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}),
    )
    witness_pin = _pin_field("Witness's PIN")

    def witnessed_by(self) -> Signer | None:
        number, pin = self.cleaned_data["witness"], self.cleaned_data["witness_pin"]
        if not (number or pin):
            return None
        if (staff := queries.staff_by_number(number)) is None:
            raise Invalid("Nobody has that staff number. With no witness, leave both blank.", field="witness")
        if not pin:
            raise Invalid(f"Give the PIN of {staff}.", field="witness_pin")
        return pins.check_pin(staff, pin, now=timezone.now(), field="witness_pin")


class ChangeCredentialsForm(OwnerForm, NewCredentialsForm):
    pass


class TokenForm(OwnerForm):
    name = forms.CharField(label="What it is for", max_length=60)
    days = forms.IntegerField(label="Valid for (days)", min_value=1, max_value=MAX_TOKEN_DAYS, initial=90)
    key = forms.UUIDField(initial=uuid4, widget=forms.HiddenInput)


@public
@require_http_methods(["GET", "HEAD", "POST"])
def sign_in(request: HttpRequest) -> HttpResponse:
    if House.find() is None:
        return render(request, "accounts/no_house.html")
    form = SignInForm(request.POST if request.method == "POST" else None)
    asks_code = queries.anyone_has_two_step()
    if form.is_valid():
        with form.refusals():
            typed = form.cleaned_data["username"]
            staff = queries.staff_by_number(typed)
            number = staff.number if staff else typed
            account = passwords.check(
                request, number, form.cleaned_data["password"], form.cleaned_data["code"]
            )
            if account:
                log_in(request, account)
                return redirect(
                    parked_forms.url_after_sign_in(request, _landing_url(request), now=timezone.now())
                )
            form.add_error(None, _NO_MATCH_WITH_CODE if asks_code else _NO_MATCH)
    context = {
        "form": form,
        "next": back_url(request),
        "practice_staff": practice.staff_by_role(),
        "asks_code": asks_code,
        "was_idle": has_lapsed(request),
    }
    if context["practice_staff"]:
        context |= {"pin": practice.PIN, "password": practice.PASSWORD}
    return render(request, "accounts/sign_in.html", context, status=form.http_status)


@public
@require_POST
def sign_in_for_practice(request: HttpRequest) -> HttpResponse:
    for role, staff in practice.staff_by_role():
        if role == request.POST.get("role"):
            log_in(request, staff.account)
            return redirect(parked_forms.url_after_sign_in(request, "/", now=timezone.now()))
    raise Http404


def log_in(request: HttpRequest, account: Account) -> None:
    # A session that has lapsed is never revived: its cookie may have been copied from the idle screen.
    request.session.flush()
    request.session.clear_expired()
    auth.login(request, account, backend="casino.web.access.StaffBackend")
    note_activity(request)


def _landing_url(request: HttpRequest) -> str:
    """With no page to go back to, a manager is sent to an unsettled restore or an unkept recovery key."""
    wanted, staff = back_url(request), staff_of(request)
    if wanted != "/":
        return wanted
    if staff.holds(MANAGERS) and restores.unsettled():
        return reverse("after-restore")
    if staff.holds(CASINO_MANAGERS) and not (House.get().practice or recovery.is_kept()):
        return f"{reverse('recovery-key')}?next=/"
    return wanted


@public
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("sign-in")


@allow(EVERYONE | VISITORS)
@require_safe
def activity(request: HttpRequest) -> HttpResponse:
    """The seconds until the session lapses. Unless it is a refresh, the request also counts as activity."""
    return JsonResponse({"seconds_left": seconds_left(request)})


@public
@require_POST
def leave_on_the_wall(request: HttpRequest) -> HttpResponse:
    """Let the session lapse now, and show the break list's wall display."""
    if auth.SESSION_KEY in request.session:
        request.session[LAPSES_AT] = 0
    return redirect("break-wall")


@public
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, secret: str) -> HttpResponse:
    _, staff = queries.invitation(Secret(secret), now=timezone.now())
    form = JoinForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with form.refusals():
            operations.accept_invitation(
                secret=Secret(secret),
                credentials=form.chosen(),
                witness=form.witnessed_by(),
                now=timezone.now(),
            )
            messages.success(request, f"Saved for {staff}.")
            return redirect(back_url(request) if request.user.is_authenticated else "sign-in")
    context = {"form": form, "person": staff, "signs": staff.holds(WORKERS), "next": back_url(request)}
    context["doubtful_password"] = queries.has_doubtful_password(staff)
    return render(request, "accounts/join.html", context, status=form.http_status)


@allow(EVERYONE)
@require_http_methods(["GET", "HEAD", "POST"])
def my_account(request: HttpRequest) -> HttpResponse:
    """The page has three forms, and `do` says which was sent."""
    staff = staff_of(request)

    def form_of(name: str, form_class: type[OwnerForm], *, blank: bool = False) -> Any:
        sent = request.POST if request.POST.get("do") == name and not blank else None
        return form_class(sent, auto_id=f"{name}_%s", with_code=staff.account.has_two_step)

    change, free = form_of("change", ChangeCredentialsForm), form_of("free", OwnerForm)
    token, new_token = form_of("token", TokenForm), ""
    if change.is_valid():
        with change.refusals():
            return _change_credentials(request, change)
    if free.is_valid():
        with free.refusals():
            return _free_pin(request, free)
    if token.is_valid():
        with token.refusals():
            new_token = _make_token(request, token)
            token = form_of("token", TokenForm, blank=True)
    context = {
        "change": change,
        "free": free,
        "token": token,
        "new_token": new_token,
        "person": staff,
        "offers_two_step": staff.account.has_two_step or staff.holds(MANAGERS),
        "has_pin": hashing.pin_is_usable(staff.account.pin_hash),
        "tokens": queries.live_tokens(staff, now=timezone.now()),
    }
    status = max(form.http_status for form in (change, free, token))
    return render(request, "accounts/account.html", context, status=status)


def _confirmed_owner(request: HttpRequest, form: OperationForm) -> Owner:
    return Owner(passwords.confirm(request, form.cleaned_data["password"], form.cleaned_data.get("code", "")))


def _change_credentials(request: HttpRequest, form: ChangeCredentialsForm) -> HttpResponse:
    owner = _confirmed_owner(request, form)
    operations.change_credentials(OperationContext(owner.staff), owner=owner, credentials=form.chosen())
    _keep_session(request)
    messages.success(request, "Saved.")
    return redirect("account")


def _free_pin(request: HttpRequest, form: OperationForm) -> HttpResponse:
    owner = _confirmed_owner(request, form)
    operations.free_own_pin(OperationContext(owner.staff), owner=owner)
    messages.success(request, "Your PIN works again.")
    return redirect("account")


def _make_token(request: HttpRequest, form: OperationForm) -> str:
    data, secret = form.cleaned_data, Secret()
    owner = _confirmed_owner(request, form)
    ctx = OperationContext(owner.staff, str(data["key"]))
    token = operations.make_token(ctx, owner=owner, name=data["name"], days=data["days"], secret=secret)
    if token.digest == secret.digest:
        return secret.text
    messages.warning(
        request, f"“{token.name}” was already made. If you missed it, revoke it and make another."
    )
    return ""


def _keep_session(request: HttpRequest) -> None:
    """After a change that ends every sign-in of this person's, keep this one."""
    request.user = Account.objects.get(staff=staff_of(request))
    auth.update_session_auth_hash(request, request.user)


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


@allow(EVERYONE)
@require_http_methods(["GET", "HEAD", "POST"])
@sensitive_post_parameters()
def two_step(request: HttpRequest) -> HttpResponse:
    """Someone who is no longer a manager may still turn it off."""
    account = staff_of(request).account
    form = OwnerForm(request.POST if request.method == "POST" else None, with_code=True)
    context: dict[str, Any] = {"form": form, "is_on": account.has_two_step}
    if not account.has_two_step:
        require(account.staff, MANAGERS)
        if not form.is_bound or _SALT_KEY not in request.session:
            request.session[_SALT_KEY] = totp.new_salt()
        context |= _qr_code_context(account, request.session[_SALT_KEY])
    if form.is_valid():
        with form.refusals():
            _switch_two_step(request, account, **form.cleaned_data)
            return redirect("account")
    return render(request, "accounts/two_step.html", context, status=form.http_status)


def _qr_code_context(account: Account, salt: str) -> dict[str, str]:
    app = totp.app(account, salt)
    uri = app.provisioning_uri(f"{account.username} at {House.get().name}", issuer_name="Pitbook")
    return {
        "picture": segno.make_qr(uri).svg_data_uri(scale=4, light="#fff"),
        "secret": " ".join(app.secret[at : at + 4] for at in range(0, len(app.secret), 4)),
    }


def _switch_two_step(request: HttpRequest, account: Account, *, password: str, code: str) -> None:
    owner = Owner(passwords.confirm(request, password, code))
    if account.has_two_step:
        operations.turn_off_two_step(OperationContext(owner.staff), owner=owner)
        messages.success(request, "Two-step sign-in is off.")
    else:
        operations.turn_on_two_step(
            OperationContext(owner.staff), owner=owner, phone=Authenticator(request.session[_SALT_KEY], code)
        )
        del request.session[_SALT_KEY]
        messages.success(request, "Two-step sign-in is on. From now on, give a code with your password.")
    _keep_session(request)
