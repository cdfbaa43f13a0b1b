"""The formulas for fair data, against every possible row of tiny decks and shoes."""

from fractions import Fraction
from itertools import product
from math import comb, exp, factorial

import numpy as np
import pytest

from audit.stats import tails
from audit.stats.draws import coupon, gap, poisson, tuples
from audit.stats.draws.adjacency import Adjacency
from audit.stats.draws.consecutive import AdjacentNumbers
from audit.stats.draws.duplicates import Duplicates
from audit.stats.draws.interplay import ValueInterplay
from audit.stats.draws.order_statistics import OrderStatistics
from audit.stats.draws.overlaps import Overlaps
from audit.stats.draws.poker_hands import hand_chances
from audit.stats.draws.shuffle_traces import FixedPoints, Parity, RisingSequences
from audit.stats.methods.appearance import turns
from audit.stats.methods.cells import CellTable
from audit.stats.methods.groups import bands_of, digits, even_bands
from audit.stats.methods.neighbours import AlongSequence, WithinRows
from audit.stats.methods.pair_parts import equal_groups
from audit.stats.methods.sequence import ValueSequence
from audit.stats.shape import Shape
from tests.support.every_row import every_row

TINY = [
    Shape(2, 1, 2),
    Shape(3, 1, 3),
    Shape(6, 1, 6),
    Shape(7, 1, 4),
    Shape(2, 4, 8),
    Shape(4, 2, 8),
    Shape(4, 2, 5),
    Shape(4, None, 5),
]
SORTED = [Shape(7, 1, 3, True), Shape(4, 2, 4, True), Shape(5, None, 3, True)]


def weighted(length):
    return Shape(5, None, length, weights=(0.4, 0.0, 0.33, 0.02, 0.25))


def make(kind, shape, **overrides):
    return type(kind.__name__, (kind,), overrides)(shape, range(shape.symbols))


def assert_moments(moments, totals, chances, terms):
    mean = chances @ totals
    assert terms * moments.mean == pytest.approx(mean, abs=1e-9)
    assert terms * moments.variance == pytest.approx(chances @ (totals - mean) ** 2, abs=1e-9)


def assert_chi_square(measure, tallies, chances):
    """In the limit the variance is twice the mean square of the cross term between two rows."""
    freedom = measure(tallies[0], 1).degrees_of_freedom
    alone = np.array([measure(tally, 1).statistic for tally in tallies])
    paired = np.array([[measure(a + b, 2).statistic for a in tallies] for b in tallies])
    cross_terms = paired - np.add.outer(alone, alone) / 2
    assert chances @ alone == pytest.approx(freedom)
    assert chances @ cross_terms**2 @ chances == pytest.approx(freedom)


@pytest.mark.parametrize(
    "groups",
    [even_bands(1001, 32), digits(1001, 60), digits(1001, 4, 64), equal_groups(1001, 16, digits)],
)
def test_groups_have_exact_chances(groups):
    assert np.bincount(groups.of(np.arange(1001))) / 1001 == pytest.approx(groups.chances)


@pytest.mark.parametrize("shape", [*TINY, *SORTED, weighted(2)], ids=str)
def test_bands_of_the_sequence_have_exact_chances(shape):
    rows, chances = every_row(shape)
    sequence = ValueSequence(shape)
    bands = sequence.bands(3)
    assert np.bincount(bands.of(rows[:, sequence.place]), chances) == pytest.approx(bands.chances)


@pytest.mark.parametrize("shape", TINY, ids=str)
@pytest.mark.parametrize("at_most", [3, 7])
def test_moments_of_an_arbitrary_score_within_rows(shape, at_most):
    bands = even_bands(shape.symbols, at_most)
    score = np.random.default_rng(0).integers(-9, 10, (len(bands),) * 2).astype(float)
    rows, chances = every_row(shape)
    for lag in range(1, min(5, shape.length)):
        totals = score[bands.of(rows[:, :-lag]), bands.of(rows[:, lag:])].sum(axis=1)
        moments = WithinRows(shape, bands, lag).moments(score)
        assert_moments(moments, totals, chances, shape.length - lag)


@pytest.mark.parametrize("lag", [1, 2])
def test_moments_of_an_arbitrary_score_along_the_sequence(lag):
    pairs = AlongSequence(Shape(4, None, 1), even_bands(4, 3), lag)
    score = np.random.default_rng(0).integers(-9, 10, (3, 3)).astype(float)
    files, chances = every_row(Shape(4, None, 5))
    totals = np.array([np.sum(pairs.table(file[:, None]) * score) for file in files])
    assert_moments(pairs.moments(score), totals, chances, terms=5)


def test_moments_along_a_weighted_sequence():
    pairs = AlongSequence(weighted(1), bands_of(weighted(1), 3))
    score = np.random.default_rng(0).integers(-9, 10, (3, 3)).astype(float)
    files, chances = every_row(weighted(4))
    totals = np.array([np.sum(pairs.table(file[:, None]) * score) for file in files])
    assert_moments(pairs.moments(score), totals, chances, terms=4)


@pytest.mark.parametrize(
    ("shape", "bands", "by_place"),
    [
        (Shape(4, 1, 4), 4, True),
        (Shape(5, 1, 2), 3, True),
        (Shape(2, 3, 6), 2, True),
        (Shape(3, 2, 3), 3, True),
        (Shape(3, None, 2), 3, True),
        (weighted(2), 3, True),
        (weighted(2), 3, False),
        *((shape, 3, False) for shape in SORTED),
    ],
    ids=str,
)
def test_cell_tables_give_chi_square(shape, bands, by_place):
    table = CellTable(shape, bands_of(shape, bands), range(9), by_place)
    rows, chances = every_row(shape)
    tallies = [table.count(row[None]) for row in rows]
    assert_chi_square(lambda counts, sample: table.overall("", counts, sample), tallies, chances)


@pytest.mark.slow
@pytest.mark.parametrize(
    "test",
    [
        make(Adjacency, Shape(4, 1, 4)),
        make(Adjacency, Shape(5, 1, 3), _count=4),
        make(Adjacency, Shape(4, 2, 3)),
        make(Adjacency, Shape(4, None, 3)),
        make(ValueInterplay, Shape(7, 1, 3, True)),
        make(ValueInterplay, Shape(9, 1, 2, True), _count=4),
        make(ValueInterplay, Shape(4, 2, 4, True)),
        make(ValueInterplay, Shape(5, None, 3, True)),
    ],
    ids=str,
)
def test_tables_of_pairs_give_chi_square(test):
    rows, chances = every_row(test.shape)
    tallies = [test.tally(row[None]) for row in rows]
    assert_chi_square(lambda counts, sample: test.measure(counts, sample)[0], tallies, chances)


@pytest.mark.parametrize(
    ("kind", "shape"),
    [
        *product([FixedPoints, Parity, RisingSequences], [Shape(6, 1, 6), Shape(4, 2, 8)]),
        *product([OrderStatistics], [*SORTED, Shape(7, 1, 6), Shape(4, None, 5)]),
        *product([OrderStatistics, tuples.Poker], [weighted(5)]),
        *product([tuples.Permutation, tuples.SerialTriples], [weighted(3)]),
        *product([coupon.CouponCollector, poisson.Poisson], [weighted(6)]),
        (tuples.SerialPairs, weighted(2)),
        (AdjacentNumbers, Shape(8, 1, 4, True)),
        (tuples.Poker, Shape(9, None, 5)),
        (tuples.Permutation, Shape(37, None, 3)),
        (tuples.SerialPairs, Shape(11, None, 2)),
        (tuples.SerialTriples, Shape(13, None, 3)),
        (tuples.SerialLowBits, Shape(11, None, 3)),
        (coupon.CouponCollector, Shape(5, None, 6)),
        (poisson.Poisson, Shape(3, None, 6)),
    ],
    ids=str,
)
def test_classes_have_exact_chances(kind, shape, monkeypatch):
    monkeypatch.setattr(coupon, "WINDOW", 6)
    monkeypatch.setattr(poisson, "WINDOW", 6)
    test = make(kind, shape)
    rows, chances = every_row(shape)
    for classes, events in zip(test.classes(), test.classify(rows), strict=True):
        assert np.bincount(events, chances, len(classes.chances)) == pytest.approx(classes.chances)


def test_the_end_of_a_block_favours_no_gap(monkeypatch):
    monkeypatch.setattr(gap, "LONGEST", 3)
    test = make(gap.Gap, Shape(3, None, 1))
    files, _ = every_row(Shape(3, None, 7))
    counts = sum(test.tally(file[:, None]).parts[0] for file in files)
    assert counts / counts.sum() == pytest.approx(test.all_classes[0].chances)


@pytest.mark.parametrize(
    "shape", [*SORTED, Shape(4, 1, 4), Shape(3, 2, 3), Shape(3, None, 2)], ids=str
)
def test_overlaps_have_the_same_chances_after_any_row(shape):
    test = make(Overlaps, shape)
    rows, chances = every_row(shape)
    due = test.all_classes[0].chances
    for earlier in rows:
        overlaps = [next(test.classify(np.array([earlier, later])))[0] for later in rows]
        assert np.bincount(overlaps, chances, len(due)) == pytest.approx(due)


@pytest.mark.parametrize("shape", TINY, ids=str)
def test_any_previous_row_only_renames_the_symbols(shape):
    rows, _ = every_row(shape)
    assert (np.sort(turns(shape, rows), axis=1) == np.arange(shape.symbols)).all()


def test_poker_hands_of_one_deck_have_the_known_counts():
    known = [1_302_540, 1_098_240, 123_552, 54_912, 3_744, 624, 0, 10_200, 5_108, 36, 4]
    assert hand_chances(1) * comb(52, 5) == pytest.approx(known)


def test_poker_hands_of_a_shoe():
    assert hand_chances(2)[6] == pytest.approx(13 * comb(8, 5) / comb(104, 5))
    assert hand_chances(2)[-1] == pytest.approx(4 * 2**5 / comb(104, 5))
    assert hand_chances(None) == pytest.approx(hand_chances(10**6), rel=1e-4)


@pytest.mark.parametrize(
    "shape",
    [
        Shape(7, 1, 5),
        Shape(6, 2, 5),
        Shape(6, None, 5),
        Shape(30, 1, 3, True),
        Shape(30, None, 3, True),
    ],
    ids=str,
)
def test_one_duplicate_has_the_chance_of_the_likeliest_row(shape):
    test = make(Duplicates, shape)
    rows, chances = every_row(shape)
    (measurement,) = test.measure(test.tally(rows[[0, 0]]), 2)
    sides = 2 if np.ptp(chances) == 0 else 1
    assert measurement.p_value == pytest.approx(sides * chances.max())


@pytest.mark.parametrize("count", [0, 1, 10, 35, 120, 520])
def test_binomial_tails_are_exact_far_out(count):
    ways = [comb(520, hits) * 51 ** (520 - hits) for hits in range(521)]
    smaller = Fraction(min(sum(ways[: count + 1]), sum(ways[count:])), 52**520)
    expected = float(min(1, 2 * smaller))
    assert tails.binomial_tails(count, 520, 1 / 52) == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize(("count", "mean"), [(0, 2.0), (1, 1e-12), (5, 2.0), (40, 2.0)])
def test_poisson_tail_is_exact_far_out(count, mean):
    expected = sum(exp(-mean) * mean**hits / factorial(hits) for hits in range(count, 100))
    assert tails.poisson_tail(count, mean) == pytest.approx(expected, rel=1e-9, abs=0)
