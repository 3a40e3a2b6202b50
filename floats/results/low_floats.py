"""What each open table's float probably holds, and the fill that would bring it back to par."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from casino.house.models import ParLine
from casino.records import queries as records
from casino.records.models import PieceLine
from casino.rules import money
from floats.results.models import ESTIMATE
from floats.results.running import is_low
from floats.results.timeline import CLICK, MOVES, Timeline, moved, timelines
from floats.slips.models import SlipParking
from floats.slips.queries import FILL, SLIPS
from tables.floor.models import Period, Table

# Pieces by minor value.
Chips = dict[int, int]


@dataclass(frozen=True)
class FloatNow:
    table: Table
    par: int
    # The last count or reading, with the slips and the clicker since.
    left: int
    low: bool
    # The chip values that were read as running out, with no fill since.
    values_low: Sequence[int]
    # What is in fills that have been asked for and not yet signed for.
    coming: int
    # Whole stacks, beyond what is coming.
    fill: Chips

    @property
    def fill_total(self) -> int:
        return money.total(self.fill)

    @property
    def fill_in_words(self) -> str:
        return self.table.currency.listed(self.fill).replace(" × ", "\u00a0×\u00a0")


def running_out(chips: Mapping[int, int], par: Mapping[int, int]) -> list[int]:
    """The values of which less than a quarter of par is left."""
    return [value for value, pieces in par.items() if 4 * chips.get(value, 0) < pieces]


def fill_to_par(period: Period) -> Chips:
    return floats_now(Period.objects.filter(pk=period.pk))[0].fill


def floats_now(periods: QuerySet[Period]) -> list[FloatNow]:
    """For periods in progress, in a fixed number of queries."""
    lines = timelines(periods)
    pars: dict[int, Chips] = defaultdict(dict)
    for line in ParLine.objects.filter(float__in=periods.values("float"), pieces__gt=0):
        pars[line.float_id][line.value] = line.pieces
    asked = records.pending().filter(period__in=periods.values("pk"), is_correction=False)
    unparked = asked.exclude(pk__in=SlipParking.objects.values("slip")).values_list("pk", "period", "form")
    coming = {slip: period for slip, period, form in unparked if form == FILL}
    with_chips = [event for line in lines for event in (line.first, *line.events) if event.form != CLICK]
    wanted = [*coming, *(event.record for event in with_chips)]
    pieces: dict[int, Chips] = defaultdict(dict)
    for each in PieceLine.objects.filter(record__in=wanted, part="chips"):
        pieces[each.record_id][each.value] = each.pieces
    return [
        _float_now(
            line,
            pars[line.period.float_id],
            pieces,
            money.combined(*(pieces[fill] for fill, period in coming.items() if period == line.period.pk)),
        )
        for line in lines
    ]


def _float_now(line: Timeline, par: Chips, pieces: Mapping[int, Chips], coming: Chips) -> FloatNow:
    reading, since = line.since_last_reading()
    left, worth = reading.amount + moved(since), money.total(par)
    was_filled = any(event.form == FILL for event in since)
    by_value = reading.form == ESTIMATE and reading.record in pieces
    values_low = running_out(pieces[reading.record], par) if by_value and not was_filled else []
    # Whatever has gone since the chips were last seen by value is taken to have gone evenly across them.
    books = _on_the_books(line, pieces)
    gone = max(money.total(books) - left, 0)
    fill = {}
    for value, full in par.items():
        lacking = min(full, full - books.get(value, 0) + full * gone // worth) - coming.get(value, 0)
        fill[value] = (lacking + money.STACK // 2) // money.STACK * money.STACK
    return FloatNow(
        table=line.period.table,
        par=worth,
        left=max(left, 0),
        low=is_low(left, worth) or bool(values_low),
        values_low=values_low,
        coming=money.total(coming),
        fill={value: count for value, count in fill.items() if count > 0},
    )


def _on_the_books(line: Timeline, pieces: Mapping[int, Chips]) -> Chips:
    """The chips as last seen by value, with the slips since."""
    chips = pieces.get(line.first.record, {})
    for event in line.events:
        if event.form == ESTIMATE:
            chips = pieces.get(event.record, chips)
        elif event.form in SLIPS:
            slip = pieces[event.record]
            chips = money.combined(chips, {value: MOVES[event.form] * n for value, n in slip.items()})
    return chips
