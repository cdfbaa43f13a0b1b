"""The smallest bias that a sample would have shown.

A test that watches many binomial counts fails when one passes a threshold, which follows from the
level. The bias stated is the one that takes a count past it with the chance `POWER`.
"""

from bisect import bisect_left
from dataclasses import dataclass
from math import ceil, floor, log10

from scipy import special

from audit.stats.tails import binomial_tails

POWER = 0.9


@dataclass(frozen=True)
class WatchedCount:
    """A binomial count that a test watches, from which its sensitivity is worked out."""

    event: str  # such as "any one card in any one place"
    trials: int
    chance: float
    among: int  # how many counts share the test's level

    def biased_chances(self, level: float) -> tuple[float | None, float | None]:
        """The nearest chances below and above the fair one that would be caught, if any would."""

        def fails(count: int) -> bool:
            return self.among * binomial_tails(count, self.trials, self.chance) <= level

        trials, mean = self.trials, round(self.trials * self.chance)
        too_few = bisect_left(range(mean), True, key=lambda count: not fails(count)) - 1
        too_many = mean + bisect_left(range(mean, trials + 1), True, key=fails)
        below = above = None
        if too_few >= 0:
            below = float(special.betaincinv(too_few + 1, trials - too_few, 1 - POWER))
        if too_many <= trials:
            above = float(special.betaincinv(too_many, trials - too_many + 1, POWER))
        return below, above

    def sentence(self, level: float) -> str:
        """Say how large a bias the sample would probably have shown at this level."""
        below, above = self.biased_chances(level)
        ratios = [
            _rounded_away_from_1(chance / self.chance)
            for chance in (below, above)
            if chance is not None
        ]
        missed = (
            "A smaller bias"
            if below is not None
            else "A smaller bias, or a value that never comes up,"
        )
        return (
            f"If {self.event} had come up {' or '.join(ratios)} as often as it should, this sample "
            f"would have had a {POWER:.0%} chance of detecting that. {missed} could be missed."
        )


def _rounded_away_from_1(ratio: float) -> str:
    """Write a ratio to two figures of its bias, never claiming more than is true."""
    decimals = max(2, 1 - floor(log10(abs(ratio - 1))))
    rounded = (ceil if ratio > 1 else floor)(ratio * 10**decimals) / 10**decimals
    return f"{rounded:.{decimals}f}x"
