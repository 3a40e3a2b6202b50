from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from casino.house.models import Staff
from casino.house.roles import COMPLIANCE
from casino.web.fields import FormsField, NearDateField, PlayerField, ReasonField, SignerField
from casino.web.submissions import PageOptions, Submission
from office.suspicions import queries
from office.suspicions.models import Outcome
from office.suspicions.operations import register
from surveillance.cases.submissions import FORM_BOXES, ClosedSubmission, key_field, subjects_field
from tables.logbook.models import MAX_ACCOUNT
from tables.logbook.operations import shortened


class SuspicionSubmission(Submission):
    """Report suspicious activity to the compliance officer. Nobody else can read it, not even its writer."""

    code, path, title, button = (
        "suspicion",
        "suspicion-reports",
        "Report suspicious activity",
        "Sign and report",
    )
    operation = register.report_suspicion
    acts_on = ()
    private = True
    may_answer_receipt = True

    class Input(serializers.Serializer):
        grounds = ReasonField(label="What you saw, and why it is suspicious", max_length=MAX_ACCOUNT)
        player = PlayerField(required=False)
        forms = FormsField(label="Linked forms")
        noticed_on = NearDateField(label="First noticed", required=False, help_text="By default, today.")
        staff = subjects_field()
        signer = SignerField(label="Reported by")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        facts = [("Who reads it", "Only a compliance officer. Say nothing of it to anyone that it is about.")]
        return PageOptions(facts=facts, boxes={"forms": FORM_BOXES}, folded={"noticed_on", "staff"})


class SuspicionDecisionSubmission(ClosedSubmission):
    """Sign a decision on a report of suspicious activity. The latest stands."""

    code, path, title, button = "suspicion-decision", "suspicion-decisions", "Decide on a report", "Sign"
    operation = register.decide_on_suspicion
    subject = ("suspicion",)

    class Input(serializers.Serializer):
        suspicion = key_field("The `id` of its record.")
        outcome = serializers.ChoiceField(Outcome.choices, label="Decision")
        reasons = ReasonField(max_length=MAX_ACCOUNT)
        reference = serializers.CharField(
            label="The authority’s reference", max_length=80, required=False, allow_blank=True
        )
        filed_on = NearDateField(label="Reported on", required=False, help_text="By default, today.")
        due_on = NearDateField(label="New deadline", required=False)
        forms = FormsField(label="Link forms")
        player = PlayerField(label="Add a player", required=False)
        staff = subjects_field()
        signer = SignerField(COMPLIANCE, label="Compliance officer")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        found = queries.find_suspicion(staff, given["suspicion"])
        return PageOptions(
            heading=f"Decide on {found.record}",
            facts=[(found.record.summary, shortened(found.grounds))],
            warnings=["Pitbook sends nothing to any authority. Choose Reported once you have done so."],
            boxes={"forms": FORM_BOXES},
            folded={"due_on", "forms", "player", "staff"},
        )
