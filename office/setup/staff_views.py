"""Staff: the list, one person, their one-time link, and the import."""

from urllib.parse import urlencode

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from casino.house import hashing
from casino.house.models import Staff
from casino.house.roles import MANAGERS, SETUP_READERS, WORKERS, Role
from casino.records.models import SetupChange
from casino.records.operations import OperationContext
from casino.tls import links
from casino.web.access import allow, staff_of
from casino.web.middleware import forget_answer
from casino.web.redirects import back_url
from casino.web.views.imports import is_for_preview, preview_page
from office.accounts import operations as accounts
from office.accounts.credentials import Secret
from office.accounts.queries import live_tokens
from office.setup.imports import ImportStaff
from office.setup.views import show

SHOWN = {"": "Everyone who works here", "no-pin": "Without a PIN", "locked": "PIN locked", "left": "Leavers"}


def pin_state(person: Staff) -> str:
    if not person.active:
        return "left"
    if person.account.pin_locked:
        return "locked"
    if hashing.pin_is_usable(person.account.pin_hash):
        return "chosen"
    return "no-pin" if person.holds(WORKERS) else "not needed"


@allow(SETUP_READERS)
@require_safe
def staff(request: HttpRequest) -> HttpResponse:
    words, which = request.GET.get("q", "").strip()[:100], request.GET.get("show", "")
    found = Staff.objects.filter(active=which != "left").select_related("account")
    if words:
        role = Q(role_codes__folded_contains=words.replace(" ", "_"))
        found = found.filter(Q(name__folded_contains=words) | Q(number__folded_contains=words) | role)
    rows = [(person, pin_state(person)) for person in found]
    rows = [(person, state) for person, state in rows if which in ("", state)]
    return show(request, "staff", "setup-staff", staff=rows, q=words, which=which, shown=SHOWN)


@allow(SETUP_READERS)
@require_safe
def person(request: HttpRequest, pk: int) -> HttpResponse:
    return _person_page(request, get_object_or_404(Staff.objects.select_related("account"), pk=pk))


def _person_page(request: HttpRequest, whom: Staff, link: str = "") -> HttpResponse:
    history = SetupChange.objects.filter(subject__endswith=f" ({whom.number})").order_by("-pk")[:20]
    context = {"person": whom, "state": pin_state(whom), "changes": history, "link": link}
    context["tokens"] = live_tokens(whom, now=timezone.now())
    return show(request, "person", "setup-staff", 200, link_days=accounts.LINK_LIFE.days, **context)


@allow(MANAGERS)
@require_POST
def invite(request: HttpRequest, pk: int) -> HttpResponse:
    secret = Secret()
    whom = get_object_or_404(Staff, pk=pk)
    accounts.invite(OperationContext(staff_of(request)), staff=whom, secret=secret)
    link = reverse("join", args=[secret.text])
    if "hand_over" in request.POST:
        return _person_page(request, whom, links.for_another_machine(request, link))
    forget_answer(request)
    return redirect(f"{link}?{urlencode({'next': back_url(request, 'setup-staff')})}")


@allow(MANAGERS)
@require_http_methods(["GET", "HEAD", "POST"])
def import_staff(request: HttpRequest) -> HttpResponse:
    if is_for_preview(request):
        return preview_page(request, ImportStaff(), request.path, preview=False)
    return show(request, "import", "setup-staff", submission=ImportStaff(), roles=Role.labels)
