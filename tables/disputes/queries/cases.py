"""A dispute and all that followed it, read as one case: now, or as of a journal entry."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, cast

from django.db.models import Q, QuerySet
from django.http import Http404
from django.urls import reverse

from casino.house.models import Currency, Player, Staff
from casino.house.roles import Role
from casino.records.issuing import other_version
from casino.records.models import Record, Status, in_effect
from casino.records.queries import keys_of_days
from casino.refusals import Invalid, Refused
from tables.disputes.models import (
    ABOUT_A_PAYOUT,
    BETWEEN_PLAYERS,
    Dispute,
    DisputeDecision,
    DisputeEscalation,
    DisputeNote,
    Kind,
    Level,
    Particulars,
    Stage,
)
from tables.floor.models import Table
from tables.floor.queries import people
from tables.payouts.models import CheckedRound
from tables.payouts.queries import rules_at
from tables.payouts.record_types import CheckedRoundType

Step = DisputeEscalation.Step
Outcome = DisputeDecision.Outcome
HeldTo = DisputeDecision.HeldTo
CaseStep = DisputeNote | DisputeDecision | DisputeEscalation
PAYER_SLOT = "dispute_payer"
SIDES = {"player_account": "player", "other_account": "other player", "staff_account": "dealer"}
CHECKED_BEFORE = timedelta(hours=1)
_NOTE_PARTS = {
    **{side: f"the {whose}'s account" for side, whose in SIDES.items()},
    "player_id": "the player",
    "dealer_id": "the dealer",
    "claimed": "the amount claimed",
    "held": "a bet held",
    "video": "a video reference",
}


def rank(level: str) -> int:
    return Level.values.index(level)


@dataclass
class Case:
    opening: Dispute
    is_void: bool = False
    # Its later records that are in effect, in order.
    steps: list[CaseStep] = field(default_factory=list)
    # A decision that waits for the cashier or, entered late, for a manager.
    unpaid: DisputeDecision | None = None
    # The latest saved payout check that it cites.
    check: CheckedRound | None = None

    def __post_init__(self) -> None:
        self.record = self.opening.record
        self.table, self.currency = cast(Table, self.record.table), cast(Currency, self.record.currency)
        self.kind = Kind(self.opening.kind)
        self.level = Level(self.opening.level)
        # When it came to that level, or was decided there.
        self.since = self.record.happened_at
        self.decision: DisputeDecision | None = None
        self.held = self.opening.held
        self.asked_at: datetime | None = None

    def __str__(self) -> str:
        return self.record.label

    def get_absolute_url(self) -> str:
        return reverse("dispute", args=[self.record.pk])

    def add_step(self, step: CaseStep) -> None:
        self.steps.append(step)
        at = step.record.happened_at
        if isinstance(step, DisputeNote):
            self.held = self.held if step.held is None else step.held
        elif isinstance(step, DisputeDecision):
            self.decision, self.held, self.since = step, None, at
            self.level = max(self.level, Level(step.level), key=rank)
        elif step.step in (Step.ASKED, Step.WITHDRAWN):
            self.asked_at = at if step.step == Step.ASKED else None
        else:
            # Passing it up sets aside the decision, though not what has been paid under it.
            self.level, self.since, self.decision = Level(step.step), at, None
            self.asked_at = None if self.level == Level.REGULATOR else self.asked_at

    @property
    def arose_at(self) -> datetime:
        """For one entered late with no time from paper, the start of its period."""
        record = self.record
        untimed = record.is_late and not record.paper_number
        return record.period.started_at if untimed and record.period else record.happened_at

    @property
    def particulars(self) -> list[Particulars]:
        return [self.opening, *(step for step in self.steps if isinstance(step, DisputeNote))]

    def given(self, name: str) -> list[Any]:
        """The opening and the notes that give this particular, in order."""
        return [each for each in self.particulars if getattr(each, name) not in (None, "")]

    def _latest(self, name: str, otherwise: Any = None) -> Any:
        found = self.given(name)
        return getattr(found[-1], name) if found else otherwise

    @property
    def player(self) -> Player | None:
        return cast(Player | None, self._latest("player"))

    @property
    def player_name(self) -> str:
        return str(self._latest("player_name", ""))

    @property
    def dealer(self) -> Staff | None:
        return cast(Staff | None, self._latest("dealer"))

    @property
    def dealer_name(self) -> str:
        return str(self._latest("dealer_name", ""))

    @property
    def claimed(self) -> int | None:
        return cast(int | None, self._latest("claimed"))

    @property
    def videos(self) -> list[str]:
        return list(dict.fromkeys(each.video for each in self.given("video")))

    @property
    def sides(self) -> list[str]:
        """The accounts that it needs before it can close."""
        return [side for side in SIDES if side != "other_account" or self.kind in BETWEEN_PLAYERS]

    @property
    def unheard(self) -> list[str]:
        return [side for side in self.sides if not self.given(side)]

    @property
    def decisions(self) -> list[DisputeDecision]:
        return [step for step in self.steps if isinstance(step, DisputeDecision)]

    @property
    def escalations(self) -> list[DisputeEscalation]:
        return [step for step in self.steps if isinstance(step, DisputeEscalation)]

    @property
    def paid(self) -> int:
        return sum(each.record.amount or 0 for each in self.decisions)

    @property
    def waits_for_the_desk(self) -> bool:
        unpaid = self.unpaid
        if unpaid is None or unpaid.paid_at != DisputeDecision.PaidAt.CASH_DESK:
            return False
        return not unpaid.record.signatures.filter(place=PAYER_SLOT).exists()

    @property
    def is_about_a_payout(self) -> bool:
        return self.kind in ABOUT_A_PAYOUT

    @property
    def shortfall(self) -> int | None:
        """What the rules say the player was left short. Unknown until the check says what was paid."""
        if self.check is None or self.check.due is None or self.check.recorded is None:
            return None
        return max(self.check.due - self.check.recorded, 0)

    @property
    def owed(self) -> int | None:
        return None if self.shortfall is None else max(self.shortfall - self.paid, 0)

    @property
    def at_stake(self) -> int:
        return max(self.claimed or 0, self.held or 0, self.shortfall or 0)

    @property
    def stage(self) -> Stage:
        if self.is_void:
            return Stage.VOID
        if self.decision is None or self.asked_at:
            return Stage.OPEN
        return Stage.SETTLED if self.unheard else Stage.CLOSED

    @property
    def rests_with(self) -> Level:
        """Only a manager can answer a request for the regulator."""
        return Level.MANAGER if self.asked_at else self.level


def case_of(dispute: Record) -> Case:
    return cases_of([dispute.pk])[0]


def cases_of(disputes: Iterable[int], *, as_of: int | None = None) -> list[Case]:
    """In the order given, in at most five queries."""
    keys = list(disputes)
    if not keys:
        return []
    linked = ("record__standing", "record__table__pit", "record__currency", "record__shift__day")
    openings = Dispute.objects.select_related(*linked, "player", "dealer").in_bulk(keys)
    cases = {key: Case(openings[key], _is_void(openings[key].record, as_of)) for key in keys}
    for step in _steps(keys, as_of):
        if as_of is None and isinstance(step, DisputeDecision) and step.record.status == Status.PENDING:
            cases[step.dispute_id].unpaid = step
        else:
            cases[step.dispute_id].add_step(step)
    _add_checks(list(cases.values()), as_of)
    return list(cases.values())


def _is_void(record: Record, as_of: int | None) -> bool:
    voided = record.standing.void_entry
    return voided is not None and (as_of is None or voided <= as_of)


def _steps(keys: Sequence[int], as_of: int | None) -> list[CaseStep]:
    standing = Q(dispute__in=keys) & in_effect(as_of, through="record")
    waiting = Q(dispute__in=keys, record__standing__status=Status.PENDING) if as_of is None else Q()
    steps: list[CaseStep] = [
        *DisputeNote.objects.filter(standing).select_related("record", "player", "dealer"),
        *DisputeDecision.objects.filter(standing | waiting).select_related("record__standing"),
        *DisputeEscalation.objects.filter(standing).select_related("record"),
    ]
    return sorted(steps, key=lambda step: step.record_id)


def _add_checks(cases: Sequence[Case], as_of: int | None) -> None:
    cited = [
        (case, step.payout_check_id)
        for case in cases
        for step in case.steps
        if isinstance(step, DisputeNote) and step.payout_check_id
    ]
    standing = CheckedRound.objects.filter(in_effect(as_of, through="record")).select_related("record")
    checks = {each.pk: each for each in standing.filter(pk__in=[0, *(key for _, key in cited)])}
    for case, key in cited:
        case.check = checks.get(key, case.check)


def get_case_or_404(pk: int) -> Case:
    """A dispute that was entered late has no case until a manager has signed it."""
    begun = Record.objects.filter(form="dispute", standing__effect_entry__isnull=False)
    record = begun.filter(pk=pk).first()
    if record is None:
        raise Http404("No dispute has this id.")
    return case_of(record)


def case_in_effect(dispute: Record) -> Case:
    """The case that an operation is about to add to. It refuses one that is void or pending."""
    if dispute.form != "dispute":
        raise Invalid("That is not a dispute.", field="dispute")
    if dispute.status != Status.IN_EFFECT:
        why = "is void" if dispute.status == Status.VOID else "was entered late, and waits for a manager"
        raise Refused(f"{dispute} {why}, so nothing can be added to it.", field="dispute")
    return case_of(dispute)


def check_nothing_is_unpaid(case: Case) -> None:
    if case.unpaid:
        who = "the cashier" if case.waits_for_the_desk else "a manager"
        raise Refused(f"{case.unpaid.record} waits for {who}. Have it signed, or void it.")


def to_reissue(case: Case) -> list[Record]:
    """Its void decisions that had paid something, and that have not been reissued."""
    paid = DisputeDecision.objects.filter(
        dispute=case.record,
        record__amount__isnull=False,
        record__standing__status=Status.VOID,
        record__standing__effect_entry__isnull=False,
    )
    return [each.record for each in paid.order_by("pk") if other_version(each.record) is None]


def desk_decisions() -> QuerySet[DisputeDecision]:
    """The decisions whose payment is made at the cash desk, including pending and void ones."""
    return DisputeDecision.objects.filter(paid_at=DisputeDecision.PaidAt.CASH_DESK)


def dealer_at(table: Table, moment: datetime | None = None) -> Staff | None:
    """Who is dealing, or was at that moment. None if it is not known."""
    dealer = people.dealer_at(table, moment) if moment else table.dealer if table.in_play else None
    return dealer if dealer and Role.DEALER in dealer.roles else None


def can_be_checked(case: Case) -> bool:
    return rules_at(case.table, case.arose_at) is not None


def checks_to_cite(case: Case) -> QuerySet[Record]:
    """Payout checks saved at its table from shortly before it was opened."""
    day = case.record.shift.day.date if case.record.shift else None
    saved = Record.objects.in_effect().filter(
        pk__gte=keys_of_days(day - timedelta(days=1), day).start if day else 0,
        form=CheckedRoundType.code,
        table=case.table,
        happened_at__gte=case.record.happened_at - CHECKED_BEFORE,
    )
    return saved.exclude(pk=case.check.pk if case.check else 0).order_by("pk")[:20]


def outcome_by_the_rules(case: Case, claimed: int | None) -> Outcome:
    if not case.shortfall:
        return Outcome.REJECTED
    return Outcome.PARTLY if case.shortfall < (claimed or 0) else Outcome.UPHELD


def disagreement(case: Case, *, claimed: int | None, outcome: str, total: int, held_to: str) -> str:
    """How a decision's outcome and payment disagree with the claim, in a sentence. Blank if they agree.

    `total` is all that the case's decisions pay, including this one.
    """
    show = case.currency.show
    if not claimed or outcome == Outcome.REJECTED:
        return ""
    if total == case.shortfall and outcome == outcome_by_the_rules(case, claimed):
        return ""
    # A claim may or may not count a held bet, which the player gets back besides any payment.
    given = case.given("held")
    held = given[-1].held if given and held_to in (HeldTo.PLAYER, HeldTo.SHARED) else 0
    claim, pays = f"the claim of {show(claimed)}", f"and this comes to {show(total)}"
    if outcome == Outcome.UPHELD and not claimed - held <= total <= claimed:
        return f"Upheld means that {claim} is paid in full, {pays}."
    if outcome == Outcome.PARTLY and not (total < claimed and total + held):
        return f"Partly upheld means that part of {claim} is paid, {pays}."
    if total > claimed:
        return f"Goodwill goes no higher than {claim}, {pays}."
    return ""


def rules_answer(case: Case) -> str:
    """`7,200.00 due, stakes included`."""
    if case.check is None or case.check.due is None:
        return ""
    if case.check.returned is not None:
        return f"{case.currency.show(case.check.returned)} due, stakes included"
    # An older check has no `returned`, only the amount that it was asked for.
    return f"{case.currency.show(case.check.due)} due ({case.check.get_terms_display().lower()})"


def rules_finding(case: Case) -> str:
    check, show = case.check, case.currency.show
    if check is None:
        return ""
    if check.due is None:
        return f"The play broke a rule, so nothing is due by the rules. {check.notes}"
    if check.recorded is None:
        return f"{rules_answer(case)}. The check does not say what was paid."
    gap = check.recorded - check.due
    found = f"{show(abs(gap))} too {'much' if gap > 0 else 'little'}" if gap else "correctly"
    return f"{rules_answer(case)}. The dealer paid {found}."


def describe_standing(case: Case) -> str:
    """`Upheld, decided by the pit boss. By the rules: 720.00 due, stakes included.`"""
    show, said = case.currency.show, []
    if decision := case.decision:
        by = "a manager" if decision.level == Level.MANAGER else f"the {decision.get_level_display().lower()}"
        answer = f" By the rules: {rules_answer(case)}." if _follows_the_check(case) else ""
        said.append(f"{decision.get_outcome_display()}, decided by {by}.{answer}")
    elif case.stage == Stage.OPEN:
        sent = case.level == Level.REGULATOR
        said.append("Sent to the regulator." if sent else f"Unsettled, with the {case.level.label.lower()}.")
    said += [
        f"Paid {show(each.record.amount)} {each.get_paid_at_display().lower()}."
        for each in case.decisions
        if each.record.amount
    ]
    said += [f"A bet of {show(case.held)} is held."] if case.held else []
    said += ["The player asks for the regulator."] if case.asked_at else []
    said += ["Still to be written up."] if case.stage == Stage.SETTLED else []
    return " ".join(said)


def _follows_the_check(case: Case) -> bool:
    """Whether the decision followed the case's present check, and not one that was since replaced."""
    decision, check = case.decision, case.check
    return bool(decision and check and decision.by_the_rules and decision.payout_check_id == check.pk)


def describe_step(step: CaseStep) -> str:
    """`upheld, by the rules`. Its record's summary is the case's name and then this."""
    if isinstance(step, DisputeDecision):
        return f"{step.get_outcome_display().lower()}{', by the rules' if step.by_the_rules else ''}"
    if isinstance(step, DisputeEscalation):
        return lower_first(step.get_step_display())
    added = [text for name, text in _NOTE_PARTS.items() if getattr(step, name) not in (None, "")]
    return ", ".join([*added, *([str(step.payout_check)] if step.payout_check else [])])


def lower_first(text: str) -> str:
    return f"{text[0].lower()}{text[1:]}"
