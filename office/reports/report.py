"""The one report from which the page, the PDF, the spreadsheets and the JSON are all made."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q

from casino.house.models import Day, House, Shift
from casino.house.queries import first_day
from casino.records import journal
from casino.records.models import JournalEntry, Revision
from floats.results.queries.days import Results, results
from office.days.models import Handover, SignOff
from office.reports import filed, queries
from office.reports.filed import Clicked, Filed
from office.reports.holds import Hold, holds
from office.reports.pit import InThePit, in_the_pit
from office.reports.queries import Raised
from office.results.spans import Calendar


@dataclass(frozen=True)
class Summary:
    """A day or one shift as of a journal entry: its results, and who signed for them."""

    house: House
    day: Day
    shift: Shift | None
    # None while the report is provisional.
    revision: Revision | None
    entry: int
    anchor: str
    at: datetime
    results: Results
    pit: InThePit
    # The handovers, the sign-off, and the correction that made this revision.
    signed: Sequence[Filed]

    @property
    def provisional(self) -> bool:
        return self.revision is None

    @property
    def title(self) -> str:
        return f"{self.shift.name} shift report" if self.shift else "Day report"


@dataclass(frozen=True)
class Report(Summary):
    exceptions: Sequence[Raised]
    holds: Sequence[Hold]
    # False only for a revision that was made before reports took in imported results.
    with_imports: bool
    # Other pages count its day in the month to date: it is signed off, or the next has started.
    is_finished: bool
    clicker: Sequence[Clicked]
    forms: Sequence[Filed]


def summarise(day: Day, *, shift: Shift | None = None, revision: int | None = None) -> Summary:
    """A finished report is read at its revision's entry, and a provisional one at the journal's head."""
    with journal.snapshot(), House.remembered():
        fixed = queries.find_revision(day, shift, revision)
        entry = fixed.entry if fixed else journal.head().entry
        at, digest = JournalEntry.objects.values_list("at", "hash").get(entry=entry)
        house, found = queries.house_as_of(entry), results(day, shift=shift, as_of=entry)
        return Summary(
            house=house,
            day=day,
            shift=shift,
            revision=fixed,
            entry=entry,
            anchor=f"{entry}:{digest}",
            at=at,
            results=found,
            pit=in_the_pit(house, [shift] if shift else queries.shifts_reported(day), found, as_of=entry),
            signed=_signed(day, shift, fixed, as_of=entry),
        )


def build(day: Day, *, shift: Shift | None = None, revision: int | None = None) -> Report:
    with journal.snapshot(), House.remembered():
        summary = summarise(day, shift=shift, revision=revision)
        shifts, entry = [shift] if shift else queries.shifts_reported(day), summary.entry
        imports_before = summary.revision.imports_before if summary.revision else first_day()
        return Report(
            **vars(summary),
            exceptions=queries.acknowledged(queries.exceptions(day, shift, as_of=entry), as_of=entry),
            holds=holds(day, shift, summary.results.tables, as_of=entry, imports_before=imports_before),
            with_imports=imports_before is not None,
            is_finished=day.date <= Calendar.read().finished,
            clicker=filed.clicker(shifts, as_of=entry),
            forms=filed.forms(shifts, as_of=entry),
        )


def _signed(day: Day, shift: Shift | None, revision: Revision | None, *, as_of: int) -> list[Filed]:
    wanted = [*SignOff.objects.filter(day=day).values_list("pk", flat=True)]
    wanted += [revision.cause_id] if revision and revision.cause_id else []
    ended = Q(record__shift=shift) if shift else Q(record__shift__day=day)
    # A shift is also signed for by the handover that began it.
    handovers = Handover.objects.filter(ended | Q(into=shift) if shift else ended)
    wanted += handovers.values_list("pk", flat=True)
    return filed.filed(filed.shared().in_effect(as_of).filter(pk__in=wanted), as_of=as_of)
