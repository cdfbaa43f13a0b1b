"""Tables of how often each value came up: the method of the frequency, position and drift tests.

Pearson's sum over such a table is not chi-square unless values are replaced, since a card dealt in
one place is missing from the others. With a pool of M cards and rows of L, the table splits into
two uncorrelated parts, and each is divided by what it is inflated by:

    each value's total            (M - L) / (M - 1)    k - 1 degrees of freedom; none if L = M
    differences between places    M / (M - 1)          (L - 1)(k - 1)

for k values or groups of them. For one whole deck that leaves the factor 51/52.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from audit.stats import tails
from audit.stats.base import Measurement
from audit.stats.methods.counts import chi_square, furthest_off, worst_count
from audit.stats.methods.groups import Groups
from audit.stats.sensitivity import WatchedCount
from audit.stats.shape import Counts, Reals, Rows, Shape


@dataclass(frozen=True)
class CellTable:
    """The layout and statistics of a table that counts each group of values."""

    shape: Shape
    groups: Groups
    symbol_names: Sequence[object]
    by_place: bool  # a line for each place in the row, or one line for them all

    @property
    def lines(self) -> int:
        return self.shape.length if self.by_place else 1

    @property
    def size(self) -> int:
        return self.lines * len(self.groups)

    @property
    def freedom(self) -> int:
        """The degrees of freedom of the table's chi-square."""
        return (self.lines - self.shape.is_whole_pool) * (len(self.groups) - 1)

    def rows_needed(self) -> int:
        shape, rarest = self.shape, float(self.groups.chances.min())
        # If most of the pool is dealt, the rare events are the cards left over.
        left_over = shape.length if shape.pool is None else shape.pool - shape.length
        draws = min(self._draws_a_line, left_over or 1)
        return tails.rows_for_chi_square(draws * rarest, draws if shape.copies is None else 1)

    def cells(self, rows: Rows) -> Rows:
        """The flat index of the cell that each value counts towards."""
        return self.groups.of(rows) + len(self.groups) * np.arange(self.lines)

    def count(self, rows: Rows) -> Counts:
        return np.bincount(self.cells(rows).ravel(), minlength=self.size)

    def residuals(self, counts: Counts, sample: int) -> Reals:
        """Differences from fair, scaled so that their sum of squares over `sample` is chi-square.

        Those of two stretches of rows add up to those of both together.
        """
        per_row = self._draws_a_line * self.groups.chances
        residuals = (counts.reshape(self.lines, -1) - sample * per_row) / np.sqrt(per_row)
        pool, length = self.shape.pool, self.shape.length
        if pool is None:
            return residuals.ravel()
        totals = residuals.mean(axis=0)
        scaled = (residuals - totals) * np.sqrt((pool - 1) / pool)
        if length < pool:
            scaled += totals * np.sqrt((pool - 1) / (pool - length))
        return np.asarray(scaled.ravel())

    def overall(self, name: str, counts: Counts, sample: int) -> Measurement:
        """Return the chi-square test of the whole table."""
        statistic = float(np.sum(self.residuals(counts, sample) ** 2)) / sample
        subject = (
            f"{self.shape.noun}s are not spread over the positions"
            if self.by_place
            else f"{self.shape.noun}s are not drawn"
        )
        finding = f"The {subject} evenly. {self.furthest(counts, sample)}"
        return chi_square(name, sample, statistic, self.freedom, finding)

    def worst(self, name: str, counts: Counts, sample: int) -> Measurement:
        """Return the binomial test of the least likely cell."""
        trials, chances = self._binomials(sample)
        table = counts.reshape(self.lines, -1)
        # Only impossible rows can give more hits than trials.
        return worst_count(name, sample, table, np.maximum(trials, table), chances, self._describe)

    def furthest(self, counts: Counts, sample: int) -> str:
        """Return a sentence on the cell that is furthest from fair."""
        expected = sample * self._draws_a_line * self.groups.chances
        return furthest_off(counts.reshape(self.lines, -1), expected, self._describe)

    def watched(self, sample: int) -> WatchedCount:
        """Return the rarest cell's count, from which the test's sensitivity is stated."""
        event = f"any one {self.shape.noun}"
        if len(self.groups) < self.shape.symbols:
            event = f"any one of {len(self.groups)} parts of the range"
        if self.by_place:
            event += " in any one position"
        trials, chances = self._binomials(sample)
        rarest = self.groups.chances.argmin()
        return WatchedCount(event, int(trials[rarest]), float(chances[rarest]), self.size)

    @property
    def _draws_a_line(self) -> int:
        return self.shape.length // self.lines

    def _binomials(self, sample: int) -> tuple[Counts, Reals]:
        """The trials and chance of each group's count.

        A row's count from a pool is hypergeometric. That is a sum of independent trials, no more of
        them than the draws or than the group's cards, so the binomial's tails are at least as
        heavy (Hoeffding, 1956). They are exact if there is one draw or one card.
        """
        draws, pool = self._draws_a_line, self.shape.pool
        trials = np.full(len(self.groups), draws)
        if pool is not None:
            trials = np.minimum(trials, np.rint(pool * self.groups.chances).astype(np.int64))
        return sample * trials, self.groups.chances * draws / trials

    def _describe(self, cell: int) -> str:
        place, group = divmod(cell, len(self.groups))
        where = f"in position {place + 1}" if place else "first"
        name = self.groups.name(group, self.symbol_names)
        return f"{name} is {where if self.by_place else 'drawn'}"
