"""A blind count's page keeps what is typed on the server, and reopens it to its author's PIN."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import cast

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
from casino.web.controls import Control, SignerControl, Typed
from casino.web.forms import SubmissionForm


@dataclass(frozen=True)
class KeptCount:
    request: HttpRequest
    # Names the page.
    topic: str
    # The form that has the signer, and all the controls that hold the count.
    form: SubmissionForm
    controls: Iterable[Control]
    # Those under which the count would have been handed in.
    keys: Collection[str]

    def respond(self, wanted: str) -> HttpResponse | None:
        """None once a count is reopened, for the page to show it."""
        if wanted == "hold":
            try:
                return JsonResponse({"kept": True, "said": self.hold()})
            except Refused as refusal:
                return JsonResponse({"kept": False, "said": refusal.message})
        author, now = self._author(), timezone.now()
        if wanted == "reopen":
            typed = drafts.reopen(author, self.topic, key=self.form.key, now=now)
            self.form.typed.clear()
            self.form.typed.update(typed, signer=[author.staff.number])
            return None
        drafts.keep(author, self.topic, self._count(), key=self.form.key, now=now)
        messages.success(self.request, f"The count is kept for {author.staff}. It reopens here, to that PIN.")
        return HttpResponseRedirect(self.request.get_full_path())

    def hold(self) -> str:
        """Keep the count for the name that is tapped. It takes no PIN, and gives nothing back."""
        number, key = self.request.POST.get("signer", ""), self.form.key
        names = [each.value for control in self.form.signers for each in control.options]
        if not self.form.keeps_drafts or number not in names:
            raise Invalid("The count was not kept: no name was tapped, and it may be shown to nobody else.")
        if JournalEntry.objects.filter(by=staff_of(self.request), key__in=self.keys).exists():
            return "This count has been handed in."
        named = Staff.objects.get(number=number)
        drafts.hold(named, self.topic, self._count(), key=key, now=timezone.now())
        if not drafts.is_held(named, self.topic, key):
            raise Refused(
                f"An earlier count is kept for {named}, and this one is not. "
                "“Reopen my count” brings that back, and “Keep for later” replaces it."
            )
        return f"The count is kept for {named}. “Reopen my count” brings it back, with that PIN."

    def _author(self) -> Signer:
        control = self.form.controls["signer"]
        try:
            return cast(Signer, control.field.run_validation(control.read()))
        except serializers.ValidationError as error:
            raise Invalid(controls.error_text(error.detail), field="signer") from error

    def _count(self) -> Typed:
        kept = {c.name for c in self.controls if not (isinstance(c, SignerControl) or c.is_secret)}
        return {name: texts for name, texts in self.form.typed.items() if name.partition(":")[0] in kept}
