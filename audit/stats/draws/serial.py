"""Serial correlation: does a value say anything about those that closely follow it?

Values are centred and multiplied at each lag, along the sequence and also within rows that were
dealt in order. In a deal the fair correlation is not 0 but -1 / (pool - 1); `methods.neighbours`
gives that and the exact variance.
"""

from functools import cached_property

import numpy as np

from audit.stats.base import Measurement, Several
from audit.stats.methods.groups import finest_bands
from audit.stats.methods.neighbours import (
    AlongSequence,
    Neighbours,
    PairScore,
    WithinRows,
    centred_values,
    why_not_within_rows,
)
from audit.stats.methods.sequence import NEARLY_CONSTANT, SequenceTest
from audit.stats.shape import Rows

LAGS = (1, 2, 3, 4)


class SerialCorrelation(SequenceTest[Several]):
    """Tests the correlation of values a few places apart along the sequence."""

    name = "serial correlation"

    @property
    def essential(self) -> bool:
        # Lopsided weights can put it out of reach. Successive outcomes are tested in its place.
        return not self.shape.weights

    def why_not_applicable(self) -> str | None:
        if reason := super().why_not_applicable():
            return reason
        return None if self._products else NEARLY_CONSTANT

    def rows_needed(self) -> int:
        return max(products.rows_needed() for products in self._products)

    def tally(self, rows: Rows) -> Several:
        return Several(tuple(products.neighbours.table(rows) for products in self._products))

    def measure(self, tally: Several, sample: int) -> tuple[Measurement, ...]:
        first = self._products[0]
        if_perfect = float(first.neighbours.groups.chances @ first.score.diagonal())
        return tuple(
            products.measure(table, sample, unit=if_perfect)
            for products, table in zip(self._products, tally.parts, strict=True)
        )

    @property
    def _where(self) -> str:
        return self.sequence.description

    def _neighbours(self) -> list[Neighbours]:
        bands = self.sequence.bands(len(finest_bands(self.shape)))
        lags = sorted({*LAGS, self.sequence.per_row})  # which is the same place in the next row
        return [AlongSequence(self.shape, bands, lag) for lag in lags]

    @cached_property
    def _products(self) -> list[PairScore]:
        """A score of products, for each lag at which their sum is not fixed."""
        scores = []
        for pairs in self._neighbours():
            values = centred_values(pairs.groups)
            subject = f"In {self._where}, the correlation of values {pairs.lag} apart"
            scores.append(PairScore(f"lag {pairs.lag}", pairs, np.outer(values, values), subject))
        return [score for score in scores if score.moments.varies]


class SerialCorrelationWithinRows(SerialCorrelation):
    """The serial correlation test inside rows that were dealt in order."""

    name = "serial correlation within rows"
    reads_across_rows = False
    _where = "the rows"

    def why_not_applicable(self) -> str | None:
        if reason := why_not_within_rows(self.shape):
            return reason
        return (
            None
            if self._products
            else (
                "Every possible row of this kind has the same correlation, so there is nothing to "
                "test."
            )
        )

    def _neighbours(self) -> list[Neighbours]:
        bands = finest_bands(self.shape)
        return [WithinRows(self.shape, bands, lag) for lag in LAGS if lag < self.shape.length]
