"""How a p-value follows from its statistic, in two steps that a reviewer can repeat.

A `Tail` gives the raw p-value from the statistic alone. An `Adjustment` then gives the p-value that
is judged. docs/specification/outcome-tests.md has the formula of each.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from audit.stats import tails

# G is the likelihood-ratio chi-square. A distance is a widest gap from what is fair.
Kind: TypeAlias = Literal["chi-square", "G", "z", "count", "distance", "p-value"]


@dataclass(frozen=True)
class Tail:
    """A statistic, its distribution on fair data, and the chance of one as extreme."""

    kind: Kind
    statistic: float
    distribution: str
    formula: str  # which tail of the distribution, or which bound on it
    p_value: float
    degrees_of_freedom: int | None = None
    parameters: Mapping[str, float] = field(default_factory=dict)  # any others of the formula


@dataclass(frozen=True)
class Replacement:
    """A p-value that is judged in place of the raw one, which would mislead."""

    p_value: float
    method: str
    statistic: float | None = None  # if the method has its own, for the same formula


@dataclass(frozen=True)
class Adjustment:
    """What is done to a raw p-value before it is judged."""

    multiplier: int = 1  # how many statistics or tails this one was the worst of
    exponent: float = 1  # below 1, a margin for an approximation
    replacement: Replacement | None = None

    def applied_to(self, raw: float) -> float:
        """Return the p-value to judge."""
        if self.replacement:
            return self.replacement.p_value
        # In this order, `min` keeps a value that is not a number, which can never pass.
        return min(self.multiplier * float(raw**self.exponent), 1.0)


UNADJUSTED = Adjustment()


def chi_square(statistic: float, freedom: int, kind: Kind = "chi-square") -> Tail:
    """Return the upper tail of a statistic that is distributed as chi-square."""
    p_value = tails.chi_square_tail(statistic, freedom)
    return Tail(kind, statistic, "chi-square", "chi-square", p_value, freedom)


def normal(z: float) -> Tail:
    """Return both tails of a standard normal score."""
    return Tail("z", z, "normal", "two-sided normal", tails.normal_tails(z))


def binomial(count: int, trials: int, chance: float) -> Tail:
    """Return twice the smaller exact tail of a binomial count."""
    p_value, given = tails.binomial_tails(count, trials, chance), {"n": trials, "chance": chance}
    return Tail("count", count, "binomial", "two-sided binomial", p_value, parameters=given)


def upper_binomial(count: int, trials: int, chance: float) -> Tail:
    """Return the exact chance of at least this binomial count."""
    p_value = tails.binomial_upper_tail(count, trials, chance)
    given = {"n": trials, "chance": chance}
    return Tail("count", count, "binomial", "upper binomial", p_value, parameters=given)
