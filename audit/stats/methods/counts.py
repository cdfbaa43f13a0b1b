"""Measurements made of counts, and the words for them."""

from collections.abc import Callable

import numpy as np
from scipy.special import rel_entr

from audit.stats import tails
from audit.stats.base import Measurement
from audit.stats.shape import Counts, Reals


def chi_square(name: str, sample: int, statistic: float, freedom: int, finding: str) -> Measurement:
    """Return the measurement of a chi-square statistic, with its p-value."""
    p_value = tails.chi_square_tail(statistic, freedom)
    return Measurement(name, sample, statistic, "chi-square", freedom, p_value, finding)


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
    p_value, _, worst = min(
        (tails.binomial_tails(int(hits[at]), int(tries[at]), float(chance[at])), -surprise[at], at)
        for at in candidates
    )
    return Measurement(
        name=name,
        sample=sample,
        statistic=int(hits[worst]),
        distribution="binomial",
        degrees_of_freedom=None,
        p_value=min(1.0, p_value * hits.size),
        finding=f"{describe(worst)} {how_often(hits[worst], expected[worst])}.",
    )


def furthest_off(counts: Counts, expected: Reals, describe: Callable[[int], str]) -> str:
    """Words for the count that adds most to Pearson's sum."""
    hits, due = (array.ravel() for array in np.broadcast_arrays(counts, expected))
    distances = np.divide((hits - due) ** 2, due, out=np.zeros(due.shape), where=due > 0)
    worst = int(distances.argmax())
    return f"Furthest off: {describe(worst)} {how_often(hits[worst], due[worst])}."


def how_often(count: int, expected: float) -> str:
    """Return words that compare a count with its expected value."""
    if expected < 1:
        return f"{count:,} time{'' if count == 1 else 's'}, where chance gives {expected:.2g}"
    ratio = count / expected
    decimals = 4 if abs(ratio - 1) < 0.02 else 2
    return (
        f"{ratio:.{decimals}f}x as often as it should be ({count:,} times against {expected:,.0f})"
    )
