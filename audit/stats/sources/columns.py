"""Rows whose columns each have their own range, such as the stops of reels of different lengths.

Each column gets every test of single numbers. The tests here ask whether columns are independent:
if they are, a combination of their values has the product of their chances. No value is in two of
the combinations that one table counts, so those are independent too.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations, permutations
from math import prod
from typing import Any, TypeAlias

import numpy as np

from audit.stats import tails
from audit.stats.base import OutcomeTest, Several, Tally
from audit.stats.battery import Battery, Chunk
from audit.stats.draws.duplicates import Duplicates, DuplicateStretches, Fingerprints
from audit.stats.methods.classes import Classes, ClassTest
from audit.stats.methods.groups import Groups, digits, even_bands
from audit.stats.methods.joint import Combinations, Factor
from audit.stats.shape import MAX_SYMBOLS, Counts, Rows, Shape
from audit.stats.sources.base import Auxiliary, Impossible, Source, Values, first_marked

MAX_COLUMNS = 32
_LARGEST_VALUE = 10**18
_FEW, _MANY = 4, 64
# A column, and how many rows later it is read.
_Cell: TypeAlias = tuple[int, int]
_COARSE: dict[str, Callable[[int], Groups]] = {
    "quarters": partial(even_bands, at_most=_FEW),
    "remainders": lambda symbols: digits(symbols, min(symbols, _FEW)),
}
_FINE: dict[str, Callable[[int], Groups]] = {"values": partial(even_bands, at_most=_MANY)}


@dataclass(frozen=True)
class Columns(Source):
    """Independent numbers, each uniform on the range of its column."""

    ranges: Sequence[range]
    names: Sequence[str] = ()  # of the columns, such as "reel 1", if they have any
    kind: str = "columns"  # what they all are

    def __post_init__(self) -> None:
        if not 2 <= len(self.ranges) <= MAX_COLUMNS:
            raise ValueError(f"Give ranges for 2 to {MAX_COLUMNS} columns.")
        for each in self.ranges:
            if each.step != 1 or not 2 <= each.stop - each.start <= MAX_SYMBOLS:
                raise ValueError(f"Each column's range must hold 2 to {MAX_SYMBOLS:,} values.")
            if max(-each.start, each.stop) > _LARGEST_VALUE:
                raise ValueError(
                    "The lowest and highest values of a range may have at most 18 digits."
                )

    @property
    def length(self) -> int:
        return len(self.ranges)

    @property
    def description(self) -> str:
        ranges = ", ".join(f"{each[0]} to {each[-1]}" for each in self.ranges)
        return f"a separate range for each column ({ranges})"

    @property
    def notes(self) -> list[str]:
        return [
            "Each column was tested against its own range. It was also tested for dependence on "
            "the other columns of its row and of the next row. Columns are numbered in the order "
            "in which they were tested."
        ]

    def first_impossible(self, rows: Values) -> Impossible | None:
        lows, highs = np.array([(each[0], each[-1]) for each in self.ranges]).T
        if at := first_marked((rows < lows) | (rows > highs)):
            row, column = at
            span = f"{lows[column]} to {highs[column]}"
            return Impossible(
                row, f"{rows[at]} is outside {span}, the range of column {column + 1}"
            )
        return None

    def batteries(self) -> Sequence[Battery]:
        names = tuple(self.names) or tuple(f"column {at + 1}" for at in range(self.length))
        alone = [
            Battery.for_shape(name, Shape(len(values), None, 1), values)
            for name, values in zip(names, self.ranges, strict=True)
        ]
        shape = Shape(max(map(len, self.ranges)), None, self.length)
        together = tuple(test(shape, (), tuple(self.ranges), names) for test in TESTS_TOGETHER)
        return (*alone, Battery(f"{self.kind} together", shape, together))

    def symbols(self, rows: Values, auxiliary: Auxiliary) -> Sequence[Chunk]:
        symbols: Rows = rows.astype(np.int64) - np.array([each.start for each in self.ranges])
        return (*np.hsplit(symbols, self.length), symbols)


@dataclass(frozen=True)
class _ColumnTest(OutcomeTest[Tally]):
    ranges: tuple[range, ...]
    column_names: tuple[str, ...]


class _JointTest(_ColumnTest[Several], ClassTest):
    groupings = _COARSE

    @abstractmethod
    def cells(self) -> Iterator[tuple[str, tuple[_Cell, ...]]]:
        """Yield each set of cells that are taken together, after its name."""

    def classes(self) -> Iterator[Classes]:
        return (table.classes(name) for name, _, table in self._tables)

    def classify(self, rows: Rows) -> Iterator[Counts]:
        by_column = np.ascontiguousarray(rows.T)
        count = max(len(rows) - self.reads_across_rows, 0)
        for _, cells, table in self._tables:
            yield table.of(*(by_column[column, later:][:count] for column, later in cells))

    @cached_property
    def _tables(self) -> list[tuple[str, tuple[_Cell, ...], Combinations]]:
        def factor(cell: _Cell, grouping: Callable[[int], Groups], is_first: bool) -> Factor:
            column, later = cell
            wording = f"{{}} in {self.column_names[column]}{' of the next row' * later}"
            values = self.ranges[column]
            return Factor(grouping(len(values)), values, wording if is_first else f"with {wording}")

        return [
            (
                f"{name}, by {kind}",
                cells,
                Combinations(tuple(factor(cell, grouping, cell == cells[0]) for cell in cells)),
            )
            for name, cells in self.cells()
            for kind, grouping in self.groupings.items()
        ]


class ColumnPairs(_JointTest):
    """Tests each two columns of a row together, by quarters of their ranges and by remainders."""

    name = "interplay of columns"
    essential = True

    def cells(self) -> Iterator[tuple[str, tuple[_Cell, ...]]]:
        for first, second in combinations(range(self.shape.length), 2):
            yield f"{first + 1} and {second + 1}", ((first, 0), (second, 0))


class ColumnValuePairs(ColumnPairs):
    """Tests each two columns of a row together, value by value or in 64 bands."""

    name = "interplay of columns, value by value"
    essential = False
    groupings = _FINE

    def rows_needed(self) -> int:
        return tails.MIN_TRIALS  # rare pairs are tested exactly


class ColumnTriples(_JointTest):
    """Tests each three neighbouring columns together, since every two of them may look fair."""

    name = "interplay of three columns"

    def why_not_applicable(self) -> str | None:
        return (
            "The test needs three columns, and there are only two."
            if self.shape.length == 2
            else None
        )

    def cells(self) -> Iterator[tuple[str, tuple[_Cell, ...]]]:
        for first in range(self.shape.length - 2):
            yield f"{first + 1} to {first + 3}", ((first, 0), (first + 1, 0), (first + 2, 0))


class ColumnsOfNextRow(_JointTest):
    """Tests each column against each other column of the next row.

    A column's own serial tests compare it with itself.
    """

    name = "columns of the next row"
    essential = True
    reads_across_rows = True

    def cells(self) -> Iterator[tuple[str, tuple[_Cell, ...]]]:
        for first, second in permutations(range(self.shape.length), 2):
            yield f"{first + 1} then {second + 1}", ((first, 0), (second, 1))


class RowDuplicates(_ColumnTest[Fingerprints], Duplicates):
    """Tests how often whole rows repeat."""

    @property
    def row_chance(self) -> float:
        return prod(1 / len(values) for values in self.ranges)


class RowStretches(RowDuplicates, DuplicateStretches):
    """Tests how often several rows in succession repeat."""


TESTS_TOGETHER: tuple[type[_ColumnTest[Any]], ...] = (
    ColumnPairs,
    ColumnValuePairs,
    ColumnTriples,
    ColumnsOfNextRow,
    RowDuplicates,
    RowStretches,
)
