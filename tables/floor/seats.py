"""Which players are at which table. The writes here run inside other operations."""

from collections import defaultdict
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet

from casino.house.models import Player
from casino.house.models.players import entries_of
from casino.records import journal
from casino.records.models import Status
from tables.floor import queries
from tables.floor.models import Click, Cover, Period, Phase, Seat, Table

# At a table that never closes, somebody unseen for this long is taken to have gone.
LAPSES_AFTER = timedelta(hours=12)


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
    """The stay that this moment belongs to, which is begun if there is none."""
    here = Seat.objects.filter(table=period.table_id)
    _end(here.filter(until__lt=at - LAPSES_AFTER))
    theirs = here.filter(entries_of(player.main_id)).exclude(stage=Seat.Stage.EMPTY).order_by("-pk")
    if covering := theirs.filter(since__lte=at, until__gt=at).first():
        return covering
    is_live = not queries.has_ended(period)
    # A buy-in added afterwards with no time is dated at its period's start.
    if not is_live and at == period.started_at and (stay := _only_stay(theirs, period)):
        return stay
    if is_live and (seat := theirs.filter(stage=Seat.Stage.PLAYING).first()):
        return journal.put(seat, since=min(seat.since, at), until=max(seat.until, at))
    stage = Seat.Stage.PLAYING if is_live else Seat.Stage.LEFT
    return journal.add(Seat(table_id=period.table_id, player=player, stage=stage, since=at, until=at))


def _only_stay(theirs: QuerySet[Seat], period: Period) -> Seat | None:
    """Of two stays in the period, nobody can say which one a buy-in belongs to."""
    during = theirs.filter(Q(until__gte=period.started_at) | Q(stage=Seat.Stage.PLAYING))
    if ended := Cover.objects.filter(period__table=period.table_id, period__gt=period.pk).first():
        during = during.filter(since__lt=ended.period.started_at)
    return during[0] if len(during) == 1 else None


def give_up_if_empty(seat: Seat) -> None:
    """A buy-in put down to the wrong player must not leave them sitting there."""
    bought = Click.objects.filter(seat=seat).exclude(record__standing__status=Status.VOID)
    if seat.stage != Seat.Stage.RATED and seat.chips_in is None and not bought.exists():
        journal.put(seat, stage=Seat.Stage.EMPTY)


def clear(table: Table) -> None:
    """The table has closed. Those who were at it can still be rated."""
    for seat in Seat.objects.filter(table=table, stage=Seat.Stage.PLAYING):
        journal.put(seat, stage=Seat.Stage.LEFT, until=journal.current().now)


def _end(seats: QuerySet[Seat]) -> None:
    for seat in seats.filter(stage=Seat.Stage.PLAYING):
        journal.put(seat, stage=Seat.Stage.LEFT)
