"""Opening a case, adding to it and concluding it, and saying why an alarm needs none.

Each record is closed to the case's subjects in the entry that writes it.
"""

from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal

from casino.house.models import Currency, Staff
from casino.house.queries import minor
from casino.house.roles import in_words
from casino.records import journal, notices, players, readers
from casino.records.issuing import NO_SHIFT, issue, require_reason, require_text
from casino.records.models import Notice, Record
from casino.records.operations import OperationContext, Signer, operation
from casino.records.players import Someone
from casino.records.record_types import check_may_refer_to, closed_to
from casino.refusals import Forbidden, Invalid, Refused
from surveillance.cases.models import (
    AlarmReason,
    Case,
    CaseEntry,
    CaseStanding,
    Conclusion,
    LinkedForm,
    Stage,
    Subject,
)
from surveillance.cases.queries import alarms, cases
from surveillance.cases.record_types import (
    CASE_KEEPERS,
    AlarmReasonType,
    CaseEntryType,
    CaseType,
    ConclusionType,
)
from tables.logbook.operations import shortened


def subject_lines(staff: Iterable[Staff], player: Someone | None) -> list[Subject]:
    """A new player is kept as words. To add them to the book would tell the pit."""
    known, words = players.without_listing(player)
    named = [Subject(player=known, person=words)] if known or words else []
    return [*(Subject(staff=each) for each in dict.fromkeys(staff)), *named]


def linked_lines(by: Staff, forms: Iterable[Record]) -> list[LinkedForm]:
    for form in forms:
        check_may_refer_to(by, form, field="forms")
    return [LinkedForm(form=form) for form in dict.fromkeys(forms)]


def close_to_subjects(records: Collection[int]) -> None:
    readers.close(records, to=[each.staff_id for each in cases.subjects_on(records) if each.staff_id])


@operation(CASE_KEEPERS, is_closed=True)
def open_case(
    ctx: OperationContext,
    *,
    title: str,
    account: str,
    owner: Staff | None = None,
    staff: Sequence[Staff] = (),
    player: Someone | None = None,
    forms: Sequence[Record] = (),
    alarm: Notice | None = None,
) -> Record:
    """By default, whoever opens it owns it."""
    body = Case(owner=owner or ctx.by, alarm=alarm)
    body.title = " ".join(require_text(title, "Give it a title.", field="title").split())
    body.account = require_text(account, "Say what is suspected.", field="account")
    subjects = _with_the_pair(ctx, alarm, subject_lines(staff, player))
    _check_outsiders(ctx.by, body.owner, subjects)
    lines = [*subjects, *linked_lines(ctx.by, forms)]
    record = issue(ctx, CaseType, NO_SHIFT, summary=body.title, body=body, lines=lines)
    journal.add(CaseStanding(case=body, stage=Stage.OPEN, owner=body.owner))
    close_to_subjects([record.pk])
    return record


@operation(CASE_KEEPERS, is_closed=True)
def add_to_case(
    ctx: OperationContext,
    *,
    case: int,
    note: str = "",
    status: str = "",
    owner: Staff | None = None,
    staff: Sequence[Staff] = (),
    player: Someone | None = None,
    forms: Sequence[Record] = (),
    currency: Currency | None = None,
    loss: Decimal | None = None,
    recovered: Decimal | None = None,
    alarm: Notice | None = None,
) -> Record:
    """With a `status`, a closed case is opened again. Money can be recovered while it stays closed."""
    opened, figures = cases.find_case(ctx.by, case), _figures(currency, loss=loss, recovered=recovered)
    subjects, standing = _with_the_pair(ctx, alarm, subject_lines(staff, player)), opened.standing
    if status == Stage.CLOSED:
        raise Invalid("A case is closed by signing its conclusion.", field="status")
    if (
        standing.stage == Stage.CLOSED
        and not status
        and (owner or subjects or forms or alarm or "loss" in figures)
    ):
        raise Refused(
            f"{opened.record} is closed. Give it a new status, which opens it again.", field="status"
        )
    if not (note.strip() or status or owner or subjects or forms or figures or alarm):
        raise Invalid("Write a note, or change something.", field="note")
    if owner or subjects:
        _check_outsiders(
            ctx.by, owner or standing.owner, [*cases.subjects_on(cases.records_of(case)), *subjects]
        )
    body = CaseEntry(
        case=opened.record,
        note=note.strip(),
        stage=status and Stage(status),
        owner=owner,
        alarm=alarm,
        **figures,
    )
    record = issue(
        ctx,
        CaseEntryType,
        NO_SHIFT,
        summary=f"On {opened.record}{f': {shortened(note)}' if note.strip() else ''}",
        body=body,
        lines=[*subjects, *linked_lines(ctx.by, forms)],
        currency=currency if figures else None,
    )
    journal.put(standing, stage=status or standing.stage, owner=owner or standing.owner)
    close_to_subjects(cases.records_of(case))
    return record


def _figures(currency: Currency | None, **given: Decimal | None) -> dict[str, int]:
    if not (amounts := {name: amount for name, amount in given.items() if amount is not None}):
        return {}
    if currency is None:
        raise Invalid("Choose the currency.", field="currency")
    return {name: minor(amount, currency, field=name) for name, amount in amounts.items()}


def _with_the_pair(ctx: OperationContext, alarm: Notice | None, subjects: list[Subject]) -> list[Subject]:
    """End the alarm. The two that it is about are subjects."""
    pair = _end_alarm(ctx.by, alarm).pair if alarm else None
    both = subject_lines([pair.dealer], pair.player) if pair else []
    return list({(each.staff, each.player, each.person): each for each in (*both, *subjects)}.values())


def _end_alarm(by: Staff, notice: Notice) -> alarms.Alarm:
    alarm = alarms.find_alarm(by, notice)
    if notice.standing.is_open:
        notices.end(notice, by=by)
    return alarm


def _check_outsiders(by: Staff, owner: Staff, subjects: Iterable[Subject]) -> None:
    named = {each.staff for each in subjects}
    if by in named:
        raise Refused(
            "A case is closed to its subjects, so you cannot be one. Ask someone else to add you.",
            field="staff",
        )
    if owner in named:
        raise Refused(
            f"{owner} cannot both own the case and be its subject. Choose another owner.", field="owner"
        )
    if not owner.holds(CASE_KEEPERS):
        raise Invalid(
            f"A case's owner is the {in_words(CASE_KEEPERS)}, and {owner} is neither.", field="owner"
        )


@operation(CASE_KEEPERS, is_closed=True)
def conclude_case(
    ctx: OperationContext, *, case: int, outcome: str, conclusion: str, signer: Signer
) -> Record:
    opened = check_open(cases.find_case(ctx.by, case))
    if case in closed_to(signer.staff):
        raise Forbidden(
            f"{signer.staff} is a subject of {opened.record}, and cannot sign it.", field="signer"
        )
    body = Conclusion(case=opened.record, outcome=Conclusion.Outcome(outcome))
    body.conclusion = require_text(conclusion, "Say what was found, and what was done.", field="conclusion")
    summary = f"{opened.record} is closed: {body.get_outcome_display().lower()}"
    record = issue(ctx, ConclusionType, NO_SHIFT, summary=summary, body=body, signer=signer)
    journal.put(opened.standing, stage=Stage.CLOSED)
    close_to_subjects(cases.records_of(case))
    return record


def check_open(case: Case) -> Case:
    if case.standing.stage == Stage.CLOSED:
        raise Refused(f"{case.record} is already closed. An entry with a new status opens it again.")
    return case


@operation(CASE_KEEPERS, is_closed=True)
def explain_alarm(ctx: OperationContext, *, alarm: Notice, reason: str, signer: Signer) -> Record:
    require_reason(reason)
    alarms.find_alarm(ctx.by, alarm)
    ended = _end_alarm(signer.staff, alarm)
    body, summary = AlarmReason(alarm=alarm), f"{ended.title}: no case is needed"
    record = issue(ctx, AlarmReasonType, NO_SHIFT, summary=summary, body=body, reason=reason, signer=signer)
    readers.close([record.pk], to=[ended.pair.dealer_id] if ended.pair else [])
    return record
