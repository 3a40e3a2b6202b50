from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.urls import reverse
from rest_framework import serializers

from casino.house.models import Staff
from casino.house.roles import Role, only
from casino.records.issuing import check_day_is_open
from casino.records.models import Status
from casino.web.fields import AmountField, PlayerField, ReasonField, RecordField, StaffField
from casino.web.submissions import PageOptions, Submission
from tables.disputes import operations, queries
from tables.disputes.cases import SIDES, Case, case_of
from tables.disputes.kinds import Kind, kinds_at
from tables.disputes.models import MAX_ACCOUNT, MAX_REFERENCE
from tables.disputes.submissions.base import ButtonsField, CaseSubmission
from tables.floor import queries as floor
from tables.floor.queries import period_choices
from tables.floor.serializers import PeriodField, TableField


def _account(label: str, help_text: str | None = None) -> ReasonField:
    return ReasonField(label=label, max_length=MAX_ACCOUNT, required=False, help_text=help_text)


class Particulars(serializers.Serializer):
    player_account = _account("Player's account", "If they will not give one, or have left, say that.")
    other_account = _account("Other player's account")
    staff_account = _account("Dealer's account")
    claimed = AmountField(required=False, label="Amount claimed")
    held = AmountField(required=False, label="Bet held")
    dealer = StaffField(only(Role.DEALER), required=False)
    video = serializers.CharField(
        label="Video reference",
        max_length=MAX_REFERENCE,
        required=False,
        allow_blank=True,
        help_text="The camera and the time.",
    )
    player = PlayerField(required=False)


class _Where(serializers.Serializer):
    table = TableField()
    kind = ButtonsField(Kind.choices, label="What is it about?")


class OpenDispute(Submission):
    """Open a dispute. Only the table and the kind are needed: the rest can follow in notes."""

    code, path, title, button = "dispute", "dispute-openings", "Dispute", "Open the dispute"
    operation = operations.open_dispute
    subject = ("table",)
    on_paper = True
    acts_on = (floor.watch_live_period,)

    class Input(_Where, Particulars):
        period = PeriodField(
            required=False, help_text="Only for a period that has ended. It takes a manager."
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        check_day_is_open(floor.current_shift(table))
        dealer = queries.dealer_at(table)
        return replace(
            self.paper_page_options(staff, given), initial={"dealer": dealer.number} if dealer else {}
        )

    def paper_page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        return PageOptions(
            currency=table.currency,
            facts=[
                (f"Already open: {each.record}", each.text)
                for each in queries.open_disputes(table.pit)
                if each.table == table
            ],
            choices={
                "kind": [(kind.value, kind.label) for kind in kinds_at(table.game)],
                "player": floor.player_choices(table),
                "period": period_choices(table),
            },
            folded={*SIDES, "video", "period"},
        )

    def after(self, answer: Any) -> str | None:
        """A payout dispute goes straight to the payout check."""
        if answer.status == Status.PENDING:
            return None
        case = case_of(answer)
        to_check = case.is_about_a_payout and queries.can_be_checked(case)
        return reverse("dispute-check" if to_check else "dispute", args=[answer.pk])


class WriteUp(CaseSubmission):
    """Add accounts, names, amounts, a held bet, a video reference or a saved payout check to a dispute."""

    code, path, title, button = "dispute-note", "dispute-notes", "Write up", "Add to the case"
    operation = operations.write_up

    class Input(Particulars):
        dispute = RecordField()
        payout_check = RecordField(
            required=False, help_text="One saved at this table. Its answer becomes evidence."
        )

    def fill_in(self, page: PageOptions, case: Case, staff: Staff) -> None:
        amounts = {"claimed": case.claimed, "held": case.held}
        page.initial = {name: case.currency.plain(a) for name, a in amounts.items() if a is not None}
        page.initial |= {"player": case.player.pk} if case.player else {}
        page.initial |= {"dealer": case.dealer.number} if case.dealer else {}
        page.choices["player"] = floor.player_choices(case.table)
        page.folded = set(SIDES) - set(case.unheard)
        page.omit = {"held"} if case.decision or case.unpaid else set()
        page.choices["payout_check"] = [(r.pk, f"{r}: {r.summary}") for r in queries.checks_to_cite(case)]
        (page.folded if page.choices["payout_check"] else page.omit).add("payout_check")
