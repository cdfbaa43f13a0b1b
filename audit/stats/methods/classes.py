"""Independent events sorted into classes of known chance: the method of most classical tests.

The statistic is the likelihood-ratio chi-square with Williams' correction, whose far tail is truer
than Pearson's when classes are few. Classes that expect fewer than `MIN_EXPECTED` are pooled for
it, and each of those also gets an exact binomial test, so that a rare event is not lost.
"""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.special import rel_entr

from audit.stats import tails
from audit.stats.base import Measurement, OutcomeTest, Several
from audit.stats.methods.counts import chi_square, furthest_off, worst_count
from audit.stats.shape import Counts, Reals, Rows

MIN_EXPECTED = 20
# There is enough data when the classes that need no pooling hold this much of the chance.
_SHARE_UNPOOLED = 0.8


class Labels(Protocol):
    """The name of each class, by its number."""

    def __getitem__(self, index: int, /) -> str: ...


@dataclass(frozen=True)
class Classes:
    """One way to sort events into classes, with the chance of each."""

    name: str
    chances: Reals
    labels: Labels  # each completes "... is seen"
    events_per_row: float = 1
    source: str = "the rows"

    def rows_needed(self) -> int:
        likeliest_first = np.sort(self.chances)[::-1]
        last_unpooled = max(1, int(np.searchsorted(likeliest_first.cumsum(), _SHARE_UNPOOLED)))
        events = max(MIN_EXPECTED / likeliest_first[last_unpooled], tails.MIN_TRIALS / 2)
        return tails.rows_to_reach(events, self.events_per_row)

    def measure(self, counts: Counts, sample: int) -> Iterator[Measurement]:
        """Yield a test of the counts as a whole, and an exact test of any rare classes."""
        events = int(counts.sum())
        expected = events * self.chances
        pooled_counts, _ = self._pooled(counts)
        if len(pooled_counts) > 2:
            statistic, freedom = self.likelihood_ratio(counts)
            common = np.where(expected >= MIN_EXPECTED, expected, 0)
            furthest = furthest_off(counts, common, self.describe)
            finding = (
                f"The counts in {self.source} are too far from the expected counts to be chance. "
                f"{furthest}"
            )
            yield chi_square(self.name, sample, statistic, freedom, finding, "G")
        elif len(pooled_counts) == 2:
            # Either count fixes the other, so one exact test does for both.
            likeliest = np.array([self.chances.argmax()])
            yield self._exactly(self.name, sample, counts, likeliest)

        rare = np.flatnonzero((expected < MIN_EXPECTED) & ((self.chances > 0) | (counts > 0)))
        if rare.size:
            name = "rare cases" if self.name == "overall" else f"{self.name}, rare cases"
            yield self._exactly(name, sample, counts, rare)

    def likelihood_ratio(self, counts: Counts) -> tuple[float, int]:
        """The statistic, and its degrees of freedom."""
        observed, chances = self._pooled(counts)
        events, freedom = observed.sum(), len(observed) - 1
        williams = 1 + (np.sum(1 / chances) - 1) / (6 * events * freedom)
        statistic = 2 * rel_entr(observed, events * chances).sum() / williams
        return max(0.0, float(statistic)), freedom

    def describe(self, index: int) -> str:
        return f"{self.labels[index]} is seen"

    def _exactly(self, name: str, sample: int, counts: Counts, chosen: Counts) -> Measurement:
        def describe(index: int) -> str:
            return f"In {self.source}, {self.describe(chosen[index])}"

        events = int(counts.sum())
        return worst_count(name, sample, counts[chosen], events, self.chances[chosen], describe)

    def _pooled(self, counts: Counts) -> tuple[Reals, Reals]:
        events = counts.sum()
        is_rare = events * self.chances < MIN_EXPECTED
        pool_is_rare = events * self.chances[is_rare].sum() < MIN_EXPECTED
        if pool_is_rare:
            is_rare[np.where(is_rare, np.inf, self.chances).argmin()] = True
        return (
            np.append(counts[~is_rare], counts[is_rare].sum()).astype(np.float64),
            np.append(self.chances[~is_rare], self.chances[is_rare].sum()),
        )


class ClassTest(OutcomeTest[Several]):
    """A test that sorts events into classes, in one way or several."""

    @abstractmethod
    def classes(self) -> Iterator[Classes]:
        """Yield each way in which the test sorts events."""

    @abstractmethod
    def classify(self, rows: Rows) -> Iterator[Counts]:
        """The class of every event in the rows, for each of `classes` in turn."""

    def rows_needed(self) -> int:
        return max(classes.rows_needed() for classes in self.all_classes)

    def tally(self, rows: Rows) -> Several:
        events = zip(self.all_classes, self.classify(rows), strict=True)
        return Several(tuple(np.bincount(of, minlength=len(way.chances)) for way, of in events))

    def measure(self, tally: Several, sample: int) -> tuple[Measurement, ...]:
        return tuple(
            measurement
            for classes, counts in zip(self.all_classes, tally.parts, strict=True)
            for measurement in classes.measure(counts, sample)
        )

    @cached_property
    def all_classes(self) -> tuple[Classes, ...]:
        return tuple(self.classes())
