"""Independent outcomes with stated weights, as of a wheel or a weighted reel.

Nothing is transformed. Three tests here take the outcomes one by one. The ordinary tests that allow
for unequal chances run too, on bands of neighbouring outcomes, so that none is too rare for them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from audit.stats import tails
from audit.stats.base import Measurement, OutcomeTest, Several, Tally
from audit.stats.battery import Battery, Chunk
from audit.stats.draws.catalog import TESTS
from audit.stats.draws.composition import Composition
from audit.stats.draws.frequency import DigitFrequency, Frequency, ValueFrequency
from audit.stats.methods.classes import Classes, ClassTest
from audit.stats.methods.counts import worst_count
from audit.stats.methods.groups import Bands, finest_bands
from audit.stats.methods.joint import Combinations, Factor
from audit.stats.sensitivity import WatchedCount
from audit.stats.shape import Counts, Reals, Rows, Shape
from audit.stats.sources.base import Auxiliary, Impossible, Source, Values, first_marked

MAX_OUTCOMES = 10_000
# Smaller chances, and what they leave of 1, would be lost in a float's rounding.
_LEAST_CHANCE = Fraction(1, 10**15)


@dataclass(frozen=True)
class Weighted(Source):
    """Independent outcomes whose chances are in proportion to their weights.

    An outcome of weight 0 can be tested, and fails the data if it ever comes.
    """

    labels: Sequence[object]
    weights: Sequence[int | Fraction]
    length: int = 1

    def __post_init__(self) -> None:
        if len(self.weights) > MAX_OUTCOMES:
            raise ValueError(f"There may be at most {MAX_OUTCOMES:,} weighted outcomes.")
        if len(self.labels) != len(self.weights):
            raise ValueError(
                f"There are {len(self.labels):,} outcomes but {len(self.weights):,} weights. Give "
                "one weight for each outcome."
            )
        positive = [weight for weight in self.weights if weight > 0]
        if len(positive) < 2 or min(self.weights) < 0:
            raise ValueError("No weight may be negative, and at least two must be above 0.")
        if min(positive) < _LEAST_CHANCE * sum(positive):
            raise ValueError("A weight above 0 must be at least 1 in 10^15 of their total.")
        Shape(len(self.weights), None, self.length)  # which checks the length

    @property
    def noun(self) -> str:
        return "outcome"

    @property
    def description(self) -> str:
        return f"a list of {len(self.weights):,} with their own weights"

    @property
    def notes(self) -> list[str]:
        return [
            "The count of each outcome was tested against its weight. The tests of order rank the "
            "outcomes as they were listed, with the first as the lowest, and group each rare "
            "outcome with its neighbours in the list."
        ]

    def first_impossible(self, rows: Values) -> Impossible | None:
        if at := first_marked((rows < 0) | (rows >= len(self.weights))):
            return Impossible(at[0], "it holds an outcome that has been given no weight")
        return None

    @cached_property
    def shape(self) -> Shape:
        """The shape of the rows, with each weight as a chance."""
        total = sum(self.weights)
        chances = tuple(float(Fraction(weight) / total) for weight in self.weights)
        return Shape(len(chances), None, self.length, weights=chances)

    def batteries(self) -> Sequence[Battery]:
        superseded = (Composition, Frequency, DigitFrequency, ValueFrequency)
        ordinary = [test for test in TESTS if test not in superseded]
        tests: list[type[OutcomeTest[Any]]] = [
            EachOutcome,
            WeightedFrequency,
            SuccessiveOutcomes,
            *ordinary,
        ]
        return (Battery.for_shape("", self.shape, self.labels, tests),)

    def symbols(self, rows: Values, auxiliary: Auxiliary) -> Sequence[Chunk]:
        return (rows,)


class _WeightedTest(OutcomeTest[Tally]):
    essential = True
    allows_weights = True

    @cached_property
    def chances(self) -> Reals:
        return np.array(self.shape.weights)


class _OutcomeCounts(_WeightedTest[Counts]):
    def tally(self, rows: Rows) -> Counts:
        return np.bincount(rows.ravel(), minlength=self.shape.symbols)


class EachOutcome(_OutcomeCounts):
    """Tests each outcome's count against its weight, exactly, however rare it is."""

    name = "each outcome against its weight"

    def rows_needed(self) -> int:
        return 1

    def measure(self, tally: Counts, sample: int) -> tuple[Measurement, ...]:
        def describe(outcome: int) -> str:
            never = "" if self.chances[outcome] else " has a weight of 0, yet"
            return f"{self.symbol_names[outcome]}{never} is drawn"

        trials = int(tally.sum())
        return (worst_count("worst outcome", sample, tally, trials, self.chances, describe),)


class WeightedFrequency(_OutcomeCounts):
    """Tests the counts of all the outcomes together against their weights."""

    name = Frequency.name

    def rows_needed(self) -> int:
        return self._classes.rows_needed()

    def measure(self, tally: Counts, sample: int) -> tuple[Measurement, ...]:
        return (next(self._classes.measure(tally, sample)),)  # `EachOutcome` has the rare cases

    def watched(self, sample: int) -> WatchedCount:
        rarest = int(np.where(self.chances > 0, self.chances, np.inf).argmin())
        event = f"an outcome as rare as {self.symbol_names[rarest]}"
        trials = sample * self.shape.length
        return WatchedCount(event, trials, float(self.chances[rarest]), self.shape.symbols)

    @cached_property
    def _classes(self) -> Classes:
        labels = list(map(str, self.symbol_names))
        return Classes("overall", self.chances, labels, self.shape.length)


class SuccessiveOutcomes(_WeightedTest[Several], ClassTest):
    """Tests which outcome follows which, and how often one comes twice running.

    Pairs that overlap are not independent, so those that start at odd and at even places in the
    sequence are tested apart.
    """

    name = "successive outcomes"
    reads_across_rows = True

    def rows_needed(self) -> int:
        return tails.rows_to_reach(tails.MIN_TRIALS, self.shape.length)  # rare pairs are exact

    def classes(self) -> Iterator[Classes]:
        same = float(self.chances @ self.chances)
        labels = ["the same outcome twice in a row", "a change of outcome"]
        for start in ("odd", "even"):
            yield self._pairs.classes(f"pairs from {start} places")
            yield Classes(f"repeats from {start} places", np.array([same, 1 - same]), labels)

    def classify(self, rows: Rows) -> Iterator[Counts]:
        values = rows.ravel()
        for start in (0, 1):
            earlier, later = values[start:-1:2], values[start + 1 :: 2]
            yield self._pairs.of(earlier, later)
            yield (earlier != later).astype(np.int64)

    @cached_property
    def _pairs(self) -> Combinations:
        count = self.shape.symbols
        groups = Bands(count, self.chances, np.arange(count + 1))
        if self.shape.is_wide:
            groups = finest_bands(self.shape)
        names = self.symbol_names
        return Combinations((Factor(groups, names, "{},"), Factor(groups, names, "then {}")))
