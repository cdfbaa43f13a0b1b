"""How often each number of scatters shows, for checking a game file."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import prod


def scatter_chances(reels: Sequence[Sequence[str]], rows: int, scatter: str) -> list[Fraction]:
    """The chance of 0, 1, ... scatters. A count above the number of reels is capped at that."""
    ways = Counter({0: 1})
    for strip in reels:
        on_this_reel = Counter(
            sum(strip[(stop + row) % len(strip)] == scatter for row in range(rows))
            for stop in range(len(strip))
        )
        so_far, ways = ways, Counter()
        for before, count in so_far.items():
            for more, stops in on_this_reel.items():
                ways[min(before + more, len(reels))] += count * stops
    cycle = prod(map(len, reels))
    return [Fraction(ways[scatters], cycle) for scatters in range(len(reels) + 1)]
