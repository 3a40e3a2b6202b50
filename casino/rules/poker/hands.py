"""Ranking five cards, choosing the best five of six, and finding a second combination among them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import combinations

from casino.rules.cards import Card

ACE, KING = 14, 13
HEIGHTS = {rank: height for height, rank in enumerate("23456789TJQKA", 2)}
_WHEEL = (ACE, 5, 4, 3, 2)
_WORDS = "two three four five six seven eight nine ten jack queen king ace"
_NAMES = dict(enumerate(_WORDS.split(), 2))


class Rank(IntEnum):
    """The classes of hand, lowest first. Ace-king is the least with which a dealer qualifies."""

    NOTHING = 0
    ACE_KING = 1
    PAIR = 2
    TWO_PAIR = 3
    THREE_OF_A_KIND = 4
    STRAIGHT = 5
    FLUSH = 6
    FULL_HOUSE = 7
    FOUR_OF_A_KIND = 8
    STRAIGHT_FLUSH = 9
    ROYAL_FLUSH = 10

    @property
    def label(self) -> str:
        return "ace-king" if self is Rank.ACE_KING else self.name.lower().replace("_", " ")


_BY_SHAPE = {
    (2, 1, 1, 1): Rank.PAIR,
    (2, 2, 1): Rank.TWO_PAIR,
    (3, 1, 1): Rank.THREE_OF_A_KIND,
    (3, 2): Rank.FULL_HOUSE,
    (4, 1): Rank.FOUR_OF_A_KIND,
}
_WITHOUT_KICKERS = {
    (2,): Rank.PAIR,
    (2, 2): Rank.TWO_PAIR,
    (3,): Rank.THREE_OF_A_KIND,
    (4,): Rank.FOUR_OF_A_KIND,
}


@dataclass(frozen=True, slots=True, order=True)
class Strength:
    """The higher of two wins. `heights` break a tie within the class, in turn: 2 to 14 for an ace."""

    rank: Rank
    heights: tuple[int, ...]

    def __str__(self) -> str:
        high, *others = (_NAMES[height] for height in self.heights)
        many = [f"{name}{'es' if name == 'six' else 's'}" for name in (high, *others, "")]
        return {
            Rank.NOTHING: f"{high} high",
            Rank.ACE_KING: "ace-king",
            Rank.PAIR: f"a pair of {many[0]}",
            Rank.TWO_PAIR: f"two pair, {many[0]} and {many[1]}",
            Rank.THREE_OF_A_KIND: f"three {many[0]}",
            Rank.FULL_HOUSE: f"a full house, {many[0]} over {many[1]}",
            Rank.FOUR_OF_A_KIND: f"four {many[0]}",
            Rank.ROYAL_FLUSH: "a royal flush",
        }.get(self.rank, f"a {self.rank.label} to the {high}")


@cache
def strength_of(heights: tuple[int, ...], flush: bool) -> Strength:
    """Five heights, highest first. One pack has 7,462 different answers, so all are remembered."""
    shape, order = _grouped(heights)
    if len(order) < 5:
        return Strength(_BY_SHAPE[shape], order)
    if order == _WHEEL or order[0] - order[4] == 4:
        top = 5 if order == _WHEEL else order[0]
        suited = Rank.ROYAL_FLUSH if top == ACE else Rank.STRAIGHT_FLUSH
        return Strength(suited if flush else Rank.STRAIGHT, (top,))
    if flush:
        return Strength(Rank.FLUSH, order)
    return Strength(Rank.ACE_KING if order[:2] == (ACE, KING) else Rank.NOTHING, order)


def strength(cards: Sequence[Card]) -> Strength:
    """Of five cards from one pack, or of the best five of six. A card without a suit makes no flush.

    >>> from casino.rules.cards import parse_cards
    >>> str(strength(parse_cards("Ah 2d 3c 4s 5h")))
    'a straight to the five'
    """
    if len(cards) not in (5, 6):
        raise ValueError("A poker hand is five cards, or six to choose from.")
    try:
        return max(map(_five, combinations(cards, 5)))
    except KeyError:
        raise ValueError("One pack holds only four cards of a rank.") from None


def second_combinations(cards: Sequence[Card]) -> list[Strength]:
    """Those that can be paid beside the best five: each of the two uses a card that the other does not.

    Kickers belong to neither.

    >>> from casino.rules.cards import parse_cards
    >>> [str(second) for second in second_combinations(parse_cards("Ah Ad Kc 7s 3h"))]
    ['ace-king']
    """
    best, made = strength(cards), list(_combinations(cards))
    firsts = [
        places
        for places, found in made
        if found.rank is best.rank and found.heights == best.heights[: len(found.heights)]
    ]
    seconds = {found for places, found in made if any(first - places and places - first for first in firsts)}
    return sorted(seconds, reverse=True)


def suits_matter(cards: Sequence[Card]) -> bool:
    """Whether the suits that were left out could make a flush."""
    return not all(card.suit for card in cards) and any(
        len({card.rank for card in five}) == 5
        and len({card.suit for card in five} - {""}) <= 1
        and not all(card.suit for card in five)
        for five in combinations(cards, 5)
    )


def _five(cards: Sequence[Card]) -> Strength:
    suit = cards[0].suit
    flush = bool(suit) and all(card.suit == suit for card in cards)
    return strength_of(tuple(sorted((HEIGHTS[card.rank] for card in cards), reverse=True)), flush)


def _grouped(heights: Iterable[int]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The sizes of the groups of equal cards, and their heights: largest group first, then highest."""
    groups = sorted(((size, height) for height, size in Counter(heights).items()), reverse=True)
    return tuple(size for size, _ in groups), tuple(height for _, height in groups)


def _combinations(cards: Sequence[Card]) -> Iterator[tuple[frozenset[int], Strength]]:
    """Every set of the cards that is a combination with no kicker, by their places in the hand."""
    heights = [HEIGHTS[card.rank] for card in cards]
    for five in combinations(range(len(cards)), 5):
        found = _five([cards[place] for place in five])
        if found.rank >= Rank.STRAIGHT and found.rank is not Rank.FOUR_OF_A_KIND:
            yield frozenset(five), found
    for size in (2, 3, 4):
        for places in combinations(range(len(cards)), size):
            some = [heights[place] for place in places]
            if len(set(some)) > 2:
                continue
            shape, order = _grouped(some)
            if shape in _WITHOUT_KICKERS:
                yield frozenset(places), Strength(_WITHOUT_KICKERS[shape], order)
            elif size == 2 and order == (ACE, KING):
                yield frozenset(places), Strength(Rank.ACE_KING, order)
