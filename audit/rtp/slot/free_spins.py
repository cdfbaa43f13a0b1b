"""Free spins as a branching process, in which each spin may award more.

Take a spin that wins W and awards A free spins. Let T be what one free spin is worth with all that
descend from it. The spin is then worth X = W + T(1) + ... + T(A), where the T(i) are independent of
each other and of W and A. Those two are not independent, since scatters pay and take up room:

    E[X]  = E[W] + E[A] E[T]
    E[X²] = E[W²] + 2 E[W A] E[T] + E[A (A - 1)] E[T]² + E[A] E[T²]

For a free spin X is T itself, so the same equations give E[T] and E[T²].
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, log

from audit.rtp.slot.spin import Spin

# The values tried in Chernoff's bound. Any above 1 gives a true bound.
_BASES = [
    1 + Fraction(step, 4) * Fraction(2) ** power for power in range(-12, 3) for step in (4, 6)
]
_PRECISION = 2**64
_NEGLIGIBLE = Fraction(1, 10**20)  # the last decimal of an exact number in JSON


@dataclass(frozen=True)
class AwardingSpin:
    """A paid spin or a free one, with what it awards. Amounts are in bets."""

    spin: Spin
    multiplier: int
    awards: Sequence[int]  # by the number of scatters, from 0

    @property
    def mean_win(self) -> Fraction:
        return self.multiplier * self.spin.rtp

    @cached_property
    def mean_award(self) -> Fraction:
        return self.spin.mean_by_scatters(self.awards)

    @cached_property
    def chance_of_award(self) -> Fraction:
        return self.spin.mean_by_scatters([award > 0 for award in self.awards])

    def in_bets(self, win: int) -> Fraction:
        return Fraction(self.multiplier * win, self.spin.stake)

    def own_square(self, worth: Fraction) -> Fraction:
        """Return E[X²] without its last term, if a free spin has this mean worth."""
        spin, awards, unit = self.spin, self.awards, self.in_bets(1)
        return (
            spin.mean(lambda result: result.win**2) * unit**2
            + 2 * spin.mean(lambda result: result.win * awards[result.scatters]) * unit * worth
            + spin.mean_by_scatters([award * (award - 1) for award in awards]) * worth**2
        )


@dataclass(frozen=True)
class FreeSpins:
    """The free spins of a round. All but `most_lost_to_cap` is for retriggers without limit."""

    paid: AwardingSpin
    free: AwardingSpin
    cap: int

    @cached_property
    def a_round(self) -> Fraction:
        """The mean number of free spins for each paid spin."""
        return self.paid.mean_award / (1 - self.free.mean_award)

    @property
    def mean_length(self) -> Fraction:
        """The mean number of free spins once they are triggered."""
        return self.a_round / self.paid.chance_of_award

    @property
    def rtp(self) -> Fraction:
        return self.a_round * self.free.mean_win

    def mean_square_of_round(self) -> Fraction:
        """Return E[X²] for the paid spin. The results of both spins must have been counted."""
        worth = self.free.mean_win / (1 - self.free.mean_award)
        return self.paid.own_square(worth) + self.a_round * self.free.own_square(worth)

    @cached_property
    def most_lost_to_cap(self) -> Fraction:
        """A proven bound on what the cap takes from the RTP.

        Whether a spin is played does not depend on its own stops, so the loss is the mean win of a
        free spin times the mean number of them that the cap cuts off.
        """
        if not self.free.mean_award:
            cut = [max(award - self.cap, 0) for award in self.paid.awards]
            return self.paid.spin.mean_by_scatters(cut) * self.free.mean_win
        bounds = [self.a_round, *filter(None, map(self._most_spins_cut, _BASES))]
        loss = min(bounds) * self.free.mean_win
        return min(_rounded_up(loss), self.rtp)

    def _most_spins_cut(self, base: Fraction) -> Fraction | None:
        """Bound the mean number of free spins past the cap, if this base z gives a bound.

        Spin n + 1 is played only if the paid spin triggers, and it and the first n free spins
        award more than n. By Markov's inequality that has a chance of at most P r^n / z, where P
        is E[z^A] over the paid spins that trigger and r is E[z^A] / z for a free spin. These are
        summed for every n from the cap on.
        """
        ratio = self.free.spin.mean_by_scatters([base**each for each in self.free.awards]) / base
        ratio = Fraction(ceil(ratio * _PRECISION), _PRECISION)
        if ratio >= 1:
            return None
        first = self.paid.spin.mean_by_scatters([base**it if it else 0 for it in self.paid.awards])
        return first / base * ratio**self.cap / (1 - ratio)


def _rounded_up(bound: Fraction) -> Fraction:
    """Return a bound with about two significant digits, in place of its thousands."""
    if bound <= _NEGLIGIBLE:
        return _NEGLIGIBLE if bound else bound
    step = Fraction(10) ** (ceil(log(bound, 10)) - 2)
    return ceil(bound / step) * step
