"""Drift: is some stretch of the rows biased, and where does it start?

The table of the position test, or else of the frequency test, is kept for each segment of the
rows. When there are too many segments, neighbours are merged, so memory is bounded and the length
need not be known. Every stretch of whole segments gets a chi-square, and the smallest p-value is
multiplied by their number. A stretch scores highest when it holds the fault and nothing else.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from audit.stats import derivation
from audit.stats.base import BLOCK_UNIT, Measurement, OutcomeTest
from audit.stats.derivation import Adjustment
from audit.stats.methods.cells import CellTable
from audit.stats.methods.groups import finest_bands
from audit.stats.shape import Counts, Rows

MAX_SEGMENTS = 128
MAX_PLACES = 64


@dataclass(frozen=True)
class Timeline:
    """The counts of each consecutive segment of the rows."""

    segments: tuple[Counts, ...]  # a table for each; the last may have fewer rows than the others
    segment_rows: int
    rows: int

    def __add__(self, block: "Timeline") -> "Timeline":
        """Append a block, merging neighbouring segments when there are too many.

        The block must be as it was tallied, so that each of its segments fits in one of ours.
        """
        segments, size = list(self.segments), self.segment_rows
        starts = range(self.rows, self.rows + block.rows, block.segment_rows)
        for start, counts in zip(starts, block.segments, strict=True):
            if start == MAX_SEGMENTS * size:
                segments = [a + b for a, b in zip(segments[::2], segments[1::2], strict=True)]
                size *= 2
            segments.append(segments.pop() + counts if start % size else counts.copy())
        return Timeline(tuple(segments), size, self.rows + block.rows)


class Drift(OutcomeTest[Timeline]):
    """Finds the most biased stretch of rows, and tests whether chance explains it."""

    name = "drift"
    reads_across_rows = True
    allows_weights = True

    def rows_needed(self) -> int:
        return 2 * max(self._table.rows_needed(), BLOCK_UNIT)

    def tally(self, rows: Rows) -> Timeline:
        size, segments = self._table.size, -(-len(rows) // BLOCK_UNIT)
        cells = self._table.cells(rows[:, : self._table.shape.length])
        cells += size * (np.arange(len(rows)) // BLOCK_UNIT)[:, None]
        counts = np.bincount(cells.ravel(), minlength=segments * size).reshape(segments, size)
        return Timeline(tuple(counts), BLOCK_UNIT, len(rows))

    def measure(self, tally: Timeline, sample: int) -> tuple[Measurement, ...]:
        edges = np.append(np.arange(0, sample, tally.segment_rows), sample)
        counts_before = np.cumsum([np.zeros_like(tally.segments[0]), *tally.segments], axis=0)
        residuals = np.array(list(map(self._table.residuals, counts_before, edges)))
        # A stretch's residuals are the difference of two of these, so this gives all their lengths.
        products = residuals @ residuals.T
        starts, ends = np.nonzero(edges - edges[:, None] >= self._table.rows_needed())
        squares = products[starts, starts] - 2 * products[starts, ends] + products[ends, ends]
        statistics = squares / (edges[ends] - edges[starts])

        worst = int(statistics.argmax())
        start, end, statistic = starts[worst], ends[worst], float(statistics[worst])
        counts, rows = counts_before[end] - counts_before[start], int(edges[end] - edges[start])
        finding = (
            f"{_where(int(edges[start]), int(edges[end]), sample)} "
            f"{self._table.furthest(counts, rows)}"
        )
        tail = derivation.chi_square(statistic, self._table.freedom)
        adjustment = Adjustment(len(statistics))
        return (Measurement.of("worst stretch", sample, tail, finding, adjustment),)

    @cached_property
    def _table(self) -> CellTable:
        shape = self.shape
        if shape.is_dealt_in_order:
            shape = replace(shape, length=min(shape.length, MAX_PLACES))
        return CellTable(shape, finest_bands(shape), self.symbol_names, shape.is_dealt_in_order)


def _where(start: int, end: int, sample: int) -> str:
    beginning = f"starts near row {start + 1:,}" if start else "is present from the first rows"
    ending = f"ends near row {end:,}" if end < sample else "lasts to the end"
    return f"A bias {beginning} and {ending}."
