"""Players' stays at the tables, and their play: what each bought, won or lost, and is worth in theory."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from casino.house.models import Currency, Player, Shift, entries_of
from casino.records.issuing import time_of
from casino.records.models import Record, in_effect
from casino.records.queries import in_gaming_days
from casino.rules.edges import house_edge
from tables.floor.models import Click, Pit, Seat, Table
from tables.floor.queries.people import closings_between, taken_seats
from tables.payouts.queries import rules_at
from tables.players.models import Pace, RatedSeat, Rating, Seating
from tables.players.presets import USUAL_PACE
from tables.players.queries.people import Person, people_by_id
from tables.players.queries.rules import ThresholdHistory, cash_day_now

SEATING = "seating"
# How long after leaving unrated a player's stay is still the one that a rating closes.
RATED_WITHIN = timedelta(hours=12)
# A paper gives only the minute.
MINUTE = timedelta(minutes=1)
MOST_LATELY_LEFT = 6
# That are written out in one query.
MOST_IDS = 5_000


class BuyIn(NamedTuple):
    record_id: int
    player_id: int
    seat_id: int
    amount: int
    currency_id: int
    table: str
    day: date


@dataclass(frozen=True)
class RatedStay:
    """One rating, with all that was bought during the stay that it closes."""

    record_id: int
    label: str
    at: datetime
    person: Person
    table_id: int
    table: str
    game: str
    day: date
    currency: Currency
    bought: int
    chips_in: int
    # None where nobody saw what they left with.
    chips_out: int | None
    average_bet: int | None
    minutes: int
    rounds: int | None
    # In per cent, as decimal text. Empty where the game has none.
    edge: str
    theoretical_win: int | None
    # Why there is no theoretical win, if there is none.
    remark: str

    @property
    def result(self) -> int | None:
        """The player's: positive when they won."""
        return None if self.chips_out is None else self.chips_out - self.chips_in - self.bought


@dataclass(frozen=True)
class Play:
    """One person's play in one currency on one gaming day."""

    person: Person
    day: date
    currency: Currency
    tables: Sequence[str]
    # Cash and plaques.
    bought: int
    # The part of it for which no chips out have been noted. The result leaves it out.
    unsettled: int
    ratings: Sequence[RatedStay]
    large_from: int | None

    @property
    def result(self) -> int | None:
        return _known_sum(each.result for each in self.ratings)

    @property
    def theoretical_win(self) -> int | None:
        return _known_sum(each.theoretical_win for each in self.ratings)

    @property
    def remarks(self) -> list[str]:
        return list(dict.fromkeys(each.remark for each in self.ratings if each.remark))

    @property
    def minutes(self) -> int | None:
        return _known_sum(each.minutes for each in self.ratings)

    @property
    def time(self) -> str:
        """`2 h 05`."""
        return "" if self.minutes is None else "{} h {:02}".format(*divmod(self.minutes, 60))

    @property
    def average_bet(self) -> int | None:
        """Weighted by time."""
        bets = [(each.average_bet, each.minutes) for each in self.ratings if each.average_bet is not None]
        minutes = sum(time for _, time in bets)
        return (2 * sum(bet * time for bet, time in bets) + minutes) // (2 * minutes) if minutes else None

    @property
    def is_large(self) -> bool:
        return self.large_from is not None and max(self.bought, abs(self.result or 0)) >= self.large_from


def _known_sum(figures: Iterable[int | None]) -> int | None:
    known = [figure for figure in figures if figure is not None]
    return sum(known) if known else None


def plays(chosen: Q, *, as_of: int | None = None) -> list[Play]:
    """Latest day first, then from the largest winner to the largest loser."""
    buy_ins, ratings = _buy_ins(chosen, as_of), rated_stays(chosen, as_of=as_of)
    seen_out = Rating.objects.filter(in_effect(as_of, through="record"), record__amount__isnull=False)
    # By their ids. Given the clicks as a subquery, PostgreSQL walks through every click ever made.
    stays = RatedSeat.objects.filter(seat__in={each.seat_id for each in buy_ins})
    closer = dict(seen_out.filter(record__in=stays.values("record")).values_list("record", "player"))
    closed_by = {seat: closer[pk] for seat, pk in stays.values_list("seat", "record") if pk in closer}
    who = people_by_id([*(each.player_id for each in buy_ins), *closed_by.values()], as_of)

    grouped: dict[tuple[Person, date, int], tuple[list[BuyIn], list[RatedStay]]] = defaultdict(
        lambda: ([], [])
    )
    for each in buy_ins:
        grouped[who[each.player_id], each.day, each.currency_id][0].append(each)
    for rating in ratings:
        grouped[rating.person, rating.day, rating.currency.pk][1].append(rating)
    history = ThresholdHistory(as_of)
    found = [
        Play(
            person=person,
            day=day,
            currency=history.currencies[pk],
            tables=list(dict.fromkeys([*(b.table for b in bought), *(r.table for r in theirs)])),
            bought=sum(b.amount for b in bought),
            unsettled=sum(b.amount for b in bought if who.get(closed_by.get(b.seat_id, 0)) != person),
            ratings=theirs,
            large_from=history.on(day, pk).large_from,
        )
        for (person, day, pk), (bought, theirs) in grouped.items()
    ]
    return sorted(
        found, key=lambda p: (-p.day.toordinal(), p.currency.pk, -(p.result or 0), -p.bought, p.person.id)
    )


def play_totals(days: Sequence[Play]) -> list[Play]:
    """One person's days as one, for each currency."""
    by_currency: dict[Currency, list[Play]] = defaultdict(list)
    for each in days:
        by_currency[each.currency].append(each)
    return [
        replace(
            alike[0],
            bought=sum(each.bought for each in alike),
            unsettled=sum(each.unsettled for each in alike),
            ratings=[rating for each in alike for rating in each.ratings],
        )
        for alike in by_currency.values()
    ]


# The column of a rating that each field of a `RatedStay` is read from.
_RATED_STAY = {
    "record_id": "record",
    "label": "record__label",
    "at": "record__happened_at",
    "table_id": "record__table",
    "table": "record__table__name",
    "day": "record__shift__day__date",
    "chips_out": "record__amount",
    **{
        n: n
        for n in ("game", "chips_in", "average_bet", "minutes", "rounds", "edge", "theoretical_win", "remark")
    },
}


def rated_play(since: date, until: date, *, as_of: int | None = None) -> list[RatedStay]:
    """Ratings in effect. Both gaming days are included."""
    return rated_stays(in_gaming_days(since, until), as_of=as_of)


def rated_stays(chosen: Q, *, as_of: int | None = None) -> list[RatedStay]:
    """Oldest first. `chosen` filters on `player` and `record`."""
    ratings = Rating.objects.filter(in_effect(as_of, through="record"), chosen)
    closed = RatedSeat.objects.filter(record__in=ratings.values("record"))
    rating_of = dict(closed.values_list("seat", "record"))
    # Given the seats as a subquery, PostgreSQL reads every named click.
    buy_ins = _buy_ins(
        Q(seat__in=list(rating_of) if len(rating_of) <= MOST_IDS else closed.values("seat")), as_of
    )
    rows = list(ratings.order_by("pk").values_list("player", "record__currency", *_RATED_STAY.values()))
    who = people_by_id([*(row[0] for row in rows), *(each.player_id for each in buy_ins)], as_of)
    # By person too: after a merge is undone, a stay may hold somebody else's buy-ins.
    bought: dict[tuple[int | None, int], int] = defaultdict(int)
    for each in buy_ins:
        bought[rating_of.get(each.seat_id), who[each.player_id].id] += each.amount
    currencies = Currency.objects.in_bulk() if rows else {}
    return [
        RatedStay(
            person=who[player],
            currency=currencies[currency],
            bought=bought[columns[0], who[player].id],
            **dict(zip(_RATED_STAY, columns, strict=True)),
        )
        for player, currency, *columns in rows
    ]


def _buy_ins(chosen: Q, as_of: int | None) -> list[BuyIn]:
    clicks = Click.objects.filter(in_effect(as_of, through="record"), chosen, player__isnull=False)
    header = ("record__amount", "record__currency", "record__table__name", "record__shift__day__date")
    return [BuyIn(*row) for row in clicks.order_by("pk").values_list("record", "player", "seat", *header)]


def day_in_play() -> date:
    """The latest gaming day that any pit is in."""
    days = Pit.objects.exclude(shift=None).values_list("shift__day__date", flat=True)
    return max(days, default=cash_day_now())


def paces() -> dict[str, int]:
    """Rounds an hour, by game."""
    return USUAL_PACE | dict(Pace.objects.values_list("game", "rounds_an_hour"))


def edge_at(table: Table, moment: datetime | None = None) -> Decimal | None:
    """The house edge under the table's rules, in per cent, to four places."""
    rules = rules_at(table, moment)
    found = house_edge(rules.game) if rules else None
    return Decimal(f"{100 * found.edge:.4f}") if found else None


def seated_players(chosen: Q) -> list[tuple[Seat, Person, int, list[Record]]]:
    """Each seat, with its player, what they have bought since they sat down, and their sit-down records."""
    taken = taken_seats().filter(chosen).order_by("table", "pk")
    clicks = Click.objects.filter(in_effect(through="record"), seat__in=taken.values("pk"))
    bought = defaultdict(int, clicks.values_list("seat").annotate(Sum("record__amount")))
    seatings = defaultdict(list)
    noted = Seating.objects.filter(in_effect(through="record"), seat__in=taken.values("pk"))
    for each in noted.select_related("record").order_by("pk"):
        seatings[each.seat_id].append(each.record)
    return [(seat, Person.of(seat.player), int(bought[seat.pk]), seatings[seat.pk]) for seat in taken]


def lately_left(currency: Currency) -> list[Player]:
    """The players rated in the last two hours, who are the likeliest to come to the cash desk."""
    since = timezone.now() - timedelta(hours=2)
    latest = Rating.objects.filter(in_effect(through="record"), record__currency=currency).order_by("-pk")
    ratings = latest.select_related("record", "player")[:MOST_LATELY_LEFT]
    return list({r.player.main_id: r.player for r in ratings if r.record.happened_at >= since}.values())


def unrated_stays(table: Table, now: datetime) -> QuerySet[Seat]:
    here = Seat.objects.filter(table=table)
    left = here.filter(stage=Seat.Stage.LEFT, until__gte=now - RATED_WITHIN)
    return (here.filter(stage=Seat.Stage.PLAYING) | left).select_related("player").order_by("pk")


def stays_spanning(table: Table, person: Player, at: datetime) -> list[Seat]:
    """The stays that a rating from paper splits in two: the player came back before it was entered."""
    begun = Seat.objects.filter(entries_of(person.main_id), table=table, since__lt=at + MINUTE)
    return [seat for seat in begun.filter(until__gte=at + MINUTE).order_by("pk") if noted_around(seat, at)[1]]


def brought_before(seat: Seat, at: datetime) -> int:
    """Chips brought before then. Those that a later rating has counted stay with it."""
    if seat.stage == Seat.Stage.RATED:
        return 0
    return (seat.chips_in or 0) - sum(
        each.amount or 0 for each in noted_around(seat, at)[1] if each.form == SEATING
    )


def noted_around(seat: Seat, at: datetime) -> tuple[list[Record], list[Record]]:
    """A stay's buy-ins and sit-downs up to that minute, and after it. One with no time counts as before."""
    keys = [*Click.objects.filter(seat=seat).values_list("pk", flat=True)]
    keys += Seating.objects.filter(seat=seat).values_list("pk", flat=True)
    records = list(Record.objects.in_effect().filter(pk__in=keys).order_by("pk"))
    later = [record for record in records if (noted := time_of(record)) and noted >= at + MINUTE]
    return [record for record in records if record not in later], later


def ended_at(seat: Seat, at: datetime, *, is_live: bool) -> datetime:
    """When a stay that is rated at this moment ended: then, unless the table had closed."""
    had_left = is_live or closings_between(seat.table_id, seat.since, at).exists()
    return seat.until if had_left and seat.stage != Seat.Stage.PLAYING else max(seat.since, at)


def minutes_played(stays: Sequence[Seat], at: datetime, *, is_live: bool) -> int:
    until = max(ended_at(seat, at, is_live=is_live) for seat in stays)
    return max(round((until - min(seat.since for seat in stays)) / MINUTE), 1)


def rated_in(seat: int) -> list[Shift]:
    """The shifts of the ratings that close this stay."""
    closing = RatedSeat.objects.filter(in_effect(through="record"), seat=seat)
    return [line.record.shift for line in closing.select_related("record__shift__day") if line.record.shift]
