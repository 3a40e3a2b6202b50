"""Nobody signs these records: the inspector enters each as it happens, naming the dealer."""

from collections.abc import Sequence
from typing import ClassVar

from casino.house.models import Shift
from casino.house.roles import FLOOR_READERS, PLAYER_READERS
from casino.records import journal
from casino.records.models import Record, Status
from casino.records.record_types import RecordType, SubmissionLink, body_of
from casino.records.slots import VOIDER, SignatureSlot
from casino.refusals import Refused
from tables.colours import queries
from tables.colours.models import Bank, CashIn, Marking, Redemption, TopUp
from tables.colours.operations import banks
from tables.floor.models import Phase
from tables.floor.queries.adjustments import adjustment_shift
from tables.floor.record_types import table_of
from tables.players.operations import cash_log
from tables.players.queries.sums import latest_payment
from tables.players.record_types import NAME_THE_PLAYER, NAMING_LINKS

# The cashier pays for pieces that left a table, and so needs to know what they were marked at.
COLOUR_READERS = PLAYER_READERS


class ColourType(RecordType):
    register = "Colours"
    # They say what players have bought, which the cashier who accepts the soft count must not know.
    readers = FLOOR_READERS
    staff_named_in = ("dealer",)
    void_is_exception = False
    instead_of_void = None

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        return (VOIDER,)

    def touches(self, record: Record) -> Sequence[Shift]:
        return list({record.shift, adjustment_shift(record)}) if record.shift else []

    def on_abandon(self, record: Record) -> None:
        """A late record that is waiting for a manager has moved its marker or its pieces already."""
        self.on_void(record)


class MarkUpType(ColourType):
    code = "colour_mark_up"
    title = "Mark-up"
    body = Marking
    amount_label = "Bought"
    blank_asks: ClassVar[Sequence[str]] = (
        "Colour",
        "Marked at",
        "Bought",
        "Stack proved",
        "Dealer",
        "Player",
    )

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        if record.status == Status.VOID or not queries.is_after_the_close(record):
            return []
        marking = body_of(record, Marking)
        about = {"table": str(record.table), "colour": marking.colour, "marking": record.pk, "paper": 1}
        links = [
            SubmissionLink("cash-in", "Cash in, from paper", about),
            SubmissionLink("re-mark", "Re-mark, from paper", about),
        ]
        return links if queries.is_still_up(marking) else []

    def on_void(self, record: Record) -> None:
        marking = body_of(record, Marking)
        if queries.is_after_the_close(record):
            if not queries.is_still_up(marking):
                raise _changed_since(record, marking.colour)
            banks.cancel_debts(record, None)
            return
        bank = _bank_to_undo(record, marking.colour, marking=record.pk, in_play=True)
        banks.cancel_debts(record, bank)
        before = body_of(marking.follows, Marking) if marking.follows else None
        journal.put(bank, marking=before, in_play=marking.was is not None)


class ReMarkType(MarkUpType):
    code = "colour_re_mark"
    title = "Re-mark"
    amount_label = "Changed"
    blank_asks = ("Colour", "New value", "Pieces in", "Pieces short", "Stack proved", "Dealer")
    void_is_exception = True


class CashInType(ColourType):
    code = "colour_cash_in"
    title = "Colour cash-in"
    body = CashIn
    blank_asks = ("Colour", "Pieces in", "Pieces short", "Paid", "Stack proved", "Dealer")
    amount_label = "Paid"
    void_is_exception = True

    def on_void(self, record: Record) -> None:
        if queries.is_after_the_close(record):
            banks.cancel_debts(record, None)
            return
        cash_in = body_of(record, CashIn)
        bank = _bank_to_undo(record, cash_in.colour, marking=cash_in.marking_id, in_play=False)
        banks.cancel_debts(record, bank)
        journal.put(bank, in_play=True)


class TopUpType(ColourType):
    code = "colour_top_up"
    title = "Colour top-up"
    body = TopUp

    def on_void(self, record: Record) -> None:
        top_up = body_of(record, TopUp)
        if not queries.is_after_the_close(record):
            banks.undo_loss(banks.bank_of(table_of(record), top_up.colour), -top_up.pieces, of=record)


class RedemptionType(ColourType):
    code = "colour_redemption"
    title = "Colour return"
    readers = COLOUR_READERS
    body = Redemption
    amount_label = "Paid"
    void_is_exception = True

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        is_paid = record.status == Status.IN_EFFECT and latest_payment(record)
        return [_name_payee_link(record)] if is_paid else []

    def on_effect(self, record: Record) -> None:
        cash_log.review_payment(record)

    def on_void(self, record: Record) -> None:
        cash_log.review_payment(record)
        redemption = body_of(record, Redemption)
        debt = redemption.debt
        journal.put(debt, outstanding=debt.outstanding + redemption.pieces)
        banks.undo_loss(banks.bank_of(debt.table, debt.colour), -redemption.put_back, of=record)


def _name_payee_link(record: Record) -> SubmissionLink:
    return SubmissionLink("name-payee", NAME_THE_PLAYER, {"record": record.pk})


NAMING_LINKS[RedemptionType.code] = _name_payee_link


def _changed_since(record: Record, colour: str) -> Refused:
    return Refused(
        f"The {colour} at {record.table} has changed since {record}. Void its later entries first."
    )


def _bank_to_undo(record: Record, colour: str, *, marking: int, in_play: bool) -> Bank:
    """Only a colour's latest record can be undone, and only while the table is open."""
    table = table_of(record)
    bank = banks.bank_of(table, colour)
    if table.phase not in (Phase.OPEN, Phase.COUNTING) or bank.marking_id is None:
        raise Refused(
            f"The close of {table} has begun since {record}, so it stands. "
            "Pieces wrongly shown as short are returned as found, under Colours owed."
        )
    if (bank.marking_id, bank.in_play) != (marking, in_play):
        raise _changed_since(record, colour)
    return bank
