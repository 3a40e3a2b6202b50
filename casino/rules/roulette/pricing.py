"""What the chips on one position win or lose."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from casino.rules.roulette.game import Roulette
from casino.rules.roulette.layout import ZEROS, Kind, Position
from casino.rules.roulette.outcome import Outcome, parse_outcome
from casino.rules.roulette.reading import MAX_TEXT, parse_bet
from casino.rules.settlement import Conditions, Part, Unreadable

LOST = Fraction(-1)
HALF_LOST = Fraction(-1, 2)

_whole = lru_cache(maxsize=1024)(Fraction)


@dataclass(frozen=True, slots=True)
class Placed(Part):
    """A part that knows where on the layout it stood."""

    position: Position


class PlainRate(NamedTuple):
    """A stake on `position` nets `odds` times itself: -1 when it is lost."""

    odds: int
    position: str
    kind: Kind


def odds_on(game: Roulette, position: Position, outcome: Outcome) -> Fraction:
    """The player's gain for each unit on a position."""
    if outcome.result in position.numbers:
        if outcome.multiplier and position.kind == "straight":
            return _whole(outcome.multiplier - 1)
        return _whole(game.odds(position.kind))
    if game.zero_takes_half and position.kind == "even chance" and outcome.result in ZEROS:
        return HALF_LOST
    return LOST


def priced(position: Position, stake: int, odds: Fraction, conditions: Conditions) -> Placed:
    # Of a stake that is partly lost, it is the share that comes back that rounds down to a chip.
    if odds is LOST:
        amount = -stake
    elif odds.numerator < 0:
        amount = conditions.payout(stake, 1 + odds) - stake
    else:
        amount = conditions.payout(stake, odds)
    return Placed(position.label, stake, odds, amount, position)


def lacks_multipliers(game: Roulette, position: Position, outcome: Outcome, multipliers: str) -> bool:
    """Whether a winning straight has to be settled without knowing if it carried a multiplier."""
    return bool(game.most_multiplied) and position.text == outcome.result and not multipliers.strip()


def plain_rate(game: Roulette, bet: str, result: str, multipliers: str = "") -> PlainRate | None:
    """The short way for a bet on one position that simply wins or loses, before limits and rounding.

    None means that there is more to say, and `settle_round` will say it.
    """
    if len(bet) > MAX_TEXT or len(result) > MAX_TEXT:
        return None
    if game.most_multiplied and multipliers:
        return _rate(game, bet, result, multipliers)
    return _remembered_rate(game, bet, result)


def _rate(game: Roulette, text: str, result: str, multipliers: str = "") -> PlainRate | None:
    try:
        bet, outcome = parse_bet(game, text), parse_outcome(game, result, multipliers)
    except Unreadable:
        return None
    if bet.announced or outcome.void or outcome.irregular:
        return None
    position = bet.placings[0][0]
    odds = odds_on(game, position, outcome)
    if odds is HALF_LOST or lacks_multipliers(game, position, outcome, multipliers):
        return None
    return PlainRate(odds.numerator, position.text, position.kind)


_remembered_rate = lru_cache(maxsize=16384)(_rate)
