"""What a month's review covers besides results: exceptions, voids, set-up changes and roles."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from django.db.models import Q

from casino.house.models import House, Staff
from casino.house.queries import cut_over
from casino.house.roles import Role
from casino.records.models import Acknowledgement, JournalEntry, Notice, Record, SetupChange
from casino.records.queries import readable, readable_notices
from office.reports.figures import add_months, grouped, month_end
from office.reports.queries.days import ReportedException


@dataclass(frozen=True)
class Voided:
    record: Record
    # The void, or the correction that took its place.
    by: Record


@dataclass(frozen=True)
class Voider:
    name: str
    # Forms that this person voided or corrected, and forms of theirs that anyone did.
    made: int
    own: int


@dataclass(frozen=True)
class Controls:
    exceptions: Sequence[ReportedException]
    voids: Sequence[Voided]
    changes: Sequence[SetupChange]
    # As they were at the end of the month, or are now if it is not over.
    staff: Sequence[Staff]

    @property
    def roles(self) -> list[tuple[str, list[Staff]]]:
        return [(role.label, [person for person in self.staff if role in person.roles]) for role in Role]

    @property
    def voiders(self) -> list[Voider]:
        """Most voids first."""
        made = grouped(self.voids, lambda void: void.by.author_id)
        own = grouped(self.voids, lambda void: void.record.author_id)
        names = {r.author_id: r.author_name for void in self.voids for r in (void.record, void.by)}
        found = [Voider(name, len(made.get(pk, [])), len(own.get(pk, []))) for pk, name in names.items()]
        return sorted(found, key=lambda voider: (-voider.made, -voider.own, voider.name))


def controls(month: date, reader: Staff) -> Controls:
    """An exception belongs to its gaming day. All else belongs to the month in which it was done."""
    zone, clock = House.get().zone, cut_over()
    start, end = (datetime.combine(first, clock, zone) for first in (month, add_months(month, 1)))
    in_month = Q(day__date__range=(month, month_end(month))) | Q(day=None, at__gte=start, at__lt=end)
    notices = readable_notices(reader).filter(in_month, is_exception=True)
    ended = Acknowledgement.objects.filter(notice__in=notices).in_bulk()
    raised: Sequence[Notice] = list(notices.select_related("day").order_by("pk"))
    voided = readable(reader).filter(
        standing__voided_by__recorded_at__gte=start, standing__voided_by__recorded_at__lt=end
    )
    return Controls(
        exceptions=[ReportedException(notice, ended.get(notice.pk)) for notice in raised],
        voids=[
            Voided(record, record.standing.voided_by)
            for record in voided.select_related("standing__voided_by__standing").order_by(
                "standing__void_entry", "pk"
            )
            if record.standing.voided_by
        ],
        changes=list(SetupChange.objects.filter(at__gte=start, at__lt=end).order_by("pk")),
        staff=staff_before(end),
    )


def staff_before(moment: datetime) -> list[Staff]:
    """Unsaved copies of those who worked here then, replayed from the journal."""
    table = Staff._meta.db_table
    changes = JournalEntry.objects.filter(
        entry__in=SetupChange.objects.filter(at__lt=moment).values("entry"), text__contains=f'["{table}",'
    )
    people: dict[int, dict[str, Any]] = {}
    for text in changes.order_by("entry").values_list("text", flat=True):
        for written, columns, *key in json.loads(text)["writes"]:
            if written == table:
                people.setdefault(key[0] if key else columns["id"], {}).update(columns)
    return sorted((Staff(**each) for each in people.values() if each["active"]), key=lambda one: one.number)
