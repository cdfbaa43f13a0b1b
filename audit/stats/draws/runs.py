"""Runs: do values break into too many or too few stretches of one kind?

A run ends at a break, and a break is a matter of two neighbours, so `methods.neighbours` gives the
test. Runs are counted along the sequence, and also within rows that were dealt in order.
"""

from functools import cached_property

import numpy as np

from audit.stats.base import Measurement
from audit.stats.methods.groups import finest_bands
from audit.stats.methods.neighbours import (
    AlongSequence,
    Neighbours,
    PairScore,
    WithinRows,
    why_not_within_rows,
)
from audit.stats.methods.sequence import NEARLY_CONSTANT, SequenceTest
from audit.stats.shape import Counts, Rows


class Runs(SequenceTest[Counts]):
    """Tests the number of ascending runs, and of high or low runs, along the sequence."""

    name = "runs"

    def why_not_applicable(self) -> str | None:
        if reason := super().why_not_applicable():
            return reason
        return None if self._breaks else NEARLY_CONSTANT

    def rows_needed(self) -> int:
        return max(breaks.rows_needed() for breaks in self._breaks)

    def tally(self, rows: Rows) -> Counts:
        return self._neighbours.table(rows)

    def measure(self, tally: Counts, sample: int) -> tuple[Measurement, ...]:
        return tuple(breaks.measure(tally, sample) for breaks in self._breaks)

    @property
    def _where(self) -> str:
        return self.sequence.description

    @cached_property
    def _neighbours(self) -> Neighbours:
        return AlongSequence(self.shape, self.sequence.bands(len(finest_bands(self.shape))))

    @cached_property
    def _breaks(self) -> list[PairScore]:
        """A score that counts breaks, for each kind of run whose number is not fixed."""
        count = len(self._neighbours.groups)
        left, right = np.indices((count, count))
        is_break = {
            "ascending": right < left,  # a tie continues the run
            "high or low": (left < count // 2) != (right < count // 2),
        }
        scores = (
            PairScore(
                kind,
                self._neighbours,
                table.astype(np.float64),
                f"In {self._where}, the rate at which runs of {kind} values end",
            )
            for kind, table in is_break.items()
        )
        return [score for score in scores if score.moments.varies]


class RunsWithinRows(Runs):
    """The runs test inside rows that were dealt in order."""

    name = "runs within rows"
    reads_across_rows = False
    _where = "the rows"

    def why_not_applicable(self) -> str | None:
        return why_not_within_rows(self.shape)

    @cached_property
    def _neighbours(self) -> Neighbours:
        return WithinRows(self.shape, finest_bands(self.shape))
