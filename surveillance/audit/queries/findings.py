"""Logs, their findings, and what was decided about them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby

from django.db.models import Count, Exists, IntegerField, Max, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from surveillance.audit.models import Decision, Finding, Kind, RoundLog
from tables.payouts import queries as checks

# A run that has been silent for this long is taken to be dead. Opening a workbook may take most of it.
SILENCE = timedelta(seconds=60)


def round_logs() -> QuerySet[RoundLog]:
    """Each with the number of its findings that are `waiting`."""
    each = waiting().filter(log=OuterRef("pk")).values("log").annotate(number=Count("pk")).values("number")
    counted = Coalesce(Subquery(each, output_field=IntegerField()), 0)
    return RoundLog.objects.select_related("table", "uploaded_by").annotate(waiting=counted)


def uncompared_logs() -> QuerySet[RoundLog]:
    """Audited before logs were compared with each other."""
    return RoundLog.objects.filter(stage=RoundLog.Stage.AUDITED, covers__isnull=True).order_by("pk")


def due_logs() -> QuerySet[RoundLog]:
    """Those that are queued, and those whose run has died."""
    now = timezone.now()
    silent = Q(alive_at__lt=now - SILENCE) | Q(alive_at__gt=now + SILENCE)
    abandoned = Q(stage=RoundLog.Stage.AUDITING) & silent
    return RoundLog.objects.filter(Q(stage=RoundLog.Stage.QUEUED) | abandoned).order_by("pk")


def findings() -> QuerySet[Finding]:
    return Finding.objects.select_related("table", "currency", "shift", "dealer", "decision")


def waiting() -> QuerySet[Finding]:
    return Finding.objects.filter(status=Finding.Status.WAITING)


def status_counts(log: RoundLog) -> dict[str, int]:
    return dict(log.findings.values_list("status").annotate(Count("pk")).order_by())


@dataclass(frozen=True)
class Queue:
    """A log's findings that wait, by kind."""

    log_id: int
    name: str
    kinds: dict[str, int]

    @property
    def size(self) -> int:
        return sum(self.kinds.values())

    @property
    def in_words(self) -> str:
        words = {kind: "now correct" if kind == Kind.CORRECT else kind for kind in Kind.values}
        return ", ".join(f"{self.kinds[kind]:,} {words[kind]}" for kind in words if kind in self.kinds)


def queues() -> list[Queue]:
    """Oldest log first."""
    found: dict[int, Queue] = {}
    counts = waiting().values_list("log", "log__name", "verdict").annotate(Count("pk")).order_by("log")
    for log_id, name, kind, count in counts:
        found.setdefault(log_id, Queue(log_id, name, {})).kinds[kind] = count
    return list(found.values())


def queue_version() -> str:
    """Findings come and go without a journal entry. This changes when they do."""
    return "-".join(map(str, waiting().aggregate(Count("pk"), Max("pk")).values()))


def checks_like(found: Sequence[Finding]) -> dict[int, str]:
    """By finding, a saved payout check of the same error at the same table on the same day."""
    days = [finding.day for finding in found if finding.day]
    saved = checks.payout_errors(since=min(days), until=max(days)) if days else []
    labels = {(e.table.pk, e.shift.day.date, e.difference): e.record.label for e in saved}
    keys = {finding.pk: (finding.table_id, finding.day, finding.difference) for finding in found}
    return {pk: labels[key] for pk, key in keys.items() if key in labels}


def has_earlier_reading() -> Exists:
    return Exists(Finding.objects.filter(identity=OuterRef("identity"), log__lt=OuterRef("log")))


def earlier_readings(finding: Finding) -> QuerySet[Finding]:
    earlier = findings().filter(identity=finding.identity, log__lt=finding.log_id)
    return earlier.select_related("log").order_by("log")


def readings_of(identities: Collection[str]) -> list[list[Finding]]:
    """For each of these bets, its findings in the order of their logs."""
    found = Finding.objects.filter(identity__in=identities).select_related("log", "currency")
    in_order = found.defer("log__notes", "log__covers").order_by("identity", "log", "pk")
    return [list(own) for _, own in groupby(in_order, lambda finding: finding.identity)]


def decisions_in_effect(readings: Sequence[Finding]) -> list[Decision]:
    """The decisions in effect that were made on these rows, oldest first."""
    if not (keys := {each.decision_id for each in readings} - {None}):
        return []
    rows = {(each.log.digest, each.line) for each in readings}
    found = Decision.objects.filter(record__in=keys).select_related("record").order_by("pk")
    return [decision for decision in found if (decision.log_digest, decision.line) in rows]


def confirmations(identities: Collection[str]) -> list[Decision]:
    return [
        d
        for own in readings_of(identities)
        for d in decisions_in_effect(own)
        if d.outcome == Decision.Outcome.CONFIRMED
    ]
