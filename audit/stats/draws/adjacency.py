"""Adjacency: does any value, rank or suit tend to follow another?

Neighbours are taken within a deal, or along the sequence if values are independent. Their table
gives the chi-square of `methods.pair_parts`, and a normal test of how often neighbours match. In a
single deck one card follows another at most once a row, so the worst pair has an exact test too.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from audit.stats import tails
from audit.stats.base import Measurement, OutcomeTest
from audit.stats.methods import pair_parts
from audit.stats.methods.counts import chi_square, furthest_off, worst_count
from audit.stats.methods.groups import Groups, digits, even_bands, finest_bands
from audit.stats.methods.neighbours import AlongSequence, Neighbours, PairScore, WithinRows
from audit.stats.methods.pair_parts import Part, equal_groups
from audit.stats.shape import SUITS, Counts, Reals, Rows

_REMAINDERS = 16


class Adjacency(OutcomeTest[Counts]):
    """Tests whether any value, or band of a wide range, tends to follow another."""

    name = "adjacency"

    @property
    def reads_across_rows(self) -> bool:
        return self.shape.is_independent

    def why_not_applicable(self) -> str | None:
        if self.shape.has_lost_order:
            return "The rows are sorted, so the order of drawing is lost."
        if self._count < pair_parts.MIN_GROUPS:
            return (
                "The test needs at least four different values. With fewer, the runs test covers "
                "this."
            )
        return None

    def rows_needed(self) -> int:
        pairs, chances = self._neighbours, self._chances
        rarest = pairs.pairs_per_row * float(chances[chances > 0].min())
        needed = tails.rows_for_chi_square(rarest, pairs.trials_per_row)
        return max(needed, self._matches.rows_needed())

    def tally(self, rows: Rows) -> Counts:
        return self._neighbours.table(rows)

    def measure(self, tally: Counts, sample: int) -> tuple[Measurement, ...]:
        return tuple(self._measurements(tally, sample))

    def _measurements(self, tally: Counts, sample: int) -> Iterator[Measurement]:
        pairs, counts = int(tally.sum()), tally[: self._count, : self._count]
        table = counts.astype(np.float64)
        statistic = sum(part.squared_length(table) / spread for part, spread in self._parts) / pairs
        freedom = sum(part.freedom for part, _ in self._parts)
        furthest = furthest_off(counts, pairs * self._chances, self._describe)
        yield chi_square(
            "overall",
            sample,
            statistic,
            freedom,
            f"Each value is related to the one before it. {furthest}",
        )

        if self._matches.moments.varies:
            yield self._matches.measure(tally, sample)
        elif self._count == self.shape.pool:
            chances = self._neighbours.pairs_per_row * self._chances
            trials = np.maximum(counts, sample)  # more only if rows are impossible
            yield worst_count("worst pair", sample, counts, trials, chances, self._describe)

    @cached_property
    def _count(self) -> int:
        """How many groups are compared."""
        return len(finest_bands(self.shape))

    def _groups(self) -> Groups:
        return equal_groups(self.shape.symbols, self._count, even_bands)

    def _group_name(self, group: int) -> str:
        return self._neighbours.groups.name(group, self.symbol_names)

    def _describe(self, cell: int) -> str:
        first, second = divmod(cell, self._count)
        return f"{self._group_name(first)} is followed by {self._group_name(second)}"

    @cached_property
    def _neighbours(self) -> Neighbours:
        kind = AlongSequence if self.shape.is_independent else WithinRows
        return kind(self.shape, self._groups())

    @cached_property
    def _chances(self) -> Reals:
        return self._neighbours.pool.pair_chances()[: self._count, : self._count]

    @cached_property
    def _matches(self) -> PairScore:
        alike = np.eye(len(self._neighbours.groups))
        return PairScore("matches", self._neighbours, alike, "The share of neighbours that match")

    @cached_property
    def _parts(self) -> list[tuple[Part, float]]:
        """Each with its variance for one pair."""
        parts = [pair_parts.order(self._count), pair_parts.affinity(self._count)]
        if self._chances[0, 0] > 0:
            parts.append(pair_parts.doubles(self._count))
        pairs = self._neighbours
        return [
            (part, pairs.moments(part.unit_direction(len(pairs.groups))).variance) for part in parts
        ]


class RemainderAdjacency(Adjacency):
    """The adjacency test on the remainders of a wide range, which its bands would hide."""

    name = "adjacency of lower digits"
    _count = _REMAINDERS

    def why_not_applicable(self) -> str | None:
        if not self.shape.is_wide:
            return "The range is narrow enough for another test to check each value separately."
        return super().why_not_applicable()

    def _groups(self) -> Groups:
        return equal_groups(self.shape.symbols, self._count, digits)


class _CardAdjacency(Adjacency):
    def why_not_applicable(self) -> str | None:
        return (
            super().why_not_applicable()
            if self.shape.is_cards
            else "The test is for cards, and these are not cards."
        )


class RankAdjacency(_CardAdjacency):
    """The adjacency test on the ranks of cards."""

    name = "rank adjacency"

    @cached_property
    def _count(self) -> int:
        return (self.shape.symbols - self.shape.jokers) // SUITS

    def _groups(self) -> Groups:
        return equal_groups(self.shape.symbols, self._count, even_bands, self.shape.jokers)

    def _group_name(self, group: int) -> str:
        name = str(self.symbol_names[SUITS * group])
        return f"the rank of {name}" if name[-1].isdigit() else f"rank {name[:-1]}"


class SuitAdjacency(_CardAdjacency):
    """The adjacency test on the suits of cards."""

    name = "suit adjacency"
    _count = SUITS

    def _groups(self) -> Groups:
        return equal_groups(self.shape.symbols, self._count, digits, self.shape.jokers)

    def _group_name(self, group: int) -> str:
        return ("a club", "a diamond", "a heart", "a spade")[group]
