"""A float by the books: its periods in order, and what each leaves in it."""

from datetime import date
from typing import NamedTuple

from django.db.models import Q, QuerySet

from casino.house.models import Float
from casino.records.issuing import original_of
from casino.records.models import Record, Status, in_effect
from casino.records.moments import Moment, in_order
from casino.rules import money
from floats.ledger.models import Books
from floats.sheets.models import Count, Exchange
from floats.sheets.queries import COUNTS
from floats.slips.models import SlipParking
from floats.slips.queries import FILL, SLIPS
from floats.tills.models import FloatMakeUp, OpeningFloat
from floats.tills.queries.counts import moment_of
from tables.floor.models import Period


class Start(NamedTuple):
    """The count that began a period."""

    record: Record
    period: Period
    moment: Moment


def _counts(chip_float: int) -> QuerySet[Count]:
    # Filter on `audience`, which has no index. With the index on `form`, SQLite reads every float's counts.
    found = Count.objects.filter(in_effect(through="record"), float=chip_float, record__audience__in=COUNTS)
    return found.select_related("record", "starts__shift__day")


def _in_order(counts: QuerySet[Count]) -> list[Start]:
    starts = [Start(each.record, each.starts, moment_of(each.record)) for each in counts if each.starts]
    return in_order(starts, lambda start: start.moment)


def _last_surely_before(chip_float: int, record: Record) -> int:
    """The id of the latest start that was live and came before that record, or 0."""
    first = original_of(record)
    live = _counts(chip_float).filter(starts__isnull=False, record__paper_number="")
    # Not `replaces=None`, or SQLite would read every record through the index on that.
    live = live.exclude(record__replaces__gt=0)
    before = live.filter(pk__lt=first.pk, record__happened_at__lte=first.happened_at)
    return before.order_by("-pk").values_list("pk", flat=True).first() or 0


def _starts_since(chip_float: int, key: int) -> list[Start]:
    return _in_order(_counts(chip_float).filter(starts__isnull=False, pk__gte=key))


def _make_ups_since(chip_float: int, key: int) -> list[FloatMakeUp]:
    found = FloatMakeUp.objects.filter(in_effect(through="record"), float=chip_float, pk__gte=key)
    return in_order(found.select_related("record"), lambda each: moment_of(each.record))


def count_of(period: Period, *, end: bool) -> Record | None:
    counts = _counts(period.float_id).filter(Q(ends=period) if end else Q(starts=period))
    return next((count.record for count in counts), None)


class Around(NamedTuple):
    """A float's periods that began before and after a count or make-up, and its make-ups since the first."""

    before: Start | None
    following: Start | None
    make_ups: list[FloatMakeUp]


def around(record: Record, chip_float: int) -> Around:
    key, moment = _last_surely_before(chip_float, record), moment_of(record)
    starts = _starts_since(chip_float, key)
    own = [n for n, start in enumerate(starts) if start.record.pk == record.pk]
    place = own[0] if own else sum(moment.follows(start.moment) for start in starts)
    before, following = starts[place - 1] if place else None, next(iter(starts[place + len(own) :]), None)
    return Around(before, following, _make_ups_since(chip_float, key))


def slipped_into(period: Period) -> int:
    """Fills less credits, as the results count them: those in effect, and those parked after moving."""
    parked = SlipParking.objects.filter(chips_moved=True, slip__period=period).values("slip")
    counted = in_effect() | Q(standing__status=Status.PENDING, pk__in=parked)
    slips = Record.objects.filter(counted, period=period, audience__in=SLIPS).values_list("form", "amount")
    return sum(amount if form == FILL else -amount for form, amount in slips if form in SLIPS and amount)


def by_the_slips(period: Period) -> int:
    """Its first count with its fills and credits. What its last count finds beyond that is win."""
    first = count_of(period, end=False)
    return (first.amount or 0 if first else 0) + slipped_into(period)


def left_by(period: Period) -> int:
    last = count_of(period, end=True)
    exchanges = Exchange.objects.filter(in_effect(through="record"), follows=period)
    return (last.amount or 0 if last else by_the_slips(period)) + sum(e.issued - e.excess for e in exchanges)


def is_before_the_books(period: Period, books: Books) -> bool:
    return period.shift.day.date < books.first_day


def _last_before(day: date, chip_float: Float) -> Start | None:
    earlier = _counts(chip_float.pk).filter(starts__shift__day__date__lt=day)
    last_day = (
        earlier.order_by("-starts__shift__day__date").values_list("starts__shift__day", flat=True).first()
    )
    return _in_order(earlier.filter(starts__shift__day=last_day))[-1] if last_day else None


def at_start_of(day: date, chip_float: Float) -> int:
    """At its last count before that gaming day. One that had never been out is at par."""
    if last := _last_before(day, chip_float):
        return left_by(last.period)
    first = _counts(chip_float.pk).filter(starts__isnull=False).order_by("pk").first()
    return money.total(first.record.pieces("expected")) if first else chip_float.par_total


def _held_after(start: Start | None, chip_float: Float, books: Books) -> int:
    """One that the opening balance found out of use, or did not know, was empty then."""
    if start and (start.moment.follows(books.moment) or not is_before_the_books(start.period, books)):
        return left_by(start.period)
    stated = OpeningFloat.objects.filter(record=books.opening_id, float=chip_float).first()
    return (left_by(start.period) if start else stated.amount) if stated and stated.amount else 0


def brought_in(chip_float: Float, books: Books) -> int:
    """What the opening balance takes it at. That follows the float's earlier days as they are finished."""
    return _held_after(_last_before(books.first_day, chip_float), chip_float, books)


class Held(NamedTuple):
    amount: int
    # False while nothing has counted it, so that its par may have changed since.
    is_counted: bool


def held_before(record: Record, chip_float: Float, books: Books) -> Held:
    """What the books had in the float at this opening sheet or make-up."""
    (before, _, make_ups), moment = around(record, chip_float.pk), moment_of(record)
    held = _held_after(before, chip_float, books)
    for each in make_ups:
        made = moment_of(each.record)
        if (before is None or made.follows(before.moment)) and moment.follows(made):
            held = 0 if each.is_broken_up else held + (each.record.amount or 0)
    return Held(held, is_counted=before is not None)
