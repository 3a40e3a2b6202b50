"""Settling a Pontoon round. Boxes, limits, doubles and splits are blackjack's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from casino.rules.blackjack import faults
from casino.rules.blackjack.boxes import Bet, Round
from casino.rules.blackjack.hands import Hand, total, value
from casino.rules.blackjack.settlement import LOST, gain
from casino.rules.blackjack.strategy import VALUES
from casino.rules.boxes import seat_all
from casino.rules.cards import Card
from casino.rules.pontoon.game import MOST_CARDS, TOO_MANY, Bonus, Pontoon, rank_of
from casino.rules.settlement import NO_LIMITS, Conditions, Part, Settlement, Unreadable, Wager, rounding_notes


@dataclass(frozen=True, slots=True)
class PontoonPart(Part):
    """A part with how it came about, from which a dealer's mistakes are worked out."""

    rank: int
    tied: bool
    doubled: bool


def settle_round(
    game: Pontoon, wagers: Sequence[Wager], conditions: Conditions = NO_LIMITS
) -> list[Settlement | Unreadable]:
    """One answer for each wager, in order. A bad row is returned as its Unreadable, never raised.

    >>> [due] = settle_round(Pontoon(), [Wager(stake=10, cards="7 7 7", dealer_cards="A K")])
    >>> due.net
    30
    """
    table = Round(game.dealt_as, conditions)
    seated = seat_all(table.seat, wagers)
    return [bet if isinstance(bet, Unreadable) else _settle(game, table, bet) for bet in seated]


def _settle(game: Pontoon, table: Round, bet: Bet) -> Settlement | Unreadable:
    wager, split = bet.wager, len(bet.hands) > 1
    if wager.sevens:
        return Unreadable("Super Sevens is a side bet on blackjack. Leave it out of a Pontoon row.", "sevens")
    backed = [(number, hand) for number, hand in enumerate(bet.hands, 1) if hand.backed]
    stake = wager.stake + bet.played * (sum(1 + hand.doubled for _, hand in backed) - 1) + wager.insurance
    if not bet.played:
        return Settlement(stake=stake, played=0, notes=bet.notes)
    ranks = {number: rank_of([value(card) for card in hand.cards], split=split) for number, hand in backed}
    waits = {number: _dealer_cards_needed(game, rank, table.dealer) for number, rank in ranks.items()}
    needed = None if None in waits.values() else max(wait or 0 for wait in waits.values())
    if needed != 0 and not table.dealer:
        message = "The dealer's cards are missing. Write them in the order dealt, like T 7."
        return Unreadable(message, "dealer_cards")
    if fault := bet.fault or next(_player_faults(table, bet), "") or _dealer_fault(game, table, needed):
        return Settlement(stake=stake, played=0, notes=bet.notes, irregular=fault)
    parts = []
    for number, hand in sorted(backed, key=lambda each: _turn(each[0], waits[each[0]], len(table.dealer))):
        label, odds, tied = _result(game, hand, ranks[number], table.dealer[: waits[number]])
        label += ", doubled" * hand.doubled
        on_it = bet.played * (1 + hand.doubled)
        label, amount = f"Hand {number}: {label}" if split else label, gain(on_it, odds, table.conditions)
        parts.append(PontoonPart(label, on_it, odds, amount, ranks[number], tied, hand.doubled))
    # With no hand left waiting, a dealer rightly stops short.
    later = "" if needed is None else _later_fault(game, table)
    notes = (*bet.notes, *([f"{later} This bet was already decided."] if later else []))
    notes = (*notes, *rounding_notes(parts, table.conditions))
    return Settlement(stake=stake, played=sum(part.stake for part in parts), parts=tuple(parts), notes=notes)


def _dealer_cards_needed(game: Pontoon, rank: int, dealer: Sequence[Card]) -> int | None:
    """How many of the dealer's cards decide a hand of this rank. None is the whole hand.

    A hand waits while the dealer's could still equal or beat it.
    """
    values = tuple(value(card) for card in dealer[:MOST_CARDS])
    if rank == TOO_MANY:
        return 0
    if rank < Bonus.TRICK:
        return 2 if rank_of(values[:2]) == Bonus.PONTOON else None
    for held in range(1, len(values) + 1):
        if not game.dealer_draws(values[:held]) or _best_possible(game, tuple(sorted(values[:held]))) < rank:
            return held
    return None


@lru_cache(maxsize=4096)
def _best_possible(game: Pontoon, values: tuple[int, ...]) -> int:
    """The highest rank that these cards can still come to."""
    if not game.dealer_draws(values):
        return rank_of(values)
    return max(_best_possible(game, tuple(sorted((*values, drawn)))) for drawn in VALUES)


def _turn(number: int, wait: int | None, dealer_cards: int) -> tuple[int, int]:
    """A hand is settled as soon as it is decided. Those decided together go from the dealer's right."""
    return (dealer_cards if wait is None else wait), (number if wait == 0 else -number)


def _result(game: Pontoon, hand: Hand, rank: int, against: Sequence[Card]) -> tuple[str, Fraction, bool]:
    if rank == TOO_MANY:
        return f"{hand.total} is too many", LOST, False
    values = [value(card) for card in against]
    theirs, odds = rank_of(values), Fraction(game.odds(rank))
    if game.dealer_draws(values):
        return f"{_called(rank)} wins, as the dealer can no longer equal it", odds, False
    if theirs == TOO_MANY:
        return f"{_called(rank)} wins, as the dealer's {total(against)} is too many", odds, False
    if rank == theirs:
        return f"{_called(rank)} loses to {_called(theirs)}, as the dealer wins ties", LOST, True
    verb, odds = ("beats", odds) if rank > theirs else ("loses to", LOST)
    return f"{_called(rank)} {verb} {_called(theirs)}", odds, False


def _called(rank: int) -> str:
    return Bonus(rank).label if rank >= Bonus.TRICK else str(rank)


def _player_faults(table: Round, bet: Bet) -> Iterator[str]:
    if bet.wager.insurance or bet.wager.even_money:
        yield "Pontoon has no insurance and no even money."
    for hand in bet.hands:
        if len(hand.cards) > MOST_CARDS:
            yield f"The player has {len(hand.cards)} cards. No hand has more than five."
    yield faults.player_fault(table.game, bet.wager, bet.hands, table.dealer)


def _dealer_fault(game: Pontoon, table: Round, needed: int | None) -> str:
    if needed is None:
        return _complete_hand_fault(game, table.dealer) or table.surplus(len(table.dealer))
    return table.surplus(needed)


def _complete_hand_fault(game: Pontoon, dealer: Sequence[Card]) -> str:
    if overdrawn := faults.overdrawn(game.dealt_as, dealer[:MOST_CARDS], natural="Pontoon"):
        return overdrawn
    if len(dealer) > MOST_CARDS:
        return f"The dealer has {len(dealer)} cards. No hand has more than five."
    return "" if len(dealer) == MOST_CARDS else faults.underdrawn(game.dealt_as, dealer)


def _later_fault(game: Pontoon, table: Round) -> str:
    complete = not game.dealer_draws([value(card) for card in table.dealer])
    return _dealer_fault(game, table, None if complete else len(table.dealer))
