"""The tail of a sum of independent draws from a known distribution, however lopsided.

For any t, the chance of a sum at least as far out as s is at most exp(n K(t) - t s), where K is
the logarithm of the mean of exp(t X). That is Chernoff's bound; the best t is searched for.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from math import exp, log, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

_HALVINGS = 80
_DESIGN_LEVEL = 3e-4  # about one test's share of a 1% risk
_TILTS = 2 ** np.arange(-24, 16, 0.25)  # in units of 1 / the sum's standard deviation


def sum_tail_bound(chances: Mapping[Fraction, Fraction], draws: int, total: Fraction) -> float:
    """An upper bound on the chance of a sum as far from its mean as `total`, on that side."""
    mean = sum(value * chance for value, chance in chances.items())
    side = 1 if total >= draws * mean else -1
    # Each value as its excess over the observed mean, so that the tail is "sum >= 0".
    excess = np.array([float(side * (value - total / draws)) for value in chances])
    weights = np.array([float(chance) for chance in chances.values()])
    if excess.max() <= 0:
        return float(weights[excess == 0].sum() ** draws)

    def is_past_the_best(t: float) -> bool:
        return bool((weights * excess) @ np.exp(t * (excess - excess.max())) > 0)

    low, high = 0.0, 1 / np.abs(excess).max()
    while not is_past_the_best(high):
        high *= 2
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (low, middle) if is_past_the_best(middle) else (middle, high)
    return min(1.0, float(np.exp(draws * logsumexp(low * excess, b=weights))))


class RunningSum:
    """A test of a sum of draws from several distributions, where earlier draws decide on later.

    Take t times the sum, less K(t) of each draw's own distribution. Its exponential is a
    martingale with a mean of 1, so by Markov's inequality it reaches 1/p with a chance of at most
    p. That holds only if t is chosen without seeing the draws. So each side gets the t that would
    make Chernoff's bound best at `_DESIGN_LEVEL` for the expected numbers of draws.
    """

    def __init__(
        self, chances: Sequence[Mapping[Fraction, Fraction]], draws_a_round: Sequence[Fraction]
    ) -> None:
        self._means = [sum(value * p for value, p in each.items()) for each in chances]
        self._excesses = [
            np.array([float(value - mean) for value in each])
            for each, mean in zip(chances, self._means, strict=True)
        ]
        self._weights = [np.array([*map(float, each.values())]) for each in chances]
        self._draws_a_round = np.array([*map(float, draws_a_round)])
        self._tilts = cache(self._best_tilts)

    def p_value(self, rounds: int, draws: Sequence[int], total: Fraction) -> float:
        """Return the two-sided p-value of this total, of so many draws from each distribution."""
        gap = float(total - sum(n * mean for n, mean in zip(draws, self._means, strict=True)))
        evidence = max(
            (t * gap - self._cumulants(t) @ draws for t in self._tilts(rounds)), default=0
        )
        return min(1.0, 2 * exp(-max(evidence, 0)))

    def _best_tilts(self, rounds: int) -> list[float]:
        draws = rounds * self._draws_a_round
        variances = [w @ x**2 for x, w in zip(self._excesses, self._weights, strict=True)]
        if not (deviation := sqrt(draws @ variances)):
            return []

        def gap_that_fails(t: float) -> float:
            return float(self._cumulants(t) @ draws - log(_DESIGN_LEVEL / 2)) / abs(t)

        return [min(side * _TILTS / deviation, key=gap_that_fails) for side in (-1, 1)]

    def _cumulants(self, t: float) -> NDArray[np.float64]:
        pairs = zip(self._excesses, self._weights, strict=True)
        return np.array([logsumexp(t * excess, b=weights) for excess, weights in pairs])
