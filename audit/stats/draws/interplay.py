"""Interplay correlation: are the values of one row related, wherever they stand in it?

Of places. Each two of the first places have a normal test of their correlation; the smallest
p-value is multiplied by the number of pairs.

Of values. How often each two values share a row, which sorting does not change. The table gives
the affinity part of `methods.pair_parts`.
"""

from functools import cached_property
from math import comb

import numpy as np

from audit.stats import derivation, tails
from audit.stats.base import Measurement, OutcomeTest
from audit.stats.derivation import Adjustment
from audit.stats.methods import pair_parts
from audit.stats.methods.counts import chi_square, furthest_off
from audit.stats.methods.groups import Bands, Groups, even_bands, finest_bands
from audit.stats.methods.neighbours import centred_values
from audit.stats.methods.pair_moments import Moments, Pool
from audit.stats.shape import Counts, Reals, Rows

MAX_PLACES = 64
_ONE_VALUE = "Each row holds only one value. The serial tests compare each value with the next."


class PlaceInterplay(OutcomeTest[Counts]):
    """Tests the correlation between the values in each two places of a row."""

    name = "interplay correlation of places"
    allows_weights = True

    def why_not_applicable(self) -> str | None:
        if self.shape.length == 1:
            return _ONE_VALUE
        if self.shape.is_sorted:
            return "The rows are sorted, so the order of drawing is lost."
        return (
            None
            if self._moments.varies
            else (
                "Every possible row of this kind has the same correlation, so there is nothing to "
                "test."
            )
        )

    def rows_needed(self) -> int:
        needed = tails.rows_for_normal(self._moments.skewness, terms_per_row=1)
        if self.shape.weights:
            return max(needed, tails.rows_for_rare_terms(self._moments.kurtosis, terms_per_row=1))
        return needed

    def tally(self, rows: Rows) -> Counts:
        return _products(centred_values(self._bands).take(self._bands.of(rows[:, :MAX_PLACES])))

    def measure(self, tally: Counts, sample: int) -> tuple[Measurement, ...]:
        firsts, seconds = np.triu_indices(len(tally), 1)
        totals, fair = tally[firsts, seconds], self._moments
        worst = int(np.abs(totals - sample * fair.mean).argmax())
        z = tails.z_score(int(totals[worst]), sample * fair.mean, sample * fair.variance)
        if_perfect = self._bands.chances @ centred_values(self._bands) ** 2
        finding = (
            f"Positions {firsts[worst] + 1} and {seconds[worst] + 1} have a correlation of "
            f"{totals[worst] / sample / if_perfect:.5f}, where {fair.mean / if_perfect:.5f} is "
            "expected."
        )
        tail = derivation.normal(z)
        return (Measurement.of("worst pair", sample, tail, finding, Adjustment(len(totals))),)

    @cached_property
    def _bands(self) -> Bands:
        return finest_bands(self.shape)

    @cached_property
    def _moments(self) -> Moments:
        values = centred_values(self._bands)
        pool = Pool(self._bands.chances, self.shape.pool)
        return pool.moments(np.outer(values, values), terms=1, chains=0)


class ValueInterplay(OutcomeTest[Counts]):
    """Tests how often each two values share a row."""

    name = "interplay correlation of values"

    def why_not_applicable(self) -> str | None:
        if self.shape.length == 1:
            return _ONE_VALUE
        if self._left_out < 2:
            return (
                "Each row holds all the values, or all but one, so the rows share almost all their "
                "pairs."
            )
        if self._count < pair_parts.MIN_GROUPS:
            return "The test needs at least four different values."
        return None

    def rows_needed(self) -> int:
        # If most of the pool is dealt, the rare events are the pairs left out.
        pairs = comb(min(self.shape.length, self._left_out), 2)
        return tails.rows_for_chi_square(2 * pairs * float(self._pool.pair_chances()[0, 1]))

    def tally(self, rows: Rows) -> Counts:
        count = len(self._groups)
        cells = self._groups.of(rows) + count * np.arange(len(rows))[:, None]
        held = np.bincount(cells.ravel(), minlength=len(rows) * count).reshape(-1, count)
        return _products(held[:, : self._count].astype(np.float64))

    def measure(self, tally: Counts, sample: int) -> tuple[Measurement, ...]:
        length, count = self.shape.length, self._count
        part, pairs = pair_parts.affinity(count), comb(length, 2)
        # The score is symmetric, so any two pairs that share a place are a chain.
        direction = part.unit_direction(len(self._groups))
        per_pair = self._pool.moments(direction, pairs, chains=pairs * (length - 2)).variance
        # The table holds each pair twice.
        statistic = part.squared_length(tally / 2) / (sample * pairs * per_pair)

        expected = np.triu(2 * sample * pairs * self._pool.pair_chances()[:count, :count], 1)
        finding = (
            "Some pairs of values are drawn together too often or too seldom. "
            f"{furthest_off(tally, expected, self._describe)}"
        )
        return (chi_square("overall", sample, statistic, part.freedom, finding),)

    def _describe(self, cell: int) -> str:
        first, second = (self._groups.name(g, self.symbol_names) for g in divmod(cell, self._count))
        return f"{first} is drawn with {second}"

    @property
    def _left_out(self) -> int:
        """How many cards of the pool a row lacks; with replacement, enough not to matter."""
        return self.shape.length if self.shape.pool is None else self.shape.pool - self.shape.length

    @cached_property
    def _count(self) -> int:
        return len(finest_bands(self.shape))

    @cached_property
    def _groups(self) -> Groups:
        return pair_parts.equal_groups(self.shape.symbols, self._count, even_bands)

    @property
    def _pool(self) -> Pool:
        return Pool(self._groups.chances, self.shape.pool)


def _products(columns: Reals) -> Counts:
    """Each column times each, summed. They are whole numbers far below 2^53, so this is exact."""
    return np.asarray(columns.T @ columns, np.int64)
