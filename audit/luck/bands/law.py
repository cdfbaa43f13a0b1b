"""The probability distribution of total luck, computed from a `Spread`.

They come from inverting its characteristic function (Gil-Pelaez's formula, by the midpoint rule).
Tails too thin for that arithmetic get Chernoff's bound, so an alarm is possible at any level.
"""

from collections.abc import Callable
from math import exp, factorial, inf, isqrt, log, pi, sqrt

import numpy as np
from numpy.typing import NDArray

from audit.luck.bands.spread import SMALLEST_SIZE, Spread
from audit.stats.shape import Reals

_NEGLIGIBLE = 1e-13
_ROUNDING = 1e-11  # more than the error of an inverted chance
_FREQUENCIES_A_BLOCK, _MOST_FREQUENCIES = 64, 4096
_HALVINGS = 50
# Compound Poisson lets one round lose several times over, which smears its prizes downwards. That
# thins the high tail when few bets dominate; exact convolutions show it to be by less than this.
_LUMPINESS = 3
_SERIES = np.array([0, 0, *(1j**power / factorial(power) for power in range(2, 18))])


class Law:
    """The distribution of a spread's sum, from which bands and p-values come."""

    def __init__(self, spread: Spread) -> None:
        self._falls, self._rises = _Chernoff(spread, -1), _Chernoff(spread, 1)
        self._low, self._high = -self._falls.reach(_NEGLIGIBLE), self._rises.reach(_NEGLIGIBLE)
        self._whole = _Inversion(spread, self._low, self._high)
        self._lean = _WithoutJackpots.of(spread, self._whole.blur)
        self._allowance = 1 + _LUMPINESS * spread.concentration

    def below(self, total: float) -> float:
        """The chance of a sum of at most `total`."""
        return min(self._inverted(total) + _ROUNDING, self._falls.bound(-total))

    def above(self, total: float) -> float:
        """The chance of a sum of at least `total`."""
        return min(
            self._allowance * (1 - self._inverted(total)) + _ROUNDING, self._rises.bound(total)
        )

    def p_value(self, total: float) -> float:
        """Return the two-sided p-value of a sum: twice its smaller tail."""
        return min(2 * self.below(total), 2 * self.above(total), 1)

    def band(self, level: float) -> tuple[float, float]:
        """Return the limits that the sum falls below, or above, with half the level each."""
        tail = level / 2
        return (
            _crossing(self.below, tail, -self._falls.reach(tail), self._high),
            _crossing(self.above, tail, self._rises.reach(tail), self._low),
        )

    def _inverted(self, total: float) -> float:
        if (lean := self._lean) and total < lean.least_with_one:
            return lean.chance * lean.law._inverted(total - lean.mean)
        return self._whole.below(total)


class _Inversion:
    def __init__(self, spread: Spread, low: float, high: float) -> None:
        sizes, rates = spread.sizes, spread.rates
        # A slight blur makes the highest frequencies vanish, even for a handful of steps.
        blur = self.blur = (high - low) / _MOST_FREQUENCIES * 1.25
        self._low, self._high = low - 8 * blur, high + 8 * blur
        self._spacing = 2 * pi / (self._high - self._low)
        blocks: list[NDArray[np.complex128]] = []
        for start in range(0, _MOST_FREQUENCIES, _FREQUENCIES_A_BLOCK):
            frequencies = self._spacing * (start + 0.5 + np.arange(_FREQUENCIES_A_BLOCK))
            normal_part = (spread.normal_variance + blur**2) * frequencies**2 / 2
            blocks.append(np.exp(_exponent(frequencies, sizes, rates) - normal_part))
            if abs(blocks[-1][_FREQUENCIES_A_BLOCK // 2 :]).max() < _NEGLIGIBLE:
                break
        values = np.concatenate(blocks)
        self._halves = 0.5 + np.arange(len(values))
        self._terms = values / (pi * self._halves)

    def below(self, total: float) -> float:
        total = min(max(total, self._low), self._high)
        turned = self._terms @ np.exp(-1j * self._spacing * self._halves * total)
        return min(max(0.5 - float(turned.imag), 0.0), 1.0)


def _exponent(frequencies: Reals, sizes: Reals, rates: Reals) -> NDArray[np.complex128]:
    """The sum of rate * (exp(ia) - 1 - ia), where the angle a is frequency * size.

    Most steps are small. A series in their moments is quicker, and loses no digits to cancelling.
    """
    top = frequencies[-1]
    is_small = abs(sizes) * top < 1
    moments = rates[is_small] @ np.vander(top * sizes[is_small], len(_SERIES), increasing=True)
    of_small = np.vander(frequencies / top, len(_SERIES), increasing=True) @ (_SERIES * moments)
    sizes, rates = sizes[~is_small], rates[~is_small]
    turned = _sum_of_turns(frequencies, sizes, rates)
    return np.asarray(of_small + turned - rates.sum() - 1j * frequencies * (rates @ sizes))


def _sum_of_turns(frequencies: Reals, sizes: Reals, rates: Reals) -> NDArray[np.complex128]:
    """The sum of rate * exp(ia), for a square number of evenly spaced frequencies.

    Each is a coarse one plus a fine one, and their turns multiply: 16 exponentials serve for 64.
    """
    side = isqrt(len(frequencies))
    coarse, fine = frequencies[::side], frequencies[:side] - frequencies[0]
    coarse_turns, fine_turns = (np.exp(1j * np.outer(each, sizes)) for each in (coarse, fine))
    return np.ravel(rates * coarse_turns @ fine_turns.T)


class _WithoutJackpots:
    """The law of the sum when no jackpot comes.

    The blur grows with the largest step, and that of a huge jackpot would hide all the rest.
    """

    def __init__(self, jackpots: Spread, rest: Spread) -> None:
        self.law = Law(rest)
        self.chance = exp(-jackpots.rates.sum())
        self.mean = -float(jackpots.rates @ jackpots.sizes)
        self.least_with_one = self.mean + jackpots.sizes.min(initial=inf) + self.law._low

    @classmethod
    def of(cls, spread: Spread, blur: float) -> "_WithoutJackpots | None":
        is_huge = spread.sizes > 50 * blur
        jackpots = Spread(spread.places[is_huge], spread.rates[is_huge])
        rest = Spread(spread.places[~is_huge], spread.rates[~is_huge], spread.normal_variance)
        return cls(jackpots, rest) if is_huge.any() and 10 * blur > sqrt(rest.variance) else None


class _Chernoff:
    """Bounds on how far the sum goes on one side."""

    def __init__(self, spread: Spread, side: int) -> None:
        sizes, deviation = side * spread.sizes, max(sqrt(spread.variance), SMALLEST_SIZE)
        tilts = np.geomspace(1 / max(sizes.max(initial=0), deviation), 16 / deviation, 24)
        tilted = np.minimum(np.outer(tilts, sizes), 300)
        self._tilts = tilts
        self._cumulants = (np.expm1(tilted) - tilted) @ spread.rates
        self._cumulants += spread.normal_variance * tilts**2 / 2

    def bound(self, distance: float) -> float:
        return exp(min((self._cumulants - self._tilts * distance).min(), 0))

    def reach(self, chance: float) -> float:
        return float(((self._cumulants - log(chance)) / self._tilts).min())


def _crossing(tail: Callable[[float], float], chance: float, outer: float, inner: float) -> float:
    for _ in range(_HALVINGS):
        middle = (outer + inner) / 2
        outer, inner = (middle, inner) if tail(middle) < chance else (outer, middle)
    return (outer + inner) / 2
