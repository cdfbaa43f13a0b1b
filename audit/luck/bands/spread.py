"""The distribution of a sum of many small and large steps, each with a mean of zero.

A `Spread` holds how many steps of each size were to be expected, so spreads simply add. The sum is
taken as compound Poisson with those rates. That has the true variance and skew, keeps a jackpot as
the lump that it is, and has a moment generating function no smaller than the true one.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from audit.stats.shape import Counts, Reals

_SIZES_AN_OCTAVE = 64
SMALLEST_SIZE = 2.0**-10


def sum_by_key(keys: Counts, values: NDArray[Any]) -> tuple[Counts, Reals]:
    """The keys that occur, in order, and the total of the rows of `values` that have each."""
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return distinct, np.add.reduceat(values[order], starts) if len(keys) else values


@dataclass(frozen=True)
class Spread:
    """The luck that some rounds could have had: each size of gain or loss, and its rate."""

    places: Counts = field(default_factory=lambda: np.empty(0, np.int64))  # on a grid of sizes
    rates: Reals = field(default_factory=lambda: np.empty(0))
    normal_variance: float = 0  # of steps of which nothing else is known
    bet_squares: float = 0
    bet_fourth_powers: float = 0

    @classmethod
    def of(cls, sizes: Reals, rates: Reals) -> Self:
        """Return the spread of steps with these sizes and expected counts.

        Each step is shared between the two nearest sizes on the grid, in the way that keeps its
        mean.
        """
        kept = (np.abs(sizes) >= 2 * SMALLEST_SIZE) & (rates > 0)
        signs, sizes, rates = np.sign(sizes[kept]).astype(np.int64), abs(sizes[kept]), rates[kept]
        below = (_SIZES_AN_OCTAVE * np.log2(sizes / SMALLEST_SIZE)).astype(np.int64)
        upper_share = ((sizes / _size_at(below) - 1) / (2 ** (1 / _SIZES_AN_OCTAVE) - 1)).clip(0, 1)
        places = np.concatenate([signs * below, signs * (below + 1)])
        lowest = places.min(initial=0)
        shares = np.concatenate([rates * (1 - upper_share), rates * upper_share])
        totals = np.bincount(places - lowest, shares)
        return cls(lowest + np.flatnonzero(totals), totals[totals > 0].astype(np.float64))

    def __add__(self, other: "Spread") -> "Spread":
        places, rates = sum_by_key(
            np.concatenate([self.places, other.places]), np.concatenate([self.rates, other.rates])
        )
        return Spread(
            places,
            rates,
            self.normal_variance + other.normal_variance,
            self.bet_squares + other.bet_squares,
            self.bet_fourth_powers + other.bet_fourth_powers,
        )

    def from_bets(self, bets: Reals, rounds: Reals) -> "Spread":
        """Return a copy which records that its steps came from so many rounds at each bet."""
        squares = bets**2
        return replace(
            self, bet_squares=float(rounds @ squares), bet_fourth_powers=float(rounds @ squares**2)
        )

    @property
    def concentration(self) -> float:
        """How far a few bets dominate: 1/n for n equal bets, and near 1 if one dwarfs all."""
        return self.bet_fourth_powers / self.bet_squares**2 if self.bet_squares else 0

    @cached_property
    def sizes(self) -> Reals:
        return np.asarray(np.sign(self.places) * _size_at(np.abs(self.places)))

    @property
    def variance(self) -> float:
        return float(self.rates @ self.sizes**2) + self.normal_variance


def _size_at(places: Counts) -> Reals:
    return SMALLEST_SIZE * np.exp2(places / _SIZES_AN_OCTAVE)
