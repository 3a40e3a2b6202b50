"""The mistake that would explain a wrong poker payout."""

from collections.abc import Iterator
from functools import partial

from casino.rules.cards import parse_cards
from casino.rules.mistakes import Mistake, mistakes_giving
from casino.rules.poker.game import Poker, RussianPoker
from casino.rules.poker.hands import Rank, strength
from casino.rules.poker.settlement import (
    EVENS,
    LOST,
    STAND_OFF,
    Ending,
    Kind,
    PokerPart,
    capped,
    gain,
    settle_round,
)
from casino.rules.settlement import NO_LIMITS, Conditions, Settlement, Terms, Wager


def possible_slips(
    game: Poker,
    wager: Wager,
    settlement: Settlement,
    recorded: int,
    terms: Terms = "net",
    conditions: Conditions = NO_LIMITS,
) -> list[str]:
    """Every common mistake that gives exactly `recorded`."""
    mistakes = _mistakes(
        game, wager, [part for part in settlement.parts if isinstance(part, PokerPart)], conditions
    )
    return mistakes_giving(
        mistakes, partial(settle_round, game), wager, settlement, recorded, terms, conditions
    )


def _mistakes(game: Poker, wager: Wager, parts: list[PokerPart], conditions: Conditions) -> Iterator[Mistake]:
    for part in parts:
        for mistake, odds in _wrong_odds(game, part):
            if odds != part.odds:
                amount = gain(part.stake, odds, conditions)
                yield mistake, (part,), (capped(game, amount, conditions) if part.ranks else amount,)
        if part.ranks:
            yield "The cap on the payout was ignored.", (part,), (conditions.payout(part.stake, part.odds),)
            on_the_ante = conditions.payout(part.stake // 2, part.odds)
            yield "The odds were paid on the ante, and not on the raise.", (part,), (on_the_ante,)
        if part.kind is Kind.INSURANCE and wager.insurance > part.stake:
            amount = gain(wager.insurance, int(part.odds), conditions)
            yield "Insurance over the raise's possible win was played.", (part,), (amount,)
    bets = {part.kind: part for part in parts}
    if Kind.RAISE in bets:
        yield from _wrong_ending(game, wager, bets[Kind.ANTE], bets[Kind.RAISE], conditions)


def _wrong_odds(game: Poker, part: PokerPart) -> Iterator[tuple[str, int]]:
    if part.kind is Kind.PRICE:
        yield "The price of what was bought was not taken.", STAND_OFF
    elif part.kind is Kind.INSURANCE:
        yield f"{'Insurance was not paid' if part.odds > 0 else 'Losing insurance was not taken'}.", STAND_OFF
        if not part.odds:
            yield "Insurance that stands off was taken.", LOST
    elif part.kind is Kind.ANTE:
        yield f"{'The ante was not paid' if part.odds > 0 else 'A losing ante was not taken'}.", STAND_OFF
        if not part.odds:
            yield "An ante that stands off was paid.", EVENS
    elif part.ranks:
        yield from _wrong_row(game, *part.ranks)
    elif part.ending is Ending.NO_HAND:
        yield "The raise was paid, though the dealer did not qualify.", EVENS
    elif part.ending is Ending.LOST:
        yield "A losing raise was not taken.", STAND_OFF


def _wrong_row(game: Poker, first: Rank, second: Rank | None = None) -> Iterator[tuple[str, int]]:
    added = game.odds(second) if second else 0
    if second:
        yield "The second combination was not paid.", game.odds(first)
    elif isinstance(game, RussianPoker) and first is not Rank.ACE_KING:
        yield "A second combination was paid, and the hand has none.", game.odds(first) + game.ace_king
    for beside in (rank for rank in Rank if abs(rank - first) == 1 and rank >= Rank.PAIR):
        yield f"{first.label.capitalize()} was paid as {beside.label}.", game.odds(beside) + added
    if first > Rank.TWO_PAIR:
        yield "The raise was paid even money.", EVENS


def _wrong_ending(
    game: Poker, wager: Wager, ante: PokerPart, raised: PokerPart, conditions: Conditions
) -> Iterator[Mistake]:
    odds = game.odds(strength(parse_cards(wager.cards)).rank)
    ante_odds = STAND_OFF if isinstance(game, RussianPoker) else EVENS
    won = (
        gain(ante.stake, ante_odds, conditions),
        capped(game, gain(raised.stake, odds, conditions), conditions),
    )
    lost, stood_off = (-ante.stake, -raised.stake), (0, 0)
    mistaken = {
        Ending.WON: {"A winning hand was taken.": lost, "A winning hand was not paid.": stood_off},
        Ending.LOST: {"A losing hand was paid.": won, "A losing hand was not taken.": stood_off},
        Ending.EQUAL: {"A stand-off was paid.": won, "A stand-off was taken.": lost},
        Ending.NO_HAND: {
            "The raise was paid, though the dealer did not qualify.": won,
            "The hand was taken, though the dealer did not qualify.": lost,
        },
    }
    for mistake, amounts in mistaken[raised.ending].items():
        yield mistake, (ante, raised), amounts
