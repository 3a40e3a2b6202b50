"""A table's rules, odds and limits sign."""

from typing import Any, NamedTuple

from casino.house.models import House
from casino.records import journal
from casino.rules import games, roulette
from casino.rules.poker import Poker
from casino.rules.settlement import show_odds
from casino.web.pdf import Printout
from tables.payouts import confirming
from tables.payouts.queries import InForce


class Odds(NamedTuple):
    bet: str
    pays: str
    minimum: int
    maximum: int


def wording(rules: InForce) -> dict[str, Any]:
    """Odds are set as a table, in place of the sentences that give them."""
    odds, pay_table = _odds(rules), confirming.rows_of(rules.game)
    tabled = tuple(f"{row[0]} pays " for row in (*odds, *pay_table))
    lines = [line for line in games.sign(rules.game, rules.conditions) if not line.startswith(tabled)]
    return {
        "rules": rules,
        "table": rules.row.table,
        "odds": odds,
        "pay_table": pay_table,
        "is_poker": isinstance(rules.game, Poker),
        "lines": lines,
    }


def _odds(rules: InForce) -> list[Odds]:
    game, limits = rules.game, rules.conditions.limits
    if not isinstance(game, roulette.Roulette) or limits is None:
        return []
    examples = {bet.placings[0][0].kind: bet for bet in roulette.every_bet(game) if not bet.announced}
    return [
        Odds(kind.capitalize(), show_odds(game.odds(kind)), *roulette.limits_of(bet, limits))
        for kind, bet in sorted(examples.items(), key=lambda example: len(example[1].numbers))
    ]


def sign_of(rules: InForce) -> Printout:
    title = f"{rules.row.table} rules, odds and limits"
    return Printout("payouts/sign.html", House.get(), title, journal.anchor(rules.row.entry), wording(rules))
