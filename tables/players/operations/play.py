"""A player sits down at a table, and leaves it."""

from decimal import Decimal

from casino.house.models import Player
from casino.house.queries import minor
from casino.house.roles import MANAGERS, PIT_DESK
from casino.records import journal, notices, players
from casino.records.issuing import RecordScope, issue
from casino.records.models import Record, Status
from casino.records.operations import OperationContext, Pin, operation
from casino.records.players import Someone
from casino.records.record_types import body_of, lines_of
from casino.refusals import Invalid, Refused
from casino.rules import money
from tables.floor import periods, seats
from tables.floor import queries as floor
from tables.floor.models import Game, Table
from tables.players import stays, theory
from tables.players.models import Pace, RatedSeat, Rating, Seating
from tables.players.record_types import RatingType, SeatingType
from tables.players.settings import paces

MOST_MINUTES, MOST_ROUNDS, FASTEST_PACE = 48 * 60, 20_000, 600


@operation(PIT_DESK)
def sit_down(
    ctx: OperationContext, *, table: Table, player: Someone, chips_in: Decimal | None = None
) -> Player:
    """For a player who buys nothing here, or who brings chips. Chips brought add up over a stay.

    Each time is a form of its own, which can be voided.
    """
    period = floor.open_period(table)
    brought = minor(chips_in or Decimal(0), table.currency, field="chips_in")
    person = players.named(player, at=table)
    seat = seats.seat_for(person, period, ctx.now)
    summary = f"{person} sat down at {table}"
    if seat.chips_in is not None:
        summary += f" again, having brought {table.currency.face(seat.chips_in)} before"
    journal.put(seat, chips_in=(seat.chips_in or 0) + brought)
    issue(
        ctx,
        SeatingType,
        floor.where(table),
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
        where, closed = RecordScope.of(replaces), [line.seat for line in lines_of(replaces, RatedSeat)]
        body = Rating(game=was.game, minutes=minutes or was.minutes, chips_in=was.chips_in)
        body.pace = None if rounds else was.pace
        at, claim = max(seat.until for seat in closed), None
    else:
        is_live = ctx.paper is None
        where = floor.where_it_closed(table) if is_live else periods.where_noted(ctx, table)
        if longer := [] if is_live else stays.going_on(table, person, at):
            closed, brought = (
                [stays.first_part(longer, at)],
                sum(stays.brought_by(each, at) for each in longer),
            )
        else:
            closed = stays.to_close(table, person, at, minutes, is_live=is_live)
            brought = sum(seat.chips_in or 0 for seat in closed)
        claim = f"rating-{(longer or closed)[-1].pk}"
        minutes = minutes or stays.minutes_of(closed, at, is_live=is_live)
        if minutes > MOST_MINUTES:
            raise Invalid("They were first noted here over two days ago. Give the minutes.", field="minutes")
        body = Rating(game=table.game, minutes=minutes, chips_in=brought)
    body.player, body.average_bet, body.rounds = person, bet, rounds
    if chips_in is not None:
        body.chips_in = minor(chips_in, currency, field="chips_in")
    theory.work_out(body, table, at)
    if abs(body.theoretical_win or 0) > money.MAX_MINOR:
        raise Invalid("That average bet is too large. Check it.", field="average_bet")
    return issue(
        ctx,
        RatingType,
        where,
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


@operation(MANAGERS, pin=Pin.RECENT)
def set_pace(ctx: OperationContext, *, game: str, rounds_an_hour: int) -> Pace:
    """For ratings from now on."""
    if game not in Game.values:
        raise Invalid("There is no such game.", field="game")
    if not 1 <= rounds_an_hour <= FASTEST_PACE:
        raise Invalid(f"Give from 1 to {FASTEST_PACE} rounds an hour.", field="rounds_an_hour")
    was = paces().get(game, "not set")
    notices.log_change(f"Pace of {Game(game).label}", f"Rounds an hour: {was} to {rounds_an_hour}")
    if pace := Pace.objects.filter(game=game).first():
        return journal.put(pace, rounds_an_hour=rounds_an_hour)
    return journal.add(Pace(game=game, rounds_an_hour=rounds_an_hour))
