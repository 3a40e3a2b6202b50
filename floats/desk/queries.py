"""The cash desk's chips and the chips outstanding, by chip value and count by count.

Each count is read with its own periods only, so the cost does not grow with the history.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import date, datetime, timedelta
from itertools import takewhile
from typing import Any

from django.db.models import F, OuterRef, Q, QuerySet, Subquery

from casino.house.models import Currency, Denomination, Float
from casino.house.queries import clock_day, denominations
from casino.records.issuing import original_of
from casino.records.models import PieceLine, Record, Signature, Status, in_effect
from casino.records.moments import COLUMNS, Moment, in_order, with_originals
from casino.records.slots import CASHIER
from casino.refusals import Invalid, Refused
from casino.rules import money
from floats.desk.models import DeskCount, StockChange, Tray
from floats.sheets.models import Count
from floats.sheets.queries import CLOSING_SHEET, COUNTS, EXCHANGE, OPENING, SHIFT_COUNT
from floats.slips.queries import CREDIT, FILL, SLIPS
from tables.floor.models import Cover, Period

DESK_COUNT, CHIP_STOCK = "desk_count", "chip_stock"
MOST_DAYS = 92
_CHIP_FORMS = (*SLIPS, *COUNTS, EXCHANGE)
Kind = StockChange.Kind
# Pieces by minor value.
Chips = dict[int, int]
# A count's trays, by float.
Trays = Mapping[int, Tray]


@dataclass(frozen=True)
class Movements:
    """Pieces into the desk are positive, and pieces out of it negative."""

    fills: Chips
    credits: Chips
    exchanges: Chips
    # Floats made up from the desk's chips, or broken up into them.
    floats: Chips
    bought: Chips
    destroyed: Chips

    @property
    def net(self) -> Chips:
        return summed(getattr(self, part.name) for part in fields(self))


@dataclass(frozen=True)
class Position:
    """Where every chip was when the desk was counted. None is unknown."""

    count: Record
    date: date
    at: datetime
    desk: Chips
    floats: Chips
    owned: Chips | None
    # A table was in play, or a slip was on its way, so the floats are not all as counted.
    unsettled: bool
    # The count before it, and what has moved since that. None for the first.
    before: Chips | None
    moved: Movements | None

    @property
    def outstanding(self) -> Chips | None:
        """The chips that players hold."""
        if self.owned is None:
            return None
        return money.difference(self.owned, money.combined(self.desk, self.floats))

    @property
    def basis(self) -> str:
        """How far `outstanding` can be relied on, in the words used for results."""
        return "pending" if self.owned is None else "estimated" if self.unsettled else "counted"

    @property
    def by_the_books(self) -> Chips | None:
        return None if self.before is None or self.moved is None else summed([self.before, self.moved.net])

    @property
    def from_players(self) -> Chips | None:
        """What no form explains: chips cashed at the desk, less chips sold there."""
        return None if self.by_the_books is None else money.difference(self.desk, self.by_the_books)

    @property
    def too_many(self) -> Chips:
        return {value: -pieces for value, pieces in (self.outstanding or {}).items() if pieces < 0}


@dataclass(frozen=True)
class Stock:
    """Every stock form in effect, as (moment, kind, chips), oldest first."""

    changes: Sequence[tuple[Moment, str, Chips]]

    def between(self, kind: str, after: Moment, until: Moment | None) -> Chips:
        return summed(
            chips for at, its, chips in self.changes if its == kind and _is_between(at, after, until)
        )

    def for_counts(self, moments: Sequence[Moment]) -> "Stock":
        """The same at these moments, but quicker: the changes before all of them are made one statement."""
        early = list(takewhile(lambda change: not any(map(change[0].follows, moments)), self.changes))
        if not early or (owned := Stock(early).now) is None:
            return self
        last, later = early[-1][0], self.changes[len(early) :]
        # A wrong clock can leave no clear line between the earlier and the later.
        is_clear = [at.follows(last) for at, _, _ in self.changes] == [False] * len(early) + [True] * len(
            later
        )
        return Stock([(last, Kind.OWNED, owned), *later]) if is_clear else self

    @property
    def now(self) -> Chips | None:
        return self.at(self.changes[-1][0]) if self.changes else None

    def at(self, moment: Moment) -> Chips | None:
        """From the last statement of all that is owned or, before the first, backwards from that one."""
        stated = [(at, chips) for at, kind, chips in self.changes if kind == Kind.OWNED]
        if not stated:
            return None
        at, owned = next((each for each in reversed(stated) if not each[0].follows(moment)), stated[0])
        span = (moment, at) if at.follows(moment) else (at, moment)
        gained = money.difference(self.between(Kind.BOUGHT, *span), self.between(Kind.DESTROYED, *span))
        return summed([owned, _negated(gained) if at.follows(moment) else gained])


def counts_in(currency: Currency) -> QuerySet[DeskCount]:
    """The desk counts in effect, latest first."""
    # Without a condition on the date, SQLite starts from the table of all records.
    found = DeskCount.objects.filter(
        in_effect(through="record"), record__currency=currency, date__gt=date.min
    )
    return found.select_related("record__standing").order_by("-date", "-at", "-pk")


def values_to_count(currency: Currency) -> set[int]:
    """Every chip in use, and any withdrawn one that the desk still had at its last count."""
    last = counts_in(currency).first()
    held = [value for value, pieces in last.record.pieces().items() if pieces] if last else []
    return {*held, *(chip.value for chip in denominations(currency, Denomination.Kind.CHIP) if chip.active)}


def days_to_count(now: datetime) -> list[date]:
    """The clock's gaming day or, for a count made just after the cut-over, the one before."""
    return [clock_day(now), clock_day(now) - timedelta(days=1)]


def check_correctable(record: Record, currency: Currency) -> None:
    if (record.form, record.status, record.currency_id) != (DESK_COUNT, Status.IN_EFFECT, currency.pk):
        raise Refused(f"Only a count of the desk’s {currency} chips that is in effect is corrected here.")


def is_stock_stated(currency: Currency) -> bool:
    return _stock_changes(currency).filter(kind=Kind.OWNED).exists()


def _stock_changes(currency: Currency) -> QuerySet[StockChange]:
    return StockChange.objects.filter(
        in_effect(through="record"), record__form=CHIP_STOCK, record__currency=currency
    )


def stock_of(currency: Currency) -> Stock:
    found = _stock_changes(currency)
    chips: dict[int, Chips] = defaultdict(dict)
    lines = PieceLine.objects.filter(record__in=found.values("record"), part="chips")
    for key, value, pieces in lines.values_list("record", "value", "pieces"):
        chips[key][value] = pieces
    # Years of them are read for every count, so only one that replaces another is read whole.
    header = ("record__replaces", "record__paper_number", "record__recorded_at")
    changes = []
    for key, kind, at, entry, replaces, paper, recorded_at in found.values_list(
        "pk", "kind", "at", "entry", *header
    ):
        moment = (
            moment_of(found.get(pk=key)) if replaces else Moment(at, entry, recorded_at if paper else None)
        )
        changes.append((moment, kind, chips[key]))
    return Stock(in_order(changes, lambda change: change[0]))


def moment_of(body: DeskCount | StockChange) -> Moment:
    first = original_of(body.record) if body.record.replaces_id else body.record
    return Moment.of(first, at=body.at)


def positions(currency: Currency, *, since: date, until: date) -> list[Position]:
    """One for each count for these gaming days, latest first."""
    if not 0 <= (until - since).days < MOST_DAYS:
        raise Invalid(f"Give a first day and a last that span from 1 to {MOST_DAYS} days.", field="since")
    every = counts_in(currency).prefetch_related("record__piece_lines")
    counts = list(every.filter(date__range=(since, until)))
    if not counts:
        return []
    earlier = every.filter(date__lt=since).first()
    trays = _trays([*counts, earlier] if earlier else counts)
    float_records = _FloatRecords(
        _periods_spanned(list(trays.values()), until=max(count.at for count in counts))
    )
    stock = stock_of(currency).for_counts([moment_of(count) for count in [*counts, earlier] if count])
    history = _DeskHistory(float_records, stock, trays)
    return [
        history.position(count, before) for count, before in zip(counts, [*counts[1:], earlier], strict=True)
    ]


def moved_since(count: DeskCount, currency: Currency) -> Movements:
    """Up to now. A float that is made up or broken up shows only at the next count."""
    trays = _trays([count])[count.pk]
    floats = Float.objects.filter(currency=currency).values_list("pk", flat=True)
    wanted = Q(pk=0)
    for key in floats:
        wanted |= Q(float=key, pk__gte=_lowest_period_id(trays.get(key)))
    return _DeskHistory(_FloatRecords(wanted), stock_of(currency), {}).movements(
        moment_of(count), None, floats={}
    )


def _trays(counts: Sequence[DeskCount]) -> dict[int, dict[int, Tray]]:
    found: dict[int, dict[int, Tray]] = {count.pk: {} for count in counts}
    for tray in (
        Tray.objects.filter(count__in=[count.pk for count in counts])
        .select_related("period")
        .prefetch_related("par_lines")
    ):
        found[tray.count_id][tray.float_id] = tray
    return found


def _lowest_period_id(tray: Tray | None) -> int:
    """The lowest id among the period that its float was in and those that follow it."""
    period = tray.period if tray else None
    while period and period.followed_by:
        period = period.followed_by
    return period.pk if period else 0


def _periods_spanned(counts: Sequence[Trays], *, until: datetime) -> Q:
    """For each float, its periods from the first that these counts found it in to the last.

    With them go any that were entered afterwards, from paper or in place of a withdrawn day's.
    """
    wanted = Q(pk=0)
    for key in {key for trays in counts for key in trays}:
        own = [trays.get(key) for trays in counts]
        last = max((tray.period_id or 0) if tray else 0 for tray in own)
        instead = Cover.objects.filter(replaces__gt=0, replaces__period__lte=last).values("period")
        known = Q(pk__lte=last) | Q(started_at__lte=until) | Q(pk__in=instead)
        wanted |= Q(known, float=key, pk__gte=min(map(_lowest_period_id, own)))
    return wanted


@dataclass(frozen=True)
class _ChipRecord:
    """A slip, a sheet or an exchange, at the moment that its chips crossed the counter or were counted."""

    form: str
    moment: Moment
    parts: dict[str, Chips] = field(default_factory=lambda: defaultdict(dict))


@dataclass(frozen=True)
class _Holding:
    chips: Chips
    # False while its table is in play: these are then its last count, with the slips since.
    counted: bool


class _FloatRecords:
    """What the floats held, and what crossed the desk, from the records in effect of some periods."""

    def __init__(self, wanted: Q) -> None:
        periods = Period.objects.filter(wanted)
        self.records: dict[int, list[_ChipRecord]] = defaultdict(list)
        # For each slip that the table has not yet signed for, when the cashier signed it.
        self.under_way: list[Moment] = []
        # Without a lowest id, PostgreSQL reads its index of counts from the first day.
        lowest = min(periods.values_list("pk", flat=True), default=0)
        starting = Count.objects.filter(starts__in=periods.values("pk"), starts__gte=lowest)
        own = Record.objects.filter(period__in=periods.values("pk")).values("pk")
        here = Q(pk__in=own.union(starting.values("record"), all=True))
        # Filter on `audience`, which has no index. With the index on `form`, SQLite reads every slip.
        by_key = self._read(here & Q(audience__in=_CHIP_FORMS))
        self.starts: dict[int, _ChipRecord] = {}
        # Each float's periods that have begun, in order.
        self.periods: dict[int, list[int]] = defaultdict(list)
        firsts = [row for row in starting.values_list("record", "starts", "float") if row[0] in by_key]
        for key, period, chip_float in in_order(firsts, lambda row: by_key[row[0]].moment):
            self.starts[period] = by_key[key]
            self.periods[chip_float].append(period)

    def _read(self, wanted: Q) -> dict[int, _ChipRecord]:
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
            if row.form in _CHIP_FORMS and row.standing__status == Status.IN_EFFECT:
                found[row.pk] = _ChipRecord(row.form, _moment_of_row(first))
                self.records[row.period].append(found[row.pk])
            elif row.form in _CHIP_FORMS and row.standing__status == Status.PENDING and row.passed:
                self.under_way.append(_moment_of_row(first))
        lines = PieceLine.objects.filter(record__in=Record.objects.filter(wanted).values("pk"))
        for key, part, value, pieces in lines.values_list("record", "part", "value", "pieces"):
            if key in found:
                found[key].parts[part][value] = pieces
        return found

    def between(self, after: Moment, until: Moment | None) -> list[_ChipRecord]:
        every = (record for records in self.records.values() for record in records)
        return [record for record in every if _is_between(record.moment, after, until)]

    def periods_by(self, tray: Tray, at: Moment) -> list[int]:
        """The periods of the tray's float that had begun by then, whenever their sheets were entered."""
        return [
            period for period in self.periods[tray.float_id] if not self.starts[period].moment.follows(at)
        ]

    def holding(self, tray: Tray, at: Moment) -> _Holding:
        if not (begun := self.periods_by(tray, at)):
            return _Holding({line.value: line.pieces for line in tray.par_lines.all()}, counted=True)
        records = [record for record in self.records[begun[-1]] if not record.moment.follows(at)]
        if last := next((record for record in records if record.form in (CLOSING_SHEET, SHIFT_COUNT)), None):
            into, out = _chips_on(records, EXCHANGE, "issued"), _chips_on(records, EXCHANGE, "excess")
        else:
            last, into, out = self.starts[begun[-1]], _chips_on(records, FILL), _chips_on(records, CREDIT)
        chips = money.difference(money.combined(last.parts["chips"], into), out)
        return _Holding(chips, counted=last.form == CLOSING_SHEET)

    def first_out(self, tray: Tray, *, after: Moment, until: Moment) -> Chips | None:
        """What its float was expected to hold at its first opening in that time, if it had one."""
        for start in (self.starts[period] for period in self.periods[tray.float_id]):
            if start.form == OPENING and _is_between(start.moment, after, until):
                return start.parts["expected"]
        return None


def _moment_of_row(row: Any) -> Moment:
    """A form that was added afterwards with no time is taken to be from the start of its period."""
    if row.paper_number or row.form in COUNTS:
        return Moment.of(row)
    if row.is_late:
        return Moment(row.period__started_at, row.entry, row.recorded_at)
    return Moment.of(row, at=row.passed_at, entry=row.passed)


class _DeskHistory:
    """Works out positions and movements. `trays` holds each count's, by its id."""

    def __init__(self, float_records: _FloatRecords, stock: Stock, trays: Mapping[int, Trays]) -> None:
        self.float_records, self.stock, self.trays = float_records, stock, trays

    def position(self, count: DeskCount, before: DeskCount | None) -> Position:
        at = moment_of(count)
        held = [self.float_records.holding(tray, at) for tray in self.trays[count.pk].values() if tray.in_use]
        under_way = not all(passed.follows(at) for passed in self.float_records.under_way)
        return Position(
            count=count.record,
            date=count.date,
            at=count.at,
            desk=count.record.pieces(),
            floats=summed(holding.chips for holding in held),
            owned=self.stock.at(at),
            unsettled=under_way or not all(holding.counted for holding in held),
            before=before.record.pieces() if before else None,
            moved=self.movements(moment_of(before), at, floats=self._floats(before, count))
            if before
            else None,
        )

    def movements(self, after: Moment, until: Moment | None, *, floats: Chips) -> Movements:
        records = self.float_records.between(after, until)
        return Movements(
            fills=_negated(_chips_on(records, FILL)),
            credits=_chips_on(records, CREDIT),
            exchanges=money.difference(
                _chips_on(records, EXCHANGE, "excess"), _chips_on(records, EXCHANGE, "issued")
            ),
            floats=floats,
            bought=self.stock.between(Kind.BOUGHT, after, until),
            destroyed=_negated(self.stock.between(Kind.DESTROYED, after, until)),
        )

    def _floats(self, before: DeskCount, count: DeskCount) -> Chips:
        """A float takes its chips from the desk when it comes into use, and gives them back when it goes."""
        float_records, earlier, moved = self.float_records, self.trays[before.pk], []
        then, at = moment_of(before), moment_of(count)
        for key, tray in self.trays[count.pk].items():
            was, now = earlier.get(key), float_records.holding(tray, at).chips
            if not (was and was.in_use and float_records.periods_by(was, then)):
                first = float_records.first_out(tray, after=then, until=at)
                moved.append(_negated(now if first is None else first))
                if was and was.in_use:
                    moved.append(float_records.holding(was, then).chips)
            if not tray.in_use:
                moved.append(now)
        return summed(moved)


def summed(counts: Iterable[Mapping[int, int]]) -> Chips:
    found: Chips = defaultdict(int)
    for count in counts:
        for value, pieces in count.items():
            found[value] += pieces
    return {value: found[value] for value in sorted(found, reverse=True) if found[value]}


def _negated(chips: Chips) -> Chips:
    return {value: -pieces for value, pieces in chips.items()}


def _chips_on(records: Iterable[_ChipRecord], form: str, part: str = "chips") -> Chips:
    return summed(record.parts[part] for record in records if record.form == form)


def _is_between(moment: Moment, after: Moment, until: Moment | None) -> bool:
    return moment.follows(after) and not (until and moment.follows(until))
