"""What is waiting for anybody. Every page's header asks, so one read serves all until the next change."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, cast

from django.db.models import Count, Max, QuerySet
from django.utils.functional import SimpleLazyObject

from casino.house import rows
from casino.house.models import Staff
from casino.records import journal, levels, notices, signing
from casino.records.models import Record, Signature
from casino.records.models.records import pending_records
from casino.records.record_types import readable_by
from casino.records.slots import SignatureSlot


class Waiting(NamedTuple):
    """For one person."""

    # Each record's key, with the slot on it that is theirs.
    slots: dict[int, SignatureSlot]
    notices: int
    urgent: int
    # The key of the newest urgent notice, or 0.
    newest_urgent: int

    @property
    def total(self) -> int:
        return len(self.slots) + self.notices


class Inbox:
    def __init__(self) -> None:
        self.records = pending_records()
        self.signatures: dict[int, list[Signature]] = defaultdict(list)
        for signature in rows.where(Signature, record_id=list(self.records)):
            self.signatures[signature.record_id].append(signature)
        self.due = {pk: signing.slots_due(each, self.signatures[pk]) for pk, each in self.records.items()}
        self._notices = _open_notices()
        self._people = cast(list[Staff], SimpleLazyObject(lambda: rows.where(Staff, active=True)))
        self._known: dict[int, Waiting] = {}

    def of(self, staff: Staff) -> Waiting:
        if staff.pk not in self._known:
            self._known[staff.pk] = self._work_out(staff)
        return self._known[staff.pk]

    def _work_out(self, staff: Staff) -> Waiting:
        audiences = readable_by(staff)
        slots = {
            pk: slot
            for pk, record in self.records.items()
            if record.audience in audiences
            and (slot := _slot_for(staff, record, self.due[pk], self.signatures[pk], self._people))
        }
        theirs = [
            each
            for each in self._notices
            if each.addressee == staff.pk or not staff.roles.isdisjoint(each.addressee_codes.split())
        ]
        urgent = [each for each in theirs if each.level == levels.Level.URGENT]
        newest = max((each.newest for each in urgent), default=0)
        return Waiting(slots, sum(each.many for each in theirs), sum(each.many for each in urgent), newest)


def current() -> Inbox:
    return as_of(journal.anchor())


@lru_cache(maxsize=2)
def as_of(anchor: str) -> Inbox:
    """The anchor is only the cache key. Its records are shared, so nothing may be changed on them."""
    return Inbox()


@rows.prepared
def _open_notices() -> QuerySet[Any]:
    alike = ("addressee", "addressee_codes", "level")
    groups = levels.with_level(notices.open_notices()).order_by().values(*alike)
    counted: QuerySet[Any] = groups.annotate(many=Count("pk"), newest=Max("pk"))
    return counted.values_list(*alike, "many", "newest")


def _slot_for(
    staff: Staff,
    record: Record,
    due: Sequence[SignatureSlot],
    signatures: Sequence[Signature],
    people: Iterable[Staff],
) -> SignatureSlot | None:
    """The place that waits for this person. One where they could only stand in does not."""
    named = record.standing.named
    own = [slot for slot in due if slot.code in named or slot.is_for(staff)]
    empty = signing.vacancies(record, signatures, people) if own else None
    return next((slot for slot in own if empty and empty.is_open_to(staff, slot)), None)
