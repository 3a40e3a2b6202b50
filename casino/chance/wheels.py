"""Testing a roulette wheel for bias, and its list of spins for signs that it was written down wrongly."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from casino.chance import wheel_odds
from casino.chance.wheel_odds import ALARM_AT, ARC_WIDTHS, Counts
from casino.rules.roulette.layout import WHEELS

POCKETS = {len(wheel): wheel for wheel in WHEELS.values()}
# Below five spins a pocket, chi-square's p-value is not to be trusted.
FEWEST_A_POCKET = 5
# About where a pocket at 1 in 28 is caught half the time.
FEW_SPINS = 7_500
UNUSUAL = 0.05
MOST_ODDS = 10**9
# Among 5 million fair spins, the same twelve come twice about once in 500,000 lists.
STRETCH = 12
RARE = 0.01
# Each spin as its pocket's place on the wheel, from 0.
Spins = NDArray[np.int64]


@dataclass(frozen=True)
class HotSpot:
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
        figures = {
            "spins": self.spins,
            "expected": round(self.expected, 1),
            "p_value": _rounded(self.p_value),
        }
        return {"pockets": _numbers(self.pockets), **figures}


@dataclass(frozen=True)
class Check:
    # In the order of the wheel.
    counts: dict[str, int]
    chi_square: float | None
    p_value: float | None
    hottest: HotSpot | None
    arc: HotSpot | None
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
            "p_value": None if self.p_value is None else _rounded(self.p_value),
            "biased": self.biased,
            "odds": _rounded(self.odds),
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
        doubts=tuple(_doubts(spins, wheel, ordered=given)),
    )


def unusual_count(spins: int, pockets: int) -> int:
    """The fewest spins at which the hottest pocket is no longer within chance."""
    above = np.arange(spins // pockets, spins // pockets + 10 + 5 * math.isqrt(spins // pockets))
    tails = scipy.special.bdtrc(np.minimum(above, spins), spins, 1 / pockets) * pockets
    return int(above[(tails < UNUSUAL).argmax()]) + 1


def _hottest(counts: Counts, widths: tuple[int, ...]) -> HotSpot:
    spins, pockets, found = int(counts.sum()), len(counts), []
    for width in widths:
        hits = wheel_odds.arc_counts(counts, width)
        start, most, share = int(hits.argmax()), int(hits.max()), width / pockets
        alone = float(scipy.special.bdtrc(most - 1, spins, share))
        hot = HotSpot(
            _arc(pockets, start, width), most, spins * share, min(1.0, alone * pockets * len(widths))
        )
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


def _rounded(figure: float) -> float:
    return float(f"{figure:.3g}")


def _doubts(spins: Spins, wheel: tuple[str, ...], *, ordered: Spins) -> list[str]:
    """Signs of bad data, which looks like bias. `ordered` are those of the spins whose order is known."""
    return [note for note in (_twice_running(ordered), _copied(ordered), _missing_zero(spins, wheel)) if note]


def too_alike(one: Counts, other: Counts) -> bool:
    """Whether two sets of counts agree more closely than different spins would, even on a biased wheel."""
    if min(one.sum(), other.sum()) < STRETCH:
        return False
    seen = np.array([one, other])[:, one + other > 0]
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / seen.sum()
    chi_square = ((seen - expected) ** 2 / expected).sum()
    return bool(scipy.special.chdtr(max(seen.shape[1] - 1, 1), chi_square) < RARE / 100)


def repeated(spins: Spins, *, among: Spins | None = None) -> NDArray[np.bool_]:
    """Which spins lie in a stretch that has come earlier in the list, or else in `among`."""
    stretches = _stretches(spins)
    if among is None:
        again = np.ones(len(stretches), dtype=bool)
        again[np.unique(stretches, return_index=True)[1]] = False
    else:
        again = np.isin(stretches, _stretches(among))
    marked = np.zeros(len(spins), dtype=bool)
    for offset in range(STRETCH):
        marked[offset : offset + len(again)] |= again
    return marked


def _stretches(spins: Spins) -> Spins:
    """Every run of twelve as one number. 38 to the twelfth power just fits in 64 bits."""
    packed = np.zeros(max(len(spins) - STRETCH + 1, 0), dtype=np.int64)
    for offset in range(STRETCH):
        packed = packed * 38 + spins[offset : offset + len(packed)]
    return packed


def _twice_running(spins: Spins) -> str:
    pairs = len(spins) - 1
    if pairs < 1:
        return ""
    # From the wheel's own counts, so that a heavy pocket is not taken for double entry.
    counts = np.bincount(spins)
    chance = float((counts * (counts - 1)).sum()) / (len(spins) * pairs)
    seen = int((spins[1:] == spins[:-1]).sum())
    said = f"The same number comes twice running {seen:,} times, where {pairs * chance:,.0f} would be usual."
    if seen and scipy.special.bdtrc(seen - 1, pairs, chance) < RARE:
        return f"{said} That suggests double entry{', or a sorted list' if seen > pairs / 2 else ''}."
    if scipy.special.bdtr(seen, pairs, chance) < RARE / 10:
        return f"{said} Whatever records the spins may be dropping repeats."
    return ""


def _copied(spins: Spins) -> str:
    marked = repeated(spins)
    if not marked.any():
        return ""
    return (
        f"{int(marked.sum()):,} spins, the first being spin {int(marked.argmax()) + 1:,}, repeat an earlier "
        f"stretch of {STRETCH} or more exactly. Part of the list has probably been entered twice."
    )


def _missing_zero(spins: Spins, wheel: tuple[str, ...]) -> str:
    if (1 - 1 / len(wheel)) ** len(spins) > RARE / 100:
        return ""
    if "00" in wheel and wheel.index("00") not in spins:
        return "00 never comes up. The wheel may have 37 pockets, or a spreadsheet has turned each 00 into 0."
    return "" if wheel.index("0") in spins else "0 never comes up. It may have been left out of the list."
