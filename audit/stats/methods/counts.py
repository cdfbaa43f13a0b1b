"""Measurements made of counts, and the words for them."""

from collections.abc import Callable

import numpy as np
from scipy.special import rel_entr

from audit.stats import derivation
from audit.stats.base import Measurement
from audit.stats.derivation import Adjustment, Kind
from audit.stats.shape import Counts, Reals
from engine.words import counted


def chi_square(
    name: str, sample: int, statistic: float, freedom: int, finding: str, kind: Kind = "chi-square"
) -> Measurement:
    """Return the measurement of a statistic that is distributed as chi-square."""
    return Measurement.of(name, sample, derivation.chi_square(statistic, freedom, kind), finding)


def worst_count(
    name: str,
    sample: int,
    counts: Counts,
    trials: Counts | int,
    chances: Reals | float,
    describe: Callable[[int], str],
) -> Measurement:
    """The least likely of some binomial counts, with its p-value multiplied by their number.

    That holds however they depend on one another. `describe` is given the count's flat index.
    """
    hits, tries, chance = (array.ravel() for array in np.broadcast_arrays(counts, trials, chances))
    expected = tries * chance
    surprise = rel_entr(hits, expected) + rel_entr(tries - hits, tries - expected)
    is_high = hits > expected
    candidates = {int(np.where(side, surprise, -1).argmax()) for side in (is_high, ~is_high)}
    tail_at = {
        at: derivation.binomial(int(hits[at]), int(tries[at]), float(chance[at]))
        for at in candidates
    }
    worst = min(candidates, key=lambda at: (tail_at[at].p_value, -surprise[at], at))
    finding = f"{describe(worst)} {how_often(hits[worst], expected[worst])}."
    return Measurement.of(name, sample, tail_at[worst], finding, Adjustment(hits.size))


def furthest_off(counts: Counts, expected: Reals, describe: Callable[[int], str]) -> str:
    """Words for the count that adds most to Pearson's sum."""
    hits, due = (array.ravel() for array in np.broadcast_arrays(counts, expected))
    distances = np.divide((hits - due) ** 2, due, out=np.zeros(due.shape), where=due > 0)
    worst = int(distances.argmax())
    return f"The most unusual count: {describe(worst)} {how_often(hits[worst], due[worst])}."


def how_often(count: int, expected: float) -> str:
    """Return words that compare a count with its expected value."""
    if expected < 1:
        return f"{counted(count, 'time')}, where {expected:.2g} would be expected"
    ratio = count / expected
    decimals = 4 if abs(ratio - 1) < 0.02 else 2
    return (
        f"{ratio:.{decimals}f}x as often as it should be ({count:,} times, where {expected:,.0f} "
        "would be expected)"
    )
