"""Caribbean Stud's edge: the published figure, an estimate for another pay table, and a simulation.

The player here raises with A K J 8 3 or better and never looks at the dealer's open card. That is within
a tenth of a percentage point of the best play, which the published figure assumes.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement
from math import comb, prod, sqrt
from random import Random

from casino.rules.poker.game import PAID_RANKS, RAISE, CaribbeanStud
from casino.rules.poker.hands import HEIGHTS, Rank, Strength, strength_of
from casino.rules.simulation import Simulated, check_rounds

PUBLISHED_EDGE = 0.05224
LEAST_RAISED = strength_of((14, 13, 11, 8, 3), False)
_HANDS = comb(52, 5)


def has_usual_pay_table(game: CaribbeanStud) -> bool:
    usual = CaribbeanStud()
    return all(game.odds(rank) == usual.odds(rank) for rank in PAID_RANKS)


def estimate(game: CaribbeanStud) -> tuple[float, float]:
    """The edge and standard deviation for each unit of the ante, before any cap.

    The edge is the published one, moved by what the changed odds pay. Chances are taken as if the player's
    cards and the dealer's came from different packs.
    """
    mean, square = _moments(game)
    return PUBLISHED_EDGE + (_moments(CaribbeanStud())[0] - mean), sqrt(square - mean**2)


def simulate(game: CaribbeanStud, *, rounds: int, seed: int) -> Simulated:
    """One box, from a fresh pack each round, before any cap."""
    check_rounds(rounds)
    return Simulated.of(_rounds(game, rounds, Random(seed)), seed)


def _rounds(game: CaribbeanStud, rounds: int, luck: Random) -> Iterator[int]:
    pack = [(height, suit) for height in HEIGHTS.values() for suit in range(4)]
    for _ in range(rounds):
        cards = luck.sample(pack, 10)
        player = _ranked(cards[:5])
        if player < LEAST_RAISED:
            yield -1
        elif (dealer := _ranked(cards[5:])).rank is Rank.NOTHING:
            yield 1
        else:
            yield 1 + RAISE * game.odds(player.rank) if player > dealer else -(1 + RAISE) * (player < dealer)


def _ranked(cards: list[tuple[int, int]]) -> Strength:
    heights, suits = zip(*sorted(cards, reverse=True), strict=True)
    return strength_of(heights, len(set(suits)) == 1)


def _moments(game: CaribbeanStud) -> tuple[float, float]:
    """The mean of the player's gain, and of its square."""
    wins, others = _chances()
    ends = [*others, *((1 + RAISE * game.odds(rank), chance) for rank, chance in wins.items())]
    return sum(gain * chance for gain, chance in ends), sum(gain**2 * chance for gain, chance in ends)


@cache
def _chances() -> tuple[dict[Rank, float], list[tuple[int, float]]]:
    """The chance of beating a qualifying dealer with each class, and of each other gain."""
    hands = sorted((hand.rank, hand.heights, ways / _HANDS) for hand, ways in _every_hand())
    no_hand = sum(chance for rank, _, chance in hands if rank is Rank.NOTHING)
    wins = dict.fromkeys(PAID_RANKS, 0.0)
    below = folded = lost = 0.0
    for rank, heights, chance in hands:
        if (rank, heights) < (LEAST_RAISED.rank, LEAST_RAISED.heights):
            folded += chance
        else:
            wins[rank] += chance * (below - no_hand)
            lost += chance * (1 - below - chance)
        below += chance
    return wins, [(-1, folded), (1, (1 - folded) * no_hand), (-1 - RAISE, lost)]


def _every_hand() -> Iterator[tuple[Strength, int]]:
    """Each different hand, and in how many ways a pack deals it."""
    for heights in combinations_with_replacement(sorted(HEIGHTS.values(), reverse=True), 5):
        sizes = Counter(heights).values()
        flushes = 4 * (len(sizes) == 5)
        if ways := prod(comb(4, size) for size in sizes):
            yield strength_of(heights, False), ways - flushes
        if flushes:
            yield strength_of(heights, True), flushes
