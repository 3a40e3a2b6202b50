"""Posting the list's people to the tables as each slot begins, so that the journal holds who was where."""

from collections.abc import Collection
from datetime import datetime

from django.db.models import Q, QuerySet

from casino.house.models import House, Staff
from casino.planner import OFF, Job
from casino.records import journal
from tables.breaks.loading import load
from tables.breaks.models import BreakList
from tables.breaks.night import Night
from tables.breaks.queries import newest
from tables.breaks.stations import Station
from tables.floor import operations, queries
from tables.floor.models import Phase, Posting, Table
from tables.staffing.operations.grades import note_dealt

# No change of staff during an opening or closing.
CHANGEABLE = (Phase.OPEN, Phase.COUNTING)
LIST = Posting.Source.BREAK_LIST

Crew = dict[Job, Staff | None]


def follow(now: datetime) -> None:
    """Bring every table up to this moment. With nothing to do, it takes no lock and writes nothing."""
    with House.remembered():
        if not any(_is_behind(sheet, now) for sheet in _running(now)) and not _dated_ahead(now):
            return
    with journal.writing("follow_break_list", by=None, now=now):
        catch_up(now)
        for each in _dated_ahead(now):
            operations.add_posting(
                each.table, each.source, dealer=each.dealer, inspector=each.inspector, chipper=each.chipper
            )


def catch_up(now: datetime) -> None:
    """Inside an operation. Slots that began while the server was down are posted as they were planned."""
    for sheet in _running(now):
        night, last = load(sheet.span, now), latest_postings()
        for slot in range(sheet.followed, _begun(sheet, now)):
            _post(night, slot, sheet.span.start(slot), last)
        if night.is_live:
            _post(night, night.now, now, last)
        elif not BreakList.objects.filter(starts_at=sheet.ends_at).exists():
            _stand_down(night, last)
        if (sheet.followed, sheet.ended) != (state := (_begun(sheet, now), not night.is_live)):
            journal.put(sheet, followed=state[0], ended=state[1])


def post_now(night: Night, posts: Collection[str]) -> None:
    """After a change to the slot in progress. At these posts it overrules a posting made by hand."""
    _post(night, night.now, night.moment, latest_postings(), overruling=posts)


def latest_postings() -> dict[int, Posting]:
    found = Posting.objects.filter(newest(Posting.objects.all()))
    return {
        posting.table_id: posting
        for posting in found.select_related("table", "dealer", "inspector", "chipper")
        if posting.table.phase in CHANGEABLE
    }


def posts_of(station: Station) -> dict[Job, str]:
    return {Job.DEALER: station.name, Job.INSPECTOR: station.plan.watch, Job.CHIPPER: f"{station.name} chip"}


def crew_of(posting: Posting | None) -> Crew:
    return {job: getattr(posting, job, None) for job in Job}


def _running(now: datetime) -> QuerySet[BreakList]:
    """With any that a clock ended by running ahead, now that it has been put right."""
    running = Q(ended=False) if queries.pits_ahead_of(now) else Q(ended=False) | Q(ends_at__gt=now)
    return BreakList.objects.filter(running, starts_at__lte=now).order_by("starts_at")


def _dated_ahead(now: datetime) -> list[Posting]:
    """Tables' last postings that were written before the clock was put back. They hold from now."""
    last = Posting.objects.filter(newest(Posting.objects.all()), since__gt=now + queries.CLOCK_LEEWAY)
    found = list(last.select_related("table", "dealer", "inspector", "chipper"))
    ahead = queries.pits_ahead_of(now) if found else set()
    return [each for each in found if each.table.pit_id not in ahead]


def _begun(sheet: BreakList, now: datetime) -> int:
    return min(sheet.span.slot_at(now) + 1, sheet.span.slots)


def _is_behind(sheet: BreakList, now: datetime) -> bool:
    if sheet.ended or sheet.followed != _begun(sheet, now) or now >= sheet.ends_at:
        return True
    night = load(sheet.span, now)
    return bool(_due(night, night.now, latest_postings()))


def _post(
    night: Night, slot: int, since: datetime, last: dict[int, Posting], overruling: Collection[str] = ()
) -> None:
    for table, crew in _due(night, slot, last, overruling):
        dealer, inspector, chipper = (crew[job] for job in Job)
        operations.add_posting(table, LIST, dealer=dealer, inspector=inspector, chipper=chipper, since=since)
        last[table.pk] = Posting(
            source=LIST, since=since, dealer=dealer, inspector=inspector, chipper=chipper
        )
        if dealer:
            note_dealt(dealer, table.game, night.span.day)


def _due(
    night: Night, slot: int, last: dict[int, Posting], overruling: Collection[str] = ()
) -> list[tuple[Table, Crew]]:
    """A posting by hand or by an opening sheet stands to the end of its slot. Its dealer is nowhere else."""
    standing: dict[int, Crew] = {}
    moved = {night.holders.get((post, slot)) for post in overruling}
    for station in night.stations.values():
        table, posting = station.table, last.get(station.table.pk)
        if (
            table.phase not in CHANGEABLE
            or posting is None
            or posting.since > night.moment + queries.CLOCK_LEEWAY
        ):
            continue
        is_later = posting.since >= night.span.start(slot + 1)
        by_hand = posting.source != LIST and posting.since >= night.span.start(slot)
        overruled = not set(overruling).isdisjoint(posts_of(station).values())
        overruled |= bool(posting.dealer and posting.dealer.number in moved)
        if is_later or (by_hand and not overruled):
            standing[table.pk] = {} if is_later else crew_of(posting)
    busy = {crew[Job.DEALER] for crew in standing.values() if crew}
    found = []
    for station in night.stations.values():
        table, posting = station.table, last.get(station.table.pk)
        if table.phase in CHANGEABLE and table.pk not in standing:
            crew = {
                job: _person(night, slot, job, post, posting, set() if post in overruling else busy)
                for job, post in posts_of(station).items()
            }
            if crew != crew_of(posting):
                found.append((table, crew))
    return found


def _person(
    night: Night, slot: int, job: Job, post: str, posting: Posting | None, busy: set[Staff | None]
) -> Staff | None:
    number = night.holders.get((post, slot))
    if number and night.can_work(number, slot):
        staff = night.hands[number].staff
        return None if staff in busy or night.held.get((number, slot), post) != post else staff
    # The list has nobody for it. Someone whom it does not place stays where they were put.
    there = crew_of(posting)[job]
    if there is None or posting is None:
        return None
    planned = any(cell != OFF for cell in night.rows.get(there.number, [])[: slot + 1])
    gone = there.number in night.hands and night.hands[there.number].is_gone(slot)
    from_last_list = posting.source == LIST and posting.since < night.span.starts_at
    return None if planned or gone or from_last_list else there


def _stand_down(night: Night, last: dict[int, Posting]) -> None:
    """The list has run out and no other follows, so nobody is known to be at its tables."""
    for station in night.stations.values():
        posting = last.get(station.table.pk)
        if posting and posting.source == LIST and any(crew_of(posting).values()):
            operations.add_posting(station.table, LIST, since=night.span.ends_at)
