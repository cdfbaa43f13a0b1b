"""Overlaps: does a draw share too many or too few values with the draws just before it?

The values of an earlier hand are marked, and counted in the later one. Where a hand can repeat a
value only one of them is marked, so that the number marked is fixed. The count then has the same
distribution whatever came before, so successive counts are independent though their rows overlap.
A hand is the row; or its first few cards, if they were dealt in order from most of a pool.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from audit.stats import tails
from audit.stats.methods.classes import Classes, ClassTest
from audit.stats.methods.row_chances import marked_chances
from audit.stats.methods.sequence import ValueSequence
from audit.stats.shape import Counts, Rows, Shape

LAGS = (1, 2, 3)
_HAND_OF_A_DECK = 10


class Overlaps(ClassTest):
    """Tests how many values a row shares with each of the rows just before it."""

    name = "overlaps"
    reads_across_rows = True

    def rows_needed(self) -> int:
        return tails.MIN_TRIALS  # in a wide range overlaps are rare, and are tested exactly

    def classes(self) -> Iterator[Classes]:
        size = self._hand.length
        chances = marked_chances(self._hand, size if self._hand.copies == 1 else 1)
        for lag in LAGS:
            labels = [
                f"a row that shares {shared} of {size} values with the row {lag} before it"
                for shared in range(size + 1)
            ]
            yield Classes(f"{lag} before", chances, labels)

    def classify(self, rows: Rows) -> Iterator[Counts]:
        hands = rows[:, : self._hand.length]
        for lag in LAGS:
            earlier, later = hands[:-lag], hands[lag:]
            if self._hand.copies == 1:
                both = np.sort(np.hstack([earlier, later]), axis=1)
                shared = np.count_nonzero(both[:, 1:] == both[:, :-1], axis=1)
                yield np.minimum(shared, self._hand.length)  # more only if rows are impossible
            else:
                marked = earlier[:, ValueSequence(self.shape).place, None]
                yield np.count_nonzero(later == marked, axis=1)

    @cached_property
    def _hand(self) -> Shape:
        half = (self.shape.pool or 0) // 2
        if self.shape.is_dealt_in_order and self.shape.length > half:
            return replace(self.shape, length=min(_HAND_OF_A_DECK, half))
        return self.shape
