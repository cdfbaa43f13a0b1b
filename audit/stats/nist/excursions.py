"""The bits as a random walk, cut into cycles that each end at a return to zero."""

import numpy as np
from numpy.typing import NDArray
from scipy import special

from audit.stats.nist.base import BitTest, Observed, Scores, furthest
from audit.stats.nist.sequences import Sequences
from audit.stats.nist.tails import (
    TAIL,
    Floats,
    binomial_at_least,
    chi_square_tail,
    likelihood_ratio,
    normal_tails,
    pearson,
)

_CYCLES_NEEDED = 500
_TOP_CLASS = 5
_NEAR_STATES = np.array([*range(-4, 0), *range(1, 5)])
_FAR_STATES = np.array([*range(-9, 0), *range(1, 10)])


class _ExcursionTest(BitTest):
    bits_needed = 1_000_000
    condition = (
        "The test needs a sequence in which the running total of ones minus zeros returns to zero "
        f"{_CYCLES_NEEDED} times. About 4 in 10 fair sequences of a million bits do not."
    )


class RandomExcursions(_ExcursionTest):
    """The random excursions test (section 2.14).

    A row holds, for each state, the cycles classed by their visits to it.
    """

    name = "RandomExcursions"
    labels = tuple(f"visits to {state:+} in each cycle" for state in _NEAR_STATES)

    def observe(self, sequences: Sequences) -> Observed:
        return np.stack([self._classes(walk) for walk in sequences.walks])

    def applies(self, observed: Observed) -> NDArray[np.bool]:
        return np.asarray(observed[:, 0].sum(axis=1) >= _CYCLES_NEEDED)

    def score(self, observed: Observed) -> Scores:
        expected = observed.sum(axis=2, keepdims=True) * _visit_chances()
        statistics = pearson(observed, expected)
        careful = likelihood_ratio(observed, expected)
        p_values = self.guarded(
            chi_square_tail(statistics, _TOP_CLASS), chi_square_tail(careful, _TOP_CLASS)
        )
        freedom = (_TOP_CLASS,) * len(_NEAR_STATES)
        return Scores(statistics, p_values, "chi-square", freedom, careful)

    def finding(self, row: Observed, column: int) -> str:
        counts = row[column]
        expected = counts.sum() * _visit_chances()[column]
        visits = furthest(counts, expected)
        return (
            f"{counts[visits]:,} of the running total's {counts.sum():,} excursions from zero make "
            f"{visits}{' or more' * (visits == _TOP_CLASS)} visits to {_NEAR_STATES[column]:+}, "
            f"where {expected[visits]:,.0f} would be expected"
        )

    @staticmethod
    def _classes(walk: NDArray[np.int32]) -> Observed:
        near = _within(walk, int(_NEAR_STATES[-1]))
        cycle, cycles = np.cumsum(near == 0), _count_cycles(near, walk)
        visits = (np.bincount(cycle[near == state], minlength=cycles) for state in _NEAR_STATES)
        return np.stack(
            [np.bincount(np.minimum(each, _TOP_CLASS), minlength=_TOP_CLASS + 1) for each in visits]
        )


class RandomExcursionsVariant(_ExcursionTest):
    """The random excursions variant test (section 2.15).

    A row holds the cycles, and then all the visits to each state.
    """

    name = "RandomExcursionsVariant"
    careful_method = "exact tails"
    labels = tuple(f"all visits to {state:+}" for state in _FAR_STATES)

    def observe(self, sequences: Sequences) -> Observed:
        return np.stack([self._visits(walk) for walk in sequences.walks])

    def applies(self, observed: Observed) -> NDArray[np.bool]:
        return observed[:, 0] >= _CYCLES_NEEDED

    def score(self, observed: Observed) -> Scores:
        cycles, visits = observed[:, :1], observed[:, 1:]
        z = (visits - cycles) / np.sqrt(cycles * (4 * np.abs(_FAR_STATES) - 2))
        standard = normal_tails(z)
        exact = standard.copy()
        for row, column in np.argwhere(standard < TAIL):  # it is slow, and is used only there
            exact[row, column] = _exact_tails(
                visits[row, column], cycles[row, 0], _FAR_STATES[column]
            )
        return Scores(z, self.guarded(standard, exact), "normal")

    def finding(self, row: Observed, column: int) -> str:
        return (
            f"the running total makes {row[1 + column]:,} visits to {_FAR_STATES[column]:+}, "
            f"where {row[0]:,} would be expected"
        )

    @staticmethod
    def _visits(walk: NDArray[np.int32]) -> Observed:
        reach = int(_FAR_STATES[-1])
        near = _within(walk, reach)
        visits = np.bincount(near + reach, minlength=2 * reach + 1)
        return np.append(_count_cycles(near, walk), visits[_FAR_STATES + reach])


def _within(walk: NDArray[np.int32], reach: int) -> NDArray[np.int32]:
    return walk[(walk >= -reach) & (walk <= reach)]


def _count_cycles(near: NDArray[np.int32], walk: NDArray[np.int32]) -> int:
    """Count the cycles. The standard closes the last one wherever the walk ends."""
    return int(np.count_nonzero(near == 0)) + bool(walk[-1])


def _visit_chances() -> Floats:
    """Section 3.14. A cycle reaches a state, or leaves it for good, with the same chance."""
    crossing = 1 / (2 * np.abs(_NEAR_STATES[:, None]))
    at_least = crossing * (1 - crossing) ** np.arange(_TOP_CLASS)  # 1 visit, 2 visits and so on
    return np.asarray(-np.diff(at_least, prepend=1, append=0))


def _exact_tails(visits: int, cycles: int, state: int) -> float:
    """Twice the smaller tail of the total visits, which is far from normal for distant states.

    The cycles that reach the state are binomial, and so are the visits that are a cycle's last.
    The total is at most `visits` if that many visits see off every cycle that arrived.
    """
    crossing = 1 / (2 * abs(state))
    arrivals = np.arange(cycles + 1)
    chances = np.exp(
        special.xlogy(arrivals, crossing)
        + special.xlog1py(cycles - arrivals, -crossing)
        - special.betaln(arrivals + 1, cycles - arrivals + 1)
    ) / (cycles + 1)
    if visits <= cycles:
        tails = binomial_at_least(arrivals[: visits + 1], visits, crossing)
    else:
        tails = binomial_at_least(visits - arrivals, visits - 1, 1 - crossing)
        tails[0] = 0  # with no arrival there is no visit
    return min(1.0, 2 * float(chances[: len(tails)] @ tails))
