"""Poisson: do rare values come in clumps, or too regularly?

Values in the highest band are counted in each window of the sequence. The counts are held to the
binomial distribution, of which the Poisson is only the limit.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.special import comb

from audit.stats.base import Several
from audit.stats.methods.classes import Classes, ClassTest
from audit.stats.methods.groups import Bands
from audit.stats.methods.sequence import SequenceTest
from audit.stats.shape import Counts, Rows

WINDOW = 24
_BANDS = 16


class Poisson(SequenceTest[Several], ClassTest):
    """Tests how many values of the highest band fall in each window of the sequence."""

    name = "Poisson"

    def classes(self) -> Iterator[Classes]:
        hit, hits = self._bands.chances[-1], np.arange(WINDOW + 1)
        chances = comb(WINDOW, hits) * hit**hits * (1 - hit) ** (WINDOW - hits)
        band = self._bands.name(len(self._bands) - 1, self.symbol_names)
        labels = [f"a stretch of {WINDOW} values that holds {count} of {band}" for count in hits]
        per_row = self.sequence.per_row / WINDOW
        yield Classes("overall", chances, labels, per_row, self.sequence.description)

    def classify(self, rows: Rows) -> Iterator[Counts]:
        yield np.count_nonzero(self.sequence.tuples(rows, WINDOW) >= self._bands.edges[-2], axis=1)

    @cached_property
    def _bands(self) -> Bands:
        return self.sequence.bands(_BANDS)
