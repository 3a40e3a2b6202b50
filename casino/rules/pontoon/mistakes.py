"""The mistake that would explain a wrong Pontoon payout."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from casino.rules.blackjack.settlement import EVENS, LOST, STAND_OFF, gain, rounded_up
from casino.rules.mistakes import Mistake, mistakes_giving
from casino.rules.pontoon.game import Bonus, Pontoon
from casino.rules.pontoon.settlement import PontoonPart, settle_round
from casino.rules.settlement import NO_LIMITS, Conditions, Settlement, Terms, Wager, show_odds


def possible_slips(
    game: Pontoon,
    wager: Wager,
    settlement: Settlement,
    recorded: int,
    terms: Terms = "net",
    conditions: Conditions = NO_LIMITS,
) -> list[str]:
    """Every common mistake that gives exactly `recorded`."""
    parts = (part for part in settlement.parts if isinstance(part, PontoonPart))
    mistakes = (
        mistake for part in parts for mistake in _mistakes(game, part, conditions, split="|" in wager.cards)
    )
    return mistakes_giving(
        mistakes, partial(settle_round, game), wager, settlement, recorded, terms, conditions
    )


def _mistakes(game: Pontoon, part: PontoonPart, conditions: Conditions, *, split: bool) -> Iterator[Mistake]:
    for mistake, odds in _wrong_odds(game, part, split=split):
        if odds != part.odds:
            yield mistake, (part,), (gain(part.stake, odds, conditions),)
    if part.doubled:
        mistake = f"The double was not {'paid' if part.odds > 0 else 'taken'}."
        yield mistake, (part,), (gain(part.stake // 2, part.odds, conditions),)
    if part.amount < part.stake * part.odds:
        yield "The payout was rounded up.", (part,), (rounded_up(part, conditions),)


def _wrong_odds(game: Pontoon, part: PontoonPart, *, split: bool) -> Iterator[tuple[str, Fraction]]:
    if part.tied:
        yield "A tie was left to stand off, as in blackjack. The dealer wins ties.", STAND_OFF
        yield "A tie was paid. The dealer wins ties.", game.odds(part.rank)
    elif part.odds < 0:
        yield "A losing hand was not taken.", STAND_OFF
        yield "A losing hand was paid.", game.odds(part.rank)
    else:
        yield "A winning hand was not paid.", STAND_OFF
        yield "A winning hand was taken.", LOST
        if part.rank >= Bonus.TRICK:
            for odds in (EVENS, Fraction(3, 2), *map(game.odds, Bonus)):
                paid = "even money" if odds == 1 else f"at {show_odds(odds)}"
                yield f"A {Bonus(part.rank).label} was paid {paid}.", odds
        elif part.rank == 21 and not part.doubled:
            yield f"21{' after a split' * split} was paid as a Pontoon.", game.pontoon_odds
