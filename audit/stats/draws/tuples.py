"""The poker, permutation and serial tests: what patterns do short lots of the sequence make?

The sequence is cut into tuples that do not overlap, and each value is replaced by its group. Every
possible tuple of groups is listed once with its chance and its pattern, so the patterns' chances
are exact even where groups are unequal or values tie.
"""

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property, reduce
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from audit.stats.base import Several
from audit.stats.methods.classes import Classes, ClassTest
from audit.stats.methods.groups import Groups, digits
from audit.stats.methods.sequence import SequenceTest
from audit.stats.shape import Counts, Rows

# By the number of equal pairs among five values.
KINDS_OF_HAND = {
    0: "no pair",
    1: "one pair",
    2: "two pair",
    3: "three of a kind",
    4: "a full house",
    6: "four of a kind",
    10: "five of a kind",
}


def equal_pairs(hands: NDArray[np.integer[Any]]) -> Counts:
    """How many pairs in each row of `hands` are equal."""
    places = np.ascontiguousarray(hands.T, np.uint8)
    pairs = np.zeros(len(hands), np.uint8)
    for place, values in enumerate(places):
        for earlier in places[:place]:
            pairs += values == earlier
    return pairs.astype(np.int64)


class _TupleTest(SequenceTest[Several], ClassTest):
    size: ClassVar[int]
    group_count: ClassVar[int]

    @abstractmethod
    def patterns(self, tuples: Rows) -> Counts:
        """A number for the pattern of each tuple of groups."""

    @abstractmethod
    def label(self, example: Rows) -> str: ...

    def classes(self) -> Iterator[Classes]:
        examples, class_of_tuple = self._listing
        tuple_chances = reduce(np.multiply.outer, [self.groups.chances] * self.size)
        chances = np.bincount(class_of_tuple, tuple_chances.ravel()).astype(np.float64)
        labels = [self.label(example) for example in examples]
        per_row = self.sequence.per_row / self.size
        yield Classes("overall", chances, labels, per_row, self.sequence.description)

    def classify(self, rows: Rows) -> Iterator[Counts]:
        _, class_of_tuple = self._listing
        tuples = self.groups.of(self.sequence.tuples(rows, self.size))
        yield class_of_tuple[tuples @ len(self.groups) ** np.arange(self.size)[::-1]]

    @cached_property
    def groups(self) -> Groups:
        return self.sequence.bands(self.group_count)

    @cached_property
    def _listing(self) -> tuple[Rows, Counts]:
        """An example of each class, and the class of every possible tuple."""
        every = np.indices([len(self.groups)] * self.size).reshape(self.size, -1).T
        _, firsts, classes = np.unique(self.patterns(every), return_index=True, return_inverse=True)
        return every[firsts], classes


class Poker(_TupleTest):
    """Tests how often five values make a pair, two pair and so on, by band of the range."""

    name = "poker"
    size, group_count = 5, 8

    def patterns(self, tuples: Rows) -> Counts:
        return equal_pairs(tuples)

    def label(self, example: Rows) -> str:
        kind = KINDS_OF_HAND[int(equal_pairs(example[None])[0])]
        return f"{kind} (with the range cut into {len(self.groups)} parts)"


class Permutation(_TupleTest):
    """Tests how often three values come in each relative order."""

    name = "permutation"
    size, group_count = 3, 32

    def patterns(self, tuples: Rows) -> Counts:
        return np.asarray(_ranks(tuples) @ self.size ** np.arange(self.size))

    def label(self, example: Rows) -> str:
        return f"the order {'-'.join(map(str, 1 + _ranks(example[None])[0]))}"


class SerialPairs(_TupleTest):
    """Tests how often each pair of bands comes in succession."""

    name = "serial pairs"
    size, group_count = 2, 8

    def patterns(self, tuples: Rows) -> Counts:
        return np.arange(len(tuples))

    def label(self, example: Rows) -> str:
        return ", then ".join(self.groups.name(group, self.symbol_names) for group in example)


class SerialTriples(SerialPairs):
    """Tests how often each triple of bands comes in succession."""

    name = "serial triples"
    size, group_count = 3, 12


class SerialLowBits(SerialPairs):
    """The serial test on the lowest two bits of three values in succession."""

    name = "serial low bits"
    size, group_count = 3, 4
    allows_weights = False

    def why_not_applicable(self) -> str | None:
        if self.shape.has_lost_order:
            return "The rows are sorted, so no position holds all values with equal chances."
        if self.shape.symbols <= SerialPairs.group_count:
            return "The range is narrow enough for another test to check each value separately."
        return None

    @cached_property
    def groups(self) -> Groups:
        return digits(self.shape.symbols, self.group_count)


def _ranks(tuples: Rows) -> Counts:
    """For each value, how many in its tuple are lower."""
    return np.asarray(np.sum(tuples[:, :, None] > tuples[:, None, :], axis=2))
