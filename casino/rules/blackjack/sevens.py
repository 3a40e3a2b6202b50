"""Super Sevens: a side bet on the first three cards dealt to a box."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from casino.rules.blackjack.game import Blackjack
from casino.rules.blackjack.hands import Hand
from casino.rules.cards import Card
from casino.rules.roulette import Edge
from casino.rules.settlement import Conditions, Part, Unreadable

# By how many sevens lead, and whether they are of one suit: the game's option, and its name on the sign.
ROWS = {
    (3, True): ("three_suited_sevens", "three sevens of one suit"),
    (3, False): ("three_sevens", "three sevens"),
    (2, True): ("two_suited_sevens", "two sevens of one suit"),
    (2, False): ("two_sevens", "two sevens"),
    (1, False): ("one_seven", "first card a seven"),
}


@dataclass(frozen=True, slots=True)
class SideBet(Part):
    """`sevens` is how many of them led, from 0 to 3."""

    sevens: int


def pay_table(game: Blackjack) -> list[tuple[str, int]]:
    return [(f"Super Sevens: {name}", getattr(game, option)) for option, name in ROWS.values()]


def settle(game: Blackjack, stake: int, hands: Sequence[Hand], conditions: Conditions) -> SideBet:
    """Only the highest row is paid. Raises Unreadable where a suit that decides the row is left out."""
    sevens = _leading_sevens(hands)
    if not sevens:
        return SideBet("Super Sevens loses: the first card is no seven", stake, Fraction(-1), -stake, 0)
    suits = {card.suit for card in sevens}
    if len(sevens) > 1 and "" in suits and len(suits) <= 2:
        raise Unreadable(
            "Super Sevens pays more for one suit. Give each seven its suit, like 7h 7s.", "cards"
        )
    option, name = ROWS[len(sevens), len(sevens) > 1 and len(suits) == 1]
    odds = Fraction(getattr(game, option))
    return SideBet(f"Super Sevens wins: {name}", stake, odds, conditions.payout(stake, odds), len(sevens))


def notes(game: Blackjack, hands: Sequence[Hand]) -> Iterator[str]:
    if not game.super_sevens:
        yield f"{game.title} does not list Super Sevens. The bet is settled by the common pay table."
    if len(hands) > 2 and len(_leading_sevens(hands)) == 2:
        yield (
            "Sevens were split again. Super Sevens takes the first hand's second card as the third dealt. "
            "If the first hand was the one split again, three sevens are due."
        )


def mistakes(game: Blackjack, part: SideBet, conditions: Conditions) -> Iterator[tuple[str, int]]:
    """Each mistake, with what the side bet would have come to."""
    if not part.sevens:
        yield "A losing Super Sevens bet was not taken.", 0
        yield "Super Sevens was paid, though the first card was no seven.", part.stake * game.one_seven
        return
    yield "Super Sevens was not paid.", 0
    yield "A winning Super Sevens bet was taken.", -part.stake
    for option, name in ROWS.values():
        yield f"Super Sevens was paid as {name}.", conditions.payout(part.stake, getattr(game, option))


def edge(game: Blackjack) -> Edge:
    """Exactly, from a fresh shoe, with a third card always dealt to two sevens.

    >>> f"{float(edge(Blackjack()).edge):.3%}"
    '11.400%'
    """
    cards, sevens, suited = 52 * game.decks, 4 * game.decks, game.decks
    one = Fraction(sevens, cards)
    two, two_suited = one * Fraction(sevens - 1, cards - 1), one * Fraction(suited - 1, cards - 1)
    third = Fraction(sevens - 2, cards - 2)
    three_suited = two_suited * Fraction(suited - 2, cards - 2)
    ends = [
        (1 - one, -1),
        (one - two, game.one_seven),
        ((two - two_suited) * (1 - third), game.two_sevens),
        (two_suited * (1 - third), game.two_suited_sevens),
        (two * third - three_suited, game.three_sevens),
        (three_suited, game.three_suited_sevens),
    ]
    mean = sum((chance * gain for chance, gain in ends), Fraction(0))
    return Edge(-mean, sum((chance * (gain - mean) ** 2 for chance, gain in ends), Fraction(0)))


def _leading_sevens(hands: Sequence[Hand]) -> list[Card]:
    """After a split, the second card heads the second hand, and the third is the next on the first."""
    first = hands[0].cards
    dealt = first[:3] if len(hands) == 1 else (first[0], hands[1].cards[0], *first[1:2])
    return list(dealt[: next((place for place, card in enumerate(dealt) if card.rank != "7"), len(dealt))])
