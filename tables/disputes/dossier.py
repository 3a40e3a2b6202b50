"""Everything in a case, gathered once for its page, its PDF and its API route."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q
from django.http import Http404
from django.utils import timezone

from casino.records import players
from casino.records.content import Content, contents_of
from casino.records.models import Record
from tables.disputes import wording
from tables.disputes.cases import SIDES, Case, case_of
from tables.disputes.models import (
    DisputeDecision,
    DisputeEscalation,
    DisputeNote,
    DisputeStanding,
    Particulars,
    Stage,
)
from tables.payouts.queries import rules_at

_TONES = {Stage.OPEN: "warn", Stage.SETTLED: "info", Stage.CLOSED: "good", Stage.VOID: "bad"}
# Shown elsewhere in the case, or in the record's own heading.
_NOT_IN_THE_TRAIL = {"dispute", "kind", "step", "outcome", "player", "dealer", *SIDES}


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
    facts: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Dossier:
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
        return wording.standing(self.case)

    @property
    def finding(self) -> str:
        return wording.rules_finding(self.case)

    @property
    def check(self) -> Content | None:
        return next((c for c in self.checks if self.case.check and c.record.pk == self.case.check.pk), None)

    @property
    def sides(self) -> list[Side]:
        case = self.case
        return [
            Side(name, whose, [_account(each, name) for each in case.given(name)])
            for name, whose in SIDES.items()
            if name in case.sides or case.given(name)
        ]


def find(pk: int) -> Case:
    """A late entry is no case until its manager has signed."""
    begun = Record.objects.filter(form="dispute", standing__effect_entry__isnull=False)
    record = begun.filter(pk=pk).first()
    if record is None:
        raise Http404("No dispute has this id.")
    return case_of(record)


def dossier_of(case: Case) -> Dossier:
    theirs = Q(pk=case.record.pk)
    for model in (DisputeNote, DisputeDecision, DisputeEscalation):
        theirs |= Q(pk__in=model._default_manager.filter(dispute=case.record).values("record"))
    cited = Q(pk__in=DisputeNote.objects.filter(dispute=case.record).values("payout_check"))
    contents = contents_of(Record.objects.filter(theirs | cited).order_by("pk"))
    standing = DisputeStanding.objects.get(dispute=case.record)
    return Dossier(
        case,
        standing.waiting_for,
        standing.due_at,
        events=[_event(case, each) for each in contents if each.record.form.startswith("dispute")],
        checks=[each for each in contents if not each.record.form.startswith("dispute")],
        warnings=_warnings(case),
    )


def _account(given: Particulars, name: str) -> tuple[str, Record]:
    return getattr(given, name), given.record


def _event(case: Case, content: Content) -> Event:
    said = content.record.summary.removeprefix(f"{case}: ")
    lead = {"dispute": "Opened: ", "dispute_note": "Added: ", "dispute_decision": "Decided: "}
    text = f"{lead.get(content.record.form, '')}{said[0].lower()}{said[1:]}"
    facts = [
        (fact.label.removesuffix("'s name at the time"), fact.text)
        for fact in content.facts
        if (fact.own and fact.name not in _NOT_IN_THE_TRAIL) or fact.name in ("amount", "paper_number")
    ]
    return Event(content, f"{text[0].upper()}{text[1:]}", facts)


def _warnings(case: Case) -> list[str]:
    found = [players.warning(case.player)] if case.player else []
    if case.check and (then := rules_at(case.table, case.arose_at)) and case.check.rules_id != then.row.pk:
        found.append(
            f"{case.check.record} used other rules or limits than {case.table} had when this dispute arose."
        )
    return [text for text in found if text]
