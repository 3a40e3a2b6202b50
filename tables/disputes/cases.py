"""A dispute and all that followed it, read as one case: now, or as of a journal entry."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, cast

from django.db.models import Q
from django.urls import reverse

from casino.house.models import Currency, Player, Staff
from casino.records.models import Record, Status, in_effect
from tables.disputes.kinds import ABOUT_A_PAYOUT, BETWEEN_PLAYERS, Kind
from tables.disputes.models import (
    Dispute,
    DisputeDecision,
    DisputeEscalation,
    DisputeNote,
    Level,
    Particulars,
    Stage,
)
from tables.floor.models import Table
from tables.payouts.models import CheckedRound

Step = DisputeEscalation.Step
Following = DisputeNote | DisputeDecision | DisputeEscalation
PAYERS_PLACE = "dispute_payer"
SIDES = {"player_account": "player", "other_account": "other player", "staff_account": "dealer"}


def rank(level: str) -> int:
    return Level.values.index(level)


@dataclass
class Case:
    opening: Dispute
    is_void: bool = False
    # Its later records that are in effect, in order.
    steps: list[Following] = field(default_factory=list)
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

    def follow(self, step: Following) -> None:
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
        """Of one put into an earlier period with no time from paper, only the period is known."""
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
        return not unpaid.record.signatures.filter(place=PAYERS_PLACE).exists()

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
    for step in _following(keys, as_of):
        if as_of is None and isinstance(step, DisputeDecision) and step.record.status == Status.PENDING:
            cases[step.dispute_id].unpaid = step
        else:
            cases[step.dispute_id].follow(step)
    _add_checks(list(cases.values()), as_of)
    return list(cases.values())


def _is_void(record: Record, as_of: int | None) -> bool:
    voided = record.standing.void_entry
    return voided is not None and (as_of is None or voided <= as_of)


def _following(keys: Sequence[int], as_of: int | None) -> list[Following]:
    standing = Q(dispute__in=keys) & in_effect(as_of, through="record")
    waiting = Q(dispute__in=keys, record__standing__status=Status.PENDING) if as_of is None else Q()
    steps: list[Following] = [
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
