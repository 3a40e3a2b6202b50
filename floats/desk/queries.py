"""Chips outstanding, count by count. Each count is read with its own periods, whatever came before."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime

from django.db.models import Q, QuerySet

from casino.house.models import Currency, Float
from casino.records.issuing import original_of
from casino.records.models import in_effect
from casino.records.moments import Moment, in_order
from casino.refusals import Invalid
from casino.rules import money
from floats.desk.figures import Kind, Movements, Position, Stock, minus
from floats.desk.models import DeskCount, StockChange, Tray
from floats.desk.trays import Books, Chips, summed, total
from floats.sheets.queries import EXCHANGE
from floats.slips.queries import CREDIT, FILL
from tables.floor.models import Cover

CHIP_STOCK = "chip_stock"
MOST_DAYS = 92
# A count's trays, by float.
Trays = Mapping[int, Tray]


def counts_in(currency: Currency) -> QuerySet[DeskCount]:
    """Those in effect, latest first."""
    # Without a condition on the date, SQLite starts from the table of all records.
    found = DeskCount.objects.filter(
        in_effect(through="record"), record__currency=currency, date__gt=date.min
    )
    return found.select_related("record__standing").order_by("-date", "-at", "-pk")


def stock_of(currency: Currency) -> Stock:
    found = StockChange.objects.filter(
        in_effect(through="record"), record__form=CHIP_STOCK, record__currency=currency
    )
    changes = in_order(found.select_related("record").prefetch_related("record__piece_lines"), moment_of)
    return Stock([(moment_of(change), change.kind, change.record.pieces()) for change in changes])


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
    books = Books(_spanned(list(trays.values()), until=max(count.at for count in counts)))
    ledger = _Ledger(books, stock_of(currency), trays)
    return [
        ledger.position(count, before) for count, before in zip(counts, [*counts[1:], earlier], strict=True)
    ]


def moved_since(count: DeskCount, currency: Currency) -> Movements:
    """Up to now. A float that is made up or broken up shows only at the next count."""
    trays = _trays([count])[count.pk]
    floats = Float.objects.filter(currency=currency).values_list("pk", flat=True)
    wanted = Q(pk=0)
    for key in floats:
        wanted |= Q(float=key, pk__gte=_first_written(trays.get(key)))
    return _Ledger(Books(wanted), stock_of(currency), {}).movements(moment_of(count), None, floats={})


def _trays(counts: Sequence[DeskCount]) -> dict[int, dict[int, Tray]]:
    found: dict[int, dict[int, Tray]] = {count.pk: {} for count in counts}
    for tray in (
        Tray.objects.filter(count__in=[count.pk for count in counts])
        .select_related("period")
        .prefetch_related("par_lines")
    ):
        found[tray.count_id][tray.float_id] = tray
    return found


def _first_written(tray: Tray | None) -> int:
    """The lowest id among the period that its float was in and those that follow it."""
    period = tray.period if tray else None
    while period and period.followed_by:
        period = period.followed_by
    return period.pk if period else 0


def _spanned(counts: Sequence[Trays], *, until: datetime) -> Q:
    """For each float, its periods from the first that these counts found it in to the last.

    With them go any that were entered afterwards, from paper or in place of a withdrawn day's.
    """
    wanted = Q(pk=0)
    for key in {key for trays in counts for key in trays}:
        own = [trays.get(key) for trays in counts]
        last = max((tray.period_id or 0) if tray else 0 for tray in own)
        instead = Cover.objects.filter(replaces__gt=0, replaces__period__lte=last).values("period")
        known = Q(pk__lte=last) | Q(started_at__lte=until) | Q(pk__in=instead)
        wanted |= Q(known, float=key, pk__gte=min(map(_first_written, own)))
    return wanted


class _Ledger:
    def __init__(self, books: Books, stock: Stock, trays: Mapping[int, Trays]) -> None:
        self.books, self.stock, self.trays = books, stock, trays

    def position(self, count: DeskCount, before: DeskCount | None) -> Position:
        at = moment_of(count)
        held = [self.books.holding(tray, at) for tray in self.trays[count.pk].values() if tray.in_use]
        under_way = not all(passed.follows(at) for passed in self.books.under_way)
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
        papers = self.books.between(after, until)
        return Movements(
            fills=minus(total(papers, FILL)),
            credits=total(papers, CREDIT),
            exchanges=money.difference(total(papers, EXCHANGE, "excess"), total(papers, EXCHANGE, "issued")),
            floats=floats,
            bought=self.stock.between(Kind.BOUGHT, after, until),
            destroyed=minus(self.stock.between(Kind.DESTROYED, after, until)),
        )

    def _floats(self, before: DeskCount, count: DeskCount) -> Chips:
        """A float takes its chips from the desk when it comes into use, and gives them back when it goes."""
        books, earlier, moved = self.books, self.trays[before.pk], []
        then, at = moment_of(before), moment_of(count)
        for key, tray in self.trays[count.pk].items():
            was, now = earlier.get(key), books.holding(tray, at).chips
            if not (was and was.in_use and books.periods_by(was, then)):
                first = books.first_out(tray, after=then, until=at)
                moved.append(minus(now if first is None else first))
                if was and was.in_use:
                    moved.append(books.holding(was, then).chips)
            if not tray.in_use:
                moved.append(now)
        return summed(moved)
