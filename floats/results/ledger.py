"""The signed figures that results are made of, read for many days at once and as of one journal entry."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet, Sum

from casino.house.models import Day
from casino.records.models import Record, in_effect
from floats.count.models import SoftCount
from floats.sheets.models import Count
from floats.sheets.queries import COUNTS
from floats.slips.models import SlipParking
from floats.slips.queries import SLIPS
from tables.floor.models import Click, Cover, Period

_ENDS = ("standing__effect_entry", "standing__void_entry")


class Reading(NamedTuple):
    """A count of the float. A shift count is one reading that two periods share."""

    record: int
    amount: int


class BoxCount(NamedTuple):
    drop: int
    tips: int
    antes: int


@dataclass
class Ledger:
    """Keyed by the ids of periods and boxes."""

    first: dict[int, Reading] = field(default_factory=dict)
    last: dict[int, Reading] = field(default_factory=dict)
    slips: dict[tuple[int, str], int] = field(default_factory=dict)
    # Periods with a slip among those that is still unsigned, though a manager has said that its chips moved.
    unsettled: set[int] = field(default_factory=set)
    boxes_of: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    periods_of: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    counts: dict[int, BoxCount] = field(default_factory=dict)
    clicks: dict[tuple[int, int], int] = field(default_factory=dict)


def read(days: QuerySet[Day], as_of: int | None) -> Ledger:
    ledger = Ledger()
    periods = Period.objects.filter(shift__day__in=days).values("pk")
    signed = in_effect(as_of, through="record")
    written = Q() if as_of is None else Q(entry__lte=as_of)

    # Forms are picked out here. Asked for by form, SQLite would read every one that was ever written.
    counts = Count.objects.filter(signed, Q(starts__in=periods) | Q(ends__in=periods))
    for record, form, starts, ends, amount in _rows(
        counts, "record", "record__form", "starts", "ends", "record__amount"
    ):
        if starts and form in COUNTS:
            ledger.first[starts] = Reading(record, amount)
        if ends and form in COUNTS:
            ledger.last[ends] = Reading(record, amount)

    slips = _rows(Record.objects.in_effect(as_of).filter(period__in=periods), "period", "form")
    for period, form, amount in slips.annotate(total=Sum("amount", filter=Q(form__in=SLIPS))):
        if form in SLIPS:
            ledger.slips[period, form] = int(amount)

    parked = SlipParking.objects.filter(written, chips_moved=True, slip__period__in=periods)
    for period, form, amount, *ends in _rows(
        parked, *(f"slip__{name}" for name in ("period", "form", "amount", *_ENDS))
    ):
        if not any(end and (as_of is None or end <= as_of) for end in ends):
            ledger.slips[period, form] = ledger.slips.get((period, form), 0) + amount
            ledger.unsettled.add(period)

    # A count from paper can take a box into another day, or show that it was on in two.
    covers = Cover.objects.standing(as_of)
    used = covers.filter(period__in=periods).values("box")
    for box, period in _rows(covers.filter(box__in=used), "box", "period"):
        ledger.boxes_of[period].add(box)
        ledger.periods_of[box].add(period)

    boxes = SoftCount.objects.filter(signed, box__in=used)
    for box, *figures in _rows(boxes, "box", "record__amount", "tips", "antes"):
        ledger.counts[box] = BoxCount(*figures)

    clicks = Click.objects.filter(signed, record__period__in=periods)
    for period, box, amount in _rows(clicks, "record__period", "box").annotate(Sum("record__amount")):
        ledger.clicks[period, box] = int(amount)
    return ledger


def _rows(found: QuerySet[Any], *columns: str) -> QuerySet[Any, Any]:
    return found.order_by().values_list(*columns)
