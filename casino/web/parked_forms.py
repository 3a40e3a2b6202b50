"""A form that arrives after its screen was signed out. It is not recorded, but waits for the same person.

A secret never waits, nor a form that somebody else was to sign: the screen's owner would be shown it.
"""

import re
from dataclasses import asdict, dataclass
from datetime import datetime
from urllib.parse import urlsplit

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from casino.house.models import Staff
from casino.house.queries import require
from casino.records.journal import UNSTORABLE
from casino.records.models import Draft
from casino.refusals import Invalid, Refused
from casino.web import drafts
from casino.web.access import staff_of
from casino.web.actions import ACTIONS
from casino.web.controls import Typed
from casino.web.fields import SignerField
from casino.web.submissions import SUBMISSIONS
from casino.web.views.rounds import RoundPage
from casino.web.views.submissions import SubjectChoice, SubmissionPage, find_subject

SUBJECT = "parked"
# One for each tab that was open.
MOST_FORMS = 5
NOT_SENT = "This screen was signed out while idle. What was typed is back below. Check it, and send it."
NOT_SIGNED = "This screen was signed out while idle. If a signature is missing below, give it again."
NOT_KEPT = (
    "That form was not recorded, because this screen had been signed out. It was not kept either, "
    "since somebody else could have read it. Sign in, and write it again."
)
_FORMS, _SIGNING = ("submission", "round"), ("record", "sign")
_SECRET = re.compile(r"(^|[:_])(pin|password|csrfmiddlewaretoken)($|_)")


@dataclass
class Parked:
    # The page that shows the form, and the URL that the form is sent to.
    page: str
    action: str
    typed: Typed
    note: str = NOT_SENT


def park(request: HttpRequest) -> str:
    """Keep the form, and give the page to come back to."""
    action = request.get_full_path()
    route = getattr(request.resolver_match, "url_name", "")
    page = action if route in (*_FORMS, "record-action", *_SIGNING) else _came_from(request)
    if "password" in request.POST or "_key" not in request.POST:
        return page
    if note := NOT_SIGNED if route in _SIGNING else _hold_blind_count(request):
        parked = Parked(page, action, {}, note)
    elif not _is_owners(request):
        messages.warning(request, NOT_KEPT)
        return page
    else:
        sent = {name: texts for name, texts in request.POST.lists() if not _SECRET.search(name)}
        parked = Parked(
            page, action, {_clean(name): list(map(_clean, texts)) for name, texts in sent.items()}
        )
        if request.content_type == "multipart/form-data":
            parked.note += " A file has to be chosen again."
    with transaction.atomic():
        staff = staff_of(request)
        others = [each for each in _waiting(staff) if each.page != page]
        _store(staff, [*others, parked][-MOST_FORMS:])
    return page


def url_after_sign_in(request: HttpRequest, wanted: str, *, now: datetime) -> str:
    """Where to go: to a form that is waiting, if there is one."""
    drafts.erase_stale(now=now)
    pages = [each.page for each in _waiting(staff_of(request))]
    if not pages:
        return wanted
    request.session[SUBJECT] = pages
    return wanted if wanted in pages else pages[-1]


def bring_back(request: HttpRequest) -> None:
    """Hand this page its form, once, as `request.parked`. Other pages cost no query."""
    page, pages = request.get_full_path(), request.session.get(SUBJECT, [])
    if page not in pages:
        return
    request.session[SUBJECT] = [other for other in pages if other != page]
    staff = staff_of(request)
    with transaction.atomic():
        waiting = _waiting(staff)
        _store(staff, [each for each in waiting if each.page != page])
    for parked in waiting:
        if parked.page == page:
            messages.warning(request, parked.note)
            vars(request)["parked"] = asdict(parked) if parked.typed else None


def _hold_blind_count(request: HttpRequest) -> str:
    """If this is a blind count, keep it for the name that it gives, and say what became of it.

    It is as often typed on someone else's sign-in, so it is never kept for whoever was signed in.
    """
    match = request.resolver_match
    submission = SUBMISSIONS.get(match.kwargs["code"]) if match and match.url_name in _FORMS else None
    if submission is None or not (submission.blind and "signer" in submission.serializer()().fields):
        return ""
    try:
        require(staff_of(request), submission.roles)
        if match and match.url_name == "round":
            said = RoundPage(request, submission.code).kept.hold()
        elif isinstance(subject := find_subject(request, submission), SubjectChoice):
            raise Invalid(subject.error)
        else:
            said = SubmissionPage(request, submission, subject).kept.hold()
    except Refused as refusal:
        said = refusal.message
    return f"This screen was signed out while idle. {said}"


def _is_owners(request: HttpRequest) -> bool:
    """Whether the form holds nothing secret, and nobody but the screen's owner was to sign it."""
    given = request.resolver_match.kwargs if request.resolver_match else {}
    action = ACTIONS.get(given.get("action", ""))
    submission = action() if action else SUBMISSIONS.get(given.get("code", ""))
    if submission is None:
        return True
    signers = [name for name, field in submission.Input().fields.items() if isinstance(field, SignerField)]
    tapped = {number for name in signers for number in request.POST.getlist(name)}
    return not submission.is_secret and (not signers or tapped == {staff_of(request).number})


def _came_from(request: HttpRequest) -> str:
    try:
        before = urlsplit(request.headers.get("Referer", ""))
    except ValueError:
        return "/"
    page = before._replace(scheme="", netloc="", fragment="").geturl()
    return page if re.fullmatch(r"/(?![/\\])[!-~]{0,2000}", page) else "/"


def _clean(text: str) -> str:
    return UNSTORABLE.sub("", text)


def _waiting(staff: Staff) -> list[Parked]:
    rows = Draft.objects.filter(author=staff, subject=SUBJECT)
    return [Parked(**form) for row in rows for form in row.typed["forms"]]


def _store(staff: Staff, forms: list[Parked]) -> None:
    if forms:
        kept = {"at": timezone.now().isoformat(), "forms": [asdict(form) for form in forms]}
        Draft.objects.update_or_create(author=staff, subject=SUBJECT, defaults={"typed": kept})
    else:
        Draft.objects.filter(author=staff, subject=SUBJECT).delete()
