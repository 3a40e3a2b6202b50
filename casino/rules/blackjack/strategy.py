"""Basic strategy: the chances of the dealer's totals, and what each way of playing a hand is worth."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, combinations_with_replacement, compress
from math import comb, perm, prod
from operator import itemgetter, mul
from typing import NamedTuple

from casino.rules.blackjack.game import MAX_HANDS, Blackjack
from casino.rules.blackjack.hands import count

STAND, HIT, DOUBLE, SPLIT, SURRENDER = "stand", "hit", "double", "split", "surrender"
VALUES = range(1, 11)
FINALS = ("17", "18", "19", "20", "21", "blackjack", "too many")
BLACKJACK, TOO_MANY = 5, 6
# No dealer draws this many cards: the longest hand, hitting soft 17, has thirteen.
LONGEST = 14
# Chances are enumerated for up to this many of the player's cards, and extrapolated beyond.
ENUMERATED = 2
# Inclusion and exclusion: the sign of each term of an extrapolation, from the fewest cards to the most.
_SIGNS = [
    (-1.0) ** (ENUMERATED - size) for size in range(ENUMERATED + 1) for _ in range(comb(ENUMERATED + 1, size))
]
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
        terms = [
            self.finals(rest + some) for size in range(ENUMERATED + 1) for some in combinations(last, size)
        ]
        return [sum(map(mul, _SIGNS, chances)) for chances in zip(*terms, strict=True)]


def dealer_totals(game: Blackjack, up: int) -> dict[str, float]:
    """The chance of each final total from a fresh shoe, for a first card's value (an ace is 1).

    >>> round(dealer_totals(Blackjack(), 6)["too many"], 4)
    0.4228
    """
    if up not in VALUES:
        raise ValueError("The dealer's first card is worth 1 (an ace) to 10.")
    return dict(zip(FINALS, Dealer(game, up).finals(), strict=True))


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
        self._gains = [self.results(total) for total in range(22)]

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
        seen = tuple(sorted(cards + aside)) if aside else cards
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
        chances, gains = self.dealer.finals(seen), self._gains[total]
        return Worth(sum(map(mul, chances, gains)), sum(compress(chances, gains)))


def split_once(player: Player, value: int, hands: int = 2) -> float:
    """The mean of one split, when `hands` cards of the pair's value are out of the shoe."""
    aside = (value,) * (hands - 1)
    mean = 0.0
    for second, chance in player.draws((value, *aside)):
        cards = with_card((value,), second)
        mean += chance * (player.worth(STAND, cards, aside) if value == 1 else player.play(cards, aside)).mean
    return 2 * mean


def split(player: Player, value: int) -> Worth:
    """Splits again whenever it may. Each further split gains what it is worth over playing the pair."""
    chances = _numbers_of_hands(player, value)
    mean = split_once(player, value)
    for hands in range(3, max(chances) + 1):
        reached = sum(chance for number, chance in chances.items() if number >= hands)
        unsplit = player.play((value, value), (value,) * (hands - 2)).mean
        mean += reached * (split_once(player, value, hands) - unsplit)
    return Worth(mean, _square(player, value, chances))


def _numbers_of_hands(player: Player, value: int) -> dict[int, float]:
    chances: dict[int, float] = defaultdict(float)

    def deal(hands: int, waiting: int, chance: float) -> None:
        if not waiting or hands == MAX_HANDS or value == 1:
            chances[hands] += chance
            return
        again = dict(player.draws((value,) * hands)).get(value, 0.0)
        if again:
            deal(hands + 1, waiting + 1, chance * again)
        deal(hands, waiting - 1, chance * (1 - again))

    deal(2, 2, 1.0)
    return chances


def _square(player: Player, value: int, numbers: dict[int, float]) -> float:
    """Split hands rise and fall with the dealer's total; given that, they are taken as independent."""
    endings = [
        (player.results(total), bets, chance) for (total, bets), chance in _endings(player, value).items()
    ]
    square = 0.0
    for final, dealt in enumerate(player.dealer.finals((value, value))):
        mean = sum(chance * bets * gains[final] for gains, bets, chance in endings)
        own = sum(chance * (bets * gains[final]) ** 2 for gains, bets, chance in endings)
        square += dealt * sum(chance * (n * own + n * (n - 1) * mean**2) for n, chance in numbers.items())
    return square


def _endings(player: Player, value: int) -> dict[tuple[int, int], float]:
    """The chance of each total and number of bets with which one split hand ends."""
    endings: dict[tuple[int, int], float] = defaultdict(float)
    draws = list(player.draws((value, value)))
    drawing: dict[tuple[Cards, int], float] = {((value,), 1): 1.0}
    while drawing:
        held, drawing = drawing, defaultdict(float)
        for (cards, bets), reached in held.items():
            for drawn, chance in draws:
                hand = with_card(cards, drawn)
                action = (
                    STAND if value == 1 or bets == 2 else player.action(count(hand), first=len(hand) == 2)
                )
                if action == STAND:
                    endings[count(hand)[0], bets] += reached * chance
                else:
                    drawing[hand, 2 if action == DOUBLE else 1] += reached * chance
    return endings
