"""Testing a roulette wheel for bias."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from casino.chance import wheel_data, wheel_odds
from casino.chance.wheel_data import Spins
from casino.chance.wheel_odds import ALARM_AT, ARC_WIDTHS, Counts
from casino.rules.roulette.layout import WHEELS

POCKETS = {len(wheel): wheel for wheel in WHEELS.values()}
# Below five spins a pocket, chi-square's p-value is not to be trusted.
FEWEST_A_POCKET = 5
# About where a pocket at 1 in 28 is caught half the time.
FEW_SPINS = 7_500
UNUSUAL = 0.05
MOST_ODDS = 10**9


@dataclass(frozen=True)
class Hot:
    """The pocket, or arc of pockets, that stands out most. Its p-value allows for all that were looked at."""

    pockets: tuple[str, ...]
    spins: int
    expected: float
    p_value: float

    @property
    def name(self) -> str:
        return ", ".join(self.pockets)

    @property
    def within_chance(self) -> bool:
        return self.p_value >= UNUSUAL

    def as_json(self) -> dict[str, Any]:
        figures = {"spins": self.spins, "expected": round(self.expected, 1), "p_value": _short(self.p_value)}
        return {"pockets": _numbers(self.pockets), **figures}


@dataclass(frozen=True)
class Check:
    # In the order of the wheel.
    counts: dict[str, int]
    chi_square: float | None
    p_value: float | None
    hottest: Hot | None
    arc: Hot | None
    # For bias against fairness, up to `MOST_ODDS`.
    odds: float
    suspects: tuple[str, ...]
    doubts: tuple[str, ...]

    @property
    def spins(self) -> int:
        return sum(self.counts.values())

    @property
    def biased(self) -> bool:
        return self.odds >= ALARM_AT

    @property
    def odds_text(self) -> str:
        side = min(max(self.odds, 1 / max(self.odds, 1 / MOST_ODDS)), MOST_ODDS)
        figure = f"{side:,.0f}" if side >= 10 else f"{side:.2g}"
        text = f"{figure} to 1" if self.odds >= 1 else f"1 to {figure}"
        return f"beyond {text}" if side > MOST_ODDS - 1 else text

    @property
    def verdict(self) -> str:
        seen = f"{self.spins:,} spin{'s' * (self.spins != 1)}"
        if self.biased:
            then = "Check the data first, then the wheel" if self.doubts else "Have the wheel examined"
            return f"The {seen} do not fit a fair wheel, favouring {', '.join(self.suspects)}. {then}."
        if self.spins < FEW_SPINS:
            return f"No alarm, but after {seen} only a gross bias would show."
        return f"No alarm: {seen} fit a fair wheel."

    def as_json(self) -> dict[str, Any]:
        return {
            "spins": self.spins,
            "pockets": len(self.counts),
            "chi_square": None if self.chi_square is None else round(self.chi_square, 2),
            "p_value": None if self.p_value is None else _short(self.p_value),
            "biased": self.biased,
            "odds": _short(self.odds),
            "suspects": _numbers(self.suspects),
            "verdict": self.verdict,
            "hottest": self.hottest and self.hottest.as_json(),
            "arc": self.arc and self.arc.as_json(),
            "counts": self.counts,
            "notes": list(self.doubts),
        }


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def places(numbers: Iterable[str], pockets: int) -> Spins:
    place = {pocket: at for at, pocket in enumerate(POCKETS[pockets])}
    return np.fromiter(map(place.__getitem__, numbers), dtype=np.int64)


def counts_of(numbers: Iterable[str], pockets: int) -> Counts:
    return np.bincount(places(numbers, pockets), minlength=pockets)


def check(numbers: Iterable[str], pockets: int = 37, *, tallied: Iterable[str] = ()) -> Check:
    """`numbers` are winning numbers as text, in the order spun. `tallied` are more, in no known order."""
    wheel, given = POCKETS[pockets], places(numbers, pockets)
    spins = np.concatenate([given, places(tallied, pockets)])
    counts, expected = np.bincount(spins, minlength=pockets), len(spins) / pockets
    chi_square = float(((counts - expected) ** 2).sum() / expected) if len(spins) else None
    odds = min(math.exp(min(float(wheel_odds.log_odds(counts)), 100)), MOST_ODDS)
    return Check(
        counts=dict(zip(wheel, counts.tolist(), strict=True)),
        chi_square=chi_square,
        p_value=float(scipy.special.chdtrc(pockets - 1, chi_square)) if expected >= FEWEST_A_POCKET else None,
        hottest=_hottest(counts, (1,)) if len(spins) else None,
        arc=_hottest(counts, ARC_WIDTHS) if len(spins) else None,
        odds=odds,
        suspects=_suspects(counts) if odds >= ALARM_AT else (),
        doubts=tuple(wheel_data.doubts(spins, wheel, ordered=given)),
    )


def unusual_count(spins: int, pockets: int) -> int:
    """The fewest spins at which the hottest pocket is no longer within chance."""
    above = np.arange(spins // pockets, spins // pockets + 10 + 5 * math.isqrt(spins // pockets))
    tails = scipy.special.bdtrc(np.minimum(above, spins), spins, 1 / pockets) * pockets
    return int(above[(tails < UNUSUAL).argmax()]) + 1


def _hottest(counts: Counts, widths: tuple[int, ...]) -> Hot:
    spins, pockets, found = int(counts.sum()), len(counts), []
    for width in widths:
        hits = wheel_odds.arc_counts(counts, width)
        start, most, share = int(hits.argmax()), int(hits.max()), width / pockets
        alone = float(scipy.special.bdtrc(most - 1, spins, share))
        hot = Hot(_arc(pockets, start, width), most, spins * share, min(1.0, alone * pockets * len(widths)))
        # Far enough out every p-value is 0, and the distance in standard deviations decides.
        found.append((alone, -(most - hot.expected) / math.sqrt(share * (1 - share)), hot))
    return min(found, key=lambda each: each[:2])[2]


def _suspects(counts: Counts) -> tuple[str, ...]:
    """The arc, where one explains the counts best, and every pocket that would sound the alarm by itself."""
    wheel = POCKETS[len(counts)]
    pockets, arcs = wheel_odds.heavy_pockets(counts), wheel_odds.heavy_arcs(counts)
    alone = [wheel[at] for at in np.argsort(-pockets) if pockets[at] >= math.log(ALARM_AT * len(wheel))]
    if arcs.max() > pockets.max():
        width, start = np.unravel_index(arcs.argmax(), arcs.shape)
        return tuple(dict.fromkeys([*_arc(len(wheel), int(start), ARC_WIDTHS[width]), *alone]))
    return tuple(alone or [wheel[int(pockets.argmax())]])


def _arc(pockets: int, start: int, width: int) -> tuple[str, ...]:
    return (POCKETS[pockets] * 2)[start : start + width]


def _numbers(pockets: Iterable[str]) -> list[int | str]:
    return [pocket if pocket == "00" else int(pocket) for pocket in pockets]


def _short(figure: float) -> float:
    return float(f"{figure:.3g}")
