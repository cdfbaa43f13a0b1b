"""Kolmogorov-Smirnov: does the sequence lean towards low or high values?

The statistic is the widest gap between the observed and the fair cumulative shares, taken at the
edges of fine bands. The p-value is Massart's bound, 2 exp(-2 n D^2), which holds for any n and for
whole numbers, where it errs upwards.
"""

from functools import cached_property
from math import exp

import numpy as np

from audit.stats import tails
from audit.stats.base import Measurement
from audit.stats.derivation import Tail
from audit.stats.methods.groups import Bands
from audit.stats.methods.sequence import SequenceTest
from audit.stats.shape import MAX_UNGROUPED, Counts, Rows


class KolmogorovSmirnov(SequenceTest[Counts]):
    """Tests the widest gap between the observed and the fair cumulative shares."""

    name = "Kolmogorov-Smirnov"
    reads_across_rows = False

    def rows_needed(self) -> int:
        return tails.rows_to_reach(tails.MIN_TRIALS, self.sequence.per_row)

    def tally(self, rows: Rows) -> Counts:
        return np.bincount(self._bands.of(self.sequence.values(rows)), minlength=len(self._bands))

    def measure(self, tally: Counts, sample: int) -> tuple[Measurement, ...]:
        values = int(tally.sum())
        observed, fair = tally.cumsum() / values, self._bands.chances.cumsum()
        band = int(np.abs(observed - fair).argmax())
        distance = float(abs(observed[band] - fair[band]))
        finding = (
            f"In {self.sequence.description}, {observed[band]:.3%} of the values are "
            f"{self.symbol_names[int(self._bands.edges[band + 1]) - 1]} or lower, where "
            f"{fair[band]:.3%} is expected."
        )
        p_value = min(1.0, 2 * exp(-2 * values * distance**2))
        tail = Tail(
            "distance", distance, "Kolmogorov", "Massart bound", p_value, None, {"n": values}
        )
        return (Measurement.of("distance", sample, tail, finding),)

    @cached_property
    def _bands(self) -> Bands:
        return self.sequence.bands(MAX_UNGROUPED)
