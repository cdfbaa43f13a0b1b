"""Symbols put into groups, so that tables stay small. The chances are exact, though unequal.

Bands keep a value's leading digits and lose the last ones; `Digits` keeps any others.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from audit.stats.shape import Counts, Reals, Rows, Shape

_BANDS_OF_A_WIDE_RANGE = 32
_MAX_LOOKUP = 2**16
# A band is joined to its neighbour if it would have less than this much of an even share.
LEAST_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Groups(ABC):
    """A division of the symbols into groups, with each group's chance."""

    symbols: int
    chances: Reals

    def __len__(self) -> int:
        return len(self.chances)

    def of(self, values: Rows) -> Rows:
        """The group of each value."""
        if len(self) == self.symbols:
            return values
        return self._lookup.take(values) if self.symbols <= _MAX_LOOKUP else self._find(values)

    def names(self, symbol_names: Sequence[object]) -> list[str]:
        return [self.name(group, symbol_names) for group in range(len(self))]

    @abstractmethod
    def name(self, group: int, symbol_names: Sequence[object]) -> str: ...

    @abstractmethod
    def _find(self, values: Rows) -> Rows: ...

    @cached_property
    def _lookup(self) -> Rows:
        return self._find(np.arange(self.symbols))


@dataclass(frozen=True, eq=False)
class Bands(Groups):
    """Groups of consecutive symbols."""

    edges: Counts  # each band's lowest symbol, and then the number of symbols

    def name(self, group: int, symbol_names: Sequence[object]) -> str:
        low, high = int(self.edges[group]), int(self.edges[group + 1]) - 1
        first, last = symbol_names[low], symbol_names[high]
        return str(first) if low == high else f"{first} to {last}"

    def _find(self, values: Rows) -> Rows:
        return np.searchsorted(self.edges[1:], values, side="right")


@dataclass(frozen=True, eq=False)
class Digits(Groups):
    """Groups by one digit of the symbol: `value // unit % len(self)`."""

    unit: int

    def name(self, group: int, symbol_names: Sequence[object]) -> str:
        low = group * self.unit
        first, last = symbol_names[low], symbol_names[low + self.unit - 1]
        start = first if self.unit == 1 else f"{first} to {last}"
        return f"{start} (plus any multiple of {self.unit * len(self):,})"

    def _find(self, values: Rows) -> Rows:
        return values // self.unit % len(self)


def even_bands(symbols: int, at_most: int) -> Bands:
    """Bands whose widths differ by one at most."""
    count = min(symbols, at_most)
    edges = np.arange(count + 1) * symbols // count
    return Bands(symbols, np.diff(edges) / symbols, edges)


def bands_of(shape: Shape, at_most: int) -> Bands:
    """Bands in which one value of this shape is about equally likely to fall."""
    if shape.weights:
        return _weighted_bands(shape.weights, at_most)
    return even_bands(shape.symbols, at_most)


def finest_bands(shape: Shape) -> Bands:
    """Each symbol by itself, unless the range is wide or the symbol has a very small weight."""
    is_grouped = shape.is_wide or shape.weights
    return bands_of(shape, _BANDS_OF_A_WIDE_RANGE if is_grouped else shape.symbols)


@lru_cache(maxsize=32)
def _weighted_bands(weights: tuple[float, ...], at_most: int) -> Bands:
    """Join the rarest band to its rarer neighbour until few are left, but never fewer than two."""
    chances, edges = np.array(weights), np.arange(len(weights) + 1)
    while len(chances) > 2 and (len(chances) > at_most or chances.min() < LEAST_SHARE / at_most):
        rarest = int(chances.argmin())
        sides = [side for side in (rarest - 1, rarest + 1) if 0 <= side < len(chances)]
        left = min(rarest, min(sides, key=chances.__getitem__))
        chances[left] += chances[left + 1]
        chances, edges = np.delete(chances, left + 1), np.delete(edges, left + 1)
    return Bands(len(weights), chances, edges)


def digits(symbols: int, base: int, unit: int = 1) -> Digits:
    """Groups by `value // unit % base`."""
    cycles, left_over = divmod(symbols, unit * base)
    sizes = cycles * unit + np.clip(left_over - unit * np.arange(base), 0, unit)
    return Digits(symbols, sizes / symbols, unit)
