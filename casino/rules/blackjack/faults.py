"""Play that broke a rule. Each check returns the broken rule in words, or nothing."""

from collections.abc import Iterator, Sequence

from casino.rules.blackjack.game import MAX_HANDS, Blackjack
from casino.rules.blackjack.hands import Hand, count, has_blackjack, total, value
from casino.rules.cards import Card, show_cards
from casino.rules.settlement import Wager


def player_fault(game: Blackjack, wager: Wager, hands: Sequence[Hand], dealer: Sequence[Card]) -> str:
    """The first rule broken at the box. Every hand counts, whoever had money on it."""
    return next(_player_faults(game, wager, hands, dealer), "")


def _player_faults(
    game: Blackjack, wager: Wager, hands: Sequence[Hand], dealer: Sequence[Card]
) -> Iterator[str]:
    if len(hands) > 1:
        yield from _split_faults(hands)
    for hand in hands:
        yield from _hand_faults(hand)
    if any(hand.surrendered for hand in hands):
        yield from _surrender_faults(game, hands, dealer)
    if (wager.insurance or wager.even_money) and dealer and dealer[0].rank != "A":
        offer = "Even money" if wager.even_money else "Insurance"
        yield f"{offer} is offered against an ace only, and the dealer's first card was {dealer[0]}."
    if wager.even_money and not has_blackjack(hands):
        yield "Only a blackjack may take even money."
    if wager.even_money and wager.insurance:
        yield "A blackjack takes even money or insurance, not both."


def _split_faults(hands: Sequence[Hand]) -> Iterator[str]:
    firsts = [hand.cards[0] for hand in hands]
    if len({value(card) for card in firsts}) > 1:
        yield f"Only cards of equal value may be split, and these were {show_cards(firsts)}."
    if len(hands) > MAX_HANDS:
        yield f"The box was split to {len(hands)} hands, and {MAX_HANDS} are the most."
    if firsts[0].rank == "A":
        if len(hands) > 2:
            yield "Aces were split again. They may be split only once."
        if any(hand.doubled for hand in hands):
            yield "A split ace was doubled. It gets one card only."
        if any(len(hand.cards) > 2 for hand in hands):
            yield "A split ace drew again. It gets one card only."


def _hand_faults(hand: Hand) -> Iterator[str]:
    cards = hand.cards
    if len(cards) < 2:
        yield f"The hand {show_cards(cards)} was not dealt its second card."
    if hand.doubled and total(cards[:2]) == 21:
        yield "The player doubled on 21. Nobody doubles on 21."
    if hand.doubled and len(cards) != 3:
        yield f"A double takes one card on the first two, and {show_cards(cards)} is {len(cards)} cards."
    for held in range(2, len(cards)):
        before = total(cards[:held])
        if before >= 21:
            yield f"The player drew on {before}. Nobody draws on 21 or more."


def _surrender_faults(game: Blackjack, hands: Sequence[Hand], dealer: Sequence[Card]) -> Iterator[str]:
    if game.surrender == "none":
        yield "The hand was surrendered, and this game has no surrender."
    if len(hands) > 1 or len(hands[0].cards) > 2:
        yield "Only the first two cards may be surrendered, before any draw, double or split."
    if has_blackjack(hands):
        yield "A blackjack cannot be surrendered."
    if dealer and not game.may_surrender(value(dealer[0])):
        yield "The hand was surrendered against an ace, which this game does not allow."


def overdrawn(game: Blackjack, dealer: Sequence[Card], *, natural: str = "blackjack") -> str:
    """The dealer took a card after the hand was complete. `natural` is the name of 21 in two cards."""
    values = [value(card) for card in dealer]
    for held in range(2, len(values)):
        points, soft = count(values[:held])
        if not game.dealer_draws(points, soft):
            on = natural if (held, points) == (2, 21) else _called(points, soft)
            return f"The dealer drew on {on}, and must stand on {_stands_on(game)}."
    return ""


def underdrawn(game: Blackjack, dealer: Sequence[Card]) -> str:
    """The dealer stopped before the hand was complete."""
    points, soft = count([value(card) for card in dealer])
    if len(dealer) == 1:
        return "The dealer took no second card, and this bet could not be settled without it."
    if game.dealer_draws(points, soft):
        return f"The dealer stood on {_called(points, soft)}, and must draw to {_draws_to(game)}."
    return ""


def _called(points: int, soft: bool) -> str:
    return f"soft {points}" if soft else str(points)


def _stands_on(game: Blackjack) -> str:
    return "hard 17 and any 18 or more" if game.hits_soft_17 else "every 17 or more"


def _draws_to(game: Blackjack) -> str:
    return "16 and soft 17" if game.hits_soft_17 else "16"
