"""When a pit form's money crossed the desk, and which till it came from. No pit form waits for a till."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple, cast

from casino.house import rows
from casino.records import journal
from casino.records.issuing import original_of, versions_of
from casino.records.models import JournalEntry, Record, Signature, Status
from casino.records.moments import Moment
from casino.records.slots import DEALER
from floats.ledger import chart
from floats.ledger.models import Books
from floats.ledger.operations import Leg
from floats.slips.queries import FILL, SLIPS
from floats.tills.models import Till
from floats.tills.queries.holders import first_holding, till_used
from floats.tills.queries.tills import all_tills


class Crossing(NamedTuple):
    till: Till
    moment: Moment


def is_live(record: Record) -> bool:
    """Its chips move as it is signed. Those of a paper, a late form or a correction moved long before."""
    return not (record.paper_number or record.is_late) and original_of(record) is record


def crossing_of(record: Record, books: Books, *, place: str, by: Moment | None = None) -> Crossing | None:
    """By the signature in that place on its original. None until there is one.

    `by` is a moment when the money is known to have crossed, whenever it was signed for.
    """
    first = original_of(record)
    signature = _signature_for(first, place)
    if signature is None and record.status != Status.IN_EFFECT:
        return None
    moment = Moment.of(first)
    if first.is_late and first.period and not first.paper_number and first.form in SLIPS:
        # Added afterwards with no time, so it is taken to be from the start of its period.
        moment = Moment(first.period.started_at, first.entry, first.recorded_at)
    elif signature and not first.paper_number:
        moment = _when_done(signature, first, books)
    if by and (moment.follows(by) or first.is_late):
        moment = by
    return Crossing(till_used(signature.staff_id if signature else None, moment, books), moment)


def _when_done(signature: Signature, first: Record, books: Books) -> Moment:
    signed = Moment(signature.at, signature.entry)
    if signature.voucher_id is None:
        return signed
    if signature.staff_id:
        # It is attested. They did it at some time since it was written, and while they had their till.
        return first_holding(signature.staff_id, Moment.of(first), signed, books)
    # Nobody was at the desk. A fill's chips had left it by the time that the dealer signed for them.
    dealer = _signature_for(first, DEALER.code) if first.form == FILL else None
    return Moment(dealer.at, dealer.entry) if dealer and dealer.entry < signed.entry else signed


def _signature_for(first: Record, place: str) -> Signature | None:
    """A paper's correction is an original too, but it is signed by managers. The till is the paper's."""
    keys = [version.pk for version in versions_of(first)] if first.paper_number else [first.pk]
    return next((s for s in reversed(rows.where(Signature, record_id=keys)) if s.place == place), None)


def there_and_back(record: Record, legs: Iterable[Leg]) -> Iterator[Leg]:
    """The void of a finished form says that nothing moved. What was on its way comes back with the void."""
    if record.standing.effect_entry is not None:
        return
    number, entry = cast(int, record.standing.void_entry), journal.current()
    voided = Moment(entry.now if number == entry.number else rows.by_key(JournalEntry, number).at, number)
    for leg in legs:
        yield leg
        yield leg._replace(amount=-leg.amount, moment=voided)


def within_the_books(legs: Iterable[Leg], day: date, books: Books) -> Iterator[Leg]:
    """A form of a day before the books posts only what it has moved in a till since the opening balance."""
    if day >= books.first_day:
        yield from legs
        return
    kept = {chart.TIPS, *(account for till in all_tills() for account in (till.cash, till.chips))}
    for leg in legs:
        if leg.moment.follows(books.moment) and not kept.isdisjoint((leg.debit, leg.credit)):
            debit, credit = (each if each in kept else chart.OPENING for each in (leg.debit, leg.credit))
            yield leg._replace(debit=debit, credit=credit)
