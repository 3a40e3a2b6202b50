"""The one page that shows any submission, and sends it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.debug import sensitive_post_parameters
from rest_framework import serializers

from casino.house.models import Currency
from casino.house.queries import require
from casino.house.roles import EVERYONE
from casino.records import players
from casino.records.models import Record
from casino.records.operations import refresh
from casino.records.record_types import check_readable
from casino.refusals import Invalid, PinNeeded, Refused
from casino.web import controls, drafts, links, redirects
from casino.web.access import allow, staff_of
from casino.web.controls import Typed
from casino.web.forms import PAPER, SubmissionForm
from casino.web.staleness import Stale
from casino.web.submissions import MOST_IN_A_ROUND, SUBMISSIONS, PageOptions, Submission
from casino.web.unusual import Unusual
from casino.web.views.drafts import KeptCounts


@dataclass
class Subject:
    """What a submission's page is about, as its URL gives it."""

    # As the API takes it, and as the rows that it names.
    preset: dict[str, Any] = field(default_factory=dict)
    given: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class SubjectChoice:
    """A part of the subject that the URL lacks, with a link for each answer."""

    label: str
    links: Sequence[tuple[str, str]]
    error: str = ""
    # The URL of one page for all of them, if there can be one.
    round: str = ""


@allow(EVERYONE)
@sensitive_post_parameters()
def submission_page(request: HttpRequest, code: str) -> HttpResponse:
    """Open to whoever holds one of `SUBMISSIONS[code].roles`."""
    submission = SUBMISSIONS.get(code)
    if submission is None:
        raise Http404
    require(staff_of(request), submission.roles)
    subject = find_subject(request, submission)
    if isinstance(subject, SubjectChoice):
        if len(subject.links) == 1 and not subject.error:
            return HttpResponseRedirect(request.path + subject.links[0][1])
        context: dict[str, Any] = {
            "submission": submission,
            "question": subject,
            "back": redirects.back_url(request),
        }
        return render(request, "records/subject.html", context, status=400 if subject.error else 200)
    try:
        page = SubmissionPage(request, submission, subject)
    except Refused as refusal:
        context = {
            "message": refusal.message,
            "submission": submission,
            "given": subject.given,
            "alternatives": links.alternative_links(request, submission, subject.given),
        }
        return render(request, "refused.html", context, status=refusal.status)
    return page.respond()


class SubmissionPage:
    """One request to the page of a submission whose subject is known."""

    def __init__(
        self,
        request: HttpRequest,
        submission: Submission,
        subject: Subject,
        *,
        back: str = "",
        onward: str = "",
        prefix: str = "",
        typed: Typed | None = None,
    ) -> None:
        """`onward` is where to go once it is sent, in place of the usual. The last two are for a round."""
        self.request, self.submission, self.subject = request, submission, subject
        self.staff, self.prefix, self.typed = staff_of(request), prefix, typed
        self.back, self.onward = back or redirects.back_url(request), onward
        self.is_post, self.status = request.method == "POST", 200
        self.shown = request.POST.get(f"{prefix}_shown", "").split()
        # Why the page could not be opened afresh, if it could not.
        self.dead_end = ""
        self._draw(request.POST.get(f"{prefix}_state"))
        in_url = {name: value for name, value in subject.preset.items() if name in request.GET}
        path = reverse("submission", args=[submission.code]) if prefix else request.path
        # Names this page, for its drafts and for what the browser remembers.
        self.topic = f"{path}?{urlencode(in_url, doseq=True)}"
        # A form that waited for this person to sign in again.
        self.parked = vars(request).pop("parked", None)
        if self.is_post:
            self.form.fill_in(dict(request.POST.lists()))

    def _draw(self, drawn_from: str | None = None) -> None:
        """The stamp is taken before the page is read, so that it is never newer than what is shown."""
        stamp = self.submission.stamp(self.staff, self.subject.given) if drawn_from is None else drawn_from
        self.form = SubmissionForm(
            self.submission,
            self.options(),
            self.staff,
            drawn_from=stamp,
            prefix=self.prefix,
            typed=self.typed,
        )

    def respond(self) -> HttpResponse:
        with self.refusals():
            return self._post() if self.is_post else self._get()
        return self._show()

    @contextmanager
    def refusals(self) -> Iterator[None]:
        """Note a refusal on the form, and its `status`."""
        try:
            yield
        except PinNeeded as needed:
            self.form.pin_error, self.status = needed.refusal.message, needed.refusal.status
        except _Faulty:
            self.status = 400
        except Stale as stale:
            self._catch_up(stale)
            self.status = stale.status
        except Unusual as unusual:
            self.form.ask(unusual.questions)
            self.status = unusual.status
        except Refused as refusal:
            self.form.refuse(refusal)
            self.status = refusal.status

    def _catch_up(self, stale: Stale) -> None:
        """Draw the page as things now stand, with what was typed, so that sending it again is a choice."""
        sent = self.form
        refresh(list(self.subject.given.values()), set())
        self._draw()
        self.form.key, self.form.asked, self.form.stale = sent.key, sent.asked, stale.message
        self.form.typed.update(sent.typed)
        self.form.start_again(stale.untouched)

    def _get(self) -> HttpResponse:
        if not self.parked:
            self.form.start(self.request.GET.dict())
            return self._show()
        self.form.fill_in(self.parked["typed"])
        for proposal in self.parked["typed"].get("_proposal", []):
            self.form.apply_proposal(proposal)
        return self._show()

    def options(self) -> PageOptions:
        """A POST is read with the fields that it showed, even if the page could no longer be opened."""
        from_paper = self.submission.on_paper and not self.prefix and self.request.GET.get("paper")
        try:
            page = (self.submission.paper_page_options if from_paper else self.submission.page_options)(
                self.staff, self.subject.given
            )
        except Refused as refusal:
            if f"{self.prefix}_shown" not in self.request.POST:
                raise
            currencies = {currency.code: currency for currency in Currency.objects.all()}
            currency = currencies.get(self.request.POST.get(f"{self.prefix}_currency", ""))
            self.dead_end = refusal.message
            page = PageOptions(
                currency=currency, omit=set(self.submission.serializer()().fields), no_totals=True
            )
        if page.player:
            page = replace(page, warnings=[*players.warnings_for(self.staff, page.player), *page.warnings])
        if from_paper:
            # Left blank, it would be entered as happening now.
            page = replace(page, from_paper=True, needed={*page.needed, *PAPER})
        if page.from_paper:
            # What is proposed for the table as it stands now says nothing of what a paper holds.
            page = replace(page, proposals=[], leading=set(PAPER))
        return replace(page, omit=page.omit - set(self.shown))

    @property
    def kept(self) -> KeptCounts:
        return KeptCounts(self.request, self.form, {self.topic: self.form})

    def _post(self) -> HttpResponse:
        sent = self.request.POST
        if sent.get("_draft") == "hold" or (self.form.keeps_drafts and "_draft" in sent):
            return self.kept.respond(sent["_draft"]) or self._show()
        if "_proposal" in sent:
            self.form.apply_proposal(sent["_proposal"])
            if self.form.has_pad:
                return self._show()
        onward = redirects.after_submission(self.request, self.submission, self.send({}), self.onward)
        return self.form.redirect(self.request, onward)

    def send(self, valid: Mapping[str, Any]) -> Any:
        """`valid` holds fields that have been checked already, as a PIN must be only once."""
        only = self.submission.serializer()().fields.keys() - valid.keys() if valid else None
        data = self.form.validated(self.subject.preset, self.shown or self.form.controls, only=only)
        if data is None:
            raise _Faulty
        data |= valid
        answer = self.submission.submit(
            by=self.staff,
            key=self.form.key,
            data=data,
            drawn_from=self.form.drawn_from,
            questions=self.form.questions_about(data),
        )
        if self.submission.blind and "signer" in data:
            drafts.erase(data["signer"], self.topic, key=self.request.POST.get("_key", ""))
        return answer

    def _show(self) -> HttpResponse:
        about = [str(self.subject.given[name]) for name in self.submission.subject]
        context: dict[str, Any] = {
            "submission": self.submission,
            "form": self.form,
            "page": self.form.page,
            "heading": self.form.page.heading or " · ".join([self.submission.title, *about]),
            "back": self.back,
            "dead_end": self.dead_end,
            "given": self.subject.given,
            "is_post": self.is_post or bool(self.parked),
            "remembered_as": "" if self.submission.blind else f"{self.staff.pk} {self.topic}",
        }
        return render(self.request, "records/submission.html", context, status=self.status)


class _Faulty(Exception):
    """What is wrong has been noted at each control."""


def find_subject(request: HttpRequest, submission: Submission) -> Subject | SubjectChoice:
    fields, subject = submission.serializer()().fields, Subject()
    for name in (*submission.subject, *submission.carried):
        many = isinstance(fields[name], serializers.ListField)
        text = request.GET.getlist(name) if many else request.GET.get(name)
        if not text and name in submission.subject:
            return _subject_choice(request, submission, fields[name])
        if not text:
            continue
        try:
            row = fields[name].run_validation(text)
        except serializers.ValidationError as error:
            if name in submission.subject:
                return _subject_choice(request, submission, fields[name], controls.error_text(error.detail))
            raise Invalid(controls.error_text(error.detail)) from error
        if isinstance(row, Record):
            check_readable(staff_of(request), row)
        subject.preset[name], subject.given[name] = text, row
    return subject


def _subject_choice(
    request: HttpRequest, submission: Submission, part: serializers.Field, error: str = ""
) -> SubjectChoice:
    name = str(part.field_name)
    options = submission.subjects(name)
    links = [
        (str(label), f"?{urlencode({**dict(request.GET.lists()), name: value}, doseq=True)}")
        for value, label in (controls.own_options(part) if options is None else options)
    ]
    every = [value for value, _ in options or ()] if "paper" not in request.GET else []
    has_round = submission.round_title and 1 < len(every) <= MOST_IN_A_ROUND
    url = redirects.with_next(request, f"{request.path}round/", **{name: every}) if has_round else ""
    return SubjectChoice(str(part.label), links, error, url)
