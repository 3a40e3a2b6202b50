"""Playing cards, and how logs and people write them: `Ah Td`, or `A 10` where suits do not matter."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from casino.rules.settlement import Unreadable

__all__ = ["MAX_TEXT", "RANKS", "SUITS", "Card", "parse_card", "parse_cards", "show_cards", "surplus"]

RANKS = tuple("A23456789TJQK")
SUITS = tuple("cdhs")
MAX_TEXT = 400

_TEN_COUNT = frozenset("TJQK")
_RANK_NAMES = {"A": "ace", "T": "ten", "J": "jack", "Q": "queen", "K": "king"}
_SUIT_NAMES = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}
# Phones add a variation selector to a suit's symbol.
_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", "cdhscdhs", "\ufe0e\ufe0f")


@dataclass(frozen=True, slots=True)
class Card:
    """`rank` is one of RANKS. `suit` is one of SUITS, or empty where it was not recorded."""

    rank: str
    suit: str = ""

    def __post_init__(self) -> None:
        if self.rank not in RANKS or self.suit not in ("", *SUITS):
            raise ValueError(f"A card has a rank from {' '.join(RANKS)} and a suit from c d h s, or none.")

    def __str__(self) -> str:
        return self.rank + self.suit

    @property
    def name(self) -> str:
        """
        >>> Card("A", "s").name
        'ace of spades'
        """
        rank = _RANK_NAMES.get(self.rank, self.rank)
        return f"{rank} of {_SUIT_NAMES[self.suit]}" if self.suit else rank


_SPELLINGS = {
    spelling.lower() + suit: Card(rank, suit)
    for spelling, rank in (*zip(RANKS, RANKS, strict=True), ("10", "T"))
    for suit in ("", *SUITS)
}


def parse_card(text: str, column: str = "cards") -> Card:
    """One card, in either letter case. `column` is named by the Unreadable that bad text raises.

    >>> parse_card("10♥")
    Card(rank='T', suit='h')
    """
    card = _SPELLINGS.get(text.strip().lower().translate(_SYMBOLS))
    if card is None:
        advice = "Write A, 2 to 10, T, J, Q or K, with c, d, h or s for a suit, and a space between cards."
        raise Unreadable(f"“{text[:20]}” is not a card. {advice}", column)
    return card


def parse_cards(text: str, column: str = "cards") -> tuple[Card, ...]:
    """Cards separated by spaces or commas. An empty text gives none.

    >>> show_cards(parse_cards("ah, 10D 7"))
    'Ah Td 7'
    """
    if len(text) > MAX_TEXT:
        raise Unreadable(f"That is too long for the cards of one bet: {MAX_TEXT} characters at most.", column)
    return tuple(parse_card(word, column) for word in re.findall(r"[^\s,]+", text))


def show_cards(cards: Iterable[Card]) -> str:
    """The text that `parse_cards` reads back."""
    return " ".join(map(str, cards))


def surplus(cards: Iterable[Card], decks: int, *, any_ten: bool = False) -> str:
    """Says which card is there more often than `decks` packs hold it. Empty if none is.

    With `any_ten`, a ten without a suit may be any ten-count card, as blackjack logs write them.

    >>> surplus(parse_cards("As Kd As"), 1)
    'The ace of spades appears 2 times, and the cards in play hold only 1.'
    """
    counts: Counter[tuple[str, int]] = Counter()
    for card in cards:
        if card.suit:
            counts[f"The {card.name}", decks] += 1
        if not (any_ten and card == Card("T")):
            counts[f"The {Card(card.rank).name}", 4 * decks] += 1
        if any_ten and card.rank in _TEN_COUNT:
            counts["A ten-count card", 16 * decks] += 1
    for (name, most), count in counts.items():
        if count > most:
            return f"{name} appears {count} times, and the cards in play hold only {most}."
    return ""
