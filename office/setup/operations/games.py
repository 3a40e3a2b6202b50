"""The house's own copies of the built-in games."""

import re
from dataclasses import fields, replace
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

from casino.house.models import Currency, long_date
from casino.house.queries import clock_day, minor
from casino.house.roles import MANAGERS
from casino.records import journal, notices
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from casino.rules import games
from casino.rules.roulette import Roulette
from office.setup.operations import changes
from office.setup.queries import usual_from_day
from tables.floor.models import Table
from tables.payouts import operations, queries
from tables.payouts.models import ConfirmedPayTable, HouseGame
from tables.payouts.queries import game_of

MAX_GAMES = 200
LONGEST_WAIT = timedelta(days=366)
OUTSIDE_LIMITS = {
    "dozen_minimum": "dozen_maximum",
    "even_chance_minimum": "even_chance_maximum",
}
# What makes it the game that it is, and decides what its tables are equipped with.
_FIXED = {"name", "other_titles", "drawn_from_cards"}


@operation(MANAGERS, pin=Pin.RECENT)
def copy_game(
    ctx: OperationContext, *, based_on: str, name: str, currency: Currency, title: str = ""
) -> HouseGame:
    """Its limits and smallest chip are amounts, so a copy is for the tables of one currency."""
    original = games.GAMES[changes.one_of(based_on, games.GAMES, field="based_on")]
    name = changes.clean_name(name, field="name", most=30)
    taken = list(HouseGame.objects.values_list("name", flat=True))
    changes.require_new(name, [*games.GAMES, *taken], noun="game", field="name")
    changes.require_room(len(taken), MAX_GAMES, "games of its own")
    game = replace(
        original, name=name, title=changes.clean_text(title or original.title, field="title", most=60)
    )
    if isinstance(game, Roulette):
        game = replace(game, other_titles=())
    notices.log_change(f"Game {name}", f"Copied from {based_on}, for tables in {currency}")
    return journal.add(
        HouseGame(name=name, based_on=based_on, currency=currency, game=queries.game_json(game))
    )


@operation(MANAGERS, pin=Pin.RECENT)
def confirm_pay_table(ctx: OperationContext, *, built_in: str) -> ConfirmedPayTable:
    names = [name for name, game in games.GAMES.items() if games.pay_table(game)]
    game = games.GAMES[changes.one_of(built_in, names, field="built_in")]
    if done := queries.confirmation_of(game):
        raise Refused(f"{done.by} has already confirmed this pay table. Tables can play {game.title}.")
    return operations.add_confirmation(game, ctx.by)


@operation(MANAGERS, pin=Pin.RECENT)
def change_game(
    ctx: OperationContext, /, *, game: HouseGame, from_day: date | None = None, **given: Any
) -> HouseGame:
    """It holds at each table from that gaming day, and never backwards.

    Saving a game confirms its pay table.
    """
    was, tables = game_of(game), list(Table.objects.filter(rules=game.name))
    if unknown := sorted(given.keys() - {*options_of(was), *amounts_of(was), "active"}):
        raise Invalid(
            f"{game} is {games.family_of(was).replace('-', ' ')}, which has no such option.", field=unknown[0]
        )
    if given.get("active") is False and tables:
        raise Refused(f"{tables[0]} plays {game}. Give it other rules first.", field="active")
    earlier = queries.versions_of(game)
    from_day = _checked_day(ctx, game, from_day) if from_day else usual_from_day(game, ctx.now)
    own = {name: _amount(given[name], game, name) for name in amounts_of(was) if name in given}
    _check_limits({name: own.get(name, getattr(game, name)) for name in amounts_of(was)})
    options = {name: _option(was, name, given[name]) for name in options_of(was) if name in given}
    try:
        now = replace(was, **options)
    except ValueError as error:
        raise Invalid(str(error)) from error
    if said := [
        _describe_change(name, getattr(was, name), new)
        for name, new in options.items()
        if new != getattr(was, name)
    ]:
        notices.log_change(f"Game {game}", "; ".join(said))
        journal.put(game, game=queries.game_json(now))
    if games.pay_table(now):
        operations.add_confirmation(now, ctx.by)

    def face(amount: int | None) -> str:
        return "usual" if amount is None else game.currency.face(amount)

    labels = {name: (_label(name), face) for name in own}
    changes.apply(game, own | {"active": given.get("active", game.active)}, labels, subject=f"Game {game}")
    if operations.add_versions(game, earlier, from_day) and from_day:
        notices.log_change(
            f"Game {game}", f"As now saved, it holds from the gaming day of {long_date(from_day)}"
        )
    for table in tables:
        operations.add_table_rules(table)
    return game


def _checked_day(ctx: OperationContext, game: HouseGame, day: date) -> date:
    today = queries.present_day(game, ctx.now)
    if day < today:
        raise Invalid(
            f"Rounds that have been played keep their rules. Choose {long_date(today)} or later.",
            field="from_day",
        )
    if day > max(today, clock_day(ctx.now)) + LONGEST_WAIT:
        raise Invalid("That is more than a year away. Check the date.", field="from_day")
    return day


def options_of(game: games.Game) -> list[str]:
    return [field.name for field in fields(game) if field.name not in _FIXED]


def amounts_of(game: games.Game) -> list[str]:
    outside = [name for pair in OUTSIDE_LIMITS.items() for name in pair] if isinstance(game, Roulette) else []
    return ["smallest_chip", *outside]


def _amount(amount: Decimal | None, game: HouseGame, name: str) -> int | None:
    if amount is None:
        return 1 if name == "smallest_chip" else None
    if found := minor(amount, game.currency, field=name):
        return found
    raise Invalid("Give an amount above 0, or leave it empty.", field=name)


def _check_limits(amounts: dict[str, Any]) -> None:
    for low, high in OUTSIDE_LIMITS.items():
        least, most = amounts.get(low), amounts.get(high)
        if (least is None) != (most is None):
            raise Invalid("Give both the minimum and the maximum, or neither.", field=high if least else low)
        if least and most and most < least:
            raise Invalid("The maximum cannot be below the minimum.", field=high)


def _option(game: games.Game, name: str, value: Any) -> Any:
    was = getattr(game, name)
    if name == "title":
        return changes.clean_text(value, field=name, most=60)
    if isinstance(was, tuple):
        return tuple(changes.clean_text(text, field=name, most=120) for text in value if text.strip())
    if not isinstance(was, Fraction):
        return value
    found = re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]{1,6})?)(?: ?(?:/|:|to) ?([1-9][0-9]{0,11}))?", value.strip())
    if not found:
        raise Invalid(f"“{value[:40]}” is not clear. Write it like 3 to 2, 3/2 or 1.5.", field=name)
    return Fraction(found[1]) / int(found[2] or 1)


def _label(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _describe_change(name: str, *values: Any) -> str:
    was, now = (changes.show_value(", ".join(v) if isinstance(v, tuple) else v) for v in values)
    return f"{_label(name)}: {was} → {now}"
