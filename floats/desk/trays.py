"""What the floats held at a moment, and what crossed between them and the cash desk."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, cast

from django.db.models import OuterRef, Q, QuerySet, Subquery

from casino.records.models import PieceLine, Record, Signature, Status
from casino.records.places import CASHIER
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
    at: datetime
    parts: dict[str, Chips] = field(default_factory=lambda: defaultdict(dict))


@dataclass(frozen=True)
class Holding:
    chips: Chips
    # False while its table is in play: these are then its last count, with the slips since.
    counted: bool


class Books:
    """The papers of some periods that are in effect, read in four queries."""

    def __init__(self, wanted: Q) -> None:
        periods = Period.objects.filter(wanted)
        self.periods: dict[int, list[int]] = defaultdict(list)
        for period, chip_float in periods.order_by("pk").values_list("pk", "float"):
            self.periods[chip_float].append(period)
        self.papers: dict[int, list[Paper]] = defaultdict(list)
        # When each slip that the table has still to sign for passed the cash desk.
        self.under_way: list[datetime] = []
        starting = Count.objects.filter(starts__in=periods.values("pk"))
        here = Q(period__in=periods.values("pk")) | Q(pk__in=starting.values("record"))
        # By audience, which has no index: the form's own would lead through every slip ever written.
        by_key = self._read(Record.objects.filter(here, audience__in=_FORMS))
        self.starts = {
            period: by_key[key] for key, period in starting.values_list("record", "starts") if key in by_key
        }

    def _read(self, records: QuerySet[Record]) -> dict[int, Paper]:
        cashier = Signature.objects.filter(record=OuterRef("pk"), place=CASHIER.code).values("at")
        columns = records.annotate(passed=Subquery(cashier)).values(
            *("pk", "form", "period", "happened_at", "paper_number", "is_late", "replaces"),
            *("passed", "period__started_at", "standing__status", "standing__effect_entry"),
        )
        rows = {row["pk"]: row for row in columns if row["form"] in _FORMS}
        found = {}
        for key, row in rows.items():
            if row["standing__status"] == Status.IN_EFFECT:
                found[key] = Paper(row["form"], _moment(row, rows))
                self.papers[row["period"]].append(found[key])
            elif row["standing__status"] == Status.PENDING and row["passed"]:
                self.under_way.append(_moment(row, rows))
        lines = PieceLine.objects.filter(record__in=records.values("pk"))
        for key, part, value, pieces in lines.values_list("record", "part", "value", "pieces"):
            if key in found:
                found[key].parts[part][value] = pieces
        return found

    def between(self, after: datetime, until: datetime | None) -> list[Paper]:
        every = (paper for papers in self.papers.values() for paper in papers)
        return [paper for paper in every if after < paper.at and (until is None or paper.at <= until)]

    def holding(self, tray: Tray, at: datetime) -> Holding:
        if tray.period_id is None:
            return Holding({line.value: line.pieces for line in tray.par_lines.all()}, counted=True)
        papers = [paper for paper in self.papers[tray.period_id] if paper.at <= at]
        if last := next((paper for paper in papers if paper.form in (CLOSING_SHEET, SHIFT_COUNT)), None):
            into, out = total(papers, EXCHANGE, "issued"), total(papers, EXCHANGE, "excess")
        else:
            last, into, out = self.starts[tray.period_id], total(papers, FILL), total(papers, CREDIT)
        chips = money.difference(money.combined(last.parts["chips"], into), out)
        return Holding(chips, counted=last.form == CLOSING_SHEET)

    def first_out(self, tray: Tray, *, after: int) -> Chips | None:
        """What its float was expected to hold at its first opening after that period, if it has had one."""
        for period in self.periods[tray.float_id]:
            start = self.starts.get(period)
            if after < period <= (tray.period_id or 0) and start and start.form == OPENING:
                return start.parts["expected"]
        return None


def _moment(row: Mapping[str, Any], rows: Mapping[int, Mapping[str, Any]]) -> datetime:
    """A form that is written again, or afterwards, stays at the time when its chips really moved."""
    earlier = rows.get(row["replaces"])
    while earlier:
        # One that was withdrawn before it took effect moved nothing.
        if earlier["standing__effect_entry"] is not None:
            row = earlier
        earlier = rows.get(earlier["replaces"])
    if row["paper_number"] or row["form"] in COUNTS:
        return cast(datetime, row["happened_at"])
    return cast(
        datetime, row["period__started_at"] if row["is_late"] else row["passed"] or row["happened_at"]
    )


def total(papers: Iterable[Paper], form: str, part: str = "chips") -> Chips:
    return summed(paper.parts[part] for paper in papers if paper.form == form)


def summed(counts: Iterable[Mapping[int, int]]) -> Chips:
    found: Chips = defaultdict(int)
    for count in counts:
        for value, pieces in count.items():
            found[value] += pieces
    return {value: found[value] for value in sorted(found, reverse=True) if found[value]}
