"""Uploading and removing a round log, and deciding on what its audit finds."""

from collections import Counter
from collections.abc import Sequence

from django.db import transaction
from django.dispatch import Signal
from django.utils.translation import ngettext

from casino.celery import queue
from casino.house.models import Day, long_date
from casino.house.roles import MANAGERS, Role, only
from casino.records import effects, notices
from casino.records.issuing import NO_SHIFT, issue, require_reason
from casino.records.models import Record
from casino.records.operations import OperationContext, Pin, Signer, operation
from casino.records.voids import check_voidable
from casino.refusals import Forbidden, Invalid, Refused
from surveillance.audit.models import Decision, Finding, FoundRow, Kind, LogFile, RoundLog
from surveillance.audit.operations import readings
from surveillance.audit.queries.findings import confirmations, has_earlier_reading
from surveillance.audit.record_types import DecisionType

# The duty manager stands in when no surveillance is on duty.
DECIDERS = only(Role.SURVEILLANCE, Role.DUTY_MANAGER)
MOST_AT_ONCE = 50
# Each is sent with `log`, before that changes, for the procedures that take something from an audited log.
pre_audit_again = Signal()
pre_remove_log = Signal()


@operation(DECIDERS)
def keep_log(ctx: OperationContext, *, log: RoundLog, content: bytes) -> RoundLog:
    if known := RoundLog.objects.filter(digest=log.digest).first():
        return known
    log.uploaded_by, log.uploaded_at = ctx.by, ctx.now
    log.save()
    LogFile.objects.create(log=log, content=content)
    _queue_audit(log)
    return log


@operation(DECIDERS, pin=Pin.RECENT)
def audit_again(ctx: OperationContext, *, log: RoundLog) -> RoundLog:
    """Decisions stand. Undecided findings are found afresh."""
    log = _reload(log)
    if not log.is_running:
        readings.delete_findings(log.findings.filter(decision=None))
        pre_audit_again.send(RoundLog, log=log)
        log.stage, log.attempts, log.percent, log.failure = RoundLog.Stage.QUEUED, 0, 0, ""
        log.counts, log.notes, log.left_out, log.alive_at = None, [], 0, ctx.now
        log.save()
        _queue_audit(log)
    return log


@operation(DECIDERS, pin=Pin.EACH_TIME)
def remove_log(ctx: OperationContext, *, log: RoundLog, reason: str) -> None:
    """For a log given the wrong table or day. Its findings go unanswered, so the removal is on record."""
    log = _reload(log)
    require_reason(reason)
    # A decision that was made on an overlapping log stays with that log's finding.
    made_here = Decision.objects.filter(record__in=log.findings.values("decision"), log_digest=log.digest)
    if decided := made_here.first():
        raise Refused(f"{decided.record} rests on this log, so it is kept. Void its decisions first.")
    waiting = log.findings.filter(status=Finding.Status.WAITING).count()
    readings.delete_findings(log.findings.all())
    notices.log_change(f"Round log {log.pk}", f"Removed {log}, with {waiting:,} waiting in it: {reason}")
    pre_remove_log.send(RoundLog, log=log)
    log.delete()


def _reload(log: RoundLog) -> RoundLog:
    if found := RoundLog.objects.filter(pk=log.pk).first():
        return found
    raise Refused(f"{log} has been removed.")


def _queue_audit(log: RoundLog) -> None:
    log_id = log.pk
    transaction.on_commit(lambda: queue("pitbook.audit_log", log_id), robust=True)


@operation(DECIDERS)
def confirm(
    ctx: OperationContext, *, findings: Sequence[Finding], reason: str, signer: Signer
) -> list[Record]:
    """One PIN confirms them all, or none. Each replaces what was confirmed of its bet before."""
    chosen = undecided(findings)
    for finding in chosen:
        check_confirmable(finding)
    records = [_decide(ctx, finding, Decision.Outcome.CONFIRMED, reason, signer) for finding in chosen]
    # The managers hear of a replacement as of any correction.
    new = [finding for finding, record in zip(chosen, records, strict=True) if not record.replaces]
    errors = Counter(finding.day for finding in new if finding.day)
    for day in Day.objects.filter(date__in=errors, signed_off__isnull=False):
        count = errors[day.date]
        many = ngettext("A payout error", "{count} payout errors", count).format(count=count)
        text = f"{many} of {day}, confirmed after its sign-off: see the managers' edition of its report."
        notices.alert("payout_error", text, to=MANAGERS)
    return records


@operation(DECIDERS)
def dismiss(
    ctx: OperationContext, *, findings: Sequence[Finding], reason: str, signer: Signer
) -> list[Record]:
    return [_decide(ctx, each, Decision.Outcome.DISMISSED, reason, signer) for each in undecided(findings)]


def undecided(findings: Sequence[Finding]) -> list[Finding]:
    """Reloads them, and refuses any that needs no decision."""
    keys = {finding.pk for finding in findings}
    if not 1 <= len(keys) <= MOST_AT_ONCE:
        raise Invalid(f"Choose from 1 to {MOST_AT_ONCE} findings.", field="findings")
    linked = ("log", "table", "currency", "decision")
    found = list(Finding.objects.filter(pk__in=keys).select_related(*linked).order_by("pk"))
    if len(found) < len(keys):
        raise Refused("The log has been audited again or removed. Choose from its findings as they are now.")
    for finding in found:
        if finding.decision:
            raise Refused(f"{finding} is already {finding.status}, by {finding.decision}. Leave it out.")
        if finding.status in (Finding.Status.REPLACED, Finding.Status.CLEARED):
            raise Refused(f"{finding} needs no decision. {finding.caution}")
    if len({finding.identity for finding in found}) < len(found):
        raise Invalid("Two of these are the same bet in different logs. Choose it once.", field="findings")
    return found


def check_confirmable(finding: Finding) -> None:
    if finding.verdict == Kind.UNREADABLE:
        raise Refused(
            f"{finding} could not be read, so it shows no error to confirm. "
            "Dismiss it, or put the row right and upload the log again."
        )


def _decide(
    ctx: OperationContext, finding: Finding, outcome: Decision.Outcome, reason: str, signer: Signer
) -> Record:
    require_reason(reason)
    is_confirmed = outcome == Decision.Outcome.CONFIRMED
    earlier = confirmations([finding.identity])
    if signer.staff.pk in {each.dealer_id for each in (finding, *earlier)}:
        raise Forbidden(f"{signer.staff} dealt that round, so someone else decides on it.", field="signer")
    replaced = [each.record for each in earlier] if is_confirmed else []
    copied = {column.attname: getattr(finding, column.attname) for column in FoundRow._meta.fields}
    where = ", ".join(filter(None, [str(finding.table or ""), long_date(finding.day) if finding.day else ""]))
    record = issue(
        ctx,
        DecisionType,
        NO_SHIFT,
        summary=f"{outcome.label}: {finding.verdict}{where and f' at {where}'}. {finding}",
        body=Decision(outcome=outcome, log_name=finding.log.name, log_digest=finding.log.digest, **copied),
        currency=finding.currency,
        amount=finding.difference if is_confirmed else None,
        reason=reason,
        replaces=replaced[-1] if replaced else None,
        signer=signer,
    )
    for double in replaced[:-1]:
        check_voidable(double)
        effects.mark_void(double, by=record)
    Finding.objects.filter(decision__in=replaced).update(decision=None)
    Finding.objects.filter(pk=finding.pk).update(decision=record)
    readings.update_statuses([finding.identity])
    return record


@operation(DECIDERS)
def separate_finding(ctx: OperationContext, *, finding: Finding, reason: str) -> None:
    """For a row that was taken for an earlier log's bet. A correct one is then no finding."""
    require_reason(reason)
    finding = require_earlier_reading(finding)
    notices.log_change(
        f"Round log {finding.log_id}", f"{finding} is not the same bet as in an earlier log: {reason}"
    )
    readings.separate(finding)


def require_earlier_reading(finding: Finding) -> Finding:
    """Reloads it, and refuses it unless an earlier log has its bet."""
    found = Finding.objects.filter(has_earlier_reading(), pk=finding.pk).select_related("log").first()
    if found is None:
        raise Refused(f"{finding} has not been matched with a bet in any earlier log.")
    return found
