"""From values to positions, with round numbers to mark the way."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

_STEPS_WANTED = 6
_SUFFIXES = ((1e12, "T"), (1e9, "B"), (1e6, "M"))
_SLACK = 1e-9  # of a step, so that a rounding error does not add a tick


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    start: float  # the position of `low`
    end: float
    is_logarithmic: bool = False

    def __call__(self, value: float) -> float:
        low, high = self.low, self.high
        if self.is_logarithmic:
            low, high, value = log10(low), log10(high), log10(value)
        share = (value - low) / (high - low) if high > low else 0.5
        return self.start + share * (self.end - self.start)


def round_ticks(low: float, high: float, is_whole: bool = False) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten, from `low` or below to `high` or above."""
    if high - low <= 1e-12 * max(abs(low), abs(high), 1e-100):
        margin = abs(low) / 100 or 1
        low, high = low - margin if low else 0, high + margin
    least = (high - low) / _STEPS_WANTED
    power = 10.0 ** floor(log10(least))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least * 0.999)
    step = max(step, 1) if is_whole else step
    first, last = floor(low / step + _SLACK), ceil(high / step - _SLACK)
    return [index * step for index in range(first, last + 1)]


def logarithmic_ticks(low: float, high: float) -> list[float]:
    """Powers of ten within the range, with finer marks if that gives too few."""
    powers = range(floor(log10(low)), ceil(log10(high)) + 1)
    for factors in ((1,), (1, 3)):
        ticks = within([factor * 10.0**power for power in powers for factor in factors], low, high)
        if len(ticks) >= 3:
            return ticks
    return within(round_ticks(low, high), low, high)


def within(ticks: Sequence[float], low: float, high: float) -> list[float]:
    inside = [tick for tick in ticks if low - abs(low) * 1e-12 <= tick <= high + abs(high) * 1e-12]
    return inside if inside and high > low else [low]


def tick_labels(ticks: Sequence[float], is_share: bool = False) -> list[str]:
    """All with the same decimals: the fewest that show every tick."""
    values, suffix = ([100 * tick for tick in ticks], "%") if is_share else (list(ticks), "")
    largest = max(map(abs, values))
    if largest >= 1e15 or 0 < largest < 1e-6:
        return [f"{value:.6g}{suffix}" for value in values]
    if not is_share and largest >= 1e7:
        return [_abbreviated(value) for value in values]
    places = next(
        (n for n in range(12) if all(abs(round(v, n) - v) <= abs(v) * 1e-12 for v in values)), 12
    )
    return [f"{value:,.{places}f}{suffix}" for value in values]


def _abbreviated(value: float) -> str:
    size, suffix = next((pair for pair in _SUFFIXES if abs(value) >= pair[0]), (1, ""))
    return f"{value / size:,.12g}{suffix}"
