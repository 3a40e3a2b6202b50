"""Who is at a table: its posted staff and its seated players."""

from collections import defaultdict
from datetime import datetime

from django.db.models import QuerySet

from casino.house.models import Player, Staff
from tables.floor.models import Phase, Posting, Seat, Table


def posting_at(table: Table, when: datetime) -> Posting | None:
    """The last one written that had begun by then, so a sheet entered late overrules the break list."""
    begun = Posting.objects.filter(table=table, since__lte=when)
    return begun.select_related("dealer", "inspector", "chipper").order_by("-pk").first()


def dealer_at(table: Table, when: datetime) -> Staff | None:
    """None if the table was closed, or if nobody is known to have been there."""
    posting = posting_at(table, when)
    return posting.dealer if posting else None


def closings_between(table: int, since: datetime, until: datetime) -> QuerySet[Posting]:
    closing = Posting.objects.filter(table=table, source=Posting.Source.CLOSING)
    return closing.filter(since__range=(since, until)).order_by("since")


def taken_seats() -> QuerySet[Seat]:
    """The seats of the players who are at a table now, in order of arrival."""
    playing = Seat.objects.filter(stage=Seat.Stage.PLAYING).exclude(table__phase=Phase.CLOSED)
    return playing.select_related("player__merged_into", "table__currency").order_by("pk")


def players_at_tables() -> dict[int, set[int]]:
    """Player ids by table id, including the ids of any duplicates that were merged into them."""
    seated = [(seat.table_id, seat.player.main_id) for seat in taken_seats()]
    ids: dict[int, set[int]] = {main: {main} for _, main in seated}
    for pk, main in Player.objects.filter(merged_into__in=ids).values_list("pk", "merged_into"):
        ids[main].add(pk)
    found: dict[int, set[int]] = defaultdict(set)
    for table, main in seated:
        found[table] |= ids[main]
    return dict(found)


def player_choices(table: Table) -> list[tuple[int, str]]:
    """For a player field, so that those at the table are one tap away."""
    people = {seat.player.main_id: seat.player for seat in taken_seats().filter(table=table)}
    return [(player.pk, str(player)) for player in people.values()]
