"""The mistake that would explain a wrong payout."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from casino.rules.blackjack import sevens
from casino.rules.blackjack.game import Blackjack
from casino.rules.blackjack.settlement import (
    EVENS,
    LOST,
    STAND_OFF,
    BlackjackPart,
    Kind,
    gain,
    rounded_up,
    settle_round,
)
from casino.rules.mistakes import Mistake, mistakes_giving, only_one
from casino.rules.settlement import NO_LIMITS, Conditions, Settlement, Terms, Wager, show_odds

OTHER_BLACKJACK_ODDS = (Fraction(6, 5), Fraction(3, 2), Fraction(2))


def possible_slips(
    game: Blackjack,
    wager: Wager,
    settlement: Settlement,
    recorded: int,
    terms: Terms = "net",
    conditions: Conditions = NO_LIMITS,
) -> list[str]:
    """Every common mistake that gives exactly `recorded`."""
    mistakes = _mistakes(game, wager, settlement, conditions)
    return mistakes_giving(
        mistakes, partial(settle_round, game), wager, settlement, recorded, terms, conditions
    )


likely_slip = only_one(possible_slips)


def _mistakes(
    game: Blackjack, wager: Wager, settlement: Settlement, conditions: Conditions
) -> Iterator[Mistake]:
    for part in settlement.parts:
        if isinstance(part, BlackjackPart):
            yield from (
                (mistake, (part,), (n,)) for mistake, n in _part_mistakes(game, wager, part, conditions)
            )
        elif isinstance(part, sevens.SideBet):
            yield from ((mistake, (part,), (n,)) for mistake, n in sevens.mistakes(game, part, conditions))


def _part_mistakes(
    game: Blackjack, wager: Wager, part: BlackjackPart, conditions: Conditions
) -> Iterator[tuple[str, int]]:
    """Each mistake, with what the part would have come to."""
    for mistake, odds in _wrong_odds(game, part):
        if odds != part.odds:
            yield mistake, gain(part.stake, odds, conditions)
    if part.doubled and part.odds:
        mistake = f"The double was not {'paid' if part.odds > 0 else 'taken'}."
        yield mistake, gain(part.stake // 2, part.odds, conditions)
    if part.amount < part.stake * part.odds:
        yield "The payout was rounded up.", rounded_up(part, conditions)
    if part.kind in (Kind.INSURANCE_WON, Kind.INSURANCE_LOST) and wager.insurance > part.stake:
        yield "Insurance over half the bet was played.", gain(wager.insurance, part.odds, conditions)


def _wrong_odds(game: Blackjack, part: BlackjackPart) -> Iterator[tuple[str, Fraction]]:
    natural = Fraction(game.blackjack_odds)
    if part.kind is Kind.INSURANCE_WON:
        yield "Insurance was paid even money.", EVENS
        yield "Insurance was not paid.", STAND_OFF
    elif part.kind is Kind.INSURANCE_LOST:
        yield "Losing insurance was not taken.", STAND_OFF
    elif part.kind is Kind.EVEN_MONEY:
        yield "Even money was paid at blackjack odds.", natural
    elif part.kind is Kind.SURRENDER:
        yield "A surrender lost the whole bet.", LOST
        yield "A surrender's half was not taken.", STAND_OFF
    elif part.odds == 0:
        yield "A stand-off was paid.", natural if part.kind is Kind.BLACKJACK else EVENS
        yield "A stand-off was paid.", EVENS
        yield "A stand-off was taken.", LOST
    elif part.odds < 0:
        yield "A losing hand was not taken.", STAND_OFF
        yield "A losing hand was paid.", EVENS
    else:
        yield "A winning hand was not paid.", STAND_OFF
        yield "A winning hand was taken.", LOST
        if part.kind is Kind.BLACKJACK:
            yield "Blackjack was paid even money.", EVENS
            yield from ((f"Blackjack was paid at {show_odds(odds)}.", odds) for odds in OTHER_BLACKJACK_ODDS)
        elif part.total == 21 and not part.doubled:
            yield "21 was paid as a blackjack.", natural
