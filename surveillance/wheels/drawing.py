"""A wheel seen from above, with a bar out of each pocket for its spins."""

import math
from dataclasses import dataclass

from casino.chance.wheels import Check, unusual_count
from casino.rules.roulette.layout import colour

# Radii. A bar runs from FAIR, outward for a pocket above its share and inward for one below.
HUB, RIM, FLOOR, FAIR, CEILING = 96, 122, 125, 158, 196


@dataclass(frozen=True)
class Pocket:
    number: str
    colour: str
    spins: int
    marked: bool
    # SVG attributes, as text so that no locale changes their decimal points.
    turn: str
    bar: str
    hot: bool


@dataclass(frozen=True)
class Drawing:
    pockets: list[Pocket]
    wedge: str
    expected: float
    # The count, and its radius, that the hottest pocket of a fair wheel seldom reaches.
    unusual: int
    unusual_radius: str


def draw(check: Check) -> Drawing:
    step, expected = 360 / len(check.counts), check.spins / len(check.counts)
    unusual = unusual_count(check.spins, len(check.counts))
    widest = max(1.15 * (unusual - expected), *(abs(count - expected) for count in check.counts.values()))

    def radius(count: float) -> float:
        return FAIR + (count - expected) / widest * (CEILING - FAIR if count > expected else FAIR - FLOOR)

    pockets = [
        Pocket(
            number=number,
            colour=colour(number),
            spins=count,
            marked=number in check.suspects,
            turn=f"rotate({at * step:.2f})",
            bar=_wedge(min(FAIR, radius(count)), max(FAIR, radius(count)), step * 0.72),
            hot=count > expected,
        )
        for at, (number, count) in enumerate(check.counts.items())
    ]
    return Drawing(pockets, _wedge(HUB, RIM, step), expected, unusual, f"{radius(unusual):.1f}")


def _wedge(inner: float, outer: float, degrees: float) -> str:
    """Pointing straight up."""
    across, up = math.sin(math.radians(degrees / 2)), math.cos(math.radians(degrees / 2))
    corners = ((-1, inner), (-1, outer), (1, outer), (1, inner))
    return " ".join(f"{side * radius * across:.1f},{-radius * up:.1f}" for side, radius in corners)
