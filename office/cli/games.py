"""Choosing a game and opening a log, for the commands that need no home."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from casino.rules import games
from casino.tabular import Unusable
from office.cli.basics import Stop, option_for, printable

MAX_GAME_BYTES = 64 * 1024
GAME_HELP = f"One of {', '.join(games.GAMES)}, or a .json file with a changed game."


def choose_game(name: str) -> games.Game:
    try:
        return _changed_game(Path(name)) if name.lower().endswith(".json") else games.game_named(name)
    except ValueError as fault:
        raise Stop(printable(str(fault))) from None


def _changed_game(path: Path) -> games.Game:
    """A whole game, or `{"based_on": "roulette"}` with the fields that differ."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_GAME_BYTES + 1)
    except OSError as error:
        raise Stop(f"{path} cannot be read: {error.strerror}.") from None
    if len(content) > MAX_GAME_BYTES:
        raise Stop(f"{path} is over {MAX_GAME_BYTES // 1024} KB, which is too much for a game.")
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError) as fault:
        raise Stop(f"{path} is not JSON: {fault}.") from None
    if not isinstance(fields, dict):
        raise Stop(f'{path} must hold an object, like {{"based_on": "roulette", "straight": 34}}.')
    if "based_on" in fields:
        base = games.game_named(str(fields.pop("based_on")))
        fields = games.to_dict(base) | {"name": path.stem, "title": f"{base.title}, changed"} | fields
    return games.from_dict(fields)


@contextmanager
def opened(name: str) -> Iterator[IO[bytes]]:
    """A log, or standard input for `-`. Whatever refuses the log inside the block stops the command."""
    try:
        file = sys.stdin.buffer if name == "-" else Path(name).open("rb")  # noqa: SIM115
    except OSError as error:
        raise Stop(printable(f"{name} cannot be read: {error.strerror}.")) from None
    try:
        with file:
            yield file
    except Unusable as refusal:
        advice = refusal.choice and f" Use {option_for(refusal.choice)}."
        raise Stop(printable(f"{refusal}{advice}")) from None
