"""Every p-value of a report, recomputed with SciPy from nothing but what the report prints."""

import re
from functools import cache

import numpy as np
import pytest
from scipy import stats

from audit.randomness.view import RngReport
from audit.render.model import Table, text_of
from audit.stats.judgement import Judgement
from audit.stats.shape import Shape
from tests.audit.stats.nist.examining import fair_bits
from tests.audit.stats.nist.examining import judge as judge_bits
from tests.support import shufflers, sources

pytestmark = pytest.mark.slow


def random_walk(reach):
    steps = np.arange(-200, 201)
    inside = stats.norm.cdf((2 * steps + 1) * reach) - stats.norm.cdf((2 * steps - 1) * reach)
    return 1 - inside @ (-1.0) ** steps


def two_sided_binomial(count, n, chance):
    return min(1, 2 * stats.binom.cdf(count, n, chance), 2 * stats.binom.sf(count - 1, n, chance))


FORMULAS = {
    "chi-square": stats.chi2.sf,
    "noncentral chi-square": lambda x, df, noncentrality: stats.ncx2.sf(x, df, noncentrality),
    "two-sided normal": lambda z: 2 * stats.norm.sf(abs(z)),
    "two-sided binomial": two_sided_binomial,
    "upper binomial": lambda count, n, chance: stats.binom.sf(count - 1, n, chance),
    "upper Poisson": lambda count, mean: stats.poisson.sf(count - 1, mean),
    "lower Poisson": lambda count, mean: stats.poisson.cdf(count, mean),
    "Markov bound": lambda count, mean: min(1, mean / count) if count else 1,
    "Massart bound": lambda distance, n: min(1, 2 * np.exp(-2 * n * distance**2)),
    "random walk": random_walk,
    "impossible unless 0": lambda count: float(count == 0),
    "the statistic itself": lambda p: p,
}
# As the legend tells a reader: the printed kind, then what is printed after the value.
PRINTED = {
    "chi-square df": "chi-square",
    "G df": "chi-square",
    "chi-square df noncentrality": "noncentral chi-square",
    "z": "two-sided normal",
    "count n chance": "two-sided binomial",
    "count (upper) n chance": "upper binomial",
    "count (upper) mean": "upper Poisson",
    "count (lower) mean": "lower Poisson",
    "count (Markov) mean": "Markov bound",
    "distance n": "Massart bound",
    "distance (walk)": "random walk",
    "count": "impossible unless 0",
    "p-value": "the statistic itself",
}


@cache
def reports():
    random, judgements = np.random.default_rng(0), []
    draws = [
        (shufflers.DECK, shufflers.fair(random, shufflers.DECK, 1_100)),
        (shufflers.DECK, shufflers.short_seed(random, shufflers.DECK, 1_100, bits=16)),
        (shufflers.LOTTERY, shufflers.fair(random, shufflers.LOTTERY, 7_200)),
        (Shape(10**5, None, 1), random.permutation(10**5)[:2_000, None]),
    ]
    for shape, rows in draws:
        battery = shufflers.battery_for(shape)
        judgements.append(Judgement(tuple(battery.measure([battery.tally(rows)]))))
    for name in ("2-decimals-rounded", "rare-jackpot", "3-unequal-reels", "13-of-2-joker-decks"):
        judgements.append(sources.judge(*sources.FAIR[name](random, 3_000)))
    for bits, length in (
        (fair_bits(10**6), None),
        (fair_bits(600_000), 10_000),
        ((random.random(110_000) < 0.52).astype(np.uint8), None),
        (np.zeros(10_000, np.uint8), None),
    ):
        judgements.append(judge_bits(bits, sequence_bits=length))
    return [RngReport("", {}, "rows", judgement) for judgement in judgements]


def test_every_p_value_in_json_follows_from_its_statistic():
    formulas, methods = set(), set()
    for report in reports():
        for found in (each for test in report.json()["tests"] for each in test["measurements"]):
            given, formula = dict(found["parameters"]), FORMULAS[found["formula"]]
            if found["degrees_of_freedom"]:
                given["df"] = found["degrees_of_freedom"]
            raw, adjustment = formula(found["statistic"], **given), found["adjustment"]
            assert found["raw_p_value"] == pytest.approx(raw, rel=1e-6, abs=1e-12), found

            final = min(
                1, adjustment["multiplier"] * found["raw_p_value"] ** adjustment["exponent"]
            )
            if other := adjustment["replacement"]:
                methods.add(other["method"])
                has_own = other["statistic"] is not None
                final = formula(other["statistic"], **given) if has_own else other["p_value"]
            assert found["p_value"] == pytest.approx(final, rel=1e-6, abs=1e-12), found
            formulas.add(found["formula"])
    assert formulas == set(FORMULAS)
    assert methods >= {"G", "exact tails", "too few ones or zeros"}


def test_every_printed_p_value_follows_from_its_printed_line():
    def figure(text):
        return float(text.replace(",", "").lstrip("<"))

    def close(value):
        return pytest.approx(value, rel=0.02, abs=1e-12)  # p-values are printed to three figures

    tables = [
        block
        for report in reports()
        for section in report.document().sections
        for block in section.blocks
        if isinstance(block, Table)
    ]
    lines = [list(map(text_of, row)) for table in tables for row in table.rows]
    formulas = set()
    for line in lines:
        _, _, statistic, adjustment, p_value, _ = line
        (kind, value), *rest = (part.rsplit(" ", 1) for part in statistic.split(", "))
        given = {name: figure(text) for name, text in rest}
        formula = FORMULAS[PRINTED[" ".join([kind, *given])]]
        formulas.add(formula)
        raw = formula(figure(value), **given)
        if not adjustment:
            assert figure(p_value) == close(raw), line
        elif scaled := re.fullmatch(r"([^^ ]+)(?:\^(\S+))? x (\S+)", adjustment):
            assert figure(scaled[1]) == close(raw), line
            final = min(1, figure(scaled[1]) ** figure(scaled[2] or "1") * figure(scaled[3]))
            assert figure(p_value) == close(final), line
        else:
            replaced = re.fullmatch(r"(\S+), replaced: \D+?(?: ([-\d.]+))?", adjustment)
            assert figure(replaced[1]) == close(raw), line
            if replaced[2]:
                assert figure(p_value) == close(formula(figure(replaced[2]), **given)), line
    assert formulas == set(FORMULAS.values())
