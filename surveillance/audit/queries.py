"""Reading logs and their findings."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Count, Exists, IntegerField, Max, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from casino.house.models import Day
from casino.house.queries import clock_day
from casino.refusals import Invalid
from surveillance.audit.models import Finding, Kind, RoundLog
from tables.payouts import queries as checks

USUAL_DAYS, MOST_DAYS = 30, 366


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


def waiting() -> QuerySet[Finding]:
    return Finding.objects.filter(status=Finding.Status.WAITING)


def logs() -> QuerySet[RoundLog]:
    """Each with the number of its findings that are `waiting`."""
    each = waiting().filter(log=OuterRef("pk")).values("log").annotate(number=Count("pk")).values("number")
    counted = Coalesce(Subquery(each, output_field=IntegerField()), 0)
    return RoundLog.objects.select_related("table", "uploaded_by").annotate(waiting=counted)


def findings() -> QuerySet[Finding]:
    return Finding.objects.select_related("table", "currency", "shift", "dealer", "decision")


def has_earlier_reading() -> Exists:
    return Exists(Finding.objects.filter(identity=OuterRef("identity"), log__lt=OuterRef("log")))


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
    saved = checks.errors(since=min(days), until=max(days)) if days else []
    labels = {(e.table.pk, e.shift.day.date, e.difference): e.record.label for e in saved}
    keys = {finding.pk: (finding.table_id, finding.day, finding.difference) for finding in found}
    return {pk: labels[key] for pk, key in keys.items() if key in labels}


def span(since: date | None, until: date | None) -> tuple[date, date]:
    """By default the last 30 gaming days."""
    until = until or Day.objects.values_list("date", flat=True).last() or clock_day(timezone.now())
    since = since or until - timedelta(days=min(USUAL_DAYS, until.toordinal()) - 1)
    if since > until:
        raise Invalid("The first day is after the last. Change them round.", field="since")
    if (until - since).days >= MOST_DAYS:
        raise Invalid(f"Choose at most {MOST_DAYS} days at a time.", field="since")
    return since, until
