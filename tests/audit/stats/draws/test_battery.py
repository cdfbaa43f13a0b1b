import csv
import pickle
from dataclasses import replace
from math import nan

import numpy as np
import pytest
from scipy import stats

from audit.stats.base import Measurement
from audit.stats.battery import Reading
from audit.stats.derivation import normal
from audit.stats.draws import drift, duplicates
from audit.stats.draws.catalog import TESTS
from audit.stats.judgement import Judgement
from audit.stats.sensitivity import POWER, WatchedCount
from audit.stats.shape import MAX_LENGTH, MAX_SYMBOLS, Shape
from audit.stats.tails import binomial_tails
from audit.verdict import Verdict
from tests.support.shufflers import DECK, LOTTERY, ROULETTE, SHOE, WORDS, battery_for, fair

GLI_19 = ("chi-square", "overlaps", "coupon", "runs", "interplay", "serial corr", "duplicate")
PENNSYLVANIA = (
    "gap",
    "poker",
    "permutation",
    "Kolmogorov",
    "adjacen",
    "order stat",
    "subseq",
    "Poisson",
)


def judge(shape, rows):
    battery = battery_for(shape)
    return Judgement(tuple(battery.measure([battery.tally(rows)])))


def measurements(readings, test):
    return next(reading.measurements for reading in readings if reading.test == test)


def reading(*p_values, **fields):
    found = tuple(Measurement.of("m", 1, replace(normal(0), p_value=p), "wrong") for p in p_values)
    return Reading("data", "test", 1, 1, found, **fields)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shape", "count"),
    [(DECK, 6_000), (SHOE, 1_100), (LOTTERY, 35_000), (WORDS, 35_000), (Shape(6, None, 7), 17_000)],
    ids=str,
)
def test_chunking_changes_nothing(shape, count):
    battery, rows = battery_for(shape), fair(np.random.default_rng(0), shape, count)
    whole = battery.measure([battery.tally(rows)])
    elsewhere = pickle.loads(pickle.dumps(battery))
    chunks = np.split(rows, [1, 1, 301, count // 2, count - 1])
    assert battery.measure(pickle.loads(pickle.dumps(elsewhere.tally(c))) for c in chunks) == whole


def test_take_5_passes_with_the_published_chi_square(test_data):
    with (test_data / "samples/ny-take-5.csv").open() as file:
        rows = np.array([row["Winning Numbers"].split() for row in csv.DictReader(file)], int) - 1
    judgement = judge(LOTTERY, rows)
    overall = measurements(judgement.readings, "frequency chi-square")[0]
    assert judgement.verdict is Verdict.PASS
    assert (round(overall.statistic, 3), overall.degrees_of_freedom) == (40.305, 38)
    assert judge(LOTTERY, rows[:, ::-1]) == judgement


@pytest.mark.parametrize("shape", [DECK, SHOE, LOTTERY, Shape(10, None, 4)], ids=str)
def test_the_standards_lists_apply(shape):
    readings = battery_for(shape).measure([])
    assert len({reading.test for reading in readings}) == len(TESTS)
    names = " ".join(reading.test for reading in readings if not reading.not_applicable)
    missing = [name for name in GLI_19 + PENNSYLVANIA if name not in names]
    # Counting cards over whole decks always balances, so that must not be called a pass.
    assert missing == (["chi-square"] if shape.is_whole_pool else [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shape", "count"),
    [
        (Shape(2, 1, 2), 7_000),
        (Shape(2, None, 1), 7_000),
        (Shape(5, 1, 4, is_sorted=True), 7_000),
        (Shape(3, None, 500, is_sorted=True), 500),
        (Shape(53, 1, 53, is_cards=True), 600),
        (Shape(200, 1, 200), 600),
        (Shape(129, 2, 3), 7_000),
        (Shape(MAX_SYMBOLS - 1, 1, 3, is_sorted=True), 7_000),
        (Shape(MAX_SYMBOLS, None, MAX_LENGTH), 5),
    ],
    ids=str,
)
def test_unusual_shapes_pass_when_fair_and_fail_when_constant(shape, count):
    rows = fair(np.random.default_rng(0), shape, count)
    judgement = judge(shape, rows)
    assert judgement.verdict is Verdict.PASS
    assert judgement.sensitivities()
    assert judge(shape, np.zeros_like(rows)).verdict is Verdict.FAIL


def test_sorted_whole_decks_can_never_pass():
    rows = np.tile(np.arange(52), (1_000, 1))
    assert judge(Shape(52, 1, 52, is_sorted=True), rows).verdict is Verdict.INSUFFICIENT


def test_duplicates_keep_a_bounded_number_of_rows_and_say_so(monkeypatch):
    monkeypatch.setattr(duplicates, "MAX_ROWS", 250)
    rows = fair(np.random.default_rng(0), DECK, 700)
    rows[249] = rows[250] = rows[0]
    (found,) = measurements(judge(DECK, rows).readings, "duplicates")
    assert (found.sample, found.statistic) == (250, 1)


def test_drift_keeps_a_bounded_number_of_segments():
    test, rows = drift.Drift(ROULETTE, range(37)), fair(np.random.default_rng(0), ROULETTE, 70_001)
    timeline = test.tally(rows[:0])
    for start in range(0, len(rows), 840):
        timeline += test.tally(rows[start : start + 840])
    assert len(timeline.segments) <= drift.MAX_SEGMENTS
    stretches = np.split(rows.ravel(), range(0, len(rows), timeline.segment_rows)[1:])
    assert np.array_equal(timeline.segments, [np.bincount(s, minlength=37) for s in stretches])


@pytest.mark.parametrize(
    ("count", "verdict"),
    [(0, Verdict.INSUFFICIENT), (519, Verdict.INSUFFICIENT), (520, Verdict.PASS)],
)
def test_no_pass_without_enough_rows(count, verdict):
    assert judge(DECK, fair(np.random.default_rng(0), DECK, count)).verdict is verdict


@pytest.mark.parametrize("rows", [[[0, 1]], [0, 1, 2], [[0, 1, 3]], [[0, 1, -1]]])
def test_rows_of_another_shape_are_refused(rows):
    with pytest.raises(ValueError, match="must"):
        battery_for(Shape(3, 1, 3)).tally(np.array(rows))


@pytest.mark.parametrize(
    "fields",
    [(1, 1, 1), (2**32 + 1, 1, 1), (52, 1, 53), (52, 0, 1), (6, None, 0), (6, None, 10_001)],
)
def test_impossible_shapes_are_refused(fields):
    with pytest.raises(ValueError, match=r"symbols|more than can be drawn"):
        Shape(*fields)


@pytest.mark.parametrize(
    ("readings", "verdict"),
    [
        ([reading(0.009)], Verdict.FAIL),
        ([reading(0.0026, 0.5), reading(0.5, 0.5)], Verdict.PASS),
        ([reading(0.0024, 0.5), reading(0.5, 0.5)], Verdict.FAIL),
        ([reading(0.5), reading()], Verdict.INSUFFICIENT),
        ([reading(0.5), reading(essential=False)], Verdict.PASS),
        ([reading(0.5), reading(not_applicable="No.")], Verdict.PASS),
        ([reading(0.0), reading()], Verdict.FAIL),
        ([reading(nan)], Verdict.FAIL),
        ([], Verdict.INSUFFICIENT),
    ],
)
def test_one_verdict_corrected_for_the_number_of_p_values(readings, verdict):
    assert Judgement(tuple(readings)).verdict is verdict


@pytest.mark.parametrize("level", [1e-3, 1e-6])
def test_the_stated_bias_is_caught_with_the_stated_power(level):
    watched, counts = WatchedCount("a value", trials=2_000, chance=1 / 37, among=37), range(400)
    fails = np.array([37 * binomial_tails(count, 2_000, 1 / 37) <= level for count in counts])
    for chance in watched.biased_chances(level):
        assert stats.binom.pmf(counts, 2_000, chance) @ fails == pytest.approx(POWER)


def test_sensitivity_follows_the_confidence_or_is_the_readings_own():
    readings = (
        reading(0.5, watched=WatchedCount("a six", 6_000, 1 / 6, 6)),
        reading(sensitivity="Own."),
    )
    lax, strict = (Judgement(readings, confidence).sensitivities() for confidence in (0.9, 0.9999))
    assert (
        "a six had come up 0.89x or 1.11x as often as it should, this sample would have had a 90%"
        in lax[0]
    )
    assert "0.84x or 1.17x" in strict[0]
    assert lax[1] == "Own."
