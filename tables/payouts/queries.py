"""The games on offer, the rules in force at a table, and the payout errors that checks have found.

Most of a table's dated rules hold from when they were written. Those for a later gaming day wait until the
table gets to that day: by the count or the opening that takes it there or, if it is closed, at the cut-over.
"""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import pairwise
from operator import itemgetter
from typing import NoReturn, TypeVar, cast

from django.db.models import QuerySet
from django.utils import timezone

from casino.house.models import Currency, House, Shift, Staff
from casino.house.queries import clock_day
from casino.records.issuing import CLOCK_SLACK
from casino.records.models import Record, in_effect
from casino.records.queries import in_gaming_days
from casino.refusals import Invalid, Refused
from casino.rules import games
from casino.rules.roulette import Roulette
from casino.rules.settlement import Conditions, Limits, show_odds
from tables.floor.models import Game, Posting, Table
from tables.floor.queries.periods import begun_periods
from tables.payouts.models import (
    CheckedRound,
    ConfirmedPayTable,
    GameCopy,
    GameVersion,
    HouseGame,
    TableRules,
    Verdict,
)

# The built-in rules that a table of each game plays by default.
USUAL_RULES: dict[str, str] = {game: "" if game == Game.OTHER else game.value for game in Game}
Dated = TypeVar("Dated", GameVersion, TableRules)


# Games


def game_of(copy: GameCopy) -> games.Game:
    return games.from_dict(json.loads(copy.game))


def game_json(game: games.Game) -> str:
    return json.dumps(games.to_dict(game), ensure_ascii=False, sort_keys=True)


def rules_in(copy: GameCopy) -> list[object]:
    """Its values, for comparing. The game is parsed, so an option that the copy lacks has its default."""
    return list((copy.copied() | {"game": copy.game and game_of(copy)}).values())


def games_on_offer(currency: Currency) -> dict[str, games.Game]:
    """The house's own game keeps its name, should a built-in one ever come to share it."""
    own = HouseGame.objects.filter(currency=currency, active=True)
    return {**games.GAMES, **{game.name: game_of(game) for game in own}}


def is_card_roulette(name: str, currency: Currency) -> bool:
    game = games_on_offer(currency).get(name)
    return isinstance(game, Roulette) and game.drawn_from_cards


def chosen_rules(name: str, *, game: str, currency: Currency) -> games.Game | None:
    """The rules of that name, if a table of this game and currency can play them."""
    if game == Game.OTHER:
        if name:
            raise Invalid("A table of another game has no rules here. Leave this out.", field="rules")
        return None
    fitting = {
        key: rules for key, rules in games_on_offer(currency).items() if games.family_of(rules) == game
    }
    if name not in fitting:
        raise Invalid(
            f"A {game.replace('-', ' ')} table in {currency} cannot play “{name[:40]}”. "
            f"Choose from: {', '.join(fitting)}.",
            field="rules",
        )
    require_confirmed(fitting[name])
    return fitting[name]


# Pay tables differ between houses, so a manager confirms one before any table plays by it


def pay_table_rows(game: games.Game) -> list[tuple[str, str]]:
    return [(hand, show_odds(odds)) for hand, odds in games.pay_table(game)]


def pay_table_key(game: games.Game) -> tuple[str, str]:
    """A confirmation is of the odds, whatever the game is called."""
    return games.family_of(game), json.dumps(pay_table_rows(game))


def confirmation_of(game: games.Game) -> ConfirmedPayTable | None:
    family, odds = pay_table_key(game)
    return ConfirmedPayTable.objects.filter(family=family, odds=odds).first()


def is_playable(game: games.Game) -> bool:
    return not games.pay_table(game) or confirmation_of(game) is not None


def require_confirmed(game: games.Game) -> None:
    if not is_playable(game):
        how = "tap Confirm beside" if games.GAMES.get(game.name) == game else "open and save"
        raise Refused(
            f"The pay table of {game.title} is not confirmed yet. In Set-up, under Games, {how} {game.name}.",
            field="game",
        )


def unconfirmed_games() -> set[str]:
    """The names of the built-in and house games that no table can play yet."""
    done = set(ConfirmedPayTable.objects.values_list("family", "odds"))
    named = games.GAMES | {own.name: game_of(own) for own in HouseGame.objects.all()}
    return {name for name, game in named.items() if games.pay_table(game) and pay_table_key(game) not in done}


# A house game's rules by gaming day. A change holds at once, or waits for its day.


def versions_of(game: HouseGame) -> list[GameVersion]:
    """A game with no versions written has always been as it stands."""
    return list(GameVersion.objects.filter(house_game=game)) or [
        GameVersion(house_game=game, **game.copied())
    ]


def version_on(rows: Sequence[Dated], day: date) -> Dated:
    """The last one written for that day or before. The first holds for all the days before its own."""
    return next((row for row in reversed(rows) if (row.from_day or day) <= day), rows[0])


def change_days_after(day: date, *lists: Sequence[GameVersion | TableRules]) -> list[date]:
    return sorted({row.from_day for rows in lists for row in rows if row.from_day and row.from_day > day})


def tables_playing(game: HouseGame) -> list[Table]:
    tables = Table.objects.filter(rules=game.name).select_related("period__shift__day")
    return [table for table in tables if table.in_play]


def present_day(game: HouseGame, now: datetime) -> date:
    """The latest gaming day of the tables that are playing it. With none in play, the clock's."""
    days = [table.period.shift.day.date for table in tables_playing(game) if table.period]
    return max(days) if days else clock_day(now)


def pending_change_day(game: HouseGame, now: datetime) -> date | None:
    """The gaming day of a change that has been saved and has not begun."""
    versions, today = versions_of(game), present_day(game, now)
    present = rules_in(version_on(versions, today))
    return next(
        (day for day in change_days_after(today, versions) if rules_in(version_on(versions, day)) != present),
        None,
    )


# The rules in force at a table


@dataclass(frozen=True)
class RulesInForce:
    row: TableRules
    game: games.Game
    conditions: Conditions

    @property
    def currency(self) -> Currency:
        return self.row.currency


def dated_rules() -> QuerySet[TableRules]:
    return TableRules.objects.select_related("table__currency").order_by("since", "pk")


def rules_around_later_days() -> QuerySet[TableRules]:
    """The rows of the tables that have ever had one for a later day. Only those can have any waiting."""
    return dated_rules().filter(table__in=TableRules.objects.filter(from_day__isnull=False).values("table"))


def rules_at(table: Table, moment: datetime | None = None) -> RulesInForce | None:
    """With no moment, the present rules. A round from before the table was added takes its first rules."""
    rows = dated_rules().filter(table=table)
    written = rows.filter(since__lte=moment) if moment else rows
    row = written.last()
    while row and (start_of(row) > moment if moment else _is_upcoming(row, start_of(row))):
        row = written.filter(pk__lt=row.pk).last()
    row = row or rows.first()
    return in_force(row) if row else None


def require_rules(table: Table, moment: datetime | None = None) -> RulesInForce:
    return rules_at(table, moment) or _refuse(table)


def require_in_force(row: TableRules) -> RulesInForce:
    return in_force(row) or _refuse(row.table)


def _refuse(table: Table) -> NoReturn:
    raise Refused(
        f"{table} plays a game whose rules Pitbook does not have. Choose a table of another game.",
        field="table",
    )


def in_force(row: TableRules) -> RulesInForce | None:
    if not row.game:
        return None
    dozens = _range(row.dozen_minimum, row.dozen_maximum)
    even_chances = _range(row.even_chance_minimum, row.even_chance_maximum)
    conditions = Conditions(
        limits=Limits(row.minimum, row.maximum, dozens, even_chances),
        smallest_chip=row.smallest_chip,
        chips=chips_in(row),
        decimals=row.table.currency.decimals,
        number_format=House.get().number_format,
    )
    return RulesInForce(row, game_of(row), conditions)


def _range(low: int | None, high: int | None) -> tuple[int, int] | None:
    return None if low is None or high is None else (low, high)


def par_values(table: Table) -> str:
    """For `TableRules.chips`: the values in the table's float, else in its usual one, else in its last."""
    chip_float = table.float or table.home_float or (table.period and table.period.float)
    return " ".join(map(str, sorted(chip_float.par()))) if chip_float else ""


def chips_in(row: TableRules, first: str | None = None) -> tuple[int, ...]:
    """A row without chips takes its table's first recorded ones, or `first` if the caller has those."""
    text = first if row.chips is None else row.chips
    return tuple(map(int, (_first_chips(row.table) if text is None else text).split()))


def _first_chips(table: Table) -> str:
    written = TableRules.objects.filter(table=table, chips__isnull=False).values_list("chips", flat=True)
    return par_values(table) if (first := written.first()) is None else first


def paid_in(row: TableRules) -> tuple[int, ...]:
    """The chips that its payouts are made in, smallest first. None are known at a table with no float."""
    rules = in_force(row)
    return rules.conditions.paid_in.values if rules and rules.conditions.knows_a_chip else ()


def start_of(row: TableRules) -> datetime:
    """When the row came into force or, if it still waits, the earliest that it now can."""
    if row.from_day is None:
        return row.since
    periods = begun_periods().filter(table=row.table_id).order_by("pk")
    starts = periods.values_list("started_at", flat=True)
    reached = starts.filter(shift__day__date__gte=row.from_day).first()
    start = cast(datetime, row.cut_over)
    if earlier := starts.filter(shift__day__date__lt=row.from_day).last():
        closings = Posting.objects.filter(
            table=row.table_id, source=Posting.Source.CLOSING, since__gte=earlier
        )
        closed = closings.order_by("since").values_list("since", flat=True).first()
        start = max(start, closed or reached or timezone.now() + CLOCK_SLACK)
    return max(row.since, min(start, reached or start))


def _is_upcoming(row: TableRules, start: datetime) -> bool:
    # A row that holds from when it was written is in force even if the clock has since been put back.
    return row.from_day is not None and start > timezone.now()


class RulesHistory:
    """`rules_at` for every table and moment, read once."""

    def __init__(self, rows: QuerySet[TableRules] | None = None) -> None:
        self._tables: dict[str, Table] = {}
        self._rows: dict[int, list[TableRules]] = defaultdict(list)
        self._timelines: dict[int, list[tuple[datetime, TableRules]]] = {}
        self._rules: dict[int, RulesInForce | None] = {}
        for row in dated_rules() if rows is None else rows:
            self._tables[row.table.name.casefold()] = row.table
            self._rows[row.table_id].append(row)

    def table(self, name: str) -> Table | None:
        return self._tables.get(name.strip().casefold())

    def at(self, table: Table, moment: datetime | None = None) -> RulesInForce | None:
        timeline = self._timeline_of(table) if moment else self.begun(table)
        begun = bisect_right(timeline, moment, key=itemgetter(0)) if moment else len(timeline)
        return self._in_force(timeline[max(begun - 1, 0)][1]) if timeline else None

    def on(self, table: Table, day: date, moment: datetime) -> RulesInForce | None:
        """For a round of which only the gaming day is known: that day's rules, as written by `moment`."""
        rows = self._rows[table.pk]
        own = (row for row in reversed(rows) if row.since <= moment and (row.from_day or day) <= day)
        return self._in_force(next(own, rows[0])) if rows else None

    def begun(self, table: Table) -> list[tuple[datetime, TableRules]]:
        """What it has played and from when, oldest first. The last is in force."""
        return [(start, row) for start, row in self._timeline_of(table) if not _is_upcoming(row, start)]

    def upcoming(self, table: Table) -> list[tuple[datetime, TableRules]]:
        """The changes that wait for their day, soonest first. One that was undone changes nothing."""
        return [
            (start, row)
            for (_, before), (start, row) in pairwise(self._timeline_of(table))
            if _is_upcoming(row, start) and rules_in(row) != rules_in(before)
        ]

    def tables(self) -> list[Table]:
        return list(self._tables.values())

    def _timeline_of(self, table: Table) -> list[tuple[datetime, TableRules]]:
        if table.pk not in self._timelines:
            self._timelines[table.pk] = _timeline(self._rows[table.pk])
        return self._timelines[table.pk]

    def _in_force(self, row: TableRules) -> RulesInForce | None:
        if row.pk not in self._rules:
            self._rules[row.pk] = in_force(row)
        return self._rules[row.pk]


def _timeline(rows: Iterable[TableRules]) -> list[tuple[datetime, TableRules]]:
    """One table's rows with their starts, oldest first, without any that were replaced while they waited."""
    timeline: list[tuple[datetime, TableRules]] = []
    for row in rows:
        start = start_of(row)
        timeline = [(at, older) for at, older in timeline if at < start or older.from_day is None]
        timeline.append((start, row))
    return timeline


# Payout errors


@dataclass(frozen=True)
class PayoutError:
    record: Record
    shift: Shift
    table: Table
    currency: Currency
    dealer: Staff
    dealer_name: str
    verdict: str
    # The likely mistake, named as its column is.
    slip: str
    # What was paid less what was due.
    difference: int
    at: datetime


def payout_errors(
    *,
    shifts: Iterable[Shift] | None = None,
    since: date | None = None,
    until: date | None = None,
    as_of: int | None = None,
) -> list[PayoutError]:
    """Saved checks that show a wrong payout, oldest first. Both gaming days are included."""
    found = CheckedRound.objects.filter(
        in_effect(as_of, through="record"), verdict__in=[Verdict.OVERPAID, Verdict.UNDERPAID]
    )
    if shifts is not None:
        found = found.filter(record__shift__in=shifts)
    if since:
        found = found.filter(in_gaming_days(since, until or date.max))
    elif until:
        found = found.filter(record__shift__day__date__lte=until)
    linked = ("record__shift__day", "record__table", "record__currency", "dealer")
    return [_error(checked) for checked in found.select_related(*linked).order_by("pk")]


def _error(checked: CheckedRound) -> PayoutError:
    record = checked.record
    return PayoutError(
        record=record,
        shift=cast(Shift, record.shift),
        table=cast(Table, record.table),
        currency=cast(Currency, record.currency),
        dealer=checked.dealer,
        dealer_name=checked.dealer_name,
        verdict=checked.verdict,
        slip=checked.slip,
        difference=cast(int, checked.recorded) - cast(int, checked.due),
        at=record.happened_at,
    )
