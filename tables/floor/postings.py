"""Who was at a table, and when. Every change of its staff comes through here."""

from datetime import datetime

from casino.house.models import Staff
from casino.records import journal
from tables.floor import clock, seats
from tables.floor.models import Posting, Table


def post(
    table: Table,
    source: str,
    *,
    dealer: Staff | None = None,
    inspector: Staff | None = None,
    chipper: Staff | None = None,
    since: datetime | None = None,
) -> Table:
    entry = journal.current()
    since = since or entry.now
    if table.pit_id in clock.pits_ahead_of(entry.now):
        # Dated by the clock, it would overrule every posting of the days between.
        since = max(since, clock.before_it_fell_behind(entry.now))
    journal.add(
        Posting(
            table=table,
            since=since,
            source=source,
            dealer=dealer,
            inspector=inspector,
            chipper=chipper,
            by=None if source == Posting.Source.BREAK_LIST else entry.by,
        )
    )
    if source == Posting.Source.CLOSING:
        seats.clear(table, since)
    return journal.put(table, dealer=dealer, inspector=inspector)


def posting_at(table: Table, when: datetime) -> Posting | None:
    """The last one written that had begun by then: a form entered late from paper overrules the plan."""
    begun = Posting.objects.filter(table=table, since__lte=when)
    return begun.select_related("dealer", "inspector", "chipper").order_by("-pk").first()


def dealer_at(table: Table, when: datetime) -> Staff | None:
    """None if the table was closed, or if nobody is known to have been there."""
    posting = posting_at(table, when)
    return posting.dealer if posting else None
