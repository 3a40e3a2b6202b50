"""Basic strategy against one dealer's card, and what each way of playing a hand is worth."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement
from typing import NamedTuple

from casino.rules.blackjack.dealer import BLACKJACK, FINALS, TOO_MANY, VALUES, Cards, Dealer, shoe, with_card
from casino.rules.blackjack.game import Blackjack
from casino.rules.blackjack.hands import count

STAND, HIT, DOUBLE, SPLIT, SURRENDER = "stand", "hit", "double", "split", "surrender"


class Worth(NamedTuple):
    """The mean of a result, in original bets, and the mean of its square."""

    mean: float
    square: float


def blend(chances: Iterable[tuple[float, Worth]]) -> Worth:
    mean = square = 0.0
    for chance, worth in chances:
        mean += chance * worth.mean
        square += chance * worth.square
    return Worth(mean, square)


class Player:
    """Plays by total, as a chart does: each total takes the action that is best over its two-card hands.

    `aside` is the other cards known to be out of the shoe: those of a split pair. With a hole card, rounds
    that the dealer's blackjack ends count for nothing here, since no decision changes them.
    """

    def __init__(self, game: Blackjack, up: int) -> None:
        self.game, self.up = game, up
        self.dealer = Dealer(game, up)
        self.starts: dict[tuple[int, bool], list[tuple[float, Cards]]] = defaultdict(list)
        for cards in combinations_with_replacement(VALUES, 2):
            chance = dict(self.draws(()))[cards[0]] * dict(self.draws(cards[:1]))[cards[1]]
            self.starts[count(cards)].append((chance * len(set(cards)), cards))
        self._actions: dict[tuple[tuple[int, bool], bool], str] = {}
        self._worths: dict[tuple[str, Cards, Cards], Worth] = {}

    def draws(self, seen: Cards) -> Iterator[tuple[int, float]]:
        left = shoe(self.game.decks, (self.up, *seen))
        size = sum(left.values())
        return ((value, number / size) for value, number in left.items() if number > 0)

    def dealer_blackjack(self, seen: Cards) -> float:
        if self.up not in (1, 10):
            return 0.0
        left = shoe(self.game.decks, (self.up, *seen))
        return left[11 - self.up] / sum(left.values())

    def results(self, total: int) -> list[int]:
        """What one bet on a total gains against each of the dealer's FINALS."""
        gains = [
            -1 if total > 21 else (total > made) - (total < made) for made in range(17, 17 + len(FINALS))
        ]
        gains[BLACKJACK] = 0 if self.game.hole_card else -1
        gains[TOO_MANY] = -1 if total > 21 else 1
        return gains

    def action(self, total: tuple[int, bool], *, first: bool) -> str:
        """Stand, hit or, on the `first` two cards, double."""
        if total[0] >= 21:
            return STAND
        if (total, first) not in self._actions:
            choices = (STAND, HIT, DOUBLE) if first else (STAND, HIT)
            self._actions[total, first] = max(choices, key=lambda action: self.over_total(total, action))
        return self._actions[total, first]

    def over_total(self, total: tuple[int, bool], action: str) -> float:
        return sum(chance * self.worth(action, cards).mean for chance, cards in self.starts[total])

    def play(self, cards: Cards, aside: Cards = ()) -> Worth:
        return self.worth(self.action(count(cards), first=len(cards) == 2), cards, aside)

    def worth(self, action: str, cards: Cards, aside: Cards = ()) -> Worth:
        key = action, cards, aside
        if key not in self._worths:
            self._worths[key] = self._work_out(action, cards, aside)
        return self._worths[key]

    def _work_out(self, action: str, cards: Cards, aside: Cards) -> Worth:
        seen = tuple(sorted(cards + aside))
        if action == STAND:
            return self._stand(count(cards)[0], seen)
        drawn = [(chance, with_card(cards, value)) for value, chance in self.draws(seen)]
        if action == HIT:
            return blend((chance, self.play(hand, aside)) for chance, hand in drawn)
        single = blend((chance, self.worth(STAND, hand, aside)) for chance, hand in drawn)
        return Worth(2 * single.mean, 4 * single.square)

    def _stand(self, total: int, seen: Cards) -> Worth:
        if total > 21:
            played = 1 - self.dealer_blackjack(seen) if self.game.hole_card else 1
            return Worth(-played, played)
        outcomes = list(zip(self.dealer.finals(seen), self.results(total), strict=True))
        return Worth(sum(p * gain for p, gain in outcomes), sum(p for p, gain in outcomes if gain))
