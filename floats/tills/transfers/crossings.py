"""When a pit form's money crossed the desk, and which till it came from. No pit form waits for a till."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from casino.house import rows
from casino.records.issuing import original_of, versions_of
from casino.records.models import Record, Signature, Status
from casino.records.moments import Moment
from floats.ledger import chart
from floats.ledger.models import Books
from floats.ledger.operations import Leg
from floats.slips.queries import SLIPS
from floats.tills.models import Till
from floats.tills.queries.counts import till_used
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
    elif signature and not (first.paper_number or signature.voucher_id):
        moment = Moment(signature.at, signature.entry)
    if by and (moment.follows(by) or first.is_late):
        moment = by
    return Crossing(till_used(signature.staff_id if signature else None, moment, books), moment)


def _signature_for(first: Record, place: str) -> Signature | None:
    """A paper's correction is an original too, but it is signed by managers. The till is the paper's."""
    keys = [version.pk for version in versions_of(first)] if first.paper_number else [first.pk]
    return next((s for s in reversed(rows.where(Signature, record_id=keys)) if s.place == place), None)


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
