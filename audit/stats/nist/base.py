"""What a bit test is. It works in two steps, each on many sequences at once.

1. `observe` reduces each sequence to a row of counts.
2. `score` turns each row of counts into one p-value for each of the test's labels.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from audit.stats.derivation import Replacement
from audit.stats.nist.sequences import Sequences
from audit.stats.nist.tails import TAIL, Floats, chi_square_tail, likelihood_ratio, pearson

Observed = NDArray[Any]


@dataclass(frozen=True)
class Scores:
    """One test's statistics and p-values on many sequences."""

    statistics: Floats  # a row for each sequence, a column for each label
    p_values: Floats  # likewise
    distribution: str
    degrees_of_freedom: tuple[int, ...] = ()  # for each label, if the distribution has them
    careful_statistics: Floats | None = None  # those behind any guarded p-values


@dataclass(frozen=True)
class BitTest(ABC):
    """A test of bit sequences of one length."""

    name: ClassVar[str]
    bits_needed: ClassVar[int]  # in one sequence, for its p-values to be trusted
    essential: ClassVar[bool] = False
    pools: ClassVar[bool] = False  # whether the sum of many rows can be scored like one row
    coarseness: ClassVar[int] = 5_000  # how discrete its p-values are; see `unevenness_allowance`
    condition: ClassVar[str | None] = None  # a sentence on what else a sequence must offer
    careful_method: ClassVar[str] = "G"  # what gives the careful estimate of `guarded`

    length: int
    nist_compatible: bool = False

    @property
    @abstractmethod
    def labels(self) -> Sequence[str]:
        """What each p-value is about."""

    @abstractmethod
    def observe(self, sequences: Sequences) -> Observed:
        """Return a row of counts for each sequence."""

    @abstractmethod
    def score(self, observed: Observed) -> Scores:
        """Return each row's statistic and p-value for each label."""

    @abstractmethod
    def finding(self, row: Observed, column: int) -> str:
        """A clause on what is wrong, should the p-value in that column be too small."""

    def replacement(self, p_value: float, careful_statistic: float | None) -> Replacement:
        """Explain a p-value that is not the tail of the test's own statistic."""
        return Replacement(p_value, self.careful_method, careful_statistic)

    def applies(self, observed: Observed) -> NDArray[np.bool]:
        """Which sequences meet the test's condition, and so can be scored."""
        return np.ones(len(observed), np.bool)

    def guarded(self, standard: Floats, careful: Floats) -> Floats:
        """The standard's p-values, but a small one is no smaller than a more careful estimate.

        The standard's approximations serve at its own level of 0.01. Further out, where a verdict
        on many p-values is decided, some of them raise many times too many alarms.
        """
        if self.nist_compatible:
            return standard
        return np.where(standard < TAIL, np.maximum(standard, careful), standard)


class ClassCountTest(BitTest):
    """A test that sorts blocks into classes, and compares the counts with their chances."""

    pools = True

    @property
    @abstractmethod
    def chances(self) -> Floats: ...

    @abstractmethod
    def describe_class(self, index: int) -> str:
        """The blocks in the class, such as "matrices have rank 31"."""

    def score(self, observed: Observed) -> Scores:
        expected = observed.sum(axis=1, keepdims=True) * self.chances
        freedom = len(self.chances) - 1
        statistics = pearson(observed, expected)
        careful = likelihood_ratio(observed, expected)
        p_values = self.guarded(
            chi_square_tail(statistics, freedom), chi_square_tail(careful, freedom)
        )
        return Scores(
            statistics[:, None], p_values[:, None], "chi-square", (freedom,), careful[:, None]
        )

    def finding(self, row: Observed, column: int) -> str:
        expected = row.sum() * self.chances
        worst = furthest(row, expected)
        return (
            f"{row[worst]:,} of {row.sum():,} {self.describe_class(worst)}, "
            f"where {expected[worst]:,.0f} would be expected"
        )


def furthest(counts: Observed, expected: Floats | float) -> int:
    """The index of the count that is most out of line."""
    return int(np.argmax((counts - expected) ** 2 / expected))
