"""Finding a report, and what the house knew at the journal entry that it is fixed at."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from django.db.models import CharField, Count, Exists, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Cast, Concat

from casino.house.models import Day, House, Shift, folded, long_date
from casino.records.models import Acknowledgement, Archive, JournalEntry, Notice, Revision, SetupChange
from casino.records.notices import open_notices
from casino.refusals import Refused


class NoSuchReport(Refused):
    status = 404
    code = "not_found"


@dataclass(frozen=True)
class Raised:
    """An exception, and who had acknowledged it."""

    notice: Notice
    acknowledgement: Acknowledgement | None


def find_day(when: date | None = None) -> Day:
    """By default the last day that has been signed off."""
    if when is not None:
        if day := Day.objects.filter(date=when).first():
            return day
        latest = Day.objects.last()
        advice = f"The latest is {latest.date}." if latest else "None has been started yet."
        raise NoSuchReport(f"There is no gaming day of {long_date(when)}. {advice}", field="day")
    if day := Day.objects.exclude(signed_off=None).last():
        return day
    raise NoSuchReport("No day has been signed off yet. Name a day for its provisional report.", field="day")


def neighbours(day: Day) -> dict[str, Day | None]:
    return {
        "previous": Day.objects.filter(date__lt=day.date).last(),
        "following": Day.objects.filter(date__gt=day.date).first(),
    }


def shifts_reported(day: Day) -> list[Shift]:
    """With those of any day that was withdrawn into it, where incidents and the like have stayed."""
    withdrawn = Shift.objects.filter(day__date=day.date, day__withdrawn__isnull=False)
    return [*shifts_of(day), *withdrawn.select_related("day").order_by("pk")]


def shifts_of(day: Day) -> list[Shift]:
    return list(day.shifts.order_by("position"))


def find_shift(day: Day, name: str | None) -> Shift | None:
    """With no name, None: the whole day."""
    if not name:
        return None
    shifts = shifts_of(day)
    for shift in sorted(shifts, key=lambda shift: shift.name != name):
        if folded(shift.name) == folded(name):
            return shift
    names = ", ".join(shift.name for shift in shifts)
    raise NoSuchReport(f"{day} has no shift called “{name[:40]}”. It has: {names}.", field="shift")


def revisions(day: Day, shift: Shift | None) -> QuerySet[Revision]:
    """Newest first."""
    return Revision.objects.filter(day=day, shift=shift).select_related("cause").order_by("-number")


def every_revision() -> QuerySet[Revision]:
    """Each with its `anchor`, the time `at` which it was made, and whether it is `archived`."""
    entry = JournalEntry.objects.filter(entry=OuterRef("entry"))
    return Revision.objects.select_related("day", "shift").annotate(
        anchor=Concat(Cast("entry", CharField()), Value(":"), Subquery(entry.values("hash"))),
        at=Subquery(entry.values("at")),
        archived=Exists(Archive.objects.filter(revision=OuterRef("pk"))),
    )


def find_revision(day: Day, shift: Shift | None, number: int | None) -> Revision | None:
    """By default the latest, which is None while the report is provisional."""
    made = list(revisions(day, shift))
    if number is None:
        return made[0] if made else None
    for revision in made:
        if revision.number == number:
            return revision
    advice = f"The latest is {made[0].number}." if made else "It is provisional until the day is signed off."
    raise NoSuchReport(f"The report of {shift or day} has no revision {number}. {advice}", field="revision")


def exceptions(day: Day, shift: Shift | None, *, as_of: int) -> QuerySet[Notice]:
    """In the order in which they were raised."""
    notices = Notice.objects.filter(day=day, is_exception=True, entry__lte=as_of)
    if shift:
        notices = notices.filter(shift=shift)
    return notices.select_related("shift", "record", "acknowledgement").order_by("pk")


def acknowledged(notices: Iterable[Notice], *, as_of: int) -> list[Raised]:
    ends = ((notice, getattr(notice, "acknowledgement", None)) for notice in notices)
    return [Raised(notice, end if end and end.entry <= as_of else None) for notice, end in ends]


def open_exceptions_by_day(days: Sequence[Day]) -> dict[int, int]:
    found = open_notices().filter(is_exception=True, day__in=days).order_by()
    return dict(found.values_list("day").annotate(Count("pk")))


def house_as_of(entry: int) -> House:
    """A copy of the house with the name, clock, number format and paper that the journal gave it then."""
    house, table = House.objects.get(), House._meta.db_table
    changes = JournalEntry.objects.filter(
        entry__in=SetupChange.objects.values("entry"), text__contains=f'["{table}",'
    )
    if changes.filter(entry__gt=entry).exists():
        for text in changes.filter(entry__lte=entry).order_by("entry").values_list("text", flat=True):
            for written, columns, *_ in json.loads(text)["writes"]:
                if written == table:
                    vars(house).update(columns)
    return house
