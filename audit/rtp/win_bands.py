"""Wins grouped by size, for games that have too many different ones to list."""

from bisect import bisect_right
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

MOST_LISTED = 40  # a table lists so many different wins singly, and more than that by band

_EDGES = [Fraction(step * 10**power, 10) for power in range(30) for step in (1, 2, 5)]


class WinBand(NamedTuple):
    """The wins from one multiple of the bet up to the next band. Bands sort by size."""

    place: int
    name: str  # in bets, such as "2 to under 5"


def _text(edge: Fraction) -> str:
    return f"{int(edge):,}" if edge >= 1 else str(float(edge))


_NAMES = [
    "0",
    f"under {_text(_EDGES[0])}",
    *(f"{_text(low)} to under {_text(high)}" for low, high in pairwise(_EDGES)),
    f"{_text(_EDGES[-1])} or more",
]


def band_of(win: Fraction) -> WinBand:
    """Return the band of a win, given in bets with any stake included. 0 is a band of its own."""
    place = 1 + bisect_right(_EDGES, win) if win else 0
    return WinBand(place, _NAMES[place])
