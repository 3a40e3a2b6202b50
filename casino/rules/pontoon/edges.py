"""Pontoon's edge, by dealing it: one box, from a fresh shoe each round."""

from collections.abc import Callable, Iterator
from random import Random

from casino.rules.blackjack.dealer import Cards, shoe, with_card
from casino.rules.pontoon.game import Bonus, Pontoon, rank_of
from casino.rules.pontoon.strategy import DOUBLE, HIT, SPLIT, Player, players
from casino.rules.simulation import Simulated, check_rounds


def simulate(game: Pontoon, *, rounds: int, seed: int) -> Simulated:
    """The player follows the best play for an endless shoe, and splits a pair once only."""
    check_rounds(rounds)
    return Simulated.of(_rounds(game, rounds, Random(seed)), seed)


def _rounds(game: Pontoon, rounds: int, luck: Random) -> Iterator[float]:
    cards = [value for value, many in shoe(game.decks, ()).items() for _ in range(many)]
    against, odds = players(game), [float(game.odds(rank)) for rank in range(Bonus.ROYAL + 1)]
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
