"""Which players are at which table. The writes here run inside other operations."""

from collections import defaultdict
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet

from casino.house.models import Player, entries_of
from casino.records import journal
from casino.records.models import Status
from tables.floor import queries
from tables.floor.models import Click, Period, Phase, Posting, Seat, Table

# At a table that never closes, somebody unseen for this long is taken to have gone.
LAPSES_AFTER = timedelta(hours=12)
ROUGHLY = timedelta(minutes=30)


def taken() -> QuerySet[Seat]:
    """Those who are at a table now, first come first."""
    playing = Seat.objects.filter(stage=Seat.Stage.PLAYING).exclude(table__phase=Phase.CLOSED)
    return playing.select_related("player__merged_into", "table__currency").order_by("pk")


def at_tables() -> dict[int, set[int]]:
    """Player ids by table id, with every entry of a person who has been merged."""
    seated = [(seat.table_id, seat.player.main_id) for seat in taken()]
    entries: dict[int, set[int]] = {main: {main} for _, main in seated}
    for pk, main in Player.objects.filter(merged_into__in=entries).values_list("pk", "merged_into"):
        entries[main].add(pk)
    found: dict[int, set[int]] = defaultdict(set)
    for table, main in seated:
        found[table] |= entries[main]
    return dict(found)


def choices(table: Table) -> list[tuple[int, str]]:
    """For a player field, so that those at the table are one tap away."""
    people = {seat.player.main_id: seat.player for seat in taken().filter(table=table)}
    return [(player.pk, str(player)) for player in people.values()]


def seat_for(player: Player, period: Period, at: datetime) -> Seat:
    """The stay that a buy-in at this moment belongs to, which is begun if there is none."""
    entry, here = journal.current(), Seat.objects.filter(table=period.table_id)
    _end(here.filter(until__lt=at - LAPSES_AFTER))
    theirs = here.filter(entries_of(player.main_id)).exclude(stage=Seat.Stage.EMPTY).order_by("-pk")
    in_play = not queries.has_ended(period)
    new = Seat(table_id=period.table_id, player=player, since=at, until=at)
    new.stage = Seat.Stage.PLAYING if in_play else Seat.Stage.LEFT
    if in_play and at == entry.now:
        # It comes after all that is in the journal, whatever the clock says.
        if seat := theirs.filter(stage=Seat.Stage.PLAYING).first():
            return journal.put(seat, until=max(seat.until, at))
        new.begun_entry = entry.number
    elif not in_play and at == period.started_at:
        # A buy-in added afterwards with no time is dated at its period's start.
        if stay := theirs.filter(since__lte=at, until__gt=at).first() or _only_stay(theirs, period):
            return stay
    elif stay := _stay_at(theirs, at):
        return journal.put(stay, since=min(stay.since, at), until=max(stay.until, at))
    return journal.add(new)


def _stay_at(theirs: QuerySet[Seat], at: datetime) -> Seat | None:
    """The one that it would have joined, or begun, had it been entered at the time."""
    near = theirs.filter(until__gte=at - LAPSES_AFTER, since__lte=at + LAPSES_AFTER)
    last = near.filter(since__lte=at).order_by("until").last()
    if last and last.until >= at:
        return last
    if last and last.stage != Seat.Stage.RATED and not closes(last.table_id, last.since, at).exists():
        return last
    following = near.filter(since__gt=at).order_by("since").first()
    if following is None or closes(following.table_id, at, following.since).exists():
        return None
    # One that is known only from its rating began when that says, or a little before.
    is_noted = following.chips_in is not None or Click.objects.filter(seat=following).exists()
    return following if is_noted or following.since - at <= ROUGHLY else None


def closes(table: int, since: datetime, until: datetime) -> QuerySet[Posting]:
    closing = Posting.objects.filter(table=table, source=Posting.Source.CLOSING)
    return closing.filter(since__range=(since, until)).order_by("since")


def _only_stay(theirs: QuerySet[Seat], period: Period) -> Seat | None:
    """Of two stays in the period, nobody can say which one a buy-in belongs to."""
    during = theirs.filter(Q(until__gte=period.started_at) | Q(stage=Seat.Stage.PLAYING))
    later = queries.begun().filter(table=period.table_id, started_at__gt=period.started_at)
    if following := later.order_by("started_at").first():
        during = during.filter(since__lt=following.started_at)
    return during[0] if len(during) == 1 else None


def give_up_if_empty(seat: Seat) -> None:
    """A buy-in put down to the wrong player must not leave them sitting there."""
    bought = Click.objects.filter(seat=seat).exclude(record__standing__status=Status.VOID)
    if seat.stage != Seat.Stage.RATED and seat.chips_in is None and not bought.exists():
        journal.put(seat, stage=Seat.Stage.EMPTY)


def clear(table: Table, at: datetime) -> None:
    """The table has closed. Those who were at it can still be rated."""
    for seat in Seat.objects.filter(table=table, stage=Seat.Stage.PLAYING):
        journal.put(seat, stage=Seat.Stage.LEFT, until=max(seat.since, at))


def _end(seats: QuerySet[Seat]) -> None:
    for seat in seats.filter(stage=Seat.Stage.PLAYING):
        journal.put(seat, stage=Seat.Stage.LEFT)
