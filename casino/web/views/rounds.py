"""One page for a round: the same form for several tables, or boxes, sent and then signed together.

Each is still a submission of its own, so one that is refused holds up no other. Nor could they stand or fall
together: to undo a misread seal would be to give a free guess.
"""

from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import resolve, reverse
from django.utils.http import urlencode
from django.views.decorators.debug import sensitive_post_parameters
from rest_framework import serializers

from casino.house.queries import require
from casino.house.roles import EVERYONE
from casino.records import queries, signing
from casino.records.models import Record
from casino.records.record_types import readable_by
from casino.refusals import Invalid, Refused
from casino.web import controls, redirects
from casino.web.access import allow, staff_of
from casino.web.controls import Typed
from casino.web.forms import MOST_OF_A_KEY, PAPER, SubmissionForm
from casino.web.params import keys_in
from casino.web.submissions import MOST_IN_A_ROUND, SUBMISSIONS, PageOptions, Submission
from casino.web.views.drafts import KeptCounts
from casino.web.views.submissions import Subject, SubmissionPage


@allow(EVERYONE)
@sensitive_post_parameters()
def round_page(request: HttpRequest, code: str) -> HttpResponse:
    """Open to whoever holds one of `SUBMISSIONS[code].roles`. The URL gives each form's subject."""
    return RoundPage(request, code).respond()


class RoundPart(SubmissionPage):
    """One table's form. Its inputs' names begin with the table's key."""

    def __init__(self, request: HttpRequest, submission: Submission, subject: Subject, typed: Typed) -> None:
        (self.about,) = subject.given.values()
        super().__init__(request, submission, subject, prefix=f"{self.about.pk}-", typed=typed)

    def options(self) -> PageOptions:
        page = super().options()
        return replace(page, omit={*page.omit, *page.on_paper, *PAPER, *self.submission.once_a_round})

    @property
    def title(self) -> str:
        return self.form.page.heading or str(self.about)

    @property
    def is_chosen(self) -> bool:
        return self.form.is_changed if self.submission.round_is_typed else self.is_ticked

    @property
    def is_ticked(self) -> bool:
        return f"{self.prefix}ticked" in self.form.typed


class RoundPage:
    def __init__(self, request: HttpRequest, code: str) -> None:
        submission = SUBMISSIONS.get(code)
        if submission is None or not submission.round_title:
            raise Http404
        self.request, self.submission, self.staff = request, submission, staff_of(request)
        require(self.staff, submission.roles)
        self.is_post, parked = request.method == "POST", vars(request).pop("parked", None)
        self.sent: Typed = parked["typed"] if parked else dict(request.POST.lists())
        self.typed: Typed = {}
        made = [*self.sent.get("_made", []), request.GET.get("made", "")][0]
        # The forms that this round has written so far, and why any table is not on the page.
        self.made = keys_in(made, signing.MAX_TOGETHER)
        self.left_out: list[str] = []
        subjects = self._subjects()
        listed = [(name, text) for each in subjects for name, text in each.preset.items()]
        self.topic = f"{request.path}?{urlencode(listed)}"
        self.parts = self._parts(subjects)
        self.form = self._shared_form()
        self._fill_in()

    def _subjects(self) -> list[Subject]:
        (name,) = self.submission.subject
        field, texts = self.submission.Input().fields[name], dict.fromkeys(self.request.GET.getlist(name))
        if not 1 <= len(texts) <= MOST_IN_A_ROUND:
            raise Invalid(f"A round has from 1 to {MOST_IN_A_ROUND} forms. Begin it again from your home.")
        try:
            found = {field.run_validation(text): text for text in texts}
        except serializers.ValidationError as error:
            raise Invalid(controls.error_text(error.detail)) from error
        return [Subject({name: text}, {name: row}) for row, text in found.items()]

    def _parts(self, subjects: Sequence[Subject]) -> list[RoundPart]:
        """A POST is read for the tables that it showed."""
        parts = []
        for subject in subjects:
            (row,) = subject.given.values()
            if self.is_post and f"{row.pk}-_shown" not in self.request.POST:
                continue
            try:
                parts.append(RoundPart(self.request, self.submission, subject, self.typed))
            except Refused as refusal:
                self.left_out.append(refusal.message)
        if not parts:
            raise Refused(" ".join(["Nothing is left to do in this round.", *self.left_out]))
        return parts

    def _shared_form(self) -> SubmissionForm:
        """It holds the page's key, and what is asked once for the whole round."""
        pages, once = [part.form.page for part in self.parts], self.submission.once_a_round
        choices = {name: dict(each for page in pages for each in page.choices.get(name, ())) for name in once}
        page = PageOptions(
            initial={name: pages[0].initial[name] for name in once if name in pages[0].initial},
            choices={name: list(offered.items()) for name, offered in choices.items() if offered},
            omit=set(self.submission.serializer()().fields) - set(once),
            about_the_pin=pages[0].about_the_pin,
        )
        return SubmissionForm(self.submission, page, self.staff, typed=self.typed)

    def _fill_in(self) -> None:
        for form in [self.form, *(part.form for part in self.parts)]:
            if f"{form.prefix}_state" in self.sent:
                form.fill_in(self.sent)
            else:
                form.start(self.request.GET.dict())
                self.typed[f"{form.prefix}ticked"] = ["on"]

    @property
    def kept(self) -> KeptCounts:
        return KeptCounts(self.request, self.form, {part.topic: part.form for part in self.parts})

    def respond(self) -> HttpResponse:
        try:
            return self._post() if self.is_post else self._show()
        except Refused as refusal:
            self.form.refuse(refusal)
            return self._show(refusal.status)

    def _post(self) -> HttpResponse:
        sent = self.request.POST
        if self.form.keeps_drafts and "_draft" in sent:
            return self.kept.respond(sent["_draft"]) or self._show()
        if "_proposal" in sent:
            self.form.apply_proposal(sent["_proposal"])
            return self._show()
        chosen = [part for part in self.parts if part.is_chosen]
        if not chosen:
            raise Invalid(f"{'Fill in' if self.submission.round_is_typed else 'Tick'} at least one of them.")
        shared = self.form.validated({}, self.form.controls, only=self.submission.once_a_round)
        if shared is None:
            return self._show(400)
        written: list[Record] = []
        for part in chosen:
            with part.refusals():
                answer = part.send(shared)
                written += answer if isinstance(answer, list) else [answer]
        self.made += [record.pk for record in written]
        if not (refused := [part for part in chosen if part.status != 200]):
            return self.form.redirect(self.request, self._onward(written))
        for record in written:
            messages.info(self.request, f"Recorded: {redirects.described([record])}")
        self.parts = [part for part in self.parts if part in refused or part not in chosen]
        if not all(part.form.key.startswith(self.form.key[:MOST_OF_A_KEY]) for part in refused):
            self.form.renew_key()
        return self._show(max(part.status for part in refused))

    def _onward(self, written: Sequence[Record]) -> str:
        """To the round that these forms lead to, if they do. Else to their signatures, or back."""
        made = queries.readable(self.staff).filter(pk__in=self.made).order_by("pk")
        following = [urlsplit(url) for record in made if (url := self.submission.after(record))]
        if following:
            (name,) = self.submission.subject
            subjects = {name: [QueryDict(url.query)[name] for url in following]}
            url = reverse("round", kwargs=resolve(following[0].path).kwargs)
            return redirects.with_next(self.request, url, **subjects, made=self._to_sign())
        if not (url := self._signing_url()):
            messages.success(self.request, f"Recorded: {redirects.listed(written)}.")
        return url or redirects.back_url(self.request)

    def _to_sign(self) -> str:
        """Not a first blind count, which waits for the second. Two that disagree are shown."""
        waiting = queries.pending().filter(pk__in=self.made, audience__in=readable_by(self.staff))
        ready = waiting.filter(standing__blocked="") | waiting.exclude(standing__partner=None)
        return ",".join(str(pk) for pk in ready.values_list("pk", flat=True)[: signing.MAX_TOGETHER])

    def _signing_url(self) -> str:
        keys = self._to_sign() if self.made else ""
        return keys and redirects.with_next(self.request, reverse("sign"), records=keys)

    def _show(self, status: int = 200) -> HttpResponse:
        context = {
            "submission": self.submission,
            "form": self.form,
            "parts": self.parts,
            "refused": [part for part in self.parts if part.status != 200],
            "left_out": self.left_out,
            "made": ",".join(map(str, self.made)),
            "to_sign": self._signing_url(),
            "heading": self.submission.round_title,
            "back": redirects.back_url(self.request),
            "is_post": bool(self.sent),
            "is_asking": any(part.form.questions for part in self.parts),
            "remembered_as": "" if self.submission.blind else f"{self.staff.pk} {self.topic}",
        }
        return render(self.request, "records/round.html", context, status=status)
