"""A measurement's working, from its statistic to the p-value judged, as table cells and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict

from audit.render.figures import p_value
from audit.render.model import Cell
from audit.stats.base import Measurement
from audit.stats.derivation import UNADJUSTED, Adjustment, Tail

COLUMNS = ("Statistic", "Adjustment", "p")

_BY_FORMULA = {
    "chi-square": (
        "chi-square and G: p is the upper tail of the chi-square distribution with df degrees of "
        "freedom. G is the likelihood-ratio statistic."
    ),
    "noncentral chi-square": (
        "Where a noncentrality is given, p comes from the noncentral chi-square distribution."
    ),
    "two-sided normal": "z: p is the sum of both tails of the standard normal distribution.",
    "two-sided binomial": (
        "count, with n trials and the chance in each: p is twice the smaller tail of the binomial "
        "distribution, and at most 1."
    ),
    "upper binomial": (
        "count (upper), with n trials and the chance in each: p is the binomial chance of a count "
        "this high or higher."
    ),
    "upper Poisson": (
        "count (upper), with a mean: p is the Poisson chance of a count this high or higher."
    ),
    "lower Poisson": (
        "count (lower), with a mean: p is the Poisson chance of a count this low or lower."
    ),
    "Markov bound": (
        "count (Markov): p is the mean divided by the count, and at most 1 (Markov's inequality)."
    ),
    "impossible unless 0": (
        "count, alone: this is the number of impossible rows. p is 1 if there are none, and 0 "
        "otherwise."
    ),
    "Massart bound": (
        "distance D, with a sample of n: p is Massart's bound, 2 exp(-2 n D^2), and at most 1."
    ),
    "random walk": (
        "distance (walk): p is the chance that a standard Brownian motion gets this far from 0 by "
        "time 1."
    ),
    "the statistic itself": (
        "p-value: the statistic is the smallest p-value that any one sequence of bits had."
    ),
}
# Where the kind of statistic and what is given do not show which formula it is.
_SUFFIXES = {
    "upper binomial": " (upper)",
    "upper Poisson": " (upper)",
    "lower Poisson": " (lower)",
    "Markov bound": " (Markov)",
    "random walk": " (walk)",
}
_UNADJUSTED = (
    "A p-value (p) is the chance that a fair generator would give a result at least this extreme. "
    "Each statistic gives a raw p-value, as described below. If that was adjusted, the Adjustment "
    "column shows the raw p-value and what was done to it."
)
_MULTIPLIED = (
    "x N: this was the most extreme of N statistics or tails, so the raw p-value is multiplied by "
    "N. The result is at most 1."
)
_RAISED = (
    "^0.75: the raw p-value is approximate, so it is first raised to this power as a safety margin."
)
_REPLACED = (
    "replaced: the raw p-value would mislead here, so p comes from the statistic or method that is "
    "named."
)


def cells(measurement: Measurement) -> list[Cell]:
    """Return a cell for each of `COLUMNS`."""
    tail = measurement.tail
    adjustment = _adjustment(p_value(tail.p_value).text, measurement.adjustment)
    return [_statistic(tail), adjustment, p_value(measurement.p_value)]


def legend(measurements: Sequence[Measurement]) -> list[str]:
    """Return a sentence on each formula and adjustment that these measurements use."""
    formulas = {each.tail.formula for each in measurements}
    adjustments = [each.adjustment for each in measurements]
    is_used = {
        _UNADJUSTED: True,
        **{sentence: formula in formulas for formula, sentence in _BY_FORMULA.items()},
        _MULTIPLIED: any(each.multiplier != 1 for each in adjustments),
        _RAISED: any(each.exponent != 1 for each in adjustments),
        _REPLACED: any(each.replacement for each in adjustments),
    }
    return [sentence for sentence in is_used if is_used[sentence]]


def as_json(measurement: Measurement) -> dict[str, object]:
    tail = measurement.tail
    return {
        "statistic": tail.statistic,
        "statistic_kind": tail.kind,
        "distribution": tail.distribution,
        "degrees_of_freedom": tail.degrees_of_freedom,
        "formula": tail.formula,
        "parameters": dict(tail.parameters),
        "raw_p_value": tail.p_value,
        "adjustment": asdict(measurement.adjustment),
        "p_value": measurement.p_value,
    }


def _statistic(tail: Tail) -> str:
    """Such as "G 9.847, df 9" or "count 34, n 3,000, chance 0.0192308"."""
    value = f"{tail.statistic:.3f}"
    if tail.kind not in ("chi-square", "G", "z"):  # a count, or something that can be tiny
        value = _text(tail.statistic)
    given = {} if tail.degrees_of_freedom is None else {"df": tail.degrees_of_freedom}
    parameters = [f"{name} {_text(each)}" for name, each in {**given, **tail.parameters}.items()]
    return ", ".join([f"{tail.kind}{_SUFFIXES.get(tail.formula, '')} {value}", *parameters])


def _text(figure: float) -> str:
    if isinstance(figure, int):
        return f"{figure:,}"
    is_near_one = 0.999 < figure < 1  # so that what it lacks of 1 is what matters
    return f"{figure:.{12 if is_near_one else 6}g}"


def _adjustment(raw: str, adjustment: Adjustment) -> str:
    if other := adjustment.replacement:
        value = "" if other.statistic is None else f" {other.statistic:.3f}"
        return f"{raw}, replaced: {other.method}{value}"
    power = "" if adjustment.exponent == 1 else f"^{adjustment.exponent:g}"
    return "" if adjustment == UNADJUSTED else f"{raw}{power} x {adjustment.multiplier:,}"
