"""Tail probabilities, and how much data the approximate ones need.

P-values are judged near 0.0001, where the textbook rule of five to a cell is too lax.
"""

from math import ceil, copysign, sqrt

from scipy import special

MIN_TRIALS = 500
_MIN_EXPECTED_COUNT = 10
_MAX_SKEWNESS = 0.05
_MAX_KURTOSIS = 0.02


def chi_square_tail(statistic: float, degrees_of_freedom: int) -> float:
    return float(special.chdtrc(degrees_of_freedom, statistic))


def rows_for_chi_square(rarest_count_per_row: float, trials_per_row: int = 1) -> int:
    """Return the fewest rows for which a chi-square's far tail can be trusted."""
    return max(
        rows_to_reach(MIN_TRIALS, trials_per_row),
        rows_to_reach(_MIN_EXPECTED_COUNT, rarest_count_per_row),
    )


def z_score(total: int, mean: float, variance: float) -> float:
    """Standard deviations from the mean, less half a step because the total is a whole number."""
    return copysign(max(abs(total - mean) - 0.5, 0), total - mean) / sqrt(variance)


def normal_tails(z: float) -> float:
    """Return the two-sided p-value of a standard normal score."""
    return float(2 * special.ndtr(-abs(z)))


def rows_for_normal(term_skewness: float, terms_per_row: int, trials_per_row: int = 1) -> int:
    """Return the fewest rows for which a total is close enough to normal.

    The skewness of a total falls as the root of the number of its terms.
    """
    return max(
        rows_to_reach(MIN_TRIALS, trials_per_row),
        rows_to_reach((term_skewness / _MAX_SKEWNESS) ** 2, terms_per_row),
    )


def rows_for_rare_terms(term_kurtosis: float, terms_per_row: int) -> int:
    """Return the fewest rows for a normal total, if a few rare terms give most of its variance.

    Weights can do that with no skewness at all. Kurtosis falls as the number of terms.
    """
    return rows_to_reach(term_kurtosis / _MAX_KURTOSIS, terms_per_row)


def binomial_tails(count: int, trials: int, chance: float) -> float:
    """Return the two-sided p-value of a binomial count: twice its smaller exact tail."""
    at_most = special.betaincc(count + 1, trials - count, chance) if count < trials else 1
    return min(1.0, 2 * float(at_most), 2 * binomial_upper_tail(count, trials, chance))


def binomial_upper_tail(count: int, trials: int, chance: float) -> float:
    """The chance of at least `count`, exactly."""
    return float(special.betainc(count, trials - count + 1, chance)) if count > 0 else 1.0


def poisson_tail(count: int, mean: float) -> float:
    """The chance of at least `count`, exactly."""
    return float(special.gammainc(count, mean)) if count > 0 else 1.0


def poisson_lower_tail(count: int, mean: float) -> float:
    """The chance of at most `count`, exactly."""
    return float(special.gammaincc(count + 1, mean))


def rows_to_reach(total: float, per_row: float) -> int:
    """Return how many rows give `total`, if each gives `per_row`."""
    # Rounding first keeps 520.0000000001 from becoming 521.
    return ceil(round(total / per_row, 6))
