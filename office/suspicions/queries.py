"""The register of suspicious activity. An entry that is closed to someone is not found."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.db.models import QuerySet

from casino.house.models import Staff
from casino.house.queries import active_staff
from casino.house.roles import COMPLIANCE
from casino.records.content import Content, contents_of
from casino.records.models import Record
from casino.records.record_types import closed_to
from casino.refusals import Refused
from office.suspicions.models import Suspicion, SuspicionDecision
from surveillance.cases.models import Subject
from surveillance.cases.queries.cases import linked_on, subjects_on


class NoSuchReport(Refused):
    status = 404
    code = "not_found"


def officers() -> list[Staff]:
    return [staff for staff in active_staff() if staff.holds(COMPLIANCE)]


def suspicions_for(staff: Staff) -> QuerySet[Suspicion]:
    found = Suspicion.objects.select_related("record", "standing")
    return found.exclude(pk__in=closed_to(staff)) if staff.holds(COMPLIANCE) else found.none()


def undecided(staff: Staff) -> QuerySet[Suspicion]:
    """The soonest due first."""
    return suspicions_for(staff).filter(standing__due_on__gte=date.min).order_by("standing__due_on", "pk")


def find_suspicion(staff: Staff, key: int) -> Suspicion:
    if found := suspicions_for(staff).filter(pk=key).first():
        return found
    raise NoSuchReport("There is no such report. Choose one under Suspicious activity.", field="suspicion")


def records_of(suspicion: int) -> list[int]:
    return sorted(
        [suspicion, *SuspicionDecision.objects.filter(suspicion=suspicion).values_list("pk", flat=True)]
    )


@dataclass(frozen=True)
class SuspicionFile:
    suspicion: Suspicion
    # The report and then each decision.
    contents: Sequence[Content]
    subjects: Sequence[Subject]
    linked: Sequence[Record]


def suspicion_file(viewer: Staff, key: int) -> SuspicionFile:
    """Inside a snapshot."""
    found, keys = find_suspicion(viewer, key), records_of(key)
    contents = contents_of(Record(pk=each) for each in keys)
    return SuspicionFile(found, contents, subjects_on(keys), linked_on(keys, viewer))
