"""The house's edge on a bet, worked out exactly from every way that a round can end."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt

from casino.rules.roulette.bets import Bet, wheel
from casino.rules.roulette.game import Roulette
from casino.rules.roulette.outcome import Outcome
from casino.rules.roulette.pricing import odds_on
from casino.rules.roulette.reading import parse_bet
from casino.rules.roulette.spread import Spread


@dataclass(frozen=True, slots=True)
class Edge:
    """For each unit staked: what the house expects to keep, and the variance of one round's result."""

    edge: Fraction
    variance: Fraction

    @property
    def sd(self) -> float:
        return sqrt(self.variance)


@dataclass(frozen=True, slots=True)
class UltraReturn:
    """The share of a straight's stake that comes back, and whether that is above the game's maximum."""

    rate: Fraction
    above_maximum: bool


def edge(game: Roulette, bet: str = "17", spread: Spread | None = None) -> Edge:
    """Without a `spread`, a game with multipliers is taken at its base odds, as if none came up."""
    if spread and not game.most_multiplied:
        raise ValueError(f"{game.title} has no multipliers, so a spread of them does not apply.")
    ends = list(_ends(game, parse_bet(game, bet), spread))
    mean = sum((chance * gain for chance, gain in ends), Fraction(0))
    return Edge(-mean, sum((chance * (gain - mean) ** 2 for chance, gain in ends), Fraction(0)))


def ultra_return(game: Roulette, spread: Spread) -> UltraReturn:
    rate = 1 - edge(game, "17", spread).edge
    return UltraReturn(rate, rate > game.maximum_return)


def _ends(game: Roulette, bet: Bet, spread: Spread | None) -> Iterator[tuple[Fraction, Fraction]]:
    """Each end of a round as its chance and the gain on a stake of one."""
    pockets = wheel(game)
    chance = Fraction(1, len(pockets))
    straights = {position.text: count for position, count in bet.placings if position.kind == "straight"}
    for pocket in pockets:
        gain = sum(count * odds_on(game, position, Outcome(pocket)) for position, count in bet.placings)
        multiplied = Fraction(0)
        if spread and pocket in straights:
            multiplied = spread.numbers * chance
            for multiplier, share in spread.shares:
                extra = straights[pocket] * (multiplier - 1 - game.straight)
                yield chance * multiplied * share, (gain + extra) / bet.pieces
        yield chance * (1 - multiplied), Fraction(gain, bet.pieces)
