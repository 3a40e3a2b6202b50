from collections.abc import Sequence
from typing import Any

from django.utils.text import capfirst

from casino.house import rows
from casino.house.models import Day, Staff
from casino.house.roles import DESK_READERS, Role, only
from casino.records import journal, notices
from casino.records.issuing import RecordScope, original_of
from casino.records.models import Record, Status
from casino.records.moves import Move, move
from casino.records.queries import pending
from casino.records.record_types import SubmissionLink, body_of, record_type_of
from casino.records.slots import CASHIER, DESK_OR_MANAGER, MANAGER, SignatureSlot
from casino.refusals import Refused
from floats.ledger import chart
from floats.ledger.models import Books, Transfer
from floats.ledger.operations import Rule, begin_with, post_all_since
from floats.ledger.queries import net_of, open_books
from floats.tills.models import (
    CountedPieces,
    CountedTotal,
    OpeningBalance,
    OpeningFloat,
    OpeningLine,
    Till,
    TillCount,
    Voucher,
)
from floats.tills.queries import counts, holders
from floats.tills.queries.tills import all_tills, limits_of
from floats.tills.record_types.base import DeskFormType
from floats.tills.transfers import counts as transfers
from floats.tills.transfers.desk import payment_of

REGISTER = "Tills"
TAKER = SignatureSlot("incoming_cashier", "Incoming cashier", only(Role.CASHIER), approval=True)


def _report_variance(count: Record, written: Sequence[Transfer]) -> None:
    """When it is first posted, and whenever a later form changes it."""
    if count.status != Status.IN_EFFECT:
        return
    body, now = body_of(count, TillCount), counts.variances(count)
    accounts = {account.pk: account for each in written for account in (each.debit, each.credit)}
    for key, change in net_of(written).items():
        if accounts[key].name != chart.OVER_SHORT.name:
            continue
        currency = accounts[key].currency
        found = now.get(currency, 0)
        if max(abs(found), abs(found + change)) > limits_of(currency).tolerance:
            cashier = holders.answerable_for(count, open_books())
            whose = f", held by {rows.by_key(Staff, cashier)}," if cashier else ""
            text = (
                f"{capfirst(body.till.title)}{whose} was counted in {currency} on {count}. "
                f"Difference: {currency.variance(found)}"
            )
            if count.standing.effect_entry != journal.current().number:
                text += f", restated by {written[0].cause}. Before that: {currency.variance(found + change)}"
            notices.raise_exception("till_variance", f"{text}.", record=count)


def _update_holder(till: Till, books: Books) -> None:
    holder, counted_in = holders.present_holder(till, books), journal.current().number
    others = Till.objects.filter(cashier=holder).exclude(pk=till.pk) if holder else Till.objects.none()
    if holder != till.cashier_id and (other := others.first()):
        raise Refused(
            f"{other.cashier} holds {other.title}, and would have {till.title} too. Close that first."
        )
    journal.put(till, cashier=rows.by_key(Staff, holder) if holder else None, counted_in=counted_in)


def _move_to_true_tills(count: Record, books: Books) -> None:
    """Desk forms were given their tills while this count was on paper or unsigned, or before its void."""
    body, moves = body_of(count, TillCount), []
    if not holders.changes_till_used(body):
        return
    waiting = [each for each in pending() if counts.moment_of(each).follows(counts.moment_of(count))]
    for record in dict.fromkeys([*holders.moved_after(count, books), *waiting]):
        first = original_of(record)
        if first.author_id in (body.incoming_id, body.outgoing_id) and (till := _till_given_to(record)):
            true = holders.till_used(first.author_id, counts.moment_of(record), books)
            if till != true and body.till in (till, true):
                moves.append(Move(record, RecordScope.of(record), {till: true}))
    move(moves, cause=count.standing.voided_by or count)


def _till_given_to(record: Record) -> Till | None:
    """None where somebody chose it, as a voucher always does."""
    if record.status == Status.VOID or record_type_of(record).body is Voucher:
        return None
    payment = payment_of(record)
    return payment.till if payment and not payment.till_chosen else None


class TillCountType(DeskFormType):
    code = counts.TILL_COUNT
    title = "Till count"
    register = REGISTER
    body = TillCount
    lines = (CountedTotal, CountedPieces)
    slots = (CASHIER, DESK_OR_MANAGER)
    blank_asks = (
        "Till",
        "Opening, handover, check or closing",
        "Held by",
        "Taken by",
        "Currency (one to a sheet)",
        "Coins, in all",
        "Plaques, by value",
    )
    blank_parts = {"notes": "Notes", "chips": "Chips"}
    rule = Rule(transfers.till_count, transfers.after_count, is_count=True, check=_report_variance)

    def is_settled(self, record: Record) -> bool:
        # Otherwise two cashiers could take back a count that showed money to be missing.
        return record.status == Status.IN_EFFECT

    def subject_of(self, record: Record) -> dict[str, Any]:
        return {"till": body_of(record, TillCount).till.name}

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        return super().links(record) if record.status == Status.IN_EFFECT else []

    def why_no_override(self, record: Record, place: str) -> str:
        count = body_of(record, TillCount)
        if count.changes_holder and record.standing.named[place] == count.incoming_id:
            return f"{record} gives the till to {count.incoming}. For anyone else, void it and count again."
        return ""

    def on_effect(self, record: Record) -> None:
        count = body_of(record, TillCount)
        signed = {each.place: each.staff_id for each in record.signatures.all()}
        place = TAKER.code if TAKER.code in signed else CASHIER.code
        if count.changes_holder and count.incoming_id and signed.get(place) != count.incoming_id:
            raise Refused(
                f"{record} gives the till to {count.incoming}, who has not signed. Void it, and count again."
            )
        _update_holder(count.till, open_books())
        _move_to_true_tills(record, open_books())

    def on_correction(self, record: Record, replaced: Record) -> None:
        """The same people had the till."""

    def on_void(self, record: Record) -> None:
        count = body_of(record, TillCount)
        if record.standing.effect_entry and holders.changes_till_used(count):
            since = counts.transfers_since(counts.accounts_of(count.till), record.standing.effect_entry)
            if later := since.first():
                raise Refused(
                    f"{later.record} rests on who had the till after {record}. Correct the count instead."
                )
        _update_holder(count.till, open_books())
        _move_to_true_tills(record, open_books())


class OpeningBalanceType(DeskFormType):
    code = counts.OPENING_BALANCE
    title = "Opening balance"
    register = REGISTER
    readers = DESK_READERS
    body = OpeningBalance
    lines = (OpeningLine, OpeningFloat)
    slots = (CASHIER, MANAGER)
    housekeeping = True
    has_blank = False
    instead_of_void = "The books depend on it, so a manager corrects it instead."
    rule = Rule(transfers.opening_balance, transfers.after_opening, is_count=True)

    def subject_of(self, record: Record) -> dict[str, Any]:
        return {}

    def on_effect(self, record: Record) -> None:
        day, entry = body_of(record, OpeningBalance).day, journal.current()
        if over := Day.objects.filter(date__gte=day, signed_off__isnull=False).first():
            raise Refused(f"{over} has been signed off since {record} was written. Void it, and start again.")
        books = Books(id=1, opening=record, first_day=day, opened_in=entry.number)
        books.counted_at, books.counted_in = record.happened_at, record.entry
        journal.add(books)
        for till in all_tills():
            _update_holder(till, books)
        post_all_since(day, or_after=record.entry)

    def on_correction(self, record: Record, replaced: Record) -> None:
        books, day = journal.put(open_books(), opening=record), body_of(record, OpeningBalance).day
        if day < books.first_day:
            begin_with(books, day)
