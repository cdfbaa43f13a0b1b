"""Many fair samples put to the battery, and checks of what comes out. The benchmark shares it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import stats

from audit.stats.judgement import Judgement
from audit.stats.shape import Shape
from audit.verdict import Verdict
from tests.support import sources
from tests.support.shufflers import battery_for, fair

LEVELS = (0.05, 0.01, 0.001)
# A few hundred samples hold too few failures at 1% to show much, so they are judged loosely too.
VERDICT_LEVELS = (0.01, 0.05, 0.2)
# A small count often comes out the same, and then its p-values are not uniform.
_LEAST_SHARE_DISTINCT = 0.9
_battery_for = cache(battery_for)


@dataclass(frozen=True)
class Check:
    name: str
    is_uniformity: bool
    outcome: str
    p_value: float


def fair_readings(random, shape, rows):
    """What the tests make of one fair sample of a `Shape`, or of a name in `sources.FAIR`."""
    if isinstance(shape, Shape):
        battery = _battery_for(shape)
        return tuple(battery.measure([battery.tally(fair(random, shape, rows))]))
    return sources.judge(*sources.FAIR[shape](random, rows)).readings


def verdict_checks(samples):
    """Given each sample's readings, check how many fail at each of `VERDICT_LEVELS`."""
    checks = []
    for level in VERDICT_LEVELS:
        verdicts = [Judgement(readings, 1 - level).verdict for readings in samples]
        assert Verdict.INSUFFICIENT not in verdicts
        checks.append(_alarms("verdict", verdicts.count(Verdict.FAIL), len(samples), level))
    return checks


def checks_of_each_test(samples):
    """Given each sample's readings, check the alarms of each test and each p-value."""
    by_measurement, by_test = defaultdict(list), defaultdict(list)
    for reading in (reading for readings in samples for reading in readings):
        test = f"{reading.data} {reading.test}".strip()
        if p_values := [found.p_value for found in reading.measurements]:
            by_test[test].append(min(p_values) * len(p_values))
        for found in reading.measurements:
            key = f"{test}: {found.name}", found.distribution, found.should_be_uniform
            by_measurement[key].append(found.p_value)

    checks = []
    for test, p_values in by_test.items():
        checks += _alarms_at_each_level(test, p_values)
    for (name, _, should_be_uniform), p_values in by_measurement.items():
        checks += _alarms_at_each_level(name, p_values)
        if should_be_uniform and len(set(p_values)) >= _LEAST_SHARE_DISTINCT * len(samples):
            fit = stats.kstest(p_values, "uniform")
            checks.append(Check(name, True, f"D = {fit.statistic:.3f}", fit.pvalue))
    return checks


def fewest_rows(shape):
    """For a pass."""
    readings = fair_readings(np.random.default_rng(0), shape, 200)
    return max(reading.rows_needed for reading in readings if reading.essential)


def _alarms_at_each_level(name, p_values):
    # Counted this way round, a p-value that is not a number is an alarm.
    return [
        _alarms(name, int(np.sum(~(np.array(p_values) > level))), len(p_values), level)
        for level in LEVELS
    ]


def _alarms(name, count, samples, level):
    outcome = f"{count} of {samples:,} failed at {level}"
    return Check(name, False, outcome, float(stats.binom.sf(count - 1, samples, level)))
