"""Many fair samples put to the battery, and checks of what comes out. The benchmark shares it."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy import stats

from audit.stats.judgement import Judgement
from audit.verdict import Verdict
from tests.support.shufflers import battery_for, fair

LEVELS = (0.05, 0.01, 0.001)
# Statistics with these distributions take enough values for their p-values to be uniform...
_CONTINUOUS = ("chi-square", "normal")
# ...unless the p-value is a bound, or the statistic a small count that often comes out the same.
_BOUNDS = ("worst pair", "worst stretch")
_LEAST_SHARE_DISTINCT = 0.9


@dataclass(frozen=True)
class Check:
    name: str
    is_uniformity: bool
    outcome: str
    p_value: float


def checks_on_fair_data(random, shape, rows, samples):
    """The first is of the overall verdict."""
    battery, failures = battery_for(shape), 0
    by_measurement, by_test = defaultdict(list), defaultdict(list)
    for _ in range(samples):
        readings = battery.measure([battery.tally(fair(random, shape, rows))])
        verdict = Judgement(tuple(readings)).verdict
        assert verdict is not Verdict.INSUFFICIENT
        failures += verdict is Verdict.FAIL
        for reading in readings:
            if p_values := [found.p_value for found in reading.measurements]:
                by_test[reading.test].append(min(p_values) * len(p_values))
            for found in reading.measurements:
                by_measurement[reading.test, found.name, found.distribution].append(found.p_value)

    checks = [_alarms("verdict", failures, samples, 0.01)]
    for test, p_values in by_test.items():
        checks += _alarms_at_each_level(test, p_values)
    for (test, name, distribution), p_values in by_measurement.items():
        checks += _alarms_at_each_level(f"{test}: {name}", p_values)
        is_varied = len(set(p_values)) >= _LEAST_SHARE_DISTINCT * samples
        if distribution in _CONTINUOUS and name not in _BOUNDS and is_varied:
            fit = stats.kstest(p_values, "uniform")
            checks.append(Check(f"{test}: {name}", True, f"D = {fit.statistic:.3f}", fit.pvalue))
    return checks


def fewest_rows(shape):
    """For a pass."""
    return max(
        reading.rows_needed for reading in battery_for(shape).measure([]) if reading.essential
    )


def _alarms_at_each_level(name, p_values):
    # Counted this way round, a p-value that is not a number is an alarm.
    return [
        _alarms(name, int(np.sum(~(np.array(p_values) > level))), len(p_values), level)
        for level in LEVELS
    ]


def _alarms(name, count, samples, level):
    outcome = f"{count} of {samples:,} failed at {level}"
    return Check(name, False, outcome, float(stats.binom.sf(count - 1, samples, level)))
