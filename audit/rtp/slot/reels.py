"""A set of reel strips, as the windows that each reel can show."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from math import prod
from typing import NamedTuple, TypeAlias

Window: TypeAlias = tuple[str, ...]  # what one reel shows, from the top
Pays: TypeAlias = Mapping[
    str, Sequence[int]
]  # for runs of 1, 2, ... of each symbol but the scatter


class Combination(NamedTuple):
    """One winning run, and how often it comes in a whole cycle of the reels."""

    symbol: str
    length: int
    is_multiplied: bool  # by the wild's multiplier
    pay: int
    combinations: int  # on one line; or, in a ways game, the ways in every spin added up


class Reels:
    """The strips of the paid spins or of the free spins."""

    def __init__(self, strips: Sequence[Sequence[str]], rows: int) -> None:
        self.strips, self._rows = strips, rows
        self.symbol_counts = [Counter(strip) for strip in strips]
        self.cycle = self.stops_from(0)

    def __len__(self) -> int:
        return len(self.strips)

    def stops_from(self, reel: int) -> int:
        """Return the number of ways in which this reel, from 0, and the later ones can stop."""
        return prod(map(len, self.strips[reel:]))

    @cached_property
    def window_at_each_stop(self) -> list[list[Window]]:
        """For each reel, what each of its stops shows."""
        return [
            [
                tuple(strip[(stop + row) % len(strip)] for row in range(self._rows))
                for stop in range(len(strip))
            ]
            for strip in self.strips
        ]

    @cached_property
    def windows(self) -> list[Counter[Window]]:
        """For each reel, the number of stops that show each window."""
        return list(map(Counter, self.window_at_each_stop))

    def scatter_counts(self, scatter: str | None) -> dict[int, int]:
        """Return how many spins show each number of scatters, counting at most one for each reel.

        The limit is on the total: two scatters on one reel are two.
        """
        spins = Counter({0: 1})
        for windows in self.windows:
            before, spins = spins, Counter()
            for window, stops in windows.items():
                for seen, count in before.items():
                    spins[min(seen + window.count(scatter), len(self))] += count * stops
        return dict(sorted(spins.items()))
