"""Any game's edge and standard deviation, quickly enough for a page, and how sure the figures are."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import sqrt
from typing import Literal

from casino.rules import blackjack, roulette
from casino.rules.blackjack import Blackjack
from casino.rules.games import Game
from casino.rules.poker import CaribbeanStud
from casino.rules.poker import edges as stud
from casino.rules.pontoon import Pontoon, edges
from casino.rules.roulette import Roulette

__all__ = ["Basis", "HouseEdge", "house_edge"]

Basis = Literal["exact", "computed", "published", "estimated"]

# What `blackjack.edge` takes seconds to work out for the built-in game. A test checks that they agree.
_USUAL_BLACKJACK = (0.00517714609835275, 1.2858721806401967)
# Likewise Pontoon's edge and standard deviation, which would hold up the tables for half a second.
_USUAL_PONTOON = (0.05290821076115329, 1.1662207227357049)


@dataclass(frozen=True, slots=True)
class HouseEdge:
    """For each unit of the original bet or ante. `note` says how the figures were obtained."""

    edge: float
    sd: float
    basis: Basis
    note: str


@lru_cache(maxsize=256)
def house_edge(game: Game, bet: str = "17") -> HouseEdge | None:
    """None where there is no figure: Russian Poker, and a roulette bet that multipliers would change.

    `bet` is for roulette. A blackjack game with changed options takes a few seconds the first time.

    >>> round(house_edge(Roulette(name="roulette", title="Roulette"), "red").edge, 4)
    0.027
    """
    if isinstance(game, Roulette):
        return _roulette(game, bet)
    if isinstance(game, Blackjack):
        return _blackjack(game)
    if isinstance(game, Pontoon):
        return _pontoon(game)
    return _stud(game) if isinstance(game, CaribbeanStud) else None


def _roulette(game: Roulette, bet: str) -> HouseEdge | None:
    parsed = roulette.parse_bet(game, bet)
    if game.most_multiplied and any(position.kind == "straight" for position, _ in parsed.placings):
        return None
    exact = roulette.edge(game, bet)
    return HouseEdge(float(exact.edge), exact.sd, "exact", f"For a bet on {parsed.text}.")


def _blackjack(game: Blackjack) -> HouseEdge:
    edge, variance = _USUAL_BLACKJACK
    if game.main_game != Blackjack():
        worked = blackjack.edge(game.main_game)
        edge, variance = worked.edge, worked.variance
    return HouseEdge(edge, sqrt(variance), "computed", "With basic strategy from a fresh shoe.")


def _pontoon(game: Pontoon) -> HouseEdge:
    is_usual = game == replace(Pontoon(), name=game.name, title=game.title, decks=game.decks)
    figures = _USUAL_PONTOON if is_usual else edges.estimate(game)
    return HouseEdge(*figures, "estimated", "With the best play from an endless shoe.")


def _stud(game: CaribbeanStud) -> HouseEdge:
    edge, sd = stud.estimate(game)
    cap = " The cap on the payout is left out: it adds to the edge on large antes." * bool(game.payout_cap)
    if stud.has_usual_pay_table(game):
        note = "The edge is the published one, for the best play. The standard deviation is estimated."
        return HouseEdge(edge, sd, "published", note + cap)
    return HouseEdge(edge, sd, "estimated", f"The published edge, moved by what the house's odds pay.{cap}")
