"""Poker play that broke a rule. Each check yields the broken rule in words."""

from collections.abc import Iterator

from casino.rules.poker.boxes import Bet, Round
from casino.rules.poker.game import Poker, RussianPoker
from casino.rules.poker.hands import Rank
from casino.rules.poker.paying import Play
from casino.rules.poker.reading import Purchase


def at_the_box(game: Poker, bet: Bet) -> Iterator[str]:
    """What can be told without ranking a hand."""
    bought, held = bet.bought, len(bet.cards)
    if not isinstance(game, RussianPoker):
        if bought:
            yield f"Nothing can be bought in {game.title}."
        if bet.wager.insurance:
            yield f"{game.title} has no insurance."
    elif Purchase.EXCHANGE in bought and Purchase.SIXTH in bought and not game.exchange_and_sixth:
        yield "A player buys an exchange or a sixth card, not both."
    if Purchase.SIXTH in bought and held not in (0, 6):
        yield f"A sixth card was bought, and the player has {_cards(held)}."
    if Purchase.SIXTH not in bought and held not in (0, 5):
        unless = ", unless a sixth is bought" * isinstance(game, RussianPoker)
        yield f"The player has {_cards(held)}. A hand is five{unless}."
    if not bet.raised and Purchase.DEALER_CARD in bought:
        yield "A folded hand cannot buy the dealer a card."
    if not bet.raised and bet.wager.insurance:
        yield "A folded hand cannot be insured."


def in_the_deal(game: Poker, table: Round, needed: int) -> Iterator[str]:
    """In as many of the dealer's cards as the bet needs, or in the pack up to there."""
    held = len(table.dealer)
    if needed and (held < 5 or held > 5 + isinstance(game, RussianPoker)):
        yield f"The dealer has {_cards(held)}. A hand is five."
    if needed > held:
        yield "A card was bought for the dealer, who has only five. The bought one is written sixth."
    if twice := table.surplus(needed):
        yield twice


def in_the_play(play: Play) -> Iterator[str]:
    if play.bought_a_card and play.dealt.rank is not Rank.NOTHING:
        yield f"A card was bought for a dealer who already qualified, with {play.dealt}."
    if play.bet.wager.insurance and play.hand.rank < Rank.THREE_OF_A_KIND:
        yield f"Only three of a kind or better may be insured, and the player has {play.hand}."


def _cards(count: int) -> str:
    return f"{count} card{'s' * (count != 1)}"
