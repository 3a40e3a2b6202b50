"""Pontoon's edge: estimated from the best play against an endless shoe, or simulated from a real one."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from math import sqrt
from random import Random

from casino.rules.blackjack.hands import count
from casino.rules.blackjack.strategy import VALUES, Cards, shoe, with_card
from casino.rules.pontoon.game import MOST_CARDS, TOO_MANY, Bonus, Pontoon, rank_of
from casino.rules.simulation import Simulated, check_rounds

STAND, HIT, DOUBLE, SPLIT = "stand", "hit", "double", "split"
CHANCES = {value: (4 if value == 10 else 1) / 13 for value in VALUES}
# The mean of the player's gain, and of its square.
Worth = tuple[float, float]


class Player:
    """Against one first card of the dealer's. A pair is split once only."""

    def __init__(self, game: Pontoon, up: int) -> None:
        self.game = game
        finals = _finals(game, up)
        self._beats = [
            sum(p for final, p in finals.items() if final < rank) for rank in range(Bonus.ROYAL + 1)
        ]
        self._known: dict[tuple[Cards, bool], tuple[str, Worth]] = {}

    def best(self, cards: Cards, *, split: bool = False) -> tuple[str, Worth]:
        if (key := (cards, split)) not in self._known:
            self._known[key] = max(self._choices(cards, split).items(), key=lambda choice: choice[1][0])
        return self._known[key]

    def _choices(self, cards: Cards, split: bool) -> dict[str, Worth]:
        choices = {STAND: self._standing(cards, split)}
        if count(cards)[0] >= 21 or len(cards) == MOST_CARDS:
            return choices
        choices[HIT] = _drawn([self.best(with_card(cards, value), split=split)[1] for value in VALUES])
        if len(cards) == 2:
            mean, square = _drawn([self._standing((*cards, value), split) for value in VALUES])
            choices[DOUBLE] = 2 * mean, 4 * square
        if len(cards) == 2 and cards[0] == cards[1] and not split:
            hands = [with_card(cards[:1], value) for value in VALUES]
            mean, square = _drawn(
                [
                    self._standing(hand, True) if cards[0] == 1 else self.best(hand, split=True)[1]
                    for hand in hands
                ]
            )
            # Two hands meet one dealer, so their results are taken to have a correlation of a half.
            choices[SPLIT] = 2 * mean, 3 * square + mean**2
        return choices

    def _standing(self, cards: Cards, split: bool) -> Worth:
        rank = rank_of(cards, split=split)
        wins, odds = self._beats[rank], float(self.game.odds(rank))
        return wins * odds - (1 - wins), wins * odds**2 + (1 - wins)


@lru_cache(maxsize=8)
def _players(game: Pontoon) -> dict[int, Player]:
    """By the dealer's first card."""
    return {up: Player(game, up) for up in VALUES}


def _finals(game: Pontoon, up: int) -> dict[int, float]:
    finals: dict[int, float] = defaultdict(float, {TOO_MANY: 0.0})
    drawing: dict[Cards, float] = {(up,): 1.0}
    while drawing:
        held, drawing = drawing, defaultdict(float)
        for cards, chance in held.items():
            for value, next_chance in CHANCES.items():
                if game.dealer_draws(drawn := with_card(cards, value)):
                    drawing[drawn] += chance * next_chance
                else:
                    finals[rank_of(drawn)] += chance * next_chance
    return finals


def _drawn(worths: list[Worth]) -> Worth:
    """Before a card is drawn, from what the hand is worth after each."""
    both = list(zip(CHANCES.values(), worths, strict=True))
    return sum(p * mean for p, (mean, _) in both), sum(p * square for p, (_, square) in both)


def estimate(game: Pontoon) -> tuple[float, float]:
    """The edge and standard deviation from an endless shoe, for each unit of the original bet."""
    mean, square = _drawn(
        [
            _drawn([_drawn([player.best(with_card((a,), b))[1] for b in VALUES]) for a in VALUES])
            for player in _players(game).values()
        ]
    )
    return -mean, sqrt(square - mean**2)


def simulate(game: Pontoon, *, rounds: int, seed: int) -> Simulated:
    """The player follows the best play for an endless shoe, and splits a pair once only."""
    check_rounds(rounds)
    return Simulated.of(_rounds(game, rounds, Random(seed)), seed)


def _rounds(game: Pontoon, rounds: int, luck: Random) -> Iterator[float]:
    cards = [value for value, many in shoe(game.decks, ()).items() for _ in range(many)]
    against, odds = _players(game), [float(game.odds(rank)) for rank in range(Bonus.ROYAL + 1)]
    left = 0

    def draw() -> int:
        nonlocal left
        place = int(luck.random() * left)
        left -= 1
        cards[place], cards[left] = cards[left], cards[place]
        return cards[left]

    for _ in range(rounds):
        left = len(cards)
        dealer = [draw()]
        hands = _played(against[dealer[0]], with_card((draw(),), draw()), draw)
        while game.dealer_draws(dealer):
            dealer.append(draw())
        theirs = rank_of(dealer)
        yield sum(stakes * (odds[rank] if rank > theirs else -1) for rank, stakes in hands)


def _played(
    player: Player, cards: Cards, draw: Callable[[], int], *, split: bool = False
) -> list[tuple[int, int]]:
    """Each final hand's rank, and how many stakes are on it."""
    while (action := player.best(cards, split=split)[0]) == HIT:
        cards = with_card(cards, draw())
    if action == DOUBLE:
        return [(rank_of((*cards, draw())), 2)]
    if action != SPLIT:
        return [(rank_of(cards, split=split), 1)]
    if cards[0] == 1:
        return [(rank_of((1, draw()), split=True), 1) for _ in cards]
    return [hand for card in cards for hand in _played(player, with_card((card,), draw()), draw, split=True)]
