"""Who held a till at any moment, and so which till a form's money went through."""

from datetime import timedelta

from casino.records.issuing import original_of
from casino.records.models import Record, Signature
from casino.records.moments import Moment, in_order
from casino.records.record_types import body_of
from floats.ledger.models import Books
from floats.tills.models import Till, TillCount
from floats.tills.queries import counts
from floats.tills.queries.counts import Counted
from floats.tills.queries.tills import all_tills


def _handovers(till: Till, moment: Moment | None, books: Books) -> list[Counted]:
    """With its openings and closings. A check leaves a till with whoever turns out to have had it."""
    return counts.counts_around(till, moment, books, with_checks=False)


def _last_handover(till: Till, moment: Moment, books: Books) -> Counted:
    handovers = _handovers(till, moment, books)
    return handovers[max(counts.place_among(moment, handovers) - 1, 0)]


def present_holder(till: Till, books: Books) -> int | None:
    return _handovers(till, None, books)[-1].incoming


def holder_at(till: Till, moment: Moment, books: Books) -> int | None:
    if counts.is_after_counts(moment, till):
        return till.cashier_id
    return _last_handover(till, moment, books).incoming


def _worked_at(till: Till, staff_id: int, moment: Moment, books: Books) -> bool:
    """Until a handover or a closing is signed, the outgoing cashier is still at the till too."""
    if counts.is_after_counts(moment, till):
        return till.cashier_id == staff_id
    last = _last_handover(till, moment, books)
    if last.incoming == staff_id:
        return True
    if last.record.form != counts.TILL_COUNT or last.moment.entered_at or moment.entered_at:
        return False
    signed_in = original_of(last.record).standing.effect_entry or 0
    return moment.entry < signed_in and body_of(last.record, TillCount).outgoing_id == staff_id


def till_used(staff_id: int | None, moment: Moment, books: Books) -> Till:
    """The till that this person held then, or else the main one."""
    main, *others = (till for till in all_tills() if not till.is_safe)
    return next((till for till in others if staff_id and _worked_at(till, staff_id, moment, books)), main)


def answerable_for(count: Record, books: Books) -> int | None:
    """Whose over or short it is: the holder that it names, unless a paper has since named a later one."""
    body, moment = body_of(count, TillCount), counts.moment_of(count)
    last = _last_handover(body.till, moment, books)
    is_news = last.moment.entered_at and last.moment.entry > moment.entry
    return (last.incoming if is_news else None) or body.outgoing_id


def first_holding(staff_id: int, since: Moment, until: Moment, books: Books) -> Moment:
    """The first moment between those at which this person held a till. If they held none, `since`."""
    if any(holder_at(till, since, books) == staff_id for till in all_tills()):
        return since
    taken = [
        count.moment
        for till in all_tills()
        for count in _handovers(till, since, books)[1:]
        if count.incoming == staff_id and count.moment.follows(since) and until.follows(count.moment)
    ]
    first = next(iter(in_order(taken, lambda moment: moment)), None)
    return first._replace(at=first.at + timedelta.resolution) if first else since


def changes_till_used(count: TillCount) -> bool:
    """With one till, it makes no difference who held it."""
    return count.changes_holder and sum(not till.is_safe for till in all_tills()) > 1


def moved_after(count: Record, books: Books) -> list[Record]:
    """The forms, other than counts, that may have moved any till's money since that count was made."""
    moment = counts.moment_of(count)
    accounts = {key: each for till in all_tills() for key, each in counts.accounts_of(till).items()}
    since = counts.counts_around(body_of(count, TillCount).till, moment, books)[0].moment.entry
    transfers = counts.transfers_since(accounts, since).select_related("record").order_by("pk")
    attested = Signature.objects.filter(
        record__in=transfers.values("record"), manner=Signature.Manner.ATTESTED
    )
    undated = set(attested.values_list("record", flat=True))
    found = (each.record for each in transfers if each.record_id in undated or each.moment.follows(moment))
    return list(dict.fromkeys(found))
