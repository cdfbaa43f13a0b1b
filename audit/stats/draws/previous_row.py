"""Dependence on the previous row, as when a deck is gathered up and not shuffled enough.

Each row's values are renamed by the order in which they first appeared in the row before. Renaming
leaves a fair row fair, whatever the row before was, so the renamed rows are fair and independent
and the ordinary tests apply to them. Nothing is assumed about any order before shuffling.
"""

from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from audit.stats.base import BLOCK_UNIT, Measurement, OutcomeTest, Several
from audit.stats.draws.adjacency import Adjacency
from audit.stats.draws.frequency import Position
from audit.stats.draws.shuffle_traces import RisingSequences
from audit.stats.methods.appearance import turns
from audit.stats.shape import Rows


class _GivenPreviousRow(OutcomeTest[Several]):
    reads_across_rows = True
    applied: ClassVar[type[OutcomeTest[Any]]]

    def why_not_applicable(self) -> str | None:
        shape = self.shape
        if shape.length == 1 or shape.is_sorted or (shape.is_wide and not shape.is_whole_pool):
            return "Rows of this kind are compared by the overlaps and serial tests instead."
        return self._test.why_not_applicable()

    def rows_needed(self) -> int:
        needed = self._test.rows_needed()
        return needed + needed // (BLOCK_UNIT - 1) + 1  # a block's first row has none before it

    def tally(self, rows: Rows) -> Several:
        renamed = np.take_along_axis(turns(self.shape, rows[:-1]), rows[1:], axis=1)
        return Several((len(renamed), self._test.tally(renamed.astype(np.int64))))

    def measure(self, tally: Several, sample: int) -> tuple[Measurement, ...]:
        compared, inner_tally = tally.parts
        preface = (
            f"Each row depends on the row before it. Here #1 means the first {self.shape.noun} of "
            "the row before, #2 the second, and so on."
        )
        return tuple(
            replace(found, finding=f"{preface} {found.finding}")
            for found in self._test.measure(inner_tally, compared)
        )

    @cached_property
    def _test(self) -> OutcomeTest[Any]:
        names = [f"#{turn + 1}" for turn in range(self.shape.symbols)]
        return self.applied(replace(self.shape, is_cards=False), names)


class PositionGivenPrevious(_GivenPreviousRow):
    """The position test, with values renamed by their order in the row before."""

    name = "previous row, by position"
    applied = Position


class AdjacencyGivenPrevious(_GivenPreviousRow):
    """The adjacency test, with values renamed by their order in the row before."""

    name = "previous row, by adjacency"
    applied = Adjacency


class RisingSequencesGivenPrevious(_GivenPreviousRow):
    """The test of rising sequences, with values renamed by their order in the row before."""

    name = "previous row, by rising sequences"
    applied = RisingSequences
