"""Where no chip is known, a dealer may rightly have placed an announced bet in pieces of whole units."""

from collections.abc import Sequence
from dataclasses import replace

from casino.rules.roulette.game import Roulette
from casino.rules.roulette.reading import parse_bet
from casino.rules.roulette.settling import settle_round
from casino.rules.settlement import Conditions, Settlement, Unreadable, Wager


def in_whole_units(
    game: Roulette, wagers: Sequence[Wager], conditions: Conditions
) -> list[Settlement | Unreadable] | None:
    """The round as it is then settled. None where a chip is known, or where it would make no difference."""
    if conditions.knows_a_chip:
        return None
    odd = [_left_over(game, wager, 10**conditions.decimals) for wager in wagers]
    if not any(odd):
        return None
    placed = [replace(wager, stake=wager.stake - back) for wager, back in zip(wagers, odd, strict=True)]
    return [
        _handing_back(answer, back, conditions) if back and isinstance(answer, Settlement) else answer
        for answer, back in zip(settle_round(game, placed, conditions), odd, strict=True)
    ]


def _left_over(game: Roulette, wager: Wager, unit: int) -> int:
    try:
        bet = parse_bet(game, wager.bet)
    except Unreadable:
        return 0
    # Under one unit a piece nothing would play, and a winner left unpaid would pass for correct.
    return wager.stake % (unit * bet.pieces) if bet.announced and wager.stake > unit * bet.pieces else 0


def _handing_back(settled: Settlement, back: int, conditions: Conditions) -> Settlement:
    note = (
        "No chip is known, and this was paid in pieces of whole units: "
        f"{conditions.show(settled.stake)} plays and {conditions.show(back)} is handed back."
    )
    notes = (note, *settled.notes) if settled.played else settled.notes
    return replace(settled, stake=settled.stake + back, notes=notes)
