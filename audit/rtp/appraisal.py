"""What a played round was worth, what its decisions cost, and how much was left to luck.

    net win = theory - cost + luck

`theory` is the bet's mean net win under the game's strategy. `cost` is the value of each action
that the strategy would have taken, less that of the one chosen. So luck has a mean of zero however
the round was played. It is a sum of steps, one for each time that cards are turned, and each
step's distribution is known before they are.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, Protocol

from engine.games.contract import Round, Turn


class Played(NamedTuple):
    """A finished round: its bet, each turn with the action chosen, and its final state."""

    bet: Any  # the family's own
    decisions: Sequence[tuple[Turn, str]]
    final: Round


@dataclass(frozen=True, eq=False, slots=True)
class LuckStep:
    """The amounts by which the next cards may move a round's worth, and their chances."""

    sizes: Sequence[float]
    chances: Sequence[float]

    @classmethod
    def between(cls, worths: Sequence[float], chances: Sequence[float]) -> "LuckStep":
        """Return the step to one of these worths, measured from their mean."""
        mean = sum([worth * chance for worth, chance in zip(worths, chances, strict=True)])
        return cls([worth - mean for worth in worths], chances)


class Trial(NamedTuple):
    """Independent draws, each of which has at most one of these outcomes."""

    names: tuple[str, ...]
    chances: Sequence[float]
    draws: int
    seen: Sequence[int]  # the place in `names` of each outcome that came


@dataclass(slots=True)
class Appraisal:
    """One round's theoretical win, mistakes and steps of luck. Amounts are in minor units."""

    hands: int
    theory: Fraction
    worst_luck: float  # a bound on bad luck that depends on the bet alone
    mistakes: list[tuple[str, Fraction]] = field(default_factory=list)  # each with its cost
    steps: list[tuple[LuckStep, int]] = field(default_factory=list)  # each with its multiplier
    trials: list[Trial] = field(default_factory=list)
    is_exact: bool = True  # whether the costs are


class Appraiser(Protocol):
    """A family's way to split played rounds into theory, cost and luck."""

    @property
    def method(self) -> str:
        """What the values and the steps take into account, and what they leave out."""

    def appraise(self, rounds: Sequence[Played]) -> list[Appraisal]:
        """Return an appraisal of each round. Many are taken at once, since they share work."""
