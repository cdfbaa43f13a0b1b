"""The totals of some rounds. Tallies add, so rounds can be counted anywhere and in any order."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from fractions import Fraction
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from audit.luck.bands.spread import Spread
from audit.rtp.appraisal import Appraisal


class Counted(NamedTuple):
    """A finished round. Amounts are in minor units."""

    bet: int  # before any double, split or insurance
    staked: int
    paid: int
    appraisal: Appraisal

    @property
    def luck(self) -> float:
        """The net win minus the theoretical one, with the cost of any mistakes added back."""
        cost = sum([float(cost) for _name, cost in self.appraisal.mistakes])
        return self.paid - self.staked - float(self.appraisal.theory) + cost


@dataclass(frozen=True)
class Tally:
    """The money, the theory and the spread of luck of some rounds."""

    rounds: int = 0
    hands: int = 0
    bets: int | Fraction = 0
    turnover: int = 0
    win: int = 0
    theory: Fraction = Fraction(0)  # the mean net win of these bets under the game's strategy
    cost: Fraction = Fraction(0)
    spread: Spread = field(default_factory=Spread)

    @classmethod
    def of(cls, rounds: Sequence[Counted]) -> Self:
        appraisals = [each.appraisal for each in rounds]
        return cls(
            rounds=len(rounds),
            hands=sum([each.hands for each in appraisals]),
            bets=sum([each.bet for each in rounds]),
            turnover=sum([each.staked for each in rounds]),
            win=sum([each.paid for each in rounds]),
            theory=exact_sum(each.theory for each in appraisals),
            cost=exact_sum(cost for each in appraisals for _name, cost in each.mistakes),
            spread=spread_of(appraisals).from_bets(
                np.array([each.bet for each in rounds], float), np.ones(len(rounds))
            ),
        )

    def __add__(self, other: "Tally") -> "Tally":
        names = (each.name for each in fields(self))
        return Tally(*(getattr(self, name) + getattr(other, name) for name in names))

    @property
    def luck(self) -> Fraction:
        """The net win minus the theoretical one, with the cost of decisions added back."""
        return self.win - self.turnover - self.theory + self.cost


def spread_of(appraisals: Iterable[Appraisal]) -> Spread:
    """Return the spread of all the steps of luck in these rounds."""
    counts = Counter(chain.from_iterable(each.steps for each in appraisals))
    lengths = [len(step.sizes) for step, _multiplier in counts]
    sizes = np.fromiter(chain.from_iterable(step.sizes for step, _ in counts), float)
    chances = np.fromiter(chain.from_iterable(step.chances for step, _ in counts), float)
    multipliers = np.repeat([multiplier for _step, multiplier in counts], lengths)
    return Spread.of(sizes * multipliers, chances * np.repeat([*counts.values()], lengths))


def exact_sum(amounts: Iterable[Fraction]) -> Fraction:
    """Return the sum of many fractions.

    Few denominators occur, and adding to each alone saves reducing a fraction every time.
    """
    numerators: Counter[int] = Counter()
    for amount in amounts:
        numerators[amount.denominator] += amount.numerator
    return sum((Fraction(top, bottom) for bottom, top in numerators.items()), Fraction(0))
