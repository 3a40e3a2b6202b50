"""The multipliers that a log shows, for working out what a game returns."""

from collections.abc import Iterator
from typing import IO

from casino.rounds.header import find_header
from casino.rounds.log import BOUNDS, Log
from casino.rules.roulette import Roulette, Spread, parse_multipliers
from casino.rules.settlement import Unreadable
from casino.tabular import Unusable, address, open_sheets, tidy


def observed_spread(file: IO[bytes], game: Roulette, *, sheet: str | None = None) -> Spread:
    """Each round counts once, however many bets it has. Only the `multipliers` column is needed."""
    with open_sheets(file, BOUNDS) as sheets:
        header = find_header(sheets, [("multipliers",)], sheet)
        try:
            return Spread.observed(game, _multipliers(Log(header), game))
        except ValueError as fault:
            raise Unusable(str(fault)) from None


def _multipliers(log: Log, game: Roulette) -> Iterator[str]:
    at = log.at["multipliers"]
    for batch in log.batches():
        for records in batch:
            for _, number, cells in records:
                if text := tidy(cells[at]):
                    try:
                        parse_multipliers(game, text)
                    except Unreadable as fault:
                        # Leaving it out could hide just the largest multipliers.
                        raise Unusable(f"Cell {address(number, at)}: {fault}") from None
                    yield text
                    break
