"""The table's sign of rules, odds and limits."""

from casino.rules.blackjack import sevens
from casino.rules.blackjack.game import BOXES, INSURANCE_ODDS, MAX_HANDS, PLAYERS_A_BOX, Blackjack
from casino.rules.settlement import NO_LIMITS, Conditions, show_odds

_SURRENDER = {
    "none": "No surrender.",
    "late": "The first two cards may be surrendered for half the bet, unless the dealer has blackjack.",
    "early": "The first two cards may be surrendered for half the bet.",
    "early-not-ace": "The first two cards may be surrendered for half the bet, except against an ace.",
}


def sign(game: Blackjack, conditions: Conditions = NO_LIMITS, *, with_odds: bool = True) -> list[str]:
    """The sign's lines, limits first. `with_odds=False` leaves out the pay table of Super Sevens."""
    lines = []
    if limits := conditions.limits:
        low, high = conditions.show(limits.minimum), conditions.show(limits.maximum)
        lines.append(f"Minimum {low} a player. Maximum {high} a box, before doubles and splits.")
    return [
        *lines,
        f"Blackjack pays {show_odds(game.blackjack_odds)}.",
        "Other winning hands pay 1 to 1. Equal totals stand off.",
        "The dealer draws to 16 and to soft 17, and stands on hard 17."
        if game.hits_soft_17
        else "The dealer draws to 16 and stands on every 17.",
        f"Insurance pays {show_odds(INSURANCE_ODDS)}: against an ace, from half the minimum to half the bet.",
        "A blackjack may take even money against an ace.",
        "The dealer takes a hole card. A dealer's blackjack takes original bets only."
        if game.hole_card
        else "No hole card. A dealer's blackjack takes every bet, doubles and splits too.",
        "Double on any first two cards, after a split too, for the same amount and one card.",
        f"Split equal values to {MAX_HANDS} hands. Aces split once and get one card each.",
        "21 after a split is not blackjack. Nobody draws or doubles on 21.",
        _SURRENDER[game.surrender],
        *(_super_sevens(game, with_odds) if game.super_sevens else ()),
        f"{game.decks} deck{'s' * (game.decks > 1)}, {BOXES} boxes, up to {PLAYERS_A_BOX} players a box.",
        conditions.rounding(),
    ]


def _super_sevens(game: Blackjack, with_odds: bool) -> list[str]:
    return [
        *(f"{row} pays {show_odds(odds)}." for row, odds in sevens.pay_table(game) if with_odds),
        "Super Sevens is a side bet on the box's first three cards, and only the highest row is paid. "
        "After a split, the third card is the next one dealt to the first hand.",
    ]
