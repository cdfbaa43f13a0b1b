"""A long column with few distinct values, held as those values and a small number for each row."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Mask: TypeAlias = NDArray[np.bool_]
Integers: TypeAlias = NDArray[np.int64]
T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)


@dataclass(frozen=True)
class Coded(Generic[T]):
    """A column's distinct values, and for each row the position of its own among them."""

    values: Sequence[T]
    codes: NDArray[np.int32]

    def at(self, row: int) -> T:
        return self.values[int(self.codes[row])]

    def each(self, function: Callable[[T], object], dtype: DTypeLike = bool) -> NDArray[Any]:
        """The function's result for every row, worked out once for each value."""
        return np.array([function(value) for value in self.values], dtype)[self.codes]

    def map(self, function: Callable[[T], U]) -> "Coded[U]":
        """The column of the function's results."""
        results = Coder(map(function, self.values)).finish()
        return Coded(results.values, results.codes[self.codes])

    def among(self, rows: Mask) -> list[T]:
        """The distinct values of those rows, in the order in which they first occur."""
        return [self.values[code] for code in dict.fromkeys(self.codes[rows].tolist())]


class Coder(Generic[T]):
    """Builds a `Coded` column, some rows at a time."""

    def __init__(self, values: Iterable[T] = ()) -> None:
        self._codes: defaultdict[T, int] = defaultdict(count().__next__)
        self._chunks: list[NDArray[np.int32]] = []
        self.add(values)

    def add(self, values: Iterable[T]) -> None:
        self._chunks.append(np.fromiter(map(self._codes.__getitem__, values), np.int32))

    def finish(self) -> Coded[T]:
        return Coded(list(self._codes), np.concatenate(self._chunks))


def first(rows: Mask) -> int | None:
    """The first of those rows, if there is any."""
    return int(rows.argmax()) if rows.any() else None
