"""The house edge, its standard deviation and the basic strategy behind them, for a house's options."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import sqrt

from casino.rules.blackjack.game import Blackjack
from casino.rules.blackjack.hands import count
from casino.rules.blackjack.strategy import (
    DOUBLE,
    SPLIT,
    SURRENDER,
    VALUES,
    Cards,
    Player,
    Worth,
    blend,
    shoe,
    split,
    split_once,
)

UP_CARDS = (*range(2, 11), 1)


@dataclass(frozen=True, slots=True)
class Advice:
    """A row of the chart: `hard 16`, `soft 18` or `pair 8`, and the action against 2 to 10 and then an ace.

    An action is `stand`, `hit`, `split`, or `double` or `surrender` with what to do on more than two cards:
    `double or hit`.
    """

    hand: str
    actions: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Edge:
    """For one box from a fresh shoe, without insurance, as a share of the original bet."""

    edge: float
    variance: float
    strategy: tuple[Advice, ...]

    @property
    def sd(self) -> float:
        return sqrt(self.variance)


@lru_cache(maxsize=32)
def edge(game: Blackjack) -> Edge:
    """Works out basic strategy for the game, and what the house wins against it."""
    fresh = shoe(game.decks, ())
    worths, columns = [], []
    for up in UP_CARDS:
        player = Player(game, up)
        chance_up = fresh[up] / sum(fresh.values())
        for starts in player.starts.values():
            worths += [(chance_up * chance, _round(player, cards)) for chance, cards in starts]
        columns.append(dict(_column(player)))
    mean, square = blend(worths)
    chart = tuple(Advice(hand, tuple(column[hand] for column in columns)) for hand in columns[0])
    return Edge(-mean, square - mean**2, chart)


def _round(player: Player, cards: Cards) -> Worth:
    if count(cards)[0] == 21:
        odds, wins = float(player.game.blackjack_odds), 1 - player.dealer_blackjack(cards)
        return Worth(wins * odds, wins * odds**2)
    action = _opening(player, cards)
    if action == SURRENDER:
        return _surrender(player, cards)
    return _with_hole_card(player, cards, split(player, cards[0]) if action == SPLIT else player.play(cards))


def _with_hole_card(player: Player, cards: Cards, worth: Worth) -> Worth:
    """Adds the rounds that a hole card ends, in which the original bet is lost."""
    ended = player.dealer_blackjack(cards) if player.game.hole_card else 0.0
    return Worth(worth.mean - ended, worth.square + ended)


def _surrender(player: Player, cards: Cards) -> Worth:
    whole = player.dealer_blackjack(cards) if player.game.surrender == "late" else 0.0
    return Worth(-whole - (1 - whole) / 2, whole + (1 - whole) / 4)


def _opening(player: Player, cards: Cards) -> str:
    """The first decision. A pair has its own row of the chart; other hands go by their total."""
    total, pair = count(cards), cards[0] == cards[1]
    alike = [(1.0, cards)] if pair else _unpaired(player, total)
    action = player.action(total, first=True)
    means = {action: sum(p * _with_hole_card(player, hand, player.play(hand)).mean for p, hand in alike)}
    if pair:
        means[SPLIT] = _with_hole_card(player, cards, Worth(split_once(player, cards[0]), 0.0)).mean
    if player.game.may_surrender(player.up):
        means[SURRENDER] = sum(p * _surrender(player, hand).mean for p, hand in alike)
    return max(means, key=means.__getitem__)


def _unpaired(player: Player, total: tuple[int, bool]) -> list[tuple[float, Cards]]:
    return [(chance, cards) for chance, cards in player.starts[total] if cards[0] != cards[1]]


def _column(player: Player) -> Iterator[tuple[str, str]]:
    rows = [(f"hard {total}", _unpaired(player, (total, False))[0][1]) for total in range(5, 20)]
    rows += [(f"soft {11 + value}", (1, value)) for value in range(2, 10)]
    rows += [(f"pair {'A' if value == 1 else value}", (value, value)) for value in (*VALUES[1:], 1)]
    for name, cards in rows:
        action = _opening(player, cards)
        if action in (DOUBLE, SURRENDER):
            action += f" or {player.action(count(cards), first=False)}"
        yield name, action
