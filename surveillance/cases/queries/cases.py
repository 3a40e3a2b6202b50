"""Cases as someone may see them. One that is closed to them is not found, like one that does not exist."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from django.db.models import Q, QuerySet

from casino.house.models import Currency, Staff
from casino.records.content import Content, contents_of
from casino.records.models import Record
from casino.records.queries import readable
from casino.records.record_types import closed_to
from casino.refusals import Refused
from surveillance.cases.models import Case, CaseEntry, CaseStanding, Conclusion, LinkedForm, Stage, Subject
from surveillance.cases.record_types import CASE_READERS


class NoSuchCase(Refused):
    status = 404
    code = "not_found"


def cases_for(staff: Staff) -> QuerySet[Case]:
    found = Case.objects.select_related("record", "standing__owner")
    return found.exclude(pk__in=closed_to(staff)) if staff.holds(CASE_READERS) else found.none()


def open_cases(staff: Staff) -> QuerySet[Case]:
    """Oldest first."""
    return (
        cases_for(staff)
        .filter(pk__in=CaseStanding.objects.exclude(stage=Stage.CLOSED).values("case"))
        .order_by("pk")
    )


def find_case(staff: Staff, key: int) -> Case:
    if found := cases_for(staff).filter(pk=key).first():
        return found
    raise NoSuchCase("There is no such case. Choose one under Audit, Cases.", field="case")


def records_of(case: int) -> list[int]:
    """The ids of its opening, its entries and its conclusions, in order."""
    later = (
        model.objects.filter(case=case).values_list("pk", flat=True) for model in (CaseEntry, Conclusion)
    )
    return sorted([case, *chain(*later)])


def subjects_on(records: Collection[int]) -> list[Subject]:
    """Each person once."""
    found = Subject.objects.filter(record__in=records).select_related("staff", "player__merged_into")
    people: dict[object, Subject] = {}
    for each in found.order_by("pk"):
        people.setdefault(each.staff or (each.player and each.player.main) or each.person, each)
    return list(people.values())


def linked_on(records: Collection[int], viewer: Staff) -> list[Record]:
    return list(
        readable(viewer)
        .filter(pk__in=LinkedForm.objects.filter(record__in=records).values("form"))
        .order_by("pk")
    )


def cases_about(viewer: Staff, subject: Q) -> QuerySet[Case]:
    """Newest first. `subject` filters on `staff` and `player`."""
    named = list(Subject.objects.filter(subject).values_list("record", flat=True))
    added = CaseEntry.objects.filter(pk__in=named).values_list("case", flat=True)
    return cases_for(viewer).filter(pk__in=[*named, *added]).order_by("-pk")


class Loss(NamedTuple):
    currency: Currency
    # None while it is not known.
    loss: int | None
    recovered: int

    @property
    def outstanding(self) -> int | None:
        return None if self.loss is None else self.loss - self.recovered


def losses_of(case: int) -> list[Loss]:
    """In each currency, the last figures that were entered."""
    found: dict[Currency, Loss] = {}
    for entry in CaseEntry.objects.filter(case=case).select_related("record__currency").order_by("pk"):
        if currency := entry.record.currency:
            given = {name: n for name in ("loss", "recovered") if (n := getattr(entry, name)) is not None}
            found[currency] = found.get(currency, Loss(currency, None, 0))._replace(**given)
    return list(found.values())


@dataclass(frozen=True)
class CaseFile:
    """All of one case."""

    case: Case
    # Its own records, oldest first.
    contents: Sequence[Content]
    subjects: Sequence[Subject]
    linked: Sequence[Record]
    losses: Sequence[Loss]
    # None unless it is closed.
    conclusion: Conclusion | None


def case_file(viewer: Staff, key: int) -> CaseFile:
    """Inside a snapshot."""
    case, keys = find_case(viewer, key), records_of(key)
    last = Conclusion.objects.filter(case=key).select_related("record").order_by("pk").last()
    return CaseFile(
        case,
        contents_of(Record(pk=each) for each in keys),
        subjects_on(keys),
        linked_on(keys, viewer),
        losses_of(key),
        last if case.standing.stage == Stage.CLOSED else None,
    )
