"""A poker table's sign of rules, odds and limits."""

from casino.rules.poker.game import BOXES, PAID_RANKS, Poker, RussianPoker
from casino.rules.settlement import NO_LIMITS, Conditions


def pay_table(game: Poker) -> list[tuple[str, int]]:
    """What a winning raise pays, highest hand first."""
    return [(rank.label.capitalize(), game.odds(rank)) for rank in reversed(PAID_RANKS)]


def rules(game: Poker, conditions: Conditions = NO_LIMITS) -> list[str]:
    """The sign's lines other than its limits and its pay table."""
    cap = conditions.show(game.payout_cap * 10**conditions.decimals)
    ante = "stands off" if isinstance(game, RussianPoker) else "pays 1 to 1"
    return [
        "Fold and lose the ante, or raise twice the ante.",
        "The dealer qualifies with ace-king or more. If not, the ante pays 1 to 1 and the raise stands off.",
        f"Beat a dealer who qualifies, and the raise is paid by the table and the ante {ante}.",
        "Equal hands stand off. No suit ranks above another.",
        *(_russian(game) if isinstance(game, RussianPoker) else ()),
        *([f"One raise wins {cap} at most."] if game.payout_cap else []),
        f"One pack, {BOXES} boxes.",
        conditions.rounding(),
    ]


def _russian(game: RussianPoker) -> list[str]:
    both = ", and two antes buy both" if game.exchange_and_sixth else ", not both"
    return [
        f"One ante buys an exchange of cards or a sixth card{both}. The best five cards play.",
        "A winning hand is also paid for a second combination, if each of the two uses a card that the "
        "other does not, kickers aside. The odds add.",
        "If the dealer does not qualify, give up the ante's win and pay one ante to replace the dealer's "
        "highest card. If the dealer still does not qualify, ante and raise stand off.",
        "Three of a kind or better may be insured, up to what the raise can win. Insurance pays 1 to 1 if "
        "the dealer's first five cards do not qualify, loses if they do and the player wins, and otherwise "
        "stands off.",
    ]
