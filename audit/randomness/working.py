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
        "chi-square and G: the upper tail of the chi-square distribution with df degrees of "
        "freedom. G is the likelihood-ratio statistic."
    ),
    "noncentral chi-square": "With a noncentrality given, the noncentral distribution is used.",
    "two-sided normal": "z: both tails of the standard normal distribution.",
    "two-sided binomial": "count, given n and a chance: twice the smaller binomial tail, up to 1.",
    "upper binomial": "count (upper), given n and a chance: the chance of so many or more.",
    "upper Poisson": "count (upper), given a mean: the Poisson chance of so many or more.",
    "lower Poisson": "count (lower), given a mean: the Poisson chance of so many or fewer.",
    "Markov bound": "count (Markov): the mean divided by the count, up to 1.",
    "impossible unless 0": "count, with nothing given: p is 1 for no impossible rows, or else 0.",
    "Massart bound": "distance D, given n: Massart's bound, 2 exp(-2 n D^2), up to 1.",
    "random walk": (
        "distance (walk): the chance that a standard Brownian motion gets so far from 0 by time 1."
    ),
    "the statistic itself": "p-value: the smallest that any one sequence of bits had.",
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
    "Each statistic gives a raw p-value, as below. Where p is not that value, the adjustment "
    "starts with the raw p-value and shows what was done to it."
)
_MULTIPLIED = "x N: this was the worst of N statistics or tails, so it is multiplied by N, up to 1."
_RAISED = "^0.75: it is first raised to that power, as a margin for its approximation."
_REPLACED = "replaced: it would mislead here, so p comes from the statistic or method named."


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
