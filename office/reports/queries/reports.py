"""The one report from which the page, the PDF, the spreadsheets and the JSON are all made."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q

from casino.house.models import Day, House, Shift
from casino.house.queries import first_day
from casino.house.roles import OVERSIGHT
from casino.records import journal
from casino.records.models import JournalEntry, Revision
from floats.rates.queries import Converted, Figures, converted
from floats.results.queries.days import Results, results
from floats.results.queries.hours import in_report
from office.books.queries import Proof, proof_of
from office.days.models import Handover, SignOff
from office.reports.queries import days, records
from office.reports.queries.days import Calendar, NoSuchReport, ReportedException
from office.reports.queries.records import ClickerTotal, RecordSnapshot
from office.reports.queries.results import Hold, holds
from office.reports.sections import (
    ADJUSTMENTS,
    BREAK_OVERRIDES,
    COLOURS_SHORT,
    DISPUTES,
    HOURLY,
    INCIDENTS,
    PLAYERS,
    PitSections,
    Row,
    Section,
)
from surveillance.audit.queries.errors import Breakdown, error_changes, payout_errors
from tables.breaks.queries import who_was_where as breaks
from tables.colours import queries as colours
from tables.disputes.queries import reports as disputes
from tables.logbook import queries as logbook
from tables.players.queries import activity as players

ANNEX_READERS = OVERSIGHT
MANAGERS_EDITION = "managers"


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
    converted: Converted | None
    # Only for a whole day, with the books open.
    proof: Proof | None
    pit: PitSections
    # The handovers, the sign-off, and the correction that made this revision.
    signed: Sequence[RecordSnapshot]

    @property
    def provisional(self) -> bool:
        return self.revision is None

    @property
    def title(self) -> str:
        return f"{self.shift.name} shift report" if self.shift else "Day report"


@dataclass(frozen=True)
class Report(Summary):
    exceptions: Sequence[ReportedException]
    holds: Sequence[Hold]
    # False only for a revision that was made before reports took in imported results.
    with_imports: bool
    # Other pages count its day in the month to date: it is signed off, or the next has started.
    is_finished: bool
    clicker: Sequence[ClickerTotal]
    records: Sequence[RecordSnapshot]


@dataclass(frozen=True)
class Annex:
    """The payout errors that the managers' edition adds to the report that pit bosses read.

    Errors are often confirmed days after a sign-off, and a new revision would tell the pit of them. So
    annexes are numbered apart: each journal entry that changes a day's errors makes the next.
    """

    # 0, with no anchor, until the day has its first error.
    number: int
    anchor: str | None
    at: datetime | None
    breakdown: Breakdown
    # In a shift's annex: how many of the day's errors belong to no known shift.
    unplaced: int


@dataclass(frozen=True)
class ReportChoice:
    """Which report is asked for. A revision of None is the latest."""

    day: Day
    shift: Shift | None
    revision: int | None
    # Only in the managers' edition.
    annex: Annex | None = None
    # Its reader holds a till.
    blind: bool = False
    # Of a PDF: one or two pages, in place of the full edition.
    is_summary: bool = False

    @property
    def key(self) -> str:
        """It differs between any two choices that could be given different reports."""
        shift, annex = self.shift and self.shift.pk, self.annex and self.annex.number
        return f"report {self.day.pk} {shift} {self.revision} {annex} {self.blind} {self.is_summary}"

    def summary(self) -> Summary:
        return summarise(
            self.day, shift=self.shift, revision=self.revision, blind=self.blind, brief=self.is_summary
        )

    def report(self) -> Report:
        return build_report(self.day, shift=self.shift, revision=self.revision, blind=self.blind)


def summarise(
    day: Day,
    *,
    shift: Shift | None = None,
    revision: int | None = None,
    blind: bool = False,
    brief: bool = False,
) -> Summary:
    """A finished report is read at its revision's entry, and a provisional one at the journal's head.

    `blind` is for a reader who has a till to count, and leaves the proof out. `brief` leaves out the
    players and the hours, which a printed summary does not have.
    """
    with journal.snapshot(), House.remembered():
        fixed = days.find_revision(day, shift, revision)
        entry = fixed.entry if fixed else journal.head().entry
        at, digest = JournalEntry.objects.values_list("at", "hash").get(entry=entry)
        house, found = days.house_as_of(entry), results(day, shift=shift, as_of=entry)
        figures = [Figures(day.date, row.currency.pk, row.drop, row.win, row.basis) for row in found.tables]
        has_proof = shift is None and not blind
        return Summary(
            house=house,
            day=day,
            shift=shift,
            revision=fixed,
            entry=entry,
            anchor=f"{entry}:{digest}",
            at=at,
            results=found,
            converted=converted(figures, house.reporting_currency, as_of=entry),
            proof=proof_of(day.date, day.date, as_of=entry, house=house) if has_proof else None,
            pit=_pit_sections(
                house, [shift] if shift else days.reported_shifts(day), found, as_of=entry, brief=brief
            ),
            signed=_signed(day, shift, fixed, as_of=entry),
        )


def build_report(
    day: Day, *, shift: Shift | None = None, revision: int | None = None, blind: bool = False
) -> Report:
    with journal.snapshot(), House.remembered():
        summary = summarise(day, shift=shift, revision=revision, blind=blind)
        shifts, entry = [shift] if shift else days.reported_shifts(day), summary.entry
        imports_before = summary.revision.imports_before if summary.revision else first_day()
        return Report(
            **vars(summary),
            exceptions=days.acknowledged(days.exceptions(day, shift, as_of=entry), as_of=entry),
            holds=holds(day, shift, summary.results.tables, as_of=entry, imports_before=imports_before),
            with_imports=imports_before is not None,
            is_finished=day.date <= Calendar.read().finished,
            clicker=records.clicker_totals(shifts, as_of=entry),
            records=records.reported_records(shifts, as_of=entry),
        )


def annex_of(day: Day, shift: Shift | None = None, number: int | None = None) -> Annex:
    """By default the latest. Each is read at its own journal entry, and so never changes."""
    with journal.snapshot():
        entries = error_changes(day.date)
        number = len(entries) if number is None else number
        if number > len(entries):
            raise NoSuchReport(f"{day} has no annex {number}. The latest is {len(entries)}.", field="annex")
        if number == 0:
            return Annex(0, None, None, Breakdown.of([]), 0)
        entry = entries[number - 1]
        at, digest = JournalEntry.objects.values_list("at", "hash").get(entry=entry)
        found = payout_errors(day.date, day.date, as_of=entry)
    listed = [error for error in found if shift in (None, error.shift)]
    unplaced = sum(error.shift is None for error in found) if shift else 0
    return Annex(number, f"{entry}:{digest}", at, Breakdown.of(listed), unplaced)


def _signed(day: Day, shift: Shift | None, revision: Revision | None, *, as_of: int) -> list[RecordSnapshot]:
    wanted = [*SignOff.objects.filter(day=day).values_list("pk", flat=True)]
    wanted += [revision.cause_id] if revision and revision.cause_id else []
    ended = Q(record__shift=shift) if shift else Q(record__shift__day=day)
    wanted += Handover.objects.filter(ended).values_list("pk", flat=True)
    if shift:
        # A shift is also signed for by the handover that began it.
        wanted += Handover.objects.filter(into=shift).values_list("pk", flat=True)
    return records.snapshots(records.shared_records().in_effect(as_of).filter(pk__in=wanted), as_of=as_of)


def _pit_sections(
    house: House, shifts: Sequence[Shift], results: Results, *, as_of: int, brief: bool
) -> PitSections:
    marked, disputed = colours.in_report(shifts, as_of=as_of), disputes.in_report(shifts, as_of=as_of)
    hours = [] if brief else in_report(shifts, as_of=as_of, zone=house.zone).totals
    notable = [] if brief else players.in_report(shifts, as_of=as_of)
    events = [
        Section(COLOURS_SHORT, [vars(short) for short in marked.short]),
        Section(DISPUTES, [_dispute(each) for each in disputed.disputes]),
        Section(INCIDENTS, [vars(each) for each in logbook.in_report(shifts, as_of=as_of)]),
        Section(PLAYERS, [_player(each) for each in notable]),
        Section(BREAK_OVERRIDES, [vars(each) for each in breaks.in_report(shifts, as_of=as_of)]),
    ]
    sums = [{"currency": series.currency, **vars(each)} for series in hours for each in series.sums]
    return PitSections(
        Section(ADJUSTMENTS, list(_adjustments(results, marked, disputed))), events, Section(HOURLY, sums)
    )


def _adjustments(
    results: Results, marked: colours.ColoursInReport, disputed: disputes.DisputesInReport
) -> Iterator[Row]:
    paid = [
        (each.table.name, each.currency, each.dispute.label, each.amount) for each in disputed.adjustments
    ]
    paid += [
        (back.table, back.currency, back.label, -back.paid) for back in marked.returned if back.at_the_desk
    ]
    wins = {row.table.name: row.win for row in results.tables}
    for table, currency in dict.fromkeys(each[:2] for each in paid):
        own = [(cause, amount) for name, _, cause, amount in paid if name == table]
        win, total = wins.get(table, 0), sum(amount for _, amount in own)
        yield {
            "table": table,
            "currency": currency,
            "causes": ", ".join(dict.fromkeys(cause for cause, _ in own)),
            "win": win,
            "amount": total,
            "adjusted_win": None if win is None else win + total,
        }


def _dispute(found: disputes.ReportedDispute) -> Row:
    return vars(found) | {"record": found.record.pk, "label": found.record.label}


def _player(found: players.NotablePlayer) -> Row:
    about = {"player": found.person.id or None, "name": found.person, "tables": ", ".join(found.tables)}
    return vars(found) | about | {"flagged": found.flagged, "cash_log": found.cash_note}
