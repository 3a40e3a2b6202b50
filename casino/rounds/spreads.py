"""The multipliers that a log shows, for working out what a game returns."""

from collections.abc import Iterator
from typing import IO, Any

from casino.rounds.log import Log
from casino.rules.roulette import Roulette, Spread, parse_multipliers
from casino.rules.settlement import Unreadable
from casino.tabular import Importer, Unusable, tidy


def observed_spread(file: IO[bytes] | Importer, game: Roulette, **choices: Any) -> Spread:
    """Each round counts once, however many bets it has. Only the `multipliers` column is needed."""
    with Importer.of(file, **choices) as importer:
        log = Log(importer, ("multipliers",))
        try:
            return Spread.observed(game, _multipliers(log, game))
        except ValueError as fault:
            raise Unusable(str(fault), getattr(fault, "choice", "")) from None


def _multipliers(log: Log, game: Roulette) -> Iterator[str]:
    at = log.at["multipliers"]
    for batch in log.batches():
        for records in batch:
            given = ""
            for _, number, cells in records:
                try:
                    if not given and (fault := getattr(cells, "fault", None)):
                        raise fault
                    if not given and (given := tidy(cells[at])):
                        parse_multipliers(game, given)
                except Unreadable as fault:
                    # Leaving it out could hide just the largest multipliers.
                    raise Unusable(f"{log.table.place(number, fault.column)}: {fault}") from None
                log.report.use(number, {"multipliers": given})
            if given:
                yield given
