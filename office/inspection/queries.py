"""What goes into an inspector's pack, and the visitors who have been let in to read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.db.models import Q, QuerySet

from casino.house.models import Day, House, Staff
from casino.house.queries import cut_over
from casino.records import journal
from casino.records import queries as records
from casino.records.models import JournalEntry, Notice, Record, Revision, Status
from casino.records.models.readers import VisitorRead
from casino.records.record_types import RECORD_TYPES, RecordType
from casino.refusals import Invalid
from casino.web.record_filters import RecordFilter
from floats.tax.models import TaxReturn
from office.reports.queries import days
from office.reports.queries.days import ReportedException
from surveillance.keys.models import Key
from surveillance.keys.queries import all_keys
from tables.licences.queries import Licensed, licensed
from tables.players.queries.cash import CashDay, reports_due

MOST_DAYS = 92
RETURNS = ("tax_return", "cash_filing")


def visitors() -> QuerySet[Staff]:
    return Staff.objects.filter(visit_ends_at__isnull=False)


def reads() -> QuerySet[VisitorRead]:
    return VisitorRead.objects.select_related("visitor")


def open_forms() -> list[RecordType]:
    """A pack is the same whoever makes it, so it holds only what a visitor may read."""
    return [each for each in RECORD_TYPES.values() if each.is_open_to_visitors]


def open_registers() -> list[str]:
    return list(records.registers(open_forms()))


class DayAnchor(NamedTuple):
    day: date
    # Of its latest report. Both are None until it is signed off.
    revision: int | None
    anchor: str | None


def day_anchors(since: date, until: date) -> list[DayAnchor]:
    begun = Day.objects.filter(date__range=(since, until))
    latest = {
        each.day_id: each for each in Revision.objects.filter(day__in=begun, shift=None).order_by("number")
    }
    hashes = dict(
        JournalEntry.objects.filter(entry__in=[r.entry for r in latest.values()]).values_list("entry", "hash")
    )
    return [
        DayAnchor(day.date, last.number, f"{last.entry}:{hashes[last.entry]}")
        if (last := latest.get(day.pk))
        else DayAnchor(day.date, None, None)
        for day in begun
    ]


class Serials(NamedTuple):
    """One kind of form, over the pack's days."""

    register: str
    form: str
    forms: int
    first: int
    last: int
    void: int
    unsigned: int


@dataclass(frozen=True)
class Pack:
    house: House
    since: date
    until: date
    at: datetime
    entry: int
    anchor: str
    # Blank for all of them.
    register: str
    days: Sequence[DayAnchor]
    serials: Sequence[Serials]
    # Each record's id, form and status, oldest first.
    listed: Sequence[tuple[int, str, str]]
    exceptions: Sequence[ReportedException]
    # The ids of the tax returns and the reports of cash.
    returns: Sequence[int]
    reports_due: Sequence[CashDay]
    keys: Sequence[Key]
    licences: Sequence[Licensed]

    @property
    def title(self) -> str:
        return f"Inspection, {self.since} to {self.until}"


def read_pack(since: date, until: date, *, register: str = "", now: datetime) -> Pack:
    """Inside a snapshot. Keys and licences are as they stand now, and their forms are in the registers."""
    if not 0 <= (until - since).days < MOST_DAYS:
        raise Invalid(
            f"Give a first day, and a last that is within {MOST_DAYS} days after it.", field="until"
        )
    if register and register not in open_registers():
        raise Invalid(f"The registers are: {'; '.join(open_registers())}.", field="register")
    readable, entry = (
        Record.objects.filter(audience__in=[each.code for each in open_forms()]),
        journal.head().entry,
    )
    of_days = RecordFilter({"since": since, "until": until}, readable).qs
    every = list(of_days.order_by("pk").values_list("pk", "form", "standing__status", "serial"))
    chosen = [
        each
        for each in every
        if register in ("", RECORD_TYPES[each[1]].register) or RECORD_TYPES[each[1]].register == "Keys"
    ]
    for_periods = TaxReturn.objects.filter(since__lte=until, until__gte=since).values_list("pk", flat=True)
    return Pack(
        house=House.get(),
        since=since,
        until=until,
        at=now,
        entry=entry,
        anchor=journal.anchor(),
        register=register,
        days=day_anchors(since, until),
        serials=_serials(every),
        listed=[each[:3] for each in chosen],
        exceptions=days.acknowledged(_exceptions(since, until), as_of=entry),
        returns=sorted({*for_periods, *(key for key, form, *_ in every if form in RETURNS)}),
        reports_due=[each for each in reports_due() if since <= each.day <= until],
        keys=list(all_keys()),
        licences=licensed(now),
    )


def _serials(every: Iterable[tuple[int, str, str, int]]) -> list[Serials]:
    by_form = defaultdict(list)
    for _, code, status, serial in every:
        by_form[RECORD_TYPES[code]].append((serial, status))
    found = []
    for form, own in by_form.items():
        statuses, ends = Counter(status for _, status in own), (min(own)[0], max(own)[0])
        found.append(
            Serials(
                form.register, form.title, len(own), *ends, statuses[Status.VOID], statuses[Status.PENDING]
            )
        )
    return sorted(found)


def _exceptions(since: date, until: date) -> QuerySet[Notice]:
    """One that was raised while no day was open goes by the clock."""
    begins, ends = (
        datetime.combine(day, cut_over(), House.get().zone) for day in (since, until + timedelta(days=1))
    )
    raised = Notice.objects.filter(is_exception=True).values("pk")
    keys = raised.filter(day__date__range=(since, until)).union(
        raised.filter(day=None, at__gte=begins, at__lt=ends)
    )
    is_open = Q(record=None) | Q(record__audience__in=[each.code for each in open_forms()])
    return Notice.objects.filter(is_open, pk__in=keys).select_related("day", "acknowledgement").order_by("pk")
