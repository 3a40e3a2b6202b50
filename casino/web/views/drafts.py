"""A blind count's page keeps what is typed on the server, and reopens it to its author's PIN."""

from collections.abc import Mapping
from typing import NamedTuple, cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.utils import timezone
from rest_framework import serializers

from casino.house.models import Staff
from casino.records.models import JournalEntry
from casino.records.operations import Signer
from casino.refusals import Invalid, Refused
from casino.web import controls, drafts
from casino.web.access import staff_of
from casino.web.controls import Typed
from casino.web.forms import SubmissionForm


class KeptCounts(NamedTuple):
    """Each table's count is kept by itself, so it reopens on its own page or in any round that has it."""

    request: HttpRequest
    # The form that has the signer and the page's key.
    form: SubmissionForm
    # By the topic of each table's own page.
    counts: Mapping[str, SubmissionForm]

    def respond(self, wanted: str) -> HttpResponse | None:
        """None once a count is reopened, for the page to show it."""
        if wanted == "hold":
            try:
                return JsonResponse({"kept": True, "said": self.hold()})
            except Refused as refusal:
                return JsonResponse({"kept": False, "said": refusal.message})
        author = self._author()
        if wanted == "reopen":
            self._reopen(author)
            return None
        for topic, count in self._begun(author.staff).items():
            drafts.keep(author, topic, count, key=self.form.key, now=timezone.now())
        messages.success(self.request, f"The count is kept for {author.staff}. It reopens here, to that PIN.")
        return HttpResponseRedirect(self.request.get_full_path())

    def hold(self) -> str:
        """Keep the count for the name that is tapped. It takes no PIN, and gives nothing back."""
        number, key = self.request.POST.get("signer", ""), self.form.key
        names = [each.value for control in self.form.signers for each in control.options]
        if not self.form.keeps_drafts or number not in names:
            raise Invalid("The count was not kept: no name was tapped, and it may be shown to nobody else.")
        keys = [form.key for form in self.counts.values()]
        if JournalEntry.objects.filter(by=staff_of(self.request), key__in=keys).exists():
            return "This count has been handed in."
        named = Staff.objects.get(number=number)
        begun = self._begun(named)
        for topic, count in begun.items():
            drafts.hold(named, topic, count, key=key, now=timezone.now())
        if not all(drafts.is_held(named, topic, key) for topic in begun):
            raise Refused(
                f"An earlier count is kept for {named}, and this one is not. "
                "“Reopen my count” brings that back, and “Keep for later” replaces it."
            )
        return f"The count is kept for {named}. “Reopen my count” brings it back, with that PIN."

    def _begun(self, named: Staff) -> dict[str, Typed]:
        """In a round, a table that is blank keeps whatever was kept for it."""
        found = {}
        for topic, form in self.counts.items():
            if form is self.form or form.is_changed:
                found[topic] = _inputs(self.form) | _inputs(form)
            else:
                drafts.discard_for_others(topic, self.form.key, but=named)
        return found

    def _reopen(self, author: Signer) -> None:
        kept = {
            form: typed
            for topic, form in self.counts.items()
            if (typed := drafts.reopen(author, topic, key=self.form.key, now=timezone.now())) is not None
        }
        if not kept:
            raise Refused(f"No count is kept here for {author.staff}. A count is kept for 12 hours.")
        typed, shared = self.form.typed, self.form.controls
        for form, inputs in kept.items():
            for name in _inputs(form):
                del typed[form.prefix + name]
            typed.update({name if name in shared else form.prefix + name: inputs[name] for name in inputs})

    def _author(self) -> Signer:
        control = self.form.controls["signer"]
        try:
            return cast(Signer, control.field.run_validation(control.read()))
        except serializers.ValidationError as error:
            raise Invalid(controls.error_text(error.detail), field="signer") from error


def _inputs(form: SubmissionForm) -> Typed:
    """What holds its count, named as on a page of its own."""
    kept = {c.name for c in form.controls.values() if c not in form.signers and not c.is_secret}
    own = {name: texts for name, texts in form.typed.items() if name.partition(":")[0] in kept}
    return {name.removeprefix(form.prefix): texts for name, texts in own.items()}
