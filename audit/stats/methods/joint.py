"""Several independent values taken together: the chance of a combination is a product."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from audit.stats.methods.classes import Classes
from audit.stats.methods.groups import Groups
from audit.stats.shape import Counts, Rows


@dataclass(frozen=True)
class Factor:
    """One of the values of a combination: how it is grouped, and how findings name it."""

    groups: Groups
    symbol_names: Sequence[object]
    wording: str  # with {} for the group's name, such as "{} in column 2"

    def name(self, group: int) -> str:
        return self.wording.format(self.groups.name(group, self.symbol_names))


@dataclass(frozen=True)
class Combinations:
    """Every way to take one group of each factor."""

    factors: tuple[Factor, ...]

    def __getitem__(self, index: int) -> str:
        """Name a combination. There may be thousands, so none is named until it is needed."""
        groups = np.unravel_index(index, self._sizes)
        return " ".join(each.name(int(at)) for each, at in zip(self.factors, groups, strict=True))

    def classes(self, name: str, events_per_row: float = 1) -> Classes:
        """Return the combinations as classes, with their chances if the values are independent."""
        chances = reduce(np.multiply.outer, [each.groups.chances for each in self.factors])
        return Classes(name, chances.ravel(), self, events_per_row)

    def of(self, *values: Rows) -> Counts:
        """Return the class of each combination, given an array of values for each factor."""
        groups = [each.groups.of(some) for each, some in zip(self.factors, values, strict=True)]
        return np.asarray(np.ravel_multi_index(groups, self._sizes))

    @property
    def _sizes(self) -> list[int]:
        return [len(each.groups) for each in self.factors]
