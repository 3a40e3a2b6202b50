"""Disputes as they are reported: those of some shifts, and one case's dossier for its page, PDF and route."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import cast

from django.utils import timezone

from casino.house.models import Currency, Shift
from casino.records import players
from casino.records.content import Content, Fact, contents_of
from casino.records.models import Record, in_effect
from tables.disputes.models import (
    Dispute,
    DisputeDecision,
    DisputeEscalation,
    DisputeNote,
    DisputeStanding,
    Stage,
)
from tables.disputes.queries.cases import (
    SIDES,
    Case,
    cases_of,
    describe_standing,
    describe_step,
    desk_decisions,
    lower_first,
    rules_finding,
)
from tables.floor.models import Table
from tables.floor.queries.adjustments import adjustments_in
from tables.payouts.queries import rules_at

_TONES = {Stage.OPEN: "warn", Stage.SETTLED: "info", Stage.CLOSED: "good", Stage.VOID: "bad"}
# Shown elsewhere in the case, or in the record's own heading.
_NOT_IN_EVENTS = {"dispute", "kind", "step", "outcome", "player", "dealer", *SIDES}
_SHORT_LABELS = {"player_name": "Player", "dealer_name": "Dealer"}


@dataclass(frozen=True)
class ReportedDispute:
    record: Record
    table: Table
    currency: Currency
    kind: str
    player: str
    claimed: int | None
    paid: int
    stage: Stage
    # How it stood, in a sentence.
    standing: str


@dataclass(frozen=True)
class Adjustment:
    """A payment at the cash desk, which never left the float. `amount` is negative: it lowers the win."""

    record: Record
    dispute: Record
    shift: Shift
    table: Table
    currency: Currency
    amount: int


@dataclass(frozen=True)
class DisputesInReport:
    disputes: tuple[ReportedDispute, ...]
    adjustments: tuple[Adjustment, ...]


def in_report(shifts: Iterable[Shift], *, as_of: int | None) -> DisputesInReport:
    """The disputes that were opened, decided or passed up in these shifts, as they stood at that entry."""
    shifts = list(shifts)
    theirs = {"record__shift__in": shifts}
    standing = in_effect(as_of, through="record")
    at_the_desk = (
        desk_decisions().filter(standing).select_related("record__table", "record__currency", "dispute")
    )
    paid = adjustments_in(at_the_desk, shifts, as_of=as_of)
    keys = {
        *Dispute.objects.filter(standing, **theirs).values_list("pk", flat=True),
        *DisputeEscalation.objects.filter(standing, **theirs).values_list("dispute", flat=True),
        *DisputeDecision.objects.filter(standing, **theirs).values_list("dispute", flat=True),
        *(decision.dispute_id for decision, _ in paid),
    }
    return DisputesInReport(
        tuple(_reported(case) for case in cases_of(sorted(keys), as_of=as_of)),
        tuple(_adjustment(decision, shift) for decision, shift in paid),
    )


def _reported(case: Case) -> ReportedDispute:
    return ReportedDispute(
        record=case.record,
        table=case.table,
        currency=case.currency,
        kind=case.kind.label,
        player=case.player_name,
        claimed=case.claimed,
        paid=case.paid,
        stage=case.stage,
        standing=describe_standing(case),
    )


def _adjustment(decision: DisputeDecision, shift: Shift) -> Adjustment:
    record = decision.record
    return Adjustment(
        record=record,
        dispute=decision.dispute,
        shift=shift,
        table=cast(Table, record.table),
        currency=cast(Currency, record.currency),
        amount=-(record.amount or 0),
    )


@dataclass(frozen=True)
class Side:
    name: str
    whose: str
    # Each as (text, the record that took it down).
    accounts: Sequence[tuple[str, Record]]


@dataclass(frozen=True)
class Event:
    content: Content
    text: str
    facts: Sequence[Fact]


@dataclass(frozen=True)
class Dossier:
    """Everything in a case."""

    case: Case
    waiting_for: str
    due_at: datetime | None
    # Every record of the case, void ones too, in order.
    events: Sequence[Event]
    # Each payout check that it has cited, void ones too.
    checks: Sequence[Content]
    warnings: Sequence[str]

    @property
    def overdue(self) -> bool:
        return self.due_at is not None and self.due_at <= timezone.now()

    @property
    def tone(self) -> str:
        return _TONES[self.case.stage]

    @property
    def standing(self) -> str:
        return describe_standing(self.case)

    @property
    def finding(self) -> str:
        return rules_finding(self.case)

    @property
    def check(self) -> Content | None:
        return next((c for c in self.checks if self.case.check and c.record.pk == self.case.check.pk), None)

    @property
    def sides(self) -> list[Side]:
        case = self.case
        return [
            Side(name, whose, [(getattr(each, name), each.record) for each in case.given(name)])
            for name, whose in SIDES.items()
            if name in case.sides or case.given(name)
        ]


def dossier_of(case: Case) -> Dossier:
    texts = _event_texts(case)
    cited = DisputeNote.objects.filter(dispute=case.record).values_list("payout_check", flat=True)
    contents = contents_of(Record.objects.filter(pk__in=[*texts, *filter(None, cited)]).order_by("pk"))
    standing = DisputeStanding.objects.get(dispute=case.record)
    return Dossier(
        case,
        standing.waiting_for,
        standing.due_at,
        events=[_event(each, texts[each.record.pk]) for each in contents if each.record.pk in texts],
        checks=[each for each in contents if each.record.pk not in texts],
        warnings=_warnings(case),
    )


def _event_texts(case: Case) -> dict[int, str]:
    """A line for each of the case's records, including void and pending ones, by the record's id."""
    texts = {case.record.pk: f"Opened: {lower_first(case.record.summary)}"}
    for note in DisputeNote.objects.filter(dispute=case.record).select_related("payout_check"):
        texts[note.pk] = f"Added: {lower_first(describe_step(note))}"
    for decision in DisputeDecision.objects.filter(dispute=case.record):
        texts[decision.pk] = f"Decided: {describe_step(decision)}"
    for escalation in DisputeEscalation.objects.filter(dispute=case.record):
        texts[escalation.pk] = escalation.get_step_display()
    return texts


def _event(content: Content, text: str) -> Event:
    facts = [
        replace(fact, label=_SHORT_LABELS.get(fact.name, fact.label))
        for fact in content.facts
        if (fact.own and fact.name not in _NOT_IN_EVENTS) or fact.name in ("amount", "paper_number")
    ]
    return Event(content, text, facts)


def _warnings(case: Case) -> list[str]:
    found = [players.warning(case.player)] if case.player else []
    if case.check and (then := rules_at(case.table, case.arose_at)) and case.check.rules_id != then.row.pk:
        found.append(
            f"{case.check.record} used other rules or limits than {case.table} had when this dispute arose."
        )
    return [text for text in found if text]
