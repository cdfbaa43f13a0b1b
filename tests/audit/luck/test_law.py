"""Spreads and their laws against closed forms and exact convolutions."""

from math import exp, sqrt

import numpy as np
import pytest
from scipy import stats

from audit.luck.bands.law import Law
from audit.luck.bands.spread import Spread
from audit.luck.frequencies import ObservedOutcome
from tests.support.jacks_or_better import CHANCES, PAYS


def spread(sizes, rates):
    return Spread.of(np.array(sizes, float), np.array(rates, float))


def exact_chances(pays, chances, rounds, length=2**18):
    """Of each total pay."""
    one = np.bincount(pays, chances, length)
    return np.fft.irfft(np.fft.rfft(one) ** rounds)


def test_the_grid_keeps_the_mean_and_nearly_the_variance():
    sizes = np.random.default_rng(1).lognormal(3, 2, 500) * np.resize([1, -1], 500)
    rates = np.linspace(0.1, 3, 500)
    found = spread(sizes, rates)
    assert found.rates @ found.sizes == pytest.approx(rates @ sizes, rel=1e-12)
    assert 1 <= found.variance / (rates @ sizes**2) < 1.00003
    halves = spread(sizes[:200], rates[:200]) + spread(sizes[200:], rates[200:])
    assert halves.places.tolist() == found.places.tolist()
    assert halves.rates == pytest.approx(found.rates)


@pytest.mark.parametrize("level", [0.05, 1e-3, 1e-6, 1e-9])
@pytest.mark.parametrize("steps", [Spread(normal_variance=1e10), spread([1, -1], [5e9, 5e9])])
def test_a_normal_sum_gets_the_normal_band(steps, level):
    z, law = stats.norm.isf(level / 2), Law(steps)
    assert law.band(level) == pytest.approx((-z * 1e5, z * 1e5), rel=1e-3)
    assert law.p_value(z * 1e5) == pytest.approx(level, rel=0.03)


@pytest.mark.parametrize("level", [1e-12, 1e-16, 1e-30])
def test_an_alarm_is_possible_at_any_level(level):
    z, law = stats.norm.isf(level / 2), Law(Spread(normal_variance=1))
    low, high = law.band(level)
    assert z < high == pytest.approx(-low)
    assert high < 1.1 * z
    assert law.p_value(1.001 * high) < level < law.p_value(0.999 * high)


@pytest.mark.parametrize("rate", [0.01, 1, 7])
def test_steps_of_one_size_are_poisson(rate):
    law = Law(spread([1024], [rate]))
    for count in range(12):
        halfway = 1024 * (count + 0.5 - rate)
        assert law.below(halfway) == pytest.approx(stats.poisson.cdf(count, rate), abs=1e-9)


@pytest.mark.parametrize("rounds", [1_000, 10_000, 100_000])
@pytest.mark.parametrize("level", [0.05, 0.001])
def test_poker_tails_agree_with_the_exact_convolution(rounds, level):
    rtp = CHANCES @ PAYS
    low, high = Law(spread(PAYS - rtp, rounds * CHANCES)).band(level)
    chances = exact_chances(PAYS, CHANCES, rounds)
    luck = np.arange(len(chances)) - rounds * rtp
    for tail in (luck < low, luck > high):
        assert 0.9 < chances[tail].sum() / (level / 2) < 1.03


@pytest.mark.parametrize("jackpot", [10**5, 10**9])
def test_a_huge_jackpot_does_not_blur_the_rest(jackpot):
    rate, rest = 1e-4, Spread(normal_variance=50**2)
    law = Law(spread([jackpot], [rate]) + rest)
    low, high = (end + rate * jackpot for end in law.band(0.01))
    assert low == pytest.approx(50 * stats.norm.ppf(0.005 * exp(rate)), rel=1e-3)
    assert high == pytest.approx(50 * stats.norm.ppf(0.995 * exp(rate)), rel=1e-3)
    assert law.above(jackpot / 2) == pytest.approx(1 - exp(-rate))


@pytest.mark.slow
@pytest.mark.parametrize("giants", [1, 2, 5, 12])
@pytest.mark.parametrize("giant", [30, 100, 10_000])
def test_a_few_giant_stakes_raise_no_extra_alarms(giant, giants):
    """Their prizes are a few lumps, and a band's end may cut through one."""
    rtp = CHANCES @ PAYS
    sizes = PAYS - rtp
    steps = spread(sizes, 1000 * CHANCES) + spread(giant * sizes, giants * CHANCES)
    law = Law(steps.from_bets(np.array([1.0, giant]), np.array([1000, giants])))
    small = np.append(0, exact_chances(PAYS, CHANCES, 1000, 2**14).cumsum())
    large = exact_chances(PAYS, CHANCES, giants, 2**12)

    def below(luck):
        small_pays = luck - giant * (np.arange(len(large)) - giants * rtp) + 1000 * rtp
        return large @ small[np.ceil(small_pays).clip(0, len(small) - 1).astype(int)]

    for level in np.geomspace(1e-5, 0.1, 20):
        low, high = law.band(level)
        assert max(below(low), 1 - below(high)) / (level / 2) < 1.03


def test_one_round_is_never_an_alarm_unless_it_is_rare():
    sizes = PAYS - CHANCES @ PAYS
    law = Law(spread(sizes, CHANCES))
    for size, chance in zip(sizes, CHANCES, strict=True):
        assert law.p_value(size) > chance / 2
    assert law.p_value(-100) < 1e-12


def test_with_nothing_left_to_chance_any_gap_is_an_alarm():
    law = Law(spread([0], [1000]))
    assert law.p_value(0) == pytest.approx(1)
    assert law.p_value(1) == law.p_value(-1) == 0
    assert law.band(0.01) == pytest.approx((0, 0), abs=0.01)


@pytest.mark.parametrize(
    "chances", [[0.3] * 200, [1e-4] * 500, [0.02] * 20 + [1e-5] * 400, [1] * 300 + [0.1, 0.5] * 20]
)
@pytest.mark.parametrize("level", [0.05, 1e-4])
def test_a_frequency_keeps_its_level_whatever_the_chances(chances, level):
    exact = np.ones(1)
    for chance in chances:
        exact = np.convolve(exact, [1 - chance, chance])
    figures = sum(chances), sum(each * (1 - each) for each in chances)
    is_odd = [
        ObservedOutcome(len(chances), seen, *figures).p_value <= level for seen in range(len(exact))
    ]
    assert exact[is_odd].sum() <= level
    assert is_odd[int(figures[0] + 7 * sqrt(figures[1]) + 4) if figures[0] < 300 else -1]


def test_an_outcome_that_was_certain_or_impossible_must_be_so():
    assert ObservedOutcome(5, 5, 5, 0).p_value == 1
    assert ObservedOutcome(5, 4, 5, 0).p_value == ObservedOutcome(5, 1, 0, 0).p_value == 0
