"""A box's hands, their totals, and their notation: `8 3 T* | (8 K)`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from casino.rules.cards import MAX_TEXT, RANKS, Card, parse_cards, show_cards
from casino.rules.settlement import Unreadable

_VALUES = {rank: min(place, 10) for place, rank in enumerate(RANKS, 1)}
_SURRENDER = re.compile(r"\bsurrender(?:ed)?$", re.IGNORECASE)


def value(card: Card) -> int:
    """An ace is 1 here: `count` decides whether it is 11."""
    return _VALUES[card.rank]


def count(values: Sequence[int]) -> tuple[int, bool]:
    """The best total, and whether it is soft.

    >>> count([1, 1, 6]), count([5, 1, 1, 5])
    ((18, True), (12, False))
    """
    hard = sum(values)
    return (hard + 10, True) if hard <= 11 and 1 in values else (hard, False)


def total(cards: Iterable[Card]) -> int:
    return count([value(card) for card in cards])[0]


def is_blackjack(cards: Sequence[Card]) -> bool:
    """Of a dealer's hand, or a player's that was not split."""
    return len(cards) == 2 and total(cards) == 21


@dataclass(frozen=True, slots=True)
class Hand:
    """`backed` is false for a split hand that this player had no money on."""

    cards: tuple[Card, ...]
    doubled: bool = False
    backed: bool = True
    surrendered: bool = False

    def __str__(self) -> str:
        text = show_cards(self.cards) + "*" * self.doubled + " surrender" * self.surrendered
        return text if self.backed else f"({text})"

    @property
    def total(self) -> int:
        return total(self.cards)


def has_blackjack(hands: Sequence[Hand]) -> bool:
    return len(hands) == 1 and is_blackjack(hands[0].cards)


def parse_hands(text: str) -> tuple[Hand, ...]:
    """Read the `cards` of a log's row, or raise Unreadable. Whether the play was lawful is not judged here.

    >>> show_hands(parse_hands("8 3 10*|(8 k)"))
    '8 3 T* | (8 K)'
    """
    if len(text) > MAX_TEXT:
        raise Unreadable(
            f"That is too long for the cards of one bet: {MAX_TEXT} characters at most.", "cards"
        )
    return _parse_hands(text)


def show_hands(hands: Iterable[Hand]) -> str:
    """The text that `parse_hands` reads back."""
    return " | ".join(map(str, hands))


@lru_cache(maxsize=4096)
def _parse_hands(text: str) -> tuple[Hand, ...]:
    if not text.strip():
        raise Unreadable("The player's cards are missing. Write them in the order dealt, like A 10.", "cards")
    hands = tuple(_parse_hand(piece.strip()) for piece in text.split("|"))
    if not any(hand.backed for hand in hands):
        raise Unreadable("Every hand is in brackets. Leave them off the hand that the bet was on.", "cards")
    return hands


def _parse_hand(text: str) -> Hand:
    backed = not (text.startswith("(") and text.endswith(")"))
    text, surrenders = _SURRENDER.subn("", text if backed else text[1:-1].strip())
    text = text.rstrip()
    doubled = text.endswith("*")
    text = text.removesuffix("*")
    if "(" in text or ")" in text:
        raise Unreadable("Brackets go round one whole hand, like (8 3 T*) | 8 K.", "cards")
    if "*" in text:
        raise Unreadable("A * goes once, after the last card of a doubled hand, like 8 3 T*.", "cards")
    cards = parse_cards(text)
    if not cards:
        raise Unreadable("A hand has no cards. Put | only between split hands, like 8 T | 8 K.", "cards")
    return Hand(cards, doubled, backed, bool(surrenders))
