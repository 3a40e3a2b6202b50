"""A poker row's words: what the player did, and what they bought."""

import re
from enum import StrEnum

from casino.rules.cards import MAX_TEXT
from casino.rules.settlement import Unreadable

_RAISES = ("raise", "raised", "raises", "call", "called", "play", "played", "bet")
_FOLDS = ("fold", "folded", "folds")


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
_BETWEEN = re.compile(r"\band\b|[ ,;+&|/]")
_NOTHING = ("", "-", "–", "—", "no", "none", "nothing", "n/a", "na", "false", "0")


def has_raised(action: str) -> bool:
    """Whether `action` says raise, and not fold. Anything else is Unreadable."""
    word = action.strip().casefold()
    if word not in (*_RAISES, *_FOLDS):
        said = f"“{action[:20]}” is not an action" if word else "The action is missing"
        raise Unreadable(f"{said}. Write raise or fold.", "action")
    return word in _RAISES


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
