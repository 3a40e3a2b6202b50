"""The changes of state that markers, counts and their voids share. Each runs inside an operation."""

from typing import cast

from casino.house import rows
from casino.house.models import Player, Shift
from casino.records import journal
from casino.records.models import Record
from casino.refusals import Refused
from tables.colours.models import Bank, Debt
from tables.colours.terms import Terms, set_of
from tables.floor.models import Table


def bank_of(table: Table, colour: str) -> Bank:
    found = rows.where(Bank, table_id=table.pk, colour=str(colour))
    return found[0] if found else journal.add(Bank(table=table, colour=colour))


def put(bank: Bank, **changes: object) -> None:
    """One from `paper.bank_at` is not the colour as it is now."""
    if bank.pk:
        journal.put(bank, **changes)


def lose(bank: Bank, pieces: int) -> None:
    """Fewer than none puts pieces back. What would take a colour over par goes to the spares."""
    if pieces:
        put(bank, missing=min(max(bank.missing + pieces, 0), set_of(bank.table).par))


def undo_loss(bank: Bank, pieces: int, *, of: Record) -> None:
    if of.entry > bank.counted:
        lose(bank, -pieces)


def owe(record: Record, terms: Terms, colour: str, *, pieces: int, value: int, player: Player | None) -> Debt:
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
    """There is no bank for a form that changed none."""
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
