"""Theoretical win: average bet × rounds × the edge of the table's rules."""

from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal

from casino.rules.edges import house_edge
from tables.floor.models import Table
from tables.payouts.queries import rules_at
from tables.players.models import Rating
from tables.players.settings import paces


def edge_at(table: Table, moment: datetime | None = None) -> Decimal | None:
    """In per cent, to four places."""
    rules = rules_at(table, moment)
    found = house_edge(rules.game) if rules else None
    return Decimal(f"{100 * found.edge:.4f}") if found else None


def work_out(rating: Rating, table: Table, moment: datetime) -> None:
    """Fill in a rating that is about to be written, so that later changes of rules or pace leave it be."""
    edge = edge_at(table, moment)
    rating.edge = "" if edge is None else str(edge)
    if rating.rounds is None and (pace := rating.pace or paces().get(rating.game)):
        rating.pace, rating.rounds = pace, _whole(Decimal(rating.minutes * pace) / 60)
    if edge is None:
        rating.remark = f"The game on {table} has no known house edge."
    elif rating.average_bet is None or rating.rounds is None:
        rating.remark = "No average bet was noted."
    else:
        rating.theoretical_win = _whole(rating.average_bet * rating.rounds * edge / 100)


def _whole(figure: Decimal) -> int:
    return int(figure.to_integral_value(ROUND_HALF_UP))
