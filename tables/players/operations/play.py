"""A player sits down at a table, and is rated on leaving it.

A live rating finds its stay by the order of the journal, so a clock that has stepped back changes nothing.
A rating from paper finds it by the paper's time.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction

from django.db.models import Q

from casino.house.models import House, Player, entries_of
from casino.house.queries import minor
from casino.house.roles import MANAGERS, PIT_DESK
from casino.records import journal, notices, players
from casino.records.issuing import RecordScope, issue
from casino.records.models import Record, Status, in_effect
from casino.records.operations import OperationContext, Pin, operation
from casino.records.players import Someone
from casino.records.record_types import body_of, lines_of
from casino.refusals import Invalid, Refused
from casino.rules import money
from tables.floor.models import Game, Seat, Table
from tables.floor.operations import seat_for
from tables.floor.queries.periods import closed_scope, current_scope, note_scope, open_period
from tables.players.models import Pace, RatedSeat, Rating, Seating
from tables.players.queries.play import (
    MINUTE,
    RATED_WITHIN,
    brought_before,
    edge_at,
    minutes_played,
    paces,
    stays_spanning,
    unrated_stays,
)
from tables.players.record_types import RatingType, SeatingType

MOST_MINUTES, MOST_ROUNDS, FASTEST_PACE = 48 * 60, 20_000, 600


@operation(PIT_DESK)
def sit_down(
    ctx: OperationContext, *, table: Table, player: Someone, chips_in: Decimal | None = None
) -> Player:
    """For a player who buys nothing here, or who brings chips. Chips brought add up over a stay.

    Each call issues a record of its own, which can be voided.
    """
    period = open_period(table)
    brought = minor(chips_in or Decimal(0), table.currency, field="chips_in")
    person = players.named(player, at=table)
    seat = seat_for(person, period, ctx.now)
    summary = f"{person} sat down at {table}"
    if seat.chips_in is not None:
        summary += f" again, having brought {table.currency.face(seat.chips_in)} before"
    journal.put(seat, chips_in=(seat.chips_in or 0) + brought)
    issue(
        ctx,
        SeatingType,
        current_scope(table),
        summary=f"{summary}. {players.warning(person, ctx.now)}".rstrip(". "),
        body=Seating(player=person, seat=seat),
        currency=table.currency,
        amount=brought or None,
    )
    return person


@operation(PIT_DESK)
def rate(
    ctx: OperationContext,
    *,
    table: Table,
    player: Someone,
    chips_out: Decimal | None = None,
    average_bet: Decimal | None = None,
    minutes: int | None = None,
    chips_in: Decimal | None = None,
    rounds: int | None = None,
    replaces: Record | None = None,
    reason: str = "",
) -> Record:
    """A player leaves a table. Time and chips brought come from their stay unless they are given."""
    currency, at = table.currency, ctx.paper.happened_at if ctx.paper else ctx.now
    if minutes is not None and not 1 <= minutes <= MOST_MINUTES:
        raise Invalid(f"Give from 1 to {MOST_MINUTES:,} minutes.", field="minutes")
    if rounds is not None and not 1 <= rounds <= MOST_ROUNDS:
        raise Invalid(f"Give from 1 to {MOST_ROUNDS:,} rounds.", field="rounds")
    taken = None if chips_out is None else minor(chips_out, currency, field="chips_out")
    bet = None if average_bet is None else minor(average_bet, currency, field="average_bet")
    if bet == 0:
        raise Invalid("Give the average bet, or leave it blank if it is not known.", field="average_bet")
    person = players.named(player, at=None if replaces else table)
    if replaces:
        was = corrected_rating(replaces, table)
        if was.player.main_id != person.main_id:
            raise Invalid(f"{replaces} is for {was.player}. Void it, and rate {person}.", field="player")
        scope, closed = RecordScope.of(replaces), [line.seat for line in lines_of(replaces, RatedSeat)]
        body = Rating(game=was.game, minutes=minutes or was.minutes, chips_in=was.chips_in)
        body.pace = None if rounds else was.pace
        at, claim = max(seat.until for seat in closed), None
    else:
        is_live = ctx.paper is None
        scope = closed_scope(table) if is_live else note_scope(ctx, table)
        if longer := [] if is_live else stays_spanning(table, person, at):
            closed, brought = (
                [_add_first_part(longer, at)],
                sum(brought_before(each, at) for each in longer),
            )
        else:
            closed = _stays_to_close(table, person, at, minutes, is_live=is_live)
            brought = sum(seat.chips_in or 0 for seat in closed)
        claim = f"rating-{(longer or closed)[-1].pk}"
        minutes = minutes or minutes_played(closed, at, is_live=is_live)
        if minutes > MOST_MINUTES:
            raise Invalid("They were first noted here over two days ago. Give the minutes.", field="minutes")
        body = Rating(game=table.game, minutes=minutes, chips_in=brought)
    body.player, body.average_bet, body.rounds = person, bet, rounds
    if chips_in is not None:
        body.chips_in = minor(chips_in, currency, field="chips_in")
    _work_out_theoretical_win(body, table, at)
    if abs(body.theoretical_win or 0) > money.MAX_MINOR:
        raise Invalid("That average bet is too large. Check it.", field="average_bet")
    return issue(
        ctx,
        RatingType,
        scope,
        summary=f"{person} left {table}. {players.warning(person, ctx.now)}".rstrip(". "),
        body=body,
        lines=[RatedSeat(seat=seat) for seat in closed],
        currency=currency,
        amount=taken,
        claim=claim,
        replaces=replaces,
        reason=reason,
    )


def corrected_rating(record: Record, table: Table) -> Rating:
    if record.form != RatingType.code or record.table_id != table.pk:
        raise Invalid(f"That is not a rating at {table}.", field="replaces")
    if record.status != Status.IN_EFFECT:
        raise Refused(f"{record} is not in effect, so there is nothing to correct.", field="replaces")
    return body_of(record, Rating)


def _stays_to_close(
    table: Table, person: Player, at: datetime, minutes: int | None, *, is_live: bool
) -> list[Seat]:
    """It refuses a stay that is already rated, because chips out entered twice would show a false win."""
    begun = Q() if is_live else Q(since__lt=at + MINUTE)
    waiting = list(unrated_stays(table, at).filter(entries_of(person.main_id), begun))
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


def _add_first_part(stays: Sequence[Seat], at: datetime) -> Seat:
    """The part of a stay before a paper's time. It is empty until `RatingType.on_effect` fills it."""
    first = min(stays, key=lambda seat: seat.since)
    about = {"table_id": first.table_id, "player_id": first.player_id, "since": first.since}
    return journal.add(Seat(**about, stage=Seat.Stage.LEFT, until=max(first.since, at)))


def _work_out_theoretical_win(rating: Rating, table: Table, moment: datetime) -> None:
    """Average bet × rounds × edge. It is stored, so later changes of rules or pace do not alter it."""
    edge = edge_at(table, moment)
    rating.edge = "" if edge is None else str(edge)
    if rating.rounds is None and (pace := rating.pace or paces().get(rating.game)):
        rating.pace, rating.rounds = pace, money.rounded(Fraction(rating.minutes * pace, 60))
    if edge is None:
        rating.remark = f"The game on {table} has no known house edge."
    elif rating.average_bet is None or rating.rounds is None:
        rating.remark = "No average bet was noted."
    else:
        rating.theoretical_win = money.percent_of(rating.average_bet * rating.rounds, edge)


@operation(MANAGERS, pin=Pin.RECENT)
def set_pace(ctx: OperationContext, *, game: str, rounds_an_hour: int) -> Pace:
    """It applies to ratings from now on."""
    if game not in Game.values:
        raise Invalid("There is no such game.", field="game")
    if not 1 <= rounds_an_hour <= FASTEST_PACE:
        raise Invalid(f"Give from 1 to {FASTEST_PACE} rounds an hour.", field="rounds_an_hour")
    was = paces().get(game, "not set")
    notices.log_change(f"Pace of {Game(game).label}", f"Rounds an hour: {was} to {rounds_an_hour}")
    if pace := Pace.objects.filter(game=game).first():
        return journal.put(pace, rounds_an_hour=rounds_an_hour)
    return journal.add(Pace(game=game, rounds_an_hour=rounds_an_hour))
