"""Buy-ins and ratings put together: what each player bought, won or lost, and is worth in theory."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import NamedTuple, cast

from django.db.models import Q

from casino.house.models import Currency, Shift
from casino.records.models import in_effect
from tables.floor.models import Click, Table
from tables.players.models import RatedSeat, Rating
from tables.players.people import Person, people
from tables.players.settings import Limits


class BuyIn(NamedTuple):
    record_id: int
    player_id: int
    seat_id: int
    amount: int
    currency_id: int
    table: str
    day: date


@dataclass(frozen=True)
class Rated:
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
    ratings: Sequence[Rated]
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


def totals(days: Sequence[Play]) -> list[Play]:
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


def _known_sum(figures: Iterable[int | None]) -> int | None:
    known = [figure for figure in figures if figure is not None]
    return sum(known) if known else None


def _buy_ins(chosen: Q, as_of: int | None) -> list[BuyIn]:
    clicks = Click.objects.filter(in_effect(as_of, through="record"), chosen, player__isnull=False)
    header = ("record__amount", "record__currency", "record__table__name", "record__shift__day__date")
    return [BuyIn(*row) for row in clicks.order_by("pk").values_list("record", "player", "seat", *header)]


def rated(chosen: Q, *, as_of: int | None = None) -> list[Rated]:
    """Oldest first. `chosen` tests `player` and `record`."""
    ratings = Rating.objects.filter(in_effect(as_of, through="record"), chosen)
    closed = RatedSeat.objects.filter(record__in=ratings.values("record"))
    rating_of = dict(closed.values_list("seat", "record"))
    buy_ins = _buy_ins(Q(seat__in=closed.values("seat")), as_of)
    rows = list(ratings.select_related("record__table", "record__currency", "record__shift__day"))
    who = people([*(row.player_id for row in rows), *(each.player_id for each in buy_ins)], as_of)
    # By person too: after a merge is undone, a stay may hold somebody else's buy-ins.
    bought: dict[tuple[int | None, int], int] = defaultdict(int)
    for each in buy_ins:
        bought[rating_of.get(each.seat_id), who[each.player_id].id] += each.amount
    rows.sort(key=lambda row: row.pk)
    return [_rated(row, who[row.player_id], bought[row.pk, who[row.player_id].id]) for row in rows]


def _rated(row: Rating, person: Person, bought: int) -> Rated:
    record, table = row.record, cast(Table, row.record.table)
    own = ("game", "chips_in", "average_bet", "minutes", "rounds", "edge", "theoretical_win", "remark")
    return Rated(
        record_id=record.pk,
        label=record.label,
        at=record.happened_at,
        person=person,
        table_id=table.pk,
        table=table.name,
        day=cast(Shift, record.shift).day.date,
        currency=cast(Currency, record.currency),
        bought=bought,
        chips_out=record.amount,
        **{name: getattr(row, name) for name in own},
    )


def plays(chosen: Q, *, as_of: int | None = None) -> list[Play]:
    """Latest day first, then from the largest winner to the largest loser."""
    buy_ins, ratings = _buy_ins(chosen, as_of), rated(chosen, as_of=as_of)
    seen_out = Rating.objects.filter(in_effect(as_of, through="record"), record__amount__isnull=False)
    # By their ids. Given the clicks as a subquery, PostgreSQL walks through every click ever made.
    stays = RatedSeat.objects.filter(seat__in={each.seat_id for each in buy_ins})
    closer = dict(seen_out.filter(record__in=stays.values("record")).values_list("record", "player"))
    closed_by = {seat: closer[pk] for seat, pk in stays.values_list("seat", "record") if pk in closer}
    who = people([*(each.player_id for each in buy_ins), *closed_by.values()], as_of)

    grouped: dict[tuple[Person, date, int], tuple[list[BuyIn], list[Rated]]] = defaultdict(lambda: ([], []))
    for each in buy_ins:
        grouped[who[each.player_id], each.day, each.currency_id][0].append(each)
    for rating in ratings:
        grouped[rating.person, rating.day, rating.currency.pk][1].append(rating)
    limits = Limits(as_of)
    found = [
        Play(
            person=person,
            day=day,
            currency=limits.currencies[pk],
            tables=list(dict.fromkeys([*(b.table for b in bought), *(r.table for r in theirs)])),
            bought=sum(b.amount for b in bought),
            unsettled=sum(b.amount for b in bought if who.get(closed_by.get(b.seat_id, 0)) != person),
            ratings=theirs,
            large_from=limits.on(day, pk).large_from,
        )
        for (person, day, pk), (bought, theirs) in grouped.items()
    ]
    return sorted(
        found, key=lambda p: (-p.day.toordinal(), p.currency.pk, -(p.result or 0), -p.bought, p.person.id)
    )
