"""One interface to every game: find it by name, store it as plain data, settle a round, write its sign."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import fields
from fractions import Fraction
from typing import Any, TypeAlias

from casino.registry import Registry
from casino.rules import blackjack, poker, pontoon, roulette
from casino.rules.blackjack import Blackjack, sevens
from casino.rules.mistakes import only_one
from casino.rules.poker import CaribbeanStud, Poker, RussianPoker
from casino.rules.poker import signs as poker_signs
from casino.rules.pontoon import Pontoon
from casino.rules.pontoon import signs as pontoon_signs
from casino.rules.roulette import Roulette
from casino.rules.settlement import NO_LIMITS, Conditions, Settlement, Terms, Unreadable, Wager, show_odds

__all__ = [
    "FAMILIES", "GAMES", "Game", "family_of", "from_dict", "game_named", "likely_slip", "pay_table",
    "possible_slips", "settle_round", "sign", "to_dict",
]  # fmt: skip

Game: TypeAlias = Roulette | Blackjack | Pontoon | CaribbeanStud | RussianPoker

FAMILIES: dict[str, type[Game]] = {
    "roulette": Roulette,
    "blackjack": Blackjack,
    "pontoon": Pontoon,
    "caribbean-stud": CaribbeanStud,
    "russian-poker": RussianPoker,
}
GAMES = Registry[Game](
    [*roulette.GAMES.items(), *blackjack.GAMES.items(), *pontoon.GAMES.items(), *poker.GAMES.items()]
)

_MAX_TEXT = 200
_MAX_TEXTS = 50
_FRACTION = re.compile(r"[0-9]{1,18}(?:\.[0-9]{1,9}|/[1-9][0-9]{0,17})?")
_WANTED: dict[object, str] = {
    bool: "true or false",
    int: "a whole number",
    str: f"text of up to {_MAX_TEXT} characters",
    Fraction: "a number or a fraction in text, like “3/2” or “1.5”",
    tuple[str, ...]: f"a list of up to {_MAX_TEXTS} texts, each of up to {_MAX_TEXT} characters",
}


def game_named(name: str) -> Game:
    """A built-in game by its name, or by the title of a table that plays it.

    >>> game_named("Speed Roulette").name
    'live-roulette'
    """
    wanted = _slug(name)
    for game in GAMES.values():
        others = game.other_titles if isinstance(game, Roulette) else ()
        if wanted in map(_slug, (game.name, game.title, *others)):
            return game
    raise ValueError(f"There is no game called “{name[:40]}”. Choose from {', '.join(GAMES)}.")


def family_of(game: Game) -> str:
    """The key in `FAMILIES` of this game's class."""
    return next(name for name, family in FAMILIES.items() if isinstance(game, family))


def to_dict(game: Game) -> dict[str, Any]:
    """Every option, in values that JSON can hold."""
    data: dict[str, Any] = {"family": family_of(game)}
    for field in fields(game):
        value = getattr(game, field.name)
        data[field.name] = (
            str(value) if field.type is Fraction else list(value) if isinstance(value, tuple) else value
        )
    return data


def from_dict(data: Mapping[str, object]) -> Game:
    """Read what `to_dict` wrote, or raise a ValueError that says why. An option left out has its usual value.

    >>> from_dict({"family": "roulette", "name": "mean", "title": "Mean Roulette", "straight": 34}).straight
    34
    """
    family = FAMILIES.get(str(data.get("family")))
    if not family:
        raise ValueError(f"A game's “family” must be one of: {', '.join(FAMILIES)}.")
    types = {field.name: field.type for field in fields(family)}
    for key in data:
        if key != "family" and key not in types:
            raise ValueError(f"“{str(key)[:40]}” is no option of this game. Choose from {', '.join(types)}.")
    if not all(str(data.get(key, "")).strip() for key in ("name", "title")):
        raise ValueError("A game needs a name and a title.")
    return family(**{key: _option(key, types[key], data[key]) for key in types if key in data})


def settle_round(
    game: Game, wagers: Sequence[Wager], conditions: Conditions = NO_LIMITS
) -> list[Settlement | Unreadable]:
    """One answer for each wager of a round, in the order placed."""
    if isinstance(game, Roulette):
        return roulette.settle_round(game, wagers, conditions)
    if isinstance(game, Poker):
        return poker.settle_round(game, wagers, conditions)
    if isinstance(game, Pontoon):
        return pontoon.settle_round(game, wagers, conditions)
    return blackjack.settle_round(game, wagers, conditions)


def possible_slips(
    game: Game,
    wager: Wager,
    settlement: Settlement,
    recorded: int,
    terms: Terms = "net",
    conditions: Conditions = NO_LIMITS,
) -> list[str]:
    """Every common dealer's mistake that gives exactly `recorded`."""
    case = (wager, settlement, recorded, terms, conditions)
    if isinstance(game, Roulette):
        return roulette.possible_slips(game, *case)
    if isinstance(game, Poker):
        return poker.possible_slips(game, *case)
    if isinstance(game, Pontoon):
        return pontoon.possible_slips(game, *case)
    return blackjack.possible_slips(game, *case)


likely_slip = only_one(possible_slips)


def pay_table(game: Game) -> Sequence[tuple[str, Fraction | int]]:
    """Each hand and its odds, highest first, for the games and side bets whose odds differ between houses.

    Empty for roulette, and for blackjack without Super Sevens.
    """
    if isinstance(game, Poker):
        return poker_signs.pay_table(game)
    if isinstance(game, Pontoon):
        return pontoon_signs.pay_table(game)
    return sevens.pay_table(game) if isinstance(game, Blackjack) and game.super_sevens else []


def sign(game: Game, conditions: Conditions = NO_LIMITS, *, with_odds: bool = True) -> list[str]:
    """The lines of a table's sign: its odds, limits and rules.

    A sign that sets roulette's odds or the pay table as a table leaves their lines out: `with_odds=False`.
    """
    if isinstance(game, Roulette):
        return roulette.sign(game, conditions, with_odds=with_odds)
    if isinstance(game, Blackjack):
        return blackjack.sign(game, conditions, with_odds=with_odds)
    lines = [f"{hand} pays {show_odds(odds)}." for hand, odds in pay_table(game) if with_odds]
    if limits := conditions.limits:
        low, high = conditions.show(limits.minimum), conditions.show(limits.maximum)
        on = "on the ante" if isinstance(game, Poker) else "before doubles and splits"
        lines.insert(0, f"Minimum {low} a player. Maximum {high} a box, {on}.")
    if isinstance(game, Poker):
        return lines + poker_signs.rules(game, conditions)
    return lines + pontoon_signs.rules(game, conditions)


def _slug(name: str) -> str:
    return "-".join(name.casefold().replace("_", " ").split())


def _is_text(value: object) -> bool:
    return isinstance(value, str) and len(value) <= _MAX_TEXT


def _option(key: str, wanted: object, value: object) -> Any:
    if wanted is Fraction:
        if _FRACTION.fullmatch(text := str(value).strip()):
            return Fraction(text)
    elif wanted == tuple[str, ...]:
        if isinstance(value, list | tuple) and len(value) <= _MAX_TEXTS and all(map(_is_text, value)):
            return tuple(value)
    elif _is_text(value) if wanted is str else type(value) is wanted:
        return value
    raise ValueError(f"“{key}” must be {_WANTED[wanted]}.")
