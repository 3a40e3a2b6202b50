"""The dealers and players who are together more than chance explains, and where each of the two was."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from fractions import Fraction
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Q
from django.db.models.functions import Coalesce

from casino.chance import pairs
from casino.house import rows
from casino.house.models import Currency, House, Player, Staff
from casino.house.queries import clock_day
from casino.records.models import in_effect
from casino.refusals import Invalid
from casino.rules import money
from tables.breaks.queries import who_was_where
from tables.floor.models import Seat, Table
from tables.players.models import RatedSeat
from tables.players.queries.play import RatedStay, rated_stays
from tables.staffing.queries.duty import in_hours
from tables.staffing.queries.rota import Calendar

USUAL_DAYS, MOST_DAYS = 30, 92
MINUTE = timedelta(minutes=1)


class Apportioned(NamedTuple):
    """The share of a player's rated stays that fell to one dealer, by their minutes. Not what was paid."""

    currency: Currency
    # The player's: positive when they won. None where no rating says.
    result: int | None
    # What they would lose in theory over those minutes.
    theoretical_win: int | None


@dataclass(frozen=True)
class Lead:
    dealer: Staff
    player: Player
    figures: pairs.Pair
    apportioned: Sequence[Apportioned]

    @property
    def expected_minutes(self) -> int:
        return round(self.figures.expected)

    @property
    def sentence(self) -> str:
        figures, one_in = self.figures, 1 / max(self.figures.chance, 1e-9)
        odds = (
            "less than 1 in a billion"
            if figures.chance <= 1e-9
            else f"about 1 in {float(f'{one_in:.1g}'):,.0f}"
        )
        return (
            f"{in_hours(figures.minutes)} of the player’s {in_hours(figures.played)} were with this dealer. "
            f"Their tables and hours would give {in_hours(self.expected_minutes)}. "
            f"The chance of so much is {odds}."
        )


class Bar(NamedTuple):
    """A stretch of a timeline. Its ends are in per cent of the width."""

    left: float
    width: float
    table: str
    times: str


class Night(NamedTuple):
    day: date
    dealer: Sequence[Bar]
    player: Sequence[Bar]
    together: Sequence[Bar]
    minutes: int
    # Each hour's place and its name.
    hours: Sequence[tuple[float, str]]

    @property
    def length(self) -> str:
        return in_hours(self.minutes)


def span_of(since: date | None, until: date | None, now: datetime) -> tuple[date, date]:
    until = until or max(clock_day(now), since or date.min)
    since = since or until - timedelta(days=USUAL_DAYS - 1)
    if not 0 <= (until - since).days < MOST_DAYS:
        raise Invalid(
            f"Give a first day, and a last that is within {MOST_DAYS} days after it.", field="until"
        )
    return since, until


class Floor:
    """Who dealt and who sat where on these gaming days, which go by the clock. Read it inside a snapshot."""

    def __init__(self, since: date, until: date, now: datetime) -> None:
        calendar = Calendar()
        self.since, self.until = since, until
        self.start = calendar.moment(since, calendar.cut_over).astimezone(UTC)
        end = max(min(calendar.moment(until + timedelta(days=1), calendar.cut_over), now), self.start)
        self.stints = [
            pairs.Stint(table, dealer, self._minute(start), self._minute(stop))
            for table, dealer, start, stop in who_was_where.stints(self.start, end)
        ]
        self.stays = self._stays(end)

    def _minute(self, moment: datetime) -> int:
        return round((moment - self.start) / MINUTE)

    def _stays(self, end: datetime) -> dict[int, pairs.Stay]:
        """By seat. A stay that was never rated is over once the next begins, and so is any at the same table.

        Those overlap where two entries in the book were merged.
        """
        seats = Seat.objects.filter(since__gte=self.start, since__lt=end).order_by("-since", "-pk")
        person, found, next_at = Coalesce("player__merged_into", "player"), {}, dict[object, datetime]()
        for key, player, table, stage, since, until in seats.values_list(
            "pk", person, "table", "stage", "since", "until"
        ):
            if stage != Seat.Stage.EMPTY:
                following = next_at.get((player, table) if stage == Seat.Stage.RATED else player, until)
                found[key] = pairs.Stay(player, table, *map(self._minute, (since, min(until, following))))
                next_at[player] = next_at[player, table] = since
        return found

    @cached_property
    def screening(self) -> pairs.Screening:
        return pairs.screen(self.stints, self.stays.values())

    @cached_property
    def _at_tables(self) -> dict[int, list[pairs.Stint]]:
        return pairs.by_table(self.stints)

    def _together(self, dealer: int, stay: pairs.Stay) -> list[pairs.Stint]:
        return [
            each
            for each in pairs.together(self._at_tables.get(stay.table, []), stay)
            if each.dealer == dealer
        ]

    def leads(self, viewer: Staff | None = None) -> list[Lead]:
        """The least likely first. Nobody is shown one about themselves."""
        found = [pair for pair in self.screening.leads if not (viewer and pair.dealer == viewer.pk)]
        dealers = rows.in_bulk(Staff, {pair.dealer for pair in found})
        named = rows.in_bulk(Player, {pair.player for pair in found})
        return [
            Lead(dealers[pair.dealer], named[pair.player], pair, self._apportioned(pair)) for pair in found
        ]

    def _apportioned(self, pair: pairs.Pair) -> list[Apportioned]:
        own = {key: stay for key, stay in self.stays.items() if stay.player == pair.player}
        closed = RatedSeat.objects.filter(in_effect(through="record"), seat__in=list(own))
        shared, whole = Counter[int](), Counter[int]()
        for rating, seat in closed.values_list("record", "seat"):
            shared[rating] += sum(each.end - each.start for each in self._together(pair.dealer, own[seat]))
            whole[rating] += own[seat].end - own[seat].start
        by_currency = defaultdict(list)
        for stay in rated_stays(Q(record__in=list(+shared))) if +shared else ():
            by_currency[stay.currency].append((stay, Fraction(shared[stay.record_id], whole[stay.record_id])))
        return [
            Apportioned(currency, _share(stays, "result"), _share(stays, "theoretical_win"))
            for currency, stays in by_currency.items()
        ]

    def nights(self, dealer: int, player: int) -> list[Night]:
        """Each day on which the player came, with where both were from an hour before to an hour after."""
        by_day: dict[int, list[pairs.Stay]] = defaultdict(list)
        for stay in self.stays.values():
            if stay.player == player and stay.start < stay.end:
                by_day[stay.start // pairs.DAY].append(stay)
        names = dict(Table.objects.values_list("pk", "name"))
        dealt = [each for each in self.stints if each.dealer == dealer]
        return [self._night(day, by_day[day], dealt, dealer, names) for day in sorted(by_day, reverse=True)]

    def _night(
        self,
        day: int,
        stays: Sequence[pairs.Stay],
        dealt: Sequence[pairs.Stint],
        dealer: int,
        names: Mapping[int, str],
    ) -> Night:
        first, last = min(each.start for each in stays) - 60, max(each.end for each in stays) + 60
        zone = House.get().zone

        def clock(minute: int) -> str:
            return f"{(self.start + minute * MINUTE).astimezone(zone):%H:%M}"

        def place(minute: int) -> float:
            return round(100 * (min(max(minute, first), last) - first) / (last - first), 2)

        def bars(found: Sequence[pairs.Stay | pairs.Stint]) -> list[Bar]:
            return [
                Bar(
                    place(each.start),
                    round(width, 2),
                    names[each.table],
                    f"{clock(each.start)}–{clock(each.end)}",
                )
                for each in sorted(found, key=attrgetter("start"))
                if (width := place(each.end) - place(each.start)) > 0
            ]

        together = [part for stay in stays for part in self._together(dealer, stay)]
        hours = [
            (place(minute), clock(minute))
            for minute in range(first + 10, last - 9)
            if clock(minute).endswith("00")
        ]
        minutes = sum(each.end - each.start for each in together)
        return Night(
            self.since + timedelta(days=day),
            bars(dealt),
            bars(stays),
            bars(together),
            minutes,
            hours[:: len(hours) // 9 + 1],
        )


def _share(stays: Sequence[tuple[RatedStay, Fraction]], figure: str) -> int | None:
    known = [amount * share for stay, share in stays if (amount := getattr(stay, figure)) is not None]
    return money.rounded(sum(known, Fraction(0))) if known else None
