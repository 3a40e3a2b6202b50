"""Reading a poker round's rows, and what its bets share: the dealer's hand, the boxes and the one pack."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from casino.rules.boxes import Limiter, box_named
from casino.rules.cards import MAX_TEXT, Card, parse_cards, show_cards, surplus
from casino.rules.poker.game import BOXES
from casino.rules.settlement import Conditions, Unreadable, Wager

_RAISES = ("raise", "raised", "raises", "call", "called", "play", "played", "bet")
_FOLDS = ("fold", "folded", "folds")
_BETWEEN = re.compile(r"\band\b|[ ,;+&|/]")
_NOTHING = ("", "-", "–", "—", "no", "none", "nothing", "n/a", "na", "false", "0")


class Purchase(StrEnum):
    """Each costs one ante."""

    EXCHANGE = "exchange"
    SIXTH = "sixth"
    DEALER_CARD = "dealer card"


_PURCHASES = {
    Purchase.EXCHANGE: re.compile(r"\bexchanged?\b"),
    Purchase.SIXTH: re.compile(r"\b(?:sixth|6th)(?: card)?\b"),
    Purchase.DEALER_CARD: re.compile(r"\bdealer(?:['’]?s)?[ -]?card\b"),
}


@dataclass(slots=True)
class Box:
    cards: tuple[Card, ...]
    fault: str
    staked: int = 0


@dataclass(frozen=True, slots=True)
class Bet:
    """A wager that has been read and seated. `ante` is how much of its stake is in play."""

    wager: Wager
    cards: tuple[Card, ...]
    raised: bool
    bought: tuple[Purchase, ...]
    ante: int
    notes: tuple[str, ...]
    fault: str


class Round:
    def __init__(self, conditions: Conditions) -> None:
        self.dealer: tuple[Card, ...] = ()
        self.card_was_bought = False
        self._boxes: dict[Hashable, Box] = {}
        self._limiter = Limiter(conditions)
        self._surpluses: dict[int, str] = {}

    def seat(self, wager: Wager) -> Bet:
        _check_amounts(wager)
        raised, bought, cards = (
            _has_raised(wager.action),
            parse_bought(wager.bought),
            parse_cards(wager.cards),
        )
        if raised and not cards:
            raise Unreadable("The player's cards are missing. Write them like Ah Kd 9c 5d 2c.", "cards")
        dealer = self._dealer_with(parse_cards(wager.dealer_cards, "dealer_cards"))
        box = self._box(wager.box, cards)
        self.dealer = dealer
        self.card_was_bought |= Purchase.DEALER_CARD in bought
        ante, notes = (wager.stake, ()) if box.fault else self._limiter.played(wager, on_the_box=box.staked)
        box.staked += ante
        return Bet(wager, cards, raised, bought, ante, notes, box.fault)

    def surplus(self, dealer_cards: int) -> str:
        """A card seen twice among every box's and so many of the dealer's. Ask once all are seated."""
        if dealer_cards not in self._surpluses:
            cards = [card for box in self._boxes.values() for card in box.cards]
            cards += self.dealer[:dealer_cards]
            all_differ = len(set(cards)) == len(cards) and all(card.suit for card in cards)
            self._surpluses[dealer_cards] = "" if all_differ else surplus(cards, 1)
        return self._surpluses[dealer_cards]

    def _dealer_with(self, cards: tuple[Card, ...]) -> tuple[Card, ...]:
        """A row may stop at the cards that its bet needed, so the round's hand is the fullest given."""
        if not (_agree(cards[:5], self.dealer[:5]) and _agree(cards[5:], self.dealer[5:])):
            raise Unreadable(
                f"An earlier row of this round gives the dealer {show_cards(self.dealer)}. "
                "Correct the cards or the round.",
                "dealer_cards",
            )
        return _fuller(self.dealer[:5], cards[:5]) + _fuller(self.dealer[5:], cards[5:])

    def _box(self, name: str, cards: tuple[Card, ...]) -> Box:
        key = box_named(name) or object()
        box = self._boxes.get(key)
        if box is None:
            fault = f"The table has {BOXES} boxes, and this is one more." * (len(self._boxes) >= BOXES)
            # A box too many is left out, so that its cards put no fault on the others.
            return Box(cards, fault) if fault else self._boxes.setdefault(key, Box(cards, ""))
        if not _agree(cards, box.cards):
            raise Unreadable(
                f"An earlier row gives box {name.strip()[:20]} the cards {show_cards(box.cards)}. "
                "Players on one box share its cards.",
                "cards",
            )
        box.cards = _fuller(box.cards, cards)
        return box


def parse_bought(text: str) -> tuple[Purchase, ...]:
    """In the order of play, however they were written.

    >>> [str(purchase) for purchase in parse_bought("Dealer card, sixth")]
    ['sixth', 'dealer card']
    """
    left = " ".join(text[:MAX_TEXT].casefold().replace("_", " ").split())
    if left in _NOTHING and len(text) <= MAX_TEXT:
        return ()
    bought = []
    for purchase, pattern in _PURCHASES.items():
        left, found = pattern.subn(" ", left, count=1)
        bought += [purchase] * found
    if len(text) > MAX_TEXT or not bought or _BETWEEN.sub("", left):
        advice = "Write any of exchange, sixth and dealer card, each once, or leave it empty."
        raise Unreadable(f"“{text[:40]}” is not clear as what was bought. {advice}", "bought")
    return tuple(bought)


def _has_raised(action: str) -> bool:
    """Whether `action` says raise, and not fold. Anything else is Unreadable."""
    word = action.strip().casefold()
    if word not in (*_RAISES, *_FOLDS):
        said = f"“{action[:20]}” is not an action" if word else "The action is missing"
        raise Unreadable(f"{said}. Write raise or fold.", "action")
    return word in _RAISES


def _check_amounts(wager: Wager) -> None:
    if wager.stake <= 0:
        raise Unreadable("An ante must be more than nothing.", "stake")
    if wager.insurance < 0 or wager.even_money:
        raise Unreadable("Insurance in poker is an amount, and cannot be negative.", "insurance")
    if wager.sevens:
        raise Unreadable("Super Sevens is a side bet on blackjack. Leave it out of a poker row.", "sevens")


def _fuller(cards: tuple[Card, ...], others: tuple[Card, ...]) -> tuple[Card, ...]:
    return max(cards, others, key=lambda some: (len(some), sum(bool(card.suit) for card in some)))


def _agree(cards: Sequence[Card], others: Sequence[Card]) -> bool:
    """In any order, as far as the shorter goes. One row may give a suit that another leaves out."""
    fewer, more = sorted((cards, others), key=len)
    left = list(more)
    for card in sorted(fewer, key=lambda card: (card not in more, not card.suit)):
        alike = [
            c for c in left if c.rank == card.rank and (c.suit == card.suit or not (c.suit and card.suit))
        ]
        if not alike:
            return False
        left.remove(card if card in alike else alike[0])
    return True
