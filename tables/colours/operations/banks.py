"""The writes to banks and debts that operations and record types share. Each runs inside an operation."""

from collections.abc import Mapping
from typing import cast

from django.db.models import Q

from casino.house import rows
from casino.house.models import Player, Shift
from casino.house.roles import Role, only
from casino.records import journal, notices
from casino.records.models import Record, Status
from casino.refusals import Refused
from tables.colours.models import Bank, Debt, Redemption
from tables.colours.queries import ColourTerms, colour_set_of, describe_value
from tables.floor.models import Table
from tables.floor.operations import move_adjustment, move_adjustments
from tables.floor.queries.adjustments import adjustments_in, scope_after_count

# The kinds of alert.
HIGH, SHORT, OVER = "high_colour", "colour_short", "colour_over"


def bank_of(table: Table, colour: str) -> Bank:
    found = rows.where(Bank, table_id=table.pk, colour=str(colour))
    return found[0] if found else journal.add(Bank(table=table, colour=colour))


def update_bank(bank: Bank, **changes: object) -> None:
    """An unsaved bank, from `queries.bank_at`, is the colour as it was, so nothing is written."""
    if bank.pk:
        journal.put(bank, **changes)


def add_missing(bank: Bank, pieces: int) -> None:
    """A negative number puts pieces back. Any that would take the colour over par go to the spares."""
    if pieces:
        update_bank(bank, missing=min(max(bank.missing + pieces, 0), colour_set_of(bank.table).par))


def undo_loss(bank: Bank, pieces: int, *, of: Record) -> None:
    if of.entry > bank.counted:
        add_missing(bank, -pieces)


def add_debt(
    record: Record, terms: ColourTerms, colour: str, *, pieces: int, value: int, player: Player | None
) -> Debt:
    return journal.add(
        Debt(
            record=record,
            shift=cast(Shift, record.shift),
            table=terms.table,
            colour=colour,
            player=player,
            marked_at=value,
            redeems_at=terms.redeems_at(value),
            pieces=pieces,
            outstanding=pieces,
            effect_entry=journal.current().number,
        )
    )


def cancel_debts(record: Record, bank: Bank | None) -> None:
    """`bank` is None for a record that was entered after the close, and so changed no bank."""
    for debt in Debt.objects.filter(record=record):
        if debt.outstanding < debt.pieces:
            raise Refused(f"Pieces that were short on {record} have since returned. Void their return first.")
        if bank and record.entry > bank.counted and bank.missing < debt.pieces:
            raise Refused(
                f"The {bank.colour} has been made up since {record}. Void that top-up or return first."
            )
        journal.put(debt, outstanding=0, void_entry=journal.current().number)
        if bank:
            undo_loss(bank, debt.pieces, of=record)


def alert_pit_boss(record: Record, *, kind: str, text: str = "") -> None:
    notices.alert(kind, f"{text or record.summary}.", to=only(Role.PIT_BOSS), record=record)


def shortage_clause(terms: ColourTerms, pieces: int, value: int) -> str:
    """The end of a sentence: `; short 3 at 5, USD 15.00 owed`."""
    if not pieces:
        return ""
    currency, each = terms.table.currency, terms.redeems_at(value)
    at = describe_value(currency, value, each)
    return f"; short {pieces} at {at}, {currency} {currency.show(pieces * each)} owed"


def follow_paper_count(count: Record) -> None:
    """A count from paper has taken effect. Move later shortages and returns to where they now belong."""
    if not count.paper_number:
        return
    now, table = journal.current().now, cast(Table, count.table)
    since = Record.objects.filter(
        Q(table=table) | ~Q(paper_number=""),
        table__pit=table.pit_id,
        happened_at__gt=count.happened_at,
        happened_at__lte=now,
    )
    short = Debt.objects.filter(void_entry=None).values("record")
    returned = Redemption.objects.exclude(record__standing__status=Status.VOID).values("record")
    for record in since.filter(Q(pk__in=short) | Q(pk__in=returned)).order_by("pk"):
        scope = scope_after_count(record, count)
        # A live record at a table that was closed then too went by its pit, which no count changes.
        if scope.shift and (scope.period or record.period or record.paper_number):
            move_adjustment(record, scope.shift, count=count)


def move_to_shifts(instead: Mapping[Shift, Shift], *, cause: Record) -> None:
    """The shortages and returns that count in these shifts count in the others instead."""
    debts = adjustments_in(Debt.objects.all(), instead, as_of=None, own="shift")
    returns = adjustments_in(Redemption.objects.all(), instead, as_of=None)
    move_adjustments([*debts, *returns], instead, cause=cause)
