"""The exact figures of one spin, on one set of strips."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from audit.rtp.slot.counting import TooMuchWorkError, count_spins
from audit.rtp.slot.lines import Lines
from audit.rtp.slot.reels import Combination, Reels
from audit.rtp.slot.ways import Ways
from engine.games.slot.rules import SlotRules


class Result(NamedTuple):
    """What one spin shows."""

    win: int  # in units, with the scatters' pay, and before any free-spin multiplier
    scatters: int


class Spin:
    """One spin of some strips. Only `results` is costly.

    Amounts are whole *units*. A unit is a credit, or if some pays are fractions, the largest part
    of a credit that makes them all whole.
    """

    def __init__(self, rules: SlotRules, strips: Sequence[Sequence[str]]) -> None:
        self.reels, self._scatter = Reels(strips, rules.rows), rules.scatter
        self.stake = rules.bet * rules.bet_unit
        pays = {
            symbol: [int(pay * rules.bet_unit) for pay in rules.credits_for(symbol)]
            for symbol in rules.pays
        }
        # By the number of scatters, from 0.
        self.scatter_pays = [0, *pays.pop(rules.scatter or "", [0] * len(strips))]
        self.scatter_counts = self.reels.scatter_counts(rules.scatter)
        self.runs = (Lines if rules.pays_by == "lines" else Ways)(rules, self.reels, pays)
        # The best payer comes first, since the order in which a game lists them has no meaning.
        self.symbols = sorted(
            {symbol for strip in strips for symbol in strip} | pays.keys(),
            key=lambda symbol: ([-pay for pay in reversed(pays.get(symbol, [0]))], symbol),
        )
        self.combinations = sorted(
            self.runs.combinations(),
            key=lambda each: (self.symbols.index(each.symbol), -each.length, each.is_multiplied),
        )
        self.scatter_combinations = [
            Combination(rules.scatter, scatters, False, self.scatter_pays[scatters], spins)
            for scatters, spins in reversed(self.scatter_counts.items())
            if rules.scatter and self.scatter_pays[scatters]
        ]

    @cached_property
    def rtp_of_runs(self) -> Fraction:
        """The mean win of the lines or the ways, in bets."""
        return sum(map(self.rtp_of, self.combinations), Fraction(0))

    @cached_property
    def rtp_of_scatters(self) -> Fraction:
        return self.mean_by_scatters(self.scatter_pays) / self.stake

    @property
    def rtp(self) -> Fraction:
        return self.rtp_of_runs + self.rtp_of_scatters

    @property
    def most_win(self) -> int:
        """A bound on the win, which needs no counting."""
        return self.runs.most_win + max(self.scatter_pays)

    def rtp_of(self, combination: Combination) -> Fraction:
        """Return what a combination adds to the mean win, in bets, on all lines together."""
        times = 1 if combination.symbol == self._scatter else self.runs.times
        return self.chance(combination.combinations) * times * combination.pay / self.stake

    def chance(self, spins: int) -> Fraction:
        return Fraction(spins, self.reels.cycle)

    def mean_by_scatters(self, values: Sequence[int | Fraction]) -> Fraction:
        """Return the mean of something that has these values for 0, 1, ... scatters."""
        total = sum(values[scatters] * spins for scatters, spins in self.scatter_counts.items())
        return Fraction(total) / self.reels.cycle

    @cached_property
    def results(self) -> Mapping[Result, int] | None:
        """How many spins of the cycle give each result; None if that is past the limit of work."""
        try:
            counts = count_spins(self.reels, self.runs, self._scatter)
        except TooMuchWorkError:
            return None
        return {
            Result(win + self.scatter_pays[scatters], scatters): spins
            for (win, scatters), spins in counts.items()
        }

    @cached_property
    def wins(self) -> Mapping[int, int] | None:
        """Like `results`, for each win alone, from the smallest."""
        if self.results is None:
            return None
        spins: Counter[int] = Counter()
        for result, count in self.results.items():
            spins[result.win] += count
        return dict(sorted(spins.items()))

    def mean(self, value: Callable[[Result], int]) -> Fraction:
        """Return the mean of a value of the result. The results must have been counted."""
        assert self.results is not None
        return self.chance(sum(value(result) * spins for result, spins in self.results.items()))
