"""What people submit about disputes, from opening one to sending it to the regulator, and the settings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import Q
from django.urls import reverse
from rest_framework import serializers

from casino.house.models import Staff
from casino.house.queries import active_staff
from casino.house.roles import MANAGERS, PIT_DESK, Role, only
from casino.records.issuing import check_day_is_open
from casino.records.models import Record, Standing, Status
from casino.records.record_types import body_of, home_of
from casino.refusals import Refused
from casino.web.controls import Choice, Typed
from casino.web.fields import (
    AmountField,
    CurrencyField,
    PlayerField,
    ReasonField,
    RecordField,
    SignerField,
    StaffField,
)
from casino.web.staleness import Given, Watched
from casino.web.submissions import PageOptions, Submission
from tables.disputes.models import (
    MAX_ACCOUNT,
    MAX_REFERENCE,
    DisputeDecision,
    DisputeEscalation,
    DisputeNote,
    DisputeTimes,
    InspectorLimit,
    Kind,
    Level,
    kinds_at,
)
from tables.disputes.operations.cases import (
    ask_for_regulator,
    check_not_sent,
    escalate,
    levels_above,
    open_dispute,
    send_to_regulator,
    write_up,
)
from tables.disputes.operations.deadlines import set_inspector_limit, set_times
from tables.disputes.operations.decisions import (
    Outcome,
    PaidAt,
    check_reissuable,
    check_undecided,
    decide,
    may_decide,
    why_table_cannot_pay,
)
from tables.disputes.queries import deadlines
from tables.disputes.queries.cases import (
    SIDES,
    Case,
    can_be_checked,
    case_in_effect,
    case_of,
    check_nothing_is_unpaid,
    checks_to_cite,
    dealer_at,
    outcome_by_the_rules,
    rank,
    rules_finding,
    to_reissue,
)
from tables.disputes.record_types import ANSWERS_AT
from tables.disputes.serializers import DisputeTimesSerializer, InspectorLimitSerializer
from tables.floor.queries.adjustments import adjustment_shift
from tables.floor.queries.people import player_choices
from tables.floor.queries.periods import current_shift, period_choices, watch_live_period
from tables.floor.serializers import PeriodField, TableField


class Buttons(Choice):
    """A button for every choice, however many: a drop-down takes two taps and hides the others."""

    def __init__(self, name: str, field: serializers.Field, page: PageOptions, typed: Typed) -> None:
        super().__init__(name, field, page, typed)
        self.template, self.whole = "segments", True


class ButtonsField(serializers.ChoiceField):
    control = Buttons


def _watch_case(given: Given) -> list[Watched]:
    """What a decision depends on. A further account or video reference does not make a page stale."""
    try:
        case = case_in_effect(given["dispute"])
    except Refused:
        return []
    steps = Q()
    for model in (DisputeNote, DisputeDecision, DisputeEscalation):
        steps |= Q(record__in=model.objects.filter(dispute=case.record).values("record"))

    def now() -> str:
        amounts = {"claimed": case.claimed, "held": case.held, "paid": case.paid or None}
        figures = [f"{case.currency.show(a)} {label}" for label, a in amounts.items() if a is not None]
        decided = case.unpaid or case.decision
        state = (
            f"decided ({decided.get_outcome_display().lower()})"
            if decided
            else f"with the {case.rests_with.label.lower()}"
        )
        return f"{', '.join([f'{case} is now {state}', *figures])}."

    value = (case.level, case.decision, case.unpaid, case.asked_at, case.check)
    particulars = (case.claimed, case.held, case.paid, case.player, case.dealer)
    return [Watched("case", (value, particulars), now, Standing.objects.filter(steps))]


class CaseSubmission(Submission):
    subject = ("dispute",)
    acts_on = (_watch_case,)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]] | None:
        return [
            (each.record.pk, f"{each.record}: {each.record.summary}") for each in deadlines.open_disputes()
        ]

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        case = case_in_effect(given["dispute"])
        page = PageOptions(currency=case.currency, facts=[(str(case), case.record.summary)])
        if case.player:
            page.player = case.player
        self.fill_in(page, case, staff)
        return page

    def fill_in(self, page: PageOptions, case: Case, staff: Staff) -> None:
        """Add this submission's own options to the page."""

    def after(self, answer: Any) -> str | None:
        return None if answer.status == Status.PENDING else home_of(answer)


def _account(label: str, help_text: str | None = None) -> ReasonField:
    return ReasonField(label=label, max_length=MAX_ACCOUNT, required=False, help_text=help_text)


class ParticularsSerializer(serializers.Serializer):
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


class _TableAndKind(serializers.Serializer):
    table = TableField()
    kind = ButtonsField(Kind.choices, label="What is it about?")


class DisputeSubmission(Submission):
    """Open a dispute. Only the table and the kind are needed: the rest can follow in notes."""

    code, path, title, button = "dispute", "dispute-openings", "Dispute", "Open the dispute"
    operation = open_dispute
    subject = ("table",)
    on_paper = True
    acts_on = (watch_live_period,)

    class Input(_TableAndKind, ParticularsSerializer):
        period = PeriodField(
            required=False, help_text="Only for a period that has ended. A manager must sign."
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        check_day_is_open(current_shift(table))
        dealer = dealer_at(table)
        return replace(
            self.paper_page_options(staff, given), initial={"dealer": dealer.number} if dealer else {}
        )

    def paper_page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        return PageOptions(
            currency=table.currency,
            facts=[
                (f"Already open: {each.record}", each.text)
                for each in deadlines.open_disputes(table.pit)
                if each.table == table
            ],
            choices={
                "kind": [(kind.value, kind.label) for kind in kinds_at(table.game)],
                "player": player_choices(table),
                "period": period_choices(table),
            },
            folded={*SIDES, "video"},
            on_paper={"period"},
        )

    def after(self, answer: Any) -> str | None:
        """A payout dispute goes straight to the payout check."""
        if answer.status == Status.PENDING:
            return None
        case = case_of(answer)
        to_check = case.is_about_a_payout and can_be_checked(case)
        return reverse("dispute-check" if to_check else "dispute", args=[answer.pk])


class WriteUpSubmission(CaseSubmission):
    """Add accounts, names, amounts, a held bet, a video reference or a saved payout check to a dispute."""

    code, path, title, button = "dispute-note", "dispute-notes", "Write up", "Add to the case"
    operation = write_up

    class Input(ParticularsSerializer):
        dispute = RecordField()
        payout_check = RecordField(
            required=False, help_text="One saved at this table. Its answer becomes evidence."
        )

    def fill_in(self, page: PageOptions, case: Case, staff: Staff) -> None:
        amounts = {"claimed": case.claimed, "held": case.held}
        page.initial = {name: case.currency.plain(a) for name, a in amounts.items() if a is not None}
        page.initial |= {"player": case.player.pk} if case.player else {}
        page.initial |= {"dealer": case.dealer.number} if case.dealer else {}
        page.choices["player"] = player_choices(case.table)
        page.folded = set(SIDES) - set(case.unheard)
        page.omit = {"held"} if case.decision or case.unpaid else set()
        page.choices["payout_check"] = [(r.pk, f"{r}: {r.summary}") for r in checks_to_cite(case)]
        (page.folded if page.choices["payout_check"] else page.omit).add("payout_check")


class DecisionSubmission(CaseSubmission):
    """Decide a dispute. A payment at the cash desk leaves the decision pending until a cashier signs it."""

    code, path, title, button = "dispute-decision", "dispute-decisions", "Decide", "Sign the decision"
    operation = decide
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
        page, case = super().page_options(staff, given), case_in_effect(given["dispute"])
        if replaced := given.get("replaces"):
            check_reissuable(case, replaced)
            _fill_in_reissue(page, case, replaced)
        else:
            _fill_in_first_issue(page, case)
        return page

    def fill_in(self, page: PageOptions, case: Case, staff: Staff) -> None:
        check_undecided(case)
        currency, limit = case.currency, deadlines.inspector_limit(case.table)
        amounts = {"Claimed": case.claimed, "Bet held": case.held, "Paid on it so far": case.paid or None}
        page.facts += [(label, currency.show(a)) for label, a in amounts.items() if a is not None]
        if case.level == Level.INSPECTOR:
            page.facts.append(("An inspector decides", f"up to {currency.show(limit)}"))
        if case.check:
            page.facts.append(("By the rules", rules_finding(case)))
        if case.owed is not None:
            page.initial["outcome"] = outcome_by_the_rules(case, case.claimed).value
            page.initial["payment"] = currency.plain(case.owed) if case.owed else None
        page.omit = {
            *([] if case.held else ["held_to"]),
            *([] if case.level == Level.REGULATOR else ["ruling"]),
        }
        able = [person for person in active_staff() if may_decide(case, person, limit)]
        at_hand = (case.table.inspector_id, case.table.pit.boss_id)
        able.sort(key=lambda person: (person.pk not in at_hand, rank(deadlines.level_of(person))))
        page.choices["signer"] = [(person.number, str(person)) for person in able]


def _fill_in_first_issue(page: PageOptions, case: Case) -> None:
    table, shift = case.table, current_shift(case.table)
    if shift.day.signed_off is not None:
        page.warnings.append(
            f"{shift.day} has been signed off. Start the next day first, unless this is from paper."
        )
    page.warnings += [
        f"{each} is void. If its {case.currency.show(each.amount or 0)} was paid, open it and tap Reissue, "
        "so that the money counts once."
        for each in to_reissue(case)
    ]
    if state := why_table_cannot_pay(table):
        page.facts.append(("Any payment is made", f"At the cash desk, as {table} {state}"))
        page.initial["paid_at"] = PaidAt.CASH_DESK.value
        page.choices["paid_at"] = [
            (PaidAt.CASH_DESK.value, str(PaidAt.CASH_DESK.label)),
            (PaidAt.TABLE.value, "At the table, as on the paper"),
        ]
        page.folded.add("paid_at")


def _fill_in_reissue(page: PageOptions, case: Case, replaced: Record) -> None:
    was = body_of(replaced, DisputeDecision)
    page.facts.append(("Reissues", f"{replaced}, of {adjustment_shift(replaced)}"))
    page.initial |= {
        "outcome": was.outcome,
        "payment": case.currency.plain(replaced.amount or 0),
        "paid_at": was.paid_at,
        "held_to": was.held_to,
        "reason": replaced.reason,
    }


class EscalationSubmission(CaseSubmission):
    """Pass a dispute to the pit boss or a manager, who is alerted. One that was decided is reopened."""

    code, path, title, button = "dispute-escalation", "dispute-escalations", "Pass up", "Pass it up"
    operation = escalate

    class Input(serializers.Serializer):
        dispute = RecordField()
        to = serializers.ChoiceField([(level.value, level.label) for level in ANSWERS_AT])
        reason = ReasonField(required=False)

    def fill_in(self, page: PageOptions, case: Case, staff: Staff) -> None:
        check_not_sent(case)
        check_nothing_is_unpaid(case)
        if not (above := levels_above(case)):
            raise Refused(f"{case} is with a manager. Above that is only the regulator.")
        page.choices["to"] = [(level.value, level.label) for level in above]
        over_them = [level for level in above if rank(level) > rank(deadlines.level_of(staff))]
        page.initial["to"] = (over_them or above)[0].value
        if case.decision:
            page.warnings.append(f"This reopens {case}. What has been paid stays paid.")


class RegulatorRequestSubmission(CaseSubmission):
    """Record that the player asks for the regulator, which is due at once, or that they no longer do."""

    code, path = "dispute-regulator-request", "dispute-regulator-requests"
    title, button = "The player asks for the regulator", "Record it"
    operation = ask_for_regulator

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


class ReferralSubmission(CaseSubmission):
    """A manager records that a dispute has been sent to the regulator. Pitbook itself sends nothing."""

    code, path = "dispute-referral", "dispute-referrals"
    title, button = "Send to the regulator", "Record it as sent"
    operation = send_to_regulator

    class Input(serializers.Serializer):
        dispute = RecordField()
        reference = serializers.CharField(
            label="Regulator's reference", max_length=MAX_REFERENCE, required=False, allow_blank=True
        )
        reason = ReasonField(required=False, label="Why, and how it was sent")
        signer = SignerField(MANAGERS, label="Manager")

    def fill_in(self, page: PageOptions, case: Case, staff: Staff) -> None:
        check_not_sent(case)
        check_nothing_is_unpaid(case)
        page.facts.append(("Sending", "Pitbook sends nothing itself. Send the case's PDF, and sign here."))
        if case.unheard:
            page.warnings.append(f"The case still lacks {deadlines.accounts_in_words(case.unheard)}.")


class InspectorLimitSubmission(Submission):
    """Set the most that an inspector may decide a dispute about, in one currency."""

    code, path, title, button = "dispute-limit", "dispute-limits", "Inspector's limit in disputes", "Save"
    operation = set_inspector_limit
    subject = ("currency",)
    Output = InspectorLimitSerializer
    edits = InspectorLimit

    class Input(serializers.Serializer):
        currency = CurrencyField()
        amount = AmountField(
            required=False,
            label="An inspector decides up to",
            help_text="Blank for each table's maximum bet.",
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        currency = given["currency"]
        known = InspectorLimit.objects.filter(currency=currency).first()
        return PageOptions(
            currency=currency, initial=dict(InspectorLimitSerializer(known).data) if known else {}
        )


class DisputeTimesSubmission(Submission):
    """Set how long each step of a dispute may take before it is overdue. One left out stays as it is."""

    code, path, title, button = "dispute-times", "dispute-times", "Time allowed for disputes", "Save"
    operation = set_times
    Input = Output = DisputeTimesSerializer
    edits = DisputeTimes

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(initial=dict(DisputeTimesSerializer(deadlines.times_allowed()).data))
