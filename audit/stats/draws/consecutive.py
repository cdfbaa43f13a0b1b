"""Adjacent numbers: do draws hold too many or too few pairs such as 17 and 18?

This is the adjacency that sorting leaves. Of the ways to draw L from n without replacement,
C(L - 1, j) C(n - L + 1, L - j) hold j such pairs, which is a hypergeometric distribution.
"""

from collections.abc import Iterator

import numpy as np

from audit.stats import tails
from audit.stats.methods.classes import Classes, ClassTest
from audit.stats.methods.row_chances import marked_chances
from audit.stats.shape import Counts, Rows


class AdjacentNumbers(ClassTest):
    """Tests how many pairs of consecutive numbers each row holds."""

    name = "adjacent numbers"

    def why_not_applicable(self) -> str | None:
        if self.shape.copies != 1 or self.shape.length == 1 or self.shape.is_whole_pool:
            return (
                "The test needs rows of several different values that leave out some of the range."
            )
        return None

    def rows_needed(self) -> int:
        return tails.MIN_TRIALS  # in a wide range such pairs are rare, and are tested exactly

    def classes(self) -> Iterator[Classes]:
        chances = marked_chances(self.shape, marked=self.shape.length - 1)
        labels = [
            f"a row with {pairs} pairs of consecutive numbers" for pairs in range(len(chances))
        ]
        yield Classes("pairs in a row", chances, labels)

    def classify(self, rows: Rows) -> Iterator[Counts]:
        yield np.count_nonzero(np.diff(np.sort(rows, axis=1), axis=1) == 1, axis=1)
