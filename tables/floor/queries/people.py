"""Who is at a table: its posted staff and its seated players."""

from collections import defaultdict
from datetime import datetime

from django.db.models import OuterRef, Q, QuerySet, Subquery

from casino.house import rows
from casino.house.models import Player, Staff
from casino.refusals import Refused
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


def check_licensed(at: datetime, **people: Staff | None) -> None:
    """Each by the field that names them."""
    for field, staff in people.items():
        if staff and staff.has_lapsed(at):
            raise Refused(f"The licence of {staff} has lapsed, so they cannot be posted.", field=field)


def newest(found: QuerySet[Posting]) -> Q:
    """The last of these at each table. Looked up table by table, so that years of postings cost nothing."""
    last = found.filter(table=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    keys = Table.objects.annotate(last=Subquery(last)).values_list("last", flat=True)
    return Q(pk__in=[key for key in keys if key])


def unlicensed_postings(now: datetime) -> list[Posting]:
    """The tables' last postings that name someone whose licence has lapsed since."""
    lapsed = [each for each in rows.where(Staff, active=True) if each.has_lapsed(now)]
    if not lapsed:
        return []
    theirs = Q(dealer__in=lapsed) | Q(inspector__in=lapsed) | Q(chipper__in=lapsed)
    return list(Posting.objects.filter(newest(Posting.objects.all()), theirs))
