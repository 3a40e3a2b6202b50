"""The chances of the dealer's final totals, given the cards that have left the shoe."""

from collections import Counter
from itertools import combinations
from math import perm, prod
from operator import itemgetter

from casino.rules.blackjack.game import Blackjack
from casino.rules.blackjack.hands import count

VALUES = range(1, 11)
FINALS = ("17", "18", "19", "20", "21", "blackjack", "too many")
BLACKJACK, TOO_MANY = 5, 6
# No dealer draws this many cards: the longest hand, hitting soft 17, has thirteen.
LONGEST = 14
# Chances are enumerated for up to this many of the player's cards, and extrapolated beyond.
ENUMERATED = 2

Cards = tuple[int, ...]  # Values in rising order, an ace being 1.


def shoe(decks: int, gone: Cards) -> dict[int, int]:
    """How many cards of each value are left."""
    return {value: (16 if value == 10 else 4) * decks - gone.count(value) for value in VALUES}


def with_card(cards: Cards, value: int) -> Cards:
    return tuple(sorted((*cards, value)))


class Dealer:
    """The dealer of one game, showing one first card."""

    def __init__(self, game: Blackjack, up: int) -> None:
        self.game, self.up = game, up
        self._known: dict[Cards, list[float]] = {}
        # The chance of a set of cards is a product of falling factorials, one for each value and one to
        # divide by. `_enumerate` lays them out in rows of LONGEST, and each hand picks its own.
        self._hands = [
            (final, orders, itemgetter(len(drawn), *(v * LONGEST + n for v, n in Counter(drawn).items())))
            for (drawn, final), orders in self._final_hands().items()
        ]

    def finals(self, seen: Cards = ()) -> list[float]:
        """The chance of each of FINALS once the player's cards `seen` are out of the shoe."""
        if seen not in self._known:
            self._known[seen] = self._enumerate(seen) if len(seen) <= ENUMERATED else self._extrapolate(seen)
        return self._known[seen]

    def _final_hands(self) -> Counter[tuple[Cards, int]]:
        """Every set of cards that completes the hand, and in how many orders it can be drawn."""
        finished: Counter[tuple[Cards, int]] = Counter()
        drawing: Counter[Cards] = Counter({(): 1})
        while drawing:
            held, drawing = drawing, Counter()
            for cards, orders in held.items():
                for value in VALUES:
                    drawn = with_card(cards, value)
                    total, soft = count((self.up, *drawn))
                    if self.game.dealer_draws(total, soft):
                        drawing[drawn] += orders
                    else:
                        natural = total == 21 and len(drawn) == 1
                        finished[drawn, BLACKJACK if natural else TOO_MANY if total > 21 else total - 17] += (
                            orders
                        )
        return finished

    def _enumerate(self, seen: Cards) -> list[float]:
        left = shoe(self.game.decks, (self.up, *seen))
        factors = [1 / perm(sum(left.values()), drawn) for drawn in range(LONGEST)]
        factors += [float(perm(left[value], drawn)) for value in VALUES for drawn in range(LONGEST)]
        chances = [0.0] * len(FINALS)
        for final, orders, pick in self._hands:
            chances[final] += orders * prod(pick(factors))
        return chances

    def _extrapolate(self, seen: Cards) -> list[float]:
        """Allows for each card and each pair of cards, and takes the joint effect of three to be nil."""
        rest, last = seen[: -ENUMERATED - 1], seen[-ENUMERATED - 1 :]
        chances = [0.0] * len(FINALS)
        for size in range(ENUMERATED + 1):
            sign = (-1) ** (ENUMERATED - size)
            for some in combinations(last, size):
                chances = [
                    so_far + sign * p for so_far, p in zip(chances, self.finals(rest + some), strict=True)
                ]
        return chances


def dealer_totals(game: Blackjack, up: int) -> dict[str, float]:
    """The chance of each final total from a fresh shoe, for a first card's value (an ace is 1).

    >>> round(dealer_totals(Blackjack(), 6)["too many"], 4)
    0.4228
    """
    if up not in VALUES:
        raise ValueError("The dealer's first card is worth 1 (an ace) to 10.")
    return dict(zip(FINALS, Dealer(game, up).finals(), strict=True))
