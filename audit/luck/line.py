"""The actual RTP of some rounds, against the band that luck explains."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import sqrt

from audit.luck.bands.law import Law
from audit.luck.tally import Tally
from audit.verdict import Verdict

FEWEST_ROUNDS = 1_000
_Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Line:
    """Some rounds' totals, compared with the band of RTPs that luck explains."""

    tally: Tally
    level: float
    deviation: float  # of one hand under best play, in initial bets

    def share(self, amount: Fraction | int) -> Fraction:
        """Return an amount as a share of the turnover."""
        return Fraction(amount, self.tally.turnover)

    @property
    def actual(self) -> Fraction:
        return self.share(self.tally.win)

    @property
    def theoretical(self) -> Fraction:
        """The mean RTP of these bets under the game's strategy."""
        return 1 + self.share(self.tally.theory)

    @property
    def expected(self) -> Fraction:
        """The mean RTP for the decisions that were really made."""
        return self.theoretical - self.share(self.tally.cost)

    @property
    def band(self) -> tuple[float, float]:
        """The lowest and highest actual RTP that luck explains, at this level."""
        low, high = (float(self.expected) + end / self.tally.turnover for end in self._figures[0])
        return max(low, 0), high

    @property
    def p_value(self) -> float:
        return self._figures[1]

    @property
    def conventional_band(self) -> tuple[float, float]:
        """The textbook band: theoretical RTP ± 1.96 standard errors, for equal bets."""
        margin = _Z_95 * self.deviation / sqrt(self.tally.hands) * self.share(self.tally.bets)
        return max(float(self.theoretical) - margin, 0), float(self.theoretical) + margin

    @property
    def verdict(self) -> Verdict:
        if not self.p_value > self.level:
            return Verdict.FAIL
        is_enough = self.tally.rounds >= FEWEST_ROUNDS and not self.is_too_wide
        return Verdict.PASS if is_enough else Verdict.INSUFFICIENT

    @property
    def reach(self) -> float:
        """How far the band goes below the expected RTP. A smaller shortfall tends to go unseen."""
        return float(self.expected) - self.band[0]

    @property
    def is_too_wide(self) -> bool:
        """Whether half of the winnings could be missing unnoticed."""
        return self.reach > self.expected / 2

    @cached_property
    def _figures(self) -> tuple[tuple[float, float], float]:
        law = Law(self.tally.spread)
        return law.band(self.level), law.p_value(float(self.tally.luck))
