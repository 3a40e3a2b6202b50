"""A marker goes up, is changed, and comes down."""

from decimal import Decimal

from casino.house.models import Staff
from casino.house.queries import minor
from casino.house.roles import PIT_DESK
from casino.records import players
from casino.records.issuing import RecordScope, issue
from casino.records.models import Record
from casino.records.operations import OperationContext, operation
from casino.rules.money import STACK
from tables.colours import banks, checks, paper, telling
from tables.colours.models import Bank, CashIn, Marking
from tables.colours.palette import name_of
from tables.colours.record_types import CashInType, MarkUpType, ReMarkType
from tables.colours.terms import Terms, check_colour, terms_at
from tables.floor import queries
from tables.floor.models import Posting, Table


@operation(PIT_DESK)
def mark_up(
    ctx: OperationContext,
    *,
    table: Table,
    colour: str,
    value: Decimal,
    amount: Decimal | None = None,
    proved: bool = False,
    dealer: Staff | None = None,
    player: players.Someone | None = None,
) -> Record:
    """Give a free colour its value. Given the `amount` bought, the pieces are worked out."""
    terms, bank, held, where, close = _at(ctx, table, colour)
    checks.free(bank)
    worth = checks.value(terms, value)
    bought = None if amount is None else minor(amount, table.currency, field="amount")
    checks.first_purchase(terms, bought, worth)
    checks.proved(terms, worth, proved)
    marking = Marking(
        colour=colour,
        value=worth,
        second_marker=terms.is_high(worth),
        proved=proved,
        dealer=checks.dealer(table, dealer or _dealer_then(ctx, table)),
        player=players.named(player, at=table),
        follows_id=bank.marking_id,
    )
    if bought is not None:
        marking.pieces, marking.change = _cut_out(bought, worth, held)
    summary = f"{name_of(colour)} marked at {table.currency.face(worth)} on {table}"
    record = _issue_marking(ctx, MarkUpType, where, terms, marking, summary=summary, amount=bought)
    banks.put(bank, marking=marking, in_play=True)
    if marking.second_marker and not close:
        telling.tell(record, kind=telling.HIGH)
    return record


@operation(PIT_DESK)
def re_mark(
    ctx: OperationContext,
    *,
    table: Table,
    colour: str,
    value: Decimal,
    pieces: int | None = None,
    short: int = 0,
    proved: bool = False,
    dealer: Staff | None = None,
    player: players.Someone | None = None,
    marking: Record | None = None,
) -> Record:
    """Change a colour's value, or whose it is. The `pieces` handed in are changed at the old value."""
    terms, bank, held, where, close = _at(ctx, table, colour)
    old = checks.marked(bank, seen=marking)
    worth, face = checks.value(terms, value, standing=old.value), table.currency.face
    checks.pieces(bank, held, handed_in=pieces or 0, short=short)
    holder = players.named(player, at=table) or old.player
    checks.something_changes(old, worth, holder)
    checks.proved(terms, max(worth, old.value if (pieces or 0) >= STACK else 0), proved)
    new = Marking(
        colour=colour,
        value=worth,
        was=old.value,
        handed_in=pieces,
        short=short,
        second_marker=terms.is_high(worth),
        proved=proved,
        dealer=checks.dealer(table, dealer or _dealer_then(ctx, table)),
        player=holder,
        follows_id=old.pk,
    )
    changed = None if pieces is None else pieces * old.value
    if changed is not None:
        new.pieces, new.change = _cut_out(changed, worth, held - short)
    if worth == old.value:
        summary = f"{name_of(colour)} at {face(worth)} on {table} changes hands"
    else:
        summary = f"{name_of(colour)} re-marked from {face(old.value)} to {face(worth)} on {table}"
    record = _issue_marking(ctx, ReMarkType, where, terms, new, summary=summary, amount=changed)
    banks.put(bank, marking=new)
    _settle(record, terms, bank, old, close, short=short, high=old.second_marker or new.second_marker)
    return record


@operation(PIT_DESK)
def cash_in(
    ctx: OperationContext,
    *,
    table: Table,
    colour: str,
    pieces: int,
    short: int = 0,
    proved: bool = False,
    dealer: Staff | None = None,
    marking: Record | None = None,
) -> Record:
    """Pay for the pieces handed in, and take the marker down. What the colour is `short` stays owed."""
    terms, bank, held, where, close = _at(ctx, table, colour)
    marker = checks.marked(bank, seen=marking)
    checks.pieces(bank, held, handed_in=pieces, short=short)
    if pieces >= STACK:
        checks.proved(terms, marker.value, proved)
    paid = f"{telling.so_many(pieces)} at {table.currency.face(marker.value)}"
    record = issue(
        ctx,
        CashInType,
        where,
        summary=f"{name_of(colour)} cashed in on {table}: {paid}{telling.short(terms, short, marker.value)}",
        body=CashIn(
            colour=colour,
            value=marker.value,
            pieces=pieces,
            short=short,
            owed=short * terms.redeems_at(marker.value),
            proved=proved,
            dealer=checks.dealer(table, dealer or _dealer_then(ctx, table)),
            player=marker.player,
            marking_id=marker.pk,
        ),
        currency=table.currency,
        amount=pieces * marker.value,
    )
    banks.put(bank, in_play=False)
    _settle(record, terms, bank, marker, close, short=short, high=marker.second_marker)
    return record


def _at(
    ctx: OperationContext, table: Table, colour: str
) -> tuple[Terms, Bank, int, RecordScope, Posting | None]:
    """With the pieces of that colour that the table has, in front of the player or not, and `paper.place`."""
    colour_set = check_colour(table, colour)
    where, close = paper.place(ctx, table)
    if close and ctx.paper:
        bank = paper.bank_at(table, colour, ctx.paper.happened_at)
    else:
        bank = banks.bank_of(table, colour)
    return terms_at(table), bank, colour_set.par - bank.missing, where, close


def _dealer_then(ctx: OperationContext, table: Table) -> Staff | None:
    return queries.dealer_at(table, ctx.paper.happened_at) if ctx.paper else None


def _cut_out(amount: int, value: int, held: int) -> tuple[int, int | None]:
    """As many pieces as there are to be had, and the rest in cash chips."""
    pieces = min(amount // value, held)
    return pieces, amount - pieces * value or None


def _issue_marking(
    ctx: OperationContext,
    form: type[MarkUpType],
    where: RecordScope,
    terms: Terms,
    marking: Marking,
    *,
    summary: str,
    amount: int | None,
) -> Record:
    table = terms.table
    if marking.pieces is not None:
        summary += f": {telling.so_many(marking.pieces)}"
    if marking.change:
        summary += f" and {table.currency.face(marking.change)} in cash chips"
    if marking.second_marker:
        summary += ", with a second marker"
    if marking.short and marking.was:
        summary += telling.short(terms, marking.short, marking.was)
    return issue(ctx, form, where, summary=summary, body=marking, currency=table.currency, amount=amount)


def _settle(
    record: Record,
    terms: Terms,
    bank: Bank,
    marker: Marking,
    close: Posting | None,
    *,
    short: int,
    high: bool,
) -> None:
    if short and not (close and paper.counted_colours(close)):
        banks.lose(bank, short)
        banks.owe(record, terms, bank.colour, pieces=short, value=marker.value, player=marker.player)
    if short or (high and not close):
        telling.tell(record, kind=telling.SHORT if short else telling.HIGH)
