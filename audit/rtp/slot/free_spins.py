"""Free spins as a branching process, in which each spin may award more.

Take a spin that wins W and awards A free spins. Let T be what one free spin is worth with all that
descend from it. The spin is then worth X = W + T(1) + ... + T(A), where the T(i) are independent of
each other and of W and A. Those two are not independent, since scatters pay and take up room:

    E[X]  = E[W] + E[A] E[T]
    E[X²] = E[W²] + 2 E[W A] E[T] + E[A (A - 1)] E[T]² + E[A] E[T²]

For a free spin X is T itself, so the same equations give E[T] and E[T²].
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil

from audit.rtp.slot.spin import Spin

_CERTAIN = 2**128  # a probability of 1, in the whole numbers that bound the loss to the cap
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

    @cached_property
    def chances_of_awards(self) -> dict[int, Fraction]:
        """The chance of each award that can come, 0 included."""
        spins: Counter[int] = Counter()
        for scatters, count in self.spin.scatter_counts.items():
            spins[self.awards[scatters]] += count
        return {award: self.spin.chance(count) for award, count in sorted(spins.items())}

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
        cut_off = self.a_round - self._fewest_played()
        return min(_rounded_up(cut_off * self.free.mean_win), self.rtp)

    def _fewest_played(self) -> Fraction:
        """Return the mean number of free spins played under the cap, always rounding down."""
        retriggers = self.free.chances_of_awards
        # The chance of each number of spins awarded so far, among the rounds that still go on.
        going_on = {
            award: int(chance * _CERTAIN)
            for award, chance in self.paid.chances_of_awards.items()
            if award
        }
        played = 0
        for spin in range(1, self.cap + 1):
            played += sum(going_on.values())
            before, going_on = going_on, Counter[int]()
            for more, chance in retriggers.items():
                top, bottom = chance.as_integer_ratio()
                for awarded, so_far in before.items():
                    if awarded + more > spin:
                        going_on[min(awarded + more, self.cap)] += so_far * top // bottom
        return Fraction(played, _CERTAIN)


def _rounded_up(bound: Fraction) -> Fraction:
    """Return a bound with three significant digits, in place of its many."""
    if bound <= _NEGLIGIBLE:
        return _NEGLIGIBLE if bound else bound
    step: Fraction = _NEGLIGIBLE * 10 ** max(len(str(bound // _NEGLIGIBLE)) - 3, 0)
    return ceil(bound / step) * step
