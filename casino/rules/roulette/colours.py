"""A colour may be marked at a value that the table's chips cannot make, and is paid in its own pieces."""

from collections.abc import Sequence
from dataclasses import replace

from casino.rules.roulette.game import Roulette
from casino.rules.roulette.reading import parse_bet
from casino.rules.roulette.settling import settle_round
from casino.rules.settlement import Conditions, Settlement, Unreadable, Wager


def in_colour(
    game: Roulette, wagers: Sequence[Wager], conditions: Conditions, value: int = 0
) -> list[Settlement | Unreadable] | None:
    """The round as it is then settled. None where it would make no difference.

    Without the colour's `value`, only a stake that the chips cannot make is taken to be in one.
    """
    # A game's own smallest chip is a rule of the house, which holds for colours too.
    if conditions.smallest_chip > 1 or not conditions.chips:
        return None
    pieces = [_piece(game, wager, conditions, value) for wager in wagers]
    if not any(pieces):
        return None
    # One player's colour pays no other bet.
    rounds = {
        piece: settle_round(game, wagers, _with(conditions, value or piece) if piece else conditions)
        for piece in set(pieces)
    }
    return [rounds[piece][place] for place, piece in enumerate(pieces)]


def _with(conditions: Conditions, value: int) -> Conditions:
    return replace(conditions, chips=(*conditions.chips, value))


def _piece(game: Roulette, wager: Wager, conditions: Conditions, value: int) -> int:
    """What each piece of the bet is worth, or nothing if it needs no colour."""
    try:
        bet = parse_bet(game, wager.bet)
    except Unreadable:
        return 0
    can_make = conditions.paid_in.can_make
    piece, odd = divmod(max(wager.stake, 0), bet.pieces if bet.announced else 1)
    is_in_colour = not piece % value if value else not can_make(wager.stake)
    return piece if is_in_colour and not odd and not can_make(piece) else 0
