"""Reading the incident book."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, QuerySet

from casino.house.models import Shift, Staff
from casino.records.models import in_effect
from casino.records.record_types import readable_by
from tables.logbook.kinds import Cause, Error, Kind
from tables.logbook.models import Incident
from tables.logbook.record_types import IncidentType


@dataclass(frozen=True)
class Reported:
    """An incident in a report. All its text was fixed when it was written."""

    record: int
    label: str
    at: datetime
    table: str
    kind: str
    kind_label: str
    # The cause of a no-spin, or the procedure error.
    detail: str
    # The number of the member of staff that it is about. A name may change.
    staff: str
    account: str
    summary: str
    author: str


@dataclass(frozen=True)
class Tally:
    name: str
    count: int
    # Its causes or errors, the commonest first.
    parts: Sequence[tuple[str, int]]


def incidents(staff: Staff) -> QuerySet[Incident]:
    """Those that this person may read, void ones included."""
    found = Incident.objects.filter(record__audience__in=readable_by(staff))
    record = ("record__standing", "record__table", "record__shift__day")
    return found.select_related(*record, "pit", "staff", "player")


def in_shifts(shifts: Sequence[Shift], as_of: int | None = None) -> QuerySet[Incident]:
    """In effect, and never those made in confidence."""
    found = Incident.objects.filter(
        in_effect(as_of, through="record"), record__audience=IncidentType.code, record__shift__in=shifts
    )
    return found.select_related("record__table", "staff").order_by("record__happened_at", "pk")


def in_report(shifts: Sequence[Shift], *, as_of: int) -> list[Reported]:
    return [
        Reported(
            record=each.pk,
            label=each.record.label,
            at=each.record.happened_at,
            table=each.record.table.name if each.record.table else "",
            kind=each.kind,
            kind_label=each.get_kind_display(),
            detail=each.detail,
            staff=each.staff.number if each.staff else "",
            account=each.account,
            summary=each.record.summary,
            author=each.record.author_name,
        )
        for each in in_shifts(shifts, as_of)
    ]


def errors_by_dealer(found: QuerySet[Incident]) -> list[Tally]:
    rows = _counted(found, Kind.DEALER_ERROR, "staff__name", "staff__number", "error")
    return _tallies([(f"{name} ({number})", Error(error).label, n) for name, number, error, n in rows])


def no_spins_by_table(found: QuerySet[Incident]) -> list[Tally]:
    rows = _counted(found, Kind.NO_SPIN, "record__table__name", "cause")
    return _tallies([(table, Cause(cause).label, n) for table, cause, n in rows])


def _counted(found: QuerySet[Incident], kind: str, *by: str) -> list[tuple[Any, ...]]:
    standing = found.filter(in_effect(through="record"), kind=kind)
    return list(standing.order_by(*by).values_list(*by).annotate(Count("pk")))


def _tallies(rows: Sequence[tuple[str, str, int]]) -> list[Tally]:
    parts: dict[str, Counter[str]] = {}
    for name, part, count in rows:
        parts.setdefault(name, Counter())[part] = count
    found = [Tally(name, own.total(), own.most_common()) for name, own in parts.items()]
    return sorted(found, key=lambda tally: -tally.count)
