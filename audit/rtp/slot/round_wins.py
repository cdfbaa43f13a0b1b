"""The distribution of a whole round's win, free spins included, in floating point.

Monitoring needs it for an operator's export, which shows rounds but not their spins. Let G(a) be
the Fourier transform of the wins of the free spins that award a more. The transform T of a free
spin's win, with all that descend from it, then solves T = sum of G(a) T^a.
"""

from collections import defaultdict
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from audit.rtp.slot.analysis import SlotAnalysis
from audit.rtp.slot.free_spins import AwardingSpin, FreeSpins
from engine.errors import InputError

Reals: TypeAlias = NDArray[Any]
Wins: TypeAlias = tuple[Reals, Reals]  # amounts in bets, and their chances

_POINTS = 2**17
_MOST_STEPS = 50
_WIDENINGS = 8
_ROUNDING = 1e-15
_MEAN_TOLERANCE, _VARIANCE_TOLERANCE = 1e-6, 0.01  # relative to the exact figures
_CLASSES_AN_OCTAVE = 32


def require_wins(analysis: SlotAnalysis) -> None:
    """Raise InputError if the wins of some spin could not be counted."""
    if analysis.variance is None:
        raise InputError(
            "This slot has too many different wins to count within cutcard's limit of work, so how "
            "widely its results spread is not known."
        )


def wins_by_award(spin: AwardingSpin) -> dict[int, Wins]:
    """Return the wins of the spins that give each award. All their chances add up to 1."""
    found, unit, cycle = defaultdict(list), float(spin.in_bets(1)), spin.spin.reels.cycle
    for (win, scatters), spins in (spin.spin.results or {}).items():
        found[spin.awards[scatters]].append((win * unit, spins / cycle))
    return {award: (*np.array(rows).T,) for award, rows in sorted(found.items())}


def gathered(wins: Reals, chances: Reals) -> Wins:
    """Return the distribution with wins that lie within about 2% of each other at their mean."""
    sizes = np.floor(_CLASSES_AN_OCTAVE * np.log2(np.maximum(wins, _ROUNDING)))
    _, classes = np.unique(sizes, return_inverse=True)
    totals = np.bincount(classes, chances)
    return np.bincount(classes, wins * chances) / totals, totals


def net_wins(analysis: SlotAnalysis) -> dict[Fraction, Fraction]:
    """Return the chance of each net win, once it is seen to have the exact mean and variance."""
    require_wins(analysis)
    feature, variance = analysis.free_spins, float(analysis.variance or 0)
    assert feature
    paid = wins_by_award(feature.paid)
    plain = paid.pop(0, (np.zeros(0), np.zeros(0)))
    largest = max(
        float(each.in_bets(max(each.spin.wins or [0]))) for each in (feature.paid, feature.free)
    )
    for widening in range(_WIDENINGS):
        featured = _featured_rounds(feature, paid, span=(largest or 1) * 2 * 4**widening)
        wins, chances = gathered(*map(np.concatenate, zip(plain, featured, strict=True)))
        mean = float(chances @ wins)
        if (
            abs(mean - analysis.rtp) <= _MEAN_TOLERANCE * mean
            and abs(chances @ (wins - mean) ** 2 - variance)
            <= _VARIANCE_TOLERANCE * variance + _ROUNDING
        ):
            return {
                Fraction(win) - 1: Fraction(chance)
                for win, chance in zip(wins, chances, strict=True)
            }
    raise InputError(
        "This slot's free spins spread their wins too widely for a distribution to be computed."
    )


def _featured_rounds(feature: FreeSpins, triggers: dict[int, Wins], span: float) -> Wins:
    """Return the wins of the rounds with free spins. A win beyond the span wraps round."""
    spacing = span / _POINTS
    free = {award: _transform(each, spacing) for award, each in wins_by_award(feature.free).items()}
    worth = np.zeros(_POINTS // 2 + 1, complex)
    for _ in range(_MOST_STEPS):  # of Newton's method
        excess = sum(each * worth**award for award, each in free.items()) - worth
        slope = sum(award * each * worth ** (award - 1) for award, each in free.items() if award)
        worth += excess / (1 - slope)
        if abs(excess).max() < 10 * _ROUNDING:
            break
    rounds = sum(_transform(each, spacing) * worth**award for award, each in triggers.items())
    chances = np.fft.irfft(rounds)
    (places,) = np.nonzero(chances > _ROUNDING * float(feature.paid.chance_of_award))
    return places * spacing, chances[places]


def _transform(distribution: Wins, spacing: float) -> NDArray[Any]:
    """Each win is shared between the two nearest points, in the way that keeps its mean."""
    wins, chances = distribution
    below, upper_share = np.divmod(wins / spacing, 1)
    places = np.concatenate([below, below + 1]).astype(np.int64)
    shares = np.concatenate([chances * (1 - upper_share), chances * upper_share])
    return np.fft.rfft(np.bincount(places, shares, _POINTS))
