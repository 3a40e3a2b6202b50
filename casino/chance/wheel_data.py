"""Signs that a list of spins was written down wrongly. Bad data looks like bias, so it is ruled out first."""

import numpy as np
import scipy
from numpy.typing import NDArray

from casino.chance.wheel_odds import Counts

# Among 5 million fair spins, the same twelve come twice about once in 500,000 lists.
STRETCH = 12
RARE = 0.01

# Each spin as its pocket's place on the wheel, from 0.
Spins = NDArray[np.int64]


def doubts(spins: Spins, wheel: tuple[str, ...], *, ordered: Spins) -> list[str]:
    """`ordered` are those of the spins whose order is known."""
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
