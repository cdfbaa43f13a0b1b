"""A quick look at false alarms. benchmarks/rng_calibration.py takes a longer one."""

import numpy as np
import pytest

from audit.stats.shape import Shape
from tests.support.false_alarms import checks_on_fair_data
from tests.support.shufflers import DECK, LOTTERY

pytestmark = pytest.mark.slow

SAMPLES = 100
# For each shape, shared among its checks.
SURPRISE = 0.002


@pytest.mark.parametrize(
    ("shape", "rows"),
    [
        (DECK, 525),
        (Shape(7, 3, 21), 1_100),
        (Shape(1001, 1, 4), 3_500),
        (LOTTERY, 7_200),
        (Shape(6, None, 10), 700),
    ],
    ids=str,
)
def test_fair_samples_fail_no_more_often_than_they_should(shape, rows):
    checks = checks_on_fair_data(np.random.default_rng(0), shape, rows, SAMPLES)
    assert sum(check.is_uniformity for check in checks) >= 10
    assert [check for check in checks if check.p_value <= SURPRISE / len(checks)] == []
