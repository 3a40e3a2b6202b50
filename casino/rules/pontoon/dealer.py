"""How far a Pontoon hand waits on the dealer's, and what the dealer can get wrong on the way."""

from collections.abc import Sequence
from functools import lru_cache

from casino.rules.blackjack import faults
from casino.rules.blackjack.dealer import VALUES
from casino.rules.blackjack.hands import value
from casino.rules.cards import Card
from casino.rules.pontoon.game import MOST_CARDS, TOO_MANY, Bonus, Pontoon, rank_of


def cards_needed(game: Pontoon, rank: int, dealer: Sequence[Card]) -> int | None:
    """How many of the dealer's cards decide a hand of this rank. None is the whole hand.

    A hand waits while the dealer's could still equal or beat it.
    """
    values = tuple(value(card) for card in dealer[:MOST_CARDS])
    if rank == TOO_MANY:
        return 0
    if rank < Bonus.TRICK:
        return 2 if rank_of(values[:2]) == Bonus.PONTOON else None
    for held in range(1, len(values) + 1):
        if not game.dealer_draws(values[:held]) or _best(game, tuple(sorted(values[:held]))) < rank:
            return held
    return None


def fault(game: Pontoon, dealer: Sequence[Card]) -> str:
    """In a hand that should be complete."""
    if overdrawn := faults.overdrawn(game.dealt_as, dealer[:MOST_CARDS]):
        return overdrawn.replace("blackjack", "Pontoon")
    if len(dealer) > MOST_CARDS:
        return f"The dealer has {len(dealer)} cards. No hand has more than five."
    return "" if len(dealer) == MOST_CARDS else faults.underdrawn(game.dealt_as, dealer)


@lru_cache(maxsize=4096)
def _best(game: Pontoon, values: tuple[int, ...]) -> int:
    """The highest rank that these cards can still come to."""
    if not game.dealer_draws(values):
        return rank_of(values)
    return max(_best(game, tuple(sorted((*values, drawn)))) for drawn in VALUES)
