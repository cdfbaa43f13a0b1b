"""All the tests for one shape of data, run together.

    battery = Battery.for_shape("1 deck", shape, symbol_names)
    readings = battery.measure(map(battery.tally, chunks))

`tally` may run in any process, and does the work of the tests that take each row alone. `measure`
joins the tallies in order as they arrive, and cuts the rows into fixed blocks for the other tests.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from audit.stats.base import BLOCK_UNIT, Measurement, OutcomeTest, PlaceScores, Several
from audit.stats.draws.catalog import TESTS
from audit.stats.sensitivity import WatchedCount
from audit.stats.shape import Shape

Chunk: TypeAlias = NDArray[np.integer[Any]]
_Tests: TypeAlias = tuple[OutcomeTest[Any], ...]

# Enough to hide the cost of a call to NumPy, and few enough to stay in the processor's cache.
_VALUES_A_BLOCK = 2**17
_MAX_ROWS_A_BLOCK = 2**14


@dataclass(frozen=True)
class Tallies:
    """One chunk of rows, with its tallies for the tests that take each row alone."""

    rows: Chunk
    of_single_rows: Several

    @property
    def sample(self) -> int:
        return len(self.rows)


@dataclass(frozen=True)
class Reading:
    """What one test made of the data. It has no measurements if the sample was too small."""

    data: str
    test: str
    sample: int
    rows_needed: int
    measurements: tuple[Measurement, ...]
    not_applicable: str | None = None  # the reason, if no amount of such data would do
    sensitivity: str | None = None  # a sentence on the smallest bias that it could have shown
    essential: bool = True  # whether there can be no pass unless this test had enough data
    watched: WatchedCount | None = None  # gives that sentence once the level is known
    place_scores: PlaceScores | None = None


@dataclass(frozen=True)
class Battery:
    """Every test of numbers or cards, set up for rows of one shape."""

    data: str  # what the rows are, such as "8 decks"
    shape: Shape
    tests: _Tests

    @classmethod
    def for_shape(
        cls,
        data: str,
        shape: Shape,
        symbol_names: Sequence[object],
        tests: Sequence[type[OutcomeTest[Any]]] = TESTS,
    ) -> Self:
        """Return the battery of these tests, whose findings call each symbol by its name."""
        return cls(data, shape, tuple(test(shape, symbol_names) for test in tests))

    def tally(self, chunk: Chunk) -> Tallies:
        """Check that the chunk fits the shape, and tally the tests that take each row alone."""
        if chunk.shape[1:] != (self.shape.length,):
            raise ValueError(f"Each row must hold {self.shape.length} symbols.")
        if chunk.size and (chunk.min() < 0 or chunk.max() >= self.shape.symbols):
            raise ValueError(f"Symbols must be from 0 to {self.shape.symbols - 1}.")
        rows = chunk.astype(np.min_scalar_type(self.shape.symbols - 1), order="C")
        if self.shape.is_sorted:
            rows.sort(axis=1)  # they may have been written highest first

        size, tests = self.block_rows, self.single_row_tests
        total = _tally(tests, rows[:size])
        for start in range(size, len(rows), size):
            total += _tally(tests, rows[start : start + size])
        return Tallies(rows, total)

    def measure(self, tallies: Iterable[Tallies]) -> list[Reading]:
        """Return a reading for every test, whether or not it applies. Give chunks in order."""
        running = RunningTally(self)
        for tally in tallies:
            running.add(tally)
        return running.readings()

    def reading(self, test: OutcomeTest[Any], tally: object, sample: int) -> Reading:
        """Return what one test makes of its tally of all the rows."""
        if reason := self._why_not_applicable(test):
            return Reading(self.data, test.name, sample, 0, (), reason, essential=False)
        needed = test.rows_needed()
        has_enough = sample >= needed
        return Reading(
            data=self.data,
            test=test.name,
            sample=sample,
            rows_needed=needed,
            measurements=test.measure(tally, sample) if has_enough else (),
            essential=test.essential,
            watched=test.watched(sample) if has_enough else None,
            place_scores=test.place_scores(tally, sample) if has_enough else None,
        )

    def _why_not_applicable(self, test: OutcomeTest[Any]) -> str | None:
        if self.shape.is_sorted and self.shape.is_whole_pool:
            return "Each row holds every value, so the sorted rows are all the same."
        if self.shape.weights and not test.allows_weights:
            return "The test needs values that are equally likely."
        return test.why_not_applicable()

    @property
    def block_rows(self) -> int:
        """How many rows the tests are given at a time."""
        rows = min(_VALUES_A_BLOCK // self.shape.length, _MAX_ROWS_A_BLOCK)
        return BLOCK_UNIT * max(1, rows // BLOCK_UNIT)

    @cached_property
    def single_row_tests(self) -> _Tests:
        """The tests that apply and take each row alone."""
        return self._applicable(across_rows=False)

    @cached_property
    def across_row_tests(self) -> _Tests:
        """The tests that apply and compare rows with one another."""
        return self._applicable(across_rows=True)

    def _applicable(self, across_rows: bool) -> _Tests:
        return tuple(
            test
            for test in self.tests
            if not self._why_not_applicable(test) and test.reads_across_rows == across_rows
        )


class RunningTally:
    """A battery's tally of the chunks so far, so that several batteries can share one stream."""

    def __init__(self, battery: Battery) -> None:
        self.battery, self._sample = battery, 0
        self._waiting: Chunk = np.empty((0, battery.shape.length), np.uint8)
        self._singly = _tally(battery.single_row_tests, self._waiting)
        self._across = _tally(battery.across_row_tests, self._waiting)

    def add(self, tally: Tallies) -> None:
        """Take in the next chunk."""
        size = self.battery.block_rows
        self._sample += tally.sample
        self._singly += tally.of_single_rows
        self._waiting = np.concatenate([self._waiting, tally.rows])
        while len(self._waiting) >= size:
            self._across += _tally(self.battery.across_row_tests, self._waiting[:size])
            self._waiting = self._waiting[size:]

    def readings(self) -> list[Reading]:
        """Return a reading for every test, whether or not it applies."""
        battery = self.battery
        across = self._across + _tally(battery.across_row_tests, self._waiting)
        names = (test.name for test in battery.single_row_tests + battery.across_row_tests)
        totals = dict(zip(names, self._singly.parts + across.parts, strict=True))
        return [
            battery.reading(test, totals.get(test.name), self._sample) for test in battery.tests
        ]


def _tally(tests: _Tests, block: Chunk) -> Several:
    rows = block.astype(np.int64)
    return Several(tuple(test.tally(rows) for test in tests))
