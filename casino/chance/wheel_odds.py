"""How much better some bias explains a wheel's counts than fairness does.

Each of the three families below is an average of likelihood ratios with weights fixed in advance. On a fair
wheel their average is therefore a martingale that starts at 1, and by Ville's inequality it ever reaches
`ALARM_AT` on at most one wheel in `ALARM_AT`, however often it is looked at.

Counts are in the order of the wheel, along the last axis. Every answer is a natural logarithm.
"""

import numpy as np
import scipy
from numpy.typing import NDArray

ALARM_AT = 100
# Every pocket a little uneven: about 7% either way.
PRIOR_SPINS_A_POCKET = 200
# How many times its fair share a heavy pocket, or a heavy arc, may come up.
POCKET_WEIGHTS = (1.1, 1.2, 1.35, 1.6, 2.0, 3.0, 6.0)
ARC_WEIGHTS = (1.05, 1.1, 1.2, 1.4, 1.8)
ARC_WIDTHS = (3, 5, 7, 9, 13, 18)

Counts = NDArray[np.int64]
Logs = NDArray[np.float64]


def log_odds(counts: Counts) -> Logs:
    heavy = [_log_mean(heavy_pockets(counts)), _log_mean(_log_mean(heavy_arcs(counts)))]
    return _log_mean(np.stack([uneven(counts), *heavy], axis=-1))


def uneven(counts: Counts) -> Logs:
    pockets, spins, prior = counts.shape[-1], counts.sum(axis=-1), PRIOR_SPINS_A_POCKET
    each = (scipy.special.gammaln(prior + counts) - scipy.special.gammaln(prior)).sum(axis=-1)
    return np.asarray(
        scipy.special.gammaln(pockets * prior)
        - scipy.special.gammaln(pockets * prior + spins)
        + each
        + spins * np.log(pockets)
    )


def heavy_pockets(counts: Counts) -> Logs:
    """For each pocket."""
    return _heavy(counts, counts, 1, POCKET_WEIGHTS)


def heavy_arcs(counts: Counts) -> Logs:
    """For each of `ARC_WIDTHS`, and then each pocket that the arc starts at."""
    return np.stack([_heavy(counts, arc_counts(counts, w), w, ARC_WEIGHTS) for w in ARC_WIDTHS], axis=-2)


def arc_counts(counts: Counts, width: int) -> Counts:
    """The spins in the arc that starts at each pocket."""
    running = np.concatenate([counts, counts[..., :width]], axis=-1).cumsum(axis=-1)
    ending: Counts = running[..., width:] - running[..., :-width]
    return np.roll(ending, 1, axis=-1)


def _heavy(counts: Counts, hits: Counts, width: int, weights: tuple[float, ...]) -> Logs:
    share, weight = width / counts.shape[-1], np.array(weights)
    misses = counts.sum(axis=-1, keepdims=True) - hits
    lighter = np.log((1 - weight * share) / (1 - share))
    return _log_mean(hits[..., None] * np.log(weight) + misses[..., None] * lighter)


def _log_mean(logs: Logs) -> Logs:
    top = logs.max(axis=-1)
    return np.asarray(top + np.log(np.exp(logs - top[..., None]).mean(axis=-1)))
