"""Order statistics: are the lowest, middle and highest values of a hand where they should be?

A hand is a sorted row, the first five of a deal, or five independent values in succession. Its
value of rank r is below t when more than r of its values are, which `methods.row_chances` gives
exactly.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from audit.stats.methods.classes import Classes, ClassTest
from audit.stats.methods.groups import Bands
from audit.stats.methods.row_chances import order_statistic_bands
from audit.stats.methods.sequence import ValueSequence
from audit.stats.shape import Counts, Rows, Shape

_HAND = 5
_BANDS = 10


class OrderStatistics(ClassTest):
    """Tests the distributions of a hand's lowest, middle and highest values."""

    name = "order statistic"
    allows_weights = True

    @property
    def reads_across_rows(self) -> bool:
        return self.shape.is_independent

    def why_not_applicable(self) -> str | None:
        return (
            None
            if self._ranks
            else "Rows of this kind nearly always have the same lowest and highest values."
        )

    def classes(self) -> Iterator[Classes]:
        size = self._hand.length
        per_row = self.shape.length / size if self.shape.is_independent else 1
        for name, _, bands in self._ranks:
            labels = [
                f"{band} as the {name} of {size} values" for band in bands.names(self.symbol_names)
            ]
            yield Classes(name, bands.chances, labels, per_row)

    def classify(self, rows: Rows) -> Iterator[Counts]:
        if self.shape.is_independent:
            rows = ValueSequence(self.shape).tuples(rows, _HAND)
        hands = np.sort(rows[:, : self._hand.length], axis=1)
        for _, rank, bands in self._ranks:
            yield bands.of(hands[:, rank])

    @cached_property
    def _hand(self) -> Shape:
        if self.shape.is_independent:
            return Shape(self.shape.symbols, None, _HAND, weights=self.shape.weights)
        if self.shape.is_sorted:
            return self.shape
        return replace(self.shape, length=min(self.shape.length, _HAND))

    @cached_property
    def _ranks(self) -> list[tuple[str, int, Bands]]:
        """The ranks whose value varies enough to be tested, each with its name and bands."""
        size = self._hand.length
        names = {size // 2: "middle", 0: "lowest", size - 1: "highest"}
        return [
            (names[rank], rank, bands)
            for rank in sorted(names)
            if len(bands := order_statistic_bands(self._hand, rank, _BANDS)) > 1
        ]
