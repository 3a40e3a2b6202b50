"""Pay tables differ between houses, so a manager confirms one before any table plays by it."""

import json

from casino.house.models import Staff
from casino.records import journal, notices
from casino.refusals import Refused
from casino.rules import games
from casino.rules.settlement import show_odds
from tables.payouts.models import ConfirmedPayTable, HouseGame
from tables.payouts.queries import game_of


def rows_of(game: games.Game) -> list[tuple[str, str]]:
    return [(hand, show_odds(odds)) for hand, odds in games.pay_table(game)]


def _key(game: games.Game) -> tuple[str, str]:
    """What is confirmed is the odds, under whatever name."""
    return games.family_of(game), json.dumps(rows_of(game))


def confirmation_of(game: games.Game) -> ConfirmedPayTable | None:
    family, odds = _key(game)
    return ConfirmedPayTable.objects.filter(family=family, odds=odds).first()


def unconfirmed() -> set[str]:
    """The names of the built-in and house games that no table can play yet."""
    done = set(ConfirmedPayTable.objects.values_list("family", "odds"))
    named = games.GAMES | {own.name: game_of(own) for own in HouseGame.objects.all()}
    return {name for name, game in named.items() if games.pay_table(game) and _key(game) not in done}


def confirm(game: games.Game, by: Staff) -> ConfirmedPayTable:
    """Runs inside an operation. Odds that are already confirmed stay as they were."""
    if found := confirmation_of(game):
        return found
    family, odds = _key(game)
    listed = "; ".join(f"{hand} {pays}" for hand, pays in rows_of(game))
    notices.log_change(f"Game {game.name}", f"Pay table confirmed: {listed}")
    return journal.add(
        ConfirmedPayTable(name=game.name, family=family, odds=odds, by=by, at=journal.current().now)
    )


def is_playable(game: games.Game) -> bool:
    return not games.pay_table(game) or confirmation_of(game) is not None


def require(game: games.Game) -> None:
    if not is_playable(game):
        how = "tap Confirm beside" if games.GAMES.get(game.name) == game else "open and save"
        raise Refused(
            f"The pay table of {game.title} is not confirmed yet. In Set-up, under Games, {how} {game.name}.",
            field="game",
        )
