"""Which game a table's `rules` name, and writing down what it plays whenever that changes."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime

from casino.house.models import Currency, House
from casino.house.queries import clock_day, cut_over
from casino.records import journal
from casino.refusals import Invalid
from casino.rules import games
from casino.rules.roulette import Roulette
from tables.floor.models import Game, Table
from tables.floor.queries import current_shift
from tables.payouts import confirming, queries, versions
from tables.payouts.models import GameVersion, HouseGame, TableRules

USUAL_RULES: dict[str, str] = {game: "" if game == Game.OTHER else game.value for game in Game}


def as_text(game: games.Game) -> str:
    return json.dumps(games.to_dict(game), ensure_ascii=False, sort_keys=True)


def family(game: games.Game) -> Game:
    return Game(games.family_of(game))


def is_card_roulette(name: str, currency: Currency) -> bool:
    game = on_offer(currency).get(name)
    return isinstance(game, Roulette) and game.drawn_from_cards


def on_offer(currency: Currency) -> dict[str, games.Game]:
    """The house's own game keeps its name, should a built-in one ever come to share it."""
    own = HouseGame.objects.filter(currency=currency, active=True)
    return {**games.GAMES, **{game.name: queries.game_of(game) for game in own}}


def chosen(name: str, *, game: str, currency: Currency) -> games.Game | None:
    """The rules of that name, if a table of this game and currency can play them."""
    if game == Game.OTHER:
        if name:
            raise Invalid("A table of another game has no rules here. Leave this out.", field="rules")
        return None
    fitting = {key: rules for key, rules in on_offer(currency).items() if family(rules) == game}
    if name not in fitting:
        raise Invalid(
            f"A {game.replace('-', ' ')} table in {currency} cannot play “{name[:40]}”. "
            f"Choose from: {', '.join(fitting)}.",
            field="rules",
        )
    confirming.require(fitting[name])
    return fitting[name]


@contextmanager
def changing(tables: Iterable[Table]) -> Iterator[None]:
    """Around a change that may give these tables other chips, rules or limits."""
    before = [(table, queries.par_values(table)) for table in tables]
    yield
    for table, chips in before:
        last = TableRules.objects.filter(table=table).last()
        if last and last.chips is None and chips != queries.par_values(table):
            # No row has its chips, so its earlier rounds would be judged by the new ones.
            limits = {"minimum": last.minimum, "maximum": last.maximum}
            _append(TableRules(table=table, name=last.name, chips=chips, **limits, **last.copied()), last)
        write_down(table)


def write_down(table: Table) -> None:
    """Append what the table plays now and on each day that a change waits for, where its rows differ."""
    rows, played = list(TableRules.objects.filter(table=table)), _versions_played(table)
    today, chips = _day_of(table), queries.par_values(table)
    first_chips = next((row.chips for row in rows if row.chips is not None), chips)

    def content(row: TableRules) -> list[object]:
        return [
            *queries.rules_in(row),
            row.name,
            row.minimum,
            row.maximum,
            queries.chips_in(row, first_chips),
        ]

    for day in [today, *versions.days_after(today, played, rows)]:
        row = TableRules(table=table, name=table.rules, chips=chips, **versions.on(played, day).copied())
        row.minimum, row.maximum = table.minimum, table.maximum
        if day != today:
            row.from_day, row.cut_over = day, datetime.combine(day, cut_over(), House.get().zone)
        if not rows or content(versions.on(rows, day)) != content(row):
            rows.append(_append(row, rows[-1] if rows else None))


def _versions_played(table: Table) -> list[GameVersion]:
    if own := HouseGame.objects.filter(name=table.rules, currency=table.currency, active=True).first():
        return versions.versions_of(own)
    return [GameVersion(game=table.rules and as_text(games.GAMES[table.rules]))]


def _day_of(table: Table) -> date:
    """The earliest gaming day on which it may still be played."""
    if table.pit.shift is None:
        return clock_day(journal.current().now)
    day = current_shift(table).day
    return day.date if day.signed_off is None else max(day.date, clock_day(journal.current().now))


def _append(row: TableRules, last: TableRules | None) -> TableRules:
    # A clock that has been put back must not slip new rules in behind the old.
    now = journal.current().now
    row.since = max(now, last.since) if last else now
    return journal.add(row)
