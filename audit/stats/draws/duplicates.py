"""Duplicates: does the same thing come up again, as when a seed is short or a file repeats?

Whole rows are compared, and so are their openings, and stretches of rows too short to be unique.
Memory is bounded: each is kept as an 8-byte fingerprint, and only so many are read.

The number of repeats among independent rows is distributed as a sum of independent trials, so
from one beyond its mean its tails are lighter than the Poisson's. The p-value is that bound. If
rows are equally likely the mean is exact, and too few repeats fail as well; if not, it is bounded
by way of the likeliest row. Stretches overlap, so they get only Markov's inequality.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import shake_256
from math import ceil, comb, exp, expm1, lgamma, log, log1p

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from audit.stats import tails
from audit.stats.base import BLOCK_UNIT, Measurement, OutcomeTest
from audit.stats.derivation import Adjustment, Tail
from audit.stats.shape import Rows, Shape

MAX_ROWS = 10**7
MAX_PARTS = 3 * 10**6  # openings or stretches
# A fingerprint is a sum with random weights, modulo 2^64. One bit is allowed for the rows whose
# differences are all even.
_COLLISION_CHANCE = 2.0**-63
# An opening is long enough once it has no more than this chance.
_OPENING_CHANCE = 2.0**-40
# The bound is close only while most possible rows are still unseen, so reading stops there.
_MAX_SHARE_SEEN = 0.1
_MIN_USEFUL_ROWS = 100


@dataclass(frozen=True)
class Fingerprints:
    """The first `limit` fingerprints, left in pieces so that joining copies none."""

    pieces: tuple[NDArray[np.uint64], ...]
    count: int
    limit: int

    def __add__(self, later: "Fingerprints") -> "Fingerprints":
        pieces, count = list(self.pieces), self.count
        for piece in later.pieces:
            if count < self.limit:
                pieces.append(piece[: self.limit - count])
                count += len(pieces[-1])
        return Fingerprints(tuple(pieces), count, self.limit)


class Duplicates(OutcomeTest[Fingerprints]):
    """Tests how often whole rows repeat."""

    name = "duplicates"
    reads_across_rows = True
    allows_weights = True

    def why_not_applicable(self) -> str | None:
        if self._limit < _MIN_USEFUL_ROWS:
            return (
                "So few different rows are possible that rows must repeat. Series of rows are "
                "compared instead."
            )
        return None

    def rows_needed(self) -> int:
        return 2

    def tally(self, rows: Rows) -> Fingerprints:
        fingerprints = self._compared(rows)[: self._limit].view(np.uint64) @ self._weights
        return Fingerprints((fingerprints,), len(fingerprints), self._limit)

    def measure(self, tally: Fingerprints, sample: int) -> tuple[Measurement, ...]:
        fingerprints = np.concatenate(tally.pieces)
        fingerprints.sort()
        repeats = int(np.count_nonzero(fingerprints[1:] == fingerprints[:-1]))
        mean = _mean_repeats(tally.count, self._match_chance)
        how = "often" if repeats > mean else "seldom"
        finding = (
            f"{self._things.capitalize()} repeat too {how}: {repeats:,} of {tally.count:,} are "
            f"repeats, where about {mean:.3g} would be expected by chance."
        )
        tail, adjustment = self._tail(repeats, mean), Adjustment(self._sides)
        return (Measurement.of("repeats", tally.count, tail, finding, adjustment),)

    @property
    def row_chance(self) -> float:
        """The chance of the likeliest row."""
        return _likeliest(self.shape)

    def _tail(self, repeats: int, mean: float) -> Tail:
        if repeats >= mean + 1:
            formula, p_value = "upper Poisson", tails.poisson_tail(repeats, mean)
        elif repeats <= mean - 1 and self._sides == 2:
            formula, p_value = "lower Poisson", tails.poisson_lower_tail(repeats, mean)
        else:
            return replace(_markov(repeats, mean), distribution="Poisson")
        return Tail("count", repeats, "Poisson", formula, p_value, parameters={"mean": mean})

    @property
    def _sides(self) -> int:
        """Too few repeats fail as well, if all rows are equally likely."""
        shape = self.shape
        return 2 if (shape.copies == 1 or shape.is_independent) and not shape.weights else 1

    def _compared(self, rows: Rows) -> Rows:
        return rows[:, : self._width]

    @property
    def _things(self) -> str:
        return "whole rows"

    @cached_property
    def _width(self) -> int:
        """How many values go into a fingerprint."""
        return self.shape.length

    @cached_property
    def _match_chance(self) -> float:
        return self.row_chance + _COLLISION_CHANCE

    @property
    def _limit(self) -> int:
        return min(MAX_ROWS, int(_MAX_SHARE_SEEN / self._match_chance))

    @cached_property
    def _weights(self) -> NDArray[np.uint64]:
        return np.frombuffer(shake_256(b"fingerprint").digest(8 * self._width), "<u8")


class DuplicateOpenings(Duplicates):
    """Tests how often the first few values of a long row repeat."""

    name = "duplicate openings"

    def why_not_applicable(self) -> str | None:
        if self.shape.has_lost_order:
            return "The rows are sorted, so the order of drawing is lost."
        return (
            "The rows are too short for their first values to be compared separately."
            if self._width == self.shape.length
            else None
        )

    @property
    def _things(self) -> str:
        return f"The first {self._width} {self.shape.noun}s of rows"

    @cached_property
    def _width(self) -> int:
        for width in range(1, self.shape.length):
            if _likeliest(replace(self.shape, length=width)) <= _OPENING_CHANCE:
                return width
        return self.shape.length

    @cached_property
    def _match_chance(self) -> float:
        return _likeliest(replace(self.shape, length=self._width)) + _COLLISION_CHANCE

    @property
    def _limit(self) -> int:
        return MAX_PARTS


class DuplicateStretches(Duplicates):
    """Tests how often several rows in succession repeat, where one row may repeat by chance."""

    name = "duplicate stretches"
    _sides = 1

    def why_not_applicable(self) -> str | None:
        return (
            ("A single row is already unlikely to repeat, so the test of duplicates covers this.")
            if self._span == 1
            else None
        )

    def rows_needed(self) -> int:
        return self._span + 1

    def _tail(self, repeats: int, mean: float) -> Tail:
        return _markov(repeats, mean)

    def _compared(self, rows: Rows) -> Rows:
        if len(rows) < self._span:
            return np.empty((0, self._width), np.int64)
        return sliding_window_view(rows.ravel(), self._width)[:: self.shape.length]

    @property
    def _things(self) -> str:
        return f"series of {self._span} rows"

    @cached_property
    def _span(self) -> int:
        chance = max(self.row_chance, _COLLISION_CHANCE)
        return min(ceil(log(_COLLISION_CHANCE) / log(chance)), BLOCK_UNIT)

    @cached_property
    def _width(self) -> int:
        return self._span * self.shape.length

    @cached_property
    def _match_chance(self) -> float:
        return self.row_chance**self._span + _COLLISION_CHANCE

    @property
    def _limit(self) -> int:
        return MAX_PARTS


def _likeliest(shape: Shape) -> float:
    """The chance of the likeliest row, which takes every symbol before another copy of any."""
    symbols, copies, length = shape.symbols, shape.copies, shape.length
    if shape.weights:
        log_chance = length * log(max(shape.weights))
    elif copies is None:
        log_chance = -length * log(symbols)
    else:
        log_chance = sum(
            log((copies - dealt // symbols) / (symbols * copies - dealt)) for dealt in range(length)
        )
    if shape.is_sorted:  # it could have been drawn in any order
        each, with_more = divmod(length, symbols)
        log_chance += lgamma(length + 1) - symbols * lgamma(each + 1) - with_more * log(each + 1)
    return exp(log_chance)


def _mean_repeats(count: int, chance: float) -> float:
    """Among things of equal chance. It is more than the mean if any are less likely."""
    if count * chance < 1e-6:  # the exact form would be lost in rounding, and differs by less
        return comb(count, 2) * chance
    return count + expm1(count * log1p(-chance)) / chance


def _markov(repeats: int, mean: float) -> Tail:
    p_value = min(1.0, mean / repeats) if repeats else 1.0
    return Tail("count", repeats, "Markov bound", "Markov bound", p_value, None, {"mean": mean})
