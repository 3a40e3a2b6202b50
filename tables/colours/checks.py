"""What has to be so before a marker moves."""

from decimal import Decimal

from casino.house.models import House, Player, Staff
from casino.house.queries import minor
from casino.records.models import Record
from casino.records.slots import DEALER
from casino.refusals import Invalid, Refused
from casino.rules import money
from tables.colours.models import Bank, CashIn, Marking
from tables.colours.palette import name_of
from tables.colours.terms import CARD_FIRST_PIECES, Terms
from tables.floor.models import Table


def free(bank: Bank) -> None:
    if marker := bank.marker:
        raise Refused(f"{_as_marked(bank, marker)} Choose another colour, or re-mark this one.")


def marked(bank: Bank, *, seen: Record | None = None) -> Marking:
    """`seen` is the marking that the sender's screen showed: pieces must not be paid at another value."""
    marker = bank.marker
    if marker is None:
        paid = CashIn.objects.filter(marking_id=bank.marking_id or 0).order_by("pk").last()
        first = f" {paid.record.author_name} was first, with {paid.record}." if paid else ""
        raise Refused(f"{name_of(bank.colour)} is not marked on {bank.table}.{first}")
    if seen and seen.pk != marker.pk:
        raise Refused(f"The marker has changed. {_as_marked(bank, marker)} Look at the colours again.")
    return marker


def _as_marked(bank: Bank, marker: Marking) -> str:
    table, record = bank.table, marker.record
    at = record.happened_at.astimezone(House.get().zone)
    return (
        f"{name_of(bank.colour)} is marked at {table.currency.face(marker.value)} on {table}, "
        f"by {record.author_name} at {at:%H:%M}."
    )


def value(terms: Terms, given: Decimal, *, standing: int | None = None) -> int:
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


def first_purchase(terms: Terms, amount: int | None, worth: int) -> None:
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


def proved(terms: Terms, worth: int, is_proved: bool) -> None:
    if terms.needs_proof(worth) and not is_proved:
        raise Invalid(
            f"From {terms.table.currency.face(terms.limits.prove_from)} up, the dealer cuts down one stack "
            "to prove twenty. Tick this once that is done.",
            field="proved",
        )


def pieces(bank: Bank, held: int, *, handed_in: int, short: int) -> None:
    for field, count in (("pieces", handed_in), ("short", short)):
        if count < 0:
            raise Invalid("Pieces cannot be fewer than none.", field=field)
    if handed_in + short > held:
        raise Invalid(
            f"{bank.table} has only {held} {bank.colour}. Count again. Pieces that left the table "
            "earlier are paid at their own value, under Colours owed.",
            field="pieces",
        )


def something_changes(old: Marking, worth: int, holder: Player | None) -> None:
    if worth == old.value and holder == old.player:
        raise Invalid("That is how it is marked now. Give another value, or another player.", field="value")


def dealer(table: Table, named: Staff | None) -> str:
    """Only the dealer handles a marker button, so every entry names one: by default, whoever is posted."""
    staff = named or table.dealer
    if staff is None:
        raise Invalid(f"Nobody is posted to deal at {table}. Name the dealer.", field="dealer")
    if not (staff.active and DEALER.admits(staff)):
        raise Invalid(f"Only a dealer handles the marker, and {staff} is not one.", field="dealer")
    return str(staff)
