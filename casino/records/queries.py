"""Reading records and notices on someone's behalf: only what that person may see."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import reduce
from operator import or_

from django.db.models import Max, Min, OuterRef, Q, QuerySet, Subquery

from casino.house.models import Shift, Staff
from casino.house.roles import RESULT_READERS, Role
from casino.records import inbox, levels, notices, signing
from casino.records.models import Notice, Record, Standing, Status
from casino.records.models.records import make_whole
from casino.records.record_types import RECORD_TYPES, RecordType, closed_to, readable_by, record_type_of
from casino.records.slots import SignatureSlot


@dataclass(frozen=True)
class Round:
    """Records of one kind that wait for the same place, so that one PIN signs them all."""

    slot: SignatureSlot
    records: Sequence[Record]

    @property
    def title(self) -> str:
        return " and ".join(dict.fromkeys(record_type_of(record).title for record in self.records))


def readable(staff: Staff) -> QuerySet[Record]:
    return Record.objects.whole().filter(audience__in=readable_by(staff)).exclude(pk__in=closed_to(staff))


def in_readable(staff: Staff) -> Q:
    """As `readable`, for rows that have a `record`."""
    return Q(record__audience__in=readable_by(staff)) & ~Q(record__in=closed_to(staff))


def forms_for(staff: Staff) -> list[RecordType]:
    return [RECORD_TYPES[code] for code in readable_by(staff)]


def registers(forms: Sequence[RecordType]) -> dict[str, list[RecordType]]:
    """These forms by the register that lists them, in alphabetical order."""
    names = sorted({record_type.register for record_type in forms})
    return {name: [record_type for record_type in forms if record_type.register == name] for name in names}


def keys_of_days(since: date, until: date = date.max) -> range:
    """The ids from the first record in these days' shifts to the last. It reads two keys for each shift."""
    own = Record.objects.filter(shift=OuterRef("pk")).values("pk")
    first, last = (Subquery(own.order_by(order)[:1]) for order in ("pk", "-pk"))
    ends = Shift.objects.filter(day__date__range=(since, until)).aggregate(first=Min(first), last=Max(last))
    return range(ends["first"], ends["last"] + 1) if ends["first"] else range(0)


def in_gaming_days(since: date, until: date = date.max) -> Q:
    """For rows that have a `record`. Its bounds on their ids keep the database from reading other years."""
    keys = keys_of_days(since, until)
    return Q(record__shift__day__date__range=(since, until), record__gte=keys.start, record__lt=keys.stop)


def pending() -> QuerySet[Record]:
    """Found from the few pending standings, and not by walking through all records."""
    waiting = Standing.objects.filter(status=Status.PENDING).values("record")
    return Record.objects.filter(pk__in=waiting).order_by("pk")


def rounds_for(staff: Staff) -> list[Round]:
    """What waits for this person's signature, oldest first."""
    found: dict[tuple[SignatureSlot, int | str], list[Record]] = defaultdict(list)
    fresh = inbox.Inbox()
    waiting = [(fresh.records[pk], slot) for pk, slot in fresh.of(staff).slots.items()]
    make_whole([record for record, _ in waiting])
    for record, slot in waiting:
        partner = record.standing.partner_id
        found[slot, min(partner, record.pk) if partner else record.form].append(record)
    most = signing.MAX_TOGETHER
    return [
        Round(slot, alike[start : start + most])
        for (slot, _), alike in found.items()
        for start in range(0, len(alike), most)
    ]


def addressed_to(staff: Staff) -> Q:
    return reduce(or_, (Q(addressee_codes__contains=role) for role in staff.roles), Q(addressee=staff))


def open_notices_for(staff: Staff) -> QuerySet[Notice]:
    """Gravest first, each with its `level`."""
    mine = levels.gravest_first(notices.open_notices().filter(addressed_to(staff)))
    return mine.select_related("record__standing", "day", "addressee")


def urgent_count(staff: Staff) -> int:
    return inbox.current().of(staff).urgent


def readable_notices(staff: Staff) -> QuerySet[Notice]:
    """Their own, and the exceptions in reports that they read. An auditor reads all but suspicions."""
    if staff.holds({Role.AUDITOR}):
        return Notice.objects.filter(
            ~Q(kind__in=[levels.SUSPICION, levels.CASH_PATTERN]) | addressed_to(staff)
        )
    mine = addressed_to(staff)
    if staff.holds(RESULT_READERS):
        mine |= Q(is_exception=True) & (Q(record=None) | Q(record__audience__in=readable_by(staff)))
    return Notice.objects.filter(mine)


def waiting_count(staff: Staff) -> int:
    return inbox.current().of(staff).total
