"""Reading the name of a playing card as people type it."""

import re
from collections.abc import Sequence

from casino.refusals import Invalid

MAX_CARDS = 60

_RANK_NAMES = "ace two three four five six seven eight nine ten jack queen king"
_RANKS = {
    typed: name
    for name, short in zip(_RANK_NAMES.split(), [*"a23456789", "10", *"jqk"], strict=True)
    for typed in (name, short)
} | {"t": "ten"}
_SUITS = {
    typed: name
    for name, signs in {"hearts": "♥♡", "clubs": "♣♧", "diamonds": "♦♢", "spades": "♠♤"}.items()
    for typed in (name, name[:-1], name[0], *signs)
}
_CARD = re.compile(rf"({'|'.join(_RANKS)})(?:of)?({'|'.join(_SUITS)})")
_OTHERS = {"joker": "Joker", "pack": "A whole pack", "awholepack": "A whole pack"}


def cards(typed: Sequence[str], *, field: str) -> list[str]:
    """`QH`, `q♥` and `queen of hearts` are all `Queen of hearts`. Commas part several in one text."""
    named = [_card(text, field) for text in ",".join(typed).split(",") if text.strip()]
    if len(named) > MAX_CARDS:
        raise Invalid(f"Name at most {MAX_CARDS} cards. For a whole pack, type “pack”.", field=field)
    return named


def _card(text: str, field: str) -> str:
    # Tablets put a variation selector after a suit's sign.
    packed = "".join(text.lower().replace("\ufe0f", "").split())
    if found := _CARD.fullmatch(packed):
        return f"{_RANKS[found[1]].capitalize()} of {_SUITS[found[2]]}"
    if packed in _OTHERS:
        return _OTHERS[packed]
    raise Invalid(
        f"“{text.strip()[:30]}” is not a card. Name them like this, with commas: QH, 10S, joker, pack.",
        field=field,
    )
