from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from django.urls import reverse
from rest_framework import serializers

from casino.house.models import Staff
from casino.house.roles import EVERYONE
from casino.records.models import Record
from casino.records.record_types import home_of
from casino.refusals import Invalid
from casino.web.actions import NoticeField
from casino.web.fields import (
    AmountField,
    CurrencyField,
    FormsField,
    PlayerField,
    ReasonField,
    SignerField,
    StaffField,
)
from casino.web.staleness import Given, Watched, Watcher
from casino.web.submissions import PageOptions, Submission
from surveillance.cases import operations
from surveillance.cases.models import Conclusion, Stage
from surveillance.cases.queries import alarms, cases
from surveillance.cases.record_types import CASE_KEEPERS, INVESTIGATOR
from tables.logbook.models import MAX_ACCOUNT
from tables.logbook.operations import shortened

FORM_BOXES = 3


def key_field(help_text: str) -> serializers.IntegerField:
    """Not a row, whose refusal would tell a closed record from one that does not exist."""
    return serializers.IntegerField(min_value=1, max_value=10**18, help_text=help_text)


def subjects_field() -> serializers.ListField:
    return serializers.ListField(
        child=StaffField(EVERYONE),
        required=False,
        max_length=20,
        label="Members of staff that it is about",
        help_text="It is closed to them for good, whatever their role.",
    )


class ClosedSubmission(Submission):
    private = True
    acts_on: ClassVar[Sequence[Watcher]] = ()
    usual = None

    def subjects(self, name: str) -> Sequence[tuple[Any, str]] | None:
        raise Invalid("Start from its page, under Cases or Suspicious activity.")

    def after(self, answer: Record) -> str | None:
        return home_of(answer)


def _alarm_facts(staff: Staff, given: Mapping[str, Any]) -> list[tuple[str, str]]:
    alarm = alarms.find_alarm(staff, given["alarm"]) if "alarm" in given else None
    return [(alarm.title, alarm.text)] if alarm else []


class OpenCaseSubmission(ClosedSubmission):
    """Open a case. With a pair's `alarm`, the two are its subjects. A new player is kept as words."""

    code, path, title, button = "case", "case-openings", "Open a case", "Open it"
    operation = operations.open_case
    carried = ("alarm",)

    class Input(serializers.Serializer):
        title = serializers.CharField(max_length=120)
        owner = StaffField(CASE_KEEPERS, required=False, help_text="By default, you.")
        account = ReasonField(label="What is suspected", max_length=MAX_ACCOUNT)
        player = PlayerField(label="Player that it is about", required=False)
        forms = FormsField(label="Linked forms")
        staff = subjects_field()
        alarm = NoticeField(required=False, help_text="An open alarm, which ends in this case.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        facts = _alarm_facts(staff, given)
        return PageOptions(
            facts=facts, initial={"title": facts[0][0][:120]} if facts else {}, boxes={"forms": FORM_BOXES}
        )


def _watch_figures(given: Given) -> list[Watched]:
    """Each entry gives the whole loss, so one written from a stale page would undo another."""
    figures = [(each.currency.pk, each.loss, each.recovered) for each in cases.losses_of(given["case"])]
    return [
        Watched("figures", figures, lambda: "The loss or the recovery has changed.", Record.objects.none())
    ]


class CaseEntrySubmission(ClosedSubmission):
    """Add to a case. What is left out stays as it is."""

    code, path, title, button = "case-entry", "case-entries", "Add to a case", "Add it"
    operation = operations.add_to_case
    subject = ("case",)
    carried = ("alarm",)
    acts_on = (_watch_figures,)

    class Input(serializers.Serializer):
        case = key_field("The `id` of its opening record.")
        note = ReasonField(max_length=MAX_ACCOUNT, required=False)
        forms = FormsField(label="Link forms")
        status = serializers.ChoiceField(Stage.choices[:-1], label="New status", required=False)
        owner = StaffField(CASE_KEEPERS, label="New owner", required=False)
        currency = CurrencyField(required=False)
        loss = AmountField(label="Loss, in all", required=False, help_text="It replaces any earlier figure.")
        recovered = AmountField(
            label="Recovered, in all", required=False, help_text="This is not entered in the books."
        )
        player = PlayerField(label="Add a player", required=False)
        staff = subjects_field()
        alarm = NoticeField(required=False, help_text="An open alarm, which ends in this case.")

    def watched(self, staff: Staff, given: Given) -> list[Watched]:
        cases.find_case(staff, given["case"])
        return super().watched(staff, given)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        case = cases.find_case(staff, given["case"])
        facts = [(case.title, f"{case.standing.get_stage_display()}, with {case.standing.owner}")]
        for currency, loss, recovered in (losses := cases.losses_of(case.pk)):
            lost = "not known" if loss is None else currency.show(loss)
            facts.append((f"So far, {currency}", f"Loss {lost}, recovered {currency.show(recovered)}"))
        return PageOptions(
            heading=f"Add to {case.record}",
            facts=facts + _alarm_facts(staff, given),
            initial={"currency": losses[0].currency.code} if len(losses) == 1 else {},
            boxes={"forms": FORM_BOXES},
            folded={"player", "staff"},
        )


class ConclusionSubmission(ClosedSubmission):
    """Close a case with a signed conclusion."""

    code, path, title, button = "case-conclusion", "case-conclusions", "Conclude a case", "Sign and close"
    operation = operations.conclude_case
    subject = ("case",)

    class Input(serializers.Serializer):
        case = key_field("The `id` of its opening record.")
        outcome = serializers.ChoiceField(Conclusion.Outcome.choices)
        conclusion = ReasonField(label="What was found, and what was done", max_length=MAX_ACCOUNT)
        signer = SignerField(CASE_KEEPERS, label=INVESTIGATOR.label)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        case = operations.check_open(cases.find_case(staff, given["case"]))
        return PageOptions(heading=f"Conclude {case.record}", facts=[(case.title, shortened(case.account))])


class AlarmReasonSubmission(ClosedSubmission):
    """End a luck, wheel or pair alarm with a written reason, in place of a case."""

    code, path, title, button = "alarm-reason", "alarm-reasons", "No case is needed", "Sign"
    operation = operations.explain_alarm
    subject = ("alarm",)

    class Input(serializers.Serializer):
        alarm = NoticeField()
        reason = ReasonField(label="What was checked, and why that is enough")
        signer = SignerField(CASE_KEEPERS, label=INVESTIGATOR.label)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        facts, seen = _alarm_facts(staff, given), getattr(given["alarm"], "acknowledgement", None)
        return PageOptions(heading=self.title, facts=facts, initial={"reason": seen.note if seen else ""})

    def after(self, answer: Record) -> str | None:
        return reverse("cases")
