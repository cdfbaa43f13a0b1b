"""Statistics and tail probabilities for whole arrays of counts."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

Floats = NDArray[np.float64]

TAIL = 0.01  # the standard's level: a sequence with a smaller p-value counts as failing


def pearson(counts: NDArray[Any], expected: Floats | float) -> Floats:
    """Pearson's chi-square along the last axis. Its tail is too heavy when counts are small."""
    return np.asarray(np.sum((counts - expected) ** 2 / expected, axis=-1))


def likelihood_ratio(counts: NDArray[Any], expected: Floats | float) -> Floats:
    """The G statistic along the last axis. It has Pearson's limit, and allows for skew."""
    return np.asarray(2 * np.sum(special.kl_div(counts, expected), axis=-1))


def chi_square_tail(statistics: Floats, degrees_of_freedom: ArrayLike) -> Floats:
    freedom = np.asarray(degrees_of_freedom, np.float64)
    return special.chdtrc(freedom, np.maximum(statistics, 0))  # rounding can leave it below 0


def normal_tails(z: Floats) -> Floats:
    """Return the two-sided p-value of each standard normal score."""
    return 2 * special.ndtr(-np.abs(z))


def binomial_at_least(count: ArrayLike, trials: ArrayLike, chance: float) -> Floats:
    """Return the exact chance of `count` or more successes, for a count from 0 to `trials`."""
    successes, total = np.asarray(count, np.float64), np.asarray(trials, np.float64)
    tail = special.betainc(np.maximum(successes, 1), total - successes + 1, chance)
    return np.where(successes > 0, tail, 1.0)
