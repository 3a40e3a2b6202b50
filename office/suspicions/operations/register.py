"""Anyone reports suspicious activity, and a compliance officer decides what becomes of it."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from django.utils.text import get_text_list

from casino.house.models import House, Staff
from casino.house.queries import active_staff
from casino.house.roles import CASINO_MANAGERS, COMPLIANCE, WORKERS
from casino.records import journal, levels, notices
from casino.records.issuing import NO_SHIFT, issue, require_text
from casino.records.models import Record
from casino.records.operations import OperationContext, Signer, operation
from casino.records.players import Someone
from casino.records.record_types import closed_to
from casino.refusals import Forbidden, Invalid
from office.suspicions import queries
from office.suspicions.models import ENDINGS, Outcome, Suspicion, SuspicionDecision, SuspicionStanding
from office.suspicions.record_types import SuspicionDecisionType, SuspicionType
from surveillance.cases.operations import close_to_subjects, linked_lines, subject_lines

# A starting point, which a decision can change.
DAYS_TO_DECIDE = 30


@operation(WORKERS, is_closed=True)
def report_suspicion(
    ctx: OperationContext,
    *,
    grounds: str,
    signer: Signer,
    player: Someone | None = None,
    staff: Sequence[Staff] = (),
    forms: Sequence[Record] = (),
    noticed_on: date | None = None,
) -> Record:
    """Its writer gets a receipt, and cannot read it again."""
    noticed_on = _check_past(noticed_on, ctx.now, field="noticed_on")
    body = Suspicion(noticed_on=noticed_on, due_on=noticed_on + timedelta(days=DAYS_TO_DECIDE))
    body.grounds = require_text(grounds, "Say what you saw, and why it is suspicious.", field="grounds")
    subjects = subject_lines(staff, player)
    record = issue(
        ctx,
        SuspicionType,
        NO_SHIFT,
        summary=f"About {get_text_list(list(map(str, subjects)), 'and') or 'nobody named'}",
        body=body,
        lines=[*subjects, *linked_lines(ctx.by, forms)],
        signer=signer,
    )
    journal.add(SuspicionStanding(suspicion=body, due_on=body.due_on))
    close_to_subjects([record.pk])
    _tell(record, but=staff)
    return record


def _check_past(day: date | None, now: datetime, *, field: str) -> date:
    today = House.get().date_at(now)
    if day and day > today:
        raise Invalid("That day is still to come.", field=field)
    return day or today


def _tell(record: Record, *, but: Sequence[Staff]) -> None:
    """Each by name, since an alert to a role would reach a subject who holds it."""
    officers = [each for each in queries.officers() if each not in but]
    for officer in officers:
        notices.alert(levels.SUSPICION, "Suspicious activity has been reported.", to=officer, record=record)
    for person in () if officers else active_staff():
        if person.holds(CASINO_MANAGERS) and person not in but:
            text = "No compliance officer can read a waiting report. Give someone new that role in Set-up."
            notices.alert(levels.SUSPICION, text, to=person)


@operation(COMPLIANCE, is_closed=True)
def decide_on_suspicion(
    ctx: OperationContext,
    *,
    suspicion: int,
    outcome: str,
    reasons: str,
    signer: Signer,
    reference: str = "",
    filed_on: date | None = None,
    due_on: date | None = None,
    player: Someone | None = None,
    staff: Sequence[Staff] = (),
    forms: Sequence[Record] = (),
) -> Record:
    """The latest stands. Pitbook sends nothing to any authority."""
    found, reference = queries.find_suspicion(ctx.by, suspicion), reference.strip()
    if suspicion in closed_to(signer.staff) or {ctx.by, signer.staff} & set(staff):
        raise Forbidden(
            "A report is closed to its subjects, so none of them can decide on it.", field="signer"
        )
    is_reported = Outcome(outcome) == Outcome.REPORTED
    if is_reported != bool(reference) or (filed_on and not is_reported):
        raise Invalid("Give the authority's reference once it is reported, and only then.", field="reference")
    if due_on and outcome in ENDINGS:
        raise Invalid("This decision ends it, so it has no deadline.", field="due_on")
    body = SuspicionDecision(suspicion=found.record, outcome=outcome, reference=reference, due_on=due_on)
    body.reasons = require_text(reasons, "Give your reasons.", field="reasons")
    body.filed_on = _check_past(filed_on, ctx.now, field="filed_on") if is_reported else None
    record = issue(
        ctx,
        SuspicionDecisionType,
        NO_SHIFT,
        summary=f"{found.record}: {body.get_outcome_display().lower()}",
        body=body,
        lines=[*subject_lines(staff, player), *linked_lines(ctx.by, forms)],
        signer=signer,
    )
    standing = found.standing
    deadline = None if outcome in ENDINGS else due_on or standing.due_on or found.due_on
    journal.put(standing, outcome=outcome, due_on=deadline, reference=reference or standing.reference)
    close_to_subjects(queries.records_of(suspicion))
    for alert in notices.open_notices().filter(kind=levels.SUSPICION, record=found.record):
        notices.end(alert, by=signer.staff)
    return record
