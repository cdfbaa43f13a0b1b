"""A quick look at false alarms. benchmarks/rng_calibration.py takes a longer one."""

from dataclasses import replace

import numpy as np
import pytest

from audit.stats.shape import Shape
from tests.support.false_alarms import (
    checks_of_each_test,
    fair_readings,
    fewest_rows,
    verdict_checks,
)
from tests.support.shufflers import DECK, LOTTERY, ROULETTE

pytestmark = pytest.mark.slow

SAMPLES = 100
# The chance that sound tests fail one set of checks, shared among them.
SURPRISE = 0.002


def surprises(checks):
    return [check for check in checks if check.p_value <= SURPRISE / len(checks)]


@pytest.fixture(scope="module")
def small_samples():
    """Enough that a failure rate of 5% in place of 1% is caught over 99% of the time."""
    random = np.random.default_rng(0)
    shapes = [ROULETTE, LOTTERY, Shape(6, None, 10), Shape(6, 1, 6), "wheel", "2-decimals-rounded"]
    sizes = {shape: fewest_rows(shape) for shape in shapes}
    return [fair_readings(random, *each) for each in sizes.items() for _ in range(SAMPLES)]


def with_p_values(readings, change):
    def changed(reading):
        found = (replace(each, p_value=change(each.p_value)) for each in reading.measurements)
        return replace(reading, measurements=tuple(found))

    return tuple(map(changed, readings))


def test_the_verdict_fails_fair_samples_no_more_often_than_it_should(small_samples):
    assert surprises(verdict_checks(small_samples)) == []


def test_p_values_five_times_too_small_are_caught_in_a_hundred_samples(small_samples):
    inflated = [with_p_values(each, lambda p: p / 5) for each in small_samples[:SAMPLES]]
    assert surprises(verdict_checks(inflated))


def test_a_failure_rate_of_5_in_100_is_caught(small_samples):
    is_spoilt = np.random.default_rng(0).random(len(small_samples)) < 0.04  # on top of 1%
    inflated = [
        with_p_values(readings, lambda _: 0) if spoilt else readings
        for readings, spoilt in zip(small_samples, is_spoilt, strict=True)
    ]
    assert surprises(verdict_checks(inflated))


@pytest.mark.parametrize(
    ("shape", "rows"),
    [
        (DECK, 525),
        (Shape(7, 3, 21), 1_100),
        (Shape(1001, 1, 4), 3_500),
        (LOTTERY, 7_200),
        (Shape(6, None, 10), 700),
        ("3-digits-rounded", 3_000),
        ("3-weighted-reels", 2_000),
        ("3-unequal-reels", 600),
        ("13-of-2-joker-decks", 600),
    ],
    ids=str,
)
def test_fair_samples_fail_no_more_often_than_they_should(shape, rows):
    random = np.random.default_rng(0)
    samples = [fair_readings(random, shape, rows) for _ in range(SAMPLES)]
    checks = checks_of_each_test(samples)
    assert sum(check.is_uniformity for check in checks) >= 10
    assert surprises(checks) == []
    assert surprises(verdict_checks(samples)) == []
