"""Which of a player's stays a rating closes. Each runs inside an operation.

A live rating goes by the journal, so that a clock which has stepped back changes nothing. One from paper
goes by its time.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet

from casino.house.models import House, Player, entries_of
from casino.records import journal, moves
from casino.records.issuing import RecordScope, original_of, time_of
from casino.records.models import Record, in_effect
from casino.refusals import Invalid, Refused
from tables.floor import seats
from tables.floor.models import Click, Seat, Table
from tables.players.models import RatedSeat, Rating, Seating

SEATING = "seating"
# How long after leaving unrated a player's stay is still the one that a rating closes.
RATED_WITHIN = timedelta(hours=12)
# A paper gives only the minute.
MINUTE = timedelta(minutes=1)


def unrated(table: Table, now: datetime) -> QuerySet[Seat]:
    here = Seat.objects.filter(table=table)
    left = here.filter(stage=Seat.Stage.LEFT, until__gte=now - RATED_WITHIN)
    return (here.filter(stage=Seat.Stage.PLAYING) | left).select_related("player").order_by("pk")


def to_close(table: Table, person: Player, at: datetime, minutes: int | None, *, is_live: bool) -> list[Seat]:
    """Chips out that are entered twice would be a win that never was."""
    begun = Q() if is_live else Q(since__lt=at + MINUTE)
    waiting = list(unrated(table, at).filter(entries_of(person.main_id), begun))
    if playing := [seat for seat in waiting if seat.stage == Seat.Stage.PLAYING]:
        return playing
    if waiting:
        by_entry = is_live and all(seat.begun_entry for seat in waiting)
        last = max(waiting, key=lambda seat: (seat.begun_entry if by_entry else 0, seat.until))
        if minutes or not _is_rated_since(last, person, at, is_live=is_live):
            twins = [
                seat for seat in waiting if seat.player_id != last.player_id and seat.until >= last.since
            ]
            return [*twins, last]
    since = at - timedelta(minutes=minutes or 30)
    _check_not_rated(table, person, since, at + RATED_WITHIN if is_live else at)
    if minutes is None:
        raise Invalid(f"{person} was not noted at {table}, so give the minutes played.", field="minutes")
    return [journal.add(Seat(table=table, player=person, stage=Seat.Stage.LEFT, since=since, until=at))]


def _is_rated_since(seat: Seat, person: Player, at: datetime, *, is_live: bool) -> bool:
    later = Q(until__gt=seat.until)
    if not is_live:
        later &= Q(since__lt=at)
    elif seat.begun_entry:
        later = Q(begun_entry__gt=seat.begun_entry) | (Q(begun_entry=None) & later)
    rated = Seat.objects.filter(entries_of(person.main_id), table=seat.table_id, stage=Seat.Stage.RATED)
    return rated.filter(later).exists()


def _check_not_rated(table: Table, person: Player, since: datetime, until: datetime) -> None:
    ratings = Rating.objects.filter(
        in_effect(through="record"), entries_of(person.main_id), record__table=table
    )
    during = RatedSeat.objects.filter(seat__until__gt=since, seat__since__lt=until)
    if first := during.filter(record__in=ratings.values("record")).first():
        record = first.record
        raise Refused(
            f"{record.author_name} has already rated {person} here, with {record} at "
            f"{record.happened_at.astimezone(House.get().zone):%H:%M}. Correct that, or if this is "
            "another stay, give only its minutes."
        )


def going_on(table: Table, person: Player, at: datetime) -> list[Seat]:
    """Stays that a rating from paper cuts in two: the player came back before it was entered."""
    begun = Seat.objects.filter(entries_of(person.main_id), table=table, since__lt=at + MINUTE)
    return [seat for seat in begun.filter(until__gte=at + MINUTE).order_by("pk") if _noted(seat, at)[1]]


def first_part(stays: Sequence[Seat], at: datetime) -> Seat:
    """It is empty until the rating takes effect, and `cut` fills it."""
    first = min(stays, key=lambda seat: seat.since)
    about = {"table_id": first.table_id, "player_id": first.player_id, "since": first.since}
    return journal.add(Seat(**about, stage=Seat.Stage.LEFT, until=max(first.since, at)))


def brought_by(seat: Seat, at: datetime) -> int:
    """Chips brought before then. Those that a later rating has counted stay with it."""
    if seat.stage == Seat.Stage.RATED:
        return 0
    return (seat.chips_in or 0) - sum(
        each.amount or 0 for each in _noted(seat, at)[1] if each.form == SEATING
    )


def cut(rating: Record, part: Seat) -> None:
    """Move what was noted before a paper's time into the stay that it closes."""
    at = rating.happened_at
    for seat in going_on(part.table, part.player, at):
        if seat == part:
            continue
        (earlier, later), brought = _noted(seat, at), brought_by(seat, at)
        moved = [each for each in earlier if each.form != SEATING or seat.stage != Seat.Stage.RATED]
        moves.move([moves.Move(each, RecordScope.of(each), {seat: part}) for each in moved], cause=rating)
        if brought:
            journal.put(part, chips_in=(part.chips_in or 0) + brought)
            journal.put(seat, chips_in=(seat.chips_in or 0) - brought or None)
        journal.put(seat, since=min(original_of(each).happened_at for each in later))


def _noted(seat: Seat, at: datetime) -> tuple[list[Record], list[Record]]:
    """Its buy-ins and sit-downs up to that minute, and after it. One added with no time counts as before."""
    keys = [*Click.objects.filter(seat=seat).values_list("pk", flat=True)]
    keys += Seating.objects.filter(seat=seat).values_list("pk", flat=True)
    records = list(Record.objects.in_effect().filter(pk__in=keys).order_by("pk"))
    later = [record for record in records if (noted := time_of(record)) and noted >= at + MINUTE]
    return [record for record in records if record not in later], later


def ended_at(seat: Seat, at: datetime, *, is_live: bool) -> datetime:
    """When a stay that is rated at this moment ended: then, unless the table had closed."""
    had_left = is_live or seats.closes(seat.table_id, seat.since, at).exists()
    return seat.until if had_left and seat.stage != Seat.Stage.PLAYING else max(seat.since, at)


def minutes_of(stays: Sequence[Seat], at: datetime, *, is_live: bool) -> int:
    until = max(ended_at(seat, at, is_live=is_live) for seat in stays)
    return max(round((until - min(seat.since for seat in stays)) / MINUTE), 1)
