"""What a test is. It works in two steps, so that data of any size can stream past it.

1. `tally` turns some rows into a small summary. Tallies are joined with `earlier + later`.
2. `measure` turns the tally of all the rows into p-values. Judging them is not the test's job.

A test that takes each row alone tallies whole numbers, so its sum is the same however the rows were
chunked. One that `reads_across_rows` is given blocks that begin at fixed rows, whatever the chunks.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from operator import add
from typing import Any, Generic, Self, TypeVar

from audit.stats.derivation import UNADJUSTED, Adjustment, Tail
from audit.stats.sensitivity import WatchedCount
from audit.stats.shape import Rows, Shape

Tally = TypeVar("Tally")

# Every block but the last is a multiple of this many rows, which short tuples and strides divide.
BLOCK_UNIT = 120


@dataclass(frozen=True)
class Measurement:
    """One statistic of a test, with its p-value."""

    name: str
    sample: int  # the rows that it rests on
    tail: Tail
    adjustment: Adjustment
    p_value: float  # the one that is judged
    finding: str  # what is wrong, in plain words, should the p-value be too small

    @classmethod
    def of(
        cls, name: str, sample: int, tail: Tail, finding: str, adjustment: Adjustment = UNADJUSTED
    ) -> Self:
        """Return the measurement whose p-value follows from this tail and adjustment."""
        return cls(name, sample, tail, adjustment, adjustment.applied_to(tail.p_value), finding)

    @property
    def statistic(self) -> float:
        return self.tail.statistic

    @property
    def distribution(self) -> str:
        return self.tail.distribution

    @property
    def degrees_of_freedom(self) -> int | None:
        return self.tail.degrees_of_freedom

    @property
    def should_be_uniform(self) -> bool:
        """Whether the p-value is neither a bound nor of a count, which gather near 1."""
        return self.distribution in ("chi-square", "normal") and self.adjustment.multiplier == 1


@dataclass(frozen=True)
class PlaceScores:
    """How far each card's count in each place is from fair, in standard errors. Never judged."""

    names: tuple[str, ...]
    scores: tuple[tuple[float, ...], ...]  # by card, then by place


@dataclass(frozen=True)
class Several:
    """Tallies side by side, joined part by part."""

    parts: tuple[Any, ...]

    def __add__(self, later: "Several") -> "Several":
        return Several(tuple(map(add, self.parts, later.parts)))


@dataclass(frozen=True)
class OutcomeTest(ABC, Generic[Tally]):
    """A statistical test of rows of numbers or cards that have one shape."""

    shape: Shape
    symbol_names: Sequence[object]

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    def essential(self) -> bool:
        """Whether there can be no pass unless this test had enough data."""
        return False

    @property
    def allows_weights(self) -> bool:
        """Whether the test's null distribution holds when symbols are not equally likely."""
        return False

    @property
    def reads_across_rows(self) -> bool:
        """Whether the test compares rows with one another, and so needs them in fixed blocks."""
        return False

    def why_not_applicable(self) -> str | None:
        """The reason, if no amount of data of this shape would do."""
        return None

    @abstractmethod
    def rows_needed(self) -> int:
        """The fewest rows for which the p-values can be trusted."""

    @abstractmethod
    def tally(self, rows: Rows) -> Tally:
        """Return a summary of these rows, which can be added to that of the rows after them."""

    @abstractmethod
    def measure(self, tally: Tally, sample: int) -> tuple[Measurement, ...]:
        """Return the statistics and p-values of the tally of all `sample` rows."""

    def watched(self, sample: int) -> WatchedCount | None:
        """A count from which to say how small a bias the test would have shown."""
        return None

    def place_scores(self, tally: Tally, sample: int) -> PlaceScores | None:
        """Return the scores of each card in each place, if this test counts them."""
        return None
