"""The roulette games, as data that a house can copy and change."""

from dataclasses import dataclass, replace
from fractions import Fraction

from casino.registry import Registry
from casino.rules.roulette.layout import KINDS, Kind

MAX_ODDS = 100_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Roulette:
    """Odds are to 1. `most_multiplied` is how many numbers may carry a multiplier in a round: 0 for none."""

    name: str
    title: str
    straight: int = 35
    split: int = 17
    street: int = 11
    corner: int = 8
    top_line: int = 6
    six_line: int = 5
    dozen: int = 2
    column: int = 2
    even_chance: int = 1
    double_zero: bool = False
    drawn_from_cards: bool = False
    zero_takes_half: bool = False
    announced_bets: bool = True
    shared_bets_are_no_bets: bool = False
    most_multiplied: int = 0
    lowest_multiplier: int = 50
    highest_multiplier: int = 1000
    maximum_return: Fraction = Fraction(973, 1000)
    revolutions: int = 3
    no_spin_causes: tuple[str, ...] = ()
    other_titles: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.name.strip() or not self.title.strip():
            raise ValueError("A game needs a name and a title.")
        for kind in KINDS:
            if not 1 <= self.odds(kind) <= MAX_ODDS:
                raise ValueError(f"The odds of the {kind} must be from 1 to {MAX_ODDS:,}.")
        if self.double_zero and self.announced_bets:
            raise ValueError("Announced bets follow the single-zero wheel. Turn them off for a double zero.")
        if not 0 <= self.most_multiplied <= 37:
            raise ValueError("From 0 to 37 numbers can carry a multiplier.")
        if not 2 <= self.lowest_multiplier <= self.highest_multiplier <= MAX_ODDS:
            raise ValueError(f"Multipliers must lie from 2 to {MAX_ODDS:,}, with the lowest first.")
        if not 0 < self.maximum_return <= 1:
            raise ValueError("The maximum return is a share of the stake, above 0 and at most 1, like 0.973.")
        if not 0 <= self.revolutions <= 100:
            raise ValueError("A valid spin needs from 0 to 100 revolutions.")

    def __hash__(self) -> int:
        # A game is part of every cache key, and hashing all its fields would cost more than settling a bet.
        return hash(self.name)

    def odds(self, kind: Kind) -> int:
        odds: int = getattr(self, kind.replace(" ", "_"))
        return odds


_ANY_WHEEL = (
    "the ball leaves the wheel",
    "ball and wheel turn the same way",
    "the wheel stops before the ball drops",
)
_HANGS = "the ball hangs on the rim for more than 3 revolutions"
_OBJECT = "something falls into the wheel"

_ROULETTE = Roulette(
    name="roulette", title="Roulette", no_spin_causes=(*_ANY_WHEEL, _HANGS, _OBJECT, "the lights fail")
)
_LIVE = Roulette(
    name="live-roulette",
    title="Live Roulette",
    revolutions=4,
    no_spin_causes=(*_ANY_WHEEL, _HANGS, _OBJECT, "the ball or the wheel is sent the wrong way"),
    other_titles=(
        "Auto Roulette",
        "Cumbia Roulette",
        "Diamond Roulette",
        "Namaste Roulette",
        "Prestige Auto Roulette",
        "Prestige Roulette",
        "Roulette Gold",
        "Roulette Gold 1",
        "Roulette Gold 2",
        "Roulette Gold 3",
        "Speed Auto Roulette",
        "Speed Roulette",
        "Turkish Roulette",
    ),
)
_ULTRA = Roulette(
    name="ultra-roulette",
    title="Ultra Roulette",
    straight=30,
    most_multiplied=5,
    revolutions=5,
    no_spin_causes=(*_ANY_WHEEL, "the ball rides the rim and finds no pocket", "the ball or wheel is faulty"),
)
_CARDS = Roulette(
    name="card-roulette",
    title="Card Roulette",
    double_zero=True,
    drawn_from_cards=True,
    announced_bets=False,
    revolutions=0,
)
_HALF = replace(_ROULETTE, name="roulette-half", title="Roulette, half back on zero", zero_takes_half=True)

GAMES = Registry((game.name, game) for game in (_ROULETTE, _HALF, _LIVE, _ULTRA, _CARDS))
