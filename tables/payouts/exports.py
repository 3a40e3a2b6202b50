"""A table's rules, odds and limits sign."""

from typing import Any, NamedTuple

from casino.house.models import House
from casino.records import journal
from casino.rules import games, roulette
from casino.rules.poker import Poker
from casino.rules.settlement import show_odds
from casino.web.pdf import Printout
from tables.payouts import queries
from tables.payouts.queries import RulesInForce


class Odds(NamedTuple):
    bet: str
    pays: str
    minimum: int
    maximum: int


def sign_context(rules: RulesInForce) -> dict[str, Any]:
    """Odds are set as a table, in place of the sentences that give them."""
    odds, pay_table = _odds(rules), queries.pay_table_rows(rules.game)
    return {
        "rules": rules,
        "table": rules.row.table,
        "odds": odds,
        "pay_table": pay_table,
        "is_poker": isinstance(rules.game, Poker),
        "lines": games.sign(rules.game, rules.conditions, with_odds=False),
    }


def _odds(rules: RulesInForce) -> list[Odds]:
    game, limits = rules.game, rules.conditions.limits
    if not isinstance(game, roulette.Roulette) or limits is None:
        return []
    examples = {bet.placings[0][0].kind: bet for bet in roulette.every_bet(game) if not bet.announced}
    return [
        Odds(kind.capitalize(), show_odds(game.odds(kind)), *roulette.limits_of(bet, limits))
        for kind, bet in sorted(examples.items(), key=lambda example: len(example[1].numbers))
    ]


def sign_printout(rules: RulesInForce) -> Printout:
    title = f"{rules.row.table} rules, odds and limits"
    return Printout(
        "payouts/sign.html", House.get(), title, journal.anchor(rules.row.entry), sign_context(rules)
    )
