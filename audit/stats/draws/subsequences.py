"""Subsequences: is every second, third... value fair too, as when several games share a generator?

For each stride the sequence is dealt out into that many subsequences, and each is given the serial
test on pairs. They share no values, so their chi-squares add up.
"""

from functools import cached_property

import numpy as np

from audit.stats.base import Measurement, Several
from audit.stats.methods.classes import Classes
from audit.stats.methods.counts import chi_square, furthest_off
from audit.stats.methods.groups import Bands
from audit.stats.methods.sequence import SequenceTest
from audit.stats.shape import Counts, Rows

# Twice each divides `BLOCK_UNIT`, so a subsequence keeps its phase from block to block.
STRIDES = (2, 3, 4, 5, 6, 10)
_BANDS = 4


class Subsequences(SequenceTest[Several]):
    """The serial test on pairs, applied to every second value, every third, and so on."""

    name = "subsequences"

    def rows_needed(self) -> int:
        return self._pairs.rows_needed() + 2 * max(STRIDES)  # the last lot may be incomplete

    def tally(self, rows: Rows) -> Several:
        return Several(tuple(self._count(rows, stride) for stride in STRIDES))

    def measure(self, tally: Several, sample: int) -> tuple[Measurement, ...]:
        return tuple(self._measure(counts, sample) for counts in tally.parts)

    def _count(self, rows: Rows, stride: int) -> Counts:
        """A line of counts for each subsequence."""
        lots, count = self._bands.of(self.sequence.tuples(rows, 2 * stride)), len(self._bands)
        cells = (np.arange(stride) * count + lots[:, :stride]) * count + lots[:, stride:]
        return np.bincount(cells.ravel(), minlength=stride * count**2).reshape(stride, -1)

    def _measure(self, counts: Counts, sample: int) -> Measurement:
        def describe(cell: int) -> str:
            phase, pair = divmod(cell, counts.shape[1])
            return f"starting from value {phase + 1}, {self._pairs.describe(pair)}"

        statistics, freedoms = zip(*map(self._pairs.likelihood_ratio, counts), strict=True)
        furthest = furthest_off(counts, counts[0].sum() * self._pairs.chances, describe)
        finding = (
            f"Taking one value in every {len(counts)} from {self.sequence.description} shows a "
            f"bias. {furthest}"
        )
        return chi_square(
            f"stride {len(counts)}", sample, sum(statistics), sum(freedoms), finding, "G"
        )

    @cached_property
    def _bands(self) -> Bands:
        return self.sequence.bands(_BANDS)

    @cached_property
    def _pairs(self) -> Classes:
        names, chances = self._bands.names(self.symbol_names), self._bands.chances
        labels = [f"{first}, then {second}" for first in names for second in names]
        per_row = self.sequence.per_row / (2 * max(STRIDES))
        return Classes("pairs", np.outer(chances, chances).ravel(), labels, per_row)
