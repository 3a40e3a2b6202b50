"""A Pontoon table's sign of rules, odds and limits."""

from fractions import Fraction

from casino.rules.blackjack.game import BOXES, MAX_HANDS, PLAYERS_A_BOX
from casino.rules.pontoon.game import Bonus, Pontoon
from casino.rules.settlement import NO_LIMITS, Conditions


def pay_table(game: Pontoon) -> list[tuple[str, Fraction]]:
    """In the order in which the hands rank."""
    return [*((bonus.label, game.odds(bonus)) for bonus in reversed(Bonus)), ("Any other win", Fraction(1))]


def rules(game: Pontoon, conditions: Conditions = NO_LIMITS) -> list[str]:
    """The sign's lines other than its limits and its pay table."""
    draws = "to 16 and to soft 17" if game.hits_soft_17 else "to 16 and stands on every 17"
    return [
        "Three sevens are a Royal Pontoon. An ace and a ten-count card are a Pontoon. Five cards of 21 or "
        "less are a Five Card Trick.",
        "They rank in that order, above every total, for the dealer too. The dealer wins ties.",
        "No hand has more than five cards. Nobody draws or doubles on 21.",
        f"The dealer draws {draws}, and takes no hole card.",
        "Double on any first two cards, after a split too, for one card. A double is paid on both stakes.",
        f"Split equal values to {MAX_HANDS} hands. Aces split once and get one card each.",
        "After a split, an ace and a ten are only 21. No insurance and no surrender.",
        f"{game.decks} deck{'s' * (game.decks > 1)}, {BOXES} boxes, up to {PLAYERS_A_BOX} players a box.",
        conditions.rounding(),
    ]
