"""Coupon collector: how many values of the sequence does it take to see every band?

Each collection has a window of its own, so their number is fixed and none is cut off. The chance
of a full set within t values follows by inclusion and exclusion over the bands that are missed.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations

import numpy as np

from audit.stats.base import Several
from audit.stats.methods.classes import Classes, ClassTest
from audit.stats.methods.groups import Bands
from audit.stats.methods.sequence import SequenceTest
from audit.stats.shape import Counts, Rows

WINDOW = 15
_COUPONS = 4


class CouponCollector(SequenceTest[Several], ClassTest):
    """Tests how many values it takes to see every band of the range."""

    name = "coupon collector"

    def classes(self) -> Iterator[Classes]:
        coupons = len(self._bands)
        lengths = np.arange(coupons, WINDOW + 1)
        full_within = sum(
            (-1) ** count * (1 - sum(missed)) ** lengths
            for count in range(coupons)
            for missed in combinations(self._bands.chances, count)
        )
        chances = np.diff(full_within, prepend=0, append=1)
        labels = [
            f"a wait of {length} values to see all {coupons} parts of the range"
            for length in (*lengths, f"over {WINDOW}")
        ]
        per_row = self.sequence.per_row / WINDOW
        yield Classes("overall", chances, labels, per_row, self.sequence.description)

    def classify(self, rows: Rows) -> Iterator[Counts]:
        coupons = len(self._bands)
        windows = self._bands.of(self.sequence.tuples(rows, WINDOW))
        held = np.bitwise_or.accumulate(1 << windows, axis=1)
        yield np.count_nonzero(held != 2**coupons - 1, axis=1) + 1 - coupons

    @cached_property
    def _bands(self) -> Bands:
        return self.sequence.bands(_COUPONS)
