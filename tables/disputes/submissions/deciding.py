from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from casino.house.models import Staff
from casino.house.queries import active_staff
from casino.house.roles import MANAGERS, PIT_DESK
from casino.records.models import Record
from casino.records.record_types import body_of
from casino.refusals import Refused
from casino.web.fields import AmountField, ReasonField, RecordField, SignerField
from casino.web.submissions import PageOptions
from tables.disputes import adjustments, claims, deadlines, operations, queries, wording
from tables.disputes.cases import Case, rank
from tables.disputes.models import MAX_REFERENCE, DisputeDecision, Level
from tables.disputes.operations.deciding import (
    Outcome,
    PaidAt,
    check_reissuable,
    check_undecided,
    may_decide,
    why_table_cannot_pay,
)
from tables.disputes.operations.escalating import check_not_sent, levels_above
from tables.disputes.record_types import ANSWERS_AT
from tables.disputes.submissions.base import ButtonsField, CaseSubmission
from tables.floor import queries as floor


class Decide(CaseSubmission):
    """Decide a dispute. A payment at the cash desk leaves the decision pending until a cashier signs it."""

    code, path, title, button = "dispute-decision", "dispute-decisions", "Decide", "Sign the decision"
    operation = operations.decide
    carried = ("replaces",)
    on_paper = True

    class Input(serializers.Serializer):
        dispute = RecordField()
        outcome = ButtonsField(Outcome.choices)
        payment = AmountField(required=False, help_text="On top of what they have had.")
        paid_at = serializers.ChoiceField(
            PaidAt.choices,
            default=PaidAt.TABLE.value,
            label="Any payment is made",
            help_text="At the cash desk, it goes into the player's cash log by itself.",
        )
        held_to = ButtonsField(DisputeDecision.HeldTo.choices, required=False, label="The held bet goes")
        ruling = serializers.BooleanField(default=False, label="This is the regulator's ruling")
        reason = ReasonField(
            required=False,
            help_text="Needed to pay without the rules' answer, or to depart from it or from the claim.",
        )
        replaces = RecordField(
            required=False, help_text="A void decision whose payment was made, and stays where it was made."
        )
        signer = SignerField(PIT_DESK, label="Decided by")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        page, case = super().page_options(staff, given), queries.standing_case(given["dispute"])
        if replaced := given.get("replaces"):
            check_reissuable(case, replaced)
            _reissue(page, case, replaced)
        else:
            _first_issue(page, case)
        return page

    def fill_in(self, page: PageOptions, case: Case, staff: Staff) -> None:
        check_undecided(case)
        currency, limit = case.currency, deadlines.inspector_limit(case.table)
        amounts = {"Claimed": case.claimed, "Bet held": case.held, "Paid on it so far": case.paid or None}
        page.facts += [(label, currency.show(a)) for label, a in amounts.items() if a is not None]
        if case.level == Level.INSPECTOR:
            page.facts.append(("An inspector decides", f"up to {currency.show(limit)}"))
        if case.check:
            page.facts.append(("By the rules", wording.rules_finding(case)))
        if case.owed is not None:
            page.initial["outcome"] = claims.outcome_by_the_rules(case, case.claimed).value
            page.initial["payment"] = currency.plain(case.owed) if case.owed else None
        page.omit = {
            *([] if case.held else ["held_to"]),
            *([] if case.level == Level.REGULATOR else ["ruling"]),
        }
        able = [person for person in active_staff() if may_decide(case, person, limit)]
        at_hand = (case.table.inspector_id, case.table.pit.boss_id)
        able.sort(key=lambda person: (person.pk not in at_hand, rank(deadlines.level_of(person))))
        page.choices["signer"] = [(person.number, str(person)) for person in able]


def _first_issue(page: PageOptions, case: Case) -> None:
    table, shift = case.table, floor.current_shift(case.table)
    if shift.day.signed_off is not None:
        page.warnings.append(
            f"{shift.day} has been signed off. Start the next day first, unless this is from paper."
        )
    page.warnings += [
        f"{each} is void. If its {case.currency.show(each.amount or 0)} was paid, open it and tap Reissue, "
        "so that the money counts once."
        for each in queries.to_reissue(case)
    ]
    if state := why_table_cannot_pay(table):
        page.facts.append(("Any payment is made", f"At the cash desk, as {table} {state}"))
        page.initial["paid_at"] = PaidAt.CASH_DESK.value
        page.choices["paid_at"] = [
            (PaidAt.CASH_DESK.value, str(PaidAt.CASH_DESK.label)),
            (PaidAt.TABLE.value, "At the table, as on the paper"),
        ]
        page.folded.add("paid_at")


def _reissue(page: PageOptions, case: Case, replaced: Record) -> None:
    was = body_of(replaced, DisputeDecision)
    page.facts.append(("Reissues", f"{replaced}, of {adjustments.shift_of(replaced)}"))
    page.initial |= {
        "outcome": was.outcome,
        "payment": case.currency.plain(replaced.amount or 0),
        "paid_at": was.paid_at,
        "held_to": was.held_to,
        "reason": replaced.reason,
    }


class Escalate(CaseSubmission):
    """Pass a dispute to the pit boss or a manager, who is alerted. One that was decided is reopened."""

    code, path, title, button = "dispute-escalation", "dispute-escalations", "Pass up", "Pass it up"
    operation = operations.escalate

    class Input(serializers.Serializer):
        dispute = RecordField()
        to = serializers.ChoiceField([(level.value, level.label) for level in ANSWERS_AT])
        reason = ReasonField(required=False)

    def fill_in(self, page: PageOptions, case: Case, staff: Staff) -> None:
        check_not_sent(case)
        queries.check_nothing_is_unpaid(case)
        if not (above := levels_above(case)):
            raise Refused(f"{case} is with a manager. Above that is only the regulator.")
        page.choices["to"] = [(level.value, level.label) for level in above]
        over_them = [level for level in above if rank(level) > rank(deadlines.level_of(staff))]
        page.initial["to"] = (over_them or above)[0].value
        if case.decision:
            page.warnings.append(f"This reopens {case}. What has been paid stays paid.")


class AskForRegulator(CaseSubmission):
    """Record that the player asks for the regulator, which is due at once, or that they no longer do."""

    code, path = "dispute-regulator-request", "dispute-regulator-requests"
    title, button = "The player asks for the regulator", "Record it"
    operation = operations.ask_for_regulator

    class Input(serializers.Serializer):
        dispute = RecordField()
        withdrawn = serializers.BooleanField(default=False, label="The player has withdrawn the request")
        reason = ReasonField(required=False, label="What the player said")

    def fill_in(self, page: PageOptions, case: Case, staff: Staff) -> None:
        check_not_sent(case)
        if case.asked_at:
            page.heading = f"The player withdraws the request · {case}"
            page.initial, page.needed = {"withdrawn": True}, {"reason"}
        else:
            page.omit = {"withdrawn"}
            page.facts.append(("What follows", "The managers are alerted, and must send it on at once."))


class SendToRegulator(CaseSubmission):
    """A manager records that a dispute has been sent to the regulator. Pitbook itself sends nothing."""

    code, path = "dispute-referral", "dispute-referrals"
    title, button = "Send to the regulator", "Record it as sent"
    operation = operations.send_to_regulator

    class Input(serializers.Serializer):
        dispute = RecordField()
        reference = serializers.CharField(
            label="Regulator's reference", max_length=MAX_REFERENCE, required=False, allow_blank=True
        )
        reason = ReasonField(required=False, label="Why, and how it was sent")
        signer = SignerField(MANAGERS, label="Manager")

    def fill_in(self, page: PageOptions, case: Case, staff: Staff) -> None:
        check_not_sent(case)
        queries.check_nothing_is_unpaid(case)
        page.facts.append(("Sending", "Pitbook sends nothing itself. Send the case's PDF, and sign here."))
        if case.unheard:
            page.warnings.append(f"The case still lacks {deadlines.accounts_in_words(case.unheard)}.")
