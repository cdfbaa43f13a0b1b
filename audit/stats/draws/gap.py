"""Gap: how long is the wait between values in the lowest band of the sequence?

Waits are geometric, and one that reaches `LONGEST` is counted as such and begun afresh. A wait is
counted only if it begins at least that far from the end of its block: leaving out just those that
the end cuts off would favour short ones.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from audit.stats.base import Several
from audit.stats.methods.classes import Classes, ClassTest
from audit.stats.methods.groups import Bands
from audit.stats.methods.sequence import SequenceTest
from audit.stats.shape import Counts, Rows

LONGEST = 32
_BANDS = 6


class Gap(SequenceTest[Several], ClassTest):
    """Tests the lengths of the waits between values in the lowest band."""

    name = "gap"

    def classes(self) -> Iterator[Classes]:
        hit = float(self._bands.chances[0])
        chances = (1 - hit) ** np.arange(LONGEST + 1.0)
        chances[:LONGEST] *= hit
        band = self._bands.name(0, self.symbol_names)
        waits = [*range(LONGEST), f"{LONGEST} or more"]
        labels = [f"a wait of {wait} other values for the next {band}" for wait in waits]
        per_row = hit * self.sequence.per_row
        yield Classes("overall", chances, labels, per_row, self.sequence.description)

    def classify(self, rows: Rows) -> Iterator[Counts]:
        values = self.sequence.values(rows)
        hits = np.flatnonzero(values < self._bands.edges[1])
        starts, ends = np.append(0, hits + 1), np.append(hits, len(values))
        full_waits, last_waits = np.divmod(ends - starts, LONGEST)
        is_counted = ends - last_waits + LONGEST <= len(values)
        yield np.append(last_waits[is_counted], np.full(full_waits.sum(), LONGEST))

    @cached_property
    def _bands(self) -> Bands:
        return self.sequence.bands(_BANDS)
