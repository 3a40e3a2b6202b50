"""Marking a colour up, re-marking it and cashing it in."""

from decimal import Decimal

from django.utils.translation import ngettext

from casino.house.models import House, Player, Staff
from casino.house.queries import minor
from casino.house.roles import PIT_DESK
from casino.records import players
from casino.records.issuing import RecordScope, issue
from casino.records.models import Record
from casino.records.operations import OperationContext, operation
from casino.records.slots import DEALER
from casino.refusals import Invalid, Refused
from casino.rules import money
from tables.colours import queries
from tables.colours.models import Bank, CashIn, Marking
from tables.colours.operations import banks
from tables.colours.palette import name_of
from tables.colours.queries import CARD_FIRST_PIECES, ColourTerms
from tables.colours.record_types import CashInType, MarkUpType, ReMarkType
from tables.floor.models import Posting, Table
from tables.floor.queries.people import dealer_at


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
    terms, bank, held, scope, close = _colour_at(ctx, table, colour)
    check_free(bank)
    worth = _checked_value(terms, value)
    bought = None if amount is None else minor(amount, table.currency, field="amount")
    _check_first_purchase(terms, bought, worth)
    _check_proved(terms, worth, proved)
    marking = Marking(
        colour=colour,
        value=worth,
        second_marker=terms.is_high(worth),
        proved=proved,
        dealer=_dealer_name(ctx, table, dealer),
        player=players.named(player, at=table),
        follows_id=bank.marking_id,
    )
    if bought is not None:
        marking.pieces, marking.change = _cut_out(bought, worth, held)
    summary = f"{name_of(colour)} marked at {table.currency.face(worth)} on {table}"
    record = _issue_marking(ctx, MarkUpType, scope, terms, marking, summary=summary, amount=bought)
    banks.update_bank(bank, marking=marking, in_play=True)
    if marking.second_marker and not close:
        banks.alert_pit_boss(record, kind=banks.HIGH)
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
    terms, bank, held, scope, close = _colour_at(ctx, table, colour)
    old = require_marker(bank, seen=marking)
    worth, face = _checked_value(terms, value, standing=old.value), table.currency.face
    _check_pieces(bank, held, handed_in=pieces or 0, short=short)
    holder = players.named(player, at=table) or old.player
    _check_something_changes(old, worth, holder)
    _check_proved(terms, max(worth, old.value if (pieces or 0) >= money.STACK else 0), proved)
    new = Marking(
        colour=colour,
        value=worth,
        was=old.value,
        handed_in=pieces,
        short=short,
        second_marker=terms.is_high(worth),
        proved=proved,
        dealer=_dealer_name(ctx, table, dealer),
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
    record = _issue_marking(ctx, ReMarkType, scope, terms, new, summary=summary, amount=changed)
    banks.update_bank(bank, marking=new)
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
    terms, bank, held, scope, close = _colour_at(ctx, table, colour)
    marker = require_marker(bank, seen=marking)
    _check_pieces(bank, held, handed_in=pieces, short=short)
    if pieces >= money.STACK:
        _check_proved(terms, marker.value, proved)
    paid = f"{_in_pieces(pieces)} at {table.currency.face(marker.value)}"
    shortage = banks.shortage_clause(terms, short, marker.value)
    record = issue(
        ctx,
        CashInType,
        scope,
        summary=f"{name_of(colour)} cashed in on {table}: {paid}{shortage}",
        body=CashIn(
            colour=colour,
            value=marker.value,
            pieces=pieces,
            short=short,
            owed=short * terms.redeems_at(marker.value),
            proved=proved,
            dealer=_dealer_name(ctx, table, dealer),
            player=marker.player,
            marking_id=marker.pk,
        ),
        currency=table.currency,
        amount=pieces * marker.value,
    )
    banks.update_bank(bank, in_play=False)
    _settle(record, terms, bank, marker, close, short=short, high=marker.second_marker)
    return record


def _colour_at(
    ctx: OperationContext, table: Table, colour: str
) -> tuple[ColourTerms, Bank, int, RecordScope, Posting | None]:
    """Its terms and bank, the pieces that the table has with the player's, and `queries.scope_and_close`."""
    colour_set = queries.check_colour(table, colour)
    scope, close = queries.scope_and_close(ctx, table)
    if close and ctx.paper:
        bank = queries.bank_at(table, colour, ctx.paper.happened_at)
    else:
        bank = banks.bank_of(table, colour)
    return queries.terms_at(table), bank, colour_set.par - bank.missing, scope, close


def _cut_out(amount: int, value: int, held: int) -> tuple[int, int | None]:
    """As many pieces as there are to be had, and the rest in cash chips."""
    pieces = min(amount // value, held)
    return pieces, amount - pieces * value or None


def _issue_marking(
    ctx: OperationContext,
    record_type: type[MarkUpType],
    scope: RecordScope,
    terms: ColourTerms,
    marking: Marking,
    *,
    summary: str,
    amount: int | None,
) -> Record:
    table = terms.table
    if marking.pieces is not None:
        summary += f": {_in_pieces(marking.pieces)}"
    if marking.change:
        summary += f" and {table.currency.face(marking.change)} in cash chips"
    if marking.second_marker:
        summary += ", with a second marker"
    if marking.short and marking.was:
        summary += banks.shortage_clause(terms, marking.short, marking.was)
    return issue(
        ctx, record_type, scope, summary=summary, body=marking, currency=table.currency, amount=amount
    )


def _in_pieces(pieces: int) -> str:
    return ngettext("%d piece", "%d pieces", pieces) % pieces


def _settle(
    record: Record,
    terms: ColourTerms,
    bank: Bank,
    marker: Marking,
    close: Posting | None,
    *,
    short: int,
    high: bool,
) -> None:
    """Record a debt for any pieces short, and tell the pit boss of a shortage or a high value."""
    if short and not (close and queries.close_counted_colours(close)):
        banks.add_missing(bank, short)
        banks.add_debt(record, terms, bank.colour, pieces=short, value=marker.value, player=marker.player)
    if short or (high and not close):
        banks.alert_pit_boss(record, kind=banks.SHORT if short else banks.HIGH)


# What must hold before a marker moves


def check_free(bank: Bank) -> None:
    if marker := bank.marker:
        raise Refused(f"{_describe_marker(bank, marker)} Choose another colour, or re-mark this one.")


def require_marker(bank: Bank, *, seen: Record | None = None) -> Marking:
    """`seen` is the marking that the sender's screen showed: pieces must not be paid at another value."""
    marker = bank.marker
    if marker is None:
        paid = CashIn.objects.filter(marking_id=bank.marking_id or 0).order_by("pk").last()
        first = f" {paid.record.author_name} was first, with {paid.record}." if paid else ""
        raise Refused(f"{name_of(bank.colour)} is not marked on {bank.table}.{first}")
    if seen and seen.pk != marker.pk:
        raise Refused(f"The marker has changed. {_describe_marker(bank, marker)} Look at the colours again.")
    return marker


def _describe_marker(bank: Bank, marker: Marking) -> str:
    table, record = bank.table, marker.record
    at = record.happened_at.astimezone(House.get().zone)
    return (
        f"{name_of(bank.colour)} is marked at {table.currency.face(marker.value)} on {table}, "
        f"by {record.author_name} at {at:%H:%M}."
    )


def _checked_value(terms: ColourTerms, given: Decimal, *, standing: int | None = None) -> int:
    """A value that is already `standing` may stay, though the limits have moved since."""
    table = terms.table
    worth, face = minor(given, table.currency, field="value"), table.currency.face
    if worth != standing and not terms.least <= worth <= terms.most:
        raise Invalid(
            f"A colour on {table} is marked at {face(terms.least)} to {face(terms.most)}.", field="value"
        )
    if worth > money.MAX_MINOR // 1000:
        raise Invalid("At that value the colour would be worth more than the largest amount.", field="value")
    return worth


def _check_first_purchase(terms: ColourTerms, amount: int | None, worth: int) -> None:
    face = terms.table.currency.face
    least = min(terms.limits.card_first_purchase, CARD_FIRST_PIECES * worth)
    if terms.is_card_roulette and (amount or 0) < least:
        raise Invalid(
            f"At card roulette a first purchase is worth {face(terms.limits.card_first_purchase)}, or is "
            f"{CARD_FIRST_PIECES} pieces. Give the amount bought: at least {face(max(least, worth))}.",
            field="amount",
        )
    if amount is not None and amount < worth:
        raise Invalid(f"{face(amount)} does not buy one piece at {face(worth)}.", field="amount")


def _check_proved(terms: ColourTerms, worth: int, is_proved: bool) -> None:
    if terms.needs_proof(worth) and not is_proved:
        raise Invalid(
            f"From {terms.table.currency.face(terms.limits.prove_from)} up, the dealer cuts down one stack "
            "to prove twenty. Tick this once that is done.",
            field="proved",
        )


def _check_pieces(bank: Bank, held: int, *, handed_in: int, short: int) -> None:
    for field, count in (("pieces", handed_in), ("short", short)):
        if count < 0:
            raise Invalid("The number of pieces cannot be negative.", field=field)
    if handed_in + short > held:
        raise Invalid(
            f"{bank.table} has only {held} {bank.colour}. Count again. Pieces that left the table "
            "earlier are paid at their own value, under Colours owed.",
            field="pieces",
        )


def _check_something_changes(old: Marking, worth: int, holder: Player | None) -> None:
    if worth == old.value and holder == old.player:
        raise Invalid("That is how it is marked now. Give another value, or another player.", field="value")


def _dealer_name(ctx: OperationContext, table: Table, named: Staff | None) -> str:
    """Only the dealer handles a marker button, so every record names one: by default, whoever is posted."""
    posted_then = dealer_at(table, ctx.paper.happened_at) if ctx.paper and not named else None
    staff = named or posted_then or table.dealer
    if staff is None:
        raise Invalid(f"Nobody is posted to deal at {table}. Name the dealer.", field="dealer")
    if not (staff.active and DEALER.admits(staff)):
        raise Invalid(f"Only a dealer handles the marker, and {staff} is not one.", field="dealer")
    return str(staff)
