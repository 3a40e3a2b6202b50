"""Signing in and out, and choosing a PIN and password by a one-time link."""

from django.contrib import auth, messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from casino.backup import recovery
from casino.house.models import Account, House
from casino.house.roles import CASINO_MANAGERS, EVERYONE, MANAGERS, WORKERS
from casino.records import restores
from casino.web import middleware, parked_forms, passwords
from casino.web.access import allow, public, staff_of
from casino.web.middleware import LAPSES_AT, seconds_left
from casino.web.redirects import back_url
from office.accounts import operations, practice, queries
from office.accounts.credentials import Secret
from office.accounts.forms import JoinForm, SignInForm

page_methods = require_http_methods(["GET", "HEAD", "POST"])

# Neither says which part was wrong.
_NO_MATCH = "That staff number and password do not go together. A PIN does not work here."
_NO_MATCH_WITH_CODE = f"{_NO_MATCH} With two-step sign-in, it may be the code. {passwords.EACH_CODE_ONCE}"


def let_in(request: HttpRequest, account: Account) -> None:
    # A session that has lapsed is never revived: its cookie may have been copied from the idle screen.
    request.session.flush()
    request.session.clear_expired()
    auth.login(request, account, backend="casino.web.access.StaffBackend")
    middleware.note_activity(request)


def _landing(request: HttpRequest) -> str:
    """A manager who was going nowhere in particular is first asked for what only a manager can do."""
    wanted, staff = back_url(request), staff_of(request)
    if wanted != "/":
        return wanted
    if staff.holds(MANAGERS) and restores.unsettled():
        return reverse("after-restore")
    if staff.holds(CASINO_MANAGERS) and not (House.get().practice or recovery.is_kept()):
        return f"{reverse('recovery-key')}?next=/"
    return wanted


def stay_in(request: HttpRequest) -> None:
    """After a change that ends every sign-in of this person's, keep this one."""
    request.user = Account.objects.get(staff=staff_of(request))
    auth.update_session_auth_hash(request, request.user)


@public
@page_methods
def sign_in(request: HttpRequest) -> HttpResponse:
    if House.find() is None:
        return render(request, "accounts/no_house.html")
    form = SignInForm(request.POST if request.method == "POST" else None)
    asks_code = queries.anyone_has_two_step()
    if form.is_valid():
        with form.refusals():
            typed = form.cleaned_data["username"]
            staff = queries.numbered(typed)
            number = staff.number if staff else typed
            account = passwords.check(
                request, number, form.cleaned_data["password"], form.cleaned_data["code"]
            )
            if account:
                let_in(request, account)
                return redirect(parked_forms.on_signing_in(request, _landing(request), now=timezone.now()))
            form.add_error(None, _NO_MATCH_WITH_CODE if asks_code else _NO_MATCH)
    context = {"form": form, "next": back_url(request), "cast": practice.cast(), "asks_code": asks_code}
    context["was_idle"] = middleware.has_lapsed(request)
    if context["cast"]:
        context |= {"pin": practice.PIN, "password": practice.PASSWORD}
    return render(request, "accounts/sign_in.html", context, status=form.http_status)


@public
@require_POST
def sign_in_for_practice(request: HttpRequest) -> HttpResponse:
    for role, staff in practice.cast():
        if role == request.POST.get("role"):
            let_in(request, staff.account)
            return redirect(parked_forms.on_signing_in(request, "/", now=timezone.now()))
    raise Http404


@public
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("sign-in")


@public
@page_methods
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
@require_safe
def activity(request: HttpRequest) -> HttpResponse:
    """A page asks here to say that someone is typing or, as a refresh, to learn how long it has."""
    return JsonResponse({"seconds_left": seconds_left(request)})


@public
@require_POST
def leave_on_the_wall(request: HttpRequest) -> HttpResponse:
    if auth.SESSION_KEY in request.session:
        request.session[LAPSES_AT] = 0
    return redirect("break-wall")
