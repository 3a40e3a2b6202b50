"""A table's colours and limits, which colours are in play, what is owed, and what a report says of them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple, cast

from django.db.models import Max, Min, Q, QuerySet, Sum
from django.utils.text import get_text_list
from django.utils.translation import ngettext

from casino.house import rows
from casino.house.models import Currency, Denomination, Shift
from casino.records.issuing import CLOCK_SLACK, RecordScope
from casino.records.models import Record, Status, in_effect
from casino.records.operations import OperationContext
from casino.refusals import Invalid, Refused
from casino.rules.roulette import Roulette
from tables.colours.models import (
    Bank,
    CashIn,
    ColourCount,
    ColourLimits,
    ColourSet,
    Debt,
    Marking,
    Redemption,
)
from tables.colours.palette import PAINT, PARS, USUAL, Colour, name_of
from tables.floor.models import Game, Pit, Posting, Table
from tables.floor.queries.adjustments import adjustments_in
from tables.floor.queries.people import closings_between
from tables.floor.queries.periods import LONGEST_PERIOD, current_scope, note_scope, open_period, span_at
from tables.payouts.queries import rules_at

# The usual limits, in whole units of a currency whose smallest chip is under 10.
PROVE_FROM, CARD_MINIMUM, CARD_FIRST_PURCHASE = 25, 1, 20
CARD_FIRST_PIECES = 20
_ORDER = {colour: index for index, colour in enumerate(Colour.values)}


# What a table's colours are, and what they may be marked at


def colour_set_of(table: Table) -> ColourSet:
    """It has no colours unless the table plays roulette."""
    if table.game != Game.ROULETTE:
        return ColourSet(table=table, colour_codes="", par=PARS[0])
    own = rows.where(ColourSet, table_id=table.pk)
    return own[0] if own else ColourSet(table=table, colour_codes=" ".join(USUAL), par=PARS[0])


def check_colour(table: Table, colour: str, *, field: str = "colour") -> ColourSet:
    colour_set = colour_set_of(table)
    if not colour_set.colours:
        raise Refused(f"{table} has no colours: it plays with cash chips only.", field=field)
    if colour not in colour_set.colours:
        named = colour if colour in Colour.values else "such colour"
        raise Invalid(f"{table} has no {named}. It has: {', '.join(colour_set.colours)}.", field=field)
    return colour_set


@dataclass(frozen=True)
class ColourTerms:
    """What a colour may be marked at on one table, and what follows from a value."""

    table: Table
    limits: ColourLimits
    is_card_roulette: bool

    @property
    def least(self) -> int:
        return self.limits.card_minimum if self.is_card_roulette else self.table.minimum

    @property
    def most(self) -> int:
        return max(self.table.maximum, self.least)

    @property
    def usual(self) -> int:
        return max(self.table.minimum, self.least)

    def is_high(self, value: int) -> bool:
        return value > self.table.minimum

    def needs_proof(self, value: int) -> bool:
        return value >= self.limits.prove_from

    def redeems_at(self, value: int) -> int:
        """What is owed for one piece that left the table."""
        return min(value, self.limits.card_minimum) if self.is_card_roulette else value


def terms_at(table: Table) -> ColourTerms:
    rules = rules_at(table)
    from_cards = bool(rules and isinstance(rules.game, Roulette) and rules.game.drawn_from_cards)
    return ColourTerms(table, limits_of(table.currency), from_cards)


def limits_of(currency: Currency) -> ColourLimits:
    """By default 25, 1 and 20, with as many noughts added as the smallest chip has."""
    for row in rows.where(ColourLimits, currency_id=currency.pk):
        return row
    chips = rows.where(Denomination, currency_id=currency.pk, kind=str(Denomination.Kind.CHIP))
    return usual_limits(currency, min((chip.value for chip in chips if chip.active), default=1))


def usual_limits(currency: Currency, smallest_chip: int) -> ColourLimits:
    unit = 10 ** max(currency.decimals, len(str(smallest_chip)) - 1)
    return ColourLimits(
        currency=currency,
        prove_from=PROVE_FROM * unit,
        card_minimum=CARD_MINIMUM * unit,
        card_first_purchase=CARD_FIRST_PURCHASE * unit,
    )


# Colours in play


def bank_now(table: Table, colour: str) -> Bank:
    """Unsaved if the colour has no row yet."""
    return Bank.objects.filter(table=table, colour=colour).first() or Bank(table=table, colour=colour)


class Marker(NamedTuple):
    """A colour in play, as the board shows it."""

    colour: str
    name: str
    paint: str
    value: int
    high: bool


@rows.prepared
def _marked() -> QuerySet[Any]:
    marked = Bank.objects.filter(in_play=True)
    return marked.values_list("table_id", "colour", "marking__value", "marking__second_marker")


def in_play() -> dict[int, list[Marker]]:
    """By table id, in one query."""
    found = defaultdict(list)
    for table, colour, value, high in sorted(_marked(), key=lambda row: _ORDER[row[1]]):
        found[table].append(Marker(colour, name_of(colour), PAINT[colour][0], value, high))
    return dict(found)


def markers_on(table: Table) -> list[Marking]:
    marked = Bank.objects.filter(table=table, in_play=True).select_related("marking")
    return sorted((cast(Marking, bank.marking) for bank in marked), key=lambda each: _ORDER[each.colour])


def check_none_marked(table: Table) -> None:
    if marked := markers_on(table):
        each = get_text_list([f"{m.colour} at {table.currency.face(m.value)}" for m in marked], "and")
        them = ngettext("it", "them", len(marked))
        raise Refused(f"{table} cannot close with a colour still marked: {each}. Cash {them} in first.")


@dataclass(frozen=True)
class Note:
    """A line for the message book or the handover. `text` stands by itself."""

    table: Table
    record: Record
    at: datetime
    text: str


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


@dataclass(frozen=True)
class DisplaySlot:
    """One colour on a table's chip display."""

    colour: str
    par: int
    held: int
    marker: Marking | None
    owing: tuple["Owing", ...]

    @property
    def name(self) -> str:
        return name_of(self.colour)

    @property
    def paint(self) -> tuple[str, str]:
        return PAINT[self.colour]

    @property
    def pieces_owed(self) -> int:
        return sum(each.pieces for each in self.owing)


def display_slots(table: Table) -> dict[str, DisplaySlot]:
    colour_set = colour_set_of(table)
    if not colour_set.colours:
        return {}
    banks = Bank.objects.filter(table=table).select_related(
        "marking__record__table", "marking__record__currency", "marking__player"
    )
    known, owed_here = {bank.colour: bank for bank in banks}, owing(Q(table=table))
    found = {}
    for colour in colour_set.colours:
        bank, owed = known.get(colour) or Bank(), tuple(o for o in owed_here if o.latest.colour == colour)
        found[colour] = DisplaySlot(colour, colour_set.par, colour_set.par - bank.missing, bank.marker, owed)
    return found


def period_records(table: Table, codes: Collection[str], *, most: int) -> list[Record]:
    """The latest records of these types in the table's period, newest first."""
    # `audience` has no index, so the period's index is the one used.
    found = Record.objects.whole().filter(period=table.period_id or 0, audience__in=codes)
    return list(found.order_by("-pk")[:most])


# What is owed


def debts() -> QuerySet[Debt]:
    return Debt.objects.filter(void_entry=None).select_related(
        "table__currency", "record", "shift__day", "player"
    )


def owed(pit: Pit | None = None) -> QuerySet[Debt]:
    """Oldest first."""
    still_owed = Debt.objects.filter(outstanding__gt=0).values("pk")
    return debts().filter(Q(table__pit=pit) if pit else Q(), pk__in=still_owed).order_by("pk")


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
        debt, currency = self.latest, self.latest.table.currency
        short = f"{name_of(debt.colour)} on {debt.table} is short {self.pieces}"
        at = describe_value(currency, debt.marked_at, debt.redeems_at)
        return f"{short} at {at}: {currency} {currency.show(self.owed)} owed."


def owing(only: Q) -> list[Owing]:
    """Oldest first. Few pieces ever return, so the database adds the shortages up, in two queries."""
    alike = Debt.objects.filter(only, outstanding__gt=0).values("table", "colour", "marked_at", "redeems_at")
    sums = alike.annotate(first=Min("pk"), last=Max("pk"), count=Sum("outstanding")).order_by("first")
    pieces = dict(sums.values_list("last", "count"))
    latest = debts().in_bulk(list(pieces))
    return [Owing(latest[key], count) for key, count in pieces.items() if key in latest]


def describe_value(currency: Currency, marked_at: int, redeems_at: int) -> str:
    redeemed = f", redeemed at {currency.face(redeems_at)}" if redeems_at != marked_at else ""
    return currency.face(marked_at) + redeemed


def colours_owed(pit: Pit | None = None) -> list[Note]:
    found = owing(Q(table__pit=pit) if pit else Q())
    return [Note(o.latest.table, o.latest.record, o.latest.record.happened_at, o.text) for o in found]


def latest_returns(*, most: int) -> QuerySet[Record]:
    keys = Redemption.objects.order_by("-pk").values("pk")[:most]
    return Record.objects.whole().filter(pk__in=keys).order_by("-pk")


# Papers. One entered after its table has closed goes into its own period, and changes no marker or count.


def scope_and_close(
    ctx: OperationContext, table: Table, *, lid_may_be_locked: bool = False
) -> tuple[RecordScope, Posting | None]:
    """Where a record at an open table belongs, and the table's close if it has closed since the paper."""
    if ctx.paper is None:
        open_period(table, lid_may_be_locked=lid_may_be_locked)
        return current_scope(table), None
    span_at(ctx, table, ctx.paper)
    scope = note_scope(ctx, table)
    if (close := close_since(ctx, table)) is None:
        open_period(table, lid_may_be_locked=True)
    return scope, close


def close_since(ctx: OperationContext, table: Table) -> Posting | None:
    return (
        closings_between(table.pk, ctx.paper.happened_at, ctx.now + CLOCK_SLACK).first()
        if ctx.paper
        else None
    )


def is_after_the_close(record: Record) -> bool:
    if not record.paper_number:
        return False
    closes = closings_between(
        cast(int, record.table_id), record.happened_at, record.recorded_at + CLOCK_SLACK
    )
    return closes.filter(entry__lt=record.entry).exists()


def bank_at(table: Table, colour: str, moment: datetime) -> Bank:
    """The colour as the records say that it was marked then. It is never saved."""
    since = moment - LONGEST_PERIOD
    if close := closings_between(table.pk, since, moment).last():
        since = close.since
    # A paper gives only the minute.
    until = moment + timedelta(minutes=1)
    marked = Marking.objects.filter(
        colour=colour, record__table=table, record__happened_at__range=(since, until)
    )
    last = marked.exclude(record__standing__status=Status.VOID).order_by("record__happened_at", "pk").last()
    return Bank(table=table, colour=colour, marking=last, in_play=last is not None and is_still_up(last))


def is_still_up(marking: Marking) -> bool:
    ended = (
        CashIn.objects.filter(marking=marking.pk),
        Marking.objects.filter(follows=marking.pk, was__isnull=False),
    )
    return not any(each.exclude(record__standing__status=Status.VOID).exists() for each in ended)


def close_counted_colours(close: Posting) -> bool:
    """Whether that close counted the colours, so that any pieces short are owed already."""
    sheets = {"record__table": close.table_id, "record__standing__effect_entry": close.entry}
    return ColourCount.objects.filter(**sheets).exists()


# Reports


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
    # The money did not come from the table's float, so it goes beside the win and not in it.
    at_the_desk: bool
    record: int
    label: str


@dataclass(frozen=True)
class ColoursInReport:
    short: tuple[Shortage, ...]
    returned: tuple[Return, ...]


def in_report(shifts: Iterable[Shift], *, as_of: int | None) -> ColoursInReport:
    """The pieces that went short, and those that came back, in these shifts."""
    shifts = list(shifts)
    returned = Redemption.objects.filter(in_effect(as_of, through="record"))
    redemptions = adjustments_in(
        returned.select_related("record", "debt__table__currency"), shifts, as_of=as_of
    )
    back: Counter[int] = Counter()
    for redemption, _ in redemptions:
        back[redemption.debt_id] += redemption.pieces
    stood = Q(void_entry=None)
    if as_of is not None:
        stood = Q(effect_entry__lte=as_of) & (stood | Q(void_entry__gt=as_of))
    short = Debt.objects.filter(stood).select_related("table__currency", "record")
    shortages = adjustments_in(short, shifts, as_of=as_of, own="shift")
    return ColoursInReport(
        tuple(_shortage(debt, shift, back[debt.pk]) for debt, shift in shortages),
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
