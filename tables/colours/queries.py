"""Which colours are in play, what is owed, and what a shift's report says of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, cast

from django.db.models import Max, Min, Q, QuerySet, Sum

from casino.house.models import Currency, Shift
from casino.records.models import Record, in_effect
from tables.colours.following import counted_in
from tables.colours.models import Bank, Debt, Marking, Redemption
from tables.colours.palette import PAINT, Colour, name_of
from tables.floor.models import Pit, Table

_ORDER = {colour: place for place, colour in enumerate(Colour.values)}


class Marker(NamedTuple):
    """A colour in play, as the board shows it."""

    colour: str
    name: str
    paint: str
    value: int
    high: bool


@dataclass(frozen=True)
class Note:
    """A line for the message book or the handover. `text` stands by itself."""

    table: Table
    record: Record
    at: datetime
    text: str


@dataclass(frozen=True)
class Owing:
    """All the pieces that are owed for one table's colour at one value, with its latest shortage."""

    latest: Debt
    pieces: int

    @property
    def owed(self) -> int:
        return self.pieces * self.latest.redeems_at

    @property
    def text(self) -> str:
        return in_words(self.latest, self.pieces)


@dataclass(frozen=True)
class Shortage:
    """`returned` and `owed` count what came back within the report's own shifts."""

    table: str
    shift: str
    currency: Currency
    colour: str
    pieces: int
    marked_at: int
    redeems_at: int
    returned: int
    owed: int
    record: int
    label: str


@dataclass(frozen=True)
class Return:
    table: str
    table_id: int
    shift: str
    shift_id: int
    currency: Currency
    colour: str
    pieces: int
    value: int
    paid: int
    how: str
    # It never left the table's float, so it goes beside the win and not in it.
    at_the_desk: bool
    record: int
    label: str


@dataclass(frozen=True)
class ColoursInReport:
    short: tuple[Shortage, ...]
    returned: tuple[Return, ...]

    @property
    def paid_at_the_desk(self) -> dict[int, int]:
        """By table id, in the table's currency."""
        paid: Counter[int] = Counter()
        for each in self.returned:
            if each.at_the_desk:
                paid[each.table_id] += each.paid
        return dict(paid)


def in_play() -> dict[int, list[Marker]]:
    """By table id, in one query."""
    found = defaultdict(list)
    marked = Bank.objects.filter(in_play=True)
    columns = marked.values_list("table_id", "colour", "marking__value", "marking__second_marker")
    for table, colour, value, high in sorted(columns, key=lambda row: _ORDER[row[1]]):
        found[table].append(Marker(colour, name_of(colour), PAINT[colour][0], value, high))
    return dict(found)


def marked_at(table: Table) -> list[Marking]:
    marked = Bank.objects.filter(table=table, in_play=True).select_related("marking")
    return sorted((cast(Marking, bank.marking) for bank in marked), key=lambda each: _ORDER[each.colour])


def high_colours(pit: Pit | None = None) -> list[Note]:
    """Colours in play above their table's minimum, in one query."""
    high = Bank.objects.filter(Q(table__pit=pit) if pit else Q(), in_play=True, marking__second_marker=True)
    notes = []
    for bank in high.select_related("table__currency", "marking__record").order_by("table", "pk"):
        table, marking = bank.table, cast(Marking, bank.marking)
        value = f"{table.currency} {table.currency.face(marking.value)}"
        text = f"{name_of(bank.colour)} is marked at {value} on {table}, above the minimum."
        notes.append(Note(table, marking.record, marking.record.happened_at, text))
    return notes


def debts() -> QuerySet[Debt]:
    return Debt.objects.filter(void_entry=None).select_related(
        "table__currency", "record", "shift__day", "player"
    )


def owed(pit: Pit | None = None) -> QuerySet[Debt]:
    """Oldest first."""
    still_owed = Debt.objects.filter(outstanding__gt=0).values("pk")
    return debts().filter(Q(table__pit=pit) if pit else Q(), pk__in=still_owed).order_by("pk")


def owing(only: Q) -> list[Owing]:
    """Oldest first. Few pieces ever return, so the database adds the shortages up, in two queries."""
    alike = Debt.objects.filter(only, outstanding__gt=0).values("table", "colour", "marked_at", "redeems_at")
    sums = alike.annotate(first=Min("pk"), last=Max("pk"), count=Sum("outstanding")).order_by("first")
    pieces = dict(sums.values_list("last", "count"))
    latest = debts().in_bulk(list(pieces))
    return [Owing(latest[key], count) for key, count in pieces.items() if key in latest]


def colours_owed(pit: Pit | None = None) -> list[Note]:
    found = owing(Q(table__pit=pit) if pit else Q())
    return [Note(o.latest.table, o.latest.record, o.latest.record.happened_at, o.text) for o in found]


def in_words(debt: Debt, pieces: int) -> str:
    currency = debt.table.currency
    at = currency.face(debt.marked_at)
    if debt.redeems_at != debt.marked_at:
        at += f", redeemed at {currency.face(debt.redeems_at)}"
    short = f"{name_of(debt.colour)} on {debt.table} is short {pieces} at {at}"
    return f"{short}: {currency} {currency.show(pieces * debt.redeems_at)} owed."


def in_report(shifts: Iterable[Shift], *, as_of: int | None) -> ColoursInReport:
    """The pieces that went short, and those that came back, in these shifts. Two queries."""
    shifts = list(shifts)
    returned = Redemption.objects.filter(in_effect(as_of, through="record"))
    redemptions = counted_in(returned.select_related("record", "debt__table__currency"), shifts, as_of=as_of)
    back: Counter[int] = Counter()
    for redemption, _ in redemptions:
        back[redemption.debt_id] += redemption.pieces
    stood = Q(void_entry=None)
    if as_of is not None:
        stood = Q(effect_entry__lte=as_of) & (stood | Q(void_entry__gt=as_of))
    short = Debt.objects.filter(stood).select_related("table__currency", "record")
    return ColoursInReport(
        tuple(
            _shortage(debt, shift, back[debt.pk]) for debt, shift in counted_in(short, shifts, as_of=as_of)
        ),
        tuple(_return(*each) for each in redemptions),
    )


def _shortage(debt: Debt, shift: Shift, returned: int) -> Shortage:
    return Shortage(
        table=debt.table.name,
        shift=shift.name,
        currency=debt.table.currency,
        colour=name_of(debt.colour),
        pieces=debt.pieces,
        marked_at=debt.marked_at,
        redeems_at=debt.redeems_at,
        returned=returned,
        owed=(debt.pieces - returned) * debt.redeems_at,
        record=debt.record_id,
        label=debt.record.label,
    )


def _return(redemption: Redemption, shift: Shift) -> Return:
    record, debt = redemption.record, redemption.debt
    return Return(
        table=debt.table.name,
        table_id=debt.table_id,
        shift=shift.name,
        shift_id=shift.pk,
        currency=debt.table.currency,
        colour=name_of(debt.colour),
        pieces=redemption.pieces,
        value=redemption.value,
        paid=record.amount or 0,
        how=str(Redemption.Way(redemption.way).label),
        at_the_desk=redemption.way == Redemption.Way.DESK,
        record=record.pk,
        label=record.label,
    )
