"""Bands of pays, which stand in for a list of outcomes that is too long to read or to test."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import TypeVar

Item = TypeVar("Item")

MOST_LISTED = 100  # outcomes; more are put into bands
_EDGES = [digit * 10**power for power in range(16) for digit in (1, 2, 5)]


def in_bands(items: Iterable[Item], pay_of: Callable[[Item], Fraction]) -> dict[str, list[Item]]:
    """Return the items in each band that has any, by its name, from the lowest band up."""
    bands = defaultdict(list)
    for item in items:
        bands[_band(pay_of(item))].append(item)
    return {_name(band): bands[band] for band in sorted(bands)}


def band_of(pay: Fraction) -> str:
    """Return the name of a pay's band."""
    return _name(_band(pay))


def _band(pay: Fraction) -> int:
    return bisect_right(_EDGES, pay.numerator // pay.denominator) if pay else -1


def _name(band: int) -> str:
    if band <= 0:
        return "pays 0" if band else "pays under 1"
    least = f"pays {_EDGES[band - 1]:,}"
    return f"{least} to under {_EDGES[band]:,}" if band < len(_EDGES) else f"{least} or more"
