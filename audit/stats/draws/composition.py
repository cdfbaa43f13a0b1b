"""Composition: could each row have been dealt from the pool at all?

The other tests take that for granted, and could miss a shuffle that loses one card and copies
another. One impossible row is proof, so the p-value is 0 or 1.
"""

import numpy as np

from audit.stats.base import Measurement, OutcomeTest
from audit.stats.derivation import Tail
from audit.stats.shape import Rows


class Composition(OutcomeTest[int]):
    """Fails if any row holds more copies of a value than the pool does."""

    name = "composition"
    essential = True

    def why_not_applicable(self) -> str | None:
        if self.shape.copies is None or self.shape.length <= self.shape.copies:
            return "No row is impossible, since any value may be repeated."
        return None

    def rows_needed(self) -> int:
        return 1

    def tally(self, rows: Rows) -> int:
        copies = self.shape.copies or self.shape.length
        in_order = np.sort(rows.astype(np.uint32), axis=1)
        one_too_many = in_order[:, copies:] == in_order[:, :-copies]
        return int(np.count_nonzero(one_too_many.any(axis=1)))

    def measure(self, tally: int, sample: int) -> tuple[Measurement, ...]:
        tail = Tail("count", tally, "exact", "impossible unless 0", 0.0 if tally else 1.0)
        finding = f"{tally:,} of the {sample:,} rows hold more copies of a value than can be drawn."
        return (Measurement.of("impossible rows", sample, tail, finding),)
