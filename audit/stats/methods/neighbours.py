"""Pairs of values a fixed distance apart: the method of the runs, serial and adjacency tests.

The pairs are counted in a table of group against group. A score for each cell then gives a total
that is normal, with the exact mean and variance of `pair_moments`, ties and overlaps included.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from audit.stats import derivation, tails
from audit.stats.base import Measurement
from audit.stats.methods.groups import Groups
from audit.stats.methods.pair_moments import Moments, Pool
from audit.stats.methods.sequence import ValueSequence
from audit.stats.shape import Counts, Reals, Rows, Shape


@dataclass(frozen=True)
class Neighbours(ABC):
    """A way to take pairs of values that are `lag` apart."""

    shape: Shape
    groups: Groups
    lag: int = 1

    @property
    @abstractmethod
    def pool(self) -> Pool: ...

    @property
    @abstractmethod
    def pairs_per_row(self) -> int: ...

    @property
    @abstractmethod
    def trials_per_row(self) -> int:
        """How many independent trials one row counts as."""

    @abstractmethod
    def moments(self, score: Reals) -> Moments:
        """Return the moments of this score's total over fair pairs."""

    @abstractmethod
    def _pairs(self, rows: Rows) -> tuple[Rows, Rows]: ...

    def table(self, rows: Rows) -> Counts:
        """Return the count of pairs, by the earlier value's group and then the later one's."""
        count = len(self.groups)
        earlier, later = self._pairs(rows)
        cells = earlier * count
        cells += later
        return np.bincount(cells.ravel(), minlength=count**2).reshape(count, count)


class WithinRows(Neighbours):
    """Pairs inside each row, whose values come from one pool."""

    @property
    def pool(self) -> Pool:
        return Pool(self.groups.chances, self.shape.pool)

    @property
    def pairs_per_row(self) -> int:
        return self.shape.length - self.lag

    @property
    def trials_per_row(self) -> int:
        return 1

    def moments(self, score: Reals) -> Moments:
        return self.pool.moments(score, self.pairs_per_row, max(self.pairs_per_row - self.lag, 0))

    def _pairs(self, rows: Rows) -> tuple[Rows, Rows]:
        groups = self.groups.of(rows)
        return groups[:, : -self.lag], groups[:, self.lag :]


class AlongSequence(Neighbours):
    """Pairs along the sequence of independent values.

    Each block is closed into a ring, so that every pair begins exactly one chain.
    """

    @property
    def pool(self) -> Pool:
        return Pool(self.groups.chances, None)

    @property
    def pairs_per_row(self) -> int:
        return ValueSequence(self.shape).per_row

    @property
    def trials_per_row(self) -> int:
        return self.pairs_per_row

    def moments(self, score: Reals) -> Moments:
        return self.pool.moments(score, terms=1, chains=1)

    def _pairs(self, rows: Rows) -> tuple[Rows, Rows]:
        ring = self.groups.of(ValueSequence(self.shape).values(rows))
        if len(ring) <= 2 * self.lag:  # a pair would meet itself
            ring = ring[:0]
        return ring, np.roll(ring, -self.lag)


class PairScore:
    """A normal test of a total score, given a whole number for each cell of the table."""

    def __init__(self, name: str, neighbours: Neighbours, score: Reals, subject: str) -> None:
        self.name, self.neighbours, self.score, self.subject = name, neighbours, score, subject
        self.moments = neighbours.moments(score)

    def rows_needed(self) -> int:
        pairs = self.neighbours
        needed = tails.rows_for_normal(
            self.moments.skewness, pairs.pairs_per_row, pairs.trials_per_row
        )
        if pairs.shape.weights:
            kurtosis = self.moments.kurtosis
            needed = max(needed, tails.rows_for_rare_terms(kurtosis, pairs.pairs_per_row))
        return max(needed, 2 * pairs.lag // pairs.pairs_per_row + 1)

    def measure(self, table: Counts, sample: int, unit: float = 1) -> Measurement:
        """Return the test of this table. The finding gives the mean score in units of `unit`."""
        pairs, total = int(table.sum()), int(np.sum(table * self.score))
        z = tails.z_score(total, pairs * self.moments.mean, pairs * self.moments.variance)
        finding = (
            f"{self.subject} is too {'high' if z > 0 else 'low'}: it is "
            f"{total / pairs / unit:.5f}, where {self.moments.mean / unit:z.5f} is expected."
        )
        return Measurement.of(self.name, sample, derivation.normal(z), finding)


def why_not_within_rows(shape: Shape) -> str | None:
    """Return the reason, if pairs within such rows are not tested."""
    if shape.has_lost_order:
        return "The rows are sorted, so the order of drawing is lost."
    if shape.is_independent:
        return (
            "Each value is drawn independently, so all the rows are tested as one sequence instead."
        )
    return None


def centred_values(groups: Groups) -> Reals:
    """Twice each group's distance from the middle one, which is always a whole number."""
    return 2.0 * np.arange(len(groups)) - (len(groups) - 1)
