"""A bet is one position, or the pieces of an announced bet spread over several."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from casino.rules.roulette.game import Roulette
from casino.rules.roulette.layout import WHEELS, Kind, Position, around, positions
from casino.rules.settlement import Limits

USUAL_NEIGHBOURS = 2
MOST_NEIGHBOURS = 9

SECTIONS = {
    "voisins": {"0/2/3": 2, "4/7": 1, "12/15": 1, "18/21": 1, "19/22": 1, "25/26/28/29": 2, "32/35": 1},
    "tiers": dict.fromkeys(("5/8", "10/11", "13/16", "23/24", "27/30", "33/36"), 1),
    "orphelins": dict.fromkeys(("1", "6/9", "14/17", "17/20", "31/34"), 1),
    "jeu 0": dict.fromkeys(("0/3", "12/15", "26", "32/35"), 1),
}

Announced = Literal["section", "neighbours", "complete"]


@dataclass(frozen=True, slots=True)
class Bet:
    """`placings` are its positions in the order of paying, each with its number of pieces."""

    text: str
    kind: Kind | Announced
    placings: tuple[tuple[Position, int], ...]

    def __str__(self) -> str:
        return self.text

    @property
    def announced(self) -> bool:
        return self.kind in ("section", "neighbours", "complete")

    @property
    def pieces(self) -> int:
        return sum(count for _, count in self.placings)

    @property
    def numbers(self) -> tuple[str, ...]:
        """The pockets on which some of the bet wins, lowest first."""
        covered = {number for position, _ in self.placings for number in position.numbers}
        return tuple(sorted(covered, key=lambda number: (int(number), len(number))))


def plain(position: Position) -> Bet:
    return Bet(position.text, position.kind, ((position, 1),))


def section(name: str) -> Bet:
    return _announced(name, "section", SECTIONS[name])


def neighbours(pocket: str, reach: int = USUAL_NEIGHBOURS) -> Bet:
    text = f"neighbours {pocket}" if reach == USUAL_NEIGHBOURS else f"neighbours {pocket}+{reach}"
    return _announced(text, "neighbours", dict.fromkeys(around(pocket, reach), 1))


def complete(pocket: str) -> Bet:
    stations = (p for p in positions(False).values() if p.inside and pocket in p.numbers)
    return _announced(f"complete {pocket}", "complete", {p.text: len(p.numbers) for p in stations})


def _announced(text: str, kind: Announced, pieces: Mapping[str, int]) -> Bet:
    return Bet(text, kind, tuple((p, pieces[p.text]) for p in positions(False).values() if p.text in pieces))


def wheel(game: Roulette) -> tuple[str, ...]:
    """The pockets clockwise from zero."""
    return WHEELS[game.double_zero]


def every_bet(game: Roulette) -> list[Bet]:
    """The layout's bets in the order of paying, then the sections, neighbours and completes, if offered."""
    bets = [plain(position) for position in positions(game.double_zero).values()]
    if game.announced_bets:
        bets += map(section, SECTIONS)
        bets += (neighbours(pocket, reach) for pocket in wheel(game) for reach in range(MOST_NEIGHBOURS + 1))
        bets += (complete(str(number)) for number in range(37))
    return bets


def range_of(position: Position, limits: Limits) -> tuple[int, int]:
    """The minimum and the maximum on one position."""
    if position.inside:
        return limits.minimum, limits.maximum * len(position.numbers)
    return limits.even_chance_range if position.kind == "even chance" else limits.dozen_range


def limits_of(bet: Bet, limits: Limits) -> tuple[int, int]:
    """The least stake that meets the table's minimum, and the most that plays in full."""
    ranges = [(range_of(position, limits), count) for position, count in bet.placings]
    least = max(low for (low, _), _ in ranges)
    most = min(high // count for (_, high), count in ranges)
    return least * bet.pieces, most * bet.pieces
