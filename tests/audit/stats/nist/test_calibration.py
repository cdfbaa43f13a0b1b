"""A quick, seeded form of benchmarks/bits_calibration.py, and tails checked on drawn counts."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from audit.stats.judgement import Judgement
from audit.stats.nist.battery import SequenceBatch, read, tally_batch
from audit.stats.nist.excursions import RandomExcursions
from audit.stats.nist.frequency import Monobit
from audit.stats.nist.linear_complexity import LinearComplexity
from audit.stats.nist.measurements import FAILURE_ALLOWANCE, unevenness_allowance
from audit.stats.nist.rank import Rank
from audit.stats.nist.runs import LongestRun, Runs
from audit.stats.nist.tally import Worst
from audit.stats.nist.templates import OverlappingTemplate
from audit.verdict import Verdict
from tests.audit.stats.nist.examining import MILLION, fair_bits, judge

pytestmark = pytest.mark.slow

FAR_LEVEL = 0.00003


def is_plausible(alarms, trials, level):
    return stats.binom.sf(alarms - 1, trials, level) > 0.001


@pytest.mark.parametrize(
    ("sequences", "length", "files"), [(1, 1_000, 300), (1, 10_000, 300), (60, 10_000, 60)]
)
def test_fair_files_seldom_fail(sequences, length, files):
    alarms = Counter()
    for seed in range(files):
        judgement = judge(fair_bits(sequences * length, seed), sequence_bits=length)
        alarms["verdict"] += judgement.verdict is Verdict.FAIL
        for reading in judgement.readings:
            alarms[reading.test] += Judgement((reading,)).verdict is Verdict.FAIL
    assert all(is_plausible(count, files, 0.01) for count in alarms.values()), alarms


@pytest.mark.parametrize(("sequences", "length"), [(16, MILLION), (20_000, 1_000), (2_000, 10_000)])
def test_many_fair_sequences_do_not_fail(sequences, length):
    assert judge(fair_bits(sequences * length), sequence_bits=length).verdict is not Verdict.FAIL


@pytest.mark.parametrize(
    ("test", "blocks"),
    [
        (LongestRun(6_272), 49),
        (LongestRun(750_000), 75),
        (Rank(Rank.bits_needed), 38),
        (OverlappingTemplate(OverlappingTemplate.bits_needed), 100),
        (LinearComplexity(LinearComplexity.bits_needed), 500),
    ],
)
def test_class_counts_have_a_valid_far_tail_with_the_fewest_blocks(test, blocks):
    counts = np.random.default_rng(0).multinomial(blocks, test.chances, 400_000)
    assert is_plausible(np.sum(test.score(counts).p_values <= FAR_LEVEL), len(counts), FAR_LEVEL)


def test_excursions_have_a_valid_far_tail_where_nists_do_not():
    crossing = 1 / (2 * np.abs([-4, -3, -2, -1, 1, 2, 3, 4]))[:, None]
    stays = (1 - crossing) ** np.arange(5)
    chances = np.hstack([1 - crossing, crossing**2 * stays[:, :4], crossing * stays[:, 4:]])
    counts = np.random.default_rng(0).multinomial(500, chances, (100_000, 8))
    for nist_compatible in (False, True):
        found = RandomExcursions(MILLION, nist_compatible).score(counts).p_values
        assert is_plausible(np.sum(found <= FAR_LEVEL), found.size, FAR_LEVEL) != nist_compatible


@pytest.mark.parametrize("length", [100, 101, 1_000, 10_000])
def test_frequency_is_exactly_valid_in_the_tail(length):
    ones = np.arange(length + 1)
    found = Monobit(length).score(np.column_stack([ones, np.full_like(ones, length)])).p_values
    for level in (0.003, FAR_LEVEL, 1e-9):
        assert stats.binom.pmf(ones[found[:, 0] <= level], length, 0.5).sum() <= level


@pytest.mark.parametrize("matrices", [38, 39, 50, 71, 97, 200, 390, 976])
def test_the_coarsest_p_values_are_exactly_within_the_allowances(matrices):
    test = Rank(1_024 * matrices + 1_023)
    full, one_short = np.indices((matrices + 1, matrices + 1)).reshape(2, -1)
    counts = np.column_stack([full, one_short, matrices - full - one_short])
    counts = counts[(counts[:, 2] >= 0) & (abs(full - 0.29 * matrices) < 4 * matrices**0.5)]
    chances = stats.multinomial.pmf(counts, matrices, test.chances)
    found = test.score(counts).p_values[:, 0]
    bins = np.histogram(found, 10, (0, 1), weights=chances)[0]
    assert np.sum((bins - 0.1) ** 2 / 0.1) < unevenness_allowance(test)
    assert chances[found < 0.01].sum() < FAILURE_ALLOWANCE


def test_a_chance_surplus_of_ones_does_not_give_the_runs_test_a_p_value_of_zero():
    row = np.array([[500_000, 502_001, 1]])
    assert Runs(MILLION).score(row).p_values > 0.5
    assert Runs(MILLION, nist_compatible=True).score(row).p_values == 0


def test_the_coarse_p_values_of_a_vast_fair_file_do_not_fail():
    """Ten million sequences, with the frequency test's p-values in their exact proportions."""
    length, sequences, test = 10_000, 10**7, Monobit(10_000)
    ones = np.arange(length + 1)
    found = test.score(np.column_stack([ones, np.full_like(ones, length)])).p_values[:, 0]
    counts = np.round(sequences * stats.binom.pmf(ones, length, 0.5)).astype(int)
    bins = np.histogram(found, 10, (0, 1), weights=counts)[0]
    assert stats.chisquare(bins).pvalue < 1e-100  # which is what the standard would report

    tallies = tally_batch(SequenceBatch.of(fair_bits(length)[None]))
    vast = replace(
        tallies.by_test[test],
        scored=sequences,
        failures=counts[found < 0.01].sum(keepdims=True),
        bins=bins[None],
        worst=Worst(found[counts > 0].min(), 0, ""),
    )
    frequency = read(replace(tallies, sequences=sequences, by_test={test: vast}))[0]
    assert Judgement((frequency,)).verdict is Verdict.PASS
