"""What the floats held at a moment, and what crossed between them and the cash desk."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.db.models import F, OuterRef, Q, Subquery

from casino.records.models import PieceLine, Record, Signature, Status
from casino.records.moments import COLUMNS, Moment, in_order, with_originals
from casino.records.slots import CASHIER
from casino.rules import money
from floats.desk.models import Tray
from floats.sheets.models import Count
from floats.sheets.queries import CLOSING_SHEET, COUNTS, EXCHANGE, OPENING, SHIFT_COUNT
from floats.slips.queries import CREDIT, FILL, SLIPS
from tables.floor.models import Period

Chips = dict[int, int]
_FORMS = (*SLIPS, *COUNTS, EXCHANGE)


@dataclass(frozen=True)
class Paper:
    """A slip, a sheet or an exchange, at the moment that its chips crossed the counter or were counted."""

    form: str
    moment: Moment
    parts: dict[str, Chips] = field(default_factory=lambda: defaultdict(dict))


@dataclass(frozen=True)
class Holding:
    chips: Chips
    # False while its table is in play: these are then its last count, with the slips since.
    counted: bool


class Books:
    """The papers of some periods that are in effect, read in a few queries."""

    def __init__(self, wanted: Q) -> None:
        periods = Period.objects.filter(wanted)
        self.papers: dict[int, list[Paper]] = defaultdict(list)
        # When each slip that the table has still to sign for passed the cash desk.
        self.under_way: list[Moment] = []
        starting = Count.objects.filter(starts__in=periods.values("pk"))
        here = Q(period__in=periods.values("pk")) | Q(pk__in=starting.values("record"))
        # By audience, which has no index: the form's own would lead through every slip ever written.
        by_key = self._read(here & Q(audience__in=_FORMS))
        self.starts: dict[int, Paper] = {}
        # Each float's periods that have begun, in order.
        self.periods: dict[int, list[int]] = defaultdict(list)
        firsts = [row for row in starting.values_list("record", "starts", "float") if row[0] in by_key]
        for key, period, chip_float in in_order(firsts, lambda row: by_key[row[0]].moment):
            self.starts[period] = by_key[key]
            self.periods[chip_float].append(period)

    def _read(self, wanted: Q) -> dict[int, Paper]:
        cashier = Signature.objects.filter(record=OuterRef("pk"), place=CASHIER.code)
        rows = Record.objects.annotate(
            done=F("standing__effect_entry"),
            passed_at=Subquery(cashier.values("at")),
            passed=Subquery(cashier.values("entry")),
        ).values_list(
            *(*COLUMNS, "form", "period", "is_late", "passed", "passed_at"),
            *("period__started_at", "standing__status"),
            named=True,
        )
        found = {}
        for row, first in with_originals(rows, wanted):
            if row.form in _FORMS and row.standing__status == Status.IN_EFFECT:
                found[row.pk] = Paper(row.form, _moment(first))
                self.papers[row.period].append(found[row.pk])
            elif row.form in _FORMS and row.standing__status == Status.PENDING and row.passed:
                self.under_way.append(_moment(first))
        lines = PieceLine.objects.filter(record__in=Record.objects.filter(wanted).values("pk"))
        for key, part, value, pieces in lines.values_list("record", "part", "value", "pieces"):
            if key in found:
                found[key].parts[part][value] = pieces
        return found

    def between(self, after: Moment, until: Moment | None) -> list[Paper]:
        every = (paper for papers in self.papers.values() for paper in papers)
        return [paper for paper in every if is_between(paper.moment, after, until)]

    def periods_by(self, tray: Tray, at: Moment) -> list[int]:
        """Its float's periods that had begun by then, whenever their sheets were entered."""
        return [
            period for period in self.periods[tray.float_id] if not self.starts[period].moment.follows(at)
        ]

    def holding(self, tray: Tray, at: Moment) -> Holding:
        if not (begun := self.periods_by(tray, at)):
            return Holding({line.value: line.pieces for line in tray.par_lines.all()}, counted=True)
        papers = [paper for paper in self.papers[begun[-1]] if not paper.moment.follows(at)]
        if last := next((paper for paper in papers if paper.form in (CLOSING_SHEET, SHIFT_COUNT)), None):
            into, out = total(papers, EXCHANGE, "issued"), total(papers, EXCHANGE, "excess")
        else:
            last, into, out = self.starts[begun[-1]], total(papers, FILL), total(papers, CREDIT)
        chips = money.difference(money.combined(last.parts["chips"], into), out)
        return Holding(chips, counted=last.form == CLOSING_SHEET)

    def first_out(self, tray: Tray, *, after: Moment, until: Moment) -> Chips | None:
        """What its float was expected to hold at its first opening in that time, if it had one."""
        for start in (self.starts[period] for period in self.periods[tray.float_id]):
            if start.form == OPENING and is_between(start.moment, after, until):
                return start.parts["expected"]
        return None


def is_between(moment: Moment, after: Moment, until: Moment | None) -> bool:
    return moment.follows(after) and not (until and moment.follows(until))


def _moment(row: Any) -> Moment:
    """A form that was added afterwards with no time is taken to be from the start of its period."""
    if row.paper_number or row.form in COUNTS:
        return Moment.of(row)
    if row.is_late:
        return Moment(row.period__started_at, row.entry, row.recorded_at)
    return Moment.of(row, at=row.passed_at, entry=row.passed)


def total(papers: Iterable[Paper], form: str, part: str = "chips") -> Chips:
    return summed(paper.parts[part] for paper in papers if paper.form == form)


def summed(counts: Iterable[Mapping[int, int]]) -> Chips:
    found: Chips = defaultdict(int)
    for count in counts:
        for value, pieces in count.items():
            found[value] += pieces
    return {value: found[value] for value in sorted(found, reverse=True) if found[value]}
