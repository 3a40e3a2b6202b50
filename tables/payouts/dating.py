"""Which game a table's `rules` name, and writing down what it plays whenever that changes."""

import json

from casino.house.models import Currency
from casino.records import journal
from casino.refusals import Invalid
from casino.rules import games
from casino.rules.roulette import Roulette
from tables.floor.models import Game, Table
from tables.payouts import confirming, queries
from tables.payouts.models import GameCopy, HouseGame, TableRules

USUAL_RULES: dict[str, str] = {game: "" if game == Game.OTHER else game.value for game in Game}
_COPIED = [field.name for field in GameCopy._meta.fields]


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


def write_down(table: Table) -> None:
    """Append the table's rules and limits as they are now, unless its last row already says just that."""
    row = TableRules(table=table, name=table.rules, minimum=table.minimum, maximum=table.maximum)
    if own := HouseGame.objects.filter(name=table.rules, currency=table.currency, active=True).first():
        for name in _COPIED:
            setattr(row, name, getattr(own, name))
    elif table.rules:
        row.game = as_text(games.GAMES[table.rules])
    now, last = journal.current().now, TableRules.objects.filter(table=table).last()
    if last and _content(last) == _content(row):
        return
    # A clock that has been put back must not slip new rules in behind the old.
    row.since = max(now, last.since) if last else now
    journal.add(row)


def _content(row: TableRules) -> list[object]:
    """The game is compared as it is read: an option that is newer than the row has its usual value."""
    others = [getattr(row, name) for name in (*_COPIED, "name", "minimum", "maximum") if name != "game"]
    return [row.game and queries.game_of(row), *others]
