from collections.abc import Mapping, Sequence
from typing import Any

from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import ngettext
from rest_framework import serializers

from casino.house.models import Staff
from casino.records.operations import OperationContext
from casino.refusals import Invalid
from casino.web.fields import NumberedRowField, ReasonField, SignerField
from casino.web.submissions import PageOptions, Proposal, Submission
from surveillance.audit.models import Finding, RoundLog
from surveillance.audit.operations import logs
from surveillance.audit.operations.logs import DECIDERS, MOST_AT_ONCE
from surveillance.audit.queries.findings import (
    checks_like,
    confirmations,
    earlier_readings,
    has_earlier_reading,
    round_logs,
    waiting,
)
from surveillance.audit.serializers import RoundLogSerializer


class FindingField(NumberedRowField):
    model = Finding


class LogField(NumberedRowField):
    model, noun = RoundLog, "round log"


class DecisionSubmission(Submission):
    carried = ("findings",)
    # Offered as buttons that fill in the reason.
    usual_reasons: tuple[str, ...]
    private = True

    class Input(serializers.Serializer):
        findings = serializers.ListField(child=FindingField(), min_length=1, max_length=MOST_AT_ONCE)
        reason = ReasonField()
        signer = SignerField(DECIDERS)

    def chosen(self, given: Mapping[str, Any]) -> list[Finding]:
        if not given.get("findings"):
            raise Invalid("No finding is ticked. Go back to the log, and tick one or more.")
        return logs.undecided(given["findings"])

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        findings = self.chosen(given)
        checks = checks_like(findings)
        return PageOptions(
            heading=f"{self.button} {len(findings)} {ngettext('finding', 'findings', len(findings))}",
            facts=[(str(f), _described(f, f.caution, _like_a_check(checks.get(f.pk)))) for f in findings],
            proposals=[Proposal(reason, {"reason": reason}) for reason in self.usual_reasons],
        )


class ConfirmFindings(DecisionSubmission):
    """Confirm findings as payout errors. Each gets a signed record, which can be voided.

    It replaces the record of any earlier reading of the same bet that was confirmed.
    """

    code, path, title, button = "confirm-findings", "finding-confirmations", "Confirm findings", "Confirm"
    operation = logs.confirm
    usual_reasons = ("Seen on the recording", "Agreed by the inspector")
    acts_on = ()

    def chosen(self, given: Mapping[str, Any]) -> list[Finding]:
        findings = super().chosen(given)
        for finding in findings:
            logs.check_confirmable(finding)
        return findings

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        options = super().page_options(staff, given)
        bets = confirmations({finding.identity for finding in given["findings"]})
        if earlier := ", ".join(str(decision.record) for decision in bets):
            options.warnings.append(f"The later reading replaces the earlier, so this voids {earlier}.")
        return options


class DismissFindings(DecisionSubmission):
    """Dismiss findings. Each gets a signed record, which can be voided."""

    code, path, title, button = "dismiss-findings", "finding-dismissals", "Dismiss findings", "Dismiss"
    operation = logs.dismiss
    usual_reasons = ("The log is wrong", "Put right at the table", "Already recorded")
    acts_on = ()


class SeparateFinding(Submission):
    """Say that a row is not the bet of an earlier log that it was taken for. Each is then decided alone."""

    code, path, title, button = (
        "separate-finding",
        "finding-separations",
        "Not the same bet",
        "Keep them apart",
    )
    operation = logs.separate_finding
    subject = ("finding",)
    acts_on = ()
    private = True

    class Input(serializers.Serializer):
        finding = FindingField()
        reason = ReasonField()

    class Output(serializers.Serializer):
        separated = serializers.IntegerField()

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        found = waiting().filter(has_earlier_reading()).select_related("log")
        return [(finding.pk, str(finding)) for finding in found.order_by("-pk")[:MOST_AT_ONCE]]

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        finding = logs.require_earlier_reading(given["finding"])
        facts = [(str(each), _described(each)) for each in (*earlier_readings(finding), finding)]
        return PageOptions(
            facts=[*facts, ("What happens", "Each is decided by itself. Managers can read why.")]
        )

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> dict[str, int]:
        logs.separate_finding(ctx, **data)
        return {"separated": data["finding"].pk}


class LogSubmission(Submission):
    subject = ("log",)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return list(RoundLog.objects.order_by("-pk").values_list("pk", "name")[:20])


class AuditAgain(LogSubmission):
    """Audit a log again. Decisions stand, and findings that were left out take the room of decided ones."""

    code, path, title, button = "audit-again", "round-log-audits", "Audit again", "Audit again"
    operation = logs.audit_again
    Output = RoundLogSerializer
    acts_on = ()

    class Input(serializers.Serializer):
        log = LogField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(facts=[("What happens", "Decisions stand. Every other row is audited afresh.")])

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> RoundLog:
        return round_logs().get(pk=logs.audit_again(ctx, **data).pk)


class RemoveLog(LogSubmission):
    """Remove a log on which nothing has been decided, with its findings. The removal stays on record."""

    code, path, title, button = "remove-log", "round-log-removals", "Remove a log", "Remove"
    operation = logs.remove_log
    acts_on = ()
    private = True

    class Input(serializers.Serializer):
        log = LogField()
        reason = ReasonField()

    class Output(serializers.Serializer):
        removed = serializers.IntegerField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(
            facts=[("What happens", "The file and its findings are erased. Managers can read why.")]
        )

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> dict[str, int]:
        logs.remove_log(ctx, **data)
        return {"removed": data["log"].pk}

    def after(self, answer: Any) -> str:
        return reverse("audit")


def _described(finding: Finding, *more: str | None) -> str:
    who = ", ".join(filter(None, [str(finding.table or ""), finding.dealer_name]))
    lines = [
        f"{capfirst(finding.in_words)}{who and f' · {who}'}",
        finding.play,
        finding.slip or finding.explanation,
    ]
    return "\n".join(filter(None, [*lines, *more]))


def _like_a_check(check: str | None) -> str | None:
    return check and f"{check} shows the same error at this table that day. If it is this bet, dismiss this."
