"""What chance does to the house's result on one round, given the bets that were on the table. No Django."""

from collections.abc import Iterable, Sequence

from casino.chance.spread import Spread
from casino.rules.edges import house_edge
from casino.rules.games import Game
from casino.rules.roulette import Roulette, wheel
from casino.rules.roulette.layout import ZEROS
from casino.rules.roulette.pricing import Placed
from casino.rules.settlement import Settlement

# Boxes face the same dealer's hand, so their results move together. This is about blackjack's correlation.
TOGETHER = 0.4


def spin(game: Roulette, settlements: Iterable[Settlement]) -> Spread | None:
    """Exact: all bets ride on one ball, so each pocket is priced. None where multipliers would matter."""
    staked, returned = 0, dict.fromkeys(wheel(game), 0.0)
    for part in (part for each in settlements for part in each.parts if isinstance(part, Placed)):
        kind = part.position.kind
        if game.most_multiplied and kind == "straight":
            return None
        staked += part.stake
        for pocket in part.position.numbers:
            returned[pocket] += part.stake * (game.odds(kind) + 1)
        if game.zero_takes_half and kind == "even chance":
            for pocket in returned.keys() & ZEROS:
                returned[pocket] += part.stake / 2
    usual = sum(returned.values()) / len(returned)
    second, third = (sum((usual - back) ** n for back in returned.values()) / len(returned) for n in (2, 3))
    return Spread(staked - usual, second, third)


def deal(game: Game, stakes: Sequence[int], due: int) -> Spread | None:
    """From each box's first bet, with the best play. `due` is the players' net on the round.

    Side bets and jackpots are not in the game's own figures. A round that went beyond what those allow
    is given the spread that it showed, so that a jackpot never passes for a leak.
    """
    figures = house_edge(game)
    if figures is None:
        return None
    staked, squares = sum(stakes), sum(stake * stake for stake in stakes)
    variance = figures.sd**2 * (squares + TOGETHER * (staked * staked - squares))
    if due * due > 25 * variance:
        return Spread(figures.edge * staked, due * due, -(due**3))
    return Spread(figures.edge * staked, variance)
