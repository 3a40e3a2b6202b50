"""Drop, win and hold by period, table and currency, in a fixed number of queries however many the days.

Amounts are minor units, and None where they are not yet known.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet, Sum

from casino.house.models import Currency, Day, Shift
from casino.records.models import Record, in_effect
from casino.rules import money
from floats.count.models import SoftCount
from floats.sheets.models import Count
from floats.sheets.queries import COUNTS
from floats.slips.models import SlipParking
from floats.slips.queries import CREDIT, FILL, SLIPS
from tables.floor.models import Click, Cover, Period, Pit, Table
from tables.floor.queries.periods import periods_in_order

COUNTED, ESTIMATED, PENDING = "counted", "estimated", "pending"
_EFFECT_AND_VOID = ("standing__effect_entry", "standing__void_entry")


@dataclass(frozen=True)
class Result:
    """One table over one period, or over several. Then `period` is None, as is `shift` for a whole day."""

    table: Table
    currency: Currency
    game: str
    shift: Shift | None
    period: Period | None
    opening: int | None
    fills: int
    credits: int
    closing: int | None
    drop: int | None
    tips: int | None
    antes: int | None
    win: int | None
    basis: str
    # How many parts have no result yet. A figure to date is the sum of the others.
    pending: int = 0

    @property
    def hold(self) -> Decimal | None:
        return None if self.pending else money.hold(self.win, self.drop)


@dataclass(frozen=True)
class Total:
    """The sum of what is known in one currency. `pending` says how many parts its win leaves out."""

    currency: Currency
    drop: int | None
    win: int | None
    tips: int | None
    antes: int | None
    basis: str
    pending: int

    @property
    def hold(self) -> Decimal | None:
        return None if self.pending else money.hold(self.win, self.drop)


@dataclass(frozen=True)
class Results:
    periods: list[Result] = field(default_factory=list)
    # One row for each table, over the whole day or shift.
    tables: list[Result] = field(default_factory=list)
    # One row for each table and shift, where they were asked for.
    shifts: list[Result] = field(default_factory=list)

    @property
    def totals(self) -> list[Total]:
        return totals(self.tables)


def results(day: Day, *, shift: Shift | None = None, as_of: int | None = None) -> Results:
    return _by_day(Day.objects.filter(pk=day.pk), shift, as_of).get(day.pk, Results())


def results_by_day(
    days: Iterable[Day], *, by_shift: bool = False, as_of: int | None = None
) -> dict[int, Results]:
    ids = [day.pk for day in days]
    found = _by_day(Day.objects.filter(pk__in=ids), None, as_of, by_shift=by_shift)
    return {pk: found.get(pk, Results()) for pk in ids}


def totals(rows: Iterable[Result]) -> list[Total]:
    """One for each currency. Currencies are never added together."""
    by_currency: dict[Currency, list[Result]] = {}
    for row in rows:
        by_currency.setdefault(row.currency, []).append(row)
    return [
        Total(
            currency=currency,
            drop=known(row.drop for row in own),
            win=known(row.win for row in own),
            tips=known(row.tips for row in own),
            antes=known(row.antes for row in own),
            basis=weakest(row.basis for row in own),
            pending=sum(row.pending for row in own),
        )
        for currency, own in sorted(by_currency.items(), key=lambda pair: pair[0].pk)
    ]


def known(amounts: Iterable[int | None]) -> int | None:
    found = [amount for amount in amounts if amount is not None]
    return sum(found) if found else None


def weakest(bases: Iterable[str]) -> str:
    return max(bases, key=(COUNTED, ESTIMATED, PENDING).index)


class _FloatCount(NamedTuple):
    """A count of the float. A shift count ends one period and starts the next, so the two share it."""

    record: int
    amount: int


class _BoxCount(NamedTuple):
    drop: int
    tips: int
    antes: int


@dataclass
class _SignedFigures:
    """What results are worked out from, as of one journal entry. Keyed by the ids of periods and boxes."""

    first: dict[int, _FloatCount] = field(default_factory=dict)
    last: dict[int, _FloatCount] = field(default_factory=dict)
    slips: dict[tuple[int, str], int] = field(default_factory=dict)
    # Periods whose `slips` include one that is still unsigned, but was parked after its chips moved.
    unsettled: set[int] = field(default_factory=set)
    boxes_of: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    periods_of: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    counts: dict[int, _BoxCount] = field(default_factory=dict)
    clicks: dict[tuple[int, int], int] = field(default_factory=dict)


def _by_day(
    days: QuerySet[Day], shift: Shift | None, as_of: int | None, *, by_shift: bool = False
) -> dict[int, Results]:
    figures = _read_figures(days, as_of)
    tables = Table.objects.select_related("currency").in_bulk()
    shifts = Shift.objects.filter(day__in=days).select_related("day").in_bulk()
    pits = Pit.objects.in_bulk()
    runs: dict[tuple[int, int], list[Period]] = {}
    for period in Period.objects.filter(shift__day__in=days).order_by("table", "pk"):
        if period.pk in figures.first:
            period.table, period.shift = tables[period.table_id], shifts[period.shift_id]
            period.pit = pits[period.pit_id]
            runs.setdefault((period.shift.day_id, period.table_id), []).append(period)

    clicked = {period for period, _ in figures.clicks}
    found: dict[int, Results] = {}
    for (day, _), run in runs.items():
        periods = periods_in_order(run)
        # Where nothing was clicked all day, an empty clicker says nothing about the drop.
        in_use = any(period.pk in clicked for period in periods)
        wanted = [period for period in periods if shift is None or period.shift_id == shift.pk]
        if wanted:
            rows = found.setdefault(day, Results())
            rows.tables.append(_result(wanted, figures, clicker_in_use=in_use, shift=shift))
            for own in dict.fromkeys(period.shift for period in wanted) if by_shift else ():
                part = [period for period in wanted if period.shift == own]
                rows.shifts.append(_result(part, figures, clicker_in_use=in_use, shift=own))
            for period in wanted:
                row = _result([period], figures, clicker_in_use=in_use, shift=period.shift)
                rows.periods.append(replace(row, period=period))
    return found


def _result(
    periods: Sequence[Period], figures: _SignedFigures, *, clicker_in_use: bool, shift: Shift | None
) -> Result:
    """win = drop + credits − fills + closing − opening, over some of one table's periods in one day.

    A table that closed and opened again has two openings and two closings. Each pair is added in, so the
    sum holds whatever was exchanged in between.
    """
    ids = {period.pk for period in periods}
    firsts, lasts = {figures.first[pk] for pk in ids}, {figures.last[pk] for pk in ids if pk in figures.last}
    opening = sum(count.amount for count in firsts - lasts)
    closing = sum(count.amount for count in lasts - firsts) if len(lasts) == len(ids) else None
    fills, credits = (sum(figures.slips.get((pk, form), 0) for pk in ids) for form in (FILL, CREDIT))

    boxes = {box for pk in ids for box in figures.boxes_of[pk]}
    # A box that also covers other periods cannot be shared out, so the clicker stands in for it.
    counts = {
        box: figures.counts[box] for box in boxes if box in figures.counts and figures.periods_of[box] <= ids
    }
    exact = len(counts) == len(boxes)
    clicked = sum(figures.clicks.get((pk, box), 0) for pk in ids for box in boxes - set(counts))
    drop = sum(count.drop for count in counts.values()) + clicked if exact or clicker_in_use else None

    win = None if drop is None or closing is None else drop + credits - fills + closing - opening
    is_final = exact and figures.unsettled.isdisjoint(ids)
    return Result(
        table=periods[0].table,
        currency=periods[0].table.currency,
        game=periods[-1].game,
        shift=shift,
        period=None,
        opening=opening,
        fills=fills,
        credits=credits,
        closing=closing,
        drop=drop,
        tips=sum(count.tips for count in counts.values()) if exact else None,
        antes=sum(count.antes for count in counts.values()) if exact else None,
        win=win,
        basis=PENDING if win is None else COUNTED if is_final else ESTIMATED,
        pending=int(win is None),
    )


def _read_figures(days: QuerySet[Day], as_of: int | None) -> _SignedFigures:
    figures = _SignedFigures()
    periods = Period.objects.filter(shift__day__in=days).values("pk")
    signed = in_effect(as_of, through="record")
    written = Q() if as_of is None else Q(entry__lte=as_of)

    # Python picks out the forms. With a filter on the form, SQLite would read every one ever written.
    starting, ending = (
        Count.objects.filter(Q((f"{end}__in", periods))).values("pk") for end in ("starts", "ends")
    )
    counts = Count.objects.filter(signed, pk__in=starting.union(ending, all=True))
    for record, form, starts, ends, amount in _rows(
        counts, "record", "record__form", "starts", "ends", "record__amount"
    ):
        if starts and form in COUNTS:
            figures.first[starts] = _FloatCount(record, amount)
        if ends and form in COUNTS:
            figures.last[ends] = _FloatCount(record, amount)

    slips = _rows(Record.objects.in_effect(as_of).filter(period__in=periods), "period", "form")
    for period, form, amount in slips.annotate(total=Sum("amount", filter=Q(form__in=SLIPS))):
        if form in SLIPS:
            figures.slips[period, form] = int(amount)

    parked = SlipParking.objects.filter(written, chips_moved=True, slip__period__in=periods)
    for period, form, amount, *ends in _rows(
        parked, *(f"slip__{name}" for name in ("period", "form", "amount", *_EFFECT_AND_VOID))
    ):
        if not any(end and (as_of is None or end <= as_of) for end in ends):
            figures.slips[period, form] = figures.slips.get((period, form), 0) + amount
            figures.unsettled.add(period)

    # A count from paper can take a box into another day, or show that it was on in two.
    covers = Cover.objects.standing(as_of)
    used = covers.filter(period__in=periods).values("box")
    for box, period in _rows(covers.filter(box__in=used), "box", "period"):
        figures.boxes_of[period].add(box)
        figures.periods_of[box].add(period)

    boxes = SoftCount.objects.filter(signed, box__in=used)
    for box, *amounts in _rows(boxes, "box", "record__amount", "tips", "antes"):
        figures.counts[box] = _BoxCount(*amounts)

    clicks = Click.objects.filter(signed, record__period__in=periods)
    for period, box, amount in _rows(clicks, "record__period", "box").annotate(Sum("record__amount")):
        figures.clicks[period, box] = int(amount)
    return figures


def _rows(found: QuerySet[Any], *columns: str) -> QuerySet[Any, Any]:
    return found.order_by().values_list(*columns)
