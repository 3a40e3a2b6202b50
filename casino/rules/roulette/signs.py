"""The sign on a table: its odds, limits and rules."""

from collections.abc import Iterator

from casino.rules.roulette.bets import MOST_NEIGHBOURS, SECTIONS, range_of
from casino.rules.roulette.game import Roulette
from casino.rules.roulette.layout import Kind, positions
from casino.rules.settlement import NO_LIMITS, Conditions

_ON_THE_SIGN: tuple[Kind, ...] = (
    "straight", "split", "street", "corner", "top line", "six line", "dozen", "column", "even chance",
)  # fmt: skip


def sign(game: Roulette, conditions: Conditions = NO_LIMITS, *, with_odds: bool = True) -> list[str]:
    """One sentence a line: the odds and limits of each kind of bet, then the rules."""
    return [*(_odds(game, conditions) if with_odds else ()), *_play(game), *_money(game, conditions)]


def _odds(game: Roulette, conditions: Conditions) -> Iterator[str]:
    examples = {position.kind: position for position in positions(game.double_zero).values()}
    for kind in _ON_THE_SIGN:
        if position := examples.get(kind):
            line = f"{kind.capitalize()} pays {game.odds(kind)} to 1."
            if conditions.limits:
                low, high = map(conditions.show, range_of(position, conditions.limits))
                line += f" Minimum {low}, maximum {high}."
            yield line


def _play(game: Roulette) -> Iterator[str]:
    if game.most_multiplied:
        yield (
            f"Each round up to {game.most_multiplied} of the numbers carry a multiplier, from "
            f"{game.lowest_multiplier}× to {game.highest_multiplier}×. It pays on straights only and "
            f"includes the stake: {game.lowest_multiplier}× is {game.lowest_multiplier - 1} to 1."
        )
    zero = "Zero or double zero" if game.double_zero else "Zero"
    if game.zero_takes_half:
        yield f"{zero} takes dozens and columns, and half of an even chance."
    else:
        yield f"{zero} takes all outside bets."
    if game.announced_bets:
        sections = ", ".join(f"{name} ({sum(pieces.values())} pieces)" for name, pieces in SECTIONS.items())
        yield f"Announced bets: {sections}, up to {MOST_NEIGHBOURS} neighbours each side, and completes."
    else:
        yield "No announced bets."
    if game.drawn_from_cards:
        yield f"Three of the {37 + game.double_zero} cards are drawn, and the middle one wins."
        yield "An ante is a fee, and is no part of a bet or its payout."
    else:
        short = [f"the ball makes fewer than {game.revolutions} revolutions"] if game.revolutions else []
        if causes := [*short, *game.no_spin_causes]:
            yield f"It is no spin if: {'; '.join(causes)}."
        yield "Bets stand after a no-spin."
    yield "A cancelled round returns every bet."


def _money(game: Roulette, conditions: Conditions) -> Iterator[str]:
    if conditions.limits:
        yield "A bet over the maximum plays to the maximum, and the rest is handed back."
        if game.shared_bets_are_no_bets:
            yield "Bets of players who share a bankroll are no bets if together they pass the maximum."
        else:
            yield "Players who share a bankroll share one maximum."
    if conditions.knows_a_chip:
        yield conditions.rounding()
