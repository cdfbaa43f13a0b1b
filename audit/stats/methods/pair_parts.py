"""A table of pairs, split into parts that give a true chi-square.

Pairs overlap, so Pearson's sum over their table is not chi-square. But fair data looks the same
however equally likely groups are relabelled, and that splits the table into parts that are
uncorrelated, each with one variance in all its directions:

    order       a then b, against b then a         (k - 1)(k - 2) / 2 degrees of freedom
    affinity    a beside b, in either order        k (k - 3) / 2
    doubles     a then a, against b then b         k - 1, if a group can repeat

for k groups. The statistic is the sum of each part's squared length over its exact variance. The
table's margins are left to the frequency and position tests.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from audit.stats.methods.groups import Groups
from audit.stats.shape import Reals, Rows

MIN_GROUPS = 4


@dataclass(frozen=True)
class Part:
    """One uncorrelated part of a table of pairs, with its degrees of freedom."""

    project: Callable[[Reals], Reals]
    freedom: int
    direction: Reals  # any table that lies within the part, given for the first few groups

    def unit_direction(self, groups: int) -> Reals:
        """Return a table of length 1 within the part, whose variance is that of any other."""
        padded = np.pad(self.direction, (0, groups - len(self.direction)))
        return np.asarray(padded / np.sqrt(np.sum(padded**2)))

    def squared_length(self, table: Reals) -> float:
        return float(np.sum(self.project(table) ** 2))


@dataclass(frozen=True, eq=False)
class EqualGroups(Groups):
    """Groups of one size, and a last for the few symbols left over, which the parts leave out."""

    inner: Groups

    def name(self, group: int, symbol_names: Sequence[object]) -> str:
        return self.inner.name(group, symbol_names)

    def _find(self, values: Rows) -> Rows:
        last = self.inner.symbols - 1
        return np.where(values > last, len(self.inner), self.inner.of(np.minimum(values, last)))


def equal_groups(
    symbols: int, count: int, make: Callable[[int, int], Groups], set_aside: int = 0
) -> Groups:
    """The `count` groups that `make` gives, and one more for any symbols left over or set aside."""
    left_over = set_aside + (symbols - set_aside) % count
    inner = make(symbols - left_over, count)
    if not left_over:
        return inner
    sizes = [inner.symbols // count] * count + [left_over]
    return EqualGroups(symbols, np.array(sizes) / symbols, inner)


def order(groups: int) -> Part:
    """Return the part that sets "a then b" against "b then a"."""
    direction = np.array([[0.0, 1, -1], [-1, 0, 1], [1, -1, 0]])
    return Part(_project_order, (groups - 1) * (groups - 2) // 2, direction)


def affinity(groups: int) -> Part:
    """Return the part that counts a beside b, in either order."""
    direction = np.array([[0.0, 0, 1, -1], [0, 0, -1, 1], [1, -1, 0, 0], [-1, 1, 0, 0]])
    return Part(_project_affinity, groups * (groups - 3) // 2, direction)


def doubles(groups: int) -> Part:
    """Return the part that sets "a then a" against "b then b"."""
    return Part(_project_doubles, groups - 1, np.diag([1.0, -1]))


def _project_order(table: Reals) -> Reals:
    skew = (table - table.T) / 2
    margins = skew.mean(axis=1)
    return np.asarray(skew - np.subtract.outer(margins, margins))


def _project_affinity(table: Reals) -> Reals:
    groups = len(table)
    different = 1 - np.eye(groups)
    symmetric = different * (table + table.T) / 2
    margins = symmetric.sum(axis=1)
    from_margins = (np.add.outer(margins, margins) - margins.sum() / (groups - 1)) / (groups - 2)
    return np.asarray(different * (symmetric - from_margins))


def _project_doubles(table: Reals) -> Reals:
    return np.asarray(table.diagonal() - table.diagonal().mean())
